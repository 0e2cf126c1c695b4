"""The options for a whole question, and what the chosen one means for each of its columns."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from paleoannot import names
from paleoannot.questions.cells import Cell, Choice, Member
from paleoannot.questions.grouping import Question
from paleoannot.questions.options import CLEAR, KEEP, NONE_APPLIES, NOT_KNOWN, Offer, is_placeholder
from paleoannot.schema.values import no_value

ALL, LIKELY_ONES = "all", "likely"  # Answers to which columns are interpreted.


def offer_of(question: Question, leaders: Offer) -> Offer:
    """From the options of its first member."""
    cell, first = question.leader.cell, question.first
    if first and question.is_sure:
        same = (
            each for each in leaders.options if each.value == first.value and leaders.sure and not first.chain
        )
        rest = (each for each in leaders.options if each.label != first.label)
        is_the_models = leaders.sure and not first.chain
        return Offer((next(same, first), *rest), True, leaders.reason if is_the_models else first.note)
    if cell.field == names.NAME and not question.text and question.count > 1:
        return Offer(_for_many_headers(leaders.options, cell), blocker=leaders.blocker)
    # To be sure of the first of many is not to be sure of them all.
    return leaders._replace(sure=leaders.sure and question.count == 1)


def _for_many_headers(options: tuple[Choice, ...], leader: Cell) -> tuple[Choice, ...]:
    """Without what only the first of the headers says."""
    keep = KEEP._replace(note="each keeps its own")
    shared = [
        keep._replace(probability=each.probability)
        if each.value == KEEP.value
        else each._replace(adds=(), note="")
        for each in options
        if each.value != leader.text
    ]
    return tuple(shared) if any(each.value == KEEP.value for each in shared) else (*shared, keep)


def own_offer(question: Question) -> Offer | None:
    """For a question whose options are not those of any one column."""
    cell = question.leader.cell
    if question.kind == "interpreted":
        likely = {each.cell.subject: None for each in question.members if _looks_interpreted(each.cell)}
        every = {each.cell.subject for each in question.members}
        only = Choice(LIKELY_ONES, f"only {', '.join(likely)}", note="these look it")
        some = [only] if likely and len(likely) < len(every) else []
        rest = [Choice(ALL, "all of them"), NONE_APPLIES._replace(label="none of them")]
        return Offer((*some, *(rest if likely else reversed(rest))))
    if question.kind == "clash" and cell.first:
        name, claims = cell.first.value, {each.cell.text: each.cell.first for each in question.members}
        ranked = sorted(claims, key=lambda text: -(((first := claims[text]) and first.probability) or 0))
        winners = [Choice(name, text, note="the others keep their names") for text in ranked]
        why = f"A table can have only one {name}, since R finds it by that name."
        return Offer((*winners, KEEP._replace(label="none: each keeps its name")), blocker=why)
    if is_placeholder(cell) and not cell.sure and not question.is_by_hand:
        unitless = [Choice("unitless", "unitless")] * (cell.field == names.UNITS)
        why = f"“{cell.text}” only stands in for a value."
        return Offer((NOT_KNOWN, *unitless, NONE_APPLIES, CLEAR), blocker=why)
    return None


def likely_interpreted(question: Question) -> list[Member]:
    likely = {member.cell.subject for member in question.members if _looks_interpreted(member.cell)}
    return [member for member in question.members if member.cell.subject in likely]


def _looks_interpreted(cell: Cell) -> bool:
    return cell.first is not None and not no_value(cell.first.value)


def choices_for(
    question: Question, choice: Choice, members: Iterable[Member] | None = None
) -> Iterator[tuple[Member, Choice]]:
    named: set[tuple[Path, str]] = set()
    for member in question.members if members is None else members:
        path, cell = member
        if question.kind == "clash" and cell.first and choice.label in cell.rivals:
            wins = cell.text == choice.label and (path, cell.table) not in named
            named |= {(path, cell.table)} if wins else set()
            yield member, cell.first if wins else KEEP
        else:
            yield member, _as_its_own(choice, cell, question.leader.cell)


def _as_its_own(choice: Choice, cell: Cell, leader: Cell) -> Choice:
    """A name's facts, such as the species, come from each column's own header."""
    first = cell.first
    if cell.field == names.NAME and first and first.value == choice.value:
        return first
    if cell.field == names.NAME and cell.text != leader.text:
        return choice._replace(adds=())
    if cell.follows and choice.value == KEEP.value and cell.text != leader.text and leader.text:
        return Choice(leader.text, is_own=True)
    if cell.also and cell.field != names.VARIABLE and no_value(choice.value) and not choice.chain:
        return choice._replace(chain=tuple((field, choice.value) for field in (cell.field, *cell.also)))
    return choice
