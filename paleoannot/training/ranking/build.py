"""From examples to a model folder."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from paleoannot.errors import PaleoannotError
from paleoannot.ranking.model import CONTENTS_FILE, NETWORK_FILE, Contents, Numbering
from paleoannot.ranking.terms import Terms
from paleoannot.training.ranking import validation
from paleoannot.training.ranking.corpus import Corpus, Progress
from paleoannot.training.ranking.encoding import Course, contents_of, course_of
from paleoannot.training.ranking.examples import SOURCES, Example
from paleoannot.training.ranking.export import export
from paleoannot.training.ranking.fitting import Settings, fit
from paleoannot.training.ranking.network import Network
from paleoannot.training.ranking.validation import HeldOut, Outcomes, Score

# The model is the mean of three networks. Each leaves out a fifth of the studies, to be calibrated on.
_LEFT_OUT = (0, 1, 2)
# With fewer examples, starting the workers takes longer than the training.
_WORTH_WORKERS = 2000


def prepared(examples: Sequence[Example], terms: Terms) -> tuple[Contents, Course]:
    contents, feature_studies = contents_of(examples, terms)
    return contents, course_of(examples, Numbering(contents, terms), feature_studies)


def trained(
    examples: Sequence[Example], course: Course, folds: Sequence[int], settings: Settings, seed: int
) -> Iterator[Network]:
    """A network for each fold, trained without it unless that would leave nothing."""
    own = np.array([each.fold for each in examples])
    jobs = (
        delayed(fit)(course, (own != fold) | (own == fold).all(), settings, seed + fold) for fold in folds
    )
    workers = min(len(folds), len(_LEFT_OUT)) if len(examples) >= _WORTH_WORKERS else 1
    yield from Parallel(workers, return_as="generator", max_nbytes=None)(jobs)


def build(
    corpus: Corpus, terms: Terms, folder: Path, settings: Settings, seed: int, progress: Progress
) -> dict[str, Score]:
    """Train, calibrate and write the model. Returns the held-out scores."""
    examples = corpus.examples
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # An older model stays whole until the new one is complete.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            contents, course = prepared(examples, terms)
            networks = list(progress(trained(examples, course, _LEFT_OUT, settings, seed), "networks"))
            held_out = (
                HeldOut(examples, course, *each, terms) for each in zip(networks, _LEFT_OUT, strict=True)
            )
            contents, scores = calibrated(
                contents, validation.joined([each.outcomes() for each in held_out]), terms
            )
            record = {
                "files": corpus.files,
                "studies": len({each.study for each in examples if SOURCES[each.source].is_real}),
                "examples": corpus.counts,
                "seed": seed,
                "settings": asdict(settings),
                "validation": {name: asdict(each) for name, each in scores.items()},
            }
            export(networks, course.numbering, Path(scratch))
            replace(contents, precedents=validation.precedents_of(examples), training=record).write(
                Path(scratch)
            )
            for name in (NETWORK_FILE, CONTENTS_FILE):
                Path(scratch, name).replace(folder / name)
    except OSError as error:
        raise PaleoannotError(f"{folder}: cannot write the model ({error.strerror})") from error
    return scores


def calibrated(
    contents: Contents, outcomes: dict[str, Outcomes], terms: Terms
) -> tuple[Contents, dict[str, Score]]:
    blend = {field: validation.fitted_blend(each) for field, each in outcomes.items()}
    firsts = {
        field: validation.firsts_of(each, field, blend[field], terms) for field, each in outcomes.items()
    }
    bars = {field: validation.sure_from(each) for field, each in firsts.items()}
    scores = {
        field + label: validation.score(each.where(each.sources == source), field, bars[field])
        for source, label in validation.JUDGED.items()
        for field, each in firsts.items()
        if source in each.sources
    }
    return replace(contents, blend=blend, sure_from=bars), scores
