"""Keeping text as text on its way through a spreadsheet, and noticing when it was not kept."""

import re
import unicodedata
from functools import lru_cache

from paleoannot import names
from paleoannot.schema.fields import Field
from paleoannot.text import printable

LONGEST_CELL = 30_000  # Excel holds 32,767 characters.
BLANKS = ("", "NA", "NaN")  # As R writes them.
_SHORTENED = 200
# What a spreadsheet would read as a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"'*(\s*[=+\-@＝＋－＠].*|[\d\s.,:/()%$€£+\-eE]*\d[\d\s.,:/()%$€£+\-eE]*|true|false"
    r"|\d{1,4}[ ./-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d ./-]*"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ,./-]*\d[\d ,./-]*)",
    re.IGNORECASE | re.DOTALL,
)
_DATE = re.compile(
    r"(\d{4}[-./] ?\d\d?[-./] ?\d\d?|\d\d?[-./] ?\d\d?[-./] ?(\d{4}|\d\d))\.?([ T]\d\d?:\d\d.*)?"
    r"|\d\d?/\d\d?|(\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
# 8-Jun or Jun-08, with the month in any language.
_SHORT_DATE = re.compile(r"\d\d?(\. ?|[-/])[^\W\d]{3,5}\.?([-./ ]\d{2,4})?|[^\W\d]{3,5}\.?[-./ ]\d\d")
_MONTHS_AS_DATE = re.compile(r"(\d\d?)[ ,]+(\d\d?)[ ,]+20(0\d|1[012])")  # 7 8 9 comes back as 7 8 2009.
_LIKE_THOUSANDS = re.compile(r"-?\d{1,3}\.\d{3}")
_RANGES = (names.SEASON, "pub.pages", "pub.issue", "pub.volume")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK = re.compile(r"(?i)(https?|ftp)://\S+")
# The same bytes in the code pages of Western and Central Europe.
_AGREED_LETTERS = frozenset("áâäçéëíîóôöúüýßÁÂÄÇÉËÍÎÓÔÖÚÜ°±µ·×‰–—‘’“”…€©\u00a0")
_SERIAL_OR_DECIMAL = re.compile(r"\d{5}|\d+\.\d+")
_ERROR = re.compile(r"#[^\W\d][\w/ ]*[!?]|#N/[AD]|#NV|#{3,}|Err:\d{3}")
_CODE_PAGES = (
    "ascii",
    "utf-8",
    "latin-1",
    "mac_roman",
    *(f"cp{n}" for n in (874, 932, 936, 949, 950, *range(1250, 1259))),
)


def exportable(text: str) -> str:
    return printable(text[:LONGEST_CELL]).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


@lru_cache(maxsize=50_000)
def comparable(text: str) -> str:
    """Equal for texts that differ only in what no spreadsheet promises to keep."""
    return " ".join(unicodedata.normalize("NFC", exportable(text)).split())


def shortened(text: str) -> str:
    """A file's long texts stand whole in its first row only."""
    return text if len(text) <= _SHORTENED else text[:50].rstrip() + "…"


@lru_cache(maxsize=50_000)
def guarded(text: str) -> str:
    """For CSV, which has no other way to say that a cell is text."""
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def padded(number: str) -> str:
    """Where points stand between thousands, a spreadsheet reads 120.036 as 120036, but not 120.0360."""
    return f"{number}0" if _LIKE_THOUSANDS.fullmatch(number) else number


def unpadded(text: str) -> str:
    return text[:-1] if text == padded(text[:-1]) else text


def lost_to_escapes(cell: str, original: str) -> bool:
    """A workbook reads `_x0041_` as A. Version 0.2.0 did not guard that, and XlsxWriter misses overlaps."""
    written = (original, _ESCAPE.sub(r"_x005F\g<0>", original)) if "_x" in original else ()
    read = (_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) for text in written)
    return comparable(cell) in map(comparable, read)


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.fullmatch(text) else text


def damage(cell: str, field: Field) -> str:
    """What a spreadsheet has made of the cell, if it is no longer what someone typed."""
    is_season, is_range = field.name == names.SEASON, field.name in _RANGES
    if cell.startswith("="):
        return "a formula"
    if _ERROR.fullmatch(cell):
        return "an error value"
    if _DATE.fullmatch(cell) and (is_season or len(cell) > 5):
        return "a date"
    if (is_range and _SHORT_DATE.fullmatch(cell)) or (is_season and _MONTHS_AS_DATE.fullmatch(cell)):
        return "a date"
    return "a date or a number" if is_season and _SERIAL_OR_DECIMAL.fullmatch(cell) else ""


def is_dated_season(cell: str, season: str) -> bool:
    """Whether `cell` is only these three months, taken for a date."""
    found = _MONTHS_AS_DATE.fullmatch(cell)
    return bool(found and [str(int(part)) for part in found.groups()] == re.findall(r"\d+", season))


def garbling(cell: str, field: Field, is_unicode: bool) -> str:
    """What shows that the cell lost characters on its way. Code pages write ? for those they lack."""
    if "\ufffd" in cell:
        return "\ufffd stands for a character that was lost"
    if "?" in (words := _LINK.sub("", cell)):
        may_ask = not field.vocabulary and (is_unicode or field.type == "prose")
        if not may_ask or re.search(r"(?<![\w)\]])\?|\?[\w?]", words.replace("(?)", "")):
            return "? may stand for a character that was lost"
    if not cell.isascii():
        from ftfy import fix_encoding

        if (meant := fix_encoding(cell)) != cell:
            return f"it looks like '{meant}' read in the wrong encoding"
    return ""


def depends_on_code_page(cell: str) -> bool:
    """Whether a wrong guess at the sheet's code page is likely to have changed the cell."""
    letters = {letter for letter in cell if not letter.isascii()}
    return not letters <= _AGREED_LETTERS or bool(re.search(r"[^\x00-\x7f]{3}", cell))


def lost_in_encoding(cell: str, original: str, encoding: str) -> bool:
    """Whether `cell`, read as `encoding`, is only `original` after a save in some locale's code page."""
    if original.isascii():
        return False
    import ftfy.bad_codecs  # noqa: F401  Registers the encodings that paleoannot.text names.

    original = exportable(original)
    read_as = "cp1252" if encoding.startswith("utf") else encoding
    saved = (original.encode(page, "replace").decode(read_as, "replace") for page in _CODE_PAGES)
    return comparable(cell) in map(comparable, saved)


def lost_to_look_alikes(cell: str, original: str) -> bool:
    """Windows saves a letter that its code page lacks as a like one: δ as d, and ł as l."""
    cell, original = comparable(cell), comparable(original)
    pairs = zip(cell, original, strict=False)
    return len(cell) == len(original) and all(a == b or (a.isascii() and ord(b) > 255) for a, b in pairs)
