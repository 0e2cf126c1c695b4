"""The continent or ocean, and the wider belts, in which a site lies."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from paleoannot.locations import vocab_table

_JUST_SHORT_OF_A_POLE = 89.999


def regions_at(latitude: float, longitude: float, at_sea: bool) -> tuple[str, ...]:
    y = max(-_JUST_SHORT_OF_A_POLE, min(latitude, _JUST_SHORT_OF_A_POLE))

    def holding_the_site(table: str) -> Iterator[str]:
        for name, corners in vocab_table("regions")[table].items():
            if any(_is_inside(longitude + turn, y, corners) for turn in (0, 360, -360)):
                yield name

    return *islice(holding_the_site("sea" if at_sea else "land"), 1), *holding_the_site("anywhere")


def _is_inside(x: float, y: float, corners: Sequence[Sequence[float]]) -> bool:
    """A line going east from a point inside crosses the outline an odd number of times."""
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in pairwise([*corners, corners[0]])
    )
    return crossings % 2 == 1
