"""A table's CSV, as a LiPD writer or a spreadsheet saved it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from paleoannot.lipd import limits
from paleoannot.tables.numbers import in_plain_notation, looks_like_number, writes_decimal_comma
from paleoannot.tables.text import best_separator, split_rows

MISSING = frozenset({"", "nan", "na", "n/a", "#n/a", "_nan_", "null", "none"})
_SENTINELS = (-999.0, -9999.0)
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n|$)")
_SAMPLE_ROWS = 30
_BLOCK_ROWS = 64
_AS_NAN = {spelt: "nan" for cell in MISSING for spelt in (cell, cell.upper())}
_JOINT = "\0"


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


def read_sheet(text: str, wanted: Collection[int], width: int, headings: Sequence[str] = ()) -> Sheet:
    """The `wanted` columns of a CSV that should be `width` wide. Raises csv.Error with the cause.

    `headings` are the declared names, by which a header row that someone added is known.
    """
    text = text.replace(_JOINT, "\ufffd")
    sheet = Sheet({number: [] for number in wanted}, delimiter=_delimiter(text, width))
    rows = _rows(text, sheet.delimiter)
    sample = list(islice(rows, _SAMPLE_ROWS))
    sheet.heading_rows = _heading_rows(sample, sheet.delimiter, width, headings)
    seen = (cell.strip() for row in sample for cell in row[:_SAMPLE_ROWS])
    sheet.decimal_comma = writes_decimal_comma(seen, sheet.delimiter)
    if max(text.count("\n"), text.count("\r")) * len(wanted) > limits.TABLE_CELLS:
        raise csv.Error(f"it is over the limit of {limits.TABLE_CELLS:,} cells")
    rows = chain(sample[sheet.heading_rows :], rows)
    while block := list(islice(rows, _BLOCK_ROWS)):
        if max(map(len, block)) > width:
            for row in block:
                while len(row) > width and not row[-1].strip():
                    row.pop()
        sheet.widths.update(map(len, block))
        columns = list(zip_longest(*block, fillvalue=""))
        for number, runs in sheet.runs.items():
            own = columns[number - 1] if number <= len(columns) else [""] * len(block)
            runs.append(_JOINT.join(map(str.strip, own)))
    return sheet


def to_numbers(cells: list[str], missing: str = "", decimal_comma: bool = False) -> list[float | None]:
    """NaN for a missing value, None for text."""
    if not decimal_comma and (plain := _plain_numbers(cells, missing)):
        return plain
    by_cell = {cell: _number(cell) for cell in set(cells)}
    if decimal_comma or None in by_cell.values():
        by_cell = dict(zip(by_cell, map(_number, in_plain_notation([*by_cell], decimal_comma)), strict=True))
    numbers = [*map(by_cell.__getitem__, cells)]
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


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    rows = split_rows(_lines(text), delimiter)
    return (row for row in rows if row and (row[0].strip() or any(map(str.strip, row))))


def _delimiter(text: str, width: int) -> str:
    """The separator that best fits the metadata and, of equals, the one that yields most numbers."""

    def fit(rows: list[list[str]]) -> tuple[int, int]:
        widths = Counter(map(len, rows))
        usual = max(widths, key=lambda size: (size == width, widths[size]), default=0)
        return -abs(usual - width), sum(
            looks_like_number(cell) for row in rows for cell in row[:_SAMPLE_ROWS]
        )

    lines = [*islice(_lines(text), _SAMPLE_ROWS)]
    return best_separator(lines, fit, ",\t;|", always=",")


def _heading_rows(rows: list[list[str]], delimiter: str, width: int, headings: Sequence[str]) -> int:
    """LiPD's CSVs have no header. Rows of words above the first number are data, unless they cannot be."""
    holds_data = (any(map(_is_value, row)) for row in rows)
    count = next((index for index, found in enumerate(holds_data) if found), 0)
    names = {heading.casefold() for heading in headings if heading}
    added = [
        number
        for number, row in enumerate(rows[:count], 1)
        if len(row) < width or 2 * sum(cell.strip().casefold() in names for cell in row) > len(row)
    ]
    return count if added or delimiter != "," else 0


def _is_value(cell: str) -> bool:
    return cell.strip() not in ("", "Na") and (_number(cell) is not None or looks_like_number(cell.strip()))


def _plain_numbers(cells: list[str], missing: str) -> list[float | None] | None:
    """Most columns hold nothing but ordinary numbers, and can be read in one go."""
    try:
        numbers: list[float | None] = [*map(float, map(_AS_NAN.get, cells, cells))]
    except ValueError:
        return None
    is_plain = {math.inf, -math.inf, *_SENTINELS, _number(missing)}.isdisjoint(numbers)
    return numbers if is_plain and "_" not in "".join(cells) else None


def _number(cell: str) -> float | None:
    try:
        number = float(cell)
    except ValueError:
        return math.nan if cell.lower() in MISSING else None
    # Python reads the sample id 12_3 as 123, and 14E999 as infinity.
    if "_" in cell or (math.isinf(number) and cell[-1].isdigit()):
        return None
    return number if math.isfinite(number) else math.nan


def _is_real_value(sentinel: float, numbers: list[float | None]) -> bool:
    """The year -999 occurs once among earlier and later ones, or stands in its place in a sorted column."""
    others = [n for n in numbers if n is not None and n == n and n not in _SENTINELS]
    if not (others and min(others) < sentinel < max(others)):
        return False
    known = [n for n in numbers if n is not None and n == n]
    return numbers.count(sentinel) == 1 or sorted(known) in (known, known[::-1])
