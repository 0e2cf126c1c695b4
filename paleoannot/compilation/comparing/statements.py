"""What a data set or a column states, whichever way its keys are spelt and its lists are ordered."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.editing.edits import standard_form
from paleoannot.editing.pairing import Pairing
from paleoannot.editing.values import written_form
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import Node, as_number, interpretation_keys, keys_for, nodes
from paleoannot.lipd.places import NO_VALUE_KEYS, doi_identifiers, items_of, node_at, raw_value
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, LISTS, Field, field_or_plain, fields_of
from paleoannot.schema.values import parse_value
from paleoannot.vocabulary import is_marker

Target = Dataset | Column

# Structure, which is compared in other ways, and history, in which two copies always differ.
_NOT_STATED = {
    "dataset": ("paleoData", "chronData", "changelog", "datasetVersion", "@context"),
    "column": ("number", "values"),
    "geo": ("geometry", "properties", "type"),
    "table": ("columns", "filename"),
}
_BLANKS = ("NA", "NaN", "nan")  # As R and Python write an empty field.
_LONGEST_SHOWN = 160
_TELLING = {
    "pub": (("pub.doi",), ("pub.title",)),
    "funding": (("funding.grant",), ("funding.agency",)),
    "interpretation": (
        (names.VARIABLE, names.SCOPE, names.DETAIL, names.SEASON),
        (names.VARIABLE, names.SCOPE),
        (names.VARIABLE,),
    ),
}


class Statement(NamedTuple):
    field: Field
    text: str
    raw: Any = None

    @property
    def form(self) -> object:
        """Equal where only the notation of a number differs."""
        number = None if isinstance(self.raw, bool) else as_number(self.text)
        return self.text.strip() if number is None else f"{number:.12g}"

    @property
    def meaning(self) -> object:
        """Equal for two spellings of one term, one DOI or one list of people. Empty for a mere filler."""
        if self.text in _BLANKS or is_marker(self.text):
            return ""
        if self.field.vocabulary and (match := standard_form(self.field.name, self.text)):
            return match.term if not match.adds else (match.term, *sorted(match.adds.items()))
        if self.field.type in ("doi", "people", "boolean", "prose"):
            with suppress(ValueError):
                return str(parse_value(self.field, self.text)).casefold()
        return self.form


@dataclass(eq=False)
class Part:
    """The data set's or the column's own keys; or its site or calibration; or one of a list's items."""

    owner: str
    item: int
    said: dict[str, Statement] = field(default_factory=dict)  # By the field's name, in lower case.

    def meaning(self, name: str) -> object:
        return self.said[name.lower()].meaning if name.lower() in self.said else ""

    @property
    def forms(self) -> dict[str, object]:
        return {name: each.form for name, each in self.said.items()}


def shown(text: str) -> str:
    return f"'{text[:_LONGEST_SHOWN]}{'…' * (len(text) > _LONGEST_SHOWN)}'" if text else "nothing"


def top_of(target: Target) -> Node:
    return target.raw if isinstance(target, Column) else target.metadata


def owners_of(target: Target) -> tuple[str, ...]:
    return COLUMN_OWNERS if isinstance(target, Column) else DATASET_OWNERS


def parts_of(target: Target, owner: str) -> list[Part]:
    if owner not in LISTS:
        return [_part(target, owner, 0)]
    # An answer such as "none applies" can stand for an item that is not there.
    parts = (_part(target, owner, item) for item in range(len(items_of(top_of(target), owner)) + 1))
    return [part for part in parts if part.said]


def table_part(table: Table) -> Part:
    named = keys_for(table.raw, "tableName")
    skipped = {key for name in _NOT_STATED["table"] for key in keys_for(table.raw, name)}
    plain = {
        "tableName" if key in named else key: value
        for key, value in table.raw.items()
        if key not in skipped and not nodes(value)
    }
    return Part("table", 0, {name.lower(): each for name, each in _plain(plain, "", False)})


def pair_parts(old: list[Part], new: list[Part]) -> Pairing[Part]:
    paired = Pairing(old, new)
    owner = next((part.owner for part in (*old, *new)), "")
    if owner not in LISTS:
        paired.by(lambda _: True)
        return paired
    paired.by(lambda part: tuple(sorted(part.forms.items())), in_order=True)
    for telling in _TELLING[owner]:
        # Two papers of one title, or two grants of one agency, differ in what told them apart before.
        paired.best_first(lambda one, other, telling=telling: _is_told_by(telling, one, other))  # type: ignore[misc]
    if owner == names.INTERPRETATION:
        paired.best_first(lambda one, other: 0 if _contradict(names.SCOPE, one, other) else 1)
    else:
        paired.best_first(
            lambda one, other: 0 if _contradict(_TELLING[owner][0][0], one, other) else _agreement(one, other)
        )
    return paired


def _is_told_by(telling: tuple[str, ...], one: Part, other: Part) -> float:
    if not one.meaning(telling[0]) or any(one.meaning(name) != other.meaning(name) for name in telling):
        return 0
    if one.owner == "funding" and _contradict("funding.grant", one, other):
        return 0
    if one.owner == names.INTERPRETATION and _contradict(names.SCOPE, one, other):
        return 0
    return 100 + _agreement(one, other)


def _contradict(name: str, one: Part, other: Part) -> bool:
    return bool(one.meaning(name) and other.meaning(name)) and one.meaning(name) != other.meaning(name)


def _agreement(one: Part, other: Part) -> float:
    """How many more of their claims agree than disagree."""
    shared = [name for name, each in one.said.items() if name in other.said and not each.field.bookkeeping]
    return sum(1 if one.meaning(name) == other.meaning(name) else -1 for name in shared)


def _part(target: Target, owner: str, item: int) -> Part:
    top, on_column = top_of(target), isinstance(target, Column)
    node = node_at(top, owner, item) or {}
    if not node and top.keys().isdisjoint(NO_VALUE_KEYS.values()):
        return Part(owner, item)
    hidden = _NOT_STATED.get(owner, ())
    declared = {
        each.name.lower(): Statement(each, text, raw_value(top, each, item))
        for each in fields_of(owner)
        if each.key not in hidden and (text := target.answer(each.name, item))
    }
    node = {**(node_at(node, "properties") or {}), **node} if owner == "geo" else node
    known = [*hidden, *(each.key for each in fields_of(owner)), *NO_VALUE_KEYS.values()]
    inner = owners_of(target)[1:] if node is top else ()
    skipped = {key for name in (*known, *inner) for key in keys_for(node, name)}
    skipped |= (
        {*interpretation_keys(node)} if node is top else {"identifier"} if doi_identifiers(node) else set()
    )
    rest = {key: value for key, value in node.items() if key not in skipped}
    plain = _plain(rest, "" if node is top else f"{owner}.", on_column)
    return Part(owner, item, {name.lower(): each for name, each in plain} | declared)


def _plain(entries: Node, prefix: str, on_column: bool) -> Iterator[tuple[str, Statement]]:
    for key, value in entries.items():
        text = json.dumps(value, sort_keys=True, ensure_ascii=False) if nodes(value) else written_form(value)
        if text:
            yield prefix + key, Statement(field_or_plain(prefix + key, on_column), text, value)
