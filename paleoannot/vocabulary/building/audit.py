"""Judging each row of a source table by the rules that judge any other text."""

import re
from collections import defaultdict
from dataclasses import replace

from rapidfuzz.distance import OSA, LCSseq

from paleoannot import names
from paleoannot.vocabulary.building.sources import Row
from paleoannot.vocabulary.header_facts import MATERIAL, is_sampled
from paleoannot.vocabulary.matcher import Matcher
from paleoannot.vocabulary.matches import Match, certain, doubtful, is_marker
from paleoannot.vocabulary.spelling import clean, key, letters
from paleoannot.vocabulary.store import LISTED


def audit(field: str, rows: list[Row], matcher: Matcher) -> None:
    """Teach the matcher every row that is not already a term or a correction."""
    by_text: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if row.synonym and not is_marker(row.synonym):
            by_text[clean(row.synonym)].setdefault(row.term, row)
    # Short rows first: `temp` must be known before `tempError` can be read.
    for text in sorted(by_text, key=lambda text: (len(letters(text)), text)):
        listed = [row for row in by_text[text].values() if not is_marker(row.term)]
        if matcher.lexicon.listed(text):
            continue
        readings = matcher.read(text)
        if listed and readings and _overrules(readings[0], listed):
            reason = f"LiPDverse lists it under {listed[0].term}"
            matcher.learn(doubtful(readings[0].term, reason, LISTED, readings[0].adds, listed[0].synonym))
        for row in listed:
            verdict = _judge(field, row, readings, matcher)
            if verdict.safe and len(by_text[text]) > 1:
                verdict = _unsafe(row, "LiPDverse lists it in several ways")
            matcher.learn(verdict)


def _overrules(reading: Match, rows: list[Row]) -> bool:
    """Whether to offer our reading ahead of the table's: it is complete, or it finds an uncertainty."""
    if any(row.term == reading.term for row in rows):
        return False
    missed = "ncertainty" in reading.term and "ncertainty" not in rows[0].term
    return reading.safe or (missed and not reading.via and reading.score > 0.9)


def _unsafe(row: Row, reason: str, adds: dict[str, str] | None = None) -> Match:
    return doubtful(row.term, reason, LISTED, adds or {}, row.synonym)


def _judge(field: str, row: Row, readings: list[Match], matcher: Matcher) -> Match:
    """The facts come from our reading of the text: the tables' own are often copied from the row above."""
    if row.inverts:
        return _unsafe(row, "it inverts the direction")
    if readings and readings[0].safe:
        if readings[0].term == row.term:
            return replace(readings[0], via=row.synonym)
        return _unsafe(row, f"LiPDverse lists it here, but it reads as {readings[0].term}")
    # Symbols, months and single letters have been judged by their own rules.
    symbolic = (field in (names.UNITS, names.SEASON) or len(row.synonym) == 1) and bool(readings)
    if not symbolic and not row.facts and _is_spelling_of(row.synonym, row.term):
        return certain(row.term, via=row.synonym)
    if material := _named_material(row, matcher):
        return certain(row.term, {MATERIAL: material}, row.synonym)
    own = next((reading for reading in readings if reading.term == row.term), None)
    if own and (own is readings[0] or symbolic):
        return _unsafe(row, own.reason, dict(own.adds))
    return _unsafe(row, "LiPDverse lists it here, but it is no spelling of this term")


def _named_material(row: Row, matcher: Matcher) -> str:
    """The table's material, if it is all that the text says beside the term."""
    material = row.facts.get(MATERIAL, "")
    rest = matcher.standard(row.synonym.replace(material, "").strip(" _")) if material else None
    return material if rest and (rest.term, rest.kind) == (row.term, "same") and is_sampled(row.term) else ""


def _is_spelling_of(text: str, term: str) -> bool:
    """A shortening or a slip of the pen, with the same numbers and signs."""
    short, full = (re.sub("[_.-]", "", key(written)) for written in (text, term))
    if re.sub("[a-z]", "", key(text).replace("_", "")) != re.sub("[a-z]", "", key(term).replace("_", "")):
        return False
    if short[:1] == full[:1] and LCSseq.similarity(short, full) == len(short):
        return True
    # A letter too many is seldom a slip: TEX86L is another index.
    return 4 < len(short) <= len(full) and OSA.distance(short, full) <= 1
