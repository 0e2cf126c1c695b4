"""What the commas and points in numbers mean. A wrong guess is out by a thousand, so none is made."""

import re
from collections.abc import Iterable

from paleoannot.importing.cleaning.column import Column, Values
from paleoannot.importing.doubts import DECIMAL as DECIMAL
from paleoannot.importing.doubts import THOUSANDS
from paleoannot.tables.numbers import could_be_either, in_plain_notation, looks_like_number, plain_number

# A style tells what a comma is. A point is then the other.
_MIXED = "mixed"

_POINT_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")
_SOUND = {
    DECIMAL: re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)?"),
    THOUSANDS: re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
}
_DIGITS_AND_COMMA = re.compile(r",\d")
_WHOLE_THINGS = re.compile(
    r"(?i)(?<![a-z/])(?<!per )(years?|yrs?|b\.?p|ad|ce|b2k|counts?|cps)(?![a-z]|\W?-1)"
)
_SCALED = re.compile(r"(?i)(?<![a-z])[km](a|yr?)|kilo|thousand|million|10\W?[³36⁶]|1000")
_SAMPLE = 300


def style_of_table(values: Values) -> str:
    samples = [c if len(c) <= 2 * _SAMPLE else c[:_SAMPLE] + c[-_SAMPLE:] for c in values.columns.values()]
    if not any(_DIGITS_AND_COMMA.search(text) for cells in samples if "," in (text := "\n".join(cells))):
        return ""
    return _style(set().union(*samples))


def make_plain(column: Column, of_table: str) -> None:
    distinct = {*column.cells}
    written = {cell for cell in distinct if cell.strip("0123456789.-") and plain_number(cell) is None}
    written = {*filter(looks_like_number, written)}
    commas = {cell for cell in written if "," in cell}
    changes = {cell: new for cell in written - commas if (new := in_plain_notation([cell], False)[0]) != cell}
    column.remark(changes, "numbers such as {} are written in plain notation")
    if commas:
        changes |= _commas(column, commas, distinct, of_table)
    if of_table in (DECIMAL, _MIXED) or column.table.answers.get("comma") == DECIMAL:
        changes |= _points(column, distinct, of_table)
    column.change(changes)


def _commas(column: Column, cells: set[str], distinct: set[str], of_table: str) -> dict[str, str]:
    """The column's own numbers settle it, or the table's decimal commas. Its decimal points do not."""
    own = _style(distinct)
    is_open = {*filter(could_be_either, cells)}
    is_settled = own == THOUSANDS or not of_table or (own == DECIMAL and column.table.grid.separator == ";")
    style = own if is_settled else of_table
    if style == THOUSANDS and not (cells - is_open or _is_in_thousands(column, distinct - cells)):
        style = ""
    elif style in ("", _MIXED) and not own and _is_in_thousands(column, distinct - cells) and of_table:
        style = THOUSANDS
    if style in _SOUND and own in ("", style) and all(_read_as(style, cell) != cell for cell in cells):
        meaning = "a decimal comma" if style == DECIMAL else "a comma between thousands"
        column.remark(cells, f"{{}} is read as having {meaning}, as are the others like it")
    else:
        texts = {
            DECIMAL: "the comma in {} is a decimal comma",
            THOUSANDS: "the comma in {} stands between thousands",
            "*": "the comma in {} may be a decimal comma or not; such cells are kept as text",
        }
        style = column.ask(cells, "comma", texts)
    return {cell: _read_as(style, cell) for cell in cells}


def _points(column: Column, distinct: set[str], of_table: str) -> dict[str, str]:
    """Beside decimal commas, 9.125 may be nine thousand, or may have been pasted from elsewhere."""
    pointed = {cell for cell in distinct if "." in cell and "," not in cell and looks_like_number(cell)}
    cells = {cell for cell in pointed if _POINT_GROUPED.fullmatch(cell) or cell.count(".") > 1}
    if not cells or pointed - cells:
        return {}  # Such as 0.125, whose point can only be decimal.
    is_sure = any(
        cell.count(".") > 1 or ("." in cell and "," in cell) for cell in filter(looks_like_number, distinct)
    )
    is_sure |= of_table == DECIMAL and _is_in_thousands(column, distinct - cells)
    texts = {
        THOUSANDS: "the point in {} stands between thousands, as the table has decimal commas",
        DECIMAL: "the point in {} is a decimal point",
        "": "the point in {} may stand between thousands, as the table has decimal commas; it is kept",
    }
    answer = column.ask(cells, "point", texts, THOUSANDS if is_sure else "")
    return {cell: _read_as(DECIMAL, cell) for cell in cells if answer == THOUSANDS}


def _is_in_thousands(column: Column, others: set[str]) -> bool:
    """By its other numbers, which are in the hundreds, or by a heading of years or counts."""
    numbers = (
        plain_number(cell.replace(",", ".")) for cell in others if not cell.lstrip("-").startswith("99")
    )
    is_whole = _WHOLE_THINGS.search(column.heading) and not _SCALED.search(column.heading)
    return bool(is_whole) or any(abs(number or 0) >= 100 for number in numbers)


def _style(cells: Iterable[str]) -> str:
    """By the numbers that can be read in only one way. Empty if there are none."""
    styles = set()
    for cell in cells:
        last = max(cell.rfind(","), cell.rfind("."))
        if (
            last >= 0
            and looks_like_number(cell)
            and not could_be_either(cell)
            and not _POINT_GROUPED.fullmatch(cell)
        ):
            is_decimal_mark = cell.count(cell[last]) == 1
            styles.add(DECIMAL if (cell[last] == ",") == is_decimal_mark else THOUSANDS)
    return _MIXED if len(styles) > 1 else "".join(styles)


def _read_as(style: str, cell: str) -> str:
    """In plain notation, or as it is if it does not fit the style."""
    digits = re.sub(r"[\s'’]", "", cell.replace("−", "-").replace("–", "-"))
    if style in _SOUND and _SOUND[style].fullmatch(digits):
        plain = digits.replace(".", "").replace(",", ".") if style == DECIMAL else digits.replace(",", "")
        return plain if plain_number(plain) is not None else cell
    return cell
