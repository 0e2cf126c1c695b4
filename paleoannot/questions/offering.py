"""The options for a whole question, and what the chosen one means for each of its columns."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from paleoannot import names
from paleoannot.questions.cells import Cell, Choice, Member
from paleoannot.questions.grouping import Question
from paleoannot.questions.options import CLEAR, KEEP, NONE_APPLIES, NOT_KNOWN, Offer, is_placeholder
from paleoannot.schema.values import no_value

ALL, LIKELY = "all", "likely"  # Answers to which columns are interpreted.


def offer_of(question: Question, leaders: Offer) -> Offer:
    """From the options of its first member."""
    cell, first = question.leader.cell, question.first
    if first and question.is_sure:
        same = (each for each in leaders.options if each.value == first.value and not first.chain)
        rest = (each for each in leaders.options if each.label != first.label)
        return Offer((next(same, first), *rest), True, first.note if first.chain else leaders.reason)
    if cell.field == names.NAME and not question.text and question.count > 1:
        common = (each for each in leaders.options if each.value not in (KEEP.value, cell.text))
        return Offer((KEEP._replace(note="each keeps its own"), *(each._replace(adds=()) for each in common)))
    # To be sure of the first of many is not to be sure of them all.
    return leaders._replace(sure=leaders.sure and question.count == 1)


def own_offer(question: Question) -> Offer | None:
    """For a question whose options are not those of any one column."""
    cell = question.leader.cell
    if question.kind == "interpreted":
        likely = {each.cell.subject: None for each in question.members if _looks_interpreted(each.cell)}
        every = {each.cell.subject for each in question.members}
        only = Choice(LIKELY, f"only {', '.join(likely)}", note="these look it")
        some = [only] if likely and len(likely) < len(every) else []
        rest = [Choice(ALL, "all of them"), NONE_APPLIES._replace(label="none of them")]
        return Offer((*some, *(rest if likely else reversed(rest))))
    if question.kind == "clash" and cell.first:
        name, claims = cell.first.value, {each.cell.text: each.cell.first for each in question.members}
        keep = KEEP._replace(label="each keeps its name")
        if name in cell.rivals:
            keep = keep._replace(label=f"the one named {name}; the others keep their names")
        ranked = sorted(claims, key=lambda text: -(((first := claims[text]) and first.probability) or 0))
        winners = [Choice(name, text, note="the others keep their names") for text in ranked]
        return Offer((keep,) if name in cell.rivals else (*winners, keep))
    if is_placeholder(cell) and not cell.sure and not question.is_by_hand:
        return Offer((NOT_KNOWN, NONE_APPLIES, CLEAR), reason=f"“{cell.text}” only stands in for a value")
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
    if cell.also and cell.field != names.VARIABLE and no_value(choice.value) and not choice.chain:
        return choice._replace(chain=tuple((field, choice.value) for field in (cell.field, *cell.also)))
    return choice
