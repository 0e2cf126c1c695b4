"""`paleoannot new`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from paleoannot.cli.options import ANY_PATH, models_option, with_wildcards
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.importing.source import Remark
    from paleoannot.importing.unattended import Options, Written

_MOST_REMARKS = 30
_READING_OPTIONS = (
    click.option(
        "--table",
        "tables",
        multiple=True,
        metavar="WHERE",
        help="Read only this sheet or range, such as Data!A3:F120.",
    ),
    click.option("--chronology", is_flag=True, help="The tables hold dates."),
    click.option("--turn", is_flag=True, help="Each row of the tables is a variable: turn them round."),
    click.option(
        "--answer",
        "answers",
        multiple=True,
        metavar="KEY=VALUE",
        help="The answer to a question that --yes named.",
    ),
    click.option(
        "--ensemble", is_flag=True, help="A plain matrix holds a depth and members' ages in each row."
    ),
    click.option("--encoding", metavar="NAME", help="The encoding of a text, such as mac-roman."),
    click.option(
        "--comma",
        type=click.Choice(["decimal", "thousands", "text"]),
        help="What the comma in 1,234 is, where the table leaves that open.",
    ),
    click.option("--missing", multiple=True, metavar="CODE", help="A code that stands for a missing value."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how sources are read. The command gets them as one, `options`."""

    @wraps(command)
    def with_options(answers: tuple[str, ...], comma: str | None, **given: Any) -> None:
        from paleoannot.importing.unattended import Options
        from paleoannot.tables.text import known_encoding

        names = ("tables", "chronology", "turn", "ensemble", "encoding", "missing")
        pairs = _pairs("--answer", answers)
        options = Options(comma=comma or "", answers=pairs, **{name: given.pop(name) for name in names})
        try:
            known_encoding(options.all_answers.get("encoding", "utf-8"))
        except PaleoannotError as error:
            raise click.UsageError(str(error)) from None
        command(options=options, **given)

    return reduce(lambda each, option: option(each), reversed(_READING_OPTIONS), with_options)


@click.command()
@click.argument(
    "sources", nargs=-1, required=True, type=ANY_PATH, metavar="SOURCE...", callback=with_wildcards
)
@click.option(
    "-o", "--output", type=ANY_PATH, metavar="FILE", help="Put the tables of all sources in this one file."
)
@click.option(
    "--out", type=ANY_PATH, metavar="DIR", help="Write a file for each source there, not beside it."
)
@click.option("--add-to", type=ANY_PATH, metavar="FILE", help="Add the tables to this LiPD file.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="FIELD=VALUE",
    help="A field of the data set, or pub1=FILE.bib.",
)
@click.option(
    "--yes", is_flag=True, help="Ask nothing: write what the source states, and list what is missing."
)
@reading_options
@click.option("--force", is_flag=True, help="Replace files that are in the way; `restore` undoes that.")
@json_option
@models_option
def new(
    sources: tuple[Path, ...],
    output: Path | None,
    out: Path | None,
    add_to: Path | None,
    settings: tuple[str, ...],
    yes: bool,
    options: Options,
    force: bool,
    as_json: bool,
    models: Path | None,
) -> None:
    """Make LiPD files from spreadsheets, archives' files, tree rings, Tilia or age models.

    In a terminal it shows the tables that it found, asks for what is missing, and goes on to the columns.
    With --yes, what it would have asked is named, no guess is written, and the exit status is 1.
    """
    from paleoannot.importing.doubts import ONLY_TABLES
    from paleoannot.importing.new_file import NewFile

    if out and (output or add_to):
        raise click.UsageError(f"give {'-o' if output else '--add-to'} or --out, not both")
    if output and output.suffix.lower() != ".lpd":
        raise click.UsageError(f"-o names a LiPD file, so it must end in .lpd: {output}")
    fields = _pairs("--set", settings)
    options = replace(options, fields=fields, answers={**(ONLY_TABLES if add_to else {}), **options.answers})
    try:
        NewFile([]).set_all(fields)
    except PaleoannotError as error:
        raise click.UsageError(str(error)) from None
    found = _found(sources)
    if yes:
        plan = {one: [*found]} if (one := output or add_to) else _one_each(found, out)
        if len(plan) > 1 and (unique := {"dataSetName", "datasetId"} & fields.keys()):
            raise click.UsageError(f"no two files may share a {min(unique)}; give one source, or -o")
        raise SystemExit(_write_all(plan, add_to, options, force, as_json))
    if as_json or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("the preview needs a terminal. In a script, add --yes.")
    from paleoannot.cli.app import run_import

    run_import([*found], models, options, output, out, add_to)


