"""`paleoannot export` and `paleoannot apply`."""

import os
from collections import Counter, defaultdict
from pathlib import Path

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option
from paleoannot.cli.options import ANY_PATH, out_option, paths_argument
from paleoannot.cli.output import progress, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted, first_few

_NAMED = 8
_compilation_option = click.option(
    "--compilation",
    default="",
    metavar="NAME",
    help="The compilation that the column inThisCompilation is about.",
)


@click.command()
@paths_argument
@click.option(
    "-o",
    "--output",
    "sheet",
    required=True,
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="SHEET",
    help="A .csv, .tsv or .xlsx file.",
)
@click.option("--all-fields", is_flag=True, help="Also show empty fields, and every publication and grant.")
@click.option("--chronologies", is_flag=True, help="Also give a row to each column of a chronology.")
@_compilation_option
@click.option("--force", is_flag=True, help="Replace SHEET even if it is not exactly as it was exported.")
def export(
    paths: tuple[Path, ...], sheet: Path, all_fields: bool, chronologies: bool, compilation: str, force: bool
) -> None:
    """Write a spreadsheet with one row for each column.

    The headings are those of LiPDverse's QC sheets. Edit it, then give it to `apply`.
    """
    from paleoannot.compilation.index import Part, indexed
    from paleoannot.editing.outputs import fingerprint_at, note_output
    from paleoannot.sheets.export import (
        choose_slots,
        file_labels,
        labelled,
        refuse_to_lose_work,
        rows_of,
        write_sheet,
    )
    from paleoannot.sheets.writing import SUFFIXES

    if sheet.suffix.lower() not in SUFFIXES:
        raise click.UsageError(f"{sheet}: the sheet's name must end in one of {', '.join(SUFFIXES)}")
    if not force:
        refuse_to_lose_work(sheet)
    if not (labels := file_labels(paths)):
        raise PaleoannotError(f"{', '.join(map(str, paths))}: no .lpd files there")
    rows, failed = [], 0
    for path, exported in progress(
        indexed(Part(rows_of, chronologies, compilation), labels), "files", len(labels)
    ):
        if isinstance(exported, PaleoannotError):
            tell(f"paleoannot: {exported}")
            failed += 1
        else:
            rows += labelled(exported, labels[path])
    if failed == len(labels):
        raise PaleoannotError(f"{sheet}: not written, since no file could be read")
    if not force:
        refuse_to_lose_work(sheet)  # It may have been saved meanwhile.
    slots, left_out = choose_slots(rows, all_fields)
    write_sheet(sheet, rows, slots)
    note_output(sheet, paths[0], fingerprint_at(sheet))
    if rare := [slot.heading for slot in left_out]:
        tell(f"To keep the sheet within bounds, it lacks {_some(rare)}; export fewer files to see those.")
    tell(f"Wrote {counted(len(rows), 'column')} of {counted(len(labels) - failed, 'file')} to {sheet}")
    raise SystemExit(int(bool(failed)))


@click.command()
@click.argument("sheet_path", type=ANY_PATH, metavar="SHEET")
@paths_argument
@dry_run_option
@out_option
@force_option
@_compilation_option
@click.option("--encoding", metavar="NAME", help="Of a CSV sheet that is not UTF-8, such as cp1252.")
@click.option(
    "--trust-sheet", is_flag=True, help="Also apply cells that look shifted, garbled or out of date."
)
def apply(
    sheet_path: Path,
    paths: tuple[Path, ...],
    dry_run: bool,
    out: Path | None,
    force: bool,
    compilation: str,
    encoding: str | None,
    trust_sheet: bool,
) -> None:
    """Write a spreadsheet's edits into the files.

    SHEET is one from `export`, or a LiPDverse QC sheet. Unknown rows, damaged cells and cells
    whose file has changed since the export are reported first, and left out. The rest are applied.
    """
    from paleoannot.questions.saving import making
    from paleoannot.sheets.matching import FileFinder
    from paleoannot.sheets.merging import plan_file
    from paleoannot.sheets.reading import Row, read_sheet
    from paleoannot.workers import for_each_file

    sheet, run = read_sheet(sheet_path, encoding, trust_sheet), Changing("apply", paths, out, dry_run, force)
    finder, problems = FileFinder(paths, run.targets, sheet), list(sheet.problems)
    rows: dict[Path, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        try:
            rows[finder.file_of(row)].append(row)
        except PaleoannotError as error:
            problems.append(f"{row.label}: {error}")
    failures = {**finder.unreadable, **{p: f"{p}: no such file" for p in paths if not os.path.lexists(p)}}
    # With --out, the files that the sheet leaves alone are copied too.
    changes = dict.fromkeys(run.targets if out else (), making(()))
    named: dict[tuple[str, str], Path] = {}
    non_standard: Counter[tuple[str, str]] = Counter()
    jobs = {path: (own, sheet.layout, compilation, run.targets[path], force) for path, own in rows.items()}
    for path, plan in progress(for_each_file(plan_file, jobs), "files", len(jobs)):
        if isinstance(plan, PaleoannotError):
            failures[path] = str(plan)
            continue
        if plan.moved_on:
            tell(f"{path}: has changed since the export, and keeps its newer {_some(plan.moved_on)}")
        for edit in (edit for edit in plan.edits if edit.address.definition.unique):
            if (rival := named.setdefault((edit.field, edit.text), path)) != path:
                cause = f"the sheet gives {edit.field} '{edit.text}' to both {rival} and {path}"
                failures |= {each: f"{each}: not changed: {cause}" for each in (rival, path)}
        if plan.edits:
            changes[path] = making(plan.edits)
        problems += plan.problems
        sheet.unread += plan.unread
        non_standard.update(plan.non_standard)
    if sheet.unread:
        tell(f"{sheet_path}: these columns are not read: {', '.join(dict.fromkeys(sheet.unread))}")
    if sheet.layout.has_lost_its_stamps:
        tell(f"{sheet_path}: its column `exported` is gone, so only changelogs can tell what is out of date")
    for problem in (*failures.values(), *(f"{sheet_path}: {problem}" for problem in problems)):
        run.fail(problem)
    for _ in run.change({path: change for path, change in changes.items() if path not in failures}):
        pass
    if typed := [f"{field} '{value}'" for field, value in non_standard]:
        tell(f"Taken as typed, though not standard terms: {_some(typed)}")
    run.report()
    raise SystemExit(int(run.failed))


def _some(texts: list[str]) -> str:
    return first_few([*dict.fromkeys(texts)], _NAMED)
