"""The curators' latest terms for each column, gathered over every version of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.ranking.observation import Answers, held_answers
from paleoannot.ranking.terms import AXIS_KINDS, Terms
from paleoannot.training.ranking.catalogue import Entry
from paleoannot.training.ranking.teaching import corrected, curated_term

# Lower is more trusted. A file with a changelog has been through curation.
_OWN_CURATED, _CURATED, _CATALOGUE, _OWN, _OTHER_VERSION = range(5)


class Version(NamedTuple):
    trust: int
    answers: Answers


class Label(NamedTuple):
    interpretations: list[Answers]
    """The column's answers, once for each interpretation and at least once."""
    is_curated: bool

    def answers(self, interpretation: int) -> Answers:
        known = self.interpretations
        return known[interpretation] if interpretation < len(known) else _uninterpreted(known[0])


class Labels:
    def __init__(self, terms: Terms, catalogue: Iterable[Entry]) -> None:
        self._terms = terms
        self._versions: dict[str, list[Version]] = defaultdict(list)
        for entry in catalogue:
            if entry.tsid:
                self._versions[entry.tsid].append(Version(_CATALOGUE, entry.answers))

    def add(self, dataset: Dataset) -> None:
        trust = _CURATED if dataset.metadata.get("changelog") else _OTHER_VERSION
        for column, tsid in _identified(dataset).items():
            self._versions[tsid].append(Version(trust, self._held(column, 0)))

    def of(self, dataset: Dataset) -> dict[Column, Label]:
        own_trust = _OWN_CURATED if dataset.metadata.get("changelog") else _OWN
        own = {column: self._held(column, 0) for column in dataset.columns}
        others = {column: self._versions[tsid] for column, tsid in _identified(dataset).items()}
        # Some releases dealt a table's TSids out in another order, pairing `year` with `temperature`.
        in_table = {table: {own[c].get(names.NAME) for c in table.columns} for table in dataset.tables}
        fitting = {
            column: [v for v in versions if _is_same_column(own[column], v.answers, in_table[column.table])]
            for column, versions in others.items()
        }
        shuffled = {column.table for column in others if fitting[column] != others[column]}
        labels = {}
        for column, answers in own.items():
            versions = [Version(own_trust, answers)]
            if not column.is_chron and (names.NAME in answers or column.table not in shuffled):
                versions += fitting.get(column, ())
            versions.sort(key=lambda version: version.trust)
            first = self._merged(version.answers for version in versions)
            further = (self._held(column, n) for n in range(1, len(column.interpretations)))
            labels[column] = Label([first, *further], is_curated=versions[0].trust < _OWN)
        for column, first in corrected(
            {column: label.answers(0) for column, label in labels.items()}, self._terms
        ):
            known = labels[column].interpretations
            known[:] = [first, *({**each, **_uninterpreted(first)} for each in known[1:])]
        return labels

    def _held(self, column: Column, interpretation: int) -> Answers:
        return held_answers(self._terms, column, interpretation, partial(curated_term, self._terms))

    def _merged(self, most_trusted_first: Iterable[Answers]) -> Answers:
        merged: dict[str, str] = {}
        for answers in most_trusted_first:
            # The detail or season of one variable says nothing about another's.
            agrees = merged.get(names.VARIABLE) in (None, answers.get(names.VARIABLE))
            for field, term in (answers if agrees else _uninterpreted(answers)).items():
                merged.setdefault(field, term)
        if kind := self._terms.axis_kind(merged.get(names.NAME, "")):
            merged[names.KIND] = kind
        return merged


def _uninterpreted(answers: Answers) -> Answers:
    return {field: term for field, term in answers.items() if field not in names.INTERPRETATION_FIELDS}


def _is_same_column(own: Answers, other: Answers, names_in_table: set[str | None]) -> bool:
    """Curators may rename a column, but not to a neighbour's name, nor an axis to a quantity."""
    name, other_name = own.get(names.NAME), other.get(names.NAME)
    if not name or not other_name or name == other_name:
        return True
    is_axis, other_is_axis = (answers.get(names.KIND) in AXIS_KINDS for answers in (own, other))
    return other_name not in names_in_table and is_axis == other_is_axis


def _identified(dataset: Dataset) -> dict[Column, str]:
    """The columns whose TSid is theirs alone in the file."""
    tsids = {column: column.tsid for column in dataset.columns}
    repeats = Counter(tsids.values())
    return {column: tsid for column, tsid in tsids.items() if tsid and repeats[tsid] == 1}
