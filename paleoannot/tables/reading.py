"""A user's file as grids of text, whatever saved it."""

import csv
import io
import re
from pathlib import Path

from paleoannot.errors import PaleoannotError
from paleoannot.tables.grid import MOST_BYTES, MOST_CELLS, Grid
from paleoannot.tables.text import (
    SEPARATORS,
    SPACES,
    Fit,
    best_separator,
    split_lines,
    split_rows,
    stream_rows,
    to_text,
)
from paleoannot.tables.workbook import is_workbook, workbook_grids

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".rwl", ".crn", ".tlx")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 30_000
_NAMED_SEPARATOR = re.compile(r'(?i)"?sep=([,;|\t])"?[\r\n]')  # Excel's own first line.


def is_table(path: Path) -> bool:
    """By its name alone."""
    return path.suffix.lower() in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)


def read_grids(path: Path, encoding: str | None = None, fit: Fit | None = None) -> list[Grid]:
    """Each sheet of a workbook, or a text file as one. `fit` says which separator suits the caller."""
    data = read_bytes(path)
    try:
        if is_workbook(data):
            return workbook_grids(data)
        text, used = to_text(data, encoding)
        grid = text_grid(text, fit=fit)
    except ValueError as error:
        raise PaleoannotError(f"{path}: cannot be read: {error}") from error
    grid.encoding = used
    return [grid]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            too_large = (
                path.stat().st_size > MOST_BYTES or len(data := stream.read(MOST_BYTES + 1)) > MOST_BYTES
            )
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be read ({error.strerror})") from error
    if too_large:
        raise PaleoannotError(f"{path}: too large: over the limit of {MOST_BYTES:,} bytes for a table")
    return data


def text_grid(text: str, separator: str = "", fit: Fit | None = None) -> Grid:
    """Raises ValueError with the reason."""
    if not separator and (named := _NAMED_SEPARATOR.match(text)):
        separator = named[1]
    separator = separator or best_separator(_sample(text), fit, SEPARATORS if fit else (*SEPARATORS, SPACES))
    lines = max(text.count("\n"), text.count("\r"))
    if lines > MOST_CELLS // 4 or (separator != SPACES and lines + text.count(separator) > MOST_CELLS):
        raise ValueError(f"it is over the limit of {MOST_CELLS:,} cells or {MOST_CELLS // 4:,} rows")
    rows, cells = [], 0
    if separator == SPACES:
        for row in split_rows(split_lines(text), separator):
            rows.append(row)
            if (cells := cells + len(row)) > MOST_CELLS:
                raise ValueError(f"it is over the limit of {MOST_CELLS:,} cells")
    elif '"' not in text:
        rows = [line.split(separator) for line in split_lines(text)]
    else:
        rows = _quoted_rows(text, separator)
    return Grid(rows, separator=separator)


def _quoted_rows(text: str, separator: str) -> list[list[str]]:
    """A stray quote, as in 5" core, stays in its cell and swallows no other line."""
    lines = io.StringIO(text, newline="").readlines()
    return [
        _loose_cells(lines[number - 1], separator) if isinstance(row, csv.Error) else row
        for number, row in stream_rows(enumerate(lines, 1), separator)
    ]


def _loose_cells(line: str, separator: str) -> list[str]:
    line = line.rstrip("\r\n")
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(split_rows([line], separator))


def _sample(text: str) -> list[str]:
    """Lines from the start, the middle and the end, since prose can come before and after a table."""
    if len(text) <= 3 * _SAMPLE_CHARACTERS:
        lines = split_lines(text)
        step = max(1, len(lines) // _SAMPLE_LINES)
        return lines[:_SAMPLE_LINES] + lines[_SAMPLE_LINES::step]
    middle, end = (
        text[start : start + _SAMPLE_CHARACTERS] for start in (len(text) // 2, -_SAMPLE_CHARACTERS - 1)
    )
    return [
        *split_lines(text[:_SAMPLE_CHARACTERS])[:_SAMPLE_LINES],
        *split_lines(middle)[1:_SAMPLE_LINES],
        *split_lines(end)[1:][-_SAMPLE_LINES:],
    ]
