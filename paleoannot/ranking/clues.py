"""Evidence that points straight at a term. It is how a term never seen in training can come first."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.statements import asserted, seasons_in
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.vocabulary.chronology import chronology_name
from paleoannot.vocabulary.header import read_header

Clue = tuple[str, str, str, str, float]
"""The field and term, the way in which it points (which the network weighs), its group and strength."""

# Field -> later fields whose value often spells its answer: proxy `ring width` suggests `ringWidth`.
_ECHOED = {names.PROXY: names.NAME, names.VARIABLE: names.NAME, names.DETAIL: names.VARIABLE}
_SPELLED = (names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.SEASON)
_AFTER_NAME = (names.PROXY, names.VARIABLE)
_NAMED_IN_TITLES = (names.ARCHIVE, names.PROXY, names.VARIABLE, names.SEASON)


def clues_for(seen: Observation, terms: Terms) -> list[Clue]:
    found = [
        *_from_header(seen.header, terms),
        *_from_profile(seen, terms),
        *_from_name(seen.answers.get(names.NAME, ""), terms),
        *_from_held(seen, terms),
        *(clue for n, text in enumerate(seen.said.statements) for clue in _from_statement(text, n, terms)),
        *_from_titles(seen.site.titles, terms),
        *_from_siblings(seen, terms),
        *((names.VARIABLE, variable, "said already", "question", 1.0) for variable in seen.earlier_variables),
    ]
    return [clue for clue in dict.fromkeys(found) if clue[1]]


def _mentioned(text: str, fields: tuple[str, ...], way: str, group: str, terms: Terms) -> list[Clue]:
    mentions = terms.mentions(text)
    return [(field, term, way, group, 1.0) for field in fields for term in mentions.get(field, ())]


@lru_cache(maxsize=4096)
def _from_header(text: str, terms: Terms) -> list[Clue]:
    header = read_header(text)
    # A word of the header is evidence even when the parser has not understood the whole of it.
    clues = _mentioned(header.subject, (names.NAME,), "header mentions", "header", terms)
    clues += _mentioned(text, _SPELLED[1:], "header mentions", "header", terms)
    seasons = (*seasons_in(header.remarks, terms), terms.standard(names.SEASON, header.season))
    clues += ((names.SEASON, season, "header mentions", "header", 1.0) for season in seasons)
    listed = terms.listed(names.NAME, text)
    way = (
        "header is the term"
        if listed == text
        else "header spells"
        if terms.standard(names.NAME, text)
        else "header is listed"
    )
    clues.append((names.NAME, listed, way, "reading", 1.0))
    clues.append((names.NAME, header.term, f"header fits: {header.fit}", "reading", 1.0))
    if not (listed or header.fit in ("exact", "whole") or header.taxon):
        resembled = terms.resembled(names.NAME, header.subject)
        for place, match in enumerate(resembled):
            way = "header resembles" if place else "header resembles most"
            clues.append((names.NAME, match.term, way, "reading", match.score**2))
        nearest = max((match.score for match in resembled), default=0)
        clues.append((names.NAME, KEEP, "header resembles nothing", "reading", 1 - nearest))
    for quantity in (header.taxon_group, header.quantity, header.method, *header.others):
        clues.append((names.PROXY, terms.listed(names.PROXY, quantity), "header names", "reading", 1.0))
    if header.units:
        clues.append((names.UNITS, header.units_term, "header states", "header units", 1.0))
        clues.append((names.UNITS, header.likely_units or KEEP, "header states nearly", "header units", 1.0))
    return [clue for clue in clues if clue[1]]


def _from_profile(seen: Observation, terms: Terms) -> Iterator[Clue]:
    profile = seen.profile
    name = KEEP if profile.name_basis == "no term" else profile.name
    yield names.KIND, profile.role, "reads as", "reading", 1.0
    yield names.NAME, name, "reads as", "reading", 1.0
    yield names.NAME, name, f"reads as: {profile.name_basis}", "reading", 1.0
    if profile.doubts:
        yield names.NAME, name, "reads as, with doubts", "reading", 1.0
    if seen.table.is_chron:
        yield names.NAME, chronology_name(seen.header), "chronology spells", "reading", 1.0
    yield from (
        (field, terms.listed(field, profile.name), "reads as", "reading", 1.0) for field in _AFTER_NAME
    )
    if profile.matrix:
        yield names.PROXY, profile.matrix.group, "matrix is", "reading", 1.0
    units = KEEP if profile.units_basis == "no term" else profile.units
    yield names.UNITS, units, f"units by: {profile.units_basis}", "units reading", 1.0
    yield from ((names.NAME, term, "description mentions", "statements", 1.0) for term in profile.mentions)


@lru_cache(maxsize=1024)
def _from_name(name: str, terms: Terms) -> list[Clue]:
    group = "name matches"
    clues: list[Clue] = [
        (field, terms.listed(field, name), "name spells", group, 1.0) for field in _AFTER_NAME
    ]
    clues.append((names.KIND, terms.axis_kind(name), "name spells", group, 1.0))
    return clues + _mentioned(name, _SPELLED[1:], "name mentions", group, terms)


@lru_cache(maxsize=1024)
def _from_statement(statement: str, place: int, terms: Terms) -> list[Clue]:
    """The basis comes first, and is about this very interpretation."""
    text, strength = asserted(statement), 0.5 if place else 1.0
    found = {**terms.mentions(text), names.SEASON: seasons_in(text, terms)}
    return [
        (field, term, way, "statements", strength)
        for field in _SPELLED
        for term in found.get(field, ())
        for way in ("statement mentions", "statement names")[: 2 if len(found[field]) == 1 else 1]
    ]


def _from_held(seen: Observation, terms: Terms) -> Iterator[Clue]:
    said = seen.said
    for field, texts in said.written.items():
        for text in texts:
            yield from _from_written(field, text, terms)
    for field, term in said.inherited.items():
        yield from _from_written(field, term, terms)
    written = said.written.get(names.UNITS)
    if written and not terms.standard(names.UNITS, written[0]) and (held := seen.held_units).units:
        yield names.UNITS, held.likely_units or KEEP, "holds no term", layout.HELD[names.UNITS], 1.0
    for text in said.retired:
        yield from (
            (field, terms.listed(field, text), "retired key spells", "notes", 1.0) for field in _SPELLED
        )
    for note in said.notes:
        yield from _mentioned(note, _SPELLED, "notes mention", "notes", terms)


@lru_cache(maxsize=4096)
def _from_written(field: str, text: str, terms: Terms) -> list[Clue]:
    group, clues = layout.HELD[field], list[Clue]()
    if standard := terms.standard(field, text):
        clues.append((field, standard, "holds" if standard == text else "holds a spelling", group, 1.0))
    elif listed := terms.listed(field, text):
        clues.append((field, listed, "holds a listed synonym", group, 1.0))
    else:
        clues += (
            (field, m.term, "holds something like", group, m.score**2) for m in terms.resembled(field, text)
        )
    if earlier := _ECHOED.get(field):
        clues.append((earlier, terms.listed(earlier, text), "other field spells", group, 1.0))
    return clues


@lru_cache(maxsize=64)
def _from_titles(titles: tuple[str, ...], terms: Terms) -> list[Clue]:
    return [
        c for title in titles for c in _mentioned(title, _NAMED_IN_TITLES, "title mentions", "titles", terms)
    ]


def _from_siblings(seen: Observation, terms: Terms) -> Iterator[Clue]:
    """What they measure and what they answered. A twin has the same header or, once known, name."""
    own, name, group = seen.profile, seen.answers.get(names.NAME), layout.SIBLINGS[names.NAME]
    answered: list[tuple[str, str]] = []
    twins: list[tuple[str, str]] = []
    for other, answers, offset in seen.siblings:
        if other.role == "quantity":
            for term in terms.mentions(other.entry.header).get(names.PROXY, ()):
                yield names.PROXY, term, "sibling mentions", "sibling headers", 1.0
            if term := terms.standard(names.PROXY, answers.get(names.NAME, "")):
                yield (
                    names.PROXY,
                    term,
                    "neighbour spells" if abs(offset) == 1 else "sibling spells",
                    group,
                    1.0,
                )
        answered += answers.items()
        if other.entry.header == seen.header:
            twins += answers.items()
        elif name and answers.get(names.NAME) == name:
            twins += (answer for answer in answers.items() if answer[0] not in (names.KIND, names.NAME))
        if offset and other.place == own.error_of:
            yield names.UNITS, answers.get(names.UNITS, ""), "its column has", "peers", 1.0
    for way, peers in (("twin has", Counter(twins)), ("siblings have", Counter(answered))):
        totals: dict[str, int] = {}
        for (field, _), count in peers.items():
            totals[field] = totals.get(field, 0) + count
        for (field, term), count in peers.items():
            if field != names.ARCHIVE:
                yield field, term, way, "peers", count / totals[field]
