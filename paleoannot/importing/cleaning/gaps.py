"""What stands for a missing value: empty cells, words such as NA, and codes such as -999."""

import re
from itertools import pairwise

from paleoannot.importing.cleaning.column import NO_VALUE, Column
from paleoannot.importing.words import NUMBER, TEXT, axis_of, is_error, is_missing, kind_of
from paleoannot.tables.numbers import looks_like_number, plain_number

_PLAIN = "0123456789.-"
_PLAIN_BYTES = f"{_PLAIN}\n".encode()
_CODE = re.compile(r"-99+(\.9*0*)?|9999+(\.9*0*)?")
_WITH_UNITS = re.compile(r"-?\d[\d.,]* ?(%|‰|°.*)|-?\d[\d.,]* [^\W\d]+")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d")


def fill_if_plain(column: Column) -> bool:
    """Most columns hold only ordinary numbers and one word for a gap, which is quick to see."""
    text = column.text
    if _declared_codes(column) or any(odd in text for odd in ("-99", "\n9999", "-\n", "\n.\n")):
        return False
    gap = next((word for word in (*column.table.missing, "NaN", "nan") if word in text), "")
    if not text.isascii() or text.encode().translate(None, _PLAIN_BYTES) != gap.encode() * text.count(
        gap or "\0"
    ):
        return False
    column.change(dict.fromkeys([gap] * bool(gap) + [""] * ("\n\n" in text), NO_VALUE))
    return True


def fill(column: Column) -> bool:
    """Whether it is a column of numbers. In one of words, NA may be North America."""
    distinct = {*column.cells}
    steps = {cell for cell in distinct.intersection(column.table.missing) if _is_step(column, cell)}
    column.remark(steps, "the missing-value code {} is in step with its neighbours here, and is kept")
    empty = distinct & {"", NO_VALUE, *column.table.missing} - steps
    odd = {cell for cell in distinct if cell.strip(_PLAIN) or cell[-1:] in ".-"} - empty
    kinds = [*map(kind_of, odd)]
    is_text = kinds.count(TEXT) > len(distinct) - len(empty) - len(odd) + kinds.count(NUMBER)
    if is_text and all(map(_WITH_UNITS.fullmatch, odd)):
        column.remark(odd, "numbers with their units beside them, such as '{}', are kept as text")
    is_text |= column.table.declared.get(column.number, {}).get("_format") == "C"
    column.change(dict.fromkeys(empty if is_text else empty | _stand_ins(column, odd), NO_VALUE))
    return not is_text


def fill_codes(column: Column) -> None:
    """Declared codes, and numbers such as -999 that stand far from the rest."""
    declared = _declared_codes(column)
    if not declared and "99" not in column.text:
        return
    distinct = {*column.cells}
    nines = {cell for cell in distinct if "99" in cell and _CODE.fullmatch(cell)}
    if nines or declared:
        numbers = {
            cell: n for cell in distinct - {*column.table.missing} if (n := plain_number(cell)) is not None
        }
        found = {cell for cell, number in numbers.items() if number in declared}
        rest = [number for cell, number in numbers.items() if cell not in found and cell not in nines]
        found |= {cell for cell in sorted(nines & numbers.keys() - found) if _is_code(column, cell, rest)}
        column.change(dict.fromkeys(found, NO_VALUE))


def _declared_codes(column: Column) -> set[float]:
    return {number for code in column.table.missing if (number := plain_number(code)) is not None}


def _stand_ins(column: Column, odd: set[str]) -> set[str]:
    missing, errors = {*filter(is_missing, odd)}, {*filter(is_error, odd)}
    column.remark(errors, "the spreadsheet's error {} is written as missing")
    column.remark({cell for cell in missing if "n" not in cell.lower()}, "'{}' is written as missing")
    problem = "the formula {} has no saved value; open the workbook in a spreadsheet program and save it"
    column.remark({cell for cell in odd if cell.startswith("=")}, problem, "problem")
    texts = {cell for cell in odd - missing - errors if not looks_like_number(cell)}
    others = {cell for cell in texts if cell[0] != "=" and not _DATE.match(cell)}
    column.remark(others, "text among numbers, such as '{}', is kept as it is")
    return missing | errors


def _is_step(column: Column, cell: str) -> bool:
    """Such as the year -999 between -1000 and -998."""
    cells = column.cells
    if plain_number(cell) is None or cells.count(cell) > 1 or not axis_of(column.heading):
        return False
    start = max(cells.index(cell) - 2, 0)
    near = [n for n in map(plain_number, cells[start : cells.index(cell) + 3]) if n is not None]
    steps = [other - one for one, other in pairwise(near)]
    sizes = [*map(abs, steps)]
    return len(steps) > 1 and min(steps) * max(steps) > 0 and max(sizes) <= 3 * min(sizes)


def _is_code(column: Column, cell: str, rest: list[float]) -> bool:
    code, low, high = float(cell), min(rest, default=0.0), max(rest, default=0.0)
    distance, count = max(low - code, code - high), column.cells.count(cell)
    is_far = distance > max(high - low, abs(code) / 2) * 0.9
    is_frequent = count > max(2, 5 * len(column.cells) / (len(rest) or 1))
    is_clear = (code < 0 and is_far) or code > 100 * max(-low, high, 10)
    is_clear |= code <= -999 and distance > 0 and count > 1
    if not (is_far or is_frequent or is_clear):
        return False  # Such as the year -999.
    texts = {
        "missing": f"{code:g} is written as missing",
        "": f"{code:g} may stand for a missing value; it is kept as a value",
        "*": f"{code:g} is kept as a value",
    }
    # A source that declares a code has said what is missing.
    usual = "missing" if is_clear and not column.table.missing else ""
    return column.ask({cell}, f"code:{code:g}", texts, usual) == "missing"
