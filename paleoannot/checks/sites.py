"""Whether a site can be where the file puts it, and which slip of the hand would explain it if not."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from paleoannot.checks import globe
from paleoannot.checks.archives import elevation_range, latitude_range, setting_of
from paleoannot.checks.finding import Offer, quoted
from paleoannot.checks.globe import Point
from paleoannot.checks.places import is_near, places_in, words_of
from paleoannot.checks.rules import DISMISSED, Fault, Rule, register, rule
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.until_edited import until_edited
from paleoannot.editing.edits import Edit, make_edit
from paleoannot.lipd import Dataset
from paleoannot.lipd.keys import text_of
from paleoannot.lipd.places import corner, node_at
from paleoannot.locations import vocab_table
from paleoannot.schema.address import Address
from paleoannot.schema.values import parse_value

_LATITUDE, _LONGITUDE, _ELEVATION = "geo.latitude", "geo.longitude", "geo.elevation"
# Slack, for rounded coordinates and for what the grids are too coarse to show.
_SHORE_KM = 25
_WIDE_SHORE_KM = 80  # For whole degrees, and for ice shelves.
_GROUND_KM = 40
_PLACE_KM = 250
_OFFSHORE_PLACE_KM = 900
_BELOW_GROUND_M = 1000
_ABOVE_GROUND_M = 1500
_ABOVE_GROUND_FOR_ICE_M = 3000  # Ice is drilled on the very peaks that the grid smooths away.
_FJORD_FLOOR_M = -500
_FARTHEST_TOLD_KM = 1000
_SHELF_M = -150  # What lies shallower was land in the last ice age.
_LOW_SHORE_M = 200  # Files give a lagoon's or a terrace's height, and some the depth of a shelf.
_ABOVE_OUTCROP_M = 500
_REEF_DEPTH_M = -60  # Below this, corals live at any latitude.


class Site(NamedTuple):
    point: Point
    elevation: float | None
    name: str
    archive: str  # A term, or empty.
    setting: str  # `sea`, `land`, or empty if it is not known.
    stated: tuple[str, ...]  # The places that `geo` says it is in.
    mentioned: tuple[str, ...]  # Those in its name and titles, which may be named for other reasons.
    written: tuple[str, str] | None  # The latitude and longitude as text; None if they cannot be edited.
    dismissed: str = ""  # The rules whose doubts a person has dismissed.


class Misfit(NamedTuple):
    rule: str
    message: str
    other_cause: str  # What is wrong if the coordinates are right.


@until_edited
def site_of(dataset: Dataset) -> Site | None:
    latitude, longitude = dataset.latitude, dataset.longitude
    if latitude is None or longitude is None:
        return None
    table, geo, name = vocab_table("places"), dataset.geo, dataset.site_name
    archive = archive_of(dataset)
    hints = [each for each in ("land", "sea") if not set(words_of(name)).isdisjoint(table[f"{each}_words"])]
    setting = setting_of(archive) or (hints[0] if len(hints) == 1 and archive in ("", "Other") else "")
    stated = [text_of(node, key) for node in (geo, node_at(geo, "properties") or {}) for key in table["keys"]]
    written = dataset.get(_LATITUDE), dataset.get(_LONGITUDE)
    is_point = corner(geo) == (node_at(geo, "geometry") or {}).get("coordinates", []) and len(corner(geo)) < 4
    return Site(
        Point(latitude, longitude),
        dataset.elevation,
        name,
        archive,
        setting,
        tuple(dict.fromkeys(place for text in filter(None, stated) for place in places_in(text))),
        tuple(dict.fromkeys(place for text in (name, *dataset.titles) for place in places_in(text))),
        written if is_point else None,
        dataset.get(DISMISSED),
    )


def slips(point: Point) -> dict[str, Point]:
    """Where the site would be, had its coordinates been swapped or lost a sign."""
    north, east = point
    moved = {
        "Swap latitude and longitude": Point(east, north),
        "Change the sign of the longitude": Point(north, -east),
        "Change the sign of the latitude": Point(-north, east),
        "Change both signs": Point(-north, -east),
    }
    return {label: each for label, each in moved.items() if each.is_in_range and each != point}


def offer_to_move(site: Site, label: str, point: Point) -> tuple[Offer, ...]:
    if not site.written:
        return ()
    edits = tuple(
        Edit(Address("", field), new + 0, was=was)
        for field, old, new, was in zip((_LATITUDE, _LONGITUDE), site.point, point, site.written, strict=True)
        if new != old
    )
    where = globe.country_at(*point) if site.setting != "sea" else ""
    return (Offer(f"{label}: {point.text}{f', {where}' if where else ''}", edits),)


def fits(site: Site, point: Point) -> bool:
    """Whether all that the file says would be true there."""
    tests = (_wrong_setting, _wrong_latitude, _wrong_place, _wrong_ground)
    return not any(test(site, point) for test in tests)


def _km_to_setting(site: Site, point: Point, within: float) -> float:
    return (globe.km_to_sea if site.setting == "sea" else globe.km_to_land)(*point, within)


def _wrong_setting(site: Site, point: Point) -> bool:
    is_rough = all(float(each).is_integer() for each in point)
    is_on_shelf = site.archive == "GlacierIce" and abs(point.latitude) > 60
    slack = _WIDE_SHORE_KM if is_rough or is_on_shelf else _SHORE_KM
    return bool(site.setting) and _km_to_setting(site, point, slack) == math.inf


def _wrong_latitude(site: Site, point: Point) -> bool:
    south, north = latitude_range(site.archive)
    is_deep = (site.elevation or 0) < _REEF_DEPTH_M
    return not (south <= point.latitude <= north or is_deep)


def _is_in(place: str, site: Site, point: Point) -> bool:
    return is_near(place, point, _PLACE_KM if site.setting == "land" else _OFFSHORE_PLACE_KM)


def _wrong_place(site: Site, point: Point) -> str:
    """A site may be filed under the nearest ocean or a distant state, so most of its places must be off."""
    far = [place for place in site.stated if not _is_in(place, site, point)]
    return far[-1] if 2 * len(far) > len(site.stated) else ""


def _wrong_ground(site: Site, point: Point) -> bool:
    # Files write 0 where it is not known, and reefs stand on pinnacles that the grid does not show.
    if not site.elevation or (site.setting == "sea" and site.archive != "MarineSediment"):
        return False
    lowest, highest = globe.ground(*point, _GROUND_KM)
    above = _ABOVE_GROUND_FOR_ICE_M if site.archive == "GlacierIce" else _ABOVE_GROUND_M
    if site.setting != "land":
        if abs(point.latitude) > 40 and globe.is_land(*point):  # The grid does not show fjords.
            lowest = min(lowest, _FJORD_FLOOR_M)
        return not lowest - _BELOW_GROUND_M <= site.elevation <= highest + above
    # On land, a small negative number is the depth of the lake.
    return 0 < site.elevation < lowest - _BELOW_GROUND_M or site.elevation > max(highest, 0) + above


def _is_impossible(archive: str, elevation: float | None) -> bool:
    lowest, highest = elevation_range(archive)
    return elevation is not None and not lowest <= elevation <= highest


def _mentioned_elsewhere(site: Site) -> str:
    """A name or a title is weak evidence, so it counts only if a slip leads right there."""
    if any(_is_in(place, site, site.point) for place in (*site.mentioned, *site.stated)):
        return ""
    moves = product(slips(site.point).values(), site.mentioned)
    return next((place for to, place in moves if is_near(place, to, _PLACE_KM) and fits(site, to)), "")


def _misfit(site: Site) -> Misfit | None:
    """Only the first: wrong coordinates upset the place and the ground too."""
    point, there = site.point, site.point.text
    if _wrong_setting(site, point):
        km = _km_to_setting(site, point, _FARTHEST_TOLD_KM)
        far = f"{round(km, -1):,.0f} km" if km < math.inf else f"over {_FARTHEST_TOLD_KM:,} km"
        subject = f"this {site.archive} site" if setting_of(site.archive) else quoted(site.name)
        if site.setting == "land":
            return Misfit("site.at-sea", f"{there} puts {subject} in the sea, {far} from land", "archive")
        country = f", in {name}" if (name := globe.country_at(*point)) else ""
        return Misfit("site.inland", f"{there} puts {subject} {far} inland{country}", "archive")
    if place := _wrong_place(site, point):
        return Misfit(
            "site.place", f"the file puts the site in {place}, and {there} is not there", "location"
        )
    if _wrong_latitude(site, point):
        return Misfit("site.latitude", f"{there} is too near the pole for a {site.archive} site", "archive")
    if place := _mentioned_elsewhere(site):
        return Misfit("site.place", f"the file speaks of {place}, and {there} is not there", "location")
    if not _wrong_ground(site, point):
        return None
    lowest, highest = globe.ground(*point, _GROUND_KM)
    ground = (
        f"the {'ground' if highest > 0 else 'sea floor'} near {there} lies at {lowest:,} to {highest:,} m"
    )
    return Misfit("site.elevation", f"the elevation is {site.elevation:,g} m, but {ground}", "elevation")


def _moves_that_fit(site: Site) -> list[Offer]:
    """Where some of them reach a place that the file mentions, the others are left out."""
    moves = {label: point for label, point in slips(site.point).items() if fits(site, point)}
    named = {label: to for label, to in moves.items() if any(_is_in(p, site, to) for p in site.mentioned)}
    return [offer for label, to in (named or moves).items() for offer in offer_to_move(site, label, to)]


def _is_contradicted(site: Site) -> bool:
    """Whether the file cannot be true as it stands. One odd thing alone is only a doubt."""
    point, elevation = site.point, site.elevation or 0
    lowest, highest = globe.ground(*point, _GROUND_KM)
    if _wrong_place(site, point):
        return True
    if _wrong_setting(site, point):
        if site.setting == "sea" and elevation < min(lowest, 0):
            return True
        if setting_of(site.archive) == "land" and (highest < _SHELF_M or elevation > 0):
            return True
    signs = (test(site, point) for test in (_wrong_setting, _wrong_latitude, _wrong_ground))
    return sum(signs) + bool(_mentioned_elsewhere(site)) > 1


def _is_water_depth(site: Site) -> bool:
    """Whether a marine site's positive elevation is too high for any outcrop there."""
    if site.archive != "MarineSediment" or not site.elevation or site.elevation <= _LOW_SHORE_M:
        return False
    is_offshore = globe.km_to_land(*site.point, _SHORE_KM / 2) == math.inf
    return is_offshore or site.elevation > globe.ground(*site.point, _GROUND_KM)[1] + _ABOVE_OUTCROP_M


