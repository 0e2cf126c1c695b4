"""Telling records that stand side by side from one table with empty columns in it."""

from collections import Counter

from paleoannot.importing.finding.layout import Block, Layout
from paleoannot.importing.words import EMPTY, NUMBER, axis_of, is_measurement

Columns = list[int]


def side_by_side(layout: Layout, block: Block) -> list[range]:
    """The columns of each record."""
    return _Columns(layout, block).records()


class _Columns:
    def __init__(self, layout: Layout, block: Block) -> None:
        self.top, self.is_headed = block.cells.top, bool(block.header)
        self.lowest = Counter[int]()  # The last row that each column fills.
        self.count = Counter[int]()
        self.numbers: set[int] = set()
        patterns = [*map(layout.pattern, block.rows)]
        last_rows = dict(zip(patterns, block.rows, strict=True))
        for pattern, times in Counter(patterns).items():
            for column, kind in enumerate(pattern, layout.area.left):
                if kind != EMPTY:
                    self.lowest[column] = max(self.lowest[column], last_rows[pattern])
                    self.count[column] += times
                    self.numbers |= {column} if kind == NUMBER else set()
        # The rows from the fullest down name the columns. Those above it name groups of them.
        main = max(block.header, key=lambda row: len(layout.filled(row)), default=0)
        naming = [row for row in block.header if row >= main]
        self.used = sorted({*self.count, *(layout.filled(main) if block.header else ())})
        self.names = {c: layout.heading(naming, c) for c in self.used}
        self.headings = {column: layout.text(main, column) for column in self.used}
        upper = [row for row in block.header if row < main][-1:]
        self.axes = {
            column: axis_of(self.names[column]) or "".join(axis_of(layout.text(row, column)) for row in upper)
            for column in self.numbers
        }

    def records(self) -> list[range]:
        bands: list[Columns] = []
        for column in self.used:
            if bands and bands[-1][-1] == column - 1 and not self._starts_record(bands[-1], column):
                bands[-1].append(column)
            else:
                bands.append([column])
        records: list[Columns] = []
        for band in bands:
            if records and band[0] > records[-1][-1] + 1 and self._belongs(band, records[-1]):
                records[-1] += band
            else:
                records.append(band)
        if (
            len(records) > 1
        ):  # A heading over no values, at a record's edge, is a title such as a core's name.
            records = [filled for record in records if (filled := [c for c in record if c in self.count])]
        return [range(record[0], record[-1] + 1) for record in records]

    def _kinds_of_axis(self, columns: Columns) -> set[str]:
        return {self.axes.get(column, "") for column in columns} - {""}

    def _has_measurement(self, columns: Columns) -> bool:
        return any(c in self.numbers and not self.axes[c] and is_measurement(self.names[c]) for c in columns)

    def _repeats_axis(self, columns: Columns, before: Columns) -> bool:
        """A second age, with measurements of its own, belongs to a second record."""
        is_shared = self._kinds_of_axis(columns) & self._kinds_of_axis(before)
        return bool(is_shared) and self._has_measurement(columns) and self._has_measurement(before)

    def _starts_record(self, band: Columns, column: int) -> bool:
        """`age | A | age | B`, with no empty column between the records."""
        pair = [column, column + 1]
        if not self.numbers.issuperset(pair) or not self._kinds_of_axis(pair) or len(band) > 100:
            return False
        first = next((each for each in band if each in self.numbers), None)
        if first is not None and self.axes[column] and self.names[column] == self.names[first]:
            return self._has_measurement(band)
        low = self.lowest[column]
        alike = [column]
        while self.lowest[alike[-1] + 1] == low and len(alike) < 6:
            alike.append(alike[-1] + 1)
        is_dense = self.count[column] >= 0.9 * (low - self.top + 1)
        is_other_length = low not in (self.lowest[each] for each in band if self.axes.get(each))
        return (
            is_dense
            and is_other_length
            and len(alike) > 1
            and self._repeats_axis(alike, band)
            and bool(self._kinds_of_axis(pair) & self._kinds_of_axis(band))
        )

    def _belongs(self, band: Columns, record: Columns) -> bool:
        """Whether the columns beyond an empty one are more of the same table."""
        low, record_low = (max(self.lowest[column] for column in each) for each in (band, record))
        if self.numbers.isdisjoint(record):  # Labels, if they are as long or have a heading.
            return low == record_low or any(self.names[column] and self.count[column] for column in record)
        names = [self.names[column] for column in band if self.names[column] and self.count[column]]
        if low > record_low:
            return False
        if not names:
            is_full = max(map(self.count.__getitem__, band)) * 2 > max(map(self.count.__getitem__, record))
            return is_full and (len(band) == 1 or (not self.is_headed and low == record_low))
        firsts = (next(self.headings[c] for c in each if self.count[c]) for each in (band, record))
        return len({*firsts}) > 1 and not self._repeats_axis(band, record)
