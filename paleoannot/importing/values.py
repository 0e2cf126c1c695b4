"""A table's values, column by column. They stay as written, but for the few changes that are remarked on."""

from itertools import compress

from paleoannot.importing.cleaning import clean
from paleoannot.importing.cleaning.column import NO_VALUE as NO_VALUE
from paleoannot.importing.cleaning.column import Values as Values
from paleoannot.importing.doubts import KEEP
from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Remark, Table
from paleoannot.importing.words import NUMBER, TEXT, axis_of, is_missing, kind_of
from paleoannot.tables.grid import Cell
from paleoannot.text import counted


def values_of(table: Table) -> Values:
    area, grid = table.cells, table.grid
    values = Values([*range(area.top, area.bottom)], {})
    for column, written in enumerate(grid.columns(area), area.left):
        cells = _stripped(written)
        is_spacer = not any(cells) and not any(grid.cell(row, column).strip() for row in table.header)
        if column not in table.dropped_columns and not is_spacer:
            values.columns[column] = cells
    _fill_merged(table, values)
    _leave_out_unseen(table, values)
    if table.skipped or all("" in cells for cells in values.columns.values()):
        rows = zip(values.rows, zip(*values.columns.values(), strict=True), strict=False)
        _keep_rows(values, [any(cells) and row not in table.skipped for row, cells in rows])
    _take_out_labels(table, values)
    clean(table, values)
    return values


def _stripped(cells: list[str]) -> list[str]:
    joined = "".join(cells)
    return cells if " " not in joined and joined.isprintable() else [*map(str.strip, cells)]


def _keep_rows(values: Values, is_kept: list[bool]) -> None:
    values.rows = [*compress(values.rows, is_kept)]
    values.columns = {number: [*compress(each, is_kept)] for number, each in values.columns.items()}


def _fill_merged(table: Table, values: Values) -> None:
    """A label that is merged over several rows belongs to each. A number may not, and stays in the first."""
    top, _, bottom, _ = table.cells
    for span in table.grid.merged:
        label = table.grid.cell(span.top, span.left).strip()
        if top <= span.top and span.left in values.columns and kind_of(label) == TEXT:
            for row in range(span.top, min(span.bottom, bottom)):
                values.columns[span.left][row - top] = label


def _leave_out_unseen(table: Table, values: Values) -> None:
    """What its author hid or struck through may be rejected, private or only out of the way."""
    shown, top = table.grid.shown, table.cells.top
    columns = [each for each in values.columns if table.grid.is_hidden or each in shown.hidden_columns]
    rows = sorted(shown.hidden_rows.intersection(values.rows)) if shown.hidden_rows else []
    rows = [row for row in rows if any(cells[row - top] for cells in values.columns.values())]
    hidden, struck = (
        sorted(cell for cell in each if table.cells.holds(*cell) and cell[1] in values.columns)
        for each in (shown.hidden_cells, shown.struck)
    )
    places = [*((row, table.cells.left) for row in rows), *((top, column) for column in columns), *hidden]
    counts = {"row": len(rows), "column": len(columns), "cell": len(hidden)}
    what = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    what = "this sheet is hidden" if table.grid.is_hidden else f"the table hides {what}"
    if places and _is_left_out(table, values, "hidden", places[0], what):
        values.columns = {number: cells for number, cells in values.columns.items() if number not in columns}
        _empty(values, top, [*hidden, *((row, column) for row in rows for column in values.columns)])
    what = f"the table has {counted(len(struck), 'cell')} struck through"
    if struck and _is_left_out(table, values, "struck", struck[0], what):
        _empty(values, top, struck)


def _is_left_out(table: Table, values: Values, question: str, at: Cell, what: str) -> bool:
    answer = table.answers.get(question)
    text = f"{what}; that is {'kept' if answer == KEEP else 'left out'}"
    values.remarks.append(Remark(table.place_of(*at), text, "note" if answer else "doubt", question, at=at))
    return answer != KEEP


def _empty(values: Values, top: int, cells: list[Cell]) -> None:
    for row, column in cells:
        if column in values.columns:
            values.columns[column][row - top] = ""


def _take_out_labels(table: Table, values: Values) -> None:
    """A row with only `hiatus` or a comment in it is no sample, and would turn the depths into text."""
    if len(values.columns) < 2:
        return
    (column, cells), *others = values.columns.items()
    if not axis_of(heading_of(table, column)) or not "".join(cells).strip("0123456789.-"):
        return
    is_kept = [kind_of(cell) == NUMBER or is_missing(cell or "-") for cell in cells]
    worded = [index for index, each in enumerate(is_kept) if not each]
    if any(each[index] for _, each in others for index in worded) or len(worded) * 2 > len(cells):
        return
    for index in worded:
        row = values.rows[index]
        values.labels.append(f"{f'After {cells[index - 1]}' if index else 'At the start'}: {cells[index]}")
        text = f"the row with only '{cells[index][:40]}' in it goes into the table's notes"
        values.remarks.append(Remark(table.place_of(row, column), text, at=(row, column)))
    _keep_rows(values, is_kept)
