"""`paleoannot todo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.options import models_option, paths_argument
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.questions.unattended import OpenQuestion

_OPTIONS_SHOWN = 3


@click.command()
@paths_argument
@click.option("--standard", default="", metavar="NAME", help="Only what stands between the files and it.")
@json_option
@models_option
def todo(paths: tuple[Path, ...], standard: str, as_json: bool, models: Path | None) -> None:
    """List the open questions, grouped as the app asks them.

    One question can be about many columns of many files. `standardize --sure` answers the sure ones.
    """
    from paleoannot.compilation.surveys import surveyed
    from paleoannot.lipd import find_files

    if standard:
        from paleoannot.checks.standards.loading import load_standard

        load_standard(standard)  # A fault there is reported once, not for every file.
    files = [*find_files(paths)]
    asking = surveyed(paths, files, models, lambda each: progress(each, "files", len(files)))
    found = asking.todo(standard)
    for each in found:
        if as_json:
            say_json(each.to_json())
        else:
            _say(each)
    for failure in asking.failures.values():
        tell(f"paleoannot: {failure}")
    sure = sum(each.offer.sure for each in found)
    hint = f"; `paleoannot standardize --sure` answers {sure:,} of them" if sure else ""
    tell(f"{counted(len(found), 'question')} in {counted(len(asking.queue.surveys), 'file')}{hint}.")
    raise SystemExit(int(bool(asking.failures)))


def _say(found: OpenQuestion) -> None:
    question, offer = found
    path, cell = question.leader
    if question.file_count > 1:
        where = f"{counted(question.count, 'column')} in {question.file_count:,} files"
    else:
        columns = f"column {cell.column}" if question.count == 1 else counted(question.count, "column")
        where = f"{path}, {columns}" if cell.column else str(path)
    say(f"{question.title}  {question.about}  ({where})")
    shown = offer.options[: 1 if offer.sure else _OPTIONS_SHOWN]
    options = " | ".join(
        c.label + (f" {c.probability:.0%}" if c.probability and not offer.sure else "") for c in shown
    )
    for line in filter(None, (cell.need, f"sure: {options}" if offer.sure else options, offer.blocker)):
        say(f"    {line}")
