"""PaST's terms in the order in which they suit a column, or what a person has typed."""

import math
import re
from collections import Counter
from functools import cache

from rapidfuzz import fuzz

from paleoannot import names
from paleoannot.checks.standards.past import data_type, from_lipd, past_column, species_of, spelled_out
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import archive_of, term_of
from paleoannot.lipd import Column, Dataset
from paleoannot.locations import vocab_table
from paleoannot.schema.past import SLOTS, past_terms
from paleoannot.vocabulary.elements import NAMES as ELEMENTS

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Za-zµδ][a-zµδ]*|\d+")
_SHORTEST_STEM = 3
_CLOSE = 75


def _words(text: str) -> list[str]:
    return [word.lower().removesuffix("s") if len(word) > 3 else word.lower() for word in _WORD.findall(text)]


@cache
def _spellings(slot: str) -> dict[str, list[list[str]]]:
    return {term: [*map(_words, (term, *entry.synonyms))] for term, entry in past_terms(slot).items()}


@cache
def _rarity(slot: str) -> dict[str, float]:
    counts = Counter(
        word for found in _spellings(slot).values() for word in {w for each in found for w in each}
    )
    return {word: math.log(1 + len(past_terms(slot)) / count) for word, count in counts.items()}


def _likeness(slot: str, text: str) -> dict[str, float]:
    """For each term, how much of it the text says, from 0 to 1. Rare words count most, and `temp` as part."""
    short = vocab_table("noaa")["short"]
    said = {*_words(text), *(ELEMENTS.get(word, "") for word in re.findall(r"[^\W_]+", text))}
    said |= {word for each in said for word in _words(short.get(each, ""))}
    stems = tuple(word for word in said if len(word) >= _SHORTEST_STEM)
    rarity = _rarity(slot)
    heard = {
        word: rare * (1 if word in said else 0.6 * word.startswith(stems)) for word, rare in rarity.items()
    }

    def share(words: list[str]) -> float:
        found = sum(map(heard.__getitem__, words))
        return found and found / sum(map(rarity.__getitem__, words)) * found / (found + 4)

    return {
        term: max([share(own), *(0.8 * share(each) for each in synonyms)])
        for term, (own, *synonyms) in _spellings(slot).items()
    }


def _evidence(column: Column, slot: str) -> tuple[list[tuple[str, float]], list[str]]:
    """Texts with their weights, and the terms that a likely reading of the column implies."""
    profile, known = profile_of(column), past_column(column)
    name, told = f"{column.name} {column.header}", f"{column.get('longName')} {column.get('description')}"
    if slot == "unit":
        likely = term_of(names.UNITS, column.get(names.UNITS)) or profile.units
        written = column.get(names.UNITS) or profile.header.units
        implied = [from_lipd(slot, names.UNITS, likely), spelled_out(likely), spelled_out(written)]
        return [(written.replace("/", " per "), 1), (told, 0.3)], implied
    if slot == "material":
        material = f"{species_of(column)} {known.facts.get('measurementMaterial', '')} {profile.header.taxon}"
        return [(material, 1.2), (name, 0.8), (told, 0.6), (" ".join(column.dataset.titles), 0.15)], []
    if slot in ("seasonality", "method"):
        return [
            (column.get(names.SEASON if slot == "seasonality" else "measurementMethod"), 1),
            (told, 0.6),
        ], []
    if slot == "error":
        return [(name, 1), (told, 0.8)], []
    readings = (profile.name, profile.quantity)
    implied = [from_lipd(slot, names.NAME, term_of(names.NAME, each)) for each in readings]
    if profile.name_basis == "description":  # Its own words may name a more exact term than ours.
        told, implied = f"{told} {implied[0]}", []
    if slot == "what" and profile.role == "label":
        implied += ["sample identification", "notes"]
    return [(name, 1), (told, 0.6), (column.get(names.PROXY), 0.3)], implied


def past_options(target: Dataset | Column, field: str, typed: str = "") -> list[str]:
    """Every term, the likeliest first; or with `typed`, those that are spelled like it."""
    slot, dataset = SLOTS[field], target if isinstance(target, Dataset) else target.dataset
    texts = [(" ".join([*dataset.titles, *(column.get(names.PROXY) for column in dataset.columns)]), 0.3)]
    implied: list[str] = []
    known: dict[str, str] = {}
    if isinstance(target, Column):
        texts, implied = _evidence(target, slot)
        known = past_column(target).terms._asdict()
    usual = vocab_table("noaa")["usual"].get(slot, {})
    kind = next((n for n, each in enumerate(past_terms("data type")) if each == data_type(dataset)), None)
    scores = {term: 0.05 * (kind in entry.data_types) for term, entry in past_terms(slot).items()}
    others = [column.get(field) for column in dataset.columns if column is not target]
    for terms, weight in (
        ([known.get(field)], 1),
        (implied, 0.7),
        (others, 0.3),
        (usual.get(archive_of(dataset)) or usual.get("any", ()), 0.25),
    ):
        for place, term in enumerate(term for term in dict.fromkeys(terms) if term in scores):
            scores[term] += weight * 0.9**place
    for text, weight in texts:
        for term, likeness in _likeness(slot, text).items() if text.strip() else ():
            scores[term] += weight * likeness
    if slot == "material" and (what := known["pastWhat"]):  # An isotope is not measured on an isotope.
        scores |= {term: 0 for term in scores if term.split()[0] == what.split()[0]}
    if typed := typed.strip():
        scores = _searched(slot, typed, scores)
    return sorted(scores, key=lambda term: (-scores[term], len(term)))


def _searched(slot: str, typed: str, scores: dict[str, float]) -> dict[str, float]:
    """What was typed outweighs all that the file says."""
    wanted, found = _words(typed), {}
    for term, entry in past_terms(slot).items():
        closeness = max(fuzz.ratio(typed.lower(), each.lower()) for each in (term, *entry.synonyms))
        spellings = _spellings(slot)[term]
        has_all = any(all(any(w.startswith(each) for w in words) for each in wanted) for words in spellings)
        if (wanted and has_all) or closeness >= _CLOSE:
            found[term] = 10 * (closeness == 100) + 3 * has_all + closeness / 100 + min(scores[term], 1)
    if slot == "unit" and (
        term := spelled_out(typed) or from_lipd(slot, names.UNITS, term_of(names.UNITS, typed))
    ):
        found[term] = 20
    return found
