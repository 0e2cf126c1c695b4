"""`paleoannot convert`: LiPD files in the formats that archives take."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.options import paths_argument
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.exporting.converting import Converted


@click.command()
@paths_argument
@click.option(
    "--to",
    required=True,
    type=click.Choice(["noaa", "datacite"], case_sensitive=False),
    help="noaa writes NAME.txt in NOAA's text template; datacite writes NAME.json in DataCite's schema.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write there, keeping paths relative to each PATH.",
)
@click.option(
    "--publisher", default="", metavar="NAME", help="For DataCite: the repository that will hold the data."
)
@click.option(
    "--year",
    type=click.IntRange(1000, 9999),
    metavar="YEAR",
    help="For DataCite: the year in which the data are published.",
)
@click.option(
    "--suggested-fields", is_flag=True, help="For DataCite: add the fields of study that the rules suggest."
)
@click.option("--force", is_flag=True, help="Replace files that are in the way; `restore` undoes that.")
@json_option
def convert(
    paths: tuple[Path, ...],
    to: str,
    out: Path,
    publisher: str,
    year: int | None,
    suggested_fields: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Write LiPD files for NOAA or DataCite, and list what is still wanted.

    Only what a file states is written. The LiPD files are not changed.
    """
    if to != "datacite" and (publisher or year or suggested_fields):
        raise click.UsageError("--publisher, --year and --suggested-fields go with --to datacite.")
    from paleoannot.editing.backups import Run
    from paleoannot.exporting.converting import ARCHIVES, Converting, convert_file, plan_names
    from paleoannot.exporting.datacite import Publishing
    from paleoannot.lipd.discovery import find_with_relative_paths
    from paleoannot.workers import for_each_file

    if not (planned := plan_names(find_with_relative_paths(paths), out)):
        raise PaleoannotError(f"{', '.join(map(str, paths))}: no .lpd files there")
    how = Converting(to, Run.start("convert"), force, Publishing(publisher.strip(), year, suggested_fields))
    results = for_each_file(convert_file, {path: (name, how) for path, name in planned.items()})
    written, failed, can_be_set = 0, False, False
    for path, result in progress(results, "files", len(planned)):
        problems = (
            [str(result)]
            if isinstance(result, PaleoannotError)
            else [*result.failures, *result.in_the_way.values()]
        )
        for problem in problems:
            tell(f"paleoannot: {problem}")
            failed = True
        if not isinstance(result, PaleoannotError) and result.written:
            written += 1
            can_be_set |= bool(result.wants)
            _print(path, result, ARCHIVES[to], as_json)
    how.run.finish()
    tell(f"Converted {written:,} of {counted(len(planned), 'file')}.")
    if can_be_set and not as_json:
        tell(f"After `paleoannot set destination {to} FILE`, the app asks for these. Or `set` each field.")
    if failed:
        sys.exit(1)


def _print(path: Path, result: Converted, archive: str, as_json: bool) -> None:
    wants = [
        {"message": message, "field": address.name, "column": address.column or None}
        for message, address in result.wants
    ]
    if as_json:
        written = [*map(str, result.written)]
        say_json({"file": str(path), "written": written, "wanted": wants, "notes": [*result.notes]})
        return
    say(f"{path}: wrote {', '.join(map(str, result.written))}")
    for note in result.notes:
        say(f"  Note: {note}.")
    say(f"  {archive} would still want:" if wants else f"  Nothing that {archive} asks for is missing.")
    for want in wants:
        place = f"column {want['column']}, {want['field']}" if want["column"] else want["field"]
        say(f"  - {want['message']} [{place}]")
