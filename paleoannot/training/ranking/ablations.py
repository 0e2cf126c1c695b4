"""What each part of the model is worth, on studies held out of training."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.questions.decide import option_count
from paleoannot.ranking import layout
from paleoannot.ranking.ranker import UNFITTED
from paleoannot.ranking.terms import Terms
from paleoannot.training.ranking.build import prepared, trained
from paleoannot.training.ranking.chain_model import Chain, ChainModel
from paleoannot.training.ranking.corpus import Corpus, Progress
from paleoannot.training.ranking.examples import Example
from paleoannot.training.ranking.fitting import Settings
from paleoannot.training.ranking.validation import HeldOut, distinct_weights, firsts_of, score

FIELDS = (names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.DETAIL, names.SEASON)
_REMOVALS = {
    "bare file": (),
    **{f"without {kind}": (kind,) for kind in ("header", "profile", "values", "siblings", "site", "titles")},
    "without header and profile": ("header", "profile"),
    "no evidence": layout.EVIDENCE_KINDS,
}

Trial = tuple[str, dict[str, float]]


def ablate(
    corpus: Corpus, terms: Terms, settings: Settings, seed: int, folds: int, progress: Progress
) -> dict[str, dict[str, float]]:
    """Trial -> field -> MRR in the distinct view, averaged over the first `folds` fifths of the studies."""
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    examples, (_, course) = corpus.examples, prepared(corpus.examples, terms)
    for fold, network in enumerate(
        progress(trained(examples, course, range(folds), settings, seed), "folds")
    ):
        held_out = HeldOut(examples, course, network, fold, terms)
        for trial, scores in (*_evidence_trials(held_out, terms), *_chain_trials(examples, fold, seed)):
            for field, mrr in scores.items():
                results[trial][field].append(mrr)
    if not results:
        raise PaleoannotError("there are too few studies to hold any out")
    return {
        trial: {field: float(np.mean(scores[field])) for field in FIELDS if field in scores}
        for trial, scores in results.items()
    }


def _evidence_trials(held_out: HeldOut, terms: Terms) -> Iterator[Trial]:
    """The network is trained with evidence hidden at random, so each kind can be hidden from the same one."""
    for trial, kinds in _REMOVALS.items():
        scores = {}
        for field, outcomes in held_out.outcomes(kinds).items():
            firsts = firsts_of(outcomes, field, UNFITTED, terms)
            chosen = (firsts.sources == "curated") & [_has_term(each, field) for each in outcomes.examples]
            if field in FIELDS and chosen.any():
                scores[field] = score(firsts.where(chosen), field, {}).mrr
        yield trial, scores


def _has_term(example: Example, field: str) -> bool:
    return field in example.taught and example.taught[field] == example.seen.answers.get(field)


def _chain_trials(examples: Sequence[Example], fold: int, seed: int) -> Iterator[Trial]:
    """The paper's two ablations, with its own model."""
    from_files = [each for each in examples if each.source in ("curated", "uncurated")]
    held_out = [each for each in from_files if each.fold == fold and each.source == "curated"]
    for cell, with_author in (("LSTM", False), ("GRU", False), ("LSTM", True)):
        train = {(each.study, _chain(each, with_author)) for each in from_files if each.fold != fold}
        if not train:
            return
        rank = cache(ChainModel(sorted(chain for _, chain in train), cell, seed).rank)
        scores = {}
        for place, field in enumerate(FIELDS, start=2):
            if asked := [each for each in held_out if _has_term(each, field)]:
                chains = [_chain(each, with_author) for each in asked]
                offers = [(chain[place], rank(chain[:place])[: option_count(field)]) for chain in chains]
                ranks = [1 / (offer.index(answer) + 1) if answer in offer else 0 for answer, offer in offers]
                scores[field] = float(
                    np.average(ranks, weights=distinct_weights([each.case(field) for each in asked]))
                )
        yield f"chain-only {cell}" + (" with the first author" if with_author else ""), scores


def _chain(example: Example, with_author: bool) -> Chain:
    answers = example.seen.answers
    return (example.author if with_author else "", *(answers.get(f, "") for f in (names.ARCHIVE, *FIELDS)))
