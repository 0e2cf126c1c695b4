"""Whether the values of an age or year column fit its units."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import filterfalse, pairwise
from statistics import median

from paleoannot import names
from paleoannot.columns.mentions import description_of
from paleoannot.columns.quantities import Meaning, archive_of, meaning_of
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import PRESENT, says_bce
from paleoannot.columns.units import CENTIMETRES_IN
from paleoannot.columns.until_edited import until_edited
from paleoannot.lipd import Column
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary

CALENDAR = "yr AD"
_DATING_ERROR_YEARS = 200
_RADIOCARBON_REACH_YEARS = 80_000
_BARE_YEARS = re.compile(r"|a|y|(cal\W*)?(yrs?|years?)\.?|n/?a|unitless", re.IGNORECASE)
_COMMON_ERA = re.compile(r"\b(A\.?D|C\.?E)\b|(?i:common era|anno domini)")
_BEFORE_PRESENT = re.compile(r"B\.?P\b|b2k|before|ago", re.IGNORECASE)
_FROM_THE_OLD_END = re.compile(r"height|(from|above) (the )?(base|bottom|pith|umbo)", re.IGNORECASE)
# Only so many columns are compared with, so that the cost does not grow with the table's width.
_FIRST_COLUMNS = 24
_NEIGHBOURS = 3
_FEWEST_VALUES = 3
_WITH_YEARS, _DESCRIBED = "they rise with the year column", "its description says so"
_AGAINST_YEARS, _FUTURE = "the year column disagrees by 1000×", "some lie far in the future"
_BEYOND_RADIOCARBON = "too old for radiocarbon"
# The signs by which the file contradicts itself. Every other sign is only a doubt.
PROOFS = (_WITH_YEARS, _DESCRIBED, _AGAINST_YEARS, _FUTURE, _BEYOND_RADIOCARBON)


@dataclass(frozen=True)
class _Archive:
    """An entry of vocab/archives.toml."""

    oldest: float
    usual: float
    finest_step: float
    growth: Sequence[float] = (0, math.inf)
    either_end: bool = False
    living: bool = False


def time_values(column: Column, meaning: Meaning | None = None) -> "TimeValues | None":
    """None unless the column, read with this meaning, holds ages or years."""
    return _time_values(column, meaning) if meaning else _as_written(column)


@until_edited
def _as_written(column: Column) -> "TimeValues | None":
    return _time_values(column, meaning_of(column))


def _time_values(column: Column, meaning: Meaning) -> "TimeValues | None":
    name, units, is_derived = meaning
    if is_derived or (name and name not in vocab_table("roles")["axes"]["time"]):
        return None
    if not units and _BARE_YEARS.fullmatch(column.get(names.UNITS)):
        units = "year"
    # Under an unknown name, plain years may as well be a duration.
    if not name and (units == "year" or load_vocabulary().role(column.name) != "time"):
        return None
    if units not in (*vocab_table("time_units"), "year") or summarize(column).low is None:
        return None
    return None if says_bce(column) and units == "year" else TimeValues(column, name, units)


class TimeValues:
    def __init__(self, column: Column, name: str, units: str) -> None:
        self._column, self._name, self._units = column, name, units
        self._numbers, summary = column.number_buffer, summarize(column)
        self._low, self.high = summary.low or 0.0, summary.high or 0.0
        self._is_calendar = units == CALENDAR or (name, units) == ("year", "year")
        self.in_ka = units == "yr ka"
        self._unit = 1000 if self.in_ka else 1
        archives = vocab_table("archives")
        self._archive = _Archive(**archives.get(archive_of(column.dataset), archives["any"]))

    @cached_property
    def _values(self) -> list[float]:
        return sorted(set(filterfalse(math.isnan, self._numbers)))

    @property
    def lies_in_future(self) -> bool:
        return self._is_calendar and self.high > date.today().year + _DATING_ERROR_YEARS

    @cached_property
    def calendar_sign(self) -> str:
        """Why these ages seem to be calendar years, or nothing."""
        is_possible = 0 < self.high <= date.today().year + 1
        if self._is_calendar or self.in_ka or not is_possible or len(self._values) < _FEWEST_VALUES:
            return ""
        if (per_year := self._slope_against(("year",), {CALENDAR: 1, "year": 1, "": 1})) is not None:
            return _WITH_YEARS if 0.5 < per_year < 2 else ""
        description = description_of(self._column)
        if self.high > 1000 and _COMMON_ERA.search(description) and not _BEFORE_PRESENT.search(description):
            return _DESCRIBED
        is_recent = self.high > (1900 if self._archive.living or self._units == "year" else PRESENT)
        if (per_depth := self._slope_against(("depth", "depthTop"))) is not None:
            if per_depth < 0 and (is_recent if self._archive.either_end else self.high > 500):
                return f"they fall with depth from {self.high:.0f}"
            if not self._archive.living:
                return ""
        is_youngest_first = next(number for number in self._numbers if number == number) == self.high
        if is_recent and (self._low > 1000 or (self._archive.living and self._low > 100)):
            return f"they end in {self.high:.0f}"
        if is_recent and self._units == "year" and is_youngest_first:
            return f"they count down from {self.high:.0f}"
        return ""

    @cached_property
    def scale_sign(self) -> str:
        """Why the values seem a thousand times too small for years, or too large for ka; or nothing."""
        if (
            self._is_calendar
            or self.calendar_sign
            or (self._units == "year" and not self._column.get(names.UNITS))
        ):
            return ""
        if len(self._values) >= _FEWEST_VALUES and (
            per_year := self._slope_against(("year",), {CALENDAR: 1})
        ):
            ratio = abs(per_year) * self._unit
            if 0.5 < ratio < 2:
                return ""
            if 500 < (ratio if self.in_ka else 1 / ratio) < 2000:
                return _AGAINST_YEARS
        return self._too_large() if self.in_ka else self._too_small()

    def _too_large(self) -> str:
        if self._low < -1:
            return _FUTURE
        is_radiocarbon = self._name == "age14C"
        if self.high * 1000 > (_RADIOCARBON_REACH_YEARS if is_radiocarbon else self._archive.oldest):
            return _BEYOND_RADIOCARBON if is_radiocarbon else "too old for this archive"
        # Where years would be absurdly few, the fault is more likely in the depth's units.
        if self.high >= 60 and (growth := self._growth) and growth < self._archive.growth[0] <= growth * 1000:
            return f"it would grow {growth * 1000:.2g} cm in 1000 years"
        return ""

    def _too_small(self) -> str:
        archive = self._archive
        if len(self._values) < _FEWEST_VALUES or self._low < -1 or self.high * 1000 > archive.usual:
            return ""
        are_fractions = self.high < 60 and not all(value.is_integer() for value in self._values)
        if are_fractions and (self._column.is_chron or self._name == "age14C"):
            return "dates are rarely fractions of a year"
        if median(b - a for a, b in pairwise(self._values)) < archive.finest_step:
            return "samples would be too close in time"
        if (growth := self._growth) and growth / 1000 <= archive.growth[1] < growth:
            return f"it would grow {growth:.2g} cm a year"
        if are_fractions and archive.finest_step > 0.1:
            return "the record would end just before 1950"
        return ""

    @cached_property
    def _growth(self) -> float | None:
        """In cm a year, if the units are taken at their word."""
        per_depth = self._slope_against(("depth", "depthTop"), CENTIMETRES_IN)
        return 1 / abs(per_depth * self._unit) if per_depth else None

    @cached_property
    def _siblings(self) -> list[tuple[Column, Meaning]]:
        columns, position = self._column.table.columns, self._column.position
        near = columns[max(position - 1 - _NEIGHBOURS, 0) : position + _NEIGHBOURS]
        others = dict.fromkeys([*near, *columns[:_FIRST_COLUMNS]])
        return [(other, meaning_of(other)) for other in others if other is not self._column]

    def _slope_against(self, terms: Sequence[str], scales: dict[str, float] | None = None) -> float | None:
        """The usual change in these values for each unit of a sibling. With no scales, only its sign."""
        for other, meaning in self._siblings:
            if meaning.name not in terms or meaning.is_derived or (scales and meaning.units not in scales):
                continue
            rows = zip(other.numbers(), self._numbers, strict=False)
            pairs = sorted([pair for pair in rows if math.isfinite(pair[0] + pair[1])])
            later = pairs[len(pairs) // 2 :]
            slopes = [
                (b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(pairs, later, strict=False) if b[0] > a[0]
            ]
            if len(slopes) > 1 and scales:
                return median(slopes) / scales[meaning.units]
            if len(slopes) > 1:
                is_height = pairs[-1][0] <= 0 or _FROM_THE_OLD_END.search(description_of(other))
                return -median(slopes) if is_height else median(slopes)
        return None
