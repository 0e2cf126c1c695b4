"""A sheet's cells with a cursor, coloured by the table that each is in. Only those in view are drawn."""

from textual.content import Content

from paleoannot.importing.source import Sheet, Table
from paleoannot.importing.words import NUMBER, kind_of
from paleoannot.tables.grid import Range, column_letters
from paleoannot.ui.content import ACCENT, MUTED, WARNING, Part, fit, line

_NARROWEST, _WIDEST = 4, 14
_CURSOR = "bold $block-cursor-foreground on $block-cursor-background"
_IN_TABLE = "on $primary 20%"
_ROWS_MEASURED = 40
_LONGEST_CELL = 300


class Cells:
    def __init__(self, sheet: Sheet) -> None:
        self.height = 0  # As last drawn.
        self.tables: list[Table] = []  # Those of this sheet.
        self.table: Table | None = None
        self.sheet, self.row, self.column = sheet, 0, 0
        self._top = self._left = 0
        self._column_count = max(map(len, sheet.grid.rows), default=1)

    def show(self, sheet: Sheet, row: int, column: int, above: int = 2) -> None:
        """Put the cursor there, with that many rows in view above it."""
        if sheet is not self.sheet:
            self.sheet, self._column_count = sheet, max(map(len, sheet.grid.rows), default=1)
        self.row, self.column, self._top = row, column, max(row - above, 0)
        self._left = self.table.cells.left if self.table and self.table.cells.left <= column else column
        self.move(0, 0)

    def move(self, rows: int, columns: int) -> None:
        self.row = max(0, min(self.row + rows, len(self.sheet.grid.rows) - 1))
        self.column = max(0, min(self.column + columns, self._column_count - 1))

    def table_here(self) -> Table | None:
        """The one under the cursor. Where they overlap, one that is kept."""
        here = [table for table in self.tables if self._role(table, self.row, self.column)]
        return min(here, key=lambda table: (table.is_dropped, table is not self.table), default=None)

    def block_here(self) -> Range:
        """The filled cells around the cursor, as far as the next empty row and column."""
        grid = self.sheet.grid
        top, bottom, left, right = self.row, self.row + 1, self.column, self.column + 1
        while grid.cell(self.row, left - 1).strip():
            left -= 1
        while grid.cell(self.row, right).strip():
            right += 1
        while top and any(grid.rows[top - 1][left:right]):
            top -= 1
        while bottom < len(grid.rows) and any(grid.rows[bottom][left:right]):
            bottom += 1
        return Range(top, left, bottom, right)

    def lines(self, width: int, height: int) -> list[Content]:
        self.height = height
        pinned = (
            self.table.header[-3:]
            if self.table and self.table.cells.top <= self.row < self.table.cells.bottom
            else ()
        )
        room = max(height - 1, 2)
        self._top = max(0, min(max(self._top, self.row + 1 - room), self.row))
        pinned = pinned if room > len(pinned) else ()
        if pinned and self._top > pinned[0]:  # The header stays in view while its values scroll.
            self._top = max(min(self._top, self.row - len(pinned)), pinned[0])
        rows = [*range(self._top, min(self._top + room, len(self.sheet.grid.rows)))]
        if pinned and self._top > pinned[0]:
            rows[: len(pinned)] = pinned
        gutter = len(str(rows[-1] + 1 if rows else 1)) + 2
        widths = self._column_widths(rows, width - gutter)
        letters = (self._letter(column, size) for column, size in widths.items())
        return [line(" " * gutter, *letters), *(self._line(row, gutter, widths, width) for row in rows)]

    def _column_widths(self, rows: list[int], room: int) -> dict[int, int]:
        self._left = min(max(self._left, self.column - room // (_NARROWEST + 1)), self.column)
        sizes = {column: self._column_width(column, rows) for column in range(self._left, self.column + 1)}
        while sum(sizes.values()) + len(sizes) > room and self._left < self.column:
            del sizes[self._left]
            self._left += 1
        for column in range(self.column + 1, self._column_count):
            if (free := room - sum(sizes.values()) - len(sizes) - 1) < _NARROWEST:
                break
            sizes[column] = min(self._column_width(column, rows), free)
        return sizes

    def _column_width(self, column: int, rows: list[int]) -> int:
        """By the table's own first rows, so that it does not change while scrolling."""
        table = next(
            (t for t in (self.table, *self.tables) if t and t.cells.left <= column < t.cells.right), None
        )
        if table:
            rows = [*table.header[-2:], *range(table.cells.top, table.cells.bottom)[:_ROWS_MEASURED]]
        cells = (self.sheet.grid.cell(row, column).strip()[:_WIDEST] for row in rows)
        return max(
            [_NARROWEST, *(min(len(cell), 10) if kind_of(cell) == NUMBER else len(cell) for cell in cells)]
        )

    def _letter(self, column: int, size: int) -> Content:
        is_dropped = self.table and column in self.table.dropped_columns
        text = ("▾" if column == self.column else "") + column_letters(column) + (" ✗" if is_dropped else "")
        return fit((text, ACCENT if column == self.column else MUTED), size + 1)

    def _line(self, row: int, gutter: int, widths: dict[int, int], width: int) -> Content:
        """The mark after the row's number tells header from values where there is no colour."""
        grid, table = self.sheet.grid, self.table
        mark = {"header": "═", "value": "│", "": " "}[
            self._role(table, row, table.cells.left) if table else ""
        ]
        number = f"{'▸' if row == self.row else ' '}{row + 1:>{gutter - 2}}"
        parts: list[Part] = [(number, ACCENT if row == self.row else MUTED), (mark, ACCENT)]
        used, columns = gutter, [*widths]
        while columns:
            column = columns.pop(0)
            text, size = " ".join(grid.cell(row, column)[:_LONGEST_CELL].split()), widths[column]
            style = self._style(row, column, text)
            # As in a spreadsheet, a note runs on over the empty cells beside it.
            is_note = not any(self._role(each, row, column) for each in self.tables)
            while (
                is_note
                and len(text) > size
                and columns
                and not grid.cell(row, columns[0]).strip()
                and (row, columns[0]) != (self.row, self.column)
            ):
                size += widths[columns.pop(0)] + 1
            size = max(size, width - used - 1) if is_note and not columns and len(text) > size else size
            parts += [
                (fit(text, size).plain, style),
                (
                    " ",
                    _IN_TABLE
                    if self.table and self._role(self.table, row, column) and not self.table.is_dropped
                    else "",
                ),
            ]
            used += size + 1
        return line(*parts)

    def _style(self, row: int, column: int, text: str) -> str:
        if (row, column) == (self.row, self.column):
            return _CURSOR
        for table in sorted(self.tables, key=lambda each: each.is_dropped):
            if role := self._role(table, row, column):
                if table.leaves_out(row, column):
                    return f"{MUTED} strike"
                return (
                    f"{ACCENT if role == 'header' else ''} {_IN_TABLE if table is self.table else ''}".strip()
                )
        return WARNING if kind_of(text) == NUMBER and row not in self.sheet.explained else MUTED

    @staticmethod
    def _role(table: Table, row: int, column: int) -> str:
        if not table.cells.left <= column < table.cells.right:
            return ""
        if row in table.header or row in table.skipped:
            return "header"
        return "value" if table.cells.top <= row < table.cells.bottom else ""
