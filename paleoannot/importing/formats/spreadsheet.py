"""Anyone's own workbook or text table, and NOAA's older free-form files."""

import re
from collections.abc import Iterable

from paleoannot.importing.chronologies import holds_dates
from paleoannot.importing.doubts import KEEP
from paleoannot.importing.finding.aligned import aligned_rows
from paleoannot.importing.finding.blocks import find_blocks
from paleoannot.importing.finding.layout import Block
from paleoannot.importing.legends import (
    describe,
    describe_by_notes,
    describe_from_beside,
    entries_in,
    is_legend,
)
from paleoannot.importing.source import Remark, Sheet, Table
from paleoannot.importing.surroundings import read_surroundings
from paleoannot.importing.words import NUMBER, TEXT, kind_of, names_chronology, words
from paleoannot.tables.grid import Grid, Range
from paleoannot.tables.text import SPACES

NAME = "table"

_BANNER = re.compile(r"(?i)NOAA Paleoclimatology|World Data Center(-A)? for Paleo")
_NUMBERED_TITLE = re.compile(r"(Table S?)?\d{1,2}\. +[A-Z]")
_LONGEST_TITLE = 80
_MOST_PROSE_ROWS = 3_000
_MOST_HEADER_ROWS = 5
_MOST_BESIDE = 50
_LONGEST_NOTES = 4_000


def read(sheets: list[Sheet]) -> list[Table]:
    tables = []
    for sheet in sheets:
        is_noaa = _BANNER.search(sheet.start) and sheet.text is not None
        sheet.format = "NOAA's free-form text" if is_noaa else NAME
        if sheet.text is not None and (
            sheet.grid.separator == SPACES or (is_noaa and sheet.grid.separator != ",")
        ):
            sheet.use_rows(aligned_rows(sheet.lines), SPACES)
        elif sheet.text is not None:
            _line_up_header(sheet)
        tables += tables_in(sheet)
    for legend in [table for table in tables if is_legend(table, tables)]:
        tables.remove(legend)
        rows = range(legend.with_header.top, legend.cells.bottom)
        legend.sheet.explained.update(rows)
        entries = entries_in(legend.sheet, rows, slice(legend.cells.left, legend.cells.right))
        for table in (each for each in tables if each.sheet is legend.sheet):
            describe(table, legend.sheet, entries)
    read_surroundings(sheets, tables)
    has_several = len({table.sheet for table in tables}) > 1
    for table in tables:
        table.is_chron = (has_several and names_chronology(table.sheet.name)) or holds_dates(table)
    return tables


def _line_up_header(sheet: Sheet) -> None:
    """R writes no heading over its row names, and people type several tabs between headings."""
    rows = sheet.grid.rows
    top = next((index for index, row in enumerate(rows[:200]) if NUMBER in map(kind_of, row)), 0)
    header, below = rows[top - 1] if top else [], rows[top : top + 200]
    if len(header) < 2 or len(widths := {len(row) for row in below if any(row)}) != 1:
        return
    width, headings = widths.pop(), [*filter(str.strip, header)]
    if sheet.grid.separator == "\t" and len(headings) == width and any(header[width:]):
        header[:] = headings
    elif top == 1 and len(header) == width - 1 and all(line[:1] == '"' for line in sheet.lines[:3]):
        header.insert(0, "")


def tables_in(sheet: Sheet, rows: range | None = None, only_stacked: bool = False) -> list[Table]:
    blocks = find_blocks(sheet.grid, rows, only_stacked)
    return [_table(sheet, block, blocks) for block in blocks]