def _elevation_fault(site: Site, elevation: float) -> tuple[str, Fault]:
    """Of an elevation that the archive cannot have anywhere."""
    flipped = site._replace(elevation=-elevation)
    fits_flipped = not (_is_impossible(site.archive, -elevation) or _wrong_ground(flipped, site.point))
    edit = Edit(Address("", _ELEVATION), -elevation)
    offer = Offer(f"Change the sign of the elevation: {-elevation:,g} m", (edit,))
    offers = (offer,) if fits_flipped and site.written else ()
    if offers and site.archive == "MarineSediment" and globe.ground(*site.point, _GROUND_KM)[0] < 0:
        # The sea floor bears the number out, so the site is right and only its notation is not.
        message = f"the elevation, {elevation:,g} m, must be the water depth"
        return "sense.water-depth", Fault(message, offers=offers, advice="a depth is written as negative")
    if site.archive == "MarineSediment" and 0 < elevation <= elevation_range(site.archive)[1]:
        message = f"the elevation, {elevation:,g} m, is too high for the ground near {site.point.text}"
        return "site.elevation", Fault(message, advice="if it is the water depth, write it as negative")
    side = "above" if elevation > 0 else "below"
    message = f"no {site.archive + ' ' * bool(site.archive)}site lies {abs(elevation):,g} m {side} sea level"
    return "site.elevation", Fault(message, advice="correct the elevation or the archive", offers=offers)


