"""Two versions of a table's values: which rows are the same rows, and what changed in them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import eq
from typing import NamedTuple
from weakref import WeakKeyDictionary

from paleoannot.lipd import Column, Table
from paleoannot.lipd.csv_values import MISSING
from paleoannot.text import counted

Cell = float | str | None  # None is a missing value.
Rows = list[int | None]  # For each new row, the old row that it is.
Pairs = Sequence[tuple[Column, Column]]  # Each is an old column and a new one.

_KEYS_TRIED = 3
_CELLS_SHOWN = 4
_values: WeakKeyDictionary[Column, list[Cell]] = WeakKeyDictionary()


class ChangedCell(NamedTuple):
    row: int  # In the new table, from 1.
    old: str
    new: str


def values_of(column: Column) -> list[Cell]:
    """To compare. Programs differ in the last digits that they write, so those do not count."""
    if column not in _values:
        _values[column] = [
            (number if len(cell) < 14 else float(f"{number:.12g}"))
            if number == number
            else cell
            if cell.lower() not in MISSING and column.text_count
            else None
            for cell, number in zip(column.cells(), column.numbers(), strict=True)
        ]
    return _values[column]


def row_count(table: Table) -> int:
    return table.sheet.widths.total() or max((len(column.cells()) for column in table.columns), default=0)


def line_up(old: Table, new: Table, pairs: Pairs) -> Rows:
    """By the column that makes the most cells agree, which is usually the depth or the age."""
    before, count = row_count(old), row_count(new)
    in_place: Rows = [row if row < before else None for row in range(count)]
    if before == count and all(one.cells() == other.cells() for one, other in pairs):
        return in_place
    columns = [(_padded(one, before), _padded(other, count)) for one, other in pairs]
    keys = sorted(columns, key=lambda pair: -len({*pair[0]} & {*pair[1]} - {None}))[:_KEYS_TRIED]
    tried = [*(_by_key(*key, columns) for key in keys), *[in_place] * (before == count or not keys)]
    return max(reversed(tried), key=lambda rows: sum(_agreeing(*pair, rows) for pair in columns))


def is_in_place(rows: Rows, old: Table) -> bool:
    return rows == [*range(row_count(old))]


def agreement(old: Column, new: Column, rows: Rows) -> float:
    """The share of the cells with a value in either that are the same."""
    one, other = _padded(old, row_count(old.table)), _padded(new, len(rows))
    cells = [(one[row], cell) for row, cell in zip(rows, other, strict=True) if row is not None]
    filled = [pair for pair in cells if pair != (None, None)]
    return sum(eq(*pair) for pair in filled) / len(filled) if filled else 0


def changed_cells(old: Column, new: Column, rows: Rows) -> list[ChangedCell]:
    was, now = old.cells(), new.cells()
    if was == now and is_in_place(rows, old.table):
        return []
    one, other = _padded(old, row_count(old.table)), _padded(new, len(rows))
    return [
        ChangedCell(place + 1, "" if one[row] is None else was[row], "" if cell is None else now[place])
        for place, (row, cell) in enumerate(zip(rows, other, strict=True))
        if row is not None and one[row] != cell
    ]


def cells_in_words(cells: list[ChangedCell]) -> tuple[str, str]:
    """The old values and the new, or the first few of each."""
    shown, more = cells[:_CELLS_SHOWN], len(cells) - _CELLS_SHOWN
    where = f" in row{'s' * (len(shown) > 1)} {', '.join(str(cell.row) for cell in shown)}"
    old = ", ".join(cell.old[:30] or "nothing" for cell in shown) + where
    new = ", ".join(cell.new[:30] or "nothing" for cell in shown)
    return (f"{old}, and {more:,} more", f"{new}, and {more:,} more") if more > 0 else (old, new)


def rows_in_words(rows: Rows, old: Table) -> tuple[str, str]:
    known, before = [row for row in rows if row is not None], row_count(old)
    news = {
        f"{len(rows) - len(known):,} added": len(known) < len(rows),
        f"{before - len(known):,} gone": len(known) < before,
        "in another order": any(earlier > later for earlier, later in pairwise(known)),
    }
    return counted(before, "row"), ", ".join([counted(len(rows), "row"), *filter(news.get, news)])


def _padded(column: Column, count: int) -> list[Cell]:
    values = values_of(column)
    return values if len(values) == count else [*values, *[None] * count][:count]


def _agreeing(old: list[Cell], new: list[Cell], rows: Rows) -> int:
    return sum(row is not None and old[row] == cell for row, cell in zip(rows, new, strict=True))


def _by_key(old: list[Cell], new: list[Cell], columns: list[tuple[list[Cell], list[Cell]]]) -> Rows:
    """A row whose key was corrected is known by its place and its other cells."""
    places = {key: row for row, key in enumerate(_numbered(old))}
    rows = [*map(places.get, _numbered(new))]
    free, last = {*range(len(old))} - {*rows}, -1
    for place, row in enumerate(rows):
        if row is None and last + 1 in free:
            same = sum(one[last + 1] == other[place] is not None for one, other in columns)
            if 2 * same >= len(columns):
                free.remove(row := last + 1)
                rows[place] = row
        last = last if row is None else row
    return rows


def _numbered(cells: list[Cell]) -> list[tuple[Cell, int]]:
    """Replicates share a depth, and are told apart by their order."""
    seen: Counter[Cell] = Counter()
    numbered = []
    for cell in cells:
        seen[cell] += 1
        numbered.append((cell, seen[cell]))
    return numbered
