"""The fields of a new data set, from what its sources state. What they disagree on stays empty."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from paleoannot.editing.edits import standard_form
from paleoannot.importing.prose import citation_facts
from paleoannot.importing.source import Facts, Remark, Study
from paleoannot.importing.words import meaning
from paleoannot.schema.address import Address
from paleoannot.schema.dois import doi_in
from paleoannot.schema.fields import field_or_plain
from paleoannot.schema.people import without_et_al
from paleoannot.schema.values import Value, no_value, parse_value

Fields = dict[Address, Value]

# What an author is asked for, if the source does not state it.
NEEDED = (
    "archiveType",
    "geo.siteName",
    "geo.latitude",
    "geo.longitude",
    "pub1.author",
    "pub1.year",
    "pub1.title",
)
_SAME_PLACE = 0.02  # Degrees: about two kilometres.

_NO_ELEVATION = re.compile(r"-9999*(\.9*0*)?( ?m)?|9999+(\.9*0*)?( ?m)?")
_ORCID = re.compile(r" ?\((?:https?://orcid.org/)?[\dX-]{19}\)")


def described(studies: list[Study]) -> tuple[Fields, list[Remark]]:
    describer = _Describer(studies)
    return describer.fields, describer.remarks


def missing_from(fields: Fields) -> list[str]:
    return [name for name in NEEDED if fields.get(Address.parse(name), "") == ""]


def proposed_name(fields: Fields) -> str:
    """Site.Author.Year, as LiPDverse names data sets. Empty until all three are known."""
    site, people, year = (
        fields.get(Address.parse(name), "") for name in ("geo.siteName", "pub1.author", "pub1.year")
    )
    if not isinstance(people, tuple) or not isinstance(year, int) or no_value(str(site)):
        return ""
    surname = _surname(people[0])
    parts = [_as_one_word(str(site).partition(",")[0])[:40], _as_one_word(surname), str(year)]
    return ".".join(parts) if all(parts) else ""


def _surname(name: str) -> str:
    """Of `Cobb, K.`, `K.M. Cobb`, `Cobb KM` or `CLIMAP Project Members`."""
    words = name.partition(",")[0].split()
    if "," in name or not words:
        return " ".join(words)
    if words[0].isupper() and words[0].isalpha() and len(words[0]) > 3:
        return words[0]
    return next((word for word in reversed(words) if not word.isupper()), words[0])


def _as_one_word(text: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+(?:-[^\W_]+)*", plain))


class _Describer:
    def __init__(self, studies: list[Study]) -> None:
        self.studies = studies
        self.fields: Fields = {}
        self.remarks: list[Remark] = []
        self.notes = [*dict.fromkeys(study.facts.get("notes", "") for study in studies)]
        facts = self._agreed()
        if _NO_ELEVATION.fullmatch(facts.get("geo.elevation", "")):
            code = facts.pop("geo.elevation")
            self.remarks.append(
                Remark("", f"left out: the elevation {code}, which stands for a missing value")
            )
        for name, text in facts.items():
            if not name.startswith("_") and name != "notes":
                self._put(name, _ORCID.sub("", text))
        self._archive(facts)
        self._site(facts)
        if doi := doi_in(facts.get("_datasetDoi", "")):
            self._put("originalDataUrl", f"https://doi.org/{doi}")
        self.notes += [
            f"{label}: {facts[name]}."
            for name, label in (("_species", "Species"), ("_timeUnit", "The source's time unit"))
            if name in facts
        ]
        self._put("notes", " ".join(filter(None, self.notes)))
        self._items("pub", [_publication(each) for study in studies for each in study.publications])
        self._items("funding", [each for study in studies for each in study.grants])

    def _agreed(self) -> Facts:
        stated: dict[str, set[str]] = {}
        for study in self.studies:
            for name, text in study.facts.items():
                stated.setdefault(name, set()).update([text] if text else [])
        return {name: texts.pop() for name, texts in stated.items() if len(texts) == 1}

    def _put(self, name: str, text: str, item: int = 0) -> None:
        address = Address("", name, item)
        try:
            value = parse_value(
                address.definition, without_et_al(text) if address.definition.type == "people" else text
            )
        except ValueError as error:
            if address.definition.type != "people":
                self.remarks.append(Remark("", f"left out: {error}"))
                return
            value = (text,)  # Where each name ends is unclear, so they stay together as written.
        if value != "" and not no_value(text):
            self.fields[address] = value

    def _archive(self, facts: Facts) -> None:
        if match := standard_form("archiveType", facts.get("archiveType", "")):
            self._put("archiveType", match.term)
        elif "archiveType" not in facts:  # A list of several categories names none.
            self._put(
                "archiveType", meaning(facts.get("_category", "").replace(",", ""), "archive_of_category")
            )

    def _site(self, facts: Facts) -> None:
        latitudes, longitudes = (
            [*self._degrees("latitude", "_north", "_south")],
            [*self._degrees("longitude", "_east", "_west")],
        )
        if not facts.get("geo.location") or facts.get("_country", "") not in facts["geo.location"]:
            self._put(
                "geo.location", ", ".join(filter(None, (facts.get("geo.location"), facts.get("_country"))))
            )
        if depth := facts.get("_waterDepth"):
            self.notes.append(f"Water depth: {depth}{' m' if depth[-1].isdigit() else ''}.")
        if not latitudes or not longitudes:
            return
        south, north, west, east = min(latitudes), max(latitudes), min(longitudes), max(longitudes)
        area = f"latitudes {south:g} to {north:g} and longitudes {west:g} to {east:g}"
        if max(north - south, east - west) > _SAME_PLACE:
            self.notes.append(f"The source covers {area}.")
            self.remarks.append(
                Remark("", f"the source covers {area}, not one site, so the site is left empty")
            )
            self.fields.pop(Address("", "geo.elevation"), None)
            return
        if (south, west) != (north, east):
            self.notes.append(f"The site is the middle of {area}.")
        self._put("geo.latitude", str(north if south == north else round((south + north) / 2, 6)))
        self._put("geo.longitude", str(east if west == east else round((west + east) / 2, 6)))

    def _degrees(self, axis: str, *names: str) -> Iterator[float]:
        for text in dict.fromkeys(study.facts.get(name, "") for study in self.studies for name in names):
            with suppress(ValueError):
                if axis == "longitude" and 180 < float(text) <= 360:  # Counted east all the way round.
                    text = str(round(float(text) - 360, 8))
            try:
                if isinstance(value := parse_value(field_or_plain(f"geo.{axis}", False), text), (int, float)):
                    yield value
            except ValueError as error:
                self.remarks.append(Remark("", f"left out: {error}"))

    def _items(self, owner: str, items: list[Facts]) -> None:
        distinct: dict[object, Facts] = {}
        for item in items:
            if facts := {key: text for key, text in item.items() if text and not key.startswith("_")}:
                distinct.setdefault(facts.get("doi", "").lower() or str(facts), facts)
        for facts in distinct.values():
            index = len({address.item for address in self.fields if address.field.startswith(f"{owner}.")})
            for key, text in facts.items():
                self._put(f"{owner}.{key}", text, index)


def _publication(stated: Facts) -> Facts:
    facts = {key: text for key, text in stated.items() if text}
    citation = facts.get("citation", "")
    if citation and "title" not in facts and "author" not in facts:
        facts = citation_facts(citation) | facts
    link = facts.get("_link", "") if "doi.org" in facts.get("_link", "") else ""
    if doi := doi_in(facts.get("doi", "").replace("/ ", "/")) or doi_in(f"{citation} {link}"):
        facts["doi"] = doi
    year = re.search(r"\b(1[5-9]|20)\d\d\b", facts.get("year", ""))
    facts["year"] = year[0] if year and not re.search("(?i)submit|review|prep", facts["year"]) else ""
    facts["pages"] = facts.get("pages") or facts.get("_report", "")
    facts["author"] = _ORCID.sub("", facts.get("author", ""))
    return facts
