"""The Findings tab: what the checks find, worst first, each one key from what mends it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from paleoannot.checks.between import DUPLICATE
from paleoannot.checks.finding import Finding, Offer
from paleoannot.checks.mending import Fix, edits_that_mend
from paleoannot.checks.rules import RULES
from paleoannot.checks.summary import gravity
from paleoannot.editing.edits import Edit
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.content import (
    BLANK,
    ERROR,
    GOOD,
    MUTED,
    WARNING,
    Part,
    abridged,
    fit,
    keyed,
    line,
    paragraphs,
    spread,
)
from paleoannot.ui.file_jobs import Results, run_on_files
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.duplicates import Duplicates
from paleoannot.ui.workbench.view import Pane, Place, View

_MOST_UNGROUPED = 2


class Found(NamedTuple):
    path: Path
    finding: Finding

    @property
    def offers(self) -> list[Offer]:
        dismissal = Offer("It is right as it stands: do not doubt it again", self.finding.dismissal)
        return [*self.finding.offers, *[dismissal] * bool(dismissal.edits)]


class Rule(NamedTuple):
    id: str
    found: list[Found]


Row = Found | Rule


class FindingsView(View[Row]):
    introduction = (
        "These are the findings of `paleoannot check`, the worst first and grouped by rule. Some can be "
        "mended without judgement. A numbered edit is only what would fit: check it against the paper.\n\n"
        "Your word on two files that may hold one record is kept at once, outside the files."
    )

    @cached_property
    def _duplicates(self) -> Duplicates:
        return Duplicates(self.bench)

    def key(self, row: Row) -> Hashable:
        return row.id if isinstance(row, Rule) else (row.path, *_identity(row.finding))

    def list_rows(self) -> list[Row]:
        by_rule = defaultdict(list)
        for path, finding in self.files.findings():
            if self.files.is_about(f"{finding.rule} {finding.message}"):
                by_rule[finding.rule].append(Found(path, finding))
        rows: list[Row] = []
        for id, found in sorted(by_rule.items(), key=lambda each: (*gravity(each[0]), -len(each[1]))):
            is_group = len(found) > _MOST_UNGROUPED
            rows += [*[Rule(id, found)] * is_group, *found * (not is_group or id in self.unfolded)]
        return rows

    def nothing(self) -> Part:
        return "Checking…" if self.files.compilation.unread else ("There are no findings.", GOOD)

    def places_of(self, row: Row) -> list[Place]:
        return [(each.path, each.finding.column) for each in _members(row)]

    @property
    def chosen(self) -> list[Found]:
        return [*{self.key(each): each for row in self.rows.chosen for each in _members(row)}.values()]

    def _place(self, row: Row) -> str:
        if isinstance(row, Rule):
            files = len({each.path for each in row.found})
            return (
                f"{len(row.found):,} in {counted(files, 'file')}"
                if files > 1
                else f"{len(row.found):,} times"
            )
        file = self.files.label(row.path) if self.files.is_many else ""
        return f"{file} {self.files.header(row.path, row.finding.column)}".strip() or "data set"

    def _problem(self, row: Row) -> str:
        if isinstance(row, Rule):
            return RULES[row.id].title
        other = row.finding.other
        return row.finding.problem.replace(str(other), other.name) if other else row.finding.problem

    def row(self, index: int, width: int) -> Content:
        row, near, room = self.rows.items[index], self.rows.around(index), min(width // 4, 48)
        finding = _members(row)[0].finding
        is_inside = isinstance(row, Found) and finding.rule in self.unfolded
        severity = ("" if is_inside else finding.severity, ERROR if finding.severity == "error" else WARNING)
        place = fit((abridged(self._place(row), room - 1, map(self._place, near)), MUTED), room)
        mendable = "can be mended " * any(each.finding.fix for each in _members(row))
        problem = abridged(self._problem(row), width - room - 9 - len(mendable), map(self._problem, near))
        start = line(fit(severity, 8), place, (problem, "bold" if isinstance(row, Rule) else ""))
        return spread(start, (mendable, GOOD), width)

    def detail(self, width: int, height: int) -> Pane:
        if (row := self.rows.current) is None:
            return Pane()
        first = _members(row)[0]
        title, corner = (RULES[first.finding.rule].title, "bold"), (first.finding.rule, MUTED)
        found = self.chosen if self.rows.selected else _members(row)
        choices = [keyed(str(n), label) for n, label in enumerate(self._labels(found), 1)]
        if fixes := [each.finding.fix for each in found if each.finding.fix]:
            values = ", ".join(f"{edit.address.label}: {edit.text or 'nothing'}" for edit in fixes[0])
            choices.insert(
                0, self.bench.hint("mend", f"Mend {len(fixes):,}" if found[1:] else f"Mend it: {values}")
            )
        if isinstance(row, Rule):
            choices.insert(0, self.bench.hint("accept", f"List all {len(row.found):,}"))
        below = paragraphs(choices, width, 2, indent=2)
        shown = (replace(each.finding, problem=self._problem(each), fix=()) for each in _members(row)[:100])
        said = dict.fromkeys(each.problem if isinstance(row, Rule) else each.message for each in shown)
        room = max(height - len(below) - 1, 1)
        return Pane(
            title, [*paragraphs([*said][:room], width, room, 2)[: min(room, 12)], BLANK, *below], corner
        )

    def _labels(self, found: Sequence[Found]) -> list[str]:
        """What each number would do to them all."""
        if pairs := self._duplicates.among(found):
            return self._duplicates.labels(pairs)
        labels = {tuple(offer.label for offer in each.offers[:9]) for each in found[:200]}
        return [*labels.pop()] if len(labels) == 1 else []

    def evidence(self, width: int, height: int) -> Pane | None:
        pairs = self._duplicates.among(_members(row)[:1]) if (row := self.rows.current) else []
        return self._duplicates.evidence(pairs[0], width, height) if pairs else None

    def hints(self) -> Hints:
        row = self.rows.current
        address = row.finding.address if isinstance(row, Found) else None
        enter = "open" if isinstance(row, Rule) else f"edit {address.definition.label}" if address else "edit"
        return {
            "accept": enter,
            "mend": "",
            "pick": "",
            "select": "",
            "ask": "ask the authors",
            "search": "filter",
            "undo": "",
            "save": "",
        }

    def can(self, action: str) -> bool:
        if (row := self.rows.current) is None:
            return False
        if action == "pick":
            return bool(self.rows.selected or self._labels(_members(row)))
        if action == "mend":
            return bool(self.rows.selected) or any(each.finding.fix for each in _members(row))
        return action != "clear" or _members(row)[0].finding.rule == DUPLICATE.id

    def do_unfold(self) -> None:
        if (row := self.rows.current) is not None:
            id = _members(row)[0].finding.rule
            if isinstance(row, Rule) or id in self.unfolded:
                self.toggle(id)

    async def do_accept(self) -> None:
        if isinstance(row := self.rows.current, Found):
            await self.bench.edit(row.path, row.finding.address or row.finding.column)
        else:
            self.do_unfold()

    async def do_mend(self) -> None:
        await self.make(((each.path, each.finding.fix) for each in self.chosen), "Mended")

    async def do_pick(self, number: int) -> None:
        chosen = self.chosen
        if len({each.finding.rule for each in chosen}) > 1:
            raise PaleoannotError("One number serves only findings of one rule.")
        if pairs := self._duplicates.among(chosen):
            self.rows.selected.clear()
            return await self._duplicates.pick(pairs, number)
        offers = [(each.path, each.offers[number - 1]) for each in chosen if number <= len(each.offers)]
        if offers[1:] and chosen[0].finding.rule.startswith("site."):
            raise PaleoannotError("A site is moved only one at a time, after a look at each.")
        if len({len(each.offers) for each in chosen if each.offers}) > 1:
            raise PaleoannotError("These findings offer different edits. Take them one at a time.")
        return await self.make(((path, offer.edits) for path, offer in offers), "Changed") if offers else None

    def do_clear(self) -> None:
        self._duplicates.judge(self._duplicates.among(self.chosen), "")

    async def make(self, fixes: Iterable[tuple[Path, Fix]], verb: str) -> None:
        """Those that still fit, as one step."""
        by_file: dict[Path, dict[Fix, None]] = defaultdict(dict)
        for path, fix in fixes:
            if fix:
                by_file[path][fix] = None
        if not by_file:
            raise PaleoannotError("Nothing here can be mended without judgement.")

        def finish(results: Results[list[Edit]]) -> None:
            edits = {path: each for path, each in results if each and not isinstance(each, PaleoannotError)}
            if not edits:
                raise PaleoannotError("That edit no longer fits the file.")
            label = f"{counted(sum(map(len, edits.values())), 'field')} in {counted(len(edits), 'file')}"
            self.bench.do(Step(f"the mending of {label}", edits), f"{verb} {label}.")
            self.rows.selected.clear()

        pending = self.files.workspace.pending
        jobs = {path: ([*pending.get(path, ())], [*own]) for path, own in by_file.items()}
        await run_on_files(self.bench.main, "Mending", edits_that_mend, jobs, finish)


def _members(row: Row) -> list[Found]:
    return row.found if isinstance(row, Rule) else [row]


def _identity(finding: Finding) -> tuple[str, ...]:
    return finding.rule, finding.column, finding.problem
