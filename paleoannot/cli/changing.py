"""What the commands that change many files share: the loop, its printing and its exit status."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from paleoannot.cli.output import progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.editing.draft import Draft
    from paleoannot.questions.saving import Outcome

Report = TypeVar("Report")
_LEFT_SHOWN = 15

dry_run_option = click.option("--dry-run", is_flag=True, help="Print what would change, and write nothing.")
force_option = click.option(
    "--force", is_flag=True, help="Ask nothing, and replace files that are in the way; `restore` undoes that."
)
# These write what a person typed or decided elsewhere. The others write only what needs no judgement.
_CAUTIOUS = ("set", "apply", "replay", "update", "merge")
# With --out, these go on from the edited copy that is there. The others begin again, if that loses nothing.
_BY_HAND = ("set", "apply", "update", "remove", "merge")


class Changing:
    def __init__(
        self,
        command: str,
        paths: Iterable[Path],
        out: Path | None,
        dry_run: bool = False,
        force: bool = False,
        sentences: bool = False,
        as_json: bool = False,
    ) -> None:
        """With `sentences`, each change is printed, and not only their number."""
        from paleoannot.editing.backups import Run
        from paleoannot.editing.outputs import plan_outputs
        from paleoannot.settings import load_settings

        load_settings()  # A fault there is reported once, not for every file.
        self.targets = plan_outputs(paths, out)
        self.failed = False
        self._run = None if dry_run else Run.start(command)
        self._force, self._sentences, self._is_cautious = force, sentences, command in _CAUTIOUS
        self._as_json, self._is_by_hand = as_json, command in _BY_HAND
        self._changes = self._changed_files = 0
        self._has_originals = False

    def fail(self, problem: object) -> None:
        tell(f"paleoannot: {problem}")
        self.failed = True

    def change(self, changes: Mapping[Path, Callable[[Draft], Report]]) -> Iterator[tuple[Path, Report]]:
        """Change and save each file, and yield what its `change` returned.

        A file whose edits look wrong, or affect other readers, is saved last, once that has been said.
        """
        held = []
        for path, outcome in self._outcomes(changes, self._is_cautious):
            if outcome.cautions:
                held.append((path, outcome))
            if not (outcome.cautions and self._run):
                yield path, self._show(path, outcome)
        for path, outcome in held:
            for caution in outcome.cautions:
                tell(f"{path}: warning: {caution}")
        if held and self._run and self._may_go_on(len(held)):
            for path, outcome in self._outcomes({path: changes[path] for path, _ in held}, False):
                yield path, self._show(path, outcome)
        self._has_originals = bool(self._run and self._run.finish())

    def _outcomes(
        self, changes: Mapping[Path, Callable[[Draft], Report]], with_caution: bool
    ) -> Iterator[tuple[Path, Outcome[Report]]]:
        from paleoannot.questions.saving import change_file
        from paleoannot.workers import for_each_file

        how = self._run, self._force, with_caution, self._is_by_hand
        jobs = {path: (change, self.targets[path], *how) for path, change in changes.items()}
        for path, outcome in progress(for_each_file(change_file, jobs), "files", len(jobs)):
            if isinstance(outcome, PaleoannotError):
                self.fail(outcome)
            else:
                yield path, outcome

    def _may_go_on(self, count: int) -> bool:
        if self._force or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return True
        if click.confirm(f"Save {'this file' if count == 1 else 'these files'} all the same?", err=True):
            return True
        self.fail(f"{counted(count, 'file')} left unchanged")
        return False

    def _show(self, path: Path, outcome: Outcome[Report]) -> Report:
        saved = outcome.saved
        if self._run and self._is_by_hand and saved.path == path and saved.edits:
            from paleoannot.questions.recording import amend_logs

            amend_logs(path, saved.name, saved.edits)
        if self._as_json:
            for change in saved.changes:
                place = {"file": str(saved.path if self._run else path), "column": change.column or None}
                say_json(place | {"field": change.key, "old": change.old, "new": change.new})
        elif self._run is None or self._sentences:
            for change in saved.changes:
                say(f"{saved.path if self._run else path}: {change.sentence}")
        elif saved.changes:
            say(f"{saved.path}: {counted(len(saved.changes), 'change')}")
        if self._sentences and not saved.changes:
            tell(f"{saved.path}: no change")
        for warning in saved.warnings:
            (self.fail if warning in outcome.refused else tell)(warning)
        self._changes += len(saved.changes)
        self._changed_files += bool(saved.changes)
        return outcome.report

    def report(self) -> None:
        files = f"{self._changed_files:,} of {counted(len(self.targets), 'file')}"
        amount = f"{counted(self._changes, 'change')} in {files}"
        tell(f"Made {amount}." if self._run else f"Would make {amount}; nothing was written.")
        if self._has_originals:
            tell("The originals are kept: `paleoannot restore` puts them back.")


def report_left(left: Counter[tuple[str, str]]) -> None:
    if not left:
        say("Nothing is left for a person: every written value is standard or decided.")
        return
    say(f"Left for a person: {counted(left.total(), 'cell')} with {counted(len(left), 'distinct value')}.")
    for (field, text), count in left.most_common(_LEFT_SHOWN):
        say(f"{count:8,}  {field}: '{text[:80]}'")
    if len(left) > _LEFT_SHOWN:
        say(f"{'':10}and {len(left) - _LEFT_SHOWN:,} more")
    tell("To decide on them, open the folder with `paleoannot FOLDER`.")
