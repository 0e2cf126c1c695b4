"""Everything the ranker may know about one column, as plain values. No TSid or data set name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from paleoannot import names
from paleoannot.columns.profile import ColumnProfile, Entry, TableProfile, read_table, table_profile
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.ranking.layout import CHAIN
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.values import Values, summarise
from paleoannot.vocabulary import is_marker
from paleoannot.vocabulary.chronology import chronology_name
from paleoannot.vocabulary.header import Header, read_header

Answers = Mapping[str, str]
Reading = Callable[[str, str], str]

MOST_SIBLINGS = 16
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_MOST_TITLES = 6
# The direction is not among them: d18O falls as the temperature inferred from it rises.
_INHERITED = (names.PROXY, names.VARIABLE, names.DETAIL, names.SEASON)
_STATEMENT_KEYS = ("interpretation.basis", "description", "longName")
_NOTE_KEYS = ("measurementMaterial", "sensorSpecies", "notes")
_NOT_PROXIES = {"depth": "a depth", "time": "a time", "error": "an uncertainty", "label": "a label"}
_RETIRED_KEYS = ("proxyObservationType", "inferredVariableType")

# Edits change metadata, never values, so a summary lasts as long as the opened archive.
_summaries: WeakKeyDictionary[object, dict[tuple[str, int], Values]] = WeakKeyDictionary()


class Site(NamedTuple):
    titles: tuple[str, ...] = ()
    name: str = ""
    latitude: float | None = None
    longitude: float | None = None
    elevation: float | None = None


class Sibling(NamedTuple):
    profile: ColumnProfile
    answers: Answers
    offset: int
    """Columns to the right of the observed one; 0 in another table."""


class Said(NamedTuple):
    """What a column's metadata says, besides its header."""

    written: Mapping[str, tuple[str, ...]] = _NOTHING
    """Each field as the file spells it, and as its author did."""
    inherited: Answers = _NOTHING
    """From the column that this one is inferred from, for the fields it has nothing in."""
    statements: tuple[str, ...] = ()
    """What the column is, or is taken to mean, in words."""
    notes: tuple[str, ...] = ()
    retired: tuple[str, ...] = ()


@dataclass(slots=True)
class Observation:
    table: TableProfile
    profile: ColumnProfile
    answers: Answers
    """The chain: standard terms only."""
    siblings: Sequence[Sibling] = ()
    site: Site = Site()
    said: Said = Said()
    values: Values = Values()
    time_step: float = 0.0
    interpretation: int = 0
    earlier_variables: tuple[str, ...] = ()

    @property
    def header(self) -> str:
        return self.profile.entry.header

    @property
    def chain(self) -> Answers:
        """What the network takes as given."""
        return {**self.said.inherited, **self.answers}

    def why_no_proxy(self, terms: Terms) -> str:
        """Why the column can have no proxy or interpretation, or nothing."""
        name, profile = self.answers.get(names.NAME, ""), self.profile
        role = (
            profile.role
            if not name or (profile.role == "error" and not profile.entry.name)
            else terms.role(name)
        )
        if self.table.is_chron:
            return "it is part of a chronology"
        if role != "quantity":
            return (
                f"it is {_NOT_PROXIES[role]}" if role in _NOT_PROXIES else "it only describes other columns"
            )
        return "its values are text" if not name and profile.shape.kind in ("ids", "text", "flags") else ""

    @property
    def held_units(self) -> Header:
        """The units field, read as if it stood in the header."""
        written = self.said.written.get(names.UNITS)
        return units_in(self.profile, written[0]) if written else Header()


def units_in(profile: ColumnProfile, text: str) -> Header:
    return read_header(f"{profile.header.subject[:100]} [{text}]")


