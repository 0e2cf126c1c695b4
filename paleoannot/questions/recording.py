"""From answers to lines of the log, such that a replay gives each column what it was given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.value_kinds import NO_VALUES
from paleoannot.editing.edits import KEEP as AS_WRITTEN
from paleoannot.editing.edits import Edit, Kind
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import LIKE, SAFE, Cell, Choice, Topic, member_id
from paleoannot.questions.decisions import BY_HAND, KEEP, SET, Decision, Sizes, hand_topic, now
from paleoannot.questions.log import Log, adding
from paleoannot.questions.options import CHAIN_FIELDS

# How many times larger or smaller than was usual a column's values may be for a decision to fit it.
_FACTORS = {names.UNITS: 10, names.NAME: 100, names.PROXY: 100, names.VARIABLE: 100}


class Answer(NamedTuple):
    cell: Cell
    decision: Decision  # As yet for any column of its topic.


def answer_of(cell: Cell, choice: Choice, kind: Kind = "choice") -> Answer:
    is_kept = choice.value in (AS_WRITTEN, cell.text)
    action, value = (KEEP, "") if is_kept else (KEEP if choice.is_own else SET, choice.value)
    topic = Topic(cell.field, cell.text, SAFE) if kind == "respelling" else _topic(cell)
    return Answer(cell, Decision(topic, action, value, choice.adds, kind == "suggestion"))


def setting_aside(cell: Cell, action: str, words: str = "") -> Answer:
    return Answer(cell, Decision(_topic(cell), action, words=words))


def _topic(cell: Cell) -> Topic:
    return (cell.matrix and cell.matrix_topic) or cell.topic


def decisions_for(
    answers: Iterable[Answer],
    left_open: Iterable[Cell],
    earlier: Iterable[Answer],
    logged: Sequence[Decision],
    warned: frozenset[str] = frozenset(),
) -> list[Decision]:
    """One for each description and kind of values that was seen, so that a replay reaches no other.

    Each leaves out the columns that it would fit but that were `left_open`, or answered otherwise.
    """
    same: dict[tuple[Decision, str | None, str], list[Cell]] = defaultdict(list)
    for cell, decision in answers:
        topic = decision.topic
        described = None if topic.context == SAFE else cell.described(topic)
        same[decision, described, cell.values.kind if _factor(topic) else ""].append(cell)
    others: dict[Topic, list[tuple[Cell, object]]] = {decision.topic: [] for decision, _, _ in same}
    fields = {topic.field for topic in others}
    unanswered = ((cell, cell.topic, None) for cell in left_open if cell.field in fields)
    for cell, topic, gist in (*unanswered, *((c, d.topic, _gist(d)) for c, d in earlier)):
        if topic in others:
            others[topic].append((cell, gist))
    singled_out: dict[Topic, set[str]] = defaultdict(set)
    for decision in logged:
        if decision.only and decision.topic in others:
            singled_out[decision.topic] |= decision.only
    made, date = [], now()
    for (decision, described, kind), cells in sorted(same.items(), key=lambda each: -len(each[1])):
        topic, ids = decision.topic, frozenset(cell.id for cell in cells)
        sizes = _sizes(cells, _factor(topic)) if kind else None
        decision = replace(decision, kinds=(kind,) * bool(kind), sizes=sizes, described=described)
        apart = {c.id for c, gist in others[topic] if gist != _gist(decision) and decision.covers(c)}
        apart = (apart | singled_out[topic]) - ids
        is_for_few = LIKE in dict(topic.context) or (len(apart) > len(ids) and topic.context != SAFE)
        left_out, only = (frozenset(), ids) if is_for_few else (frozenset(apart), frozenset())
        made.append(
            replace(decision, left_out=left_out, only=only, warned=ids & warned, count=len(cells), date=date)
        )
        others[topic] += [(cell, _gist(decision)) for cell in cells]
    # A replay goes in the log's order, and a field's topic rests on the answers before it.
    return sorted(
        made, key=lambda decision: CHAIN_FIELDS.index(f) if (f := decision.topic.field) in CHAIN_FIELDS else 0
    )


def _gist(decision: Decision) -> tuple[str, str]:
    return decision.action, decision.value


def _factor(topic: Topic) -> int:
    """0 where the values do not matter. A rare taxon is like a common one."""
    if (
        topic.context == SAFE
        or LIKE in dict(topic.context)
        or (topic.text and topic.field not in (names.NAME, names.UNITS))
    ):
        return 0
    return _FACTORS.get(topic.field, 0)


def _sizes(cells: list[Cell], factor: int) -> Sizes | None:
    sizes = [cell.values.size for cell in cells]
    if cells[0].values.kind == NO_VALUES or not min(sizes) or max(sizes) * factor == float("inf"):
        return None
    usual = median_low(sizes)
    low, high = min(usual / factor, min(sizes) * 0.9), max(usual * factor, max(sizes) * 1.1)
    return float(f"{low:.2g}"), float(f"{high:.2g}")


def by_hand(
    edits: Iterable[Edit], dataset_name: str, open_cells: Iterable[Cell], logged: Sequence[Decision]
) -> list[Decision]:
    """For single columns: answers to their open questions, and those that replace what the log gave them."""
    cells, date, made = {cell.address: cell for cell in open_cells}, now(), []
    decided = {(d.topic.field, d.value if d.writes and d.value else d.topic.text) for d in logged}
    cleared = {each.topic.field for each in logged if each.action == SET and not each.value}
    overruled = {(each.topic, each.only) for each in logged if BY_HAND in each.topic.context}
    for edit in map(_as_answer, edits):
        if edit.field not in CHAIN_FIELDS:
            continue
        only, topic = (
            frozenset([member_id(dataset_name, edit.column)]),
            hand_topic(edit.field, edit.address.item),
        )
        was_decided = (edit.field, edit.was) in decided or (not edit.was and edit.field in cleared)
        if (topic, only) not in overruled and (cell := cells.pop(edit.address, None)):
            topic = cell.topic
        elif not (was_decided or (topic, only) in overruled):
            continue
        warned = only if edit.field == names.NAME else frozenset()  # A person has seen what a rename does.
        action = KEEP if edit.kind == "kept" else SET
        decision = Decision(topic, action, edit.text, edit.adds, edit.kind == "suggestion")
        made.append(replace(decision, only=only, warned=warned, count=1, date=date))
        decided.add((edit.field, edit.text))
    return made


def amend_logs(path: Path, dataset_name: str, edits: Sequence[Edit]) -> None:
    """Have the logs of the file and of its folders follow edits that were saved without the app."""
    real = path.resolve()
    for log in (Log.of([place]) for place in (real, *real.parents)):
        with suppress(PaleoannotError):  # The file is saved, whatever becomes of this.
            if log.path.exists():
                log.load()
                if made := by_hand(edits, dataset_name, (), log.decisions):
                    log.change(adding(made))


def _as_answer(edit: Edit) -> Edit:
    """Removing an interpretation clears its variable."""
    if edit.field == names.INTERPRETATION and edit.value == "":
        return Edit(edit.address._replace(field=names.VARIABLE), was=edit.was)
    return edit
