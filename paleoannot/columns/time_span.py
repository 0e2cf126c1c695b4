"""When a record's values date from, in years before 1950, whatever its units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import compress
from math import isfinite
from operator import sub
from statistics import median

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import term_of
from paleoannot.columns.roles import AXES, column_role
from paleoannot.columns.series import axes_of, summarize
from paleoannot.columns.until_edited import until_edited
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.epochs import PRESENT as PRESENT
from paleoannot.vocabulary.epochs import Count, count_of, present_in

_TELLING_KEYS = ("longName", "description", "notes")
_NO_DATUM = ("", "na", "n/a", "nan", "abs", "absolute", "bp", "present")
_BCE = re.compile(r"(?i)(?<![a-z])B\.?C(\.?E)?(?![a-z])|before (christ|(the )?common era)")
_CE = re.compile(r"(?i)(?<![a-z.])(A\.?D|C\.?E)(?![a-z])")
_WHOLE_YEARS = re.compile(r"(?i)(?<![a-z])(?<!thousand )(?<!million )(?<!s of )(years?|yrs?|yb)(?![a-z])")
_DATING_ERROR_YEARS = 200
_COMMON_ERA_YEARS = 2500  # A span that starts no earlier is given in calendar years.


@dataclass(frozen=True)
class TimeAxis:
    column: Column
    ages: list[float]  # In years BP, one for each row; NaN where a row has none.
    is_radiocarbon: bool  # Uncalibrated, so only near to calendar years.

    @property
    def years(self) -> list[float]:
        """In years CE, where 0 is 1 BCE."""
        return [round(PRESENT - age, 8) for age in self.ages]


@dataclass(frozen=True)
class Span:
    oldest: float  # In years BP.
    youngest: float
    resolution: float | None  # The median step between dated values, in years.
    count: int  # How many distinct ages have a value.
    is_radiocarbon: bool = False

    @property
    def years(self) -> float:
        return self.oldest - self.youngest

    @property
    def first_year(self) -> float:
        """In years CE; negative before the Common Era."""
        return PRESENT - self.oldest

    @property
    def last_year(self) -> float:
        return PRESENT - self.youngest

    @property
    def text(self) -> str:
        """Such as `1751 to 1994 CE` or `11,700 to -50 yr BP`."""
        if self.first_year >= 0 and self.oldest < _COMMON_ERA_YEARS and not self.is_radiocarbon:
            return f"{int(self.first_year)} to {int(self.last_year)} CE"
        units = "14C yr BP" if self.is_radiocarbon else "yr BP"
        return f"{round(self.oldest):,} to {round(self.youngest):,} {units}"


class NoCalendarError(ValueError):
    """Its text says why the values cannot be given as calendar years."""


def counting(column: Column) -> Count:
    """How the column counts, by its units, datum, header and description. It never guesses.

    Raises NoCalendarError.
    """
    vocabulary, written = load_vocabulary(), column.get(names.UNITS)
    profile, match = profile_of(column), vocabulary.standard(names.UNITS, written)
    term = term_of(names.NAME, column.name) or profile.name
    in_name = "" if profile.entry.name else profile.header.units_term or profile.header.units
    units = match.term if match else written or in_name
    if not (count := count_of(units or "year")):
        raise NoCalendarError(f"{column.name} is in '{written}', which is no known count of years")
    if count.era in ("", "CE") and says_bce(column):
        if count.era and written:
            raise NoCalendarError(f"{column.name} is said to be both BCE and CE")
        return count._replace(era="BCE")
    if count.era in ("CE", "BCE"):
        return count
    present = count.present if count.present not in (None, PRESENT) else _present(column) or count.present
    if not present and term == "year" and units in ("year", ""):
        return count._replace(era="CE")
    if not (present and (units or _WHOLE_YEARS.search(f"{column.header} {column.get('description')}"))):
        said = f"'{written}' does not say from which year it counts" if written else "it has no units"
        raise NoCalendarError(f"{column.name} has no known datum: {said}")
    return Count(count.years, "before", present, count.is_radiocarbon or term == "age14C")


def says_bce(column: Column) -> bool:
    said = f"{column.header} {column.get('datum')}"
    return bool(_BCE.search(said)) and not _CE.search(said)


def _present(column: Column) -> int | None:
    """The year that the column's datum names or, failing that, what the author wrote about it."""
    if (datum := column.get("datum")).lower() not in _NO_DATUM:
        if year := present_in(f"datum {datum}") or present_in(datum):
            return year
        raise NoCalendarError(f"{column.name} has no known datum: '{datum}' is not a year")
    # Whoever replaced yr b2k, which is a term, by yr BP meant it. For other years there is no term.
    former = column.get("unitsOriginal")
    texts = ("" if present_in(former) == 2000 else former, column.header, *map(column.get, _TELLING_KEYS))
    return next(filter(None, map(present_in, filter(None, texts))), None)


