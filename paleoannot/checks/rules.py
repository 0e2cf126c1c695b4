"""The registry of rules. A module's rules are registered when `paleoannot.checks` imports it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from paleoannot.checks.finding import Finding, Offer, Severity
from paleoannot.editing.edits import Edit
from paleoannot.lipd import Column, Dataset
from paleoannot.schema.address import Address, split_number

# What a rule's check is given. `both` is given the data set and then each column. `bag` is given the
# data set, and unpacks all of it. Rules on a `folder` have no check of their own: the code that
# compares files, or opens them, reports under them.
Scope = Literal["column", "file", "both", "bag", "folder"]
DISMISSED = "dismissed"


class Fault(NamedTuple):
    """What a check yields, where the problem alone is not enough."""

    problem: str
    field: str = ""  # The field that mends it, such as `pub2.doi`, if not the rule's usual one.
    item: int = 0
    fix: tuple[Edit, ...] = ()
    offers: tuple[Offer, ...] = ()
    column: str = ""  # Where a rule on the file finds a fault in one column.
    other: Path | None = None
    advice: str = ""  # How to mend it.


Check = Callable[[Any], Iterable[Fault | str]]
SomeCheck = TypeVar("SomeCheck", bound=Check)


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    title: str  # What it finds, as a line of a summary.
    field: str = ""  # The field that usually mends it.
    scope: Scope = "folder"
    check: Check | None = None
    advice: str = ""  # For the faults that bring none.

    @property
    def can_be_dismissed(self) -> bool:
        """Nature is wider than any table of limits, so a person may know better than these rules."""
        return self.id.startswith(("sense.", "site.")) and self.id != "site.zero"

    def finding(self, fault: Fault | str, column: str = "", dismissed: str = "") -> Finding:
        """`dismissed` is that field of the file or column."""
        if isinstance(fault, str):
            fault = Fault(fault)
        column, field = fault.column or column, fault.field or self.field
        address = Address(column, *split_number(field, fault.item)) if field else None
        remedies = fault.fix, address, fault.offers
        dismissal = (dismissing(column, dismissed, [self.id]),) if self.can_be_dismissed else ()
        advice = fault.advice or self.advice
        if fault.fix and "--mend" not in advice:
            advice = "`paleoannot check --mend` mends it"
        return Finding(
            column, self.severity, self.id, fault.problem, *remedies, fault.other, advice, dismissal
        )


def dismissed_in(text: str) -> list[str]:
    return text.replace(",", " ").split()


def dismissing(column: str, dismissed: str, ids: Iterable[str]) -> Edit:
    listed = ", ".join(dict.fromkeys([*dismissed_in(dismissed), *ids]))
    return Edit(Address(column, DISMISSED), listed, was=dismissed)


RULES: dict[str, Rule] = {}
_CHECKS: dict[str, list[tuple[Rule, Check]]] = {"column": [], "file": [], "bag": []}


def register(rule: Rule) -> Rule:
    if RULES.setdefault(rule.id, rule) is not rule:
        raise ValueError(f"two rules have the id {rule.id}")
    for scope in ("column", "file") if rule.scope == "both" else (rule.scope,):
        if rule.check:
            _CHECKS[scope].append((rule, rule.check))
    return rule


def rule(
    scope: Scope, id: str, severity: Severity, title: str, field: str = ""
) -> Callable[[SomeCheck], SomeCheck]:
    """Register the function below as a rule's check."""

    def registered(check: SomeCheck) -> SomeCheck:
        register(Rule(id, severity, title, field, scope, check))
        return check

    return registered


def run_rules(
    scope: Scope, target: Dataset | Column, only: Collection[str] | None = None
) -> Iterator[Finding]:
    column = target.id if isinstance(target, Column) else ""
    for each, check in _CHECKS[scope]:
        for fault in check(target) if only is None or each.id in only else ():
            dismissed = target.get(DISMISSED) if each.can_be_dismissed else ""
            if each.id not in dismissed_in(dismissed):
                yield each.finding(fault, column, dismissed)