def _pairs(option: str, given: tuple[str, ...]) -> dict[str, str]:
    if bad := next((each for each in given if "=" not in each), None):
        raise click.UsageError(f"{option} takes {'FIELD' if option == '--set' else 'KEY'}=VALUE, not {bad}")
    return {name.strip(): value for name, _, value in (each.partition("=") for each in given)}


def _found(given: tuple[Path, ...]) -> dict[Path, Path]:
    """Each source, with its place below the path that led to it."""
    from paleoannot.importing.age_models.runs import as_sources, without_companions
    from paleoannot.tables.reading import is_table

    found = {}
    for path in without_companions(given):
        if not os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long.
            found[path] = Path(path.name)
        elif inside := as_sources(
            path, sorted(each for each in path.rglob("[!.~]*") if is_table(each) and each.is_file())
        ):
            found |= {
                each: Path(path.resolve().name) if each == path else each.relative_to(path) for each in inside
            }
        else:
            raise PaleoannotError(f"{path}: no spreadsheets or text tables there")
    return found


def _one_each(found: dict[Path, Path], out: Path | None) -> dict[Path, list[Path]]:
    targets = {
        path: (out / relative if out else path if path.name else relative).with_suffix(".lpd")
        for path, relative in found.items()
    }
    plan: dict[Path, list[Path]] = {}
    for path, target in targets.items():
        if target in plan:
            raise PaleoannotError(f"{target}: both {plan[target][0]} and {path} would be written there")
        plan[target] = [path]
    return plan


def _write_all(
    plan: dict[Path, list[Path]], add_to: Path | None, options: Options, force: bool, as_json: bool
) -> int:
    from paleoannot.editing.backups import Run
    from paleoannot.importing.unattended import add_tables, open_source, write_new

    run, status, names = Run.start("new"), 0, set[str]()
    for target, paths in progress(plan.items(), "files") if len(plan) > 1 else plan.items():
        try:
            sources = [open_source(path, options) for path in paths]
            if add_to:
                written = add_tables(sources, add_to, options, run, target, force)
            else:
                written = write_new(sources, target, options, run, force, names - {""})
        except PaleoannotError as error:
            tell(f"paleoannot: {error}")
            status = 1
            continue
        (_print_json if as_json else _print)(written)
        names.add(written.name)
        status |= not written.is_whole
    if run.finish():
        tell("The originals are kept: `paleoannot restore` puts them back.")
    return status


def _print(written: Written) -> None:
    for each in written.tables:
        size = f"{counted(len(each.columns), 'column')} and {counted(len(each.values.rows), 'row')}"
        kind = "a chronology of " if each.table.is_chron else ""
        say(f"{written.path}: {kind}{size} from {each.source.path.name}, {each.table.place}")
    remarks = sorted(written.remarks, key=lambda each: each[1].kind == "note")
    shown = max(_MOST_REMARKS, sum(remark.kind != "note" for _, remark in remarks))
    for path, remark in remarks[:shown]:
        how = how_to_answer(remark)
        tell(f"{'paleoannot: ' if remark.kind == 'problem' else ''}{path}: {remark}{how and '; ' + how}")
    if len(remarks) > shown:
        tell(f"and {len(remarks) - shown:,} more notes, which --json lists")
    if written.missing:
        tell(f"{written.path}: still missing: {', '.join(written.missing)}")


def how_to_answer(remark: Remark) -> str:
    if remark.kind == "note" or not remark.question:
        return ""
    if remark.question == "encoding":
        return "if that is wrong, give --encoding, such as mac-roman"
    if remark.question == "comma":
        return "give --comma decimal, thousands or text"
    return f"give --answer {remark.question}={' or '.join(dict(remark.choices)) or 'VALUE'}"


def _print_json(written: Written) -> None:
    tables = [
        {
            "source": str(each.source.path),
            "cells": each.table.place,
            "chronology": each.table.is_chron,
            "rows": len(each.values.rows),
            "columns": [facts["variableName"] for facts, _ in each.columns],
        }
        for each in written.tables
    ]
    remarks = [
        {"source": str(path), "cells": remark.place, "kind": remark.kind, "message": remark.text}
        | ({"question": remark.question, "answers": dict(remark.choices)} if remark.question else {})
        for path, remark in written.remarks
    ]
    say_json({"file": str(written.path), "tables": tables, "missing": written.missing, "remarks": remarks})
