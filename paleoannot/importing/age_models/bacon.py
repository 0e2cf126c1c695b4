"""A Bacon ensemble from its draws. The sections' thickness is in no file, so the run's medians find it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import floor

import numpy as np
from numpy.typing import NDArray

from paleoannot.tables.numbers import plain_number

Numbers = NDArray[np.float64]

TOLERANCE = 0.01  # Of the span of the ages.
WORST = 0.02  # At one depth, since people keep only some of the draws from which the medians came.
_ROUND = [step * 10.0**power for power in range(-2, 4) for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 7.5, 8, 9)]
_AT_HIATUS = 1e-4  # Bacon adds a depth just past a hiatus, and gives it the age above.
_TRIED_MEMBERS = 500
_MOST_SLUMP_READINGS = 40


@dataclass(frozen=True)
class Layout:
    top: float
    thickness: float
    slumps: tuple[float, ...] = ()  # Tops and bottoms, in turn.
    hiatuses: tuple[float, ...] = ()  # With the slumps taken out.


@dataclass(frozen=True)
class Control:
    """What the .bacon file states."""

    top: float
    bottom: float
    hiatuses: tuple[float, ...]
    is_exact: bool  # Whether `bottom` is the last section's edge, as it is in runs that give a seed.


def read_control(text: str) -> Control | None:
    line = re.search(r"(?m)^Bacon 0: *FixT,(.*);", text)
    numbers = [n for each in (line[1].split(",") if line else []) if (n := plain_number(each)) is not None]
    if len(numbers) < 11:
        return None
    hiatuses = tuple(map(float, re.findall(r"(?m)^Hiatus \d+: *(-?\d+\.?\d*)", text)))
    return Control(numbers[9], numbers[10], hiatuses, len(numbers) > 11)


def read_draws(lines: Sequence[str]) -> Numbers:
    """The top age and the rates of each member. Raises ValueError with the line."""
    rows: list[Numbers] = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                rows.append(np.array(line.split(), dtype=float))
            except ValueError:
                raise ValueError(f"line {number} holds something that is no number") from None
            if len(rows[-1]) != len(rows[0]) or not np.isfinite(rows[-1][:-2]).all():
                raise ValueError(f"line {number} does not have the {len(rows[0])} numbers of the first line")
    return np.array(rows)[:, :-2]


def ages_at(draws: Numbers, layout: Layout, depths: Numbers) -> Numbers:
    """A row for each depth and a column for each member."""
    rates, last = draws[:, 1:], draws.shape[1] - 2
    edges = draws[:, :1] + layout.thickness * np.cumsum(np.pad(rates, ((0, 0), (1, 0))), axis=1)
    offsets = depths - layout.top
    for top, bottom in zip(layout.slumps[::2], layout.slumps[1::2], strict=True):
        offsets = offsets - (depths.clip(top, bottom) - top)
    sections = (offsets // layout.thickness).clip(0, last).astype(int)
    # A hiatus takes up its section's time, so the rates of the sections on either side run on to it.
    for hiatus in layout.hiatuses:
        is_inside = sections == (hiatus - layout.top) // layout.thickness
        sections = (sections + is_inside * np.where(offsets > hiatus - layout.top + _AT_HIATUS, 1, -1)).clip(
            0, last
        )
    ages: Numbers = rates[:, sections] * (offsets - sections * layout.thickness)
    ages += edges[:, sections]
    return ages.T


def misfit(draws: Numbers, layout: Layout, depths: Numbers, medians: Numbers) -> Numbers:
    """Each depth's distance from the run's own medians, as a share of their span."""
    ours = np.median(ages_at(draws, layout, depths), axis=1)
    shares: Numbers = np.abs(ours - medians) / (np.ptp(medians) or 1)
    return shares


def thicknesses(length: float, sections: int) -> list[float]:
    """Those that a person may have chosen to cut `length` into so many sections, round ones first."""
    least, most = length / (sections + 1), length / max(sections - 2, 1)
    exact = [length / sections, length / max(sections - 1, 1)]
    return [*dict.fromkeys(round(t, 6) for t in (*_ROUND, *exact) if 0 < least <= t <= most)]


def fitting_layout(
    draws: Numbers,
    depths: Numbers,
    medians: Numbers,
    control: Control | None,
    slumps: str,
    thickness: float = 0,
) -> tuple[Layout, Numbers]:
    """The layout that best gives the medians, and its misfit."""
    start = Layout(control.top, 0, (), control.hiatuses) if control else Layout(float(depths.min()), 0)
    layouts = []
    for reading in [
        *islice(slump_readings(slumps, start.top, float(depths.max())), _MOST_SLUMP_READINGS)
    ] or [()]:
        length = control.bottom - control.top if control else np.ptp(depths) - sum(np.diff(reading)[::2])
        tried = [thickness] if thickness else thicknesses(float(length), draws.shape[1] - 1) or [1.0]
        layouts += [replace(start, thickness=each, slumps=reading) for each in tried]
    if not (control and control.is_exact):  # Older versions start their sections at a whole depth.
        layouts += [replace(each, top=floor(each.top)) for each in layouts if each.top % 1]
    some, step = draws[:: max(len(draws) // _TRIED_MEMBERS, 1)], max(len(depths) // 200, 1)
    best = min(layouts, key=lambda layout: misfit(some, layout, depths[::step], medians[::step]).max())
    return best, misfit(draws, best, depths, medians)


def slump_readings(text: str, top: float, bottom: float) -> Iterator[tuple[float, ...]]:
    """Bacon writes the slumps' depths with nothing between them, so 40189 may be 40 and 189."""

    def rising(rest: str, above: float) -> Iterator[tuple[float, ...]]:
        if not (rest := rest.lstrip()):
            yield ()
        for size in range(1, min(len(rest), 8) + 1):
            if (
                re.fullmatch(r"(0|[1-9]\d*)(\.\d*[1-9])?", rest[:size])
                and above <= float(rest[:size]) <= bottom
            ):
                yield from (
                    (float(rest[:size]), *more) for more in rising(rest[size:], float(rest[:size]) + 1e-9)
                )

    return (reading for reading in rising(text[:120], top) if len(reading) % 2 == 0)
