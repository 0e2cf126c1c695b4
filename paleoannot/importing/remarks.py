"""What the user must be told about a source: numbers that are in no table, and tables that look wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import isclose
from statistics import fmean

from paleoannot.importing.finding.aligned import is_data_line
from paleoannot.importing.headings import has_heading, heading_of
from paleoannot.importing.source import Remark, Sheet, Source, Table
from paleoannot.importing.values import NO_VALUE, Values
from paleoannot.importing.words import NUMBER, TEXT, kind_of, meaning, summaries_among
from paleoannot.tables.grid import Range, column_letters
from paleoannot.tables.numbers import plain_number
from paleoannot.tables.text import SPACES
from paleoannot.text import counted

_FEWEST_IN_A_BLOCK = 3
_MOST_SUMMARY_ROWS = 8


def source_remarks(source: Source) -> list[Remark]:
    remarks = list(source.remarks)
    for sheet in source.sheets:
        found = (table.upright or table for table in source.tables)
        loose = () if sheet.turned_from else _unplaced(sheet, [each for each in found if each.sheet is sheet])
        remarks += [replace(remark, sheet=sheet) for remark in (*sheet.remarks, *loose)]
    return remarks


def table_remarks(table: Table, values: Values) -> list[Remark]:
    unnamed = [column for column in values.columns if not has_heading(table, column)]
    remarks = [*table.remarks]
    if not table.header and unnamed:
        remarks.append(
            Remark(table.place, "the table has no header, so its columns are named by their letters")
        )
    elif unnamed:
        letters = ", ".join(map(column_letters, unnamed[:10]))
        remarks += _longer_rows(table, values, unnamed) or [
            Remark(table.place, f"there is no heading over column {letters}")
        ]
    if not table.header and _may_be_one_column(table, values):
        text = "these two columns may be one with decimal commas; if so, save it with semicolons or points"
        remarks.append(Remark(table.place, text, "problem", at=table.cells[:2]))
    if _is_summary(table, values):
        text = "this table seems only to sum up another; it is kept, as it has headings of its own"
        remarks.append(Remark(table.place, text, at=table.cells[:2]))
    elif _ends_with_totals(values):
        row, text = (
            values.rows[-1],
            "this row has no label and equals the sums or means of those above; it is kept",
        )
        remarks.append(Remark(table.place_of(row, table.cells.left), text, at=(row, table.cells.left)))
    if len(values.columns) + len(values.derived) == 1:
        remarks.append(Remark(table.place, "LiPD needs two columns, so the number of each row is added"))
    return remarks + values.remarks


def _is_summary(table: Table, values: Values) -> bool:
    if len(values.rows) > _MOST_SUMMARY_ROWS:
        return False
    headings = [[heading_of(table, column)] for column in values.columns]
    rows = [*map(list, zip(*values.columns.values(), strict=True))]
    return any(summaries_among(each) * 2 > len(each) for each in (headings, rows))


def _ends_with_totals(values: Values) -> bool:
    first, *others = [*values.columns.values()] or [[]]
    filled = [cells for cells in others if cells[-1:] != [NO_VALUE]]
    if len(first) <= _FEWEST_IN_A_BLOCK or first[-1] != NO_VALUE or first[-2] == NO_VALUE or not filled:
        return False
    for *above, last in filled:
        numbers = [number for number in map(plain_number, above) if number is not None]
        totals = (sum(numbers), fmean(numbers)) if len({*numbers}) > 1 else ()
        if not any(isclose(plain_number(last) or 0, total) for total in totals):
            return False
    return True


def _may_be_one_column(table: Table, values: Values) -> bool:
    above = table.grid.rows[table.cells.top - 1] if table.cells.top else []
    if table.grid.separator != "," or len(values.columns) != 2 or len(above) != 1:
        return False
    return all(
        cell.lstrip("-").isdecimal() or cell == NO_VALUE
        for cells in values.columns.values()
        for cell in cells
    )


def _longer_rows(table: Table, values: Values, unnamed: list[int]) -> list[Remark]:
    """In a text, cells past the end of the header mean that a separator stands inside a value."""
    width = max(len(table.grid.rows[row]) for row in table.header)
    if not table.grid.separator or table.grid.separator == SPACES or unnamed[-1] < width:
        return []
    is_tabbed = table.grid.separator not in (",", ";")
    if is_tabbed and unnamed == [width] and all(any(table.grid.rows[row][width:]) for row in values.rows):
        text = "the header has one cell fewer than the rows; if they start with names, it is misplaced"
        return [Remark(table.place, text, "problem", at=table.cells[:2])]
    if is_tabbed:
        return []
    row = next(row for row in values.rows if any(table.grid.rows[row][width:]))
    text = (
        "this row has more cells than the header, so values may stand under the wrong heading; "
        f"is there a '{table.grid.separator}' inside a value, or no heading over the first column?"
    )
    return [Remark(table.place_of(row, width), text, "problem", at=(row, width))]


def _unplaced(sheet: Sheet, tables: list[Table]) -> Iterator[Remark]:
    grid = sheet.grid
    blocks = _blocks(_loose_numbers(sheet, tables))
    is_answered = "stray" in sheet.answers
    for block, count in blocks:
        first = (block.top, block.left)
        rows = [*grid.rows[block.top : block.bottom]]
        shown = grid.cell(*first).strip()[:40]
        text = (
            f"'{shown}' is in no table, and is"
            if count == 1
            else f"{counted(count, 'number')} in no table, and"
        )
        if summaries_among(rows) == sum(map(any, rows)):
            yield Remark(grid.place(block), "these totals or averages are left out", at=first)
        elif is_answered or (count == 1 and _is_part_of_text(rows[0], block.left)):
            yield Remark(grid.place(block), f"{text} left out", at=first)
        else:
            yield Remark(grid.place(block), f"{text} left out", "problem", "stray", at=first)


def _is_part_of_text(cells: list[str], column: int) -> bool:
    """Such as the year in a title or a citation, or the number of a paragraph."""
    is_year = re.fullmatch(r"(19|20)\d\d", cells[column].strip()) and TEXT in map(kind_of, cells[:column])
    return bool(is_year) or cells[column].rstrip().endswith((".", ","))


def _loose_numbers(sheet: Sheet, tables: list[Table]) -> Iterator[tuple[int, int, int, int]]:
    """For each row that has some: the row, the first and last column, and how many."""
    headers = {row: [t.cells for t in tables if row in t.header] for table in tables for row in table.header}
    edges = {edge for table in tables for edge in (table.cells.top, table.cells.bottom)}
    areas: list[Range] = []
    for row, cells in enumerate(sheet.grid.rows):
        if row in edges:
            areas = [table.cells for table in tables if table.cells.top <= row < table.cells.bottom]
        if row in sheet.explained or (areas and areas[0].left == 0 and len(cells) <= areas[0].right):
            continue
        free = {*range(len(cells))}.difference(
            *(range(a.left, a.right) for a in (*areas, *headers.get(row, ())))
        )
        filled = [column for column in sorted(free) if cells[column]]
        if len(cells) == 1 and filled and sheet.grid.separator and is_data_line(cells[0]):
            yield row, 0, 0, sum(kind_of(word) == NUMBER for word in cells[0].split())
        elif numbers := [column for column in filled if kind_of(cells[column]) == NUMBER]:
            label = cells[filled[0]].strip()
            is_labelled = label.endswith(":") or meaning(label) or label.startswith(("#", "%"))
            if not is_labelled or (len(numbers) >= _FEWEST_IN_A_BLOCK and not meaning(label).startswith("_")):
                yield row, numbers[0], numbers[-1], len(numbers)


def _blocks(rows: Iterator[tuple[int, int, int, int]]) -> list[tuple[Range, int]]:
    blocks: list[tuple[Range, int]] = []
    for row, left, right, count in rows:
        last, before = blocks[-1] if blocks else (None, 0)
        if last and row <= last.bottom + 1:
            blocks[-1] = (
                Range(last.top, min(left, last.left), row + 1, max(right + 1, last.right)),
                before + count,
            )
        else:
            blocks.append((Range(row, left, row + 1, right + 1), count))
    return blocks
