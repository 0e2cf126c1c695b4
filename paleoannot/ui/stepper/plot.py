"""A column against its age or depth, in braille dots."""

from functools import lru_cache

from textual.content import Content

from paleoannot.curation.series import short_number
from paleoannot.lipd import Column
from paleoannot.ui.content import MUTED, line, spread

_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # By row and column within a cell.
_MOST_POINTS = 4000


def plot(column: Column, axis: Column | None, width: int, height: int) -> list[Content]:
    """`height` lines, the last of which names the axis; none if there is nothing to draw."""
    points = _points(column, axis)
    if len(points) < 2 or height < 2 or width < 24:
        return []
    xs, ys = zip(*points, strict=True)
    labels = {height - 2: short_number(min(ys)), 0: short_number(max(ys))}
    margin = max(map(len, labels.values()))
    canvas = _canvas(points, width - margin - 1, height - 1)
    rows = [
        line(
            (f"{labels.get(row, ''):>{margin}}{'┤' if row in labels else '│'}", MUTED),
            (dots, "$text-primary"),
        )
        for row, dots in enumerate(canvas)
    ]
    name = f"{axis.name} {axis.get('units')}".strip() if axis else "row"
    low, high = short_number(min(xs)), short_number(max(xs))
    middle = f" {name} ".center(width - margin - len(low) - len(high) - 3, "─")
    return [*rows, spread(line((f"{' ' * margin} {low} {middle}", MUTED)), line((high, MUTED)), width)]


@lru_cache(maxsize=8)
def _points(column: Column, axis: Column | None) -> tuple[tuple[float, float], ...]:
    ys = column.numbers()
    xs = axis.numbers() if axis else range(1, len(ys) + 1)
    points = [(x, y) for x, y in zip(xs, ys, strict=False) if x == x and y == y]
    if len(points) <= _MOST_POINTS:
        return tuple(points)
    # Thinning keeps each stretch's extremes, since an outlier is what a curator looks for.
    stretch = 2 * len(points) // _MOST_POINTS + 1
    parts = (points[start : start + stretch] for start in range(0, len(points), stretch))
    thinned = (pick(part, key=lambda point: point[1]) for part in parts for pick in (min, max))
    return (points[0], *thinned, points[-1])


@lru_cache(maxsize=8)
def _canvas(points: tuple[tuple[float, float], ...], width: int, height: int) -> list[str]:
    xs, ys = zip(*points, strict=True)
    cells = [[0] * width for _ in range(height)]
    for x, y in set(zip(_scaled(xs, 2 * width), _scaled(ys, 4 * height), strict=True)):
        row = 4 * height - 1 - y
        cells[row // 4][x // 2] |= _DOTS[row % 4][x % 2]
    return ["".join(chr(0x2800 + dots) if dots else " " for dots in row) for row in cells]


def _scaled(values: tuple[float, ...], steps: int) -> list[int]:
    low, span = min(values) / 2, max(values) / 2 - min(values) / 2  # Halved, so that no span overflows.
    return [round((value / 2 - low) / span * (steps - 1)) if span else steps // 2 for value in values]
