"""A column's values in the form that comparing needs, small enough to keep for thousands of files."""

import math
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Values = NDArray[np.float32]

WINDOW = 25  # How many values in a row make one key.
FEWEST_VALUES = 5
_FEWEST_FOR_KEY = 10
_KEY_BITS = 48
_KEYS_A_SERIES = 64
_MOST_SERIES = 200
_MOST_VALUES = 50_000  # Of one series.
_MOST_VALUES_A_FILE = 400_000


class Series(NamedTuple):
    column: str
    name: str
    scores: Values  # The numbers in row order, less their mean and over their spread.
    mean: float
    spread: float
    step: float  # The least difference between two scores, which shows how far they were rounded.
    ages: Values | None  # In years BP.
    keys: NDArray[np.uint64]
    key_rows: NDArray[np.int32]  # Where the window of each key starts.


def longest(series: Iterable[Series | None]) -> list[Series]:
    """As many as are worth keeping of one file, longest first."""
    found = sorted(
        filter(None, series), key=lambda each: -np.count_nonzero(each.scores[1:] != each.scores[:-1])
    )
    sizes = accumulate(len(each.scores) for each in found[:_MOST_SERIES])
    return found[: sum(size <= _MOST_VALUES_A_FILE for size in sizes)]


def as_series(column: str, name: str, numbers: Numbers, ages: Values | None) -> Series | None:
    """None if the numbers could not tell one record from another."""
    has_value = np.abs(numbers) < 1e100
    values = numbers[has_value][:_MOST_VALUES]
    if len(values) < FEWEST_VALUES:
        return None
    steps = values[1:] - values[:-1]
    # What only rises or only falls is an axis, whatever its name.
    if steps.min() >= 0 or steps.max() <= 0:
        return None
    mean = float(values.sum()) / len(values)
    centred = values - mean
    if not (spread := math.sqrt(centred @ centred / len(values))):
        return None
    scores = (centred / spread).astype(np.float32)
    if ages is not None and len(values) < len(numbers):
        ages = ages[has_value] if len(ages) == len(has_value) else None
    ordered = np.sort(scores)
    gaps = ordered[1:] - ordered[:-1]
    step = float(gaps[gaps > 1e-5].min(initial=gaps.max()))
    return Series(column, name, scores, mean, spread, step, ages, *_keys(scores))


def windows_of(values: Values, length: int) -> Values:
    """As numpy's sliding_window_view, whose checks take longer than all that is done with a short series."""
    return np.ndarray((len(values) - length + 1, length), values.dtype, values, 0, values.strides * 2)


@cache
def _directions() -> Values:
    """Fixed directions in the space of a window's steps: half that a reversal keeps, half that it negates."""
    half = np.random.RandomState(0).standard_normal(((WINDOW - 1) // 2, _KEY_BITS))
    whole = np.vstack([half, half[::-1] * np.repeat([1, -1], _KEY_BITS // 2)]).astype(np.float32)
    # Some are given twice, so that each half fills 32 bits.
    return whole[:, [np.arange(32) % (_KEY_BITS // 2) + start for start in (0, _KEY_BITS // 2)]].reshape(
        -1, 64
    )


def _keys(scores: Values) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """Each window's shape as bits, which rescaling and reversing keep, and rounding often does.

    Only the smallest keys are kept, so that two copies keep the same ones, wherever each was cut.
    """
    if len(scores) < WINDOW:  # Too short for a window, so only a whole copy will share its key.
        orders = (np.argsort(each, kind="stable").tobytes() for each in (scores, scores[::-1]))
        whole = [min(map(zlib.crc32, orders))] * (len(scores) >= _FEWEST_FOR_KEY)
        return np.array(whole, np.uint64), np.zeros(len(whole), np.int32)
    steps = scores[1:] - scores[:-1]
    # Flat or evenly sloping stretches look alike in any record.
    turns = np.zeros(len(steps), np.intp)
    (np.abs(steps[1:] - steps[:-1]) > 1e-4).cumsum(out=turns[1:])
    [rows] = (turns[WINDOW - 2 :] - turns[: 2 - WINDOW] >= WINDOW // 2).nonzero()
    sides = np.packbits(windows_of(steps, WINDOW - 1)[rows] @ _directions() > 0).view(np.uint32)
    # Turning a series over negates all the bits, and reversing it half of them.
    halves = sides ^ (sides & 1) * np.uint32(0xFFFFFFFF)
    keys, first = np.unique(halves.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15), return_index=True)
    return keys[:_KEYS_A_SERIES].copy(), rows[first[:_KEYS_A_SERIES]].astype(np.int32)
