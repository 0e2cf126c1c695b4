"""The vocabulary as the ranker asks it, with every answer cached."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache

from paleoannot import names
from paleoannot.ranking.layout import CHAIN
from paleoannot.ranking.words import squeezed, words
from paleoannot.schema.values import NoValue
from paleoannot.vocabulary import Match, Vocabulary, is_marker
from paleoannot.vocabulary.chronology import chronology_names

KEEP = "keep as written"
"""The answer that the vocabulary has no term for this name or these units."""

AXIS_KINDS = ("depth", "time")
# What it means that none of a field's terms is right. Elsewhere it is not offered.
_NONE_OF_THESE = {
    names.NAME: KEEP,
    names.UNITS: KEEP,
    names.PROXY: NoValue.NONE_APPLIES,
    names.VARIABLE: NoValue.NONE_APPLIES,
}
_MENTIONED = (names.ARCHIVE, names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.SEASON)
_CACHED = 16384
_CANDIDATES = 4
_LONGEST_PHRASE = 3
_MOST_WORDS = 60
_HEADER_WORDS = 4
_SAME_CASE_RUN = re.compile("[a-z]{3,}|[A-Z]{3,}")


class Terms:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.all = lru_cache(None)(self._all)
        self.places = lru_cache(None)(self._places)
        self.standard = lru_cache(_CACHED)(self._standard)
        self.listed = lru_cache(_CACHED)(self._listed)
        self.resembled = lru_cache(_CACHED)(self._resembled)
        self.mentions = lru_cache(_CACHED)(self._mentions)
        self.role = lru_cache(_CACHED)(vocabulary.role)

    def _all(self, field: str) -> tuple[str, ...]:
        further = chronology_names() if field == names.NAME else ()
        return tuple(dict.fromkeys((*self.vocabulary.terms(field), *further)))

    def _places(self, field: str) -> dict[str, int]:
        """The place of each term and, last, of the answer that none of them is right."""
        return {term: place for place, term in enumerate((*self.all(field), _NONE_OF_THESE.get(field, "")))}

    def is_term(self, field: str, text: str) -> bool:
        return field in CHAIN and text in self.places(field) and text != _NONE_OF_THESE.get(field, "")

    def _listed(self, field: str, text: str) -> str:
        """The term that `text` safely spells or, failing that, that LiPDverse's curators once gave it."""
        if (standard := self.standard(field, text)) or not text:
            return standard
        best = self.vocabulary.matcher(field).understand(text)[:2]
        if field == names.DETAIL and len(best) > 1 and best[0].via == best[1].via:
            return ""  # `@surface` is listed under every surface.
        return next((match.term for match in best[:1] if match.via.lower() == text.lower()), "")

    def axis_kind(self, name: str) -> str:
        """`depth` or `time` for the name of such a column, otherwise nothing."""
        role = self.role(name) if name else ""
        return role if role in AXIS_KINDS else ""

    def _standard(self, field: str, text: str) -> str:
        """The term that `text` safely spells, or nothing."""
        match = self.vocabulary.standard(field, text) if text and not is_marker(text) else None
        return match.term if match else ""

    def _resembled(self, field: str, text: str) -> tuple[Match, ...]:
        return tuple(self.vocabulary.match(field, text, _CANDIDATES)) if text else ()

    def _mentions(self, text: str) -> dict[str, list[str]]:
        """By field, the terms that a word or short phrase of `text` spells."""
        found = words(text)[:_MOST_WORDS]
        phrases = [
            "".join(found[start : start + size])
            for size in range(1, _LONGEST_PHRASE + 1)
            for start in range(len(found) - size + 1)
        ]
        # Endings come off long words: alkenones, foraminiferal, chironomidae.
        phrases += [word[:-cut] for word in found for cut in (1, 2) if len(word) - cut > 4]
        # In prose, "in" and "as" are not indium and arsenic.
        is_short, spellings = len(found) <= _HEADER_WORDS, self._spellings
        spelled = [
            each
            for p in phrases
            if p in spellings and (is_short or len(p) > 2)
            for each in spellings[p].items()
        ]
        if is_short:  # No list has every run of months, but the matcher reads them: SST_jfm, SSTann.
            runs = (run for run in _SAME_CASE_RUN.findall(text) if len(run) < 7)
            spelled += [(names.SEASON, self.standard(names.SEASON, run)) for run in runs]
        by_field: dict[str, list[str]] = {}
        for field, term in dict.fromkeys(spelled):
            if term:
                by_field.setdefault(field, []).append(term)
        return by_field

    @cached_property
    def _spellings(self) -> dict[str, dict[str, str]]:
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for field in _MENTIONED:
            lexicon = self.vocabulary.matcher(field).lexicon
            pairs = [(match.via, match.term) for match in sorted(lexicon.synonyms, key=lambda m: m.safe)]
            for text, term in (*pairs, *zip(lexicon.terms, lexicon.terms, strict=True)):
                if not (spelling := squeezed(text)).isdigit():
                    spellings[spelling][field] = term
        return dict(spellings)
