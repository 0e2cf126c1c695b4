"""A selection on the map, and how much of time it covers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from paleoannot.checks.globe import Point, is_land
from paleoannot.columns.time_span import Span
from paleoannot.compilation.coverage import coverage
from paleoannot.ui.content import INK, MUTED, RULE, WARNING, Lines, line, spread
from paleoannot.ui.plot import Dots, braille

_BARS = " ▁▂▃▄▅▆▇█"


def site_map(sites: frozenset[Point], here: Point | None, width: int, height: int) -> Lines:
    """In the middle of the room, as large as fits."""
    if (rows := min(height, round(width / 4))) < 3:
        return []
    cells = min(width, rows * 5)
    marks = dict.fromkeys(_cells(sites, rows, cells), ("●", INK))
    marks |= {_cell(here, rows, cells): ("◆", WARNING)} if here else {}
    return [line(" " * ((width - cells) // 2), each) for each in braille([(_land(rows, cells), RULE)], marks)]


@lru_cache(maxsize=1)
def _cells(sites: frozenset[Point], rows: int, cells: int) -> set[tuple[int, int]]:
    return {_cell(site, rows, cells) for site in sites}


def _cell(site: Point, rows: int, cells: int) -> tuple[int, int]:
    return min(int((90 - site.latitude) / 180 * rows), rows - 1), int(
        (site.longitude + 180) % 360 / 360 * cells
    )


@lru_cache(maxsize=4)
def _land(rows: int, cells: int) -> Dots:
    norths = [90 - (y + 0.5) * 45 / rows for y in range(4 * rows)]
    easts = [(x + 0.5) * 180 / cells - 180 for x in range(2 * cells)]
    return np.array([[is_land(north, east) for east in easts] for north in norths])


def time_bars(spans: Sequence[Span], width: int, height: int) -> Lines:
    """How many records there are at each time, from old to young."""
    if not spans or height < 2 or width < 12:
        return [line(("None has a known span of time.", MUTED))]
    margin = len(f"{len(spans):,}")
    found = coverage(spans, width - margin - 1)
    most, rows = max(max(found.counts), 1), height - 1
    eighths = [-(-count * rows * 8 // most) for count in found.counts]
    lines = [
        line(
            (f"{f'{most:,}' if row == rows - 1 else '':>{margin}} ", MUTED),
            ("".join(_BARS[max(min(each - 8 * row, 8), 0)] for each in eighths), INK),
        )
        for row in reversed(range(rows))
    ]
    oldest, youngest = (f"{round(each):,}" for each in (found.oldest, found.youngest))
    return [*lines, spread((f"{'':{margin}} {oldest}", MUTED), (f"{youngest} yr BP", MUTED), width)]