@lru_cache(maxsize=64)
def faults_of(site: Site) -> dict[str, Fault]:
    """By rule."""
    if not site.point.is_in_range:
        return {}
    if site.point == (0, 0):
        return {
            "site.zero": Fault(
                "0°N 0°E stands for coordinates that are not known", advice="set the real ones"
            )
        }
    faults = {}
    if site.elevation and (_is_impossible(site.archive, site.elevation) or _is_water_depth(site)):
        faults = dict([_elevation_fault(site, site.elevation)])
        is_depth = site.archive == "MarineSediment" and site.elevation > 0
        site = site._replace(elevation=-site.elevation if is_depth else None)
    if misfit := _misfit(site):
        is_doubt = not _is_contradicted(site)
        moves = [] if is_doubt else _moves_that_fit(site)
        advice = f"{'check' if is_doubt else 'correct'} the coordinates or the {misfit.other_cause}"
        if is_doubt and misfit.rule == "site.inland":
            advice = f"unless it is an outcrop, {advice}"
        if moves:
            how = moves[0].label.partition(":")[0].lower() if len(moves) == 1 else "swap or change a sign"
            advice = f"{how}, which would fit, or {advice}"
        faults.setdefault(misfit.rule, Fault(misfit.message, advice=advice, offers=tuple(moves)))
    elif site.archive == "MarineSediment" and (site.elevation or 0) > _LOW_SHORE_M:
        message = f"this marine site lies {site.elevation:,g} m above sea level"
        advice = "unless it is an outcrop, write the water depth as negative"
        faults["site.elevation"] = Fault(message, advice=advice)
    return faults


