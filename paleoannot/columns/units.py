"""The units that a table points to for each column, apart from the column's own field."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

from paleoannot import names
from paleoannot.columns.shape import Shape
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.header import Header, read_header
from paleoannot.vocabulary.header_facts import is_isotope
from paleoannot.vocabulary.quantities import units_suit
from paleoannot.vocabulary.spelling import clean, words

if TYPE_CHECKING:
    from paleoannot.columns.reading import ColumnProfile, Matrix

UnitsBasis = Literal["header", "description", "column", "matrix", "sibling", "values", "usual", "no term", ""]
"""Where they are stated; an error's column; its matrix; a like column; the values' size; custom."""

Found = tuple[str, UnitsBasis]
_NONE: Found = "", ""
_NO_TERM: Found = "", "no term"
CENTIMETRES_IN = {"mm": 0.1, "cm": 1, "m": 100}
_YEARS = {"yr BP": 1, "yr ka": 1000}
_MOST_AXES = 12
_GROWN = ("Speleothem", "Coral", "Sclerosponge", "MolluskShell")
_SIZE_CLASS = re.compile(r"(?:[<>] ?|\d ?(?:um)? ?- ?)[\d.]+ ?[um]m")


class TableUnits:
    """`elsewhere` are the axes of the file's other tables, which a chronology's must agree with."""

    def __init__(self, columns: list[ColumnProfile], elsewhere: Sequence[ColumnProfile]) -> None:
        self._columns, self._elsewhere = columns, elsewhere
        self._found: dict[int, Found] = {}
        self._of_matrices: dict[int, Found] = {}  # By their first place.

    def of(self, column: ColumnProfile) -> Found:
        if column.place not in self._found:
            self._found[column.place] = self._find(column) if column.has_units else _NONE
        return self._found[column.place]

    @cached_property
    def _axes(self) -> list[tuple[ColumnProfile, str]]:
        near = [column for column in self._columns if column.role in ("depth", "time")][:_MOST_AXES]
        return [(axis, _held(axis)[0] or _stated(axis)[0]) for axis in (*near, *self._elsewhere)]

    def _find(self, column: ColumnProfile) -> Found:
        found = _stated(column)
        if found[1] in ("", "description") and column.error_of is not None:
            found = _either(_of_owner(self._columns[column.error_of]), found)
        if found == _NONE and (matrix := column.matrix):
            if matrix.places[0] not in self._of_matrices:
                self._of_matrices[matrix.places[0]] = _of_matrix(self._columns, matrix)
            found = self._of_matrices[matrix.places[0]]
        # Ages in plain years do not say from when they count.
        if found == _NONE or (found[0] == "year" and column.role == "time"):
            found = _either(_of_like_axis(column, self._axes), _by_size(column, found[0]), found)
        return found


def _either(*candidates: Found) -> Found:
    return next((found for found in candidates if found != _NONE), _NONE)


def _from(header: Header, basis: UnitsBasis) -> Found:
    return (header.likely_units, basis) if header.likely_units else _NO_TERM if header.units else _NONE


def _stated(column: ColumnProfile) -> Found:
    if column.header.units:
        return _from(column.header, "header")
    if not (described := column.described).units:
        return _NONE
    # In "laminae in one centimeter", the units are those of something else.
    is_about_it = not re.search(
        rf"(?i)\b(one|a|\d+)[ -]{re.escape(described.units)}", column.entry.description
    )
    is_suited = units_suit(column.name, described.likely_units) and described.likely_units != "unitless"
    return _from(described, "description") if is_suited and is_about_it else _NONE


def _held(column: ColumnProfile) -> Found:
    """Its units field, read as if it stood in the header."""
    if not (written := column.entry.units):
        return _NONE
    if not (match := load_vocabulary().standard(names.UNITS, written)):
        return _from(read_header(f"{column.header.subject[:100]} [{written}]"), "header")
    # Old files call a date unitless where they do not say.
    return _NONE if match.term == "unitless" and column.role in ("time", "depth") else (match.term, "header")


def _of_owner(owner: ColumnProfile) -> Found:
    """A guess at a column's units stays a guess for its error."""
    units, basis = _either(_held(owner), (owner.units, owner.units_basis))
    return (units, basis) if basis in ("values", "usual", "no term", "") else (units, "column")


