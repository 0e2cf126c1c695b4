"""How many series cover each stretch of time."""

import math
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from paleoannot.columns.time_span import Span

_SHARE_IN_VIEW = 0.95


class Coverage(NamedTuple):
    oldest: float  # In years BP.
    youngest: float
    counts: list[int]  # For each bin, oldest first.


def coverage(spans: Iterable[Span | None], bins: int) -> Coverage:
    """The oldest twentieth may run off the edge, or one long core would squeeze the rest into one bin."""
    known = [span for span in spans if span]
    if not known or bins < 1:
        return Coverage(0, 0, [0] * bins)
    oldest = sorted(span.oldest for span in known)[math.ceil(len(known) * _SHARE_IN_VIEW) - 1]
    youngest = min(span.youngest for span in known)
    scale, steps = bins / ((oldest - youngest) or 1), [0] * (bins + 1)
    for span in known:
        if span.youngest <= oldest:
            steps[min(int(max(oldest - span.oldest, 0) * scale), bins - 1)] += 1
            steps[min(int((oldest - span.youngest) * scale), bins - 1) + 1] -= 1
    return Coverage(oldest, youngest, [*accumulate(steps)][:bins])
