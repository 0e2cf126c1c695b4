"""A made-up table, from its columns' headers and sizes to what the ranker would see of it."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from paleoannot import names
from paleoannot.columns.profile import Entry, read_table
from paleoannot.columns.shape import shape_of
from paleoannot.ranking.observation import Observation, Said, Site, siblings_of
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.values import summarise
from paleoannot.training.ranking.examples import Taught
from paleoannot.vocabulary.chronology import chronology_name

Numbers = NDArray[np.float64]


@dataclass
class Outline:
    header: str
    taught: dict[str, str]
    numbers: Numbers = field(default_factory=lambda: np.zeros(0))
    cells: Sequence[str] = ()
    units: str = ""
    """In its units field."""
    description: str = ""


class Dice:
    """Values of the sizes asked for, as measurements and axes look."""

    def __init__(self, seed: int) -> None:
        self.chance, self.noise = random.Random(seed), np.random.default_rng(seed)

    def rows(self, is_chron: bool) -> int:
        return round(10 ** (self.chance.uniform(0.5, 1.6) if is_chron else self.chance.uniform(1, 2.6)))

    def axis(self, start: float, end: float, rows: int) -> Numbers:
        steps = np.ones(rows) if self.chance.random() < 0.4 else self.noise.lognormal(0, 0.5, rows)
        return np.asarray(start + (end - start) * (steps.cumsum() - steps[0]) / steps[1:].sum())

    def between(self, low: float, high: float, rows: int) -> Numbers:
        """Reaching both bounds, and mostly near the lower one if the range is wide."""
        walk = self.noise.normal(size=rows).cumsum()
        wiggle = self.chance.random() * walk / (walk.std() or 1) + self.noise.normal(0, 0.6, rows)
        shares = (wiggle - wiggle.min()) / np.ptp(wiggle)
        skew = self.chance.uniform(1, 3.5) if 0 <= low < high / 8 else 1
        return np.asarray(low + (high - low) * shares**skew)

    def rounded(self, numbers: Numbers, whole: bool = False) -> Numbers:
        size = float(np.abs(numbers).max()) or 1.0
        return numbers.round(
            0 if whole else self.chance.choice((2, 3, 3, 4, 9)) - math.floor(math.log10(size))
        )

    def site(self, title: str) -> Site:
        place = (
            (self.chance.uniform(-75, 80), self.chance.uniform(-180, 180))
            if self.chance.random() < 0.6
            else ()
        )
        return Site((title,) if title else (), "", *place)


def observed(
    columns: Sequence[Outline], archive: str, is_chron: bool, site: Site, is_bare: bool, terms: Terms
) -> Iterator[tuple[Observation, Taught]]:
    """In a bare table, nothing has been answered but what a header spells."""
    entries = [
        Entry(each.header, each.units, each.description, shape_of(each.numbers.tolist(), each.cells))
        for each in columns
    ]
    table = read_table(entries, archive, is_chron)
    values = [summarise(each.numbers, each.cells.__iter__) for each in columns]
    chains = []
    for column in columns:
        if kind := terms.axis_kind(column.taught.get(names.NAME, "").partition(";")[0]):
            column.taught[names.KIND] = kind
        given = _spelled(column.header, is_chron, terms) if is_bare else column.taught
        firsts = {names.ARCHIVE: archive} | {field: term.partition(";")[0] for field, term in given.items()}
        chains.append({field: term for field, term in firsts.items() if terms.is_term(field, term)})
    for place, column in enumerate(columns):
        said = Said(
            {names.UNITS: (column.units,)} if column.units else {},
            {},
            (column.description,) * bool(column.description),
        )
        step = next((values[other].step for other in table.times if other != place), 0.0)
        siblings = siblings_of(table, place, chains.__getitem__)
        yield (
            Observation(
                table, table.columns[place], chains[place], siblings, site, said, values[place], step
            ),
            column.taught,
        )


def _spelled(header: str, is_chron: bool, terms: Terms) -> dict[str, str]:
    name = terms.standard(names.NAME, header)
    name = (chronology_name(header) or chronology_name(name) or name) if is_chron else name
    return {names.NAME: name, names.KIND: terms.axis_kind(name)}
