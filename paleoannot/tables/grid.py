"""Cells as text, their spreadsheet addresses, and how many of them we take."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice, repeat, zip_longest
from typing import NamedTuple, overload

MOST_BYTES = 200_000_000
MOST_UNPACKED_BYTES = 1_000_000_000
MOST_CELLS = 20_000_000

Cell = tuple[int, int]  # Its row and column.

_RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d{0,7})(?: *[:-] *([A-Z]{1,3})([1-9]\d{0,7}))?")


class Range(NamedTuple):
    """Counted from 0. `bottom` and `right` are just past the end."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        first, last = cell_name(self.top, self.left), cell_name(self.bottom - 1, self.right - 1)
        return first if first == last else f"{first}:{last}"

    @classmethod
    def parse(cls, text: str) -> "Range":
        """Raises ValueError with the reason."""
        if not (found := _RANGE.fullmatch(text.replace("$", "").strip().upper())):
            raise ValueError("write a range as two corners, such as A3:F120")
        top, bottom = sorted((int(found[2]), int(found[4] or found[2])))
        left, right = sorted((_column_number(found[1]), _column_number(found[3] or found[1])))
        return cls(top - 1, left - 1, bottom, right)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row < self.bottom and self.left <= column < self.right


class TabbedRows(Sequence[list[str]]):
    """Lines that are split at their tabs only when asked, since a regular table can be read without rows."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.given: dict[int, list[str]] = {}  # Rows that were split in some other way.

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> list[str]: ...

    @overload
    def __getitem__(self, index: slice) -> list[list[str]]: ...

    def __getitem__(self, index: int | slice) -> list[str] | list[list[str]]:
        if isinstance(index, slice):
            return [self[row] for row in range(*index.indices(len(self.lines)))]
        return self.given[index] if index in self.given else self.lines[index].split("\t")

    def columns(self, area: Range) -> list[list[str]] | None:
        """None if some of the rows were split in another way."""
        lines = self.lines[area.top : area.bottom]
        if not lines or any(area.top <= row < area.bottom for row in self.given):
            return None
        counts = [*map(str.count, lines, repeat("\t"))]
        if (most := max(counts)) > area.right + 10:  # One very long line would widen them all.
            return None
        if min(counts) < most:
            lines = [line + "\t" * (most - count) for line, count in zip(lines, counts, strict=True)]
        cells = "\t".join(lines).split("\t")
        return [cells[column :: most + 1] for column in range(area.left, min(area.right, most + 1))]


@dataclass
class Shown:
    """What a workbook shows of its cells, beyond their text."""

    is_known: bool = True
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_cells: set[Cell] = field(default_factory=set)  # By their number format.
    struck: set[Cell] = field(default_factory=set)
    date_parts: dict[Cell, str] = field(default_factory=dict)  # "d" or "y", where a date shows only that.
    day_zero: datetime = datetime(1899, 12, 30)
    units: dict[Cell, str] = field(default_factory=dict)  # From number formats.
    notes: dict[Cell, str] = field(default_factory=dict)

    def turned(self, area: Range) -> "Shown":
        def moved(cells: Iterable[Cell]) -> dict[Cell, Cell]:
            return {cell: (cell[1] - area.left, cell[0] - area.top) for cell in cells if area.holds(*cell)}

        def by_cell(texts: dict[Cell, str]) -> dict[Cell, str]:
            return {new: texts[old] for old, new in moved(texts).items()}

        return replace(
            self,
            hidden_rows={column - area.left for column in self.hidden_columns},
            hidden_columns={row - area.top for row in self.hidden_rows},
            hidden_cells={*moved(self.hidden_cells).values()},
            struck={*moved(self.struck).values()},
            date_parts=by_cell(self.date_parts),
            units=by_cell(self.units),
            notes=by_cell(self.notes),
        )


@dataclass
class Grid:
    """A sheet of a workbook, or a text file split into cells. Rows can differ in length."""

    rows: Sequence[list[str]]
    name: str = ""  # Empty for a text file.
    merged: list[Range] = field(default_factory=list)
    is_hidden: bool = False
    encoding: str = "utf-8"
    separator: str = ""  # Empty for a workbook.
    shown: Shown = field(default_factory=Shown)

    def cell(self, row: int, column: int) -> str:
        cells = self.rows[row] if 0 <= row < len(self.rows) else []
        return cells[column] if 0 <= column < len(cells) else ""

    def columns(self, area: Range) -> list[list[str]]:
        """One for each column of the area, all of its height."""
        columns = self.rows.columns(area) if isinstance(self.rows, TabbedRows) else None
        if columns is None:
            rows = self.rows[area.top : area.bottom]
            rows = [row[area.left : area.right] for row in rows] if area.left else rows
            columns = [*map(list, islice(zip_longest(*rows, fillvalue=""), area.right - area.left))]
        return columns + [
            [""] * (area.bottom - area.top) for _ in range(area.right - area.left - len(columns))
        ]

    def turned(self, area: Range, name: str) -> "Grid":
        """The area's rows as columns."""
        return Grid(
            self.columns(area),
            name,
            [],
            self.is_hidden,
            self.encoding,
            self.separator,
            self.shown.turned(area),
        )

    def place(self, cells: Range) -> str:
        return f"{self.name}!{cells}" if self.name else str(cells)


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
