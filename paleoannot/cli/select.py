"""`paleoannot select`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.changing import dry_run_option
from paleoannot.cli.options import ANY_PATH, paths_argument
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.compilation.selecting import Selection


@click.command()
@paths_argument
@click.option(
    "--where", multiple=True, metavar="FILTER", help="As in the app's filter. Default: every series."
)
@click.option("--out", type=ANY_PATH, metavar="DIR", help="Copy the files of the chosen series there.")
@click.option(
    "--tables",
    type=ANY_PATH,
    metavar="DIR",
    help="Write series.csv and values.csv there, with years CE and ages BP.",
)
@click.option("--with-duplicates", is_flag=True, help="Give every copy of a record.")
@json_option
@click.option("--force", is_flag=True, help="Replace files that are in the way; `restore` undoes that.")
@dry_run_option
def select(
    paths: tuple[Path, ...],
    where: tuple[str, ...],
    out: Path | None,
    tables: Path | None,
    with_duplicates: bool,
    as_json: bool,
    force: bool,
    dry_run: bool,
) -> None:
    """List the series that a filter picks, each record once.

    \b
    paleoannot select compilation/ --where "interpretation:temperature resolution:<50 time:0..2000CE"

    The terms are archive, proxy, name, units, interpretation, season, role, region, lat, lon, time,
    covers, resolution, length, values, compilation, standard, maybe, finding, and any field's name.
    Every term must hold, unless `or` joins two. A minus sign turns one round.
    """
    from paleoannot.compilation import selecting
    from paleoannot.compilation.filtering import FilterError
    from paleoannot.compilation.tables import refuse_to_lose_tables
    from paleoannot.editing.outputs import plan_outputs

    targets = plan_outputs(paths, out)
    if tables and not force:
        refuse_to_lose_tables(tables)
    bar = partial(progress, unit="files", total=len(targets))
    try:
        chosen = selecting.select(
            targets, " ".join(where), bool(tables), with_duplicates=with_duplicates, progress=bar
        )
    except FilterError as error:
        raise click.UsageError(str(error)) from None
    failures = chosen.compilation.unreadable
    if (out or tables) and not dry_run:
        failures += _write(chosen, targets if out else {}, tables, force)
    (_print_json if as_json else _print)(chosen)
    for line in (
        *chosen.left_out_lines,
        *(f"paleoannot: {each}" for each in (*failures, chosen.trouble) if each),
    ):
        tell(line)
    tell(f"{chosen.text}.")
    if tables:
        tell(f"{'Would write' if dry_run else 'Wrote'} series.csv and values.csv in {tables}.")
    if out:
        _tell_of_copies([targets[path] for path in chosen.paths], out, dry_run)
    raise SystemExit(int(bool(failures)))


def _write(chosen: Selection, targets: dict[Path, Path], tables: Path | None, force: bool) -> list[str]:
    from paleoannot.compilation.tables import copy_file, write_tables
    from paleoannot.editing.backups import Run

    run, failures = Run.start("select"), []
    warnings = write_tables(chosen, tables, run) if tables else []
    for path in progress(chosen.paths if targets else [], "files"):
        try:
            warnings += copy_file(path, targets[path], run, force)
        except PaleoannotError as error:
            failures.append(str(error))
    run.finish()
    for warning in warnings:
        tell(warning)
    return failures


def _tell_of_copies(copies: list[Path], out: Path, dry_run: bool) -> None:
    from paleoannot.lipd import find_files

    there = set(find_files([out])) if out.is_dir() else set()
    others = len(there - {*copies})
    also = f" It also holds {counted(others, 'file')} that this selection does not." if others else ""
    tell(f"{out} {'would hold' if dry_run else 'holds'} {counted(len(copies), 'chosen file')}.{also}")


def _print(chosen: Selection) -> None:
    from paleoannot.columns.series import short_number

    lines = [
        (
            str(path),
            column.id,
            column.header[:30] + f" [{column.units[:20]}]" * bool(column.units),
            " · ".join((*column.interpretations[:1], *column.seasons[:1]))[:30],
            column.span.text if column.span else "not dated",
            f"every {short_number(column.span.resolution)} yr"
            if column.span and column.span.resolution
            else "",
        )
        for path, _, column in chosen.rows
    ]
    widths = [min(max(map(len, cells)), 60) for cells in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(map(str.ljust, line, widths)).rstrip())


def _print_json(chosen: Selection) -> None:
    for path, file, column in chosen.rows:
        span = column.span if column.span and not column.span.is_radiocarbon else None
        say_json(
            {"file": str(path), "column": column.id, "TSid": column.tsid, "dataSetName": file.name}
            | {
                "variableName": column.get("variableName"),
                "units": column.get("units"),
                "values": column.size,
            }
            | {"minYear": span and round(span.first_year, 8), "maxYear": span and round(span.last_year, 8)}
            | {"resolution": span and span.resolution}
        )
