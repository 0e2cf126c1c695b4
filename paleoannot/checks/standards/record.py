"""What a data set's columns and chronology say, worked out once for all the items of a standard."""

import re
from collections.abc import Collection
from functools import cached_property

from paleoannot import names
from paleoannot.checks.archives import is_banded
from paleoannot.checks.standards.loading import When
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.roles import can_be_proxy, column_role, has_numbers
from paleoannot.columns.series import axes_of
from paleoannot.columns.time_span import PRESENT, TimeAxis, as_time_axis, dated_ages, span_of, time_axis
from paleoannot.editing.edits import standard_form
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import as_number
from paleoannot.locations import vocab_table
from paleoannot.vocabulary.epochs import count_of

_TELLING_KEYS = (names.NAME, names.PROXY, "proxyGeneral", "proxyObservationType", "measurementMaterial")
_YEARLY = 1.05


class Record:
    def __init__(self, dataset: Dataset, banded: Collection[str] = ()) -> None:
        """`banded` lists the further archives that the standard counts as banded."""
        self.dataset = dataset
        self.archive = archive_of(dataset)
        self._is_banded = is_banded(self.archive) or self.archive in banded
        self.proxies = [column for column in dataset.paleo_columns if can_be_proxy(column)]
        self._ages: dict[Column, list[float]] = {}
        self._texts: dict[Column, str] = {}

    def ages(self, column: Column) -> list[float]:
        """In years BP, youngest first. Empty if its table has no time axis that can be read."""
        if column not in self._ages:
            self._ages[column] = dated_ages(column, axis) if (axis := time_axis(column.table)) else []
        return self._ages[column]

    def is_banded(self, column: Column) -> bool:
        """By its archive, or because it has a value for each year, as varves and ice layers give."""
        if self._is_banded:
            return True
        span = span_of(self.ages(column))
        is_yearly = bool(span and span.resolution and span.resolution <= _YEARLY)
        return is_yearly or "varve" in self.text(column).lower()

    def text(self, column: Column) -> str:
        """What the column is called, as written and in standard terms."""
        if column not in self._texts:
            written = {key: column.get(key) for key in _TELLING_KEYS}
            terms = (match.term for key, text in written.items() if (match := standard_form(key, text)))
            self._texts[column] = "\n".join(filter(None, [*written.values(), *terms]))
        return self._texts[column]

    def columns_for(self, when: When, among: list[Column]) -> list[Column]:
        return [
            column
            for column in among
            if (not when.columns or re.search(when.columns, self.text(column), re.I | re.M))
            and (not when.kind or column_role(column) == when.kind)
            and (when.banded is None or self.is_banded(column) == when.banded)
        ]

    @cached_property
    def chronology_columns(self) -> list[Column]:
        """Those with anything in them: a template leaves most empty."""
        return [c for c in self.dataset.columns if c.is_chron and (c.text_count or has_numbers(c))]

    @cached_property
    def dating(self) -> str:
        """The chronology's column names and units, and the kinds of date that it lists."""
        kinds = vocab_table("dating")["kinds"]
        texts = [f"{column.name} {column.get(names.UNITS)}" for column in self.chronology_columns]
        texts += [
            cell for c in self.chronology_columns if re.search(kinds, c.name, re.I) for cell in set(c.cells())
        ]
        return "\n".join(texts)

    @cached_property
    def dates(self) -> tuple[list[float], bool]:
        """The ages of the dates that were not rejected, and whether some are only near to years BP."""
        dates: list[tuple[float, bool]] = []
        for table in (table for table in self.dataset.tables if table.is_chron):
            axes = [axis for axis in map(_date_axis, axes_of(table, ("time",))) if axis]
            best, by_row = time_axis(table), dict[int, tuple[float, bool]]()
            # A row may have its age in either of two columns. The better ones are written last.
            for axis in sorted(
                axes, key=lambda a: (not a.is_radiocarbon, bool(best and a.column is best.column))
            ):
                by_row |= {row: (age, axis.is_radiocarbon) for row, age in enumerate(axis.ages) if age == age}
            rejected = _rejected_rows(table)
            dates += [date for row, date in by_row.items() if row not in rejected]
        if dates and (year := as_number(self.dataset.get("collectionYear"))):
            dates.append((PRESENT - year, False))
        return sorted({age for age, _ in dates}), any(is_radiocarbon for _, is_radiocarbon in dates)


def _date_axis(column: Column) -> TimeAxis | None:
    """Tables of dates often give an age in plain years. Like radiocarbon years, those are near enough."""
    count = count_of(column.get(names.UNITS))
    if (axis := as_time_axis(column)) or not count or count.era not in ("", "before"):
        return axis
    is_age = profile_of(column).name in ("age", "age14C")
    return TimeAxis(column, [count.years * age for age in column.number_buffer], True) if is_age else None


def _rejected_rows(table: Table) -> set[int]:
    words = vocab_table("dating")
    return {
        row
        for column in table.columns
        for pattern, marks in ((words["used"], words["no"]), (words["rejected"], words["yes"]))
        if re.search(pattern, column.name, re.I)
        for row, cell in enumerate(column.cells())
        if cell.strip().lower() in marks
    }
