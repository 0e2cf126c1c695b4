"""What a data set's columns and chronology say, worked out once for all the standards."""

import re
from functools import cached_property

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.roles import can_be_proxy, has_numbers
from paleoannot.columns.series import axes_of
from paleoannot.columns.time_span import PRESENT, TimeAxis, as_time_axis, dated_ages, span_of, time_axis
from paleoannot.columns.until_edited import until_edited
from paleoannot.editing.edits import standard_form
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import as_number
from paleoannot.locations import vocab_table
from paleoannot.vocabulary.epochs import count_of

_TELLING_KEYS = (names.NAME, names.PROXY, "proxyGeneral", "proxyObservationType", "measurementMaterial")
_YEARLY = 1.05


@until_edited
def ages_of(column: Column) -> list[float]:
    """In years BP, youngest first. Empty if its table has no time axis that can be read."""
    return dated_ages(column, axis) if (axis := time_axis(column.table)) else []


@until_edited
def wording_of(column: Column) -> str:
    """What the column is called, as written and in standard terms."""
    written = {key: text for key in _TELLING_KEYS if (text := column.get(key))}
    terms = (match.term for key, text in written.items() if (match := standard_form(key, text)))
    return "\n".join([*written.values(), *terms])


@until_edited
def is_yearly(column: Column) -> bool:
    """Whether it has a value for each year, as varves and ice layers give."""
    span = span_of(ages_of(column))
    return (
        bool(span and span.resolution and span.resolution <= _YEARLY) or "varve" in wording_of(column).lower()
    )


@until_edited
def record_of(dataset: Dataset) -> "Record":
    return Record(dataset)


class Record:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.archive = archive_of(dataset)
        self.proxies = [column for column in dataset.paleo_columns if can_be_proxy(column)]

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