def table_at(sheet: Sheet, cells: Range, header_rows: int | None = None) -> Table:
    """The table in a range that a person gave, header included. Raises ValueError with the reason."""
    rows = sheet.grid.rows[cells.top : cells.bottom]
    area = cells._replace(
        bottom=cells.top + len(rows), right=min(cells.right, max(map(len, rows), default=0))
    )
    if header_rows is None:
        with_numbers = (
            NUMBER in map(kind_of, row[area.left : area.right]) for row in rows[:_MOST_HEADER_ROWS]
        )
        header_rows = next((index for index, found in enumerate(with_numbers) if found), 1)
    if not any(any(row[area.left : area.right]) for row in rows[header_rows:]):
        raise ValueError(f"{cells} holds no values" + (" under its header" if header_rows and rows else ""))
    top = area.top + header_rows
    table = Table(sheet, area._replace(top=top), tuple(range(area.top, top)), sheet.name.strip())
    describe(table, sheet, entries_in(sheet, range(area.top)[-_MOST_PROSE_ROWS:]))
    describe_by_notes(table)
    return table


def _table(sheet: Sheet, block: Block, blocks: list[Block]) -> Table:
    area, grid, is_alone = block.cells, sheet.grid, len(blocks) == 1
    table = Table(sheet, area, block.header, skipped=block.skipped)
    if block.kinship and block.header:
        _settle_header(table, is_unlike=block.kinship == "unlike")
    if sheet.answers.get("hidden") != KEEP:
        table.header = tuple(row for row in table.header if row not in grid.shown.hidden_rows) or table.header
    over = [row for row in block.above[-_MOST_PROSE_ROWS:] if row not in block.header]
    under = block.below[:_MOST_PROSE_ROWS]
    beside = [each for each in blocks if each.cells.left != area.left][:_MOST_BESIDE]
    free = (row for row in (*over, *under) if not any(row in b.header or row in b.rows for b in beside))
    describe(table, sheet, entries_in(sheet, free))
    describe_from_beside(table)
    describe_by_notes(table)
    columns = slice(None) if is_alone or grid.separator == SPACES else slice(area.left, area.right)
    unsaid = sheet.explained | grid.shown.hidden_rows
    above, below = (
        _notes(grid, [row for row in rows if row not in unsaid], columns) for rows in (over, under)
    )
    table.notes = "\n".join([*above, *below])
    if len(table.notes) > _LONGEST_NOTES:  # A whole read-me file: the lines nearest the table are about it.
        table.notes = "\n".join([*above[-5:], *below[:5]])[:_LONGEST_NOTES]
    is_named = sheet.name.lower().rstrip("0123456789 ") not in words("unnamed_sheets")
    table.name = ": ".join(
        filter(None, (sheet.name.strip() * is_named, "" if is_alone else _title(grid, block, above)))
    )
    return table


def _settle_header(table: Table, is_unlike: bool) -> None:
    """Numbers after a gap may be a second core, or something else altogether."""
    answer = table.sheet.answers.get("block")
    if answer != "same":
        table.header = ()
    if not answer:
        why = "are unlike those above" if is_unlike else "stand apart, and may hold other things"
        text, at = f"these rows {why}, so the header above is not used for them", table.cells[:2]
        table.sheet.remarks.append(
            Remark(table.place, text, "note" if is_unlike else "doubt", "block", at=at)
        )


def _notes(grid: Grid, rows: Iterable[int], columns: slice) -> list[str]:
    """The rows as lines of text, but for those of some other block of numbers."""
    cells = ([*filter(None, map(str.strip, grid.rows[row][columns]))] for row in rows)
    joint = ", " if grid.separator == "," else " "
    lines = (joint.join(each).strip("#% ") for each in cells if [*map(kind_of, each)].count(NUMBER) < 3)
    return [line for line in lines if re.search(r"\w", line) and not line.startswith("sep=")]


def _title(grid: Grid, block: Block, above: list[str]) -> str:
    """What tells this table from the others of its sheet: a label beside its header, or a line above."""
    left = block.cells.left - 1
    beside = grid.cell(block.header[0], left).strip() if block.header else ""
    if kind_of(beside) == TEXT and not grid.cell(block.cells.top, left).strip():
        return beside
    numbered = [line for line in above[-15:] if _NUMBERED_TITLE.match(line)]
    plain = [
        line for line in above[-1:] if not re.search(r":|[a-z]\.$|^[a-z]", line) and len(line.split()) <= 10
    ]
    return next(iter(numbered[-1:] or plain), "")[:_LONGEST_TITLE]
