"""Questions and decisions in plain words."""

from collections import Counter
from collections.abc import Sequence

from paleoannot import names
from paleoannot.columns.value_kinds import NO_VALUES
from paleoannot.questions.cells import LIKE, Cell, Member, Topic
from paleoannot.questions.decisions import ASK, BY_HAND, KEEP, LEAVE, Decision
from paleoannot.schema.fields import label_of

_NAMES_SHOWN = 4
_MEMBERS_SAMPLED = 200
_FOR_MISSING = {
    names.ARCHIVE: "Which archive is the record from?",
    names.KIND: "Measured, or inferred?",
    names.SOURCE: "Which column is it inferred from?",
    names.NAME: "Which quantity is it?",
    names.PROXY: "Which proxy is it?",
    names.UNITS: "In which units?",
    names.VARIABLE: "What does it record?",
    names.DETAIL: "Where does it record it?",
    names.SEASON: "In which season?",
    names.SCOPE: "Is it of climate, isotopes or the environment?",
    names.DIRECTION: "Does it rise or fall with what it records?",
}
_PHRASES = {
    LIKE: "of the matrix at {}",
    "name": "of {}",
    "quantity": "of {}",
    "role": "of {} columns",
    "observed": "from {}",
    "proxy": "from {}",
    "variable": "as {}",
    "archive": "in {}",
    "table": "in chronologies",
    "hemisphere": "in the {}",
    "column": "of column {}",
    "dataSetName": "in {}",
}


def title(kind: str, cell: Cell, text: str) -> str:
    if kind == "interpreted":
        return "Which of these columns are interpreted?"
    if kind == "clash" and cell.first:
        return f"Which of these is the {cell.first.value}?"
    if cell.is_closed_choice:
        return f"Which {cell.address.label}?"
    if kind == "supplied" or cell.field not in _FOR_MISSING:
        return cell.address.label[:1].upper() + cell.address.label[1:]
    if cell.field == names.NAME and (text or cell.text):
        return f"Which quantity is “{text}”?" if text else "Which quantity do these columns hold?"
    if text:
        return f"Which {label_of(cell.field)} {'are' if cell.field == names.UNITS else 'is'} “{text}”?"
    if cell.also and cell.field != names.VARIABLE:
        *others, last = (label_of(field) for field in (cell.field, *cell.also))
        return f"Which {', '.join(others)} and {last}?"
    return _FOR_MISSING[cell.field]


def about(kind: str, members: Sequence[Member]) -> str:
    """What the members are, with whatever sets them apart from those of a like question."""
    cell, cells = members[0].cell, [member.cell for member in members[:_MEMBERS_SAMPLED]]
    facts = cell.facts
    if not cell.column:
        return facts.dataSetName if len(members) == 1 else f"{facts.dataSetName} and others"
    held = Counter(
        f"the {each.matrix} matrix" if each.matrix and members[1:] else each.header for each in cells
    )
    shown = [*dict.fromkeys(cell.rivals)] if kind == "clash" else [name for name, _ in held.most_common()]
    words = ", ".join(shown[:_NAMES_SHOWN]) + (", …" if shown[_NAMES_SHOWN:] else "")
    if (
        facts.variable
        and facts.variable != words
        and cell.field != names.VARIABLE
        and all(c.facts.variable == facts.variable for c in cells)
    ):
        words += f" as {facts.variable}"
    if facts.table:
        words += " in a chronology"
    elif (
        facts.archive
        and members[0].path != members[-1].path
        and all(each.facts.archive == facts.archive for each in cells)
    ):
        words += f" in {facts.archive}"
    if kind == "value" and cell.field == names.UNITS and cell.values.kind != NO_VALUES and not cell.sure:
        words += f", {cell.values.range}"
    is_seasonal = kind == "value" and cell.field in names.INTERPRETATION_FIELDS and cell.apart
    return f"{words} (the file mentions {cell.apart})" if is_seasonal else words


def describe(decision: Decision) -> tuple[str, str, str]:
    """What it is about, where it holds, and what was decided."""
    return _subject(decision.topic), _setting(decision.topic), _verdict(decision)


def _subject(topic: Topic) -> str:
    label = label_of(topic.field)
    if BY_HAND in topic.context or (topic.field == names.NAME and not topic.text):
        return label
    return f"{label} “{topic.text}”" if topic.text else f"no {label}"


def _setting(topic: Topic) -> str:
    facts = dict(topic.context)
    if facts.get("name") in (facts.get("proxy"), facts.get("observed")):
        facts = {key: fact for key, fact in facts.items() if key not in ("proxy", "observed")}
    words = " ".join(phrase.format(facts[key]) for key, phrase in _PHRASES.items() if key in facts)
    return f"for {words[3:]}" if not topic.text and words.startswith("of ") else words


def _verdict(decision: Decision) -> str:
    if not decision.value and decision.action in (ASK, LEAVE, KEEP):
        return {ASK: "ask the author", LEAVE: "leave as it is", KEEP: "keep as written"}[decision.action]
    adds = (f"{label_of(key)} {value}" for key, value in decision.adds)
    return " + ".join([decision.value or "cleared", *adds])
