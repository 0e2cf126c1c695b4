"""`paleoannot standardize`."""

from collections import Counter
from functools import partial
from pathlib import Path

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option, report_left
from paleoannot.cli.options import models_option, out_option, paths_argument
from paleoannot.cli.output import progress, say, tell
from paleoannot.text import counted


@click.command()
@paths_argument
@click.option("--sure", is_flag=True, help="Also take the sure answers, as A does in the app.")
@dry_run_option
@out_option
@force_option
@models_option
def standardize(
    paths: tuple[Path, ...], sure: bool, dry_run: bool, out: Path | None, force: bool, models: Path | None
) -> None:
    """Respell values in standard terms, where the meaning stays the same.

    Each author's spelling is kept beside the new one. A value is left for a person if the
    column's units, values, description or archive give cause for doubt, or if a new name would
    change which column other programs find. Columns of a chronology are never renamed.

    With --sure, fields are also filled and columns renamed wherever the answer is sure, until
    no more become so. `paleoannot todo` lists what is left.
    """
    from paleoannot.compilation.surveys import surveyed
    from paleoannot.questions.standardize import standardize as change

    run = Changing("standardize", paths, out, dry_run, force)
    shown = partial(progress, unit="files", total=len(run.targets))
    asking = surveyed(paths, run.targets, models, shown) if sure else None
    edits = asking.take_sure() if asking else {}
    left: Counter[tuple[str, str]] = Counter()
    held_back = 0
    for _, values in run.change({path: partial(change, sure=edits.get(path, ())) for path in run.targets}):
        left.update((value.field, value.text) for value in values)
        held_back += sum(value.is_held_back for value in values)
    run.report()
    if asking:
        questions = counted(len(asking.queue.questions("size")), "question")
        say(f"Left for a person: {questions}. `paleoannot todo` lists them.")
    else:
        report_left(left)
    if held_back and not asking:
        tell(f"{counted(held_back, 'known spelling')} held back; `paleoannot check` says why.")
    raise SystemExit(int(run.failed))
