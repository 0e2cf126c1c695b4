"""Guesses from likeness of spelling. No score here makes a match safe."""

import math
from collections import Counter
from functools import cached_property

from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, doubtful
from paleoannot.vocabulary.spelling import letters, letters_of_key, words

_FLOOR = 0.35


class Similar:
    def __init__(self, lexicon: Lexicon) -> None:
        self._rows = [
            *((term, term) for term in lexicon.terms),
            *((synonym.via, synonym.term) for synonym in lexicon.synonyms),
            *lexicon.labels,
        ]
        self._letters = [letters_of_key(lexicon.key_of(text)) for text, _ in self._rows]
        self._words = [lexicon.words_of(text) for text, _ in self._rows]
        self._listings = Counter(term for _, term in self._rows)

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for row, said in enumerate(self._words):
            for word in dict.fromkeys(said):
                index.setdefault(word, []).append(row)
        return index

    def _weight(self, word: str) -> float:
        """Rare words and long words say more."""
        return math.log(1 + len(self._rows) / (1 + len(self._by_word.get(word, ())))) * min(len(word), 4)

    @cached_property
    def _row_weights(self) -> list[float]:
        weights = {word: self._weight(word) for word in self._by_word}
        return [sum(weights[word] for word in dict.fromkeys(said)) for said in self._words]

    def _shared_words(self, text: str) -> dict[int, float]:
        shared: dict[int, float] = {}
        total = 0.0
        for word in dict.fromkeys(words(text)):
            weight = self._weight(word)
            total += weight
            for row in self._by_word.get(word, ()):
                shared[row] = shared.get(row, 0) + weight
        return {row: 2 * weight / (total + self._row_weights[row]) for row, weight in shared.items()}

    def _abbreviated(self, wanted: str) -> dict[int, float]:
        """Rows whose words the text gives the initials or the start of."""
        return {
            row: 0.6 + 0.2 * len(wanted) / len(spelling)
            for row, spelling in enumerate(self._letters)
            if spelling[:1] == wanted[0]
            and (spelling.startswith(wanted) or "".join(word[0] for word in self._words[row]) == wanted)
        }

    def guesses(self, text: str) -> list[Match]:
        from rapidfuzz import fuzz, process

        wanted = letters(text)
        if not wanted:
            return []
        near = process.extract(wanted, self._letters, scorer=fuzz.ratio, limit=60, score_cutoff=40)
        spelt = {row: score / 100 for _, score, row in near}
        worded = self._shared_words(text)
        scores = self._abbreviated(wanted)
        for row in (*spelt, *worded):
            by_letters, by_words = spelt.get(row, 0), worded.get(row, 0)
            # Either kind of likeness counts, and both together count a little more.
            both = 0.85 * max(by_letters, by_words) + 0.15 * min(by_letters, by_words)
            scores[row] = max(scores.get(row, 0), both, by_letters if by_letters > 0.85 else 0)
        return self._matches({row: 0.85 * score for row, score in scores.items()}, "similar spelling")

    def completions(self, text: str) -> list[Match]:
        """Rows that a text still being typed is the start of, or a part of."""
        wanted = letters(text)
        scores = {}
        for row, spelling in enumerate(self._letters if wanted else ()):
            place = spelling.find(wanted)
            if place == 0 or (place > 0 and len(wanted) > 1):
                written, term = self._rows[row]
                start = 0.93 if written == term else 0.89
                scores[row] = (0.7 if place else start) + 0.02 * len(wanted) / len(spelling)
        return self._matches(scores, "contains what you typed")

    def _matches(self, scores: dict[int, float], reason: str) -> list[Match]:
        best: dict[str, int] = {}
        for row in sorted(scores, key=lambda row: (-scores[row], row)):
            if scores[row] >= _FLOOR:
                best.setdefault(self._rows[row][1], row)
        matches = []
        for term, row in best.items():
            # A term that has collected many spellings is a likelier home for one more.
            score = scores[row] + 0.008 * math.log(min(self._listings[term], 100))
            written = self._rows[row][0]
            matches.append(doubtful(term, reason, round(score, 4), via="" if written == term else written))
        return matches
