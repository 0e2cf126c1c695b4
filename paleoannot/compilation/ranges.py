"""The filter's numbers: `<50`, `-30..10`, `6ka`, `1850..2000CE`."""

import math
import re
from collections.abc import Callable

from paleoannot.columns.time_span import PRESENT

_NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)"
_RANGE = re.compile(rf"({_NUMBER})?([a-z]*)(?:(\.\.|-)({_NUMBER})?([a-z]*))?")
_COMPARISON = re.compile(rf"([<>]=?|=)({_NUMBER})([a-z]*)")
# The age in years BP of zero, and the years that one unit adds to it.
_TIME_UNITS = {"bp": (0, 1), "ka": (0, 1e3), "ma": (0, 1e6), "ce": (PRESENT, -1), "ad": (PRESENT, -1)}
_TIME_UNITS |= dict.fromkeys(("bce", "bc"), (PRESENT - 1, 1))
YEARS = {"": 1.0, "y": 1, "yr": 1, "years": 1, "ka": 1e3, "kyr": 1e3, "ma": 1e6, "myr": 1e6}
PLAIN = {"": 1.0}


def ages(typed: str) -> tuple[float, float] | None:
    """In years BP, the younger first."""
    typed = typed.casefold().replace(" ", "")
    if (bound := _COMPARISON.fullmatch(typed)) and bound[1] != "=":
        typed = f"..{bound[2]}{bound[3]}" if bound[1][0] == "<" else f"{bound[2]}{bound[3]}.."
    found = _RANGE.fullmatch(typed)
    if not found or not (found[1] or found[4]) or not {found[2], found[5]} <= {*_TIME_UNITS, "", None}:
        return None
    units = found[2] or found[5] or "bp", found[5] or found[2] or "bp"
    ends = [_TIME_UNITS[u][0] + _TIME_UNITS[u][1] * end for end, u in zip(_ends(found), units, strict=True)]
    return min(ends), max(ends)


def bounds(typed: str, units: dict[str, float] = PLAIN) -> Callable[[float], bool] | None:
    """A test of a number, if the text is a comparison or a range."""
    typed = typed.casefold()
    if (bound := _COMPARISON.fullmatch(typed)) and bound[3] in units:
        limit = float(bound[2]) * units[bound[3]]
        tests = {"<": limit.__gt__, "<=": limit.__ge__, ">": limit.__lt__, ">=": limit.__le__}
        return tests.get(bound[1], lambda number: math.isclose(number, limit))
    found = _RANGE.fullmatch(typed)
    if not found or not found[3] or not (found[1] or found[4]) or not {found[2], found[5]} <= units.keys():
        return None
    scales = units[found[2] or found[5]], units[found[5] or found[2]]
    low, high = sorted(end * scale for end, scale in zip(_ends(found), scales, strict=True))
    return lambda number: low <= number <= high


def longitudes(typed: str) -> Callable[[float], bool] | None:
    """Eastwards from the first, so 150..-120 crosses the date line."""
    if not (test := bounds(typed)):
        return None
    if not (found := _RANGE.fullmatch(typed)):
        return lambda longitude: test((longitude + 180) % 360 - 180)
    first, last = _ends(found)
    west, east = max(first, -180), last if found[4] else 180
    width = 360 if east - west >= 360 else (east - west) % 360
    return lambda longitude: (longitude - west) % 360 <= width


def _ends(found: re.Match[str]) -> tuple[float, float]:
    first = float(found[1] or "-inf")
    return first, float(found[4] or "inf") if found[3] else first
