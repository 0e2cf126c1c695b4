"""Calibration and scores, on studies that a network did not see. The doubts of `decide` are in force."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize

from paleoannot import names
from paleoannot.questions.decide import option_count
from paleoannot.questions.doubts import bar_for, doubt, kind_of_answer
from paleoannot.ranking import layout
from paleoannot.ranking.model import Flags
from paleoannot.ranking.precedents import Precedents, tabulate
from paleoannot.ranking.ranker import UNFITTED, Candidates, Floats, probabilities
from paleoannot.ranking.terms import Terms
from paleoannot.training.ranking.encoding import Course
from paleoannot.training.ranking.examples import NONE, Example
from paleoannot.training.ranking.fitting import AFTER_KIND
from paleoannot.training.ranking.network import Network

# Generated tables are left out: those of every fold come from the same lists.
JUDGED = {
    "curated": "",
    "uncurated": ", authors' terms",
    "chron": ", chronologies",
    "written": ", written tables",
}
_PRECEDENTS = ("curated", "uncurated", "catalogue")
_SAME = {"mg/kg": "ppm", "ug/g": "ppm", "ng/g": "ppb", "SO4": "sulfate"}
_CHUNK = 512
_CONFIDENCE_BINS = 10
_LEAST_TO_CALIBRATE = 30
# The promise is 96%. The rest is a margin for studies unlike those held out.
_RIGHT_WHEN_SURE = 0.97
_LEAST_SURE = 0.8


@dataclass(frozen=True)
class Score:
    cases: int
    top1: float
    hit_ratio: float
    mrr: float
    calibration_error: float
    sure: float
    right_when_sure: float


class Outcomes(NamedTuple):
    """How one field of the held-out examples was scored. Each array is by example, and then by candidate."""

    examples: NDArray[Any]
    logits: NDArray[np.float32]
    signals: NDArray[np.float32]
    offered: Flags
    is_right: Flags
    weights: NDArray[np.float32]


class Firsts(NamedTuple):
    """Each example's first option, and the rank of its answer."""

    sources: NDArray[np.str_]
    cases: NDArray[np.str_]
    kinds: NDArray[np.str_]
    chances: Floats
    is_doubted: Flags
    ranks: NDArray[np.int64]

    def where(self, chosen: Flags) -> "Firsts":
        return Firsts._make(each[chosen] for each in self)


def precedents_of(examples: Sequence[Example]) -> dict[str, Any]:
    return tabulate((each.study, each.seen) for each in examples if each.source in _PRECEDENTS)


class HeldOut:
    def __init__(
        self, examples: Sequence[Example], course: Course, network: Network, fold: int, terms: Terms
    ) -> None:
        self._numbers = [n for n, each in enumerate(examples) if each.fold == fold and each.source in JUDGED]
        self._examples, self._course, self._network, self._terms = examples, course, network, terms
        self._precedents = Precedents(precedents_of([each for each in examples if each.fold != fold]), terms)

    def outcomes(self, hidden: Sequence[str] = ()) -> dict[str, Outcomes]:
        """`hidden` are kinds of evidence."""
        if not self._numbers:
            return {}
        logits, found, candidates = self._logits(hidden), {}, Candidates(self._terms)
        for step, field in enumerate(layout.CHAIN):
            rows = np.flatnonzero(self._course.weights[self._numbers, step])
            if not (examples := [self._examples[self._numbers[row]] for row in rows]):
                continue
            seen, meant = (
                [each.seen for each in examples],
                [_SAME.get(t, t) for t in self._terms.places(field)],
            )
            own, rights = (
                logits[rows, self._course.numbering.spans[field]],
                [_right(each, field) for each in examples],
            )
            found[field] = Outcomes(
                np.array(examples, dtype=object),
                own,
                np.array([self._precedents.signals(each, field) for each in seen], np.float32),
                np.broadcast_to(candidates.offered(field, seen), own.shape),
                np.array([[term in right for term in meant] for right in rights]),
                self._course.weights[self._numbers, step][rows],
            )
        return found

    @torch.no_grad()
    def _logits(self, hidden: Sequence[str]) -> NDArray[np.float32]:
        """As in a newcomer's file, where a column's kind is not given."""
        chunks, numbering = [], self._course.numbering
        for start in range(0, len(self._numbers), _CHUNK):
            encoded = [self._course.encoded[number] for number in self._numbers[start : start + _CHUNK]]
            shown = np.tile(layout.groups_without(*hidden), (len(encoded), 1))
            shown[
                :,
                [
                    layout.GROUPS.index(layout.HELD[field])
                    for field in (names.ARCHIVE, names.KIND, names.NAME)
                ],
            ] = False
            batch = numbering.batch(encoded, shown)
            batch.chain[:, AFTER_KIND] = numbering.unanswered[AFTER_KIND]
            chunks.append(self._network.logits(batch).numpy())
        return np.concatenate(chunks)


def _right(example: Example, field: str) -> set[str]:
    right = example.right(field)
    return {_SAME.get(term, term) for term in (right[:1] if right[0] == NONE else right)}


