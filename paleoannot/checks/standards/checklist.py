"""A data set against a standard: each item that applies, and what they add up to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.checks import check_dataset
from paleoannot.checks.archives import is_banded
from paleoannot.checks.finding import Finding
from paleoannot.checks.standards.loading import Item, Standard
from paleoannot.checks.standards.outcomes import BEST_FIRST, TESTS, Outcome, Status, ages_for
from paleoannot.checks.standards.record import Record, is_yearly, record_of, wording_of
from paleoannot.columns.roles import column_role
from paleoannot.lipd import Column, Dataset
from paleoannot.schema.address import Address

Verdict = Literal["meets", "falls short", "cannot tell", ""]

DECIDING_LEVELS = ("required", "essential")
_MOST_SERIES = 40


class Result(NamedTuple):
    label: str
    level: str
    group: str
    status: Status
    detail: str
    address: Address | None  # The field that mends it, or that meets it.
    rules: tuple[str, ...] = ()  # Under which it allows no finding.
    needs_person: bool = False  # No file could show it.
    gaps: tuple[Address, ...] = ()  # Each field that it waits for: one in every column that lacks it.


@dataclass(frozen=True)
class Checklist:
    standard: str  # Its title.
    results: list[Result]
    gives_verdict: bool
    series: str = ""  # The column that comes nearest, where one has to meet every item.

    def count(self, status: Status, level: str = "") -> int:
        return sum(each.status == status and level in ("", each.level) for each in self.results)

    @property
    def verdict(self) -> Verdict:
        statuses = {each.status for each in self.results if each.level in DECIDING_LEVELS}
        if not self.gives_verdict:
            return ""
        return (
            "falls short"
            if "not met" in statuses
            else "cannot tell"
            if "cannot tell" in statuses
            else "meets"
        )

    @property
    def summary(self) -> str:
        if self.verdict == "meets":
            return "meets it" + (f" with {self.series}" if self.series else "")
        if self.verdict:
            status = "not met" if self.verdict == "falls short" else "cannot tell"
            why = [each for each in self.results if each.level in DECIDING_LEVELS and each.status == status]
            more = f", and {len(why) - 1} more" if why[1:] else ""
            return f"{self.verdict}: {why[0].label} ({why[0].detail}){more}"
        counts = [
            f"{met} of {checked} {level}"
            for level in in_order(each.level for each in self.results)
            if (checked := (met := self.count("met", level)) + self.count("not met", level))
        ]
        return f"has {', '.join(counts) or 'nothing'}; {self.count('cannot tell')} more cannot be checked"

    def with_findings(self, findings: Iterable[Finding]) -> "Checklist":
        """An item that lists rules is met until a finding comes under one of them."""
        first = {finding.rule: finding for finding in reversed(list(findings))}
        results = [
            each._replace(
                status="not met",
                detail=found.problem,
                address=found.address,
                gaps=(*filter(None, [found.address]),),
            )
            if (found := next((first[id] for id in each.rules if id in first), None))
            else each
            for each in self.results
        ]
        return replace(self, results=results)


def in_order(levels: Iterable[str]) -> list[str]:
    """Each once, the weightiest first."""
    return sorted(dict.fromkeys(levels), key=lambda level: (level not in DECIDING_LEVELS, level == "desired"))


def checklist(dataset: Dataset, standard: Standard, findings: Sequence[Finding] | None = None) -> Checklist:
    """Pass the data set's `findings` if they are at hand."""
    record = record_of(dataset)
    if standard.one_series and record.proxies:
        tried = {
            column: list(_results(standard, record, [column])) for column in _likeliest(standard, record)
        }
        column = min(tried, key=lambda each: _shortfall(tried[each]))
        found = Checklist(
            standard.title, tried[column], standard.gives_verdict, f"{column.id} ({column.name})"
        )
    else:
        results = list(_results(standard, record, record.proxies))
        found = Checklist(standard.title, results, standard.gives_verdict)
    if not any(item.rules for item in standard.items):
        return found
    return found.with_findings(check_dataset(dataset) if findings is None else findings)


def series_verdicts(dataset: Dataset, standard: Standard) -> dict[str, Verdict]:
    """For each series alone, by its position. Items that list rules are left to `with_findings`."""
    record = record_of(dataset)
    return {c.id: Checklist("", list(_results(standard, record, [c])), True).verdict for c in record.proxies}


def _likeliest(standard: Standard, record: Record) -> list[Column]:
    """The columns that do best on the items that say what the compilation is of."""
    picking = [item for item in standard.items if item.picks_series and item.test in TESTS]
    ranks = {
        column: [BEST_FIRST.index(TESTS[item.test](item, record, [column]).status) for item in picking]
        for column in record.proxies
    }
    best = min(ranks.values())
    return [column for column, rank in ranks.items() if rank == best][:_MOST_SERIES]


def _shortfall(results: list[Result]) -> tuple[int, int]:
    statuses = [each.status for each in results if each.level in DECIDING_LEVELS]
    return statuses.count("not met"), statuses.count("cannot tell")


def _results(standard: Standard, record: Record, among: list[Column]) -> Iterator[Result]:
    lacks_archive = False
    for item in standard.items:
        when = item.when
        if (when.archives or when.not_archives) and not record.archive:
            lacks_archive = True
        elif (columns := _applies_to(item, standard, record, among)) is not None:
            outcome = TESTS[item.test](item, record, columns) if item.test in TESTS else Outcome("met")
            status, detail, address, gaps = outcome
            gaps = gaps or ((address,) if address and status != "met" else ())
            about = item.label, item.level, item.group
            yield Result(*about, status, detail, address, item.rules, item.test == "person", gaps)
    if lacks_archive:
        level, address = standard.items[0].level, Address("", names.ARCHIVE)
        label = "Items that depend on the archive"
        yield Result(label, level, "", "cannot tell", "no standard archive", address, gaps=(address,))


@lru_cache(maxsize=4096)  # The items of a group share their pattern.
def _says(text: str, pattern: str) -> bool:
    return bool(re.search(pattern, text, re.I | re.M))


def _applies_to(item: Item, standard: Standard, record: Record, among: list[Column]) -> list[Column] | None:
    """The columns that the item is about, or None if it does not apply."""
    when = item.when
    if (when.archives and record.archive not in when.archives) or record.archive in when.not_archives:
        return None
    if when.dating and not _says(record.dating, when.dating):
        return None
    columns = among
    if when.columns:
        columns = [column for column in columns if _says(wording_of(column), when.columns)]
    if when.kind:
        columns = [column for column in columns if column_role(column) == when.kind]
    if when.banded is not None:
        by_archive = is_banded(record.archive) or record.archive in standard.banded
        columns = [column for column in columns if (by_archive or is_yearly(column)) == when.banded]
    if when.longer_than is not None:
        spans = ((column, ages_for(item, column)) for column in columns)
        columns = [column for column, ages in spans if ages and ages[-1] - ages[0] > when.longer_than]
    return columns if columns or columns is among else None
