"""Making a log's decisions again, on other files."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.columns.remarks import seasons_named
from paleoannot.columns.respelling import doubt_about, safe_respelling
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError, standard_form
from paleoannot.lipd import Column, Dataset, read
from paleoannot.questions.asking import ARCHIVE, is_open, open_fields
from paleoannot.questions.cells import SAFE, Cell, Topic, cells_at
from paleoannot.questions.decisions import ASK, Decision, Found, Rules, hand_topic
from paleoannot.schema.address import Address
from paleoannot.schema.values import no_value

Target = Dataset | Column
Place = tuple[Address, str]  # With the text that it holds.


class Replayed(NamedTuple):
    left: list[tuple[str, str]]  # The field and text of each written value that is still undecided.
    asked: list[Found]
    held_back: list[str]  # Why a decision that fits was not made here.


def replay(rules: Rules, draft: Draft) -> Replayed:
    dataset, outcome = draft.dataset, Replayed([], [], [])
    # The archive is in most topics, so what was decided before it must be replayed before it.
    archive = rules.deciding(_open_cells(dataset))
    if archive and archive.decision.kind != "respelling":
        for column in dataset.columns:
            _replay_on(column, rules, draft, Replayed([], [], []), archive.number)
    targets: list[Target] = [dataset, *dataset.columns]
    for target in targets:
        _replay_on(target, rules, draft, outcome)
    return outcome


def replayed_edits(path: Path, pending: Sequence[Edit], rules: Rules) -> tuple[list[Edit], list[str]]:
    """What replaying adds to a file's pending edits, and what it holds back."""
    draft = Draft(read(path), pending)
    made = len(draft.edits)
    held_back = replay(rules, draft).held_back
    return draft.edits[made:], held_back


def asked_in(dataset: Dataset, rules: Rules) -> Iterator[Found]:
    """The fields, as they are now, that are kept as questions for the authors."""
    targets: list[Target] = [dataset, *dataset.columns]
    for cell in (cell for target in targets for cell in _open_cells(target)):
        if (found := rules.deciding([cell])) and found.decision.action == ASK:
            yield found


def _open_cells(target: Target) -> list[Cell]:
    """Also those that are no longer asked, since an older log may have decided on them."""
    fields = open_fields(target) if isinstance(target, Column) else [ARCHIVE] * is_open(target, names.ARCHIVE)
    return [
        cell._replace(sure="respelling")
        if cell.text and safe_respelling(target, cell.field, cell.item)
        else cell
        for cell in cells_at(target, fields)
    ]


def _replay_on(
    target: Target, rules: Rules, draft: Draft, outcome: Replayed, before: float = math.inf
) -> None:
    """In the order of deciding, since each answer may change the topics of the column's other fields."""
    # A curator can decide on a topic just before an earlier answer changes it, so old topics count too.
    seen: dict[Place, list[Cell]] = defaultdict(list)
    tried: set[Place] = set()
    set_aside: set[Place] = set()
    while True:
        now = {(cell.address, cell.text): cell for cell in _open_cells(target)}
        for place, cell in now.items():
            seen[place].append(cell)
        found = {place: rules.deciding(seen[place]) for place in now if place not in tried}
        if not (fitting := {place: each for place, each in found.items() if each and each.number < before}):
            break
        tried.add(place := min(fitting, key=lambda each: fitting[each].number))
        number, decision, cell = fitting[place]
        own = rules.latest([(hand_topic(cell.field, cell.item), cell)])
        if own and own.number > number:
            decision = own.decision
        if not decision.writes:
            set_aside.add(place)
            outcome.asked.extend([fitting[place]] * (decision.action == ASK))
        elif reason := _reason_to_hold_back(target, decision, cell):
            outcome.held_back.append(_held_back(target, decision, reason))
        elif decision.value != cell.text or decision.choice.is_own:
            try:
                for edit in cell.edits(decision.choice, decision.kind):
                    draft.apply(edit)
            except RefusedEditError as error:
                draft.refused.append(str(error))
    for place, cell in now.items():
        if cell.text and place not in set_aside:
            outcome.left.append((cell.field, cell.text))
            if place not in tried:
                outcome.held_back.extend(_no_longer_safe(target, rules, cell))


def _no_longer_safe(target: Target, rules: Rules, cell: Cell) -> Iterator[str]:
    """For a respelling that was safe where it was logged, and is not here."""
    logged, match = [*rules.on(Topic(cell.field, cell.text, SAFE))], standard_form(cell.field, cell.text)
    if logged and match and (doubt := doubt_about(target, cell.field, match, cell.item)):
        yield _held_back(target, logged[-1], doubt)


def _reason_to_hold_back(target: Target, decision: Decision, cell: Cell) -> str:
    if decision.kind == "respelling":
        match = safe_respelling(target, cell.field, cell.item)
        return "" if match and match.term == decision.value else "that is no longer known to keep the meaning"
    if cell.field == names.NAME and isinstance(target, Column):
        found = cell.id not in decision.warned and blocker(target, decision.value)
        return found.words if found else ""
    if cell.field == names.SOURCE and isinstance(target, Column) and not no_value(decision.value):
        return "" if not decision.value or target.find_source(decision.value) else "there is no such column"
    # A decision of version 1 was made without seeing any description.
    if cell.field == names.SEASON and decision.described is None and not (cell.text or decision.only):
        named = seasons_named(cell.remarks)
        return f"the file describes it as “{cell.remarks}”" if named and decision.value not in named else ""
    return ""


def _held_back(target: Target, decision: Decision, reason: str) -> str:
    place = f"column {target.id} ({target.name}): " if isinstance(target, Column) else ""
    return f"{place}{decision.topic.field} is not set to '{decision.value}': {reason}"
