"""A file's findings in brief, for the rows of a list and for the filter."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from paleoannot.checks.finding import Finding

_OF_FORM = ("structure.", "vocabulary.")


class RuleFindings(NamedTuple):
    """One rule's findings in one file."""

    rule: str
    severity: str
    number: int
    first: str  # What the first one says is wrong.


class Tally(NamedTuple):
    rules: tuple[RuleFindings, ...] = ()
    filled: int = 0
    applicable: int = 0

    @property
    def errors(self) -> int:
        return sum(each.number for each in self.rules if each.severity == "error")

    @property
    def warnings(self) -> int:
        return sum(each.number for each in self.rules if each.severity != "error")

    @property
    def completeness(self) -> float:
        return self.filled / self.applicable if self.applicable else 0.0

    def with_rules(self, more: Iterable[RuleFindings]) -> "Tally":
        return Tally(_gravest_first([*more, *self.rules]), self.filled, self.applicable)


def by_rule(findings: Iterable["Finding"]) -> tuple[RuleFindings, ...]:
    same = defaultdict(list)
    for finding in findings:
        same[finding.rule, finding.severity].append(finding)
    found = []
    for (rule, severity), (first, *rest) in same.items():
        place = f"column {first.column}: " if first.column else ""
        found.append(RuleFindings(rule, severity, len(rest) + 1, place + problem_of(first)))
    return _gravest_first(found)


def problem_of(finding: "Finding") -> str:
    """With any other file given by its name alone, without the folders above it."""
    other = finding.other
    return finding.problem.replace(str(other), other.name) if other else finding.problem


def _gravest_first(rules: list[RuleFindings]) -> tuple[RuleFindings, ...]:
    """Errors, then what could make the science wrong, then spellings and structure."""
    return tuple(sorted(rules, key=lambda each: (each.severity != "error", each.rule.startswith(_OF_FORM))))
