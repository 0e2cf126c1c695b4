"""An ensemble on its way in: a depth and the members' ages in each row, kept as a CSV and never as cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from paleoannot.importing.age_models.bacon import Numbers
from paleoannot.importing.words import is_missing
from paleoannot.lipd import limits
from paleoannot.tables.numbers import looks_like_number, writes_decimal_comma

_SAMPLE_ROWS = 100
_DEPTH = re.compile(r"(?i)depth|position")


class Ensemble(NamedTuple):
    depths: list[str]
    ages: Numbers
    csv: bytes
    depth_heading: str = "depth"
    age_heading: str = ""


def from_ages(depths: list[str], ages: Numbers) -> Ensemble:
    """To a hundredth of a year, as Bacon gives its own summary."""
    line = "%s" + ",%.2f" * ages.shape[1] + "\n"
    lines = ((line % (depth, *row.tolist())).encode() for depth, row in zip(depths, ages, strict=True))
    return Ensemble(depths, ages, b"".join(lines))


def from_matrix(rows: Iterable[list[str]], separator: str) -> Ensemble:
    """The values stay as written. Raises ValueError with the line."""
    filled: Iterator[tuple[int, list[str]]] = (
        (n, row) for n, row in enumerate(rows, 1) if any(map(str.strip, row))
    )
    sample = [*islice(filled, _SAMPLE_ROWS)]
    top = next((at for at, (_, row) in enumerate(sample) if _is_values(row)), None)
    if top is None:
        raise ValueError("it is no matrix of a depth and two or more ages in each row")
    header, sample = sample[top - 1][1] if top else [], sample[top:]
    width = max(
        at + 1 for row in (header, *(row for _, row in sample)) for at, cell in enumerate(row) if cell.strip()
    )
    header = [""] * (width == len(header) + 1) + header  # R writes no heading over its row names.
    has_commas = writes_decimal_comma((cell for _, row in sample for cell in row[:30]), separator)
    depth, first = _depth_place(
        header, [_numbers(n, row[:width], has_commas)[1] for n, row in sample if len(row) >= width]
    )
    depths, ages = [], []
    lines: list[bytes] = []
    for number, row in chain(sample, filled):
        if len(row) < width or any(map(str.strip, row[width:])):
            raise ValueError(f"line {number} has {len(row)} cells, where the others have {width}")
        if width * len(lines) > limits.TABLE_CELLS:
            raise ValueError(f"it is over the limit of {limits.TABLE_CELLS:,} cells")
        cells, numbers = _numbers(
            number, [row[depth], *row[first:depth], *row[max(depth + 1, first) : width]], has_commas
        )
        if np.isnan(numbers[0]):
            raise ValueError(f"line {number} has no depth")
        depths.append(cells[0].strip())
        ages.append(numbers[1:])
        lines.append(f"{','.join(cells).replace(' ', '')}\n".encode())
    headings = [*header, *[""] * width]
    found = Ensemble(depths, np.array(ages), b"".join(lines), headings[depth] or "depth", headings[width - 2])
    _refuse_unless_ages(found)
    return found


def _is_values(row: list[str]) -> bool:
    """Not a header, which may number the members."""
    numbers = [cell.strip() for cell in row[1:40] if looks_like_number(cell.strip())]
    counts = ([*map(str, range(start, start + len(numbers)))] for start in (0, 1))
    is_header = _DEPTH.search(row[0]) or (numbers in counts and not looks_like_number(row[0].strip()))
    return len(numbers) >= 2 and not is_header


def _numbers(line: int, cells: list[str], has_commas: bool) -> tuple[list[str], Numbers]:
    cells = [cell.replace(",", ".") for cell in cells] if has_commas else cells
    try:
        return cells, np.array(cells, dtype=float)
    except ValueError:
        cells = ["NaN" if is_missing(cell.strip() or "-") else cell for cell in cells]
    try:
        return cells, np.array(cells, dtype=float)
    except ValueError as error:
        raise ValueError(
            f"line {line} holds {str(error).partition(': ')[2][:40]}, which is no number"
        ) from None


def _depth_place(header: list[str], sample: list[Numbers]) -> tuple[int, int]:
    """Where the depth stands, and the first column that is no row name."""
    first = int(bool(header) and not header[0].strip())
    if named := [at for at, heading in enumerate(header) if _DEPTH.search(heading)]:
        return named[0], first
    rows = np.array(sample)[:, first:]
    middle = rows[:, 1:-1]
    spread = np.nanstd(middle, axis=1) + 1e-9
    left, right = (np.nanmax(np.abs(rows[:, end] - np.nanmean(middle, axis=1)) / spread) for end in (0, -1))
    is_even = len(rows) > 3 and np.ptp(np.diff(rows[:, 0])) < 1e-9
    if max(left, right) < 5 and middle.shape[1] > 10 and not is_even:
        raise ValueError("it has no column of depths; add one, headed depth")
    return (first if left >= right or is_even or middle.shape[1] <= 10 else len(sample[0]) - 1), first


def _refuse_unless_ages(found: Ensemble) -> None:
    order = np.argsort(np.array(found.depths, dtype=float))
    steps = np.diff(np.ma.masked_invalid(found.ages[order]).mean(axis=1).compressed())
    if len(found.depths) < 2 or abs(steps.sum()) < 0.7 * np.abs(steps).sum():
        raise ValueError(
            "its ages do not grow with depth; give a row for each depth and a column for each member"
        )
