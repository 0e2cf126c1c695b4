"""What a column's values look like."""

from collections.abc import Sequence
from itertools import filterfalse
from math import isnan
from operator import gt, lt
from typing import Literal, NamedTuple

Kind = Literal["unknown", "empty", "ids", "text", "flags", "row numbers", "numbers"]
"""Ids are short texts that seldom repeat, and flags are yes and no. Values that were not read are unknown."""

_FLAGS = frozenset(["y", "n", "yes", "no", "true", "false", "t", "f", "x", "*"])
_SAMPLE = 400


class Shape(NamedTuple):
    kind: Kind = "unknown"
    filled: int = 0
    low: float = 0.0
    high: float = 0.0
    median: float = 0.0
    are_whole: bool = False
    trend: int = 0  # 1 if the numbers nearly always rise down the table, and -1 if they fall.
    has_text: bool = False
    mean: float = 0.0  # Over all rows, with a gap as zero.

    @property
    def has_numbers(self) -> bool:
        return self.kind in ("numbers", "row numbers")


def shape_of(numbers: Sequence[float], texts: Sequence[str] = ()) -> Shape:
    """`numbers` may hold NaN. `texts` are the cells that are neither numbers nor missing."""
    known = [*filterfalse(isnan, numbers)]
    if len(texts) > len(known):
        return Shape(_kind_of_text(texts[:_SAMPLE]), len(known) + len(texts), has_text=True)
    if not known:
        return Shape("empty")
    sample = known[:: len(known) // _SAMPLE + 1]
    rises, falls = (sum(map(order, sample, sample[1:])) for order in (lt, gt))
    is_steady = rises + falls > max(1, len(sample) / 2) and min(rises, falls) <= len(sample) / 20
    low, high, are_whole = min(known), max(known), all(number % 1 == 0 for number in sample)
    is_numbering = are_whole and len(known) > 3 and not falls and low in (0, 1)
    return Shape(
        "row numbers" if is_numbering and len(known) == high - low + 1 else "numbers",
        len(known) + len(texts),
        low,
        high,
        sorted(sample)[len(sample) // 2],
        are_whole,
        (1 if rises > falls else -1) if is_steady else 0,
        bool(texts),
        sum(known) / len(numbers),
    )


def _kind_of_text(texts: Sequence[str]) -> Kind:
    distinct = set(texts)
    if {text.lower() for text in distinct} <= _FLAGS:
        return "flags"
    coded = sum(len(text) < 32 and text.count(" ") < 3 and any(map(str.isdigit, text)) for text in distinct)
    return "ids" if coded > 0.7 * len(texts) else "text"
