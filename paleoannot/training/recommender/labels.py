"""The curators' latest terms for each column, gathered over every version of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.recommend.observation import Answers, held_answers
from paleoannot.recommend.terms import Terms
from paleoannot.training.recommender.catalogue import Entry, curated_term

# Lower is more trusted. A file with a changelog has been through curation.
_CURATED, _CATALOGUE, _OWN, _OTHER_VERSION = range(4)


class Labels:
    def __init__(self, terms: Terms, catalogue: Iterable[Entry]) -> None:
        self._terms = terms
        self._versions: dict[str, list[tuple[int, Answers]]] = defaultdict(list)
        entries = list(catalogue)
        repeats = Counter(entry.tsid for entry in entries)
        for entry in entries:
            if repeats[entry.tsid] == 1:
                self._versions[entry.tsid].append((_CATALOGUE, entry.answers))

    def add(self, dataset: Dataset) -> None:
        trust = _CURATED if dataset.metadata.get("changelog") else _OTHER_VERSION
        for column, tsid in _identified(dataset).items():
            self._versions[tsid].append((trust, self._held(column, 0)))

    def of(self, dataset: Dataset) -> dict[Column, list[Answers]]:
        """Each column's answers, once for each of its interpretations."""
        tsids = _identified(dataset)
        own_trust = _CURATED - 1 if dataset.metadata.get("changelog") else _OWN
        labels = {}
        for column in dataset.columns:
            versions = [
                (own_trust, self._held(column, 0)),
                *self._versions[tsids.get(column, "")],
            ]
            first = self._merged(answers for _, answers in sorted(versions, key=lambda version: version[0]))
            shared = {
                field: term for field, term in first.items() if field not in names.INTERPRETATION_FIELDS
            }
            further = (self._held(column, n) for n in range(1, len(column.interpretations)))
            labels[column] = [first, *(answers | shared for answers in further)]
        return labels

    def is_curated(self, column: Column) -> bool:
        versions = self._versions[column.tsid]
        return bool(column.dataset.metadata.get("changelog")) or any(trust < _OWN for trust, _ in versions)

    def _held(self, column: Column, interpretation: int) -> Answers:
        return held_answers(self._terms, column, interpretation, partial(curated_term, self._terms))

    def _merged(self, most_trusted_first: Iterable[Answers]) -> Answers:
        merged: dict[str, str] = {}
        for answers in most_trusted_first:
            # The detail or season of one variable says nothing about another's.
            agrees = merged.get(names.VARIABLE) in (None, answers.get(names.VARIABLE))
            for field, term in answers.items():
                if agrees or field not in names.INTERPRETATION_FIELDS:
                    merged.setdefault(field, term)
        if kind := self._terms.axis_kind(merged.get(names.NAME, "")):
            merged[names.KIND] = kind
        return merged


def _identified(dataset: Dataset) -> dict[Column, str]:
    """The columns whose TSid is theirs alone in the file."""
    tsids = {column: column.tsid for column in dataset.columns}
    repeats = Counter(tsids.values())
    return {column: tsid for column, tsid in tsids.items() if tsid and repeats[tsid] == 1}
