"""NOAA's PaST thesaurus: the terms that each part of a variable's line can hold.

`python -m paleoannot.schema.past past.json.gz` rebuilds vocab/past.json from NOAA's SKOS file.
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from typing import Any, NamedTuple

from paleoannot.locations import bundled

FORMAT_VERSION = 2
# The thesaurus's branch for each field.
SLOTS = {
    "pastWhat": "what",
    "pastMaterial": "material",
    "pastError": "error",
    "pastUnits": "unit",
    "pastSeasonality": "seasonality",
    "pastDataType": "data type",
    "pastDetail": "detail",
    "pastMethod": "method",
}
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SPECIES = re.compile(r"[A-Z][a-z]+ [a-z]{4,}")
_SHORT_SPECIES = re.compile(r"(?P<genus>[A-Z][a-z]?)[. _] ?(?P<epithet>[a-z]+)")
_SHORTEST_IN_ANY_CASE = 4  # Co is cobalt, and CO is not.


class PastTerm(NamedTuple):
    synonyms: list[str]
    data_types: list[int]  # Those in which NOAA uses it, by their places in that slot.


@cache
def _slots() -> dict[str, dict[str, Any]]:
    slots: dict[str, dict[str, Any]] = json.loads((bundled("vocab") / "past.json").read_bytes())["slots"]
    return slots


@cache
def past_terms(slot: str) -> dict[str, PastTerm]:
    return {term: PastTerm(*entry) for term, entry in _slots()[slot].items()}


def past_term(slot: str, text: str, or_synonym: bool = False) -> str:
    """The slot's term that is spelled as `text`, or nothing. A path in the thesaurus counts by its end."""
    folded = _folded(text.rpartition(">")[2].strip())
    found = _spellings(slot)
    return found.get(_folded(text)) or found.get(folded) or (_synonyms(slot).get(folded, "") * or_synonym)


def past_species(slot: str, text: str, data_type: str) -> str:
    """For `G. ruber`, the one such species that NOAA uses in this type of data."""
    if not (data_type and (short := _SHORT_SPECIES.fullmatch(text))):
        return ""
    place = [*_slots()["data type"]].index(data_type)
    found = [
        term
        for term in _by_epithet(slot).get(short["epithet"], ())
        if term.startswith(short["genus"]) and place in past_terms(slot)[term].data_types
    ]
    return found[0] if len(found) == 1 else ""


@cache
def _by_epithet(slot: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for term in filter(_SPECIES.fullmatch, _slots()[slot]):
        found[term.split()[1]].append(term)
    return found


@cache
def _spellings(slot: str) -> dict[str, str]:
    return {_folded(term): term for term in _slots()[slot]}


@cache
def _synonyms(slot: str) -> dict[str, str]:
    """Those that stand for one term only."""
    pairs = {(_folded(each), term) for term, entry in past_terms(slot).items() for each in entry.synonyms}
    counts = Counter(synonym for synonym, _ in pairs)
    return {synonym: term for synonym, term in pairs if counts[synonym] == 1}


def _folded(text: str) -> str:
    return text.casefold() if len(text) >= _SHORTEST_IN_ANY_CASE else text


def parse_past(slot: str, text: str) -> str:
    """Raises ValueError, with the nearest terms."""
    if term := past_term(slot, text, or_synonym=True):
        return term
    from rapidfuzz import fuzz, process, utils

    close = process.extract(text, [*_slots()[slot]], scorer=fuzz.WRatio, processor=utils.default_process)
    raise ValueError(
        f"NOAA's thesaurus has no such term; the nearest are {', '.join(c[0] for c in close[:3])}"
    )


def derive(skos: dict[str, Any]) -> dict[str, dict[str, list[Any]]]:
    """Each top concept is a slot, and everything below it is one of its terms."""
    by_id = {concept["@id"]: concept for concept in skos["@graph"][1:]}

    def linked(concept: dict[str, Any], key: str) -> list[Any]:
        found = concept.get(_SKOS + key, [])
        entries = found if isinstance(found, list) else [found]
        return [entry["@value"] if "@value" in entry else by_id[entry["@id"]] for entry in entries]

    def label(concept: dict[str, Any]) -> str:
        return str(linked(concept, "prefLabel")[0])

    def slots_of(concept: dict[str, Any]) -> set[str]:
        parents = linked(concept, "broader")
        return set().union(*map(slots_of, parents)) if parents else {label(concept)}

    placed = sorted((slot, label(c), id) for id, c in by_id.items() for slot in slots_of(c) - {label(c)})
    data_types = [term for slot, term, _ in placed if slot == "data type"]
    slots: dict[str, dict[str, list[Any]]] = {}
    for slot, term, id in placed:
        synonyms, used_in = slots.setdefault(slot, {}).setdefault(term, [[], []])
        related = {label(each) for each in linked(by_id[id], "related")}
        synonyms[:] = sorted({*synonyms, *linked(by_id[id], "altLabel")})
        used_in[:] = sorted({*used_in, *(n for n, name in enumerate(data_types) if name in related)})
    return slots


if __name__ == "__main__":
    with gzip.open(sys.argv[1]) as source:
        thesaurus = json.load(source)
    date = thesaurus["@graph"][0]["http://purl.org/dc/elements/1.1/date"]
    stored = {"version": FORMAT_VERSION, "date": date, "slots": derive(thesaurus)}
    lines = json.dumps(stored, ensure_ascii=False, separators=(",", ":")).replace("]],", "]],\n")
    (bundled("vocab") / "past.json").write_text(f"{lines}\n", encoding="utf-8", newline="\n")
