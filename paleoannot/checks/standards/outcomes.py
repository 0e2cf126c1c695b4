"""The tests that an item of a standard can name. Each says met, not met or cannot tell, and why."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import sub
from statistics import median
from typing import Any, Literal, NamedTuple

from paleoannot import names
from paleoannot.checks.finding import quoted
from paleoannot.checks.standards.loading import Item, is_column_field
from paleoannot.checks.standards.past import data_type, meaningful, past_column
from paleoannot.checks.standards.record import Record, ages_of, wording_of
from paleoannot.columns.roles import column_role
from paleoannot.columns.time_span import time_axis
from paleoannot.editing.edits import standard_form
from paleoannot.editing.references import reference_parts
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import listed, nodes, value_of
from paleoannot.lipd.places import items_of
from paleoannot.schema.address import Address, split_number
from paleoannot.schema.fields import LISTS
from paleoannot.schema.values import NoValue
from paleoannot.text import counted
from paleoannot.vocabulary.chronology import chronology_name

Status = Literal["met", "not met", "cannot tell"]
BEST_FIRST: tuple[Status, ...] = ("met", "cannot tell", "not met")

_NEAR_SHARE, _NEAR_YEARS = 0.25, 200  # How near an end a date must be: the greater of these.
_RADIOCARBON_SLACK = 1.2
_MODERN_BP = 0
_ALL_TIME = (-math.inf, math.inf)
_ROUNDING_YEARS = 0.5


class Outcome(NamedTuple):
    status: Status
    detail: str = ""
    address: Address | None = None
    gaps: tuple[Address, ...] = ()  # Where several columns fall short.


def _field(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    if not is_column_field(item.field[0]):
        return _field_of(item, record.dataset)
    if not columns:
        return Outcome("cannot tell", "no column holds a measured or inferred quantity")
    outcomes = [(_field_of(item, column), column) for column in columns]
    worst, column = max(outcomes, key=lambda each: BEST_FIRST.index(each[0].status))
    if len(columns) == 1:
        return worst
    if worst.status == "met":
        return worst._replace(detail=f"all {len(columns):,} columns")
    gaps = tuple(each.address for each, _ in outcomes if each.status != "met" and each.address)
    detail = f"{column.name}: {worst.detail} ({len(gaps):,} of {len(columns):,} columns)"
    return worst._replace(detail=detail, gaps=gaps)


def _past(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    """Every column of data counts, axes and errors too. "None applies" says that PaST has no such term."""
    field, dataset = item.field[0], record.dataset
    if not is_column_field(field):
        if kind := data_type(dataset):
            return Outcome("met", kind)
        return (
            _field_of(item, dataset) if dataset.get(names.ARCHIVE) else Outcome("cannot tell", "no archive")
        )
    lacking = [
        column
        for column in dataset.paleo_columns
        if field in past_column(column).lacking and column.answer(field) != NoValue.NONE_APPLIES
    ]
    if not lacking:
        return Outcome("met")
    # Our own units nearly always imply a term, so a column that has none is asked for those.
    gaps = tuple(
        Address(column.id, names.UNITS if field == "pastUnits" and not column.answer(names.UNITS) else field)
        for column in lacking
    )
    more = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
    is_unknown = all(column.answer(field) == NoValue.NOT_KNOWN for column in lacking)
    return Outcome(
        "cannot tell" if is_unknown else "not met", f"none for {lacking[0].name}{more}", gaps[0], gaps
    )


def _field_of(item: Item, target: Dataset | Column) -> Outcome:
    """Any publication, grant or interpretation will do, unless the item gives its number."""
    top, position = (target.raw, target.id) if isinstance(target, Column) else (target.metadata, "")
    answers: dict[Address, str] = {}
    for name in item.field:
        field, number = split_number(name)
        owner = field.partition(".")[0]
        numbers = range(max(len(items_of(top, owner)), 1)) if field == name and owner in LISTS else [number]
        answers |= {Address(position, field, each): _answer(target, field, each) for each in numbers}
    given = {
        address: text
        for address, text in answers.items()
        if not isinstance(text, NoValue) and meaningful(text)
    }
    for address, text in given.items():
        if _is_accepted(item, address.field, text):
            return Outcome("met", text if len(text) <= 40 else f"{text[:39]}…", address)
    first = next(iter(answers))
    if stated := [address for address in given if address.field == first.field]:
        return Outcome("not met", f"{stated[0].label} is {quoted(given[stated[0]])}", stated[0])
    if answers[first] == NoValue.NONE_APPLIES:
        is_enough = not (item.one_of or item.matches or first.definition.required)
        return Outcome("met" if is_enough else "not met", "none applies", first)
    if answers[first] == NoValue.NOT_KNOWN:
        return Outcome("cannot tell", "not known", first)
    return Outcome(
        "not met" if item.if_empty == "not met" else "cannot tell", f"no {first.definition.label}", first
    )


def _answer(target: Dataset | Column, field: str, item: int) -> str:
    """Many files name the journal only within the full citation."""
    if (answer := target.answer(field, item)) or field != "pub.journal":
        return answer
    return str(reference_parts(target.get("pub.citation", item)).get("journal", ""))


def _is_accepted(item: Item, field: str, text: str) -> bool:
    spellings = {text.casefold(), *([match.term.casefold()] if (match := standard_form(field, text)) else [])}
    return (
        (not item.one_of or any(each.casefold() in spellings for each in item.one_of))
        and (not item.matches or bool(re.search(item.matches, text)))
        and not (item.not_matches and re.search(item.not_matches, text))
    )


def _key(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    """A path into the metadata, for what is not a field. `column.` starts it at the columns."""
    start, *rest = item.key.split(".")
    found: list[Any] = [c.raw for c in columns] if start == "column" else [record.dataset.metadata]
    for keys in rest if start == "column" else (start, *rest):
        found = [
            each for node in nodes(found) for key in keys.split("|") for each in listed(value_of(node, key))
        ]
    return Outcome("met") if any(found) else Outcome("not met", "not in the file", _mended_at(item, columns))


def _mended_at(item: Item, columns: Sequence[Column]) -> Address | None:
    if not item.field or (is_column_field(item.field[0]) and not columns):
        return None
    return Address(columns[0].id if is_column_field(item.field[0]) else "", *split_number(item.field[0]))


def _column(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    """`one_of` lists the kinds that will do: depth, time, measured or inferred."""
    for column in record.dataset.paleo_columns if item.one_of or item.matches else record.proxies:
        if (not item.one_of or column_role(column) in item.one_of) and re.search(
            item.matches, wording_of(column)
        ):
            return Outcome("met", column.name)
    unstated = [column for column in columns if not column.answer(names.KIND)]
    if unstated and "inferred" in item.one_of:
        return Outcome("cannot tell", f"{unstated[0].name} has no kind", Address(unstated[0].id, names.KIND))
    return Outcome("not met", "no such column", _mended_at(item, columns))


def _chronology_column(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    for column in record.chronology_columns:
        if any(
            re.fullmatch(item.matches, name, re.I) for name in (column.name, chronology_name(column.name))
        ):
            return Outcome("met", column.name, Address(column.id, names.NAME))
    first = record.chronology_columns[:1]
    return Outcome("not met", "no chronology column has that name", _mended_at(item, first))


def _person(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
    return Outcome("cannot tell", "only a person can check this", _mended_at(item, columns))


def ages_for(item: Item, column: Column) -> list[float]:
    ages = ages_of(column)
    youngest, oldest = item.between or _ALL_TIME
    return ages[bisect_left(ages, youngest) : bisect_right(ages, oldest)]


def _years(number: float) -> str:
    return f"{number:,.0f} years" if number >= 9.95 else f"{number:.2g} year{'s' * (round(number, 1) != 1)}"


def _span(item: Item, ages: list[float], record: Record, column: Column) -> tuple[Status, str]:
    """A record that runs past a bound covers the years up to it."""
    youngest, oldest = item.between or _ALL_TIME
    every = ages_of(column) if ages else []
    steps = [*map(sub, every[1:], every)]
    breaks = [place for place, step in enumerate(steps, 1) if step > item.gap] if item.gap else []
    stretches = pairwise([0, *breaks, len(every)]) if every else ()
    longest = max(
        [0, *(min(every[end - 1], oldest) - max(every[start], youngest) for start, end in stretches)]
    )
    if longest > 0:  # Fifty yearly values cover fifty years.
        longest += min(median(steps), 1)
    lacking = (item.least or 0) - longest
    return (
        ("met", _years(longest))
        if lacking < _ROUNDING_YEARS
        else ("not met", f"{_years(longest)}: short by {_years(lacking)}")
    )


def _points(item: Item, ages: list[float], *_: object) -> tuple[Status, str]:
    lacking, found = (item.least or 0) - len(ages), counted(len(ages), "point")
    return ("met", found) if lacking <= 0 else ("not met", f"{found}: short by {lacking:,g}")


def _spacing(item: Item, ages: list[float], *_: object) -> tuple[Status, str]:
    if len(ages) < 2:
        return "not met", f"{counted(len(ages), 'point')} in that time"
    steps = [*map(sub, ages[1:], ages)]
    step = median(steps) if item.test == "median-spacing" else sum(steps) / len(steps)
    excess = step - (item.most or 0)
    return (
        ("met", _years(step)) if excess < 1e-6 else ("not met", f"{_years(step)}: over by {_years(excess)}")
    )


def _dated(item: Item, ages: list[float], record: Record, column: Column) -> tuple[Status, str]:
    dates, is_radiocarbon = record.dates
    if not (dates and ages):
        return (
            "cannot tell",
            "no values in that time" if dates else "no chronology with ages that can be read",
        )
    youngest, oldest = ages[0], ages[-1]
    if item.test == "date-spacing":
        stops = [youngest, *(date for date in dates if youngest < date < oldest), oldest]
        worst, limit = max(older - younger for younger, older in pairwise(stops)), item.most or 0
        detail = f"up to {_years(worst)} without a date"
        # The nearest date beyond each end dates the record too.
        count = len(stops) - 2 + (dates[0] <= youngest) + (dates[-1] >= oldest)
        if worst > limit and item.least and count >= item.least:
            return "met", f"{detail}, but {count:,} dates"
    else:
        marks = {"young end": youngest, "old end": oldest}
        marks = marks if item.test == "end-dates" else {"middle": (youngest + oldest) / 2}
        # A modern top is dated by its coring, and a record that runs on is dated by what lies beyond.
        runs_on = ages_of(column)[-1] > oldest and dates[-1] > oldest
        ends = [youngest] * (youngest <= _MODERN_BP) + [oldest] * runs_on
        dates = [*dates, *ends] if item.test == "end-dates" else dates
        worst, place = max((min(abs(date - age) for date in dates), place) for place, age in marks.items())
        limit = item.most or max(_NEAR_YEARS, _NEAR_SHARE * (oldest - youngest))
        detail = f"the nearest to the {place} is {_years(worst)} off"
    if worst <= limit:
        return "met", detail
    if is_radiocarbon and worst <= limit * _RADIOCARBON_SLACK:
        return "cannot tell", f"{detail}, in years that may not be calibrated"
    return "not met", f"{detail}: over by {_years(worst - limit)}"


def _on_ages(
    test: Callable[[Item, list[float], Record, Column], tuple[Status, str]],
) -> Callable[[Item, Record, Sequence[Column]], Outcome]:
    """The best of the columns counts. It leads to the units of the ages, the likeliest fault."""

    def outcomes(item: Item, record: Record, columns: Sequence[Column]) -> Iterator[Outcome]:
        for column in columns:
            if axis := time_axis(column.table):
                found = test(item, ages_for(item, column), record, column)
                times = (c for c in record.chronology_columns if column_role(c) == "time")
                time = next(times, None) if test is _dated else axis.column
                yield Outcome(*found, Address(time.id, names.UNITS) if time else None)
            elif time := next((c for c in column.table.columns if column_role(c) == "time"), None):
                detail = f"the units of {time.name} do not say how it counts"
                yield Outcome("cannot tell", detail, Address(time.id, names.UNITS))
            else:
                address = Address(column.table.columns[0].id, names.KIND)
                yield Outcome("cannot tell", "its table has no ages or years", address)

    def best(item: Item, record: Record, columns: Sequence[Column]) -> Outcome:
        nothing = Outcome("cannot tell", "no column holds a measured or inferred quantity")
        return min(
            outcomes(item, record, columns), key=lambda each: BEST_FIRST.index(each.status), default=nothing
        )

    return best


TESTS: dict[str, Callable[[Item, Record, Sequence[Column]], Outcome]] = {
    "field": _field,
    "key": _key,
    "column": _column,
    "past": _past,
    "chronology-column": _chronology_column,
    "person": _person,
    "span": _on_ages(_span),
    "points": _on_ages(_points),
    **dict.fromkeys(("median-spacing", "mean-spacing"), _on_ages(_spacing)),
    **dict.fromkeys(("date-spacing", "end-dates", "middle-date"), _on_ages(_dated)),
}
