"""Tables as strangers write them, made up from vocab/generated/, the vocabulary and PaST."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from paleoannot import names
from paleoannot.locations import vocab_table
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.training.ranking.examples import NO_MEANING, NONE, Taught
from paleoannot.training.ranking.outlines import Dice, Numbers, Outline, observed
from paleoannot.training.ranking.wording import Writer, styles
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.chronology import chronology_names
from paleoannot.vocabulary.quantities import quantity
from paleoannot.vocabulary.roles import role_of_term

Entry = Mapping[str, Any]
_CHRONOLOGY_SHARE = 0.16
# Where a table does not say which, these are one answer.
_SAME_UNITS = {"mg/kg": "ppm", "ug/g": "ppm", "ng/g": "ppb"}
_ERRORS = [("uncertainty",), ("uncertainty1s",), ("uncertainty2s",)]
_ERRORS += [(f"uncertaintyLow{level}", f"uncertaintyHigh{level}") for level in ("", "95", "1s", "90")]  # type: ignore[misc]


@dataclass
class _Column(Outline):
    """Until the table is finished, its header is the subject alone."""

    scale: str = ""
    """A term, or units that have none."""
    stated: str = ""
    """As the author spells them."""


def _table() -> Mapping[str, Any]:
    return vocab_table("generated/columns")


@cache
def _fitting(section: str, archive: str) -> list[Entry]:
    groups = vocab_table("quantities")["groups"]
    return [
        entry
        for entry in _table()[section]
        if any(archive in groups.get(name, [name]) for name in entry.get("in", archive).split())
    ]


class Generator:
    def __init__(self, terms: Terms, termless: Sequence[str], seed: int) -> None:
        """`termless` are quantities for which the vocabulary has no term."""
        self._terms, self._dice = terms, Dice(seed)
        taught = {
            each.lower() for entry in _table()["quantities"] for each in entry.get("written", "").split("|")
        }
        self._termless = [label for label in termless if label.lower() not in taught]
        self._chance, self._spellings = self._dice.chance, _vocabulary_spellings(terms)
        self._writer, self._archive, self._rows = Writer(self._chance), "", 0

    def table(self) -> Iterator[tuple[Observation, Taught]]:
        """Each column of a new table as the ranker would see it, and its right answers."""
        chance, archives = self._chance, _table()["archives"]
        self._archive = chance.choices(list(archives), list(archives.values()))[0]
        is_chron = chance.random() < _CHRONOLOGY_SHARE and any(
            "in" in each for each in _fitting("dates", self._archive)
        )
        self._writer, self._rows = Writer(chance), self._dice.rows(is_chron)
        columns = self._dating_columns() if is_chron else self._measured_columns()
        subjects = {key: chance.choice(columns[len(columns) // 2 :]).header for key in ("s", "s2")}
        title = self._writer.fill(styles()["words"]["title"], **subjects) if chance.random() < 0.6 else ""
        self._finish(columns)
        archive = self._archive if chance.random() < 0.9 else ""
        return observed(
            columns, archive, is_chron, self._dice.site(title), chance.random() < 0.65, self._terms
        )

    def _finish(self, columns: list[_Column]) -> None:
        """The units go into the header, a field of their own, or a description."""
        chance, writer = self._chance, self._writer
        place = chance.choices(("header", "field", "description"), (76, 14, 10))[0]
        for column in columns:
            name, subject = column.taught[names.NAME], column.header
            column.header = writer.heading(subject, column.stated if place == "header" else "")
            if place == "field":
                column.units = column.stated
            elif place == "description":
                meant = (
                    self._spellings[name][1] if name in self._spellings and "ncert" not in name else subject
                )
                form = "{s}, {u}|{s} ({u})|{s} in {u}" if column.stated else "{s}"
                column.description = writer.fill(form, s=meant, u=column.stated)
                column.header = writer.word("site") if chance.random() < 0.15 else column.header

    def _measured_columns(self) -> list[_Column]:
        chance, columns = self._chance, []
        for section, counts in (("labels", (0, 0, 0, 1, 2)), ("axes", (1, 1, 2))):
            for entry in self._draw(section, chance.choice(counts)):
                columns += self._with_errors(self._column(entry), 0.08 if section == "axes" else 0)
        for entry in self._draw("quantities", chance.randint(1, 5)):
            if entry.get("repeats"):
                columns += self._repeated(entry)
            else:
                columns += self._with_errors(self._column(entry), 0.13)
        if chance.random() < 0.5:
            columns.append(self._rare_column())
        return columns + [self._column(entry) for entry in self._draw("labels", chance.choice((0, 0, 0, 1)))]

    def _repeated(self, entry: Entry) -> list[_Column]:
        """Taxa or trees, all in the same units."""
        alike = {**entry, "sizes": [self._chance.choice(self._sizes(entry))]}
        alike["needs_units" if self._writer.states_units() else "units_said"] = True
        alike |= {"written": self._writer.pick(entry["written"])} if "written" in entry else {}
        return [self._column(alike) for _ in range(self._chance.choice((1, 2, 3, 5, 7)))]

    def _dating_columns(self) -> list[_Column]:
        depths = [entry for entry in _fitting("axes", self._archive) if entry["name"].startswith("depth")]
        columns = (
            [self._column(each) for each in self._chance.choices(depths, [d["weight"] for d in depths])]
            if depths
            else []
        )
        for entry in self._draw("dates", self._chance.randint(2, 6)):
            about = chronology_names().get(entry["name"])
            written = [entry.get("written", entry["name"]), *(about.spellings if about else ())]
            column = self._column({**entry, "written": "|".join(written)})
            columns += self._with_errors(column, 0.7, about.error if about else "")
        return columns

    def _draw(self, section: str, count: int) -> list[Entry]:
        fitting = _fitting(section, self._archive) or _table()[section]
        drawn = self._chance.choices(
            range(len(fitting)), [entry.get("weight", 1) for entry in fitting], k=count
        )
        return [fitting[place] for place in dict.fromkeys(drawn)]

    def _sizes(self, entry: Entry) -> list[Any]:
        return list(_table()["sizes"][entry["sizes"]] if isinstance(entry["sizes"], str) else entry["sizes"])

    def _column(self, entry: Entry) -> _Column:
        chance, writer = self._chance, self._writer
        subject, name = self._subject(entry)
        column = _Column(subject, {names.NAME: name or KEEP})
        for key, answer in ((names.PROXY, entry.get("proxy")), (names.VARIABLE, entry.get("interpretation"))):
            if answer:
                column.taught[key] = NONE if answer == "none" else answer
        if "each" in entry and "proxy" not in entry:
            column.taught[names.PROXY] = self._terms.standard(names.PROXY, name) or NONE
        if entry.get("inferred") or "proxy" in entry or "each" in entry:
            column.taught[names.KIND] = "inferred" if entry.get("inferred") else "measured"
        if entry.get("shape") == "text" or (name and role_of_term(name) != "quantity"):
            column.taught |= NO_MEANING
        if entry.get("shape") == "text":
            kinds = writer.pick(entry["cells"]) if "{" in entry["cells"] else entry["cells"]
            column.cells = [writer.fill(kinds) for _ in range(min(self._rows, 12))]
            return column
        sizes = self._sizes(entry)
        states = not entry.get("units_said") and (entry.get("needs_units") or writer.states_units())
        # Those who use rare units mostly say so.
        weights = [(place + 1) ** (-0.8 if states else -2) for place in range(len(sizes))]
        column.scale, low, high = chance.choices(sizes, weights)[0]
        column.stated = writer.units(column.scale) if states else ""
        self._teach_units(column, is_stated=bool(column.stated))
        is_whole = entry.get("whole") or entry.get("shape") == "whole" or column.scale in ("count", "cps")
        numbers = (
            self._axis(low, high, column.scale) if entry.get("shape") == "axis" else self._values(low, high)
        )
        column.numbers = self._dice.rounded(
            numbers, is_whole or (np.abs(numbers).max() > 900 and chance.random() < 0.4)
        )
        return column

    def _teach_units(self, column: _Column, is_stated: bool) -> None:
        units = column.scale if is_stated else _SAME_UNITS.get(column.scale, column.scale)
        column.taught[names.UNITS] = units if self._terms.is_term(names.UNITS, units) else KEEP

    def _subject(self, entry: Entry) -> tuple[str, str]:
        """How the column is called, and its term if it has one."""
        chance, writer, each = self._chance, self._writer, entry.get("each")
        if each == "taxon":
            subject = writer.taxon(entry["of"])
            # A taxon that the vocabulary has is taught by an entry of its own.
            while re.search("rube|bull|pach", subject):
                subject = writer.taxon(entry["of"])
            return subject, self._terms.standard(names.NAME, subject)
        subject, name = (
            self._element(each) if each else (writer.fill(entry["written"]), entry.get("name", ""))
        )
        if "of" in entry and chance.random() < (0.6 if entry["of"] in ("foram", "wax") and name else 0.25):
            subject = writer.measured_on(subject, writer.word(entry["of"]))
        if chance.random() < 0.16 and len(subject) > 1 and not entry.get("repeats"):
            subject = writer.embellished(subject)
        return subject, name

    def _element(self, kind: str) -> tuple[str, str]:
        symbol = self._chance.choice(_table()["elements"][kind].split())
        terms = self._terms.vocabulary.terms(names.NAME)
        if "/" in symbol:
            above, below = symbol.split("/")
            forms = "{a}/{b}|{a}/{b}|{a}/{b}|{a}{b}|{a}_{b}|{a}:{b}|{a}/{b} ratio|{a}.{b}"
            return self._writer.fill(forms, a=above, b=below), symbol if symbol in terms else ""
        match = elements.element(elements.NAMES[symbol], terms)
        forms = "{a}|{a}|{a}|{a}|{a}|{b}|{a} XRF|{a} conc|Total {a}"
        return self._writer.fill(
            forms, a=symbol, b=elements.NAMES[symbol].title()
        ), match.term if match else ""

    def _rare_column(self) -> _Column:
        """Any term of the vocabulary, or a quantity of PaST's that has none. Their sizes are not known."""
        chance = self._chance
        if self._termless and chance.random() < 0.3:
            name, subject = KEEP, chance.choice(self._termless)
        else:
            name = chance.choice(list(self._spellings))
            subject = chance.choice(self._spellings[name])
        column = _Column(
            self._writer.embellished(subject) if chance.random() < 0.3 else subject, {names.NAME: name}
        )
        if quantity(name).text:
            column.cells = [self._writer.word("code") for _ in range(5)]
        else:
            column.numbers = self._dice.rounded(self._values(0, 10 ** chance.uniform(-0.5, 3)))
        return column

    def _with_errors(self, column: _Column, share: float, own_name: str = "") -> list[_Column]:
        """`own_name` is what a chronology calls this column's error of one sigma."""
        chance, numbers = self._chance, column.numbers
        if not len(numbers) or chance.random() >= share:
            return [column]
        drawn = chance.choices(_ERRORS, (5, 5, 1.5, 1.8, 1, 0.6, 0.2))[0]
        size = (numbers.std() or 1) * 10 ** chance.uniform(-2 if own_name else -1.6, -1 if own_name else -0.2)
        spread = size * self._dice.noise.lognormal(0, 0.3, len(numbers))
        errors, states, are_bounds = (
            [],
            column.stated and chance.random() < 0.5,
            len(drawn) > 1 and chance.random() < 0.75,
        )
        for name in drawn:
            values = numbers + (-spread if "Low" in name else spread) if are_bounds else spread
            subject = self._writer.fill(styles()["errors"][name], s=column.header)
            taught = {
                **column.taught,
                **NO_MEANING,
                names.NAME: own_name if own_name and name in _ERRORS[0] + _ERRORS[1] else name,
            }
            is_whole = size > 5 and bool((numbers % 1 == 0).all())
            errors.append(_Column(subject, taught, self._dice.rounded(values, is_whole), scale=column.scale))
            errors[-1].stated = column.stated if states else ""
        return [column, *errors]

    def _axis(self, low: float, high: float, units: str) -> Numbers:
        chance, rows = self._chance, self._rows
        if units != "yr AD":
            end = low + (high - low) * 10 ** chance.uniform(-1.1, 0)
            start = low + (end - low) * chance.choice((0, 0.01, 0.03, chance.random() * 0.8))
            return self._dice.axis(start, end, rows)[:: -1 if chance.random() < 0.05 else 1]
        start, end = chance.uniform(low, (low + 3 * high) / 4), high - chance.expovariate(1 / 15)
        regular = round(end) - np.arange(rows)[::-1] / chance.choice((1, 1, 1, 12))
        return (regular if chance.random() < 0.6 else self._dice.axis(start, end, rows))[
            :: chance.choice((-1, 1))
        ]

    def _values(self, low: float, high: float) -> Numbers:
        """Within some part of the range."""
        chance = self._chance
        if low >= 0 and high > 25 * low:
            top = math.exp(chance.uniform(math.log(max(low * 3, high / 100)), math.log(high)))
            return self._dice.between(max(low, top * chance.uniform(-0.3, 0.6)), top, self._rows)
        width = (high - low) * chance.uniform(0.1, 0.6)
        start = chance.uniform(low, high - width)
        return self._dice.between(start, start + width, self._rows)


def _vocabulary_spellings(terms: Terms) -> dict[str, list[str]]:
    """Each name as it is, in separate words, as PaST calls it, and under its safe synonyms."""
    lexicon = terms.vocabulary.matcher(names.NAME).lexicon
    spellings = {term: [term, re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", term)] for term in lexicon.terms}
    shared = [about.past_name for about in lexicon.terms.values()]
    for term, about in lexicon.terms.items():
        if about.past_name and shared.count(about.past_name) == 1 and term != "depthBottom":
            spellings[term].append(about.past_name)
    for synonym in lexicon.synonyms:
        if synonym.safe:
            spellings[synonym.term].append(synonym.via)
    return spellings
