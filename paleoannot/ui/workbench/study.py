"""The field of study: what the rules and the classifier make of a file, and its pane beside the question."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from paleoannot.errors import PaleoannotError
from paleoannot.field_of_study import USES
from paleoannot.field_of_study.stored import code_and_name, stored_fields
from paleoannot.lipd import Dataset
from paleoannot.ui.content import GOOD, MUTED, WARNING, line
from paleoannot.ui.workbench.view import Pane

if TYPE_CHECKING:
    from paleoannot.field_of_study.research_fields import ResearchField
    from paleoannot.ui.workbench.screen import Workbench

_QUIET_SECONDS = 0.6  # It waits for a pause in the editing, so as not to slow the keys.
_WORTH_EXPLAINING = 0.03


@dataclass(frozen=True)
class Suggestions:
    by_rule: list[ResearchField] = field(default_factory=list)
    divisions: tuple[str, ...] = ()
    probabilities: dict[str, float] = field(default_factory=dict)  # The most probable first.
    words: dict[str, list[str]] = field(default_factory=dict)
    problem: str = ""  # Why there are no divisions.
    has_failed: bool = False

    @property
    def labels(self) -> list[str]:
        return [*self.divisions, *(each.label for each in self.by_rule)]


class Study:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.use = next(iter(USES))  # The threshold.
        self.abstracts: dict[Path, str] = {}
        self._found: dict[Path, Suggestions] = {}

    async def suggest(self, dataset: Dataset, explain: bool = False) -> Suggestions:
        """It never raises, as no side pane may end the app."""
        found = Suggestions()
        try:
            rules, payload = await asyncio.to_thread(_modules)
            # Here, and not in the thread, where the file could be seen with an edit half made.
            evidence, abstract = rules.evidence_of(dataset), self.abstracts.get(dataset.path, "")
            text = f"{abstract}\n{payload.dataset_payload(dataset)}"
            found = Suggestions(
                rules.suggest_research_fields(replace(evidence, text=f"{abstract}\n{evidence.text}"))
            )
            found = await asyncio.to_thread(self._classified, found, text, explain)
        except Exception as error:
            cause = error if isinstance(error, PaleoannotError) else repr(error)
            found = replace(found, problem=f"the classifier failed: {cause}", has_failed=True)
        self._found[dataset.path] = found
        return found

    def _classified(self, found: Suggestions, text: str, explain: bool) -> Suggestions:
        classifier = self._bench.main.classifier()
        if (result := classifier.classify(text, self.use)).problem:
            return replace(found, problem=result.problem)
        ranked = dict(sorted(result.probabilities.items(), key=lambda item: -item[1]))
        likely = [name for name, odds in ranked.items() if name in result.fields or odds >= _WORTH_EXPLAINING]
        words = classifier.explain(text, likely) if explain else {}
        return Suggestions(found.by_rule, result.fields, ranked, words)

    def pane(self, path: Path, width: int) -> Pane:
        bench, dataset = self._bench, self._bench.files.peek(path)
        held, found = stored_fields(dataset) if dataset else [], self._found.get(path)
        if dataset and not held:
            bench.later("study", (path, bench.files.edits), _QUIET_SECONDS, partial(self.suggest, dataset))
        if held:
            text = line((_in_brief(held), GOOD))
        elif found and found.labels and not found.has_failed:
            text = line(("perhaps ", MUTED), _in_brief(found.labels))
        else:
            text = line(
                ("The classifier failed", WARNING)
                if found and found.has_failed
                else ("No suggestion" if found else "…", MUTED)
            )
        return Pane(
            "Field of study", [text], bench.hint("fields", "choose") if bench.handler("fields") else ""
        )


def _modules() -> tuple[ModuleType, ModuleType]:
    from paleoannot.field_of_study import payload, research_fields

    return research_fields, payload


def _in_brief(labels: list[str]) -> str:
    """Fields of research, which have codes, say more than their divisions and so come first."""
    return ", ".join(name for _, name in sorted(map(code_and_name, labels), key=lambda each: not each[0]))
