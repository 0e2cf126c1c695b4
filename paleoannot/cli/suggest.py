"""`paleoannot suggest`: ranked options for every column, without opening the app."""

from pathlib import Path

import click

from paleoannot.cli.options import models_option, paths_argument
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError


@click.command()
@paths_argument
@models_option
@json_option
def suggest(paths: tuple[Path, ...], models: Path | None, as_json: bool) -> None:
    """Rank the likely terms for each column.

    Each field is ranked given what the file holds for the fields before it. No file is changed.
    """
    from paleoannot.compilation.index import Part, indexed, ranking_inputs
    from paleoannot.lipd import find_files
    from paleoannot.questions.decide import decider_for
    from paleoannot.questions.suggestions import suggestions

    files = list(find_files(paths))
    if not files:
        raise PaleoannotError(f"no .lpd file in {', '.join(map(str, paths))}")
    decider = decider_for(models)
    decider.load()
    decider.lessons.taught()  # So that a damaged store is set aside here, and not in a worker.
    failed = False
    for path, found in progress(
        indexed(Part(suggestions, models, reads=ranking_inputs(models)), files), "files"
    ):
        if isinstance(found, PaleoannotError):
            tell(f"paleoannot: {found}")
            failed = True
            continue
        for column in found:
            if as_json:
                say_json({"file": str(path), **column.to_json()})
            else:
                for line in (f"{path} {column.id} {column.header}", *column.lines()):
                    say(line)
    if decider.lessons.problem:
        tell(f"paleoannot: {decider.lessons.problem}")
    if failed:
        raise SystemExit(1)
