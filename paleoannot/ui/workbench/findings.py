"""The Findings tab: what the checks find, worst first, each one key from what mends it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from paleoannot.checks.between import DUPLICATE
from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.duplicates.verdicts import Verdict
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
    wrapped,
)
from paleoannot.ui.file_jobs import Results, run_on_files
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.evidence import paper, series_plot, site
from paleoannot.ui.workbench.view import Pane, Place, View

_MOST_UNGROUPED = 2
_VERDICTS: dict[Verdict, str] = {
    "same": "They are the same record",
    "different": "They are different records",
}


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

    @property
    def pairs(self) -> list[Duplicate]:
        """Those of the chosen findings."""
        return self._pairs_of(self.chosen)

    def _pairs_of(self, found: Iterable[Found]) -> list[Duplicate]:
        wanted = {frozenset((path, each.other)) for path, each in found if each.rule == DUPLICATE.id}
        pairs = self.files.compilation.duplicates if wanted else []
        return [pair for pair in pairs if frozenset((pair.first, pair.second)) in wanted]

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
        if isinstance(row, Rule):
            examples = dict.fromkeys(map(self._problem, row.found[:200]))
            keys = [self.bench.hint("accept", f"list all {len(row.found):,}")]
            if mendable := sum(bool(each.finding.fix) for each in row.found):
                keys.append(self.bench.hint("mend", f"mend {mendable:,}, which need no judgement"))
            if len(labels := dict.fromkeys(tuple(self._labels(each)) for each in row.found[:50])) == 1:
                keys += [keyed(str(n), label) for n, label in enumerate(next(iter(labels)), 1)]
            shown = paragraphs([(each, MUTED) for each in examples][:height], width, 2, indent=2)
            return Pane(title, [*keys, BLANK, *shown], corner)
        choices = [keyed(str(n), label) for n, label in enumerate(self._labels(row), 1)]
        if fix := row.finding.fix:
            values = ", ".join(f"{edit.address.label}: {edit.text or 'nothing'}" for edit in fix)
            choices = [self.bench.hint("mend", f"mend it: {values}"), *choices]
        below = paragraphs(choices, width, 2, indent=2)
        message = replace(row.finding, problem=self._problem(row), fix=()).message
        return Pane(title, [*wrapped(message, width, max(height - len(below) - 1, 1)), BLANK, *below], corner)

    def _labels(self, found: Found) -> list[str]:
        if pairs := self._pairs_of([found]):
            return [text + " (your answer)" * (pairs[0].verdict == each) for each, text in _VERDICTS.items()]
        return [offer.label for offer in found.offers[:9]]

    def evidence(self, width: int, height: int) -> Pane | None:
        """Of a pair, both files."""
        if (row := self.rows.current) is None or not (pairs := self._pairs_of(_members(row)[:1])):
            return None
        lines, pair = [], pairs[0]
        for path, id in ((pair.second, pair.second_column), (pair.first, pair.first_column)):
            if (dataset := self.files.peek(path)) and (column := dataset.by_position.get(id)):
                told = [site(dataset), paper(dataset)][: 2 if height > 14 else 1]
                name = line((self.files.label(path), "bold"), f" {column.name}")
                drawn = series_plot(column, width, height // 2 - 1 - len(told))
                lines += [name, *(line((text, MUTED)) for text in told), *drawn]
        return Pane("Both files", lines)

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
        }

    def can(self, action: str) -> bool:
        if (row := self.rows.current) is None:
            return False
        if action == "pick":
            return bool(self.rows.selected or (isinstance(row, Found) and self._labels(row)))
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
        if self.pairs:
            return self._judge([*_VERDICTS][number - 1]) if number <= len(_VERDICTS) else None
        offers = [(each.path, each.offers[number - 1]) for each in chosen if number <= len(each.offers)]
        if offers[1:] and chosen[0].finding.rule.startswith("site."):
            raise PaleoannotError("A site is moved only one at a time, after a look at each.")
        if len({len(each.offers) for each in chosen if each.offers}) > 1:
            raise PaleoannotError("These findings offer different edits. Take them one at a time.")
        return await self.make(((path, offer.edits) for path, offer in offers), "Changed") if offers else None

    def do_clear(self) -> None:
        self._judge("")

    def _judge(self, verdict: Verdict) -> None:
        pairs, judge = self.pairs, self.files.compilation.judge

        def take_back() -> None:
            for pair in pairs:
                judge([pair], pair.verdict)

        label = f"{counted(len(pairs), 'pair')}: {verdict or 'not judged'}"
        self.bench.do(Step(label, {}, None, partial(judge, pairs, verdict), take_back))
        self.rows.selected.clear()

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