def joined(folds: Sequence[Mapping[str, Outcomes]]) -> dict[str, Outcomes]:
    each = {field: [fold[field] for fold in folds if field in fold] for field in layout.CHAIN}
    return {
        field: Outcomes(*map(np.concatenate, zip(*all_, strict=True))) for field, all_ in each.items() if all_
    }


def fitted_blend(outcomes: Outcomes) -> list[float]:
    """The weights of the signals that make the held-out answers likeliest."""
    usable = (outcomes.is_right & outcomes.offered).any(axis=1)
    if usable.sum() < _LEAST_TO_CALIBRATE:
        return list(UNFITTED)
    _, logits, signals, offered, is_right, weights = (each[usable] for each in outcomes)
    is_last = np.arange(logits.shape[1]) == logits.shape[1] - 1

    def surprise(trial: Floats) -> tuple[float, Floats]:
        chances, drift = probabilities(logits, signals, offered, trial.tolist()), trial - UNFITTED
        right = (chances * is_right).sum(axis=1, dtype=np.float64)
        errors = (chances - chances * is_right / right[:, None]) * weights[:, None]
        slopes = [(errors * signal).sum() for signal in (logits, signals[:, 0], signals[:, 1], is_last)]
        return float(-np.log(right) @ weights + drift @ drift), slopes + 2 * drift

    fitted = minimize(surprise, UNFITTED, jac=True, method="L-BFGS-B", tol=1e-5).x
    return [round(float(weight), 3) for weight in fitted]


def firsts_of(outcomes: Outcomes, field: str, blend: Sequence[float], terms: Terms) -> Firsts:
    chances = probabilities(outcomes.logits, outcomes.signals, outcomes.offered, blend)
    places, listed = chances.argmax(axis=1), list(terms.places(field))
    rows = []
    for number, (each, place) in enumerate(zip(outcomes.examples, places.tolist(), strict=True)):
        agreement = float(np.exp(outcomes.signals[number, 0, place]))
        words = doubt(each.seen, field, listed[place], agreement, each.clues, terms)
        rows.append(
            (
                each.source,
                "|".join(each.case(field))[:90],
                kind_of_answer(each.seen, field, listed[place], agreement),
                bool(words),
            )
        )
    sources, cases, kinds, is_doubted = map(np.array, zip(*rows, strict=True))
    best = (chances * outcomes.is_right).max(axis=1, keepdims=True)
    return Firsts(sources, cases, kinds, chances.max(axis=1), is_doubted, (chances >= best).sum(axis=1))


def sure_from(firsts: Firsts) -> dict[str, float]:
    """The bar for any answer, and for each kind that has enough cases to have its own."""
    bars = {"any": _least_sure(firsts)}
    for kind in sorted(set(firsts.kinds)):
        own = firsts.where(firsts.kinds == kind)
        if len(set(own.cases[~own.is_doubted & (own.chances >= _LEAST_SURE)])) >= 2 * _LEAST_TO_CALIBRATE:
            bars[str(kind)] = _least_sure(own)
    return bars


def _least_sure(firsts: Firsts) -> float:
    """From which first options are right often enough, both in real files and in written tables."""
    is_written = firsts.sources == "written"
    parts = [firsts.where(~is_written), firsts.where(is_written)]
    weights = [distinct_weights(part.cases) * ~part.is_doubted for part in parts]
    for least in np.arange(_LEAST_SURE, 1, 0.005).round(3).tolist():
        sure = [each * (part.chances >= least) for each, part in zip(weights, parts, strict=True)]
        enough = [
            (each, part) for each, part in zip(sure, parts, strict=True) if each.sum() >= _LEAST_TO_CALIBRATE
        ]
        if enough and all(each @ (part.ranks == 1) >= each.sum() * _RIGHT_WHEN_SURE for each, part in enough):
            return float(least)
    return 2.0


def score(firsts: Firsts, field: str, bars: Mapping[str, float]) -> Score:
    ranks, distinct = firsts.ranks, distinct_weights(firsts.cases)
    hits = ranks <= option_count(field)
    sure = ~firsts.is_doubted & (firsts.chances >= [bar_for(bars, kind) for kind in firsts.kinds])
    shares = np.average([ranks == 1, hits, hits / ranks, sure, sure & (ranks == 1)], axis=1, weights=distinct)
    top1, hit_ratio, mrr, sure_share, sure_and_right = shares.tolist()
    error = calibration_error(firsts.chances, ranks == 1, distinct)
    figures = (top1, hit_ratio, mrr, error, sure_share, sure_and_right / sure_share if sure_share else 1.0)
    return Score(round(distinct.sum()), *(round(figure, 3) for figure in figures))


def calibration_error(confidences: ArrayLike, right: ArrayLike, weights: ArrayLike) -> float:
    """Expected calibration error: the gap between confidence and accuracy, over ten equal bins."""
    confidence, weight = np.asarray(confidences), np.asarray(weights)
    bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, (confidence - np.asarray(right)) * weight)).sum() / weight.sum())


def distinct_weights(cases: Sequence[object] | NDArray[np.str_]) -> Floats:
    """Each case counts once, shared among the examples that have it."""
    counts = Counter(cases)
    return np.array([1 / counts[case] for case in cases])
