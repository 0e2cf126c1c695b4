"""Matching for one field: what is listed, then what the text can be read as, then what it resembles."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from paleoannot import names
from paleoannot.vocabulary.headers import HeaderReader
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, is_marker
from paleoannot.vocabulary.seasons import SeasonReader
from paleoannot.vocabulary.similar import Similar
from paleoannot.vocabulary.spelling import MISSING, clean, key
from paleoannot.vocabulary.units import UnitsReader

# A longer text is prose. Its start is compared with the terms, and it is never the same as one.
LONGEST = 200


class Matcher:
    def __init__(self, field: str, lexicon: Lexicon, read_units: Callable[[str], Match | None]) -> None:
        self.lexicon = lexicon
        self.standard = lru_cache(maxsize=32768)(self._standard)
        self._headers = HeaderReader(lexicon, read_units) if field in (names.NAME, names.PROXY) else None
        self._reader: Callable[[str], list[Match]] | None = None
        if field == names.UNITS:
            self._reader = UnitsReader(lexicon.terms)
        elif field == names.SEASON:
            self._reader = SeasonReader(lexicon.terms)

    @cached_property
    def _similar(self) -> Similar:
        return Similar(self.lexicon)

    def learn(self, synonym: Match) -> None:
        """Add an audited synonym while a vocabulary is being built."""
        self.lexicon.add(synonym)
        self.standard.cache_clear()
        if self._headers:
            self._headers.forget()

    def read(self, text: str) -> list[Match]:
        """What the rules make of a text that is not listed as it stands."""
        if len(text) > LONGEST or not (text := clean(text)):
            return []
        if text.startswith("((("):
            return self._unmerged(text)
        if self._headers:
            return self._headers(text)
        if not self._reader:
            return self.lexicon.respelled(text)
        # Symbols and months come before mere spelling: mM is not mm, and `Jun, Aug` is not Jun-Aug.
        return self._reader(text) or self.lexicon.respelled(text, plurals=False)

    def _unmerged(self, text: str) -> list[Match]:
        """LiPDverse's merges leave `((( base ))) one /// other`, which is safe if all the versions agree."""
        versions = [part.strip() for part in re.split(r"\({3}|\){3}|///", text)]
        readings = [self.understand(version)[:1] for version in versions if version not in ("", "null")]
        found = [match for reading in readings for match in reading]
        if len({(match.term, match.kind, *match.adds.items()) for match in found}) == 1 and all(readings):
            return found[:1]
        return best_first(doubt(match, "two versions of the file disagree") for match in found)

    def understand(self, text: str) -> list[Match]:
        """Matches that need no guessing from likeness, best first."""
        if text in self.lexicon.terms:
            return [certain(text)]
        if is_marker(text) or len(text) > LONGEST:
            return []
        return self.lexicon.listed(text) or self.read(text)

    def _standard(self, text: str) -> Match | None:
        found = self.understand(text)
        return found[0] if found and found[0].safe else None

    def match(self, text: str, typing: bool = False) -> list[Match]:
        if is_marker(text):
            return []
        found = self.understand(text)
        if found and not found[0].safe:
            found = [
                *found,
                *(doubt(match, "it is listed under another term") for match in self.read(text)),
            ]
        start = text[:LONGEST]
        if not typing and key(start) in MISSING:
            return best_first(found)
        completions = self._similar.completions(start) if typing else []
        return best_first([*found, *completions, *self._similar.guesses(start)])
