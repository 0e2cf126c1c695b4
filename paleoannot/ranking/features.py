"""An observation as named features, in groups. Training and ranking both come through here."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.observation import Observation, Site
from paleoannot.ranking.statements import asserted
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.values import magnitude
from paleoannot.ranking.words import letter_runs, shape, squeezed, stems
from paleoannot.vocabulary.header import read_header

_EXACT_PIECE = re.compile(r"(?<![A-Za-z])[A-Za-z]{1,2}(?![A-Za-z])|[^\sA-Za-z0-9_.]")
_HEADER_PARTS = (
    "term",
    "taxon_group",
    "place",
    "statistic",
    "season",
    "method",
    "treatment",
    "spread",
    "side",
    "datum",
)

Features = dict[str, Sequence[str]]


def features_of(seen: Observation, terms: Terms) -> Features:
    said = seen.said
    features: Features = {
        "question": [*_question(seen)],
        "header": _header(seen.header),
        "header units": _header_units(seen.header, terms),
        "reading": [*_parts(seen.header, terms), *_reading(seen)],
        "units reading": [*_units_reading(seen)],
        "statements": [feature for statement in said.statements for feature in _statement(statement)],
        "values": [*seen.values.traits, *_values_in_context(seen)],
        "sibling headers": [*dict.fromkeys(_sibling_headers(seen))],
        "site": _site(seen.site),
        "titles": _titles(seen.site.titles),
        "notes": [*dict.fromkeys(_notes(seen))],
    }
    for field in (*said.written, *said.inherited):
        texts = said.written.get(field) or (said.inherited[field],)
        features[layout.HELD[field]] = [
            f for text in texts for f in (f"={squeezed(text)}", *stems(text)[:12])
        ]
    for field, group in layout.SIBLINGS.items():
        features[group] = [*dict.fromkeys(_sibling_answers(seen, field))]
    return features


def _question(seen: Observation) -> Iterator[str]:
    yield "chron" if seen.table.is_chron else "paleo"
    yield f"interpretation {min(seen.interpretation, 2)}"
    yield from (f"after {variable}" for variable in seen.earlier_variables)


@lru_cache(maxsize=4096)
def _header(text: str) -> list[str]:
    header = read_header(text)
    said = stems(header.subject)
    features = [
        f"={squeezed(header.subject)}",
        *said,
        *(f"{stem[:4]}-" for stem in said if len(stem) > 3),
        *((f"first {said[0]}", f"last {said[-1]}") if len(said) > 1 else ()),
        *(f"~{run}" for run in letter_runs(header.subject)),
        # Case and signs tell Si from SI, ΔT from dT, and +1σ from -1σ.
        *(f"'{piece}" for piece in _EXACT_PIECE.findall(header.subject)),
        *(f"remark {stem}" for stem in stems(header.remarks)[:8]),
        "shape " + shape(header.subject),
    ]
    return list(dict.fromkeys(features))


@lru_cache(maxsize=4096)
def _header_units(text: str, terms: Terms) -> list[str]:
    header = read_header(text)
    if not header.units:
        return ["none"]
    dimension = terms.vocabulary.unit_dimension(header.likely_units)
    return [f"={squeezed(header.units)}", f"term {header.likely_units}", f"of {dimension}"]


@lru_cache(maxsize=4096)
def _parts(text: str, terms: Terms) -> list[str]:
    header, mentions = read_header(text), terms.mentions(text)
    features = [f"{part} {value}" for part in _HEADER_PARTS if (value := getattr(header, part))]
    features += (
        f"fit {header.fit}",
        f"unread {min(len(header.unread), 3)}",
        f"listed {terms.listed(names.NAME, text)}",
    )
    features += (f"also {other}" for other in header.others)
    features += (f"has {term}" for field in (names.NAME, names.SEASON) for term in mentions.get(field, ()))
    if header.taxon:
        features.append("taxon alone" if header.is_abundance else "taxon")
    if header.quantity and not header.is_abundance:
        features.append(f"of {header.quantity}")
    if header.ratio:
        features += ("ratio", f"ratio to {header.ratio[-1]}")
    if header.material:
        features.append(f"material {squeezed(header.material)}")
    return features


def _reading(seen: Observation) -> Iterator[str]:
    profile = seen.profile
    yield from (f"is {profile.name}", f"by {profile.name_basis}", f"role {profile.role}")
    yield from (f"doubt {doubt}" for doubt in profile.doubts)
    if profile.matrix:
        yield f"matrix {profile.matrix.kind} {profile.matrix.group}"
    if profile.error_of is not None:
        measured = seen.table.columns[profile.error_of]
        yield from (f"error of {measured.name}", f"error of a {measured.role}")


def _units_reading(seen: Observation) -> Iterator[str]:
    profile = seen.profile
    yield from (
        f"in {profile.units}",
        f"by {profile.units_basis}",
        f"{profile.units} by {profile.units_basis}",
    )
    if profile.error_of is not None:
        measured = seen.table.columns[profile.error_of]
        yield f"its column by {'file' if measured.entry.units else measured.units_basis}"


@lru_cache(maxsize=1024)
def _statement(statement: str) -> list[str]:
    said = stems(asserted(statement))[:50]
    pairs = (" ".join(pair) for pair in pairwise(said) if min(map(len, pair)) > 2)
    return list(dict.fromkeys((*(stem for stem in said if len(stem) > 1), *pairs)))


def _values_in_context(seen: Observation) -> Iterator[str]:
    site, profile = seen.site, seen.profile
    yield f"are {profile.shape.kind}"
    if profile.shape.has_numbers:
        # The size of a depth or an age means much more than that of other things.
        yield f"{profile.role} up to {magnitude(profile.shape.high, 2)} {profile.shape.are_whole}"
    if seen.time_step:
        yield f"time step {magnitude(seen.time_step, 2)}"
    if site.latitude is not None and -60 < seen.values.median < 45:
        # Read as a temperature, how far the column lies from a rough annual mean here hints at its season.
        annual_mean = 27 - 0.0075 * site.latitude**2 - 0.005 * max(site.elevation or 0, 0)
        yield from (f"warmth/{width} {(seen.values.median - annual_mean) // width}" for width in (3, 8))


def _sibling_headers(seen: Observation) -> list[str]:
    features, own = [f"count {magnitude(len(seen.siblings), 3)}"], seen.profile
    for other, _, offset in seen.siblings:
        subject = other.header.subject
        features += stems(subject)
        if other.role == own.role and other.role in ("depth", "time") and other.shape.has_numbers:
            features.append(f"another {own.role} up to {magnitude(other.shape.high, 1)}")
        if abs(offset) == 1:
            features += (f"{offset} {stem}" for stem in stems(subject))
            features += (f"{offset} in {other.header.likely_units}", f"{offset} is {other.name}")
            if squeezed(subject) in squeezed(seen.header):
                features.append(f"{offset} is part of it")
    return features


@lru_cache(maxsize=64)
def _site(site: Site) -> list[str]:
    features = [] if site.elevation is None else [f"elevation {magnitude(site.elevation, 2)}"]
    if site.latitude is not None:
        features += (f"band {abs(site.latitude) // 10}", f"south {site.latitude < 0}")
        if site.longitude is not None:
            features += (f"{n}: {site.latitude // n} {site.longitude % 360 // n}" for n in (45, 15, 5))
    return features


@lru_cache(maxsize=64)
def _titles(titles: tuple[str, ...]) -> list[str]:
    kept = [[stem for stem in stems(title) if len(stem) > 1] for title in titles]
    return list(dict.fromkeys(piece for title in kept for piece in (*title, *map(" ".join, pairwise(title)))))


def _notes(seen: Observation) -> Iterator[str]:
    yield from (stem for note in seen.said.notes for stem in stems(note)[:30])
    yield from (f"retired {squeezed(text)}" for text in seen.said.retired)
    yield from (f"site {stem}" for stem in stems(seen.site.name))


def _sibling_answers(seen: Observation, field: str) -> Iterator[str]:
    own_name = seen.answers.get(names.NAME)
    for _, answers, offset in seen.siblings:
        if answer := answers.get(field):
            yield answer
            if abs(offset) == 1:
                yield f"{offset} {answer}"
            if field == names.NAME and answer == own_name:
                yield "same before" if offset < 0 else "same after"
