"""A file's series, as the few whole numbers from which the page draws them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paleoannot import names
from paleoannot.columns.series import axes_of
from paleoannot.columns.time_span import time_axis
from paleoannot.lipd import Column, Table

STEPS = 999  # A plot's points are whole numbers up to this.
_FEWEST_POINTS, _MOST_POINTS = 40, 800

Numbers = NDArray[np.float64]


def plots_of(records: list[Column], points: int) -> list[dict[str, Any]]:
    """One for each column, those with an interpretation first. They share `points` between them."""
    most = min(max(points // max(len(records), 1), _FEWEST_POINTS), _MOST_POINTS)
    axes = {table: [*_axes(table)] for table in {column.table for column in records}}
    labels = Counter(map(_label, records))
    return [
        {
            "title": f"{column.id}  {_label(column)}",
            "about": _about(column) if labels[_label(column)] > 1 else "",
        }
        | _line(column, axes[column.table], most)
        for column in sorted(records, key=lambda column: not column.get(names.VARIABLE))
    ]


def _axes(table: Table) -> Iterator[Column]:
    if found := time_axis(table):
        yield found.column
    yield from axes_of(table)


def _label(column: Column) -> str:
    units = column.get(names.UNITS)
    return f"{column.name} ({units})" if units else column.name


def _about(column: Column) -> str:
    """What tells a plot from others with its title."""
    header = column.header if column.header != column.name else ""
    fields = (names.SEASON, names.DETAIL, "sensorSpecies", "description")
    return " · ".join(dict.fromkeys(filter(None, (*map(column.get, fields), header, column.table.name))))


def _line(column: Column, axes: list[Column], most: int) -> dict[str, Any]:
    values = np.asarray(column.number_buffer)
    for axis in (*axes, None):
        places = np.asarray(axis.number_buffer) if axis else np.arange(1.0, len(values) + 1)
        size = min(len(places), len(values))
        if (rows := np.flatnonzero(np.isfinite(places[:size]) & np.isfinite(values[:size]))).size:
            break
    else:
        return {}
    # Values at one age stay in the file's order, which runs the other way if its ages fall.
    rows = rows[::-1] if places[rows[0]] > places[rows[-1]] else rows
    rows = rows[np.argsort(places[rows], kind="stable")]
    kept = rows[_extremes(values[rows], most)]
    xs, ys = places[kept], values[kept]
    return {
        "axis": _label(axis) if axis else "row",
        "count": len(rows),
        "range": [float(each) for each in (xs[0], xs[-1], ys.min(), ys.max())],
        "x": np.diff(_as_steps(xs), prepend=0).tolist(),
        "y": _as_steps(ys).tolist(),
    }


def _extremes(values: Numbers, most: int) -> NDArray[np.intp]:
    """The ends, and the lowest and highest of each run of values, so that an outlier still shows."""
    if len(values) <= most:
        return np.arange(len(values))
    size = -(-len(values) // (most // 2))
    runs = np.append(values, [values[-1]] * (-len(values) % size)).reshape(-1, size)
    starts = np.arange(0, len(values), size)
    return np.unique([0, len(values) - 1, *(starts + runs.argmin(1)), *(starts + runs.argmax(1))])


def _as_steps(numbers: Numbers) -> NDArray[np.int64]:
    low, high = numbers.min() / 2, numbers.max() / 2  # Halved, so that the difference cannot overflow.
    shares = (numbers / 2 - low) / (high - low) if high > low else np.full(len(numbers), 0.5)
    steps: NDArray[np.int64] = np.rint(shares * STEPS).astype(np.int64)
    return steps
