"""Matching for one field: what is listed, then what the text can be read as, then what it resembles."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from paleoannot import names
from paleoannot.vocabulary.header import Header
from paleoannot.vocabulary.header_parser import HeaderParser
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, is_marker
from paleoannot.vocabulary.seasons import SeasonReader
from paleoannot.vocabulary.similar import Similar
from paleoannot.vocabulary.spelling import LONGEST, MISSING, clean, key
from paleoannot.vocabulary.units import UnitsReader


class Matcher:
    def __init__(self, field: str, lexicon: Lexicon, read_units: Callable[[str], list[Match]]) -> None:
        self.lexicon = lexicon
        self.standard = lru_cache(maxsize=32768)(self._standard)
        self.header = lru_cache(maxsize=16384)(self._header)
        self._parser = HeaderParser(lexicon, read_units)
        self._field = field

    @cached_property
    def _units(self) -> UnitsReader:
        return UnitsReader(self.lexicon.terms)

    @cached_property
    def _seasons(self) -> SeasonReader:
        return SeasonReader(self.lexicon.terms)

    @cached_property
    def _similar(self) -> Similar:
        return Similar(self.lexicon)

    def learn(self, synonym: Match) -> None:
        """Add an audited synonym while a vocabulary is being built."""
        self.lexicon.add(synonym)
        self.standard.cache_clear()
        self._parser.forget()

    def _header(self, text: str) -> Header:
        """As parsed, unless the whole text is listed as a term's spelling."""
        header, match = self._parser.parse(text), self.standard(text)
        if not match or (match.term, "exact") == (header.term, header.fit):
            return header._replace(fit="whole") if header.fit == "exact" and not match else header
        # LiPDverse files what an error belongs to as its material, which is not so.
        is_spread = "ncertainty" in match.term
        facts = {name: fact for name, fact in match.adds.items() if name != names.UNITS and not is_spread}
        if match.term == header.term:
            return header._replace(fit="exact", facts={**header.facts, **facts})
        return header._replace(
            term=match.term,
            fit="exact",
            facts=facts,
            unread=(),
            quantity=header.quantity if is_spread or header.is_abundance else match.term,
            spread=(header.spread or "error") if is_spread else "",
        )

    def read(self, text: str, partly: bool = True) -> list[Match]:
        """What the rules make of a text that is not listed. Finding units in a part of it is slow."""
        if len(text) > LONGEST or not (text := clean(text)):
            return []
        if text.startswith("((("):
            return self._unmerged(text)
        if self._field in (names.NAME, names.PROXY):
            return self._parser.matches(text)
        respelled = self.lexicon.respelled(text, plurals=self._field not in (names.UNITS, names.SEASON))
        # Symbols and months come before mere spelling: mM is not mm, and `Jun, Aug` is not Jun-Aug.
        if self._field == names.UNITS:
            return self._units(text, partly or bool(respelled)) or respelled
        return (self._seasons(text) if self._field == names.SEASON else []) or respelled

    def _unmerged(self, text: str) -> list[Match]:
        """LiPDverse's merges leave `((( base ))) one /// other`, which is safe if all the versions agree."""
        versions = [part.strip() for part in re.split(r"\({3}|\){3}|///", text)]
        readings = [self.understand(version)[:1] for version in versions if version not in ("", "null")]
        found = [match for reading in readings for match in reading]
        if len({(match.term, match.kind, *match.adds.items()) for match in found}) == 1 and all(readings):
            return found[:1]
        return best_first(doubt(match, "two versions of the file disagree") for match in found)

    def understand(self, text: str, partly: bool = True) -> list[Match]:
        """Matches that need no guessing from likeness, best first."""
        if text in self.lexicon.terms:
            return [certain(text)]
        if is_marker(text) or len(text) > LONGEST:
            return []
        return self.lexicon.listed(text) or self.read(text, partly)

    def _standard(self, text: str) -> Match | None:
        found = self.understand(text, partly=False)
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
