"""One cell against its file: whether it was edited, and whether the edit arrived whole."""

import math
import re
import unicodedata
from contextlib import suppress

from paleoannot import names
from paleoannot.editing.edits import standard_form
from paleoannot.errors import PaleoannotError
from paleoannot.schema.fields import Field
from paleoannot.schema.values import parse_value
from paleoannot.sheets import cell_text
from paleoannot.sheets.cell_text import comparable, lost_in_encoding, shortened, unguarded
from paleoannot.sheets.reading import Layout

_QUOTED = 80
_ALIKE = 70
_DIGITS_KEPT = 5e-9  # Excel writes a number to CSV as it shows it, in 11 characters.
_DECIMAL = re.compile(r"-?[1-9]\d*\.\d{3,}")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def says_the_same(cell: str, present: str, field: Field, layout: Layout, is_edited: bool = False) -> bool:
    """Whether the cell says what the file does, perhaps as a spreadsheet or R has rewritten it."""
    if cell == present:
        return True
    value = unguarded(cell)
    forms = (present,) if field.on_column else (present, shortened(present))
    if any(comparable(form) in (comparable(cell), comparable(value)) for form in forms):
        return True
    if not (cell and present):
        return False
    if any(cell_text.lost_to_escapes(value, form) for form in forms):
        return True
    if any(lost_in_encoding(value, form, layout.encoding) for form in forms):
        return True
    if not (layout.is_unicode or field.vocabulary) and cell_text.lost_to_look_alikes(value, present):
        return True
    if (match := standard_form(field.name, value)) and match.kind == "same" and match.term == present:
        return True  # Spreadsheets capitalise what is typed.
    if field.name == names.SEASON and cell_text.is_dated_season(value, present):
        return True
    if (
        layout.has_decimal_commas
        and _DECIMAL.fullmatch(present)
        and _without_marks(value) == _without_marks(present)
    ):
        return (
            "," not in value or value.replace(",", ".") == present
        )  # Its point was taken to part thousands.
    with suppress(ValueError):
        if _THOUSANDS.fullmatch(value) and float(re.sub("[.,]", "", value)) == float(present):
            return "," in value or layout.has_decimal_commas
        return math.isclose(float(value.replace(",", ".")), float(present), rel_tol=_DIGITS_KEPT)
    if is_edited and field.type in ("doi", "people"):
        return False  # Only a person respells these.
    with suppress(ValueError):
        return parse_value(field, value) == parse_value(field, present)
    return field.type == "people" and value.replace(" ", "") == present.replace(" ", "")


def typed_value(cell: str, present: str, field: Field, layout: Layout, was_whole: bool = False) -> str:
    """The value of an edited cell. Raises if it is no longer what someone typed.

    It `was_whole` if it is known to have been exported with all of the file's text.
    """
    value = unicodedata.normalize("NFC", " ".join(unguarded(cell).splitlines()))
    match = standard_form(field.name, value)
    if cell[:1] != "'" and (turned := cell_text.damage(cell, field)):
        raise PaleoannotError(f"'{cell}' is {turned}, not text; format the cell as text and type it again")
    is_amount = field.type in ("number", "metres")
    if is_amount and layout.has_decimal_commas and "." in cell and _THOUSANDS.fullmatch(cell):
        whole = cell.replace(".", "")
        raise PaleoannotError(f"'{cell}' could be {whole} or a decimal; write {whole} or {cell}0")
    was_shortened = not (was_whole or field.on_column) and _is_from_short_copy(value, present)
    if value and (was_shortened or len(present) > cell_text.LONGEST_CELL):
        raise PaleoannotError(
            "it held only the start of a long text; edit it in the file's first row, or in the app"
        )
    if not layout.is_trusted:
        if lost := cell_text.garbling(value, field, layout.is_unicode):
            raise PaleoannotError(
                f"in {quoted(value)}, {lost}; type it again and save as .xlsx or CSV UTF-8,"
                " or give --trust-sheet if it is meant"
            )
        is_doubtful = not value.isascii() and (field.vocabulary or cell_text.depends_on_code_page(value))
        if layout.is_encoding_guessed and is_doubtful and not match:
            raise PaleoannotError(
                f"{quoted(value)} may be garbled, as the sheet does not say its encoding; save it as .xlsx"
                " or CSV UTF-8, or give --encoding, such as cp1252"
            )
    return match.term if match and match.kind == "same" else value


def _is_from_short_copy(cell: str, present: str) -> bool:
    """Whether the cell keeps a part of the text's shortened copy, and nothing of what that leaves out."""
    from rapidfuzz.fuzz import partial_ratio

    if (short := shortened(present)) == present:
        return False
    has_the_rest = len(cell) > len(short) and partial_ratio(cell[-_QUOTED:], present[len(short) :]) > _ALIKE
    is_alike = cell[:10] == short[:10] or partial_ratio(cell, short) > _ALIKE
    return ("…" in cell and "…" not in present) or (is_alike and not has_the_rest)


def _without_marks(number: str) -> str:
    return re.sub("[.,]", "", number)


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _QUOTED else f"'{text[:_QUOTED]}…'"