def siblings_of(table: TableProfile, place: int, answers_at: Callable[[int], Answers]) -> list[Sibling]:
    """A column's nearest neighbours."""
    start = max(0, min(place - MOST_SIBLINGS // 2, len(table.columns) - MOST_SIBLINGS - 1))
    return [
        Sibling(other, answers_at(other.place), other.place - place)
        for other in table.columns[start : start + MOST_SIBLINGS + 1]
        if other.place != place
    ]


def held_answers(terms: Terms, column: Column, interpretation: int, read: Reading | None = None) -> Answers:
    """The column's fields that hold a standard term or a safe spelling of one."""
    read = read or terms.standard
    fields = CHAIN[1:] if column.interpretations else names.OWN_FIELDS
    answers = {field: read(field, column.get(field, interpretation)) for field in fields}
    if column.is_chron:
        name = answers[names.NAME]
        answers[names.NAME] = chronology_name(column.name) or chronology_name(name) or name
    # Older files call year "inferred" and depth "measured".
    answers[names.KIND] = terms.axis_kind(answers[names.NAME]) or answers[names.KIND]
    answers[names.ARCHIVE] = read(names.ARCHIVE, column.dataset.get(names.ARCHIVE))
    return {field: term for field, term in answers.items() if term}


class Observer:
    """Reads a data set as it is now, each column once. `supposed` has further answers, by column."""

    def __init__(self, dataset: Dataset, terms: Terms, supposed: Mapping[str, Answers] = _NOTHING) -> None:
        self._dataset, self._terms, self._supposed = dataset, terms, supposed
        self._answers: dict[tuple[Column, int], Answers] = {}
        self._places: dict[Table, dict[Column, int]] = {}
        self.site = Site(
            tuple(dataset.titles[:_MOST_TITLES]),
            dataset.site_name,
            _within(dataset.latitude, 90),
            _within(dataset.longitude, 360),
            _within(dataset.elevation, 12_000),
        )

    def observe(self, column: Column, item: int = 0, supposing: Answers = _NOTHING) -> Observation:
        table, columns = self.profile(column.table), column.table.columns
        if column.table not in self._places:
            self._places[column.table] = {each: place for place, each in enumerate(columns)}
        place = self._places[column.table][column]
        siblings = siblings_of(table, place, lambda other: self.answers(columns[other], item))
        for other in self._dataset.tables:
            if (
                len(siblings) < MOST_SIBLINGS
                and other is not column.table
                and other.is_chron == table.is_chron
            ):
                pairs = zip(
                    other.columns[: MOST_SIBLINGS - len(siblings)], self.profile(other).columns, strict=False
                )
                siblings += (Sibling(profile, self.answers(each, item), 0) for each, profile in pairs)
        clock = next((columns[other] for other in table.times if other != place), None)
        earlier = (self.answers(column, index).get(names.VARIABLE) for index in range(item))
        return Observation(
            table,
            table.columns[place],
            {**self.answers(column, item), **self._terms_among(supposing)},
            siblings,
            self.site,
            self.said(column, item),
            _values(column),
            _values(clock).step if clock else 0.0,
            item,
            tuple(filter(None, earlier)),
        )

    def without_columns(self) -> Observation:
        table = read_table([Entry("")])
        written = {names.ARCHIVE: (self._dataset.get(names.ARCHIVE),)}
        return Observation(table, table.columns[0], {}, site=self.site, said=Said(written))

    def profile(self, table: Table) -> TableProfile:
        return table_profile(table)

    def answers(self, column: Column, item: int) -> Answers:
        if (column, item) not in self._answers:
            supposed = self._terms_among(self._supposed.get(column.id, _NOTHING))
            self._answers[column, item] = {**held_answers(self._terms, column, item), **supposed}
        return self._answers[column, item]

    def said(self, column: Column, item: int) -> Said:
        fields = CHAIN if column.interpretations else (names.ARCHIVE, *names.OWN_FIELDS)
        written = {field: texts for field in fields if (texts := _written(column, field, item))}
        return Said(
            written,
            {field: term for field, term in self._inherited(column, item).items() if field not in written},
            tuple(filter(None, (column.get(key, item) for key in _STATEMENT_KEYS))),
            tuple(filter(None, map(column.get, _NOTE_KEYS))),
            tuple(text for key in _RETIRED_KEYS for text in column.get(key).split(", ") if text),
        )

    def _terms_among(self, answers: Answers) -> Answers:
        return {field: term for field, term in answers.items() if self._terms.is_term(field, term)}

    def _inherited(self, column: Column, item: int) -> Answers:
        if (source := column.source) is None:
            return _NOTHING
        answers = dict(self.answers(source, item))
        answers.setdefault(names.PROXY, self._terms.standard(names.PROXY, answers.get(names.NAME, "")))
        answers.setdefault(names.DETAIL, source.get(names.DETAIL, item))  # Any words can be a detail.
        return {f: answers[f] for f in _INHERITED if answers.get(f) and not is_marker(answers[f])}


def _within(coordinate: float | None, bound: float) -> float | None:
    return coordinate if coordinate is not None and abs(coordinate) <= bound else None


def _written(column: Column, field: str, item: int) -> tuple[str, ...]:
    target = column.dataset if field == names.ARCHIVE else column
    if not (text := target.get(field, item)):
        return ()
    if field == names.NAME:
        return () if text == column.header else (text,)
    original = target.get(f"{field}Original", item)
    return (text, original) if original and original != text else (text,)


def _values(column: Column) -> Values:
    known = _summaries.setdefault(column.dataset.archive, {})
    key = (column.id, column.csv_numbers[0])
    if key not in known:
        known[key] = summarise(column.number_buffer, column.cells)
    return known[key]
