"""The units that a table points to for each column, apart from the column's own field."""

import math
from collections.abc import Sequence
from functools import cache

from paleoannot import names
from paleoannot.columns.doubts import Setting
from paleoannot.columns.reading import ColumnProfile, Matrix, UnitsBasis
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.header import Header, read_header
from paleoannot.vocabulary.header_facts import is_isotope
from paleoannot.vocabulary.quantities import units_suit

Found = tuple[str, UnitsBasis]
_NONE: Found = "", ""
_NO_TERM: Found = "", "no term"
_CENTIMETRES = {"mm": 0.1, "cm": 1, "m": 100}
_YEARS = {"yr BP": 1, "yr ka": 1000}
_MOST_AXES = 12


def find_units(columns: list[ColumnProfile], setting: Setting, elsewhere: Sequence[ColumnProfile]) -> None:
    """`elsewhere` are the axes of the file's other tables, which a chronology's must agree with."""
    axes = [column for column in columns if column.role in ("depth", "time")][:_MOST_AXES]
    of_matrix = {
        matrix: _of_matrix(columns, matrix) for matrix in {column.matrix for column in columns} if matrix
    }
    for column in sorted(columns, key=lambda column: column.role == "error"):
        if not column.has_units:
            continue
        found = _stated(column)
        if found == _NONE and column.error_of is not None:
            owner = columns[column.error_of]
            units, basis = held if (held := _held(owner)) != _NONE else (owner.units, owner.units_basis)
            found = (units, "column") if basis not in ("values", "usual", "no term", "") else (units, basis)
        if found == _NONE and column.matrix:
            found = of_matrix[column.matrix]
        if found == _NONE and (column.role in ("depth", "time") or column.header.spread == "bound"):
            found = _of_like_axis(column, [*axes, *elsewhere])
        if found == _NONE and column.header.spread != "error":
            found = _by_size(column, setting)
        column.units, column.units_basis = found


def _from(header: Header, basis: UnitsBasis) -> Found:
    return (header.likely_units, basis) if header.likely_units else _NO_TERM if header.units else _NONE


def _stated(column: ColumnProfile) -> Found:
    if column.header.units:
        return _from(column.header, "header")
    is_suited = units_suit(column.name, column.described.likely_units)
    return _from(column.described, "description") if is_suited else _NONE


def _held(column: ColumnProfile) -> Found:
    """Its units field, read as if it stood in the header."""
    if not (written := column.entry.units):
        return _NONE
    if match := load_vocabulary().standard(names.UNITS, written):
        # Old files call a date unitless where they do not say.
        return (
            _NONE if match.term == "unitless" and column.role in ("time", "depth") else (match.term, "header")
        )
    return _from(read_header(f"{column.header.subject[:100]} [{written}]"), "header")


def _of_matrix(columns: list[ColumnProfile], matrix: Matrix) -> Found:
    shapes = [columns[place].shape for place in matrix.places if columns[place].shape.has_numbers]
    if matrix.kind != "taxa" or not shapes or min(shape.low for shape in shapes) < 0:
        return _NONE
    total, high = sum(shape.mean for shape in shapes), max(shape.high for shape in shapes)
    if 97 < total < 103 and high <= 100:
        return "percent", "matrix"
    if 0.97 < total < 1.03 and high <= 1:
        return "fraction", "matrix"
    if all(shape.are_whole for shape in shapes):
        return ("count", "matrix") if total < 5000 else _NONE
    return ("percent", "values") if 1 < high <= 100 and total < 200 else _NONE


def _of_like_axis(column: ColumnProfile, axes: list[ColumnProfile]) -> Found:
    """A depth or an age that covers much the same stretch as one with units, on its scale or another."""
    shape, is_depth = column.shape, column.quantity.startswith("depth")
    scales = _CENTIMETRES if is_depth else _YEARS if column.quantity in ("age", "age14C") else {}
    misfits = []
    for other in axes if shape.high > 0 else ():
        units = (_held(other) if other.entry.units else _stated(other))[0]
        if other is not column and units in scales and other.shape.high > 0:
            for term, scale in scales.items():
                misfit = abs(math.log10(shape.high * scale / (other.shape.high * scales[units])))
                misfits.append((misfit + 0.6 * (is_depth and term != units), term))
    misfit, term = min(misfits, default=(math.inf, ""))
    if misfit > (0.9 if is_depth else 1.3) or (term == "yr ka" and (shape.high > 6000 or shape.are_whole)):
        return _NONE
    if column.quantity == "age14C":
        return ("yr 14C BP", "sibling") if term == "yr BP" else _NO_TERM
    return term, "sibling"


def _by_size(column: ColumnProfile, setting: Setting) -> Found:
    shape, name, header = column.shape, column.quantity, column.header
    is_changed = (
        any(word in header.treatment for word in ("flux", "normalized", "rate"))
        or "l" in header.statistic[:1]
    )
    if is_changed or column.is_empty:
        return _NONE
    is_calendar = shape.has_numbers and 1000 < shape.high < 2035 and (shape.high > 1940 or name == "year")
    if name == "year" and (is_calendar or not shape.filled):
        return "yr AD", "values"
    if name in ("age", "year") and shape.has_numbers:
        if is_calendar and (shape.low > 1000 or shape.trend < 0):
            return "yr AD", "values"
        if shape.high > 2100 or (shape.high > 400 and shape.are_whole and not is_calendar):
            return "yr BP", "values"
        return ("yr ka", "values") if shape.high < 800 and shape.low > -0.1 and not shape.are_whole else _NONE
    if name.startswith("depth") and name != "depth range" and shape.has_numbers:
        if setting.archive in ("Speleothem", "Coral", "Sclerosponge", "MolluskShell"):
            return "mm", "values"
        is_in_metres = setting.archive in ("GlacierIce", "Borehole") or (
            shape.high < 15 and not shape.are_whole
        )
        return ("m", "values") if is_in_metres else ("cm", "values") if shape.high > 30 else _NONE
    for units, least, most in _usual().get("any isotope" if is_isotope(name.replace("Δ", "d")) else name, ()):
        if (
            not shape.filled
            or least <= shape.median <= most
            or (header.statistic == "anomaly" and units != "K")
        ):
            return (units, "usual") if load_vocabulary().is_term(names.UNITS, units) else _NO_TERM
    return _NONE


@cache
def _usual() -> dict[str, list[tuple[str, float, float]]]:
    usual: dict[str, list[tuple[str, float, float]]] = {}
    for units, least, most, quantities in vocab_table("usual_units")["usual"]:
        for name in quantities:
            usual.setdefault(name, []).append((units, least, most))
    return usual
