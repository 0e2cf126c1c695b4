"""One field's terms and synonyms, looked up by their spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from paleoannot.vocabulary.matches import Match, best_first, certain, doubt
from paleoannot.vocabulary.spelling import MISSING, clean, key, words


class Term(NamedTuple):
    past_name: str = ""
    past_id: str = ""
    general: str = ""
    taxon: bool = False


class Lexicon:
    """A synonym is the match that it leads to, with its own spelling in `via`.

    Labels are the thesaurus's names for a term. They help a search, and prove nothing.
    """

    def __init__(
        self,
        terms: Mapping[str, Term],
        synonyms: Iterable[Match] = (),
        labels: Iterable[tuple[str, str]] = (),
        compiled: Mapping[str, Sequence[str]] = {},
    ) -> None:
        self.compiled = compiled  # By text, its key and then its words, since working them out is slow.
        self.terms = terms
        self.synonyms = list(synonyms)
        self.labels = list(labels)

    def key_of(self, text: str) -> str:
        return known[0] if (known := self.compiled.get(text)) else key(text)

    def words_of(self, text: str) -> Sequence[str]:
        return known[1:] if (known := self.compiled.get(text)) else words(text)

    @cached_property
    def _by_text(self) -> dict[str, list[Match]]:
        index: dict[str, list[Match]] = {}
        for synonym in self.synonyms:
            index.setdefault(clean(synonym.via), []).append(synonym)
        return index | {clean(term): [certain(term)] for term in self.terms}

    @cached_property
    def _by_key(self) -> dict[str, list[Match]]:
        index: dict[str, list[Match]] = {}
        for term in self.terms:
            for spelling in dict.fromkeys([self.key_of(term), self.key_of(term).replace("-", "")]):
                index.setdefault(spelling, []).append(certain(term))
        for synonym in self.synonyms:
            index.setdefault(self.key_of(synonym.via), []).append(synonym)
        return index

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], str]:
        """Terms whose words may come in any order. Ratios and lists of taxa may not."""
        return {
            tuple(sorted(self.words_of(term))): term
            for term, about in self.terms.items()
            if not about.taxon and _is_phrase(self.key_of(term), self.words_of(term))
        }

    def add(self, synonym: Match) -> None:
        self._by_text.setdefault(clean(synonym.via), []).append(synonym)
        self._by_key.setdefault(key(synonym.via), []).append(synonym)
        self.synonyms.append(synonym)

    def listed(self, text: str) -> list[Match]:
        """What is listed under exactly this spelling."""
        return _agreed(self._by_text.get(clean(text), []))

    def respelled(self, text: str, plurals: bool = True) -> list[Match]:
        """What is listed in another case, number or word order, or with other separators."""
        spelling = key(text)
        if spelling in MISSING:
            return []
        if found := self._by_key.get(spelling):
            written = _bare(text)
            if len(spelling) > 2 or (len(spelling) == 2 and not found[0].via):
                return _agreed(found)
            # A symbol's case is its meaning: S and s, Co and CO, RH and Rh.
            cased = [match for match in found if _bare(match.via or match.term) == written]
            return _agreed(cased) or best_first(doubt(match, "the letter case differs") for match in found)
        if plurals and len(spelling) > 4 and spelling.isalpha() and spelling.endswith("s"):
            singular = [match for match in self._by_key.get(spelling[:-1], []) if not match.via]
            if singular:
                return _agreed(singular)
        is_long = len(spelling) > 5 and spelling.isalnum()
        term = self._by_words.get(tuple(sorted(words(text)))) if is_long else None
        return [certain(term)] if term and _is_phrase(spelling, words(text)) else []


def _bare(text: str) -> str:
    return clean(text).strip("_.()[]").replace(" ", "")


def _is_phrase(spelling: str, parts: Sequence[str]) -> bool:
    return len(parts) > 1 and "".join(parts) == spelling and all(len(part) > 2 for part in parts)


def _agreed(found: list[Match]) -> list[Match]:
    """One safe match if all the entries say the same, or else all of them for review."""
    if len(found) < 2:
        return list(found)
    first = found[0]
    if len({match.term for match in found}) > 1:
        return best_first(doubt(match, "it is listed for several terms", 0.97) for match in found)
    if all(match.safe for match in found):
        facts = {name: value for match in reversed(found) for name, value in match.adds.items()}
        return [replace(first, kind="adds", adds=facts) if facts else first]
    return [next(match for match in found if not match.safe)]
