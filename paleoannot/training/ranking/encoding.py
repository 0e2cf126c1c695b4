"""Examples as arrays: which features and terms are known, and how much each example counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.model import Contents, Encoded, Flags, Floats, Integers, Numbering
from paleoannot.ranking.terms import Terms
from paleoannot.training.ranking.examples import NONE, SOURCES, Example

NO_TARGET = -1
# A feature or term met in one study alone cannot be told from that study's other habits.
_LEAST_STUDIES = 2
_MOST_FEATURES = 26_000
# In made-up examples these say nothing that is true of real ones.
_INVENTED = ("site", "titles")
# A header and answer that n studies share counts as n to this power, not as n.
_REPEAT_POWER = 0.35
_MOST_WEIGHT_PER_STUDY = 10
# Most columns have no proxy or interpretation, and that is soon learnt.
_NONE_APPLIES_WEIGHT = 0.3
# What was made up to teach one kind of evidence teaches nothing without it.
_OF_HEADER = ("question", "header", "header units", layout.HELD[names.UNITS], "statements")
_NEEDS = {"described": ("question", "statements"), "written": _OF_HEADER, "generated": _OF_HEADER}


class Course(NamedTuple):
    """All that training reads. Each array is by example."""

    numbering: Numbering
    encoded: list[Encoded]
    targets: Integers
    """[example, step]: the place of the answer among all candidates."""
    next_best: Integers
    """The same for the term that should follow "none applies"."""
    weights: Floats
    needs: Flags
    """[example, group]: those that are never hidden from it."""
    feature_studies: Integers
    """By feature, how many studies have it."""


def contents_of(examples: Sequence[Example], terms: Terms) -> tuple[Contents, Integers]:
    """With the number of studies that have each feature."""
    real = _studies_by_feature(each for each in examples if SOURCES[each.source].is_real)
    made_up = _studies_by_feature(each for each in examples if not SOURCES[each.source].is_real)
    studies = real + Counter({key: count for key, count in made_up.items() if key[0] not in _INVENTED})
    # Whatever real studies share has a place. The commonest of the rest fill the table.
    shared = [key for key, count in real.most_common() if count >= _LEAST_STUDIES]
    rest = [key for key, count in studies.most_common() if count > _LEAST_STUDIES]
    common = sorted(list(dict.fromkeys(shared + rest))[:_MOST_FEATURES])
    met = {
        (field, term, each.study) for each in examples for field in each.taught for term in each.right(field)
    }
    counts = Counter((field, term) for field, term, _ in met)
    contents = Contents(
        features={group: [name for of, name in common if of == group] for group in layout.GROUPS},
        terms={f: [term for term in terms.all(f) if counts[f, term] >= _LEAST_STUDIES] for f in layout.CHAIN},
        ways=sorted({clue[2] for each in examples for clue in each.clues}),
    )
    return contents, np.array(
        [studies[group, name] for group, known in contents.features.items() for name in known]
    )


def course_of(examples: Sequence[Example], numbering: Numbering, feature_studies: Integers) -> Course:
    targets = np.full((2, len(examples), len(layout.CHAIN)), NO_TARGET)
    for number, each in enumerate(examples):
        for field in each.taught:
            right, places = each.right(field), numbering.candidates[field]
            for order, term in enumerate(right[: 2 if right[0] == NONE else 1]):
                targets[order, number, layout.CHAIN.index(field)] = places.get(term, NO_TARGET)
    needs = {source: np.isin(layout.GROUPS, _NEEDS.get(source, "question")) for source in SOURCES}
    return Course(
        numbering,
        [numbering.encode(each.features, each.clues, each.seen.chain) for each in examples],
        targets[0],
        targets[1],
        weights_of(examples) * (targets[0] != NO_TARGET),
        np.array([needs[each.source] for each in examples]),
        feature_studies,
    )


def weights_of(examples: Sequence[Example]) -> Floats:
    """[example, step]. Repeated tables and very wide files must not drown the rest."""
    weights = np.zeros((len(examples), len(layout.CHAIN)), dtype=np.float32)
    _, study_numbers = np.unique([example.study for example in examples], return_inverse=True)
    studies, is_real = study_numbers.tolist(), np.array([SOURCES[each.source].is_real for each in examples])
    for step, field in enumerate(layout.CHAIN):
        cases = defaultdict(list)
        for number, example in enumerate(examples):
            if field in example.taught:
                cases[example.source, example.case(field)].append(number)
        for (source, case), members in cases.items():
            total = len({studies[number] for number in members}) ** _REPEAT_POWER * SOURCES[source].weight
            total *= _NONE_APPLIES_WEIGHT if case[-1] == NONE else 1
            weights[members, step] = total / len(members)
        by_study = np.bincount(study_numbers, weights[:, step] * is_real)
        weights[:, step] /= np.maximum(by_study / _MOST_WEIGHT_PER_STUDY, 1)[study_numbers]
    return weights


def _studies_by_feature(examples: Iterable[Example]) -> Counter[tuple[str, str]]:
    by_study: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for example in examples:
        for group, features in example.features.items():
            by_study[example.study, group].update(dict.fromkeys(features))
    return Counter((group, name) for (_, group), features in by_study.items() for name in features)
