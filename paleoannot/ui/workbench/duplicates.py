"""Pairs of files that hold one record, among the findings: both in view, and what can be done about them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot.checks.between import DUPLICATE
from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.duplicates.verdicts import Verdict
from paleoannot.checks.finding import Finding
from paleoannot.compilation import resolving
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.content import ERROR, GOOD, MUTED, WARNING, Part, line
from paleoannot.ui.dialogs import Proposal, show_page
from paleoannot.ui.workbench.evidence import paper, series_plot, site
from paleoannot.ui.workbench.view import Pane

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

_VERDICTS: dict[Verdict, str] = {"same": "The same record: keep both", "different": "Different records"}


class Duplicates:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._files = bench, bench.files

    def among(self, found: Iterable[tuple[Path, Finding]]) -> list[Duplicate]:
        files = self._files
        if not (
            wanted := [
                frozenset((path, each.other or path)) for path, each in found if each.rule == DUPLICATE.id
            ]
        ):
            return []
        known = files.once(
            "pairs", lambda: {frozenset((p.first, p.second)): p for p in files.compilation.duplicates}
        )
        return [known[pair] for pair in dict.fromkeys(wanted) if pair in known]

    def _fuller_first(self, pair: Duplicate) -> list[Path]:
        plan = partial(resolving.plan, self._files.compilation, [pair])
        planned = self._files.once("plan", plan, (self._files.revision, pair.key))
        return [planned[0].keep, planned[0].other] if planned else [pair.first, pair.second]

    def labels(self, pairs: Sequence[Duplicate]) -> list[str]:
        """Those who keep a file fill its gaps from the other, and set that aside."""
        if pairs[1:]:
            return [
                "Keep the fuller file of each, fill its gaps, and set the other aside",
                *_VERDICTS.values(),
            ]
        fuller, other = map(self._files.label, self._fuller_first(pairs[0]))
        verdicts = (text + " (your answer)" * (pairs[0].verdict == each) for each, text in _VERDICTS.items())
        return [f"Keep only {fuller}, the fuller", *verdicts, f"Keep only {other}"]

    async def pick(self, pairs: Sequence[Duplicate], number: int) -> None:
        if number in (2, 3):
            self.judge(pairs, [*_VERDICTS][number - 2])
        elif number == 1 or (number == 4 and not pairs[1:]):
            await self._propose(pairs, [] if pairs[1:] else [self._fuller_first(pairs[0])[number > 1]])

    def judge(self, pairs: Sequence[Duplicate], verdict: Verdict) -> None:
        judge = self._files.compilation.judge

        def take_back() -> None:
            for pair in pairs:
                judge([pair], pair.verdict)

        label = f"{counted(len(pairs), 'pair')}: {verdict or 'not judged'}"
        self._bench.do(Step(label, {}, None, partial(judge, pairs, verdict), take_back))

    async def _propose(self, pairs: Sequence[Duplicate], keep: list[Path]) -> None:
        bench, label = self._bench, self._files.label
        if any(path in self._files.workspace.pending for pair in pairs for path in (pair.first, pair.second)):
            raise PaleoannotError(f"Save the changes to these files first, with {bench.key_for('save')}.")
        planned = resolving.plan(self._files.compilation, pairs, keep)
        clear = [each for each in planned if each.is_clear]
        texts: list[Part] = []
        for each, outcome in await bench.wait_for("Comparing", lambda: [*resolving.resolve(clear, None)]):
            if isinstance(outcome, PaleoannotError):
                raise outcome
            texts.append(line("Keep ", (label(each.keep), GOOD), f" and set {label(each.other)} aside."))
            texts += [(f"  Only that one has {loss}.", WARNING) for loss in each.losses]
            texts += [(f"  {change.sentence}", MUTED) for change in outcome.saved.changes]
        if unclear := len(planned) - len(clear):
            note = f"In {counted(unclear, 'pair')}, each file has something of its own: choose one by one."
            if not clear:
                raise PaleoannotError(note)
            texts.insert(0, (note, WARNING))
        about = f"Nothing is deleted: a file that is set aside gets {resolving.ASIDE} added to its name."
        await bench.app.push_screen(
            Proposal("Resolve duplicates", [about, *texts], partial(self._resolve, clear))
        )

    async def _resolve(self, planned: list[resolving.Resolution]) -> None:
        bench, workspace = self._bench, self._files.workspace
        outcomes = await bench.wait_for("Saving", lambda: [*resolving.resolve(planned, workspace.run)])
        failures = [(str(outcome), ERROR) for _, outcome in outcomes if isinstance(outcome, PaleoannotError)]
        self._files.remove(
            [each.other for each, outcome in outcomes if not isinstance(outcome, PaleoannotError)]
        )
        workspace.settle(each.keep for each in planned)
        bench.say(report := f"Set aside {counted(len(outcomes) - len(failures), 'file')}.", GOOD)
        if failures:
            await show_page(bench.main, "Not all were resolved", [report, *failures])

    def evidence(self, pair: Duplicate, width: int, height: int) -> Pane:
        lines = []
        for path, id in ((pair.second, pair.second_column), (pair.first, pair.first_column)):
            if (dataset := self._files.peek(path)) and (column := dataset.by_position.get(id)):
                told = [site(dataset), paper(dataset)][: 2 if height > 14 else 1]
                name = line((self._files.label(path), "bold"), f" {column.name}")
                drawn = series_plot(column, width, height // 2 - 1 - len(told))
                lines += [name, *(line((text, MUTED)) for text in told), *drawn]
        return Pane("Both files", lines)