def _of_matrix(columns: list[ColumnProfile], matrix: Matrix) -> Found:
    parts = (columns[place] for place in matrix.places)
    shapes = [part.shape for part in parts if part.shape.has_numbers and "total" not in part.header.treatment]
    if not shapes or min(shape.low for shape in shapes) < 0 or matrix.kind not in ("taxa", "series"):
        return _NONE
    total, high = sum(shape.mean for shape in shapes), max(shape.high for shape in shapes)
    if (99.5 < total < 100.5 or (97 < total < 103 and matrix.kind == "taxa")) and high <= 100:
        return "percent", "matrix"
    if matrix.kind != "taxa":
        return _NONE
    if 0.97 < total < 1.03 and high <= 1:
        return "fraction", "matrix"
    if all(shape.are_whole for shape in shapes):
        return ("count", "matrix") if total < 5000 else _NONE
    return ("percent", "values") if 1 < high <= 100 and total < 200 else _NONE


def _of_like_axis(column: ColumnProfile, axes: list[tuple[ColumnProfile, str]]) -> Found:
    """A depth or an age that covers much the same stretch as one with units, on its scale or another."""
    shape, is_depth = column.shape, column.quantity.startswith("depth")
    if shape.high <= 0 or not (column.role in ("depth", "time") or column.header.spread == "bound"):
        return _NONE
    is_age = column.quantity in ("age", "age14C") or (not column.quantity and column.role == "error")
    scales = CENTIMETRES_IN if is_depth else _YEARS if is_age else {}
    misfits = [
        (
            abs(math.log10(shape.high * scale / other.shape.high / scales[units]))
            + 0.6 * (is_depth and term != units),
            term,
        )
        for other, units in axes
        if other is not column and units in scales and other.shape.high > 0
        for term, scale in scales.items()
    ]
    misfit, term = min(misfits, default=(math.inf, ""))
    if misfit > (0.9 if is_depth else 1.3) or (term == "yr ka" and (shape.high > 6000 or shape.are_whole)):
        return _NONE
    if not column.quantity and "calibrated" not in column.header.treatment:
        return _NONE
    if column.quantity == "age14C":
        return ("yr 14C BP", "sibling") if term == "yr BP" else _NO_TERM
    return term, "sibling"


def _by_size(column: ColumnProfile, stated: str) -> Found:
    shape, name, header, setting = column.shape, column.quantity, column.header, column.setting
    is_changed = not {"flux", "normalized", "rate"}.isdisjoint(header.treatment.split())
    if is_changed or header.statistic.startswith(("ln", "log")) or column.is_empty:
        return _NONE
    if name in ("age", "year") and header.spread != "error":
        found = _of_time(shape, name)
        return _NONE if stated and found[0] == "yr ka" else found
    if column.role == "depth" and shape.has_numbers:
        if setting.archive in _GROWN:
            return "mm", "values"
        is_in_metres = setting.archive in ("GlacierIce", "Borehole") or (
            shape.high < 15 and not shape.are_whole
        )
        return ("m", "values") if is_in_metres else ("cm", "values") if shape.high > 30 else _NONE
    if 1 < shape.high <= 100 and _SIZE_CLASS.search(clean(column.entry.header)) and name in ("", "grainSize"):
        return "percent", "values"
    if shape.are_whole and not {"count", "counts", "cts"}.isdisjoint(words(header.subject)):
        return "count", "values"
    # An error or an anomaly is not of its quantity's size.
    is_any_size = not shape.filled or header.statistic == "anomaly" or header.spread == "error"
    for units, least, most in _usual().get("any isotope" if is_isotope(name.replace("Δ", "d")) else name, ()):
        if is_any_size or least <= shape.median <= most:
            return (units, "usual") if load_vocabulary().is_term(names.UNITS, units) else _NO_TERM
    return _NONE


def _of_time(shape: Shape, name: str) -> Found:
    if not shape.has_numbers:
        return ("yr AD", "values") if name == "year" and not shape.filled else _NONE
    ends_lately = 1000 < shape.high < 2035 and (shape.high > 1940 or name == "year")
    if ends_lately and (name == "year" or shape.low > 1000 or shape.trend < 0):
        return "yr AD", "values"
    if shape.low < -300 and shape.high < 2400:  # No age lies that far in the future.
        return "yr AD", "values"
    if shape.high > 2100 or (shape.high > 400 and shape.are_whole and not ends_lately):
        return "yr BP", "values"
    return ("yr ka", "values") if shape.high < 800 and shape.low > -0.1 and not shape.are_whole else _NONE


@cache
def _usual() -> dict[str, list[tuple[str, float, float]]]:
    usual: dict[str, list[tuple[str, float, float]]] = {}
    for units, least, most, quantities in vocab_table("usual_units")["usual"]:
        for name in quantities:
            usual.setdefault(name, []).append((units, least, most))
    return usual
