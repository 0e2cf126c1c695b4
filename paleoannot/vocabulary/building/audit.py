"""Judging each row of a source table by the rules that judge any other text."""

import re
from collections import defaultdict
from dataclasses import replace

from rapidfuzz.distance import OSA, LCSseq

from paleoannot import names
from paleoannot.vocabulary.building.sources import Row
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
        for row in listed:
            verdict = _judge(field, row, matcher)
            if verdict.safe and len(by_text[text]) > 1:
                verdict = _unsafe(row, "LiPDverse lists it in several ways")
            matcher.learn(verdict)


def _unsafe(row: Row, reason: str, adds: dict[str, str] | None = None) -> Match:
    return doubtful(row.term, reason, LISTED, adds or {}, row.synonym)


def _judge(field: str, row: Row, matcher: Matcher) -> Match:
    """The facts come from our reading of the text: the tables' own are often copied from the row above."""
    if row.inverts:
        return _unsafe(row, "it inverts the direction")
    readings = matcher.read(row.synonym)
    if readings and readings[0].safe:
        if readings[0].term == row.term:
            return replace(readings[0], via=row.synonym)
        return _unsafe(row, f"LiPDverse lists it here, but it reads as {readings[0].term}")
    symbolic = field in (names.UNITS, names.SEASON) and bool(readings)
    if not symbolic and not row.facts and _is_spelling_of(row.synonym, row.term):
        return certain(row.term, via=row.synonym)
    own = next((reading for reading in readings if reading.term == row.term), None)
    if own and (own is readings[0] or symbolic):
        return _unsafe(row, own.reason, dict(own.adds))
    return _unsafe(row, "LiPDverse lists it here, but it is no spelling of this term")


def _is_spelling_of(text: str, term: str) -> bool:
    """A shortening or a slip of the pen, with the same numbers and signs."""
    short, full = (re.sub("[_.-]", "", key(written)) for written in (text, term))
    if re.sub("[a-z]", "", key(text).replace("_", "")) != re.sub("[a-z]", "", key(term).replace("_", "")):
        return False
    if short[:1] == full[:1] and LCSseq.similarity(short, full) == len(short):
        return True
    return len(short) > 4 and OSA.distance(short, full) <= 1
