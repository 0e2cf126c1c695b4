"""Knowing the name of a taxon: `Pinus sylvestris-type`, `G. ruber w`, `Uvigerina spp.`, `d18O_wuell`."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from paleoannot.locations import bundled, vocab_table
from paleoannot.vocabulary.spelling import words

_ONLY_WORDS = re.compile(r"[A-Za-z][A-Za-z ._()-]*[A-Za-z.)]")
_FAMILY = re.compile(r"[a-z]{3,}(?:aceae|idae|oideae|inae)")
_LATIN = re.compile(r"[a-z]{3,}(?:[ai]|ae|[iu]s|um|[ae]ns|oides)")
_INITIAL = re.compile(r"[A-Za-z][a-z]?\.")


class Taxon(NamedTuple):
    group: str  # The proxy term, if it is known.
    is_listed: bool  # Otherwise it only has the form of a name.
    has_species: bool


@cache
def listed_words(name: str) -> frozenset[str]:
    return frozenset(vocab_table("taxa")[name].split())


@cache
def _groups() -> dict[str, str]:
    """By genus, or by initial and species."""
    public = json.loads((bundled("vocab") / "taxa.json").read_bytes())["groups"]
    groups: dict[str, str] = {}
    for group, names in (*public, *vocab_table("taxa")["genera"].items()):
        groups.update(dict.fromkeys(names.split(), group))
    for word in listed_words("not_taxa"):
        groups.pop(word, None)
    return groups


def taxon(text: str, is_plain_word: Callable[[str], bool]) -> Taxon | None:
    """If the whole text names one. A plain word, as in `T. anomaly`, is no genus or species."""
    if not _ONLY_WORDS.fullmatch(text) or not (said := words(text)):
        return None
    first, marks, known = (
        said[0],
        listed_words("marks"),
        listed_words("species") | listed_words("shortenings"),
    )
    rest = [word for word in said[1:] if word not in marks and word not in listed_words("varieties")]
    if len(rest) > 2 or any(len(word) < 3 or is_plain_word(word) for word in rest):
        return None
    if first in known or (rest and rest[0] in known and (len(first) < 3 or first in _groups())):
        if len(rest) > (first not in known):
            return None
        group = _groups().get(first, "foraminifera")
        return Taxon(group, listed_words("shortenings").isdisjoint(said), True)
    if len(first) < 3:
        return _shortened(text, first, rest) if rest else None
    # Only a species is in lower case after its genus, so `Pinus Lake` is no name.
    if is_plain_word(first) or any(word not in text and not _LATIN.fullmatch(word) for word in rest):
        return None
    if first in _groups():
        return Taxon(_groups()[first], all(map(_LATIN.fullmatch, rest)), bool(rest))
    if _FAMILY.fullmatch(first):
        return Taxon("pollen" if first.endswith("eae") else "", not rest, False)
    is_marked = not marks.isdisjoint(said) and (said[-1] != "type" or _LATIN.fullmatch(first))
    is_binomial = rest and all(map(_LATIN.fullmatch, (first, *rest))) and rest[0] in text
    return Taxon("", False, bool(rest)) if text[0].isupper() and (is_marked or is_binomial) else None


def _shortened(text: str, initial: str, rest: list[str]) -> Taxon | None:
    if group := _groups().get(f"{initial[0]}.{rest[0]}"):
        return Taxon(group, True, True)
    is_dotted = _INITIAL.match(text) and len(rest[0]) > 3 and (" " in text or "_" in text)
    is_latin = len(initial) == 1 and _LATIN.fullmatch(rest[0]) and len(rest[0]) > 5
    return Taxon("", False, True) if rest[0] in text and (is_dotted or is_latin) else None
