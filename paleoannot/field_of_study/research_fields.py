"""ANZSRC 2020 fields of research, suggested by the rules in vocab/research_fields.toml."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import archive_of, term_of
from paleoannot.columns.roles import can_be_proxy, has_numbers
from paleoannot.columns.time_span import Span, dataset_span
from paleoannot.field_of_study.payload import dataset_prose
from paleoannot.field_of_study.words import clean
from paleoannot.lipd import Dataset
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary


class ResearchField(NamedTuple):
    code: str
    name: str
    division: str
    reason: str = ""  # What in the record made a rule hold.

    @property
    def label(self) -> str:
        """As it stands in `fieldOfStudy`."""
        return f"{self.code} {self.name}"


@dataclass
class Evidence:
    """What the rules may ask about."""

    text: str = ""
    archive: str = ""
    proxies: list[str] = field(default_factory=list)
    interpretations: list[str] = field(default_factory=list)
    dating: list[str] = field(default_factory=list)
    span: Span | None = None


@cache
def all_research_fields() -> list[ResearchField]:
    return [ResearchField(entry["code"], entry["name"], entry["division"]) for entry in _table()["field"]]


def evidence_of(dataset: Dataset) -> Evidence:
    proxies, interpretations = [], []
    for column in filter(can_be_proxy, dataset.paleo_columns):
        name = term_of(names.NAME, column.name)
        proxies.append(term_of(names.PROXY, column.get(names.PROXY)))
        if name and {"values", "units", "archive"}.isdisjoint(profile_of(column).doubts):
            proxies.append(name)
        for item in range(len(column.interpretations)):
            interpretations.append(term_of(names.VARIABLE, column.get(names.VARIABLE, item)))
    return Evidence(
        dataset_prose(dataset),
        archive_of(dataset),
        [*dict.fromkeys(filter(None, proxies))],
        [*dict.fromkeys(filter(None, interpretations))],
        _dating_methods(dataset),
        dataset_span(dataset),
    )


def suggest_research_fields(evidence: Evidence) -> list[ResearchField]:
    """Each field for which a rule holds, with the first such rule's reason."""
    text, found = clean(evidence.text), []
    for research_field, entry in zip(all_research_fields(), _table()["field"], strict=True):
        for rule in entry["when"]:
            reasons = [
                _in_text(text, wanted) if kind == "text" else _CONDITIONS[kind](evidence, wanted)
                for kind, wanted in rule.items()
            ]
            if all(reasons):
                found.append(research_field._replace(reason=" and ".join(reasons)))
                break
    return found


def suggest_for_text(text: str, divisions: Collection[str]) -> list[ResearchField]:
    """A record may be on any subject, so the classifier must first have found a division that has rules."""
    if not any(each.division in divisions for each in all_research_fields()):
        return []
    return suggest_research_fields(Evidence(text))


def _table() -> dict[str, Any]:
    return vocab_table("research_fields")


def _dating_methods(dataset: Dataset) -> list[str]:
    """Templates leave columns for every method, so only those with numbers count."""
    headings = {
        re.sub("[^a-z0-9]", "", column.name.lower())
        for column in dataset.columns
        if column.is_chron and has_numbers(column)
    }
    return [
        method
        for method, starts in _table()["dating"].items()
        if any(re.match(start, heading) for start in starts for heading in headings)
    ]


def _in_text(text: str, starts: list[str]) -> str:
    found = re.search(rf"\b(?:{'|'.join(starts)})\w*", text, re.IGNORECASE)
    return f"the text says “{found[0]}”" if found else ""


def _first(sentence: str, held: Iterable[str], wanted: list[str]) -> str:
    return next((sentence.format(each) for each in held if each in wanted), "")


def _in_proxy_group(evidence: Evidence, groups: list[str]) -> str:
    group_of = load_vocabulary().proxy_general
    return next((f"it has {proxy} data" for proxy in evidence.proxies if group_of(proxy) in groups), "")


def _oldest_between(evidence: Evidence, limits: list[float]) -> str:
    span = evidence.span
    return f"it spans {span.text}" if span and limits[0] <= span.oldest <= limits[1] else ""


# Each gives its reason, or nothing if it does not hold.
_CONDITIONS: dict[str, Callable[[Evidence, Any], str]] = {
    "archive": lambda evidence, wanted: _first("the archive is {}", [evidence.archive], wanted),
    "proxy": lambda evidence, wanted: _first("it has {} data", evidence.proxies, wanted),
    "proxy_group": _in_proxy_group,
    "interpretation": lambda evidence, wanted: _first(
        "a column is interpreted as {}", evidence.interpretations, wanted
    ),
    "dating": lambda evidence, wanted: _first("it has {} dates", evidence.dating, wanted),
    "oldest": _oldest_between,
}
