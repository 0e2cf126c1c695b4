"""The countries, seas and regions that a text names, and whether a point is in one."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from paleoannot.checks import globe
from paleoannot.checks.globe import Country, Point
from paleoannot.locations import vocab_table

_LONGEST_NAME = 5  # In words.
_LONGEST_TEXT = 400
_SEA = re.compile("Sea|Ocean$|Atlantic|Pacific|Gulf|Bay|Mediterranean|Caribbean|Arctic")


class Place(NamedTuple):
    name: str
    countries: list[Country]  # A state comes with its territories.
    boxes: list[list[float]]


def words_of(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", text[:_LONGEST_TEXT].casefold())
    return tuple(re.findall(r"[^\W_]+", "".join(each for each in plain if not unicodedata.combining(each))))


@cache
def _places() -> dict[tuple[str, ...], Place]:
    table = vocab_table("places")
    places: dict[tuple[str, ...], Place] = {}

    def named(name: str) -> Place:
        return places.setdefault(words_of(name), Place(name, [], []))

    for country in globe.countries():
        for name in (country.name, *country.other_names):
            named(name).countries.append(country)
    for name, boxes in table["boxes"].items():
        named(name).boxes.extend(boxes)
    return places | {words_of(other): named(name) for other, name in table["other_names"].items()}


def places_in(text: str) -> list[str]:
    """Their names. The longest wins, so New Mexico is not Mexico."""
    if code := vocab_table("places")["codes"].get(text):
        return [code]
    places, words, found, start = _places(), words_of(text), [], 0
    while start < len(words):
        size = next((n for n in range(_LONGEST_NAME, 0, -1) if words[start : start + n] in places), 0)
        if size:
            found.append(places[words[start : start + size]].name)
        start += size or 1
    return found


@lru_cache(maxsize=1024)
def is_near(name: str, point: Point, km: float) -> bool:
    place = _places()[words_of(name)]
    return any(_km_to_box(point, *box) <= km for box in place.boxes) or any(
        globe.km_to_country(country, *point, km) < math.inf for country in place.countries
    )


def seas_at(point: Point) -> list[str]:
    """The seas and oceans whose generous boxes hold the point, the smallest first."""
    found = [
        ((north - south) * ((east - west) % 360 or 360), name)
        for name, boxes in vocab_table("places")["boxes"].items()
        for south, north, west, east in boxes
        if _SEA.search(name) and _km_to_box(point, south, north, west, east) < 1
    ]
    return [name for _, name in sorted(found)]


def _km_to_box(point: Point, south: float, north: float, west: float, east: float) -> float:
    latitude, longitude = min(max(point.latitude, south), north), point.longitude
    is_between = west <= longitude <= east if west <= east else not east < longitude < west
    return min(point.km_to(Point(latitude, edge)) for edge in ([longitude] if is_between else [west, east]))
