"""A decision about some columns, and its form as a line of the log."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple, cast

from paleoannot import names
from paleoannot.columns.remarks import comparable
from paleoannot.columns.value_kinds import NO_VALUES
from paleoannot.editing import edits
from paleoannot.editing.edits import Kind
from paleoannot.names import AXIS_NAMES
from paleoannot.questions.cells import LIKE, SAFE, Cell, Choice, Pairs, Topic
from paleoannot.schema.fields import find_field

Sizes = tuple[float, float]

SET, KEEP, LEAVE, ASK = "set", "keep", "leave", "ask"
BY_HAND = ("answered", "by hand")
_KEYS = {"do", "field", "from", "to", "as", "adds", "words", "where", "described", "values", "sizes"}
_KEYS |= {"except", "only", "warned", "columns", "date"}


@dataclass(frozen=True)
class Decision:
    topic: Topic
    action: str
    value: str = ""  # Empty text clears the field. What is kept has one only if it is also written.
    adds: Pairs = ()
    is_suggestion: bool = False  # The value was sure, and a person only accepted it.
    words: str = ""  # The curator's own question for the authors.
    # Which of the topic's columns it is for. With none of these it is for all.
    kinds: tuple[str, ...] = ()
    sizes: Sizes | None = None
    described: str | None = None
    left_out: frozenset[str] = frozenset()
    only: frozenset[str] = frozenset()
    warned: frozenset[str] = frozenset()  # Columns renamed after a person had seen the consequence.
    count: int = 0
    date: str = ""

    @property
    def kind(self) -> Kind:
        return (
            "respelling" if self.topic.context == SAFE else "suggestion" if self.is_suggestion else "choice"
        )

    @property
    def writes(self) -> bool:
        return self.action in (SET, KEEP)

    @property
    def choice(self) -> Choice:
        is_kept = self.action == KEEP
        return Choice(self.value or edits.KEEP * is_kept, adds=self.adds, is_own=is_kept)

    def covers(self, cell: Cell) -> bool:
        """Whether it applies to this cell of its topic."""
        kind, size, _, has_text = cell.values
        if (self.kinds and kind not in self.kinds) or self.described not in (
            None,
            cell.described(self.topic),
        ):
            return False
        if self.sizes and kind != NO_VALUES and not self.sizes[0] <= size < self.sizes[1]:
            return False
        if has_text and self.topic.field == names.NAME and self.value.lower() in AXIS_NAMES:
            return False
        return cell.id not in self.left_out and (not self.only or cell.id in self.only)

    @cached_property
    def line(self) -> str:
        """As the log holds it."""
        field, text, context = self.topic
        record: dict[str, Any] = {"do": self.action, "field": field, "from": text}
        if self.action == SET or self.value:
            record["to"] = self.value
        optional = {
            "as": "suggestion" if self.is_suggestion else "",
            "adds": dict(self.adds),
            "words": self.words,
            "where": dict(context),
            "described": self.described,
            "values": self.kinds,
            "sizes": self.sizes,
            "except": sorted(self.left_out),
            "only": sorted(self.only),
            "warned": sorted(self.warned),
            "columns": self.count,
            "date": self.date,
        }
        record |= {k: v for k, v in optional.items() if v or (k == "described" and v is not None)}
        return json.dumps(record, ensure_ascii=False)

    @classmethod
    def from_line(cls, line: str) -> "Decision":
        """Raises ValueError with the cause."""
        try:
            return _decision(json.loads(line))
        except KeyError as error:
            raise ValueError(f"it has no {error}") from error
        except (TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError("a part of it has the wrong type") from error


class Found(NamedTuple):
    number: int  # Its place in the log.
    decision: Decision
    cell: Cell


class Rules:
    """Decisions by topic. Where several fit a field, the latest wins."""

    def __init__(self, decisions: Sequence[Decision] = ()) -> None:
        self.fields = {decision.topic.field for decision in decisions}
        self._by_topic: dict[Topic, list[tuple[int, Decision]]] = defaultdict(list)
        for number, decision in enumerate(decisions):
            self._by_topic[in_one_form(decision.topic)].append((number, decision))

    def on(self, topic: Topic) -> Iterator[Decision]:
        return (decision for _, decision in self._by_topic.get(topic, ()))

    def latest(self, forms: Iterable[tuple[Topic | None, Cell]]) -> Found | None:
        found = (
            Found(number, decision, cell)
            for topic, cell in forms
            if topic
            for number, decision in self._by_topic.get(topic, ())
            if decision.covers(cell)
        )
        return max(found, key=lambda each: each.number, default=None)

    def deciding(self, cells: Sequence[Cell]) -> Found | None:
        """`cells` are the forms that one field has had."""
        found = self.latest((topic, cell) for cell in cells for topic in (topic_of(cell), cell.matrix_topic))
        # What is now safe to respell may have needed a person when it was logged.
        return found or self.latest((cell.topic, cell) for cell in cells if cell.sure == "respelling")


def topic_of(cell: Cell) -> Topic:
    return Topic(cell.field, cell.text, SAFE) if cell.sure == "respelling" else cell.topic


def hand_topic(field: str, item: int) -> Topic:
    """For an answer that replaces what a decision gave one column, which it names in `only`."""
    return Topic(field, "", (BY_HAND, ("interpretation", str(item + 1))) if item else (BY_HAND,))


def in_one_form(topic: Topic) -> Topic:
    """Version 2 named a matrix by its first column, as in `G. ruber (1.1.3)`, and not by its table."""
    like = dict(topic.context).get(LIKE, "")
    if not like.endswith(")"):
        return topic
    table = like.rpartition("(")[2].rpartition(".")[0]
    return topic._replace(context=tuple((key, table if key == LIKE else v) for key, v in topic.context))


def now() -> str:
    """Exact enough to tell two equal decisions apart."""
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"


def _decision(record: dict[str, Any]) -> Decision:
    if unknown := record.keys() - _KEYS:
        raise ValueError(f"unknown key {min(unknown)}")
    action, field, text = _texts([record["do"], record["field"], record["from"]])
    if action not in (SET, KEEP, LEAVE, ASK):
        raise ValueError(f'"do" must be {SET}, {KEEP}, {LEAVE} or {ASK}')
    if not (find_field(field, on_column=True) or find_field(field, on_column=False)):
        raise ValueError(f"there is no field {field}")
    if record.get("as", "choice") not in ("choice", "suggestion", "respelling"):
        raise ValueError('"as" must be suggestion, or left out')
    if len(sizes := tuple(map(float, record.get("sizes", ())))) not in (0, 2):
        raise ValueError('"sizes" must be two numbers')
    topic = Topic(field, text, tuple(sorted(_pairs(record.get("where", {})))))
    if action == SET and field == names.NAME and LIKE in dict(topic.context) and not record.get("only"):
        raise ValueError("like columns cannot all be given one name")
    return Decision(
        topic,
        action,
        _texts([record["to"] if action == SET else record.get("to", "") * (action == KEEP)])[0],
        _pairs(record.get("adds", {})),
        record.get("as") == "suggestion",
        _texts([record.get("words", "")])[0],
        _texts(record.get("values", [])),
        cast(Sizes, sizes) or None,
        comparable(*_texts([record["described"]])) if "described" in record else None,
        frozenset(_texts(record.get("except", []))),
        frozenset(_texts(record.get("only", []))),
        frozenset(_texts(record.get("warned", []))),
        int(record.get("columns", 0)),
        str(record.get("date", "")),
    )


def _texts(items: object) -> tuple[str, ...]:
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError(f"expected text in quotes, not {json.dumps(items)}")
    return tuple(items)


def _pairs(mapping: dict[str, Any]) -> Pairs:
    return tuple(zip(mapping, _texts([*mapping.values()]), strict=True))
