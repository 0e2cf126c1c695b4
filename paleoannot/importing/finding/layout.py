"""What kind of thing each cell of a sheet holds, seen through a window of columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from paleoannot.importing.words import EMPTY, NUMBER, TEXT, kind_of, meaning
from paleoannot.tables.grid import Grid, Range

SAMPLE_ROWS = 40
LONGEST_LABEL = 50

_MEASURES = ("_north", "_east", "geo.elevation", "_waterDepth")
_WITH_ITS_UNITS = re.compile(r"(n{1,3}t\.*)+(t?n+)?")  # Such as `Latitude | 33 | 30 | S`.
_FOOTNOTE = re.compile(r"(?i)[*†‡§#%]|notes?\b|\(?[a-z]\)|source\b")


@dataclass
class Block:
    """A table, as far as it is known."""

    cells: Range
    header: tuple[int, ...] = ()
    columns: set[int] = field(default_factory=set)  # Those that hold numbers.
    skipped: set[int] = field(default_factory=set)  # Rows that repeat the header.
    above: range = range(0)  # The rows that may hold its title and notes.
    below: range = range(0)
    is_summary: bool = False
    kinship: Literal["", "unclear", "unlike"] = ""  # Where the header that it shares may not be its own.

    @property
    def rows(self) -> range:
        return range(self.cells.top, self.cells.bottom)


@dataclass(frozen=True)
class Layout:
    grid: Grid
    area: Range
    kinds: list[str]  # A letter for each cell.
    remarks: set[int]  # Rows such as `Latitude: | 36.3`. Their numbers count as words.

    @classmethod
    def of(cls, grid: Grid, rows: range) -> "Layout":
        patterns: dict[str, str] = {}
        kinds = [""] * rows.start
        for cells in grid.rows[rows.start : rows.stop]:
            pattern = "".join(map(kind_of, cells)).rstrip(EMPTY)
            kinds.append(patterns.setdefault(pattern, pattern))
        worded = {pattern for pattern in patterns if pattern.lstrip(EMPTY).startswith(TEXT)}
        remarks = {row for row in rows if kinds[row] in worded and _is_remark(grid.rows[row], kinds[row])}
        if len(remarks) > SAMPLE_ROWS and len({kinds[row] for row in remarks if NUMBER in kinds[row]}) == 1:
            remarks = {
                row for row in remarks if NUMBER not in kinds[row]
            }  # Samples with labels such as `A:`.
        for row in remarks:
            kinds[row] = kinds[row].replace(NUMBER, TEXT)
        return cls(grid, Range(rows.start, 0, len(kinds), max(map(len, patterns), default=0)), kinds, remarks)

    def within(self, area: Range) -> "Layout":
        return replace(self, area=area)

    def pattern(self, row: int) -> str:
        return self.kinds[row][self.area.left : self.area.right]

    def where(self, kind: str, row: int) -> set[int]:
        return {column for column, each in enumerate(self.pattern(row), self.area.left) if each == kind}

    def filled(self, row: int) -> set[int]:
        return {column for column, each in enumerate(self.pattern(row), self.area.left) if each != EMPTY}

    def text(self, row: int, column: int) -> str:
        return self.grid.cell(row, column).strip()

    def heading(self, rows: Iterable[int], column: int) -> str:
        return " ".join(self.text(row, column) for row in rows).strip()

    def texts(self, row: int, columns: set[int] | None = None) -> list[str]:
        return [self.text(row, column) for column in sorted(self.filled(row) if columns is None else columns)]

    def runs(self) -> Iterator[range]:
        """Stretches of rows that each hold a number."""
        top, left, bottom, right = self.area
        has_number = "".join(
            ["n" if NUMBER in kinds[left:right] else " " for kinds in self.kinds[top:bottom]]
        )
        return (range(top + run.start(), top + run.end()) for run in re.finditer("n+", has_number))

    def number_columns(self, rows: range) -> set[int]:
        """Where a third or more of the first cells are numbers."""
        balance = Counter[int]()
        for pattern, count in Counter(map(self.pattern, rows[:SAMPLE_ROWS])).items():
            for column, kind in enumerate(pattern, self.area.left):
                balance[column] += count * (2 * (kind == NUMBER) - (kind == TEXT))
        return {column for column, lead in balance.items() if lead > 0}

    def stands_alone(self, row: int) -> bool:
        """Alone under an empty row, a label is the title of one of several tables."""
        return len(self.filled(row)) == 1 and not self.filled(row - 1)

    def is_sample(self, row: int, columns: set[int]) -> bool:
        """Whether a row without numbers still belongs among the values, as a sample that was not measured."""
        filled, texts = self.filled(row), self.where(TEXT, row)
        if not texts:  # A rule of dashes is none.
            return any(not text.startswith("---") for text in self.texts(row))
        first = self.text(row, min(texts))
        if row in self.remarks or _FOOTNOTE.match(first):
            return False
        if len(filled) == 1:
            return texts.isdisjoint(columns) and len(first) <= LONGEST_LABEL and any(map(str.isalnum, first))
        return min(texts) != min(columns, default=-1) or len(texts) < len(filled)


def _is_remark(cells: list[str], kinds: str) -> bool:
    label = cells[kinds.index(TEXT)].strip()
    if label.startswith(("# ", "##", "% ", "//")):  # A comment that was split at its commas.
        return NUMBER in kinds
    name, rest = meaning(label), kinds.lstrip(EMPTY)[1:]
    is_pair = name and (rest == NUMBER or (name in _MEASURES and _WITH_ITS_UNITS.fullmatch(rest)))
    return bool(label.endswith(":") and kinds.count(NUMBER) <= 2) or bool(is_pair)
