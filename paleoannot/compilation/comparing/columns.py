"""Which table and column of one copy of a file is which of another, though TSids change between releases."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cache, partial
from itertools import pairwise

from paleoannot import names
from paleoannot.editing.edits import standard_text
from paleoannot.editing.pairing import Pairing
from paleoannot.editing.rows import values_of
from paleoannot.lipd import Column, Dataset, Table

_FEWEST_DISTINCT = 5


class Partners:
    """By id, then by values, then by names."""

    def __init__(self, old: Dataset, new: Dataset) -> None:
        self.old, self.new = old, new
        self.columns = columns = Pairing(old.columns, new.columns)
        mark = cache(_values_mark)
        columns.by(lambda column: column.tsid)
        columns.by(lambda column: column.tsid and (column.tsid, column.id))
        columns.by(lambda column: mark(column) and (mark(column), _term(column), column.is_chron))
        columns.by(lambda column: (found := series_mark(column)) and (found, column.is_chron))
        self.tables = tables = Pairing(old.tables, new.tables)
        votes = Counter((one.table, other.table) for one, other in columns.pairs.items())
        tables.best_first(lambda one, other: votes[one, other])
        tables.best_first(_likeness)
        places = {table: old.id for old, new in tables.pairs.items() for table in (old, new)}

        def in_its_table(key: Callable[[Column], Hashable], column: Column) -> Hashable:
            return column.table in places and key(column) and (places[column.table], key(column))

        for key in (lambda c: mark(c) and (mark(c), _term(c)), lambda c: c.header, _term, mark):
            columns.by(partial(in_its_table, key), in_order=True)

    def by_tables(self) -> dict[tuple[Table, Table], list[tuple[Column, Column]]]:
        """A release can move a column to another table, so a table may be in several pairs."""
        groups = defaultdict(list)
        for column in self.old.columns:
            if partner := self.columns.pairs.get(column):
                groups[column.table, partner.table].append((column, partner))
        return groups


def series_mark(column: Column) -> str:
    """The same for the same values in any order. Empty if any record could have them, like years."""
    numbers = sorted({number for number in column.numbers() if number == number})
    steps = {f"{after - before:.3g}" for before, after in pairwise(numbers)}
    return _values_mark(column) if len(numbers) >= _FEWEST_DISTINCT and len(steps) > 3 else ""


def _values_mark(column: Column) -> str:
    cells = sorted(
        f"{cell:.6g}" if isinstance(cell, float) else cell for cell in values_of(column) if cell is not None
    )
    return hashlib.sha256("\n".join(cells).encode(errors="replace")).hexdigest()[:20] if cells else ""


def _term(column: Column) -> str:
    return standard_text(names.NAME, column.name).casefold()


def _likeness(one: Table, other: Table) -> float:
    ours, theirs = ({*map(_term, table.columns)} for table in (one, other))
    if one.is_chron != other.is_chron or 2 * len(ours & theirs) < min(len(ours), len(theirs)):
        return 0
    return len(ours & theirs) + (one.id == other.id) / 2
