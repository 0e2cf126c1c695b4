"""A real file's columns as examples: once as the file has them, and once as a newcomer would bring them."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from paleoannot import names
from paleoannot.columns.roles import is_stated
from paleoannot.lipd import Column, Dataset, read
from paleoannot.lipd.keys import interpretation_keys, keys_for
from paleoannot.ranking.observation import Observation, Observer, Said
from paleoannot.ranking.terms import Terms
from paleoannot.training.ranking.examples import NONE, Example, Taught, example
from paleoannot.training.ranking.labels import Label, Labels
from paleoannot.training.ranking.teaching import as_taught
from paleoannot.training.ranking.wording import Writer, styles

# Hundreds of tree-ring and pollen tables are alike in header and answers. This many of each are kept.
_MOST_ALIKE = {"curated": 40, "uncurated": 12, "found": 6, "chron": 12, "later": 10, "described": 2}
_COLUMNS_PER_FILE = 40
_UNITLESS_SHARE = 0.3


def read_stated(path: Path) -> Dataset:
    """Without the empty interpretations that files pad with, so that the first is the first stated."""
    dataset = read(path)
    for column in dataset.columns:
        stated = [node for index, node in enumerate(column.interpretations) if is_stated(column, index)]
        for key in interpretation_keys(column.raw):
            del column.raw[key]
        column.raw["interpretation"] = stated
    return dataset


class FileExamples:
    def __init__(self, labels: Labels, terms: Terms, chance: random.Random) -> None:
        self._labels, self._terms, self._chance = labels, terms, chance
        self._kept: Counter[object] = Counter()

    def __call__(self, dataset: Dataset, study: str) -> Iterator[Example]:
        """It uses the data set up."""
        labels, chance = self._labels.of(dataset), self._chance
        chosen = chance.sample(dataset.columns, min(len(dataset.columns), _COLUMNS_PER_FILE))
        is_interpreted = any(names.VARIABLE in label.answers(0) for label in labels.values())
        passed_over = {column for column in chosen if is_interpreted and not is_stated(column, 0)}
        lacks_units, author = chance.random() < _UNITLESS_SHARE, _first_author(dataset)

        def taught(seen: Observation, column: Column, item: int = 0) -> Taught:
            answers = labels[column].answers(item)
            is_left = (
                column in passed_over and names.VARIABLE not in answers and self._was_a_choice(column, labels)
            )
            return as_taught(seen, {**answers, **({names.VARIABLE: NONE} if is_left else {})}, self._terms)

        for column in dataset.columns:
            for key in (names.UNITS, "unitsOriginal") if column.is_chron or lacks_units else ():
                for written in keys_for(column.raw, key):
                    del column.raw[written]
        dataset.revision += 1
        observer = Observer(dataset, self._terms)
        for column in chosen:
            for item, answers in enumerate(labels[column].interpretations):
                source = "chron" if column.is_chron else "later" if item else "found"
                if (not item or names.VARIABLE in answers) and self._is_wanted(
                    source, column, answers, study
                ):
                    seen = observer.observe(column, item, answers if chance.random() < 0.4 else {})
                    yield example(seen, taught(seen, column, item), study, source, self._terms)

        _strip(dataset)
        observer = Observer(
            dataset, self._terms, {column.id: label.answers(0) for column, label in labels.items()}
        )
        for column in (column for column in chosen if not column.is_chron):
            answers, source = (
                labels[column].answers(0),
                "curated" if labels[column].is_curated else "uncurated",
            )
            if self._is_wanted(source, column, answers, study):
                seen = observer.observe(column)
                yield example(seen, taught(seen, column), study, source, self._terms, author)
                if names.VARIABLE in answers and self._is_wanted("described", column, answers, study):
                    yield example(*self._described(seen), study, "described", self._terms)

    def _is_wanted(self, source: str, column: Column, answers: Taught, study: str) -> bool:
        alike = (source, column.header, frozenset(answers.items()))
        self._kept[alike, study] += 1
        self._kept[alike] += self._kept[alike, study] == 1
        has_answers = answers.keys() - {names.ARCHIVE, names.KIND}
        return (
            bool(has_answers) and self._kept[alike, study] == 1 and self._kept[alike] <= _MOST_ALIKE[source]
        )

    def _was_a_choice(self, column: Column, labels: dict[Column, Label]) -> bool:
        """An interpretation is often written only on the reconstruction, or only on its proxy."""
        near = column.table.columns[max(0, column.position - 9) : column.position + 8]
        return not any(
            self._terms.listed(names.VARIABLE, labels[each].answers(0).get(names.NAME, "")) for each in near
        )

    def _described(self, seen: Observation) -> tuple[Observation, Taught]:
        """With a sentence on what it means, often unlike what such columns usually mean."""
        chance, writer, terms = self._chance, Writer(self._chance), self._terms
        variable, season = seen.answers[names.VARIABLE], seen.answers.get(names.SEASON, "")
        is_reconstruction = terms.listed(names.VARIABLE, seen.answers.get(names.NAME, ""))
        if variable not in styles()["variables"] or (not is_reconstruction and chance.random() < 0.6):
            variable = chance.choice([*styles()["variables"], *list(styles()["variables"])[:4] * 2])
        if chance.random() < 0.6:
            season = chance.choice(chance.choice((list(styles()["seasons"]), terms.all(names.SEASON))))
        wording = writer.season(season) if season and chance.random() < 0.85 else ""
        taught = {names.VARIABLE: variable} | ({names.SEASON: season} if wording else {})
        given = {
            field: term for field, term in seen.answers.items() if field not in names.INTERPRETATION_FIELDS
        }
        said = Said(statements=(writer.sentence(seen.header, variable, wording),))
        return replace(seen, answers=given | taught, said=said), taught


def _strip(dataset: Dataset) -> None:
    """Down to its archive, place, titles, headers and values."""
    for column in dataset.paleo_columns:
        kept = {
            key: column.raw[key]
            for name in ("number", "values", "missingValue")
            for key in keys_for(column.raw, name)
        }
        kept[names.NAME] = column.header
        column.raw.clear()
        column.raw.update(kept)
    dataset.revision += 1


def _first_author(dataset: Dataset) -> str:
    """The longest word of the first author's name, usually the surname. Only an ablation reads it."""
    author: Any = next((found for pub in dataset.publications if (found := pub.get("author"))), "")
    while isinstance(author, list | dict):
        author = author.get("name", "") if isinstance(author, dict) else next(iter(author), "")
    return max(re.findall(r"\w+", re.split(r"[,;]| and ", str(author))[0].casefold()), key=len, default="")
