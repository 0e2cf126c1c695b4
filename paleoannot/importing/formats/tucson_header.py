"""The three lines above a Tucson file's rings. Programs place their parts loosely, and fill in dummies."""

import re

from paleoannot.checks.globe import Point
from paleoannot.checks.places import is_near, places_in
from paleoannot.importing.source import Facts, Remark, Study
from paleoannot.locations import vocab_table

_SITE = re.compile(r"(?P<site>.*?)(?: +WIDTH_RING)?(?: +(?P<code>[A-Z]{4}))?")
_POINT = re.compile(
    r"(?<!\d)(?P<lat>[+-]?\d{3,4})(?P<ns>[NS])? *(?P<lon>(?<=\D)[+-]?\d{3,5}|[+-]\d{3,5})(?P<ew>[EW])?(?!\d)"
)
_YEARS = re.compile(r"(?:__)? +-?\d{1,5} +-?\d{1,5}$")
_ELEVATION = re.compile(r" (?:(\d{1,4}) ?M?|M) *$")
_DUMMY = re.compile(r"(?i)unknown|unnamed object|plantae|unkn")
_NEAR_KM = 150


def study_in_header(lines: list[str]) -> tuple[Study, Facts, list[Remark]]:
    """The study, what holds for every series, and what was left out."""
    facts, species, remarks = {"archiveType": "Wood"}, {}, []
    if len(lines) != 3:
        return Study(facts | {"notes": " ".join(" ".join(lines).split())}), {}, []
    first, second, third = (line[9:].rstrip(" -") for line in lines)
    if named := _SITE.fullmatch(first.strip()):
        facts["geo.siteName"] = " ".join(named["site"].split())
        if latin := vocab_table("trees")["species"].get(named["code"]):
            species = {"sensorGenus": latin.split()[0], "sensorSpecies": latin}
    rest = _YEARS.sub("", second)
    point = _POINT.search(rest, max(len(rest.rstrip(" _")) - 12, 0))
    rest = rest[: point.start()] if point else rest
    height = _ELEVATION.search(rest)
    place, *common = re.split(r" {2,}", (rest[: height.start()] if height else rest).strip())
    if len(place) > 13 and not common:  # A name of 13 letters runs into the species.
        place, common = place[:13].strip(), [place[13:].strip()]
    if not _DUMMY.fullmatch(place):
        facts |= {"geo.location": place, "geo.elevation": (height[1] or "").lstrip("0") if height else ""}
        if point and (site := _site(point, place)):
            facts |= {"_north": str(site.latitude), "_east": str(site.longitude)}
        elif point:
            remarks.append(
                Remark("line 2", f"left out: the coordinates {point[0]}, which are not in {place}")
            )
    code = named["code"] if named and named["code"] else ""
    facts["_species"] = ", ".join(each for each in (*common[:1], code) if each and not _DUMMY.fullmatch(each))
    people = re.split(r"(?i) {2,}|, *(?:and )?| and ", re.sub(r"[\d /-]*$", "", third).strip())
    facts["investigators"] = "; ".join(
        each for each in people if len(each) > 2 and not _DUMMY.fullmatch(each)
    )
    return (
        Study({name: text for name, text in facts.items() if text and not _DUMMY.fullmatch(text)}),
        species,
        remarks,
    )


def _site(point: re.Match[str], place: str) -> Point | None:
    """In degrees and minutes. Some programs write a dash that is no sign, so the place has to agree."""
    angles = []
    for text, side in ((point["lat"], point["ns"]), (point["lon"], point["ew"])):
        degrees, minutes = divmod(abs(int(text)), 100)
        if minutes >= 60:
            return None
        angles.append(round(degrees + minutes / 60, 4) * (-1 if text[0] == "-" or side in ("S", "W") else 1))
    site, names = Point(*angles), places_in(place)
    if abs(site.latitude) > 90 or abs(site.longitude) > 180:
        return None
    return site if not names or any(is_near(name, site, _NEAR_KM) for name in names) else None
