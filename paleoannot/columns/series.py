"""What a column's values look like, and what to plot them against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from paleoannot.columns.entry import column_shape
from paleoannot.columns.roles import column_role
from paleoannot.lipd import Column, Table

_SAMPLES = 5


@dataclass(frozen=True)
class Summary:
    count: int
    missing: int
    low: float | None
    high: float | None
    texts: tuple[str, ...]  # A few distinct values, for a column of text.

    @property
    def range(self) -> str:
        if self.low is None or self.high is None:
            return "text" if self.texts else "no values"
        return short_number(self.low) + (f" … {short_number(self.high)}" if self.high != self.low else "")


_summaries: WeakKeyDictionary[Column, Summary] = WeakKeyDictionary()


def short_number(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e8 else f"{number:.4g}"


def summarize(column: Column) -> Summary:
    if column not in _summaries:
        _summaries[column] = _summary(column)
    return _summaries[column]


def _summary(column: Column) -> Summary:
    count = len(column.number_buffer)
    if not column.text_count and (shape := column_shape(column)).has_numbers:
        return Summary(count, count - shape.filled, shape.low, shape.high, ())
    numbers = [number for number in column.numbers() if number == number]
    texts = tuple(dict.fromkeys(filter(None, column.cells())))[:_SAMPLES] if column.text_count else ()
    missing = count - len(numbers) - column.text_count
    return Summary(count, missing, min(numbers, default=None), max(numbers, default=None), texts)


def axes_of(table: Table, roles: Sequence[str] = ("time", "depth")) -> Iterator[Column]:
    """The columns that others can be plotted against. Lazy, since a table can have thousands."""
    for role in roles:
        yield from (c for c in table.columns if column_role(c) == role and summarize(c).low is not None)
