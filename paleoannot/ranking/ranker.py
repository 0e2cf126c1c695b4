"""The odds of each term, from the network and from earlier studies. It judges nothing."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.clues import Clue, clues_for
from paleoannot.ranking.features import features_of
from paleoannot.ranking.model import RankingModel
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.reasons import TRIALS, reason_for
from paleoannot.ranking.terms import Terms
from paleoannot.vocabulary.chronology import chronology_names

Floats = NDArray[np.float64]

# The weights of the network, all studies, nearby studies and "none of these". Training fits them by field.
UNFITTED = (0.7, 0.1, 0.1, 0.0)
_CHUNK = 64  # Observations for one run of the network. More would not fit the processor's cache.
_TRIALS = np.array([layout.groups_without(*kinds) for kinds in TRIALS.values()])


class Odds(NamedTuple):
    best: list[tuple[str, float]]
    """The likeliest answers, with their probabilities."""
    agreement: float
    """The share of earlier studies that gave a like column the first."""
    clues: list[Clue]
    places: dict[str, int]
    chances: Floats

    def of(self, term: str) -> float:
        return float(self.chances[self.places[term]]) if term in self.places else 0.0


def probabilities(
    logits: NDArray[Any], signals: NDArray[Any], offered: Any, weights: Sequence[float]
) -> Floats:
    """`logits` and `offered` are [..., candidate], and `signals` is [..., 2, candidate]."""
    mixed = weights[0] * logits + weights[1] * signals[..., 0, :] + weights[2] * signals[..., 1, :]
    mixed[..., -1] += weights[3]
    odds = np.exp(np.maximum(mixed - mixed.max(axis=-1, keepdims=True), -80)) * offered
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


class Candidates:
    """Which answers a field has. A chronology has names of its own, in place of some of LiPDverse's."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms

    @cached_property
    def _names(self) -> NDArray[np.bool_]:
        own, listed = chronology_names(), set(self._terms.vocabulary.terms(names.NAME))
        barred = (own.keys() - listed, {about.replaces for about in own.values()})
        return np.array([[term not in each for term in self._terms.places(names.NAME)] for each in barred])

    def offered(self, field: str, seen: Sequence[Observation]) -> NDArray[np.bool_]:
        if field == names.NAME:
            return self._names[[int(each.table.is_chron) for each in seen]]
        places = self._terms.places(field)
        return np.asarray(np.arange(len(places)) != places.get(""))


class Ranker:
    def __init__(self, folder: Path, terms: Terms) -> None:
        self.model, self.terms = RankingModel(folder, terms), terms
        self._candidates = Candidates(terms)

    def odds(self, asked: Sequence[tuple[Observation, Sequence[str]]], limit: int) -> list[dict[str, Odds]]:
        """For each observation, the odds in each of its fields."""
        found: list[dict[str, Odds]] = [{} for _ in asked]
        for start in range(0, len(asked), _CHUNK):
            chunk = asked[start : start + _CHUNK]
            clues = [clues_for(seen, self.terms) for seen, _ in chunk]
            encoded = [self._encoded(seen, each) for (seen, _), each in zip(chunk, clues, strict=True)]
            logits = self.model.logits(encoded, np.ones((len(chunk), len(layout.GROUPS)), bool))
            for field in layout.CHAIN:
                if rows := [row for row, (_, fields) in enumerate(chunk) if field in fields]:
                    chances, shares = self._chances(logits[rows], [chunk[row][0] for row in rows], field)
                    each = self._odds(field, chances, shares, [clues[row] for row in rows], limit)
                    for row, odds in zip(rows, each, strict=True):
                        found[start + row][field] = odds
        return found

    def mean(self, field: str, each: Sequence[Odds], limit: int) -> Odds:
        """The mean opinion of several columns on a field of their data set."""
        if len(each) == 1:
            return each[0]
        chances = np.mean([odds.chances for odds in each], axis=0, keepdims=True)
        return self._odds(field, chances, np.zeros_like(chances), [each[0].clues], limit)[0]

    def reason(self, seen: Observation, field: str, odds: Odds) -> str:
        """Why the first answer is first. Each kind of evidence is hidden in turn."""
        logits = self.model.logits([self._encoded(seen, odds.clues)] * len(_TRIALS), _TRIALS)
        term, probability = odds.best[0]
        lessened = self._chances(logits, [seen] * len(_TRIALS), field)[0][:, odds.places[term]].tolist()
        return reason_for(
            term, field, seen, odds.clues, probability, dict(zip(TRIALS, lessened, strict=True))
        )

    def _encoded(self, seen: Observation, clues: list[Clue]) -> Any:
        return self.model.numbering.encode(features_of(seen, self.terms), clues, seen.chain)

    def _chances(
        self, logits: NDArray[Any], seen: Sequence[Observation], field: str
    ) -> tuple[Floats, Floats]:
        signals = np.array([self.model.precedents.signals(each, field) for each in seen])
        own, weights = (
            logits[:, self.model.numbering.spans[field]],
            self.model.contents.blend.get(field, UNFITTED),
        )
        return probabilities(own, signals, self._candidates.offered(field, seen), weights), signals[:, 0]

    def _odds(
        self, field: str, chances: Floats, shares: Floats, clues: list[list[Clue]], limit: int
    ) -> list[Odds]:
        places, rows = self.terms.places(field), np.arange(len(chances))[:, None]
        terms, order = list(places), np.argsort(-chances)[:, :limit]
        best = zip(order.tolist(), chances[rows, order].tolist(), strict=True)
        agreements = np.exp(shares[rows[:, 0], order[:, 0]]).tolist()
        return [
            Odds(
                [(terms[n], p) for n, p in zip(*pairs, strict=True) if p],
                agreements[row],
                clues[row],
                places,
                chances[row],
            )
            for row, pairs in enumerate(best)
        ]
