"""Topics and decisions in plain words."""

from paleoannot.curation.compilation.cells import Cell, Topic
from paleoannot.curation.compilation.decisions import ASK, SET, Decision
from paleoannot.curation.questions import LABELS

_PHRASES = {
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


def subject(topic: Topic) -> str:
    return f"{LABELS[topic.field]} “{topic.text}”" if topic.text else f"no {LABELS[topic.field]}"


def setting(topic: Topic) -> str:
    """Such as `of d18O in Coral`."""
    facts = dict(topic.context)
    if facts.get("name") in (facts.get("proxy"), facts.get("observed")):
        facts = {key: fact for key, fact in facts.items() if key not in ("proxy", "observed")}
    words = " ".join(phrase.format(facts[key]) for key, phrase in _PHRASES.items() if key in facts)
    return words if topic.text or not words.startswith("of ") else f"for {words[3:]}"


def verdict(decision: Decision) -> str:
    if decision.action != SET:
        return "ask the author" if decision.action == ASK else "leave as it is"
    return " + ".join([decision.value or "cleared", *(f"{key} {value}" for key, value in decision.adds)])


def question_for_author(topic: Topic, cell: Cell) -> str:
    place = f"column {cell.column}, {cell.label} ({cell.values.range})" if cell.column else "the data set"
    label = LABELS[topic.field]
    return f"{place}: " + (f"what does the {label} “{topic.text}” mean?" if topic.text else f"which {label}?")
