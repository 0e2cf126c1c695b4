"""`paleoannot update` and `paleoannot remove`."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option
from paleoannot.cli.new import how_to_answer, reading_options
from paleoannot.cli.options import ANY_PATH, out_option, with_wildcards
from paleoannot.cli.output import json_option, say_json, tell
from paleoannot.text import printable

if TYPE_CHECKING:
    from paleoannot.editing.draft import Draft
    from paleoannot.importing.source import Remark
    from paleoannot.importing.unattended import Options

_MOST_NOTES = 12


def _one_file(_context: click.Context, _parameter: click.Parameter, path: Path) -> Path:
    if path.suffix.lower() != ".lpd":
        raise click.UsageError(f"FILE is one LiPD file, so it must end in .lpd: {path}")
    return path


_file_argument = click.argument("file", type=ANY_PATH, callback=_one_file)


@click.command()
@_file_argument
@click.argument(
    "sources", nargs=-1, required=True, type=ANY_PATH, metavar="SOURCE...", callback=with_wildcards
)
@click.option("--yes", is_flag=True, help="Ask nothing: if there are questions, name them and write nothing.")
@reading_options
@dry_run_option
@out_option
@force_option
@json_option
def update(
    file: Path,
    sources: tuple[Path, ...],
    yes: bool,
    options: Options,
    dry_run: bool,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Take new values, rows and columns from a revised source.

    Every TSid and annotation stays, and so do age models and tables that the source lacks.
    A column that is gone from the source, or whose units changed, is a question.
    """
    from paleoannot.editing.outputs import starting_point
    from paleoannot.importing.updating import update_from
    from paleoannot.questions.saving import making

    run = Changing("update", [file], out, dry_run, force, sentences=True, as_json=as_json)
    dataset = starting_point(file, run.targets[file], force)
    may_ask = not (yes or force or as_json) and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    while (plan := update_from(dataset, sources, options, force)).questions and may_ask:
        if not (first := plan.questions[0]).question:
            break
        options = replace(options, answers={**options.answers, first.question: _asked(first)})
    for question in plan.questions:
        if as_json:
            about = {"file": str(file), "message": str(question)}
            say_json(about | {"question": question.question, "answers": dict(question.choices)})
        tell(f"{file}: {question}; {how_to_answer(question) or '--force goes on without it'}")
        for answer, meaning in question.choices:
            tell(f"    {answer}: {meaning}")
    if plan.questions:
        run.fail(f"{file}: not updated, as that is still open")
    elif [*run.change({file: making(plan.edits)})]:
        for note in plan.notes[:_MOST_NOTES]:
            tell(f"{file}: {note}")
        if plan.notes[_MOST_NOTES:]:
            tell(f"and {len(plan.notes) - _MOST_NOTES:,} more notes")
        run.report()
    raise SystemExit(int(run.failed))


def _asked(question: Remark) -> str:
    tell(str(question))
    if not question.choices:
        return str(click.prompt("Answer", err=True)).strip()
    for number, (_, meaning) in enumerate(question.choices, 1):
        click.echo(f"  {number}  {printable(meaning)}", err=True)
    number = click.prompt("Which", type=click.IntRange(1, len(question.choices)), err=True)
    return question.choices[number - 1][0]


@click.command()
@_file_argument
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="ID",
    help="A table such as 1.2 or c1.1, or an age model: c1.m1.",
)
@click.option("--column", "columns", multiple=True, metavar="ID", help="A TSid, or a position such as 1.2.3.")
@dry_run_option
@out_option
@force_option
@json_option
def remove(
    file: Path,
    tables: tuple[str, ...],
    columns: tuple[str, ...],
    dry_run: bool,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Take a table, an age model or a column out of a file, and say what linked to it."""
    from paleoannot.editing.tables import removable
    from paleoannot.lipd import read

    if not (tables or columns):
        raise click.UsageError(
            f"give --table or --column; {file} has {', '.join(removable(read(file)).values())}"
        )
    run = Changing("remove", [file], out, dry_run, force, sentences=True, as_json=as_json)
    for _, links in run.change({file: partial(_remove, tables, columns)}):
        for link in links:
            tell(f"{file}: {link}")
    if not run.failed:
        run.report()
    raise SystemExit(int(run.failed))


def _remove(tables: tuple[str, ...], columns: tuple[str, ...], draft: Draft) -> list[str]:
    from paleoannot.editing.tables import ids_to_remove, removal

    links = []
    for id in ids_to_remove(draft.dataset, tables, columns):
        found = removal(draft.dataset, id)
        draft.apply(found.edit)
        links += [f"{found.label}: {link}" for link in found.links]
    return links
