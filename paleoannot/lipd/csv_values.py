"""A table's CSV, as a LiPD writer or a spreadsheet saved it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter
from unicodedata import normalize

from paleoannot.lipd import limits

MISSING = frozenset({"", "nan", "na", "n/a", "#n/a", "_nan_", "null", "none"})
_SENTINELS = (-999.0, -9999.0)
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n|$)")
_SAMPLE_ROWS = 30
_BLOCK_ROWS = 64
_JOINT = "\0"
_SPACING = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}\b)")
_COMMA_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINT_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+")
_COMMA_DECIMAL = re.compile(r"[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+([eE][-+]?\d+)?")


@dataclass
class Sheet:
    # By 1-based column number, runs of cells joined into one string: a tenth of the memory of a list.
    runs: dict[int, list[str]] = field(default_factory=dict)
    widths: Counter[int] = field(default_factory=Counter)  # How many rows have each width.
    delimiter: str = ","
    heading_rows: int = 0
    decimal_comma: bool = False

    def cells(self, number: int) -> list[str]:
        return _JOINT.join(runs).split(_JOINT) if (runs := self.runs.get(number)) else []


def read_sheet(text: str, wanted: Collection[int], width: int) -> Sheet:
    """The `wanted` columns of a CSV that should be `width` wide. Raises csv.Error with the cause."""
    text = text.replace(_JOINT, "\ufffd")
    sheet = Sheet({number: [] for number in wanted}, delimiter=_delimiter(text, width))
    rows = _rows(text, sheet.delimiter)
    sample = list(islice(rows, _SAMPLE_ROWS))
    sheet.heading_rows = _heading_rows(sample)
    sheet.decimal_comma = _has_decimal_comma(sample, sheet.delimiter)
    if max(text.count("\n"), text.count("\r")) * len(wanted) > limits.TABLE_CELLS:
        raise csv.Error(f"it is over the limit of {limits.TABLE_CELLS:,} cells")
    rows = chain(sample[sheet.heading_rows :], rows)
    while block := list(islice(rows, _BLOCK_ROWS)):
        if max(map(len, block)) > width:
            for row in block:
                while len(row) > width and not row[-1].strip():
                    row.pop()
        sheet.widths.update(map(len, block))
        shortest = min(sheet.widths)
        for number, runs in sheet.runs.items():
            cells = (
                map(itemgetter(number - 1), block)
                if number <= shortest
                else (row[number - 1] if number <= len(row) else "" for row in block)
            )
            runs.append(_JOINT.join(map(str.strip, cells)))
    return sheet


def to_numbers(cells: list[str], missing: str = "", decimal_comma: bool = False) -> list[float | None]:
    """NaN for a missing value, None for text."""
    if not decimal_comma and (plain := _plain_numbers(cells, missing)):
        return plain
    numbers = [*map(_number, cells)]
    if None in numbers or decimal_comma:
        numbers = [*map(_number, _in_plain_notation(cells, decimal_comma))]
    if missing.lower() not in MISSING:
        declared = _number(missing)
        numbers = [
            math.nan if cell == missing or (declared is not None and number == declared) else number
            for cell, number in zip(cells, numbers, strict=True)
        ]
    for sentinel in _SENTINELS:
        if sentinel in numbers and not _is_real_value(sentinel, numbers):
            numbers = [math.nan if number == sentinel else number for number in numbers]
    return numbers


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = map(re.Match.group, _LINE.finditer(text))
    return (
        row
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        if row and (row[0].strip() or any(map(str.strip, row)))
    )


def _delimiter(text: str, width: int) -> str:
    """The separator that best fits the metadata and, of equals, the one that yields most numbers."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = list(islice(_rows(text, delimiter), _SAMPLE_ROWS))
        widths = Counter(map(len, rows))
        usual = max(widths, key=lambda size: (size == width, widths[size]), default=0)
        cells = (cell.strip() for row in rows for cell in row[:_SAMPLE_ROWS])
        numbers = sum(bool(cell) and _number(cell.replace(",", "")) is not None for cell in cells)
        return -abs(usual - width), numbers

    found = [delimiter for delimiter in ",\t;|" if delimiter == "," or delimiter in text]
    return max(found, key=fit) if len(found) > 1 else ","


def _heading_rows(rows: list[list[str]]) -> int:
    """LiPD's CSVs have no header, so rows of words above the first number were added by someone."""
    holds_data = (
        any(cell.strip() not in ("", "Na") and _number(cell) is not None for cell in row) for row in rows
    )
    return next((index for index, found in enumerate(holds_data) if found), 0)


def _has_decimal_comma(rows: list[list[str]], delimiter: str) -> bool:
    """Whether the table as a whole writes 2,5, so that a column of 2.400 and 14.800 holds thousands."""
    if delimiter == ",":
        return False  # A quoted 2,5 is then as likely a list of two samples.
    cells = [cell.strip() for row in rows for cell in row[:_SAMPLE_ROWS]]
    commas = [cell for cell in cells if _COMMA_DECIMAL.fullmatch(cell)]
    if not any(delimiter == ";" or not _COMMA_GROUPED.fullmatch(cell) for cell in commas):
        return False
    return not any("." in c and _number(c) is not None and not _POINT_GROUPED.fullmatch(c) for c in cells)


def _plain_numbers(cells: list[str], missing: str) -> list[float | None] | None:
    """Most columns hold nothing but ordinary numbers, and can be read in one go."""
    try:
        numbers: list[float | None] = [*map(float, cells)]
    except ValueError:
        return None
    is_plain = {math.inf, -math.inf, *_SENTINELS, _number(missing)}.isdisjoint(numbers)
    return numbers if is_plain and "_" not in "".join(cells) else None


def _number(cell: str) -> float | None:
    try:
        number = float(cell)
    except ValueError:
        return math.nan if cell.lower() in MISSING else None
    if "_" in cell:  # Python reads the sample id 12_3 as 123.
        return None
    return number if math.isfinite(number) else math.nan


def _in_plain_notation(cells: list[str], decimal_comma: bool) -> list[str]:
    """Undo decimal commas and digit grouping. Where `1,234` could be either, it stays text."""
    cells = [_SPACING.sub("", normalize("NFKC", cell)).replace("−", "-") for cell in cells]
    with_comma = [cell for cell in cells if "," in cell]
    grouped = all(map(_COMMA_GROUPED.fullmatch, with_comma))
    decimal = all(map(_COMMA_DECIMAL.fullmatch, with_comma))
    if decimal and (decimal_comma or not grouped):
        cells = [
            cell.replace(".", "") if "," in cell or _POINT_GROUPED.fullmatch(cell) else cell for cell in cells
        ]
        return [cell.replace(",", ".") for cell in cells]
    if grouped and (not decimal or any("." in cell for cell in cells)):
        return [cell.replace(",", "") for cell in cells]
    return cells


def _is_real_value(sentinel: float, numbers: list[float | None]) -> bool:
    """The year -999 occurs once, between its neighbours."""
    others = [n for n in numbers if n is not None and n == n and n not in _SENTINELS]
    return numbers.count(sentinel) == 1 and bool(others) and min(others) < sentinel < max(others)
