"""Lines, points and bands in braille dots, with labelled axes."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paleoannot.columns.series import short_number
from paleoannot.ui.content import INK, MUTED, RULE, Lines, line

Floats = NDArray[np.float64]
Dots = NDArray[np.bool_]
Mark = tuple[str, str]  # A sign and its style.

_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # By row and column within a cell.
_LEAST_WIDTH = 16
_ROWS_A_LABEL = 4
_DENSE = 3  # Values to a column of dots, above which a line would be a smear.


class Trace(NamedTuple):
    """A band lies between `ys` and `upper`. Later traces are drawn over earlier ones."""

    xs: ArrayLike
    ys: ArrayLike
    kind: Literal["line", "points", "marks", "band"] = "line"
    style: str = INK
    upper: ArrayLike | None = None
    sign: str = "●"  # Of its marks.


def plot(traces: Sequence[Trace], width: int, height: int, axis: str = "", downward: bool = False) -> Lines:
    """`height` lines, of which the last names the x `axis`; none if there is nothing to draw."""
    drawn = [(trace, values) for trace in traces if (values := _values(trace)).size]
    if height < 3 or width < _LEAST_WIDTH or sum(values.shape[1] for _, values in drawn) < 2:
        return []
    xs, ys = (np.concatenate([values[part].ravel() for _, values in drawn]) for part in (0, slice(1, 3)))
    left, right = float(xs.min()), float(xs.max())
    top, bottom = sorted((float(ys.min()), float(ys.max())), reverse=not downward)
    rows = height - 1
    ticks = {round(share * (rows - 1)) for share in np.linspace(0, 1, max(rows // _ROWS_A_LABEL + 1, 2))}
    labels = {row: short_number(_between(top, bottom, row / (rows - 1))) for row in ticks}
    margin = max(map(len, labels.values()))
    cells = max(width - margin - 1, 2)
    layers, marks = [], dict[tuple[int, int], Mark]()
    for trace, values in drawn:
        across, down = _scaled(values[0], left, right, 2 * cells), _scaled(values[1:], top, bottom, 4 * rows)
        if trace.kind == "marks":
            marks |= {
                (round(y) // 4, round(x) // 2): (trace.sign, trace.style)
                for x, y in zip(across, down[0], strict=True)
            }
        layers += _layers(trace, across, down, (4 * rows, 2 * cells))
    body = [
        line((f"{labels.get(row, ''):>{margin}}", MUTED), ("┤" if row in labels else "│", RULE), dots)
        for row, dots in enumerate(braille(layers, marks))
    ]
    return [*body, line(" " * (margin + 1), (_axis(left, right, axis, cells), MUTED))]


def braille(layers: Sequence[tuple[Dots, str]], marks: Mapping[tuple[int, int], Mark]) -> Lines:
    """Grids of dots, four to a line and two to a cell. A cell shows only the last layer that is in it.

    `marks` are by line and cell.
    """
    rows, cells = layers[0][0].shape[0] // 4, layers[0][0].shape[1] // 2
    codes, owners = np.zeros((rows, cells), dtype=int), np.zeros((rows, cells), dtype=int)
    for number, (dots, _) in enumerate(layers):
        own = np.einsum("ayxb,yb->ax", dots.reshape(rows, 4, cells, 2), _DOTS)
        codes, owners = np.where(own, own + 0x2800, codes), np.where(own, number, owners)
    names = [*(style for _, style in layers), *dict.fromkeys(style for _, style in marks.values())]
    for place, (sign, style) in marks.items():
        codes[place], owners[place] = ord(sign), names.index(style)
    lines = []
    for row, styles in zip(np.where(codes, codes, 32).tolist(), owners.tolist(), strict=True):
        text, parts, done = "".join(map(chr, row)), [], 0
        for number, run in groupby(styles):
            parts.append((text[done : (done := done + len([*run]))], names[number]))
        lines.append(line(*parts))
    return lines


def _values(trace: Trace) -> Floats:
    """[x, y or upper y; point], in the order of x."""
    parts = [
        np.asarray(each, dtype=np.float64) for each in (trace.xs, trace.ys, trace.upper) if each is not None
    ]
    values = np.array([each[: min(map(len, parts))] for each in parts])
    values = values.compress(np.isfinite(values).all(axis=0), axis=1)
    return values[:, np.argsort(values[0], kind="stable")]


def _between(first: float, last: float, share: float) -> float:
    return first * (1 - share) + last * share


def _scaled(values: Floats, first: float, last: float, steps: int) -> Floats:
    span = last / 2 - first / 2  # Halved, so that no span overflows.
    return ((values / 2 - first / 2) / span if span else np.full_like(values, 0.5)) * (steps - 1)


def _layers(trace: Trace, across: Floats, down: Floats, shape: tuple[int, int]) -> list[tuple[Dots, str]]:
    columns, rows = np.rint(across).astype(int), np.arange(shape[0])[:, None]
    dots = np.zeros(shape, dtype=bool)
    span = np.arange(columns[0], columns[-1] + 1)
    if trace.kind in ("points", "marks"):
        dots[np.rint(down[0]).astype(int), columns] = True
        return [(dots, trace.style)]
    if trace.kind == "band":
        edges = np.rint([np.interp(span, across, each) for each in down])
        dots[:, span] = (edges.min(0) <= rows) & (rows <= edges.max(0))
        return [(dots, trace.style)]
    behind, heights = [], down[0]
    if len(across) > _DENSE * len(span):  # The mean of each column of dots, over its values in grey.
        behind = _layers(trace._replace(kind="points", style=RULE), across, down, shape)
        filled, places, counts = np.unique(columns, return_inverse=True, return_counts=True)
        across, heights = filled.astype(np.float64), np.bincount(places, heights) / counts
        columns = filled
    sides = np.interp([span - 0.5, span + 0.5], across, heights)
    least, most = sides.min(0), sides.max(0)
    np.minimum.at(least, columns - span[0], heights)
    np.maximum.at(most, columns - span[0], heights)
    dots[:, span] = (np.rint(least) <= rows) & (rows <= np.maximum(np.rint(most) - 1, np.rint(least)))
    return [*behind, (dots, trace.style)]


def _axis(left: float, right: float, name: str, cells: int) -> str:
    """Its ends, and its name between them."""
    low, high = short_number(left), short_number(right)
    room = cells - len(low) - len(high) - 2
    return f"{low} {name[: max(room, 0)].center(room)} {high}"
