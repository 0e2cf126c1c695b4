"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

_SPACING = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}\b)")
_COMMA_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINT_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+")
_COMMA_DECIMAL = re.compile(r"[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+([eE][-+]?\d+)?")
_FORTRAN = re.compile(r"[-+]?\d*\.\d+[dD][-+]\d+")  # With a point and a sign, as 3D2 may be a label.
_ANY_NUMBER = re.compile(
    r"[-+−–]?(?:\d+[.,．]?\d*|[.,]\d+|\d{1,3}(?:[ \u00a0\u202f'’,.]\d{3})+(?:[.,]\d+)?)(?:[eE][-+−]?\d+)?"
    rf"|{_FORTRAN.pattern}"
)


def looks_like_number(cell: str) -> bool:
    """In any locale's notation."""
    return len(cell) < 60 and _ANY_NUMBER.fullmatch(cell) is not None


def plain_number(cell: str) -> float | None:
    """The value of a cell that every program would read as a finite number."""
    try:
        number = float(cell)
    except ValueError:
        return None
    return number if math.isfinite(number) and cell.isascii() and "_" not in cell else None


def writes_decimal_comma(cells: Iterable[str], separator: str) -> bool:
    """Whether a table as a whole writes 2,5, so that a column of 2.400 and 14.800 holds thousands."""
    if separator == ",":
        return False  # A quoted 2,5 is then as likely a list of two samples.
    cells = [*cells]
    commas = [cell for cell in cells if "," in cell and _COMMA_DECIMAL.fullmatch(cell)]
    if not any(separator == ";" or not _COMMA_GROUPED.fullmatch(cell) for cell in commas):
        return False
    return not any(
        "." in c and plain_number(c) is not None and not _POINT_GROUPED.fullmatch(c) for c in cells
    )


def in_plain_notation(cells: list[str], decimal_comma: bool) -> list[str]:
    """Undo a column's decimal commas and digit grouping. Text stays, as does an ambiguous `1,234`."""
    written = {cell: _unspaced(cell) for cell in set(cells)}
    numbers = {cell: number for cell, number in written.items() if looks_like_number(number)}
    with_comma = [number for number in numbers.values() if "," in number]
    grouped = all(map(_COMMA_GROUPED.fullmatch, with_comma))
    decimal = all(map(_COMMA_DECIMAL.fullmatch, with_comma))
    if decimal and (decimal_comma or not grouped):
        for cell, number in numbers.items():
            if "," in number or _POINT_GROUPED.fullmatch(number):
                numbers[cell] = number.replace(".", "").replace(",", ".")
    elif grouped and (not decimal or any("." in number for number in numbers.values())):
        numbers = {cell: number.replace(",", "") for cell, number in numbers.items()}
    return [numbers.get(cell, cell) for cell in cells]


def could_be_either(cell: str) -> bool:
    """`1,234`: a thousand and more, or one and a bit."""
    return bool(_COMMA_GROUPED.fullmatch(cell) and _COMMA_DECIMAL.fullmatch(cell))


def _unspaced(cell: str) -> str:
    if _FORTRAN.fullmatch(cell):
        return cell.upper().replace("D", "E")
    if not cell.isascii():
        # Only full-width digits and the like: 10² is not 102.
        cell = "".join(normalize("NFKC", c) if c >= "\uff00" else c for c in cell)
        cell = cell.replace("−", "-").replace("–", "-")
    return _SPACING.sub("", cell) if looks_like_number(cell) else cell
