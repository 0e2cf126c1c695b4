"""How many records of each archive cover each stretch of time."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paleoannot.columns.time_span import PRESENT, Span

BINS = 100
_YOUNGEST = -80  # In years BP.
_COMMON_ERA, _HOLOCENE = PRESENT, 12_000
_SHARE_IN_VIEW = 0.95


@dataclass(frozen=True)
class Chart:
    title: str
    units: str
    stacks: list[Counter[int]]  # For each bin, oldest first, the number of records of each colour.
    top: int
    ticks: list[tuple[float, str]]  # Each with its place along the axis, from 0 to 1.


def charts(records: Sequence[tuple[int, Span]]) -> Iterator[Chart]:
    """Each record is its archive's colour and its span. A longer view is drawn only if records reach it."""
    oldest = sorted(span.oldest for _, span in records)
    reach = oldest[math.ceil(len(oldest) * _SHARE_IN_VIEW) - 1] if oldest else 0
    if any(span.youngest < _COMMON_ERA for _, span in records):
        yield _chart("The Common Era", records, _COMMON_ERA)
    if reach > _COMMON_ERA and any(span.youngest < _HOLOCENE for _, span in records):
        yield _chart("The last 12,000 years", records, _HOLOCENE)
    if reach > _HOLOCENE * 1.25:
        step = round_step(reach)
        yield _chart("Further back", records, math.ceil(reach / step) * step)


def round_step(extent: float) -> float:
    """1, 2 or 5 times a power of ten, that cuts `extent` into six parts at most."""
    power = 10.0 ** math.floor(math.log10(max(extent / 6, 1)))
    return next(power * factor for factor in (1, 2, 5, 10) if extent / (power * factor) <= 6)


def _chart(title: str, records: Sequence[tuple[int, Span]], oldest: float) -> Chart:
    extent, stacks = oldest - _YOUNGEST, [*_fullest_moments(records, oldest)]
    step = round_step(extent)
    marks = [step * count for count in range(int(extent / step) + 1)]
    if oldest == _COMMON_ERA:
        units, ticks = "year CE", [(year / extent, f"{year:.0f}") for year in marks]
    else:
        units, ticks = (
            "thousand years BP",
            [((oldest - age) / extent, f"{age / 1000:g}") for age in marks if age <= oldest],
        )
    return Chart(title, units, stacks, max(1, *(stack.total() for stack in stacks)), ticks)


def _fullest_moments(records: Sequence[tuple[int, Span]], oldest: float) -> Iterator[Counter[int]]:
    """For each bin, the records at the moment when most span it. Those that only share it do not add up."""
    starts = ((-span.oldest, False, colour) for colour, span in records)
    ends = ((-span.youngest, True, colour) for colour, span in records)
    events, now = sorted([*starts, *ends], reverse=True), Counter[int]()
    for place in range(BINS + 1):  # The first round only reaches the chart's left edge.
        fullest = +now
        while events and events[-1][0] < (oldest - _YOUNGEST) * place / BINS - oldest:
            _, is_end, colour = events.pop()
            now[colour] += -1 if is_end else 1
            if now.total() > fullest.total():
                fullest = +now
        if place:
            yield fullest
