"""The map of the sites, drawn from the land mask that the site checks use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from paleoannot.checks import globe

WIDTH, HEIGHT = 1080, 540
_CELLS = globe.GRIDS["land"]  # To a degree.
_MOST_ROWS = 1080
_SMALLEST_DEGREES = 8
_MARGIN = 1.2


@dataclass(frozen=True)
class SiteMap:
    west: float
    north: float
    degrees: float  # From its left edge to its right, which may be past the date line.

    @classmethod
    def around(cls, sites: Sequence[tuple[float, float]]) -> "SiteMap":
        """The part of the world that holds these latitudes and longitudes."""
        if not sites:
            return cls(-180, 90, 360)
        latitudes, longitudes = (sorted(each) for each in zip(*sites, strict=True))
        last, first = max(pairwise([*longitudes, longitudes[0] + 360]), key=lambda gap: gap[1] - gap[0])
        wide = 360 - (first - last)
        needed = max(wide, (latitudes[-1] - latitudes[0]) * WIDTH / HEIGHT)
        degrees = min(max(needed * _MARGIN, _SMALLEST_DEGREES), 360)
        tall = degrees * HEIGHT / WIDTH
        west = -180 if degrees == 360 else (first + (wide - degrees) / 2 + 180) % 360 - 180
        return cls(west, min(max((latitudes[0] + latitudes[-1] + tall) / 2, tall - 90), 90), degrees)

    def x(self, longitude: float) -> float:
        return round((longitude - self.west) % 360 / self.degrees * WIDTH, 2)

    def y(self, latitude: float) -> float:
        return round((self.north - latitude) / self.degrees * WIDTH, 2)

    @property
    def row_step(self) -> int:
        """How many of the mask's rows one stroke stands for."""
        return 1 + int(self.degrees * HEIGHT / WIDTH * _CELLS - 1) // _MOST_ROWS

    @property
    def land_transform(self) -> str:
        """From the mask's cells to the map."""
        left, top = (self.west + 180) * _CELLS, (90 - self.north) * _CELLS
        return f"scale({WIDTH / self.degrees / _CELLS:.6f}) translate({-left:.2f} {-top:.2f})"

    def land(self) -> str:
        """An SVG path, in the mask's cells, with a stroke for each run of land in a row."""
        top = int((90 - self.north) * _CELLS)
        bottom = min(top + int(self.degrees * HEIGHT / WIDTH * _CELLS) + 2, 180 * _CELLS)
        return "".join(stroke for row in range(top, bottom, self.row_step) for stroke in self._strokes(row))

    def _strokes(self, row: int) -> Iterator[str]:
        left, end = int((self.west + 180) * _CELLS), 0
        cells = (globe.row_of("land", row) * 2)[left : left + int(self.degrees * _CELLS) + 2]
        yield f"M{left} {row + self.row_step / 2:g}"
        for run in re.finditer(rb"[^\0]+", cells):
            yield f"m{run.start() - end} 0h{len(run[0])}"
            end = run.end()

    def meridians(self) -> list[tuple[float, str]]:
        lines = range(-180, 180, self._spacing)
        return [(self.x(each), _degrees(each, "EW")) for each in lines if 0 < self.x(each) < WIDTH - 40]

    def parallels(self) -> list[tuple[float, str]]:
        lines = range(-90, 91, self._spacing)
        return [(self.y(each), _degrees(each, "NS")) for each in lines if 15 < self.y(each) < HEIGHT - 15]

    @property
    def _spacing(self) -> int:
        return next(step for step in (1, 2, 5, 10, 15, 30) if self.degrees / step <= 12)


def _degrees(angle: int, sides: str) -> str:
    return f"{abs(angle)}°{sides[angle < 0] if angle % 180 else ''}"
