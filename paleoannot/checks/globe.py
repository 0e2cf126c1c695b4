"""What lies at a latitude and longitude: land or sea, how high, and which country. It is all offline.

vocab/globe.zip holds grids of one byte a cell, from 90°N and 180°W, in bands that are unpacked as needed.
`paleoannot.checks.building.globe` makes it.
"""

import json
import math
import zipfile
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import NamedTuple

from paleoannot.locations import bundled

VERSION = 1
BAND_DEGREES = 5
# Cells to a degree. A cell on a coast is in both `land` and `sea`.
GRIDS = {"land": 12, "sea": 12, "country": 4, "lowest": 3, "highest": 3}
METRES_A_STEP, STEPS_BELOW_SEA = 100, 110
_KM_A_DEGREE = 111.2


class Point(NamedTuple):
    latitude: float
    longitude: float

    @property
    def is_in_range(self) -> bool:
        return abs(self.latitude) <= 90 and abs(self.longitude) <= 180

    @property
    def text(self) -> str:
        north, east = "S" if self.latitude < 0 else "N", "W" if self.longitude < 0 else "E"
        return f"{round(abs(self.latitude), 2):g}°{north} {round(abs(self.longitude), 2):g}°{east}"

    def km_to(self, other: "Point") -> float:
        north, other_north = math.radians(self.latitude), math.radians(other.latitude)
        across = math.sin(math.radians(self.longitude - other.longitude) / 2) ** 2
        chord = math.sin((north - other_north) / 2) ** 2 + math.cos(north) * math.cos(other_north) * across
        return math.degrees(2 * math.asin(math.sqrt(min(max(chord, 0), 1)))) * _KM_A_DEGREE


class Country(NamedTuple):
    name: str
    other_names: list[str]  # With that of the state it belongs to, for a territory.
    continent: str


def is_land(latitude: float, longitude: float) -> bool:
    """Whether the 5-minute cell has any land in it. Lakes count as land."""
    return bool(_cell("land", latitude, longitude))


def km_to_land(latitude: float, longitude: float, within: float) -> float:
    """0 on land, and infinite if there is none that near. It is right to about 10 km."""
    return _km_to("land", 1, latitude, longitude, within)


def km_to_sea(latitude: float, longitude: float, within: float) -> float:
    return _km_to("sea", 1, latitude, longitude, within)


def km_to_country(country: Country, latitude: float, longitude: float, within: float) -> float:
    return _km_to("country", countries().index(country) + 1, latitude, longitude, within)


def country_at(latitude: float, longitude: float) -> str:
    """Empty at sea. Within 30 km of a border it may be the neighbour."""
    number = _cell("country", latitude, longitude)
    return countries()[number - 1].name if number else ""


def ground(latitude: float, longitude: float, within: float) -> tuple[int, int]:
    """The lowest and highest ground or sea floor nearby, in metres. Peaks and trenches are smoothed."""
    lowest = min(min(cells) for _, _, cells in _around("lowest", latitude, longitude, within))
    highest = max(max(cells) for _, _, cells in _around("highest", latitude, longitude, within))
    return (lowest - STEPS_BELOW_SEA) * METRES_A_STEP, (highest - STEPS_BELOW_SEA) * METRES_A_STEP


@cache
def countries() -> list[Country]:
    return [Country(*entry) for entry in json.loads(_archive().read("index.json"))["countries"]]


@cache
def _archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(BytesIO((bundled("vocab") / "globe.zip").read_bytes()))


@cache
def _band(grid: str, number: int) -> bytes:
    return _archive().read(f"{grid}/{number}")


def row_of(grid: str, row: int) -> bytes:
    width = 360 * GRIDS[grid]
    band, place = divmod(row, BAND_DEGREES * GRIDS[grid])
    return _band(grid, band)[place * width : (place + 1) * width]


def _place(grid: str, latitude: float, longitude: float) -> tuple[int, int]:
    scale = GRIDS[grid]
    return min(max(int((90 - latitude) * scale), 0), 180 * scale - 1), int((longitude + 180) % 360 * scale)


def _cell(grid: str, latitude: float, longitude: float) -> int:
    row, column = _place(grid, latitude, longitude)
    cells = row_of(grid, row)
    return cells[column % len(cells)]


def _around(grid: str, latitude: float, longitude: float, km: float) -> Iterator[tuple[int, int, bytes]]:
    """For each row nearby: how many rows south it is, how many cells it reaches each way, and those cells."""
    scale = GRIDS[grid]
    middle, column = _place(grid, latitude, longitude)
    rows = math.ceil(km / _KM_A_DEGREE * scale)
    for row in range(max(middle - rows, 0), min(middle + rows + 1, 180 * scale)):
        cells = row_of(grid, row)
        narrowing = math.cos(math.radians(90 - (row + 0.5) / scale))
        reach = min(math.ceil(km / _KM_A_DEGREE * scale / narrowing), len(cells) // 2)
        start = (column - reach) % len(cells)
        yield row - middle, reach, (cells + cells)[start : start + 2 * reach + 1]


def _km_to(grid: str, value: int, latitude: float, longitude: float, within: float) -> float:
    if _cell(grid, latitude, longitude) == value:
        return 0.0
    here, scale, nearest = Point(latitude, longitude), GRIDS[grid], math.inf
    for south, reach, cells in _around(grid, latitude, longitude, within):
        for found in (cells.find(value, reach), cells.rfind(value, 0, reach)):
            if found >= 0:
                there = Point(latitude - south / scale, longitude + (found - reach) / scale)
                nearest = min(nearest, here.km_to(there))
    return nearest if nearest <= within else math.inf