def _check_for(id: str) -> Callable[[Dataset], list[Fault]]:
    def check(dataset: Dataset) -> list[Fault]:
        site = site_of(dataset)
        return [fault] if site and (fault := faults_of(site).get(id)) else []

    return check


for _id, _title, _field in (
    ("site.inland", "Marine archives that lie inland", _LATITUDE),
    ("site.at-sea", "Land archives that lie in open sea", _LATITUDE),
    ("site.zero", "Sites at 0°N 0°E", _LATITUDE),
    ("site.latitude", "Archives that lie too near a pole", _LATITUDE),
    ("site.place", "Sites outside the place that the file names", _LATITUDE),
    ("site.elevation", "Elevations that cannot be", _ELEVATION),
    ("sense.water-depth", "Water depths written as elevations", _ELEVATION),
):
    register(Rule(_id, "warning", _title, _field, "file", _check_for(_id)))


@rule("file", "structure.coordinates", "error", "Coordinates that are missing or out of range", _LATITUDE)
def _coordinates(dataset: Dataset) -> Iterator[Fault]:
    if dataset.latitude is None or dataset.longitude is None:
        yield _not_numbers(dataset)
        return
    if Point(dataset.latitude, dataset.longitude).is_in_range or not (site := site_of(dataset)):
        return
    latitude, longitude = site.point
    if abs(latitude) > 90:
        offers = [o for label, to in slips(site.point).items() for o in offer_to_move(site, label, to)]
        advice = "latitude and longitude may be swapped" if offers else "correct geo.latitude"
        yield Fault(f"latitude {latitude:g} is beyond ±90", advice=advice, offers=tuple(offers))
        return
    wrapped = Point(latitude, round(longitude - math.copysign(360, longitude), 10))
    offers = [*offer_to_move(site, "Count it from Greenwich", wrapped)] if abs(longitude) <= 360 else []
    fault = Fault(f"longitude {longitude:g} is beyond ±180", _LONGITUDE, advice="write west as negative")
    if offers and site.setting and fits(site, wrapped):
        # The same meridian, and nothing suggests a typing slip.
        yield fault._replace(fix=(make_edit(dataset, _LONGITUDE, wrapped.longitude, kind="respelling"),))
    else:
        yield fault._replace(offers=tuple(offers))


def _not_numbers(dataset: Dataset) -> Fault:
    """Text such as 27°51'N can mean only one thing, and is mended."""
    numbers = {_LATITUDE: dataset.latitude, _LONGITUDE: dataset.longitude}
    wrong = {field: dataset.get(field) for field, number in numbers.items() if number is None}
    field, text = next(iter(wrong.items()))
    if not text:
        return Fault(
            f"the site has no {' or '.join(each[4:] for each in wrong if not wrong[each])}",
            field,
            advice="set geo.latitude, which also takes a pasted 'latitude, longitude'",
        )
    message = f"{field[4:]} {quoted(text)} is not a number"
    try:
        values = {each: parse_value(Address("", each).definition, wrong[each]) for each in wrong}
    except ValueError:
        values = {}
    if not values or any(isinstance(value, str) for value in values.values()):
        return Fault(message, field, advice=f"set {field} in degrees")
    return Fault(
        message, field, fix=tuple(make_edit(dataset, f, v, kind="respelling") for f, v in values.items())
    )
