"""Whether one series is another at other ages: interpolated, averaged, or with rows left out."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from paleoannot.checks.duplicates.matching import bits_in
from paleoannot.checks.duplicates.series import Numbers, Series

_MOST_UNEXPLAINED = 0.05  # Of the variance of the steps.
_LEAST_BITS = 10
_FEWEST_VALUES = 12
_MOST_SERIES = 6
_FEWEST_THINNED = 20
# How many of the longer series' values may equal a given one by chance, for each value of the shorter.
_MOST_CHANCE_MATCHES = 0.15


class Resampled(NamedTuple):
    first: Series
    second: Series
    length: int
    is_thinned: bool = False  # One has some of the other's values, in their order, whatever the ages.


def resampled(firsts: Sequence[Series], seconds: Sequence[Series]) -> Resampled | None:
    for first, second in product(firsts[:_MOST_SERIES], seconds[:_MOST_SERIES]):
        # Resampling keeps the units, so this passes over most pairs quickly.
        if abs(first.mean - second.mean) > 2 * max(first.spread, second.spread):
            continue
        for source, target in ((first, second), (second, first)):
            for made, values in _resamplings(source, target):
                steps, left = np.diff(made), np.diff(made - values)
                if left @ left < _MOST_UNEXPLAINED * (steps @ steps):
                    resolution = max(
                        float((made - values).std()), target.step * target.spread / math.sqrt(12)
                    )
                    if bits_in(values, resolution) >= _LEAST_BITS:
                        return Resampled(first, second, len(values))
            if _is_thinned(source, target):
                return Resampled(first, second, len(target.scores), is_thinned=True)
    return None


def _is_thinned(source: Series, target: Series) -> bool:
    if not _FEWEST_THINNED <= len(target.scores) < len(source.scores):
        return False
    wanted = (target.scores.astype(float) * target.spread + target.mean - source.mean) / source.spread
    levels, held, counts = np.unique(source.scores, return_inverse=True, return_counts=True)
    nearest = np.searchsorted((levels[:-1] + levels[1:]) / 2, wanted)
    if np.abs(levels[nearest] - wanted).max() > 1e-5 or len(np.unique(nearest)) < _FEWEST_THINNED:
        return False
    if (counts[nearest] - 1).mean() > _MOST_CHANCE_MATCHES * len(wanted):
        return False
    ways = iter(held.tolist()), iter(held[::-1].tolist())
    return any(all(level in rest for level in nearest.tolist()) for rest in ways)


def _resamplings(source: Series, target: Series) -> Iterator[tuple[Numbers, Numbers]]:
    """What the source would give at the target's ages, beside what the target has."""
    (ages, values), (wanted, found) = _by_age(source), _by_age(target)
    if len(ages) < _FEWEST_VALUES:
        return
    is_covered = (ages[0] <= wanted) & (wanted <= ages[-1])
    wanted, found = wanted[is_covered], found[is_covered]
    if len(wanted) < _FEWEST_VALUES:
        return
    yield np.interp(wanted, ages, values), found
    if len(ages) > 2 * len(wanted):
        middles, sums = (wanted[:-1] + wanted[1:]) / 2, np.r_[0, np.cumsum(values)]
        # A mean may be dated by the start, the middle or the end of its interval.
        for edges, means in ((middles, found[1:-1]), (wanted, found[:-1]), (wanted, found[1:])):
            rows = np.searchsorted(ages, edges, "right")
            has_rows = np.diff(rows) > 0
            yield np.diff(sums[rows])[has_rows] / np.diff(rows)[has_rows], means[has_rows]


def _by_age(series: Series) -> tuple[Numbers, Numbers]:
    ages = np.empty(0) if series.ages is None else series.ages[: len(series.scores)].astype(float)
    order = np.argsort(ages, kind="stable")[: np.count_nonzero(ages == ages)]
    return ages[order], series.scores[order].astype(float) * series.spread + series.mean
