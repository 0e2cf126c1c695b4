"""A column's values, summed up as a few words."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paleoannot.ranking.words import stems

_MOST_ROWS = 600
_TEXT_CELLS = 12
_DECIMALS = 10.0 ** np.arange(5)[:, None]


class Values(NamedTuple):
    traits: tuple[str, ...] = ()
    median: float = math.nan
    step: float = 0.0
    """The usual gap between one row and the next."""


def magnitude(number: float, steps_per_decade: int) -> str:
    """The bin of a number on a signed logarithmic scale."""
    if number == 0:
        return "0"
    return f"{'-' if number < 0 else '+'}e{math.floor(math.log10(abs(number)) * steps_per_decade)}"


def summarise(numbers: ArrayLike, cells: Callable[[], Iterable[str]]) -> Values:
    every = np.asarray(numbers, dtype=np.float64)
    # The bound leaves out NaN and infinity, and keeps squares finite.
    present = every[np.abs(every) < 1e100]
    if not (count := len(present)):
        return Values(tuple(dict.fromkeys(_text_traits(cells()))))
    start, ordered = present[:_MOST_ROWS], np.sort(present)
    gaps = np.sort(start[1:] - start[:-1])
    step = float(np.sort(np.abs(gaps))[len(gaps) // 2]) if len(gaps) else 0.0
    mean = float(present.sum()) / count
    deviation = math.sqrt(float((present - mean) @ (present - mean)) / count)
    low, median, high = float(ordered[0]), float(ordered[count // 2]), float(ordered[-1])
    scaled = start[:20] * _DECIMALS
    traits = (
        f"rows {magnitude(count, 2)}",
        f"filled {count * 3 // len(every)}",
        f"distinct {magnitude(min(int(np.count_nonzero(ordered[1:] != ordered[:-1])) + 1, 30), 3)}",
        f"decimals {np.count_nonzero(np.abs(scaled - np.rint(scaled)).max(axis=1) > 1e-6)}",
        *_spread(low, median, high, mean, deviation),
        *_course(gaps, step, deviation),
    )
    return Values(traits, median, step)


def _spread(low: float, median: float, high: float, mean: float, deviation: float) -> Iterator[str]:
    for name, number in (("low", low), ("median", median), ("high", high)):
        yield from (f"{name}/{steps} {magnitude(number, steps)}" for steps in (1, 3, 9))
    yield from (f"deviation/{steps} {magnitude(deviation, steps)}" for steps in (1, 3))
    yield from (f"range/{steps} {magnitude(low, steps)} {magnitude(high, steps)}" for steps in (1, 2))
    if deviation:
        yield f"centre {magnitude(round(mean / deviation, 1), 2)}"
    if 1800 <= high <= 2030:
        yield "ends in recent years"
    if -75 <= low < 0 < 300 < high:
        yield "starts just after 1950"


def _course(sorted_gaps: NDArray[np.float64], step: float, deviation: float) -> Iterator[str]:
    odd = len(sorted_gaps) // 20
    if not deviation or not len(sorted_gaps):
        yield "constant"
    elif sorted_gaps[odd] >= 0 or sorted_gaps[-1 - odd] <= 0:
        yield "rising" if sorted_gaps[odd] >= 0 else "falling"
        yield f"step {magnitude(step, 2)}"
    else:
        yield f"roughness {magnitude(round(step / deviation, 2), 3)}"


def _text_traits(cells: Iterable[str]) -> Iterator[str]:
    yield "no numbers"
    for cell in dict.fromkeys(islice(cells, _TEXT_CELLS)):
        yield "shape " + re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell[:20]))[:6]
        yield from (f"says {stem}" for stem in stems(cell)[:4] if stem.isalpha())