def _axis(column: Column) -> TimeAxis:
    count = counting(column)
    # Years CE are astronomical: 1 BCE is the year 0.
    zero = PRESENT - (count.present or int(count.era == "BCE"))
    step = -count.years if count.era == "CE" else count.years
    is_bp = (zero, step) == (0, 1)
    ages: list[float] = column.numbers() if is_bp else [zero + step * n for n in column.number_buffer]
    earliest = PRESENT - date.today().year - _DATING_ERROR_YEARS
    if not (known := [*filter(isfinite, ages)]):
        raise NoCalendarError(f"{column.name} holds no numbers")
    if min(known) < earliest and median(known) < earliest:
        raise NoCalendarError(f"by its units, {column.name} lies far in the future")
    return TimeAxis(column, ages, count.is_radiocarbon)


def as_time_axis(column: Column) -> TimeAxis | None:
    """The column's values as ages, if it says how they count."""
    try:
        return _axis(column)
    except NoCalendarError:
        return None


@until_edited
def time_axis(table: Table) -> TimeAxis | None:
    """The table's best time column: calendar years before radiocarbon, and the main one before others."""
    vocabulary = load_vocabulary()

    def preference(axis: TimeAxis) -> tuple[bool, bool, bool, bool, int]:
        column = axis.column
        name = vocabulary.standard(names.NAME, column.name)
        is_primary = column.get("isPrimary").lower() in ("yes", "true", "1")
        return (
            axis.is_radiocarbon,
            not is_primary,
            not name,
            bool(name and name.adds),
            summarize(column).missing,
        )

    axes = filter(None, map(as_time_axis, axes_of(table, ("time",))))
    return min(axes, key=preference, default=None)


def calendar_axis(table: Table) -> TimeAxis:
    """As `time_axis`, but only in calendar years. Raises NoCalendarError with the reason."""
    if not (first := next(axes_of(table, ("time",)), None)):
        raise NoCalendarError("its table has no ages or years")
    axis = time_axis(table) or _axis(first)
    if axis.is_radiocarbon:
        raise NoCalendarError(f"{axis.column.name} is in radiocarbon years, which need calibrating")
    return axis


def dated_ages(column: Column, axis: TimeAxis) -> list[float]:
    """The distinct ages at which the column has a number, youngest first."""
    return sorted(dict.fromkeys(filter(isfinite, _with_values(axis.ages, column))))


def _with_values(ages: list[float], column: Column) -> Iterable[float]:
    return compress(ages, map(isfinite, column.number_buffer))


def span_of(ages: Iterable[float], is_radiocarbon: bool = False) -> Span | None:
    known = sorted(dict.fromkeys(filter(isfinite, ages)))  # A set would lose the order that they have.
    if not known:
        return None
    steps = [*map(sub, known[1:], known)]
    return Span(known[-1], known[0], round(median(steps), 6) if steps else None, len(known), is_radiocarbon)


def column_span(column: Column, axis: TimeAxis | None = None) -> Span | None:
    """Of the rows where the column has a number. Pass its table's `axis` when asking for many columns."""
    axis = axis or time_axis(column.table)
    return span_of(_with_values(axis.ages, column), axis.is_radiocarbon) if axis else None


def table_span(table: Table) -> Span | None:
    """Of the rows where anything was measured or inferred."""
    if not (axis := time_axis(table)):
        return None
    ages: list[float] = []
    for column in table.columns:
        if column_role(column) not in (*AXES, "auxiliary"):
            summary = summarize(column)
            if summary.count >= len(axis.ages) and not (summary.missing or summary.texts):
                return span_of(axis.ages, axis.is_radiocarbon)
            ages += _with_values(axis.ages, column)
    return span_of(ages, axis.is_radiocarbon) or span_of(axis.ages, axis.is_radiocarbon)


def dataset_span(dataset: Dataset) -> Span | None:
    """Over all paleoData tables. The resolution is that of the table with the most dated rows."""
    spans = [span for table in dataset.tables if not table.is_chron and (span := table_span(table))]
    spans = [span for span in spans if not span.is_radiocarbon] or spans
    if not spans:
        return None
    fullest = max(spans, key=lambda span: span.count)
    oldest, youngest = max(span.oldest for span in spans), min(span.youngest for span in spans)
    return Span(oldest, youngest, fullest.resolution, fullest.count, fullest.is_radiocarbon)
