"""The Changes tab: all that a save would write, with equal changes counted together, and the save."""

import asyncio
import os
from collections.abc import Hashable
from functools import partial
from itertools import islice
from pathlib import Path

from textual.content import Content

from paleoannot.errors import PaleoannotError
from paleoannot.questions import review
from paleoannot.questions.review import BOOKKEEPING, CLAIMS, RESPELLINGS, FileReview, FolderReview
from paleoannot.questions.saving import Outcome, change_file, making
from paleoannot.text import counted
from paleoannot.ui.base_app import Then, run
from paleoannot.ui.content import (
    BLANK,
    ERROR,
    GOOD,
    MUTED,
    WARNING,
    Part,
    abridged,
    fit,
    line,
    paragraphs,
    wrapped,
)
from paleoannot.ui.dialogs import ask_for_path, show_page
from paleoannot.ui.file_jobs import Results, one_round, round_size, run_on_files
from paleoannot.ui.screen import FEW_FILES, Hints
from paleoannot.ui.workbench.evidence import facts
from paleoannot.ui.workbench.view import Pane, Place, View
from paleoannot.workers import WORTH_WORKERS

Caution = tuple[Path, str]
# A change, one place where it is made, a warning, the folded bookkeeping, or a file.
Row = review.Row | tuple[review.Row, review.Place] | Caution | str | Path

_KINDS = {
    "choice": ("your answer", ""),
    "kept": ("kept", ""),
    "suggestion": ("sure answer", GOOD),
    "respelling": ("respelling", MUTED),
    "bookkeeping": ("bookkeeping", MUTED),
}
_ALWAYS = "Each file also gets a changelog entry and a higher version, and its original is kept."
_PROBLEMS_AT_EXIT = 10


class ChangesView(View[Row]):
    introduction = (
        "This is all that a save would write, in every file, whatever the filter. Enter saves it, and "
        "`paleoannot restore` takes a save back. To save only some files, list the changes by file with the "
        "order key, and select them."
    )
    needs_summaries = False
    then: Then | None = None  # Runs once everything is saved.
    review: FolderReview | None = None  # None until every file has been looked at.
    _reviewed_at, _files_done, _is_by_file = -1, 0, False

    def key(self, row: Row) -> Hashable:
        if isinstance(row, review.Row):
            return row[:4]
        return (row[0][:4], row[1]) if isinstance(row, tuple) and isinstance(row[0], review.Row) else row

    def state(self) -> object:
        return self.review, self._is_by_file, *self.files.words

    def enter(self) -> None:
        """The files are read again, since they may have changed on disk."""
        self._reviewed_at, self.then = -1, None
        self.rows.go(0)

    def follow(self) -> None:
        if self._reviewed_at != self.files.edits:
            self._reviewed_at, self.review = self.files.edits, None
            self._reading = self.bench.run_worker(self._read(), group="review", exclusive=True)
        super().follow()

    async def ready(self) -> None:
        self.follow()
        while (
            self.review is None
            and len(self.files.workspace.pending) <= FEW_FILES
            and self._reading.is_running
        ):
            await asyncio.sleep(0.002)

    async def _read(self) -> None:
        pending, found = self.files.workspace.pending, FolderReview()
        jobs = iter([(path, (tuple(edits),)) for path, edits in sorted(pending.items())])
        in_workers = len(pending) >= WORTH_WORKERS
        while batch := dict(islice(jobs, round_size(in_workers))):
            for path, own in await one_round(review.review_file, batch, in_workers):
                problem = str(own).removeprefix(f"{path}: ") if isinstance(own, PaleoannotError) else ""
                found.add(path, own if isinstance(own, FileReview) else FileReview([], [problem]))
            self._files_done = len(found.counts)
            self.bench.main.redraw()
        self.review = found
        self.bench.main.redraw()

    def list_rows(self) -> list[Row]:
        if not (found := self.review):
            return []
        if self._is_by_file:
            return [*found.warnings, *found.counts]
        changes, books = [*found.rows(CLAIMS), *found.rows(RESPELLINGS)], found.rows(BOOKKEEPING)
        rows: list[Row] = [*found.warnings]
        for change in changes:
            places = change.places if self.key(change) in self.unfolded else []
            rows += [change, *((change, place) for place in places)]
        is_open = BOOKKEEPING in self.unfolded or not changes
        return [*rows, *[BOOKKEEPING] * bool(books and changes), *books * is_open]

    def nothing(self) -> Part:
        if self.review is None and (total := len(self.files.workspace.pending)):
            return f"Listing the changes: {min(self._files_done, total):,} of {counted(total, 'file')}…"
        return "Nothing to save."

    def places_of(self, row: Row) -> list[Place]:
        if isinstance(row, review.Row):
            return [(place.path, place.column) for place in row.places]
        if isinstance(row, tuple):
            return [(row[0], "") if isinstance(row[1], str) else (row[1].path, row[1].column)]
        return [(row, "")] if isinstance(row, Path) else []

    def row(self, index: int, width: int) -> Content:
        row, label = self.rows.items[index], self.files.label
        if isinstance(row, review.Row):
            room = min(width // 4, 40)
            near = (_where(each) for each in self.rows.around(index) if isinstance(each, review.Row))
            start = line(fit(abridged(_where(row), room - 1, near), room), fit((row.label, MUTED), 20))
            kind = _KINDS[row.kind]
            return line(
                start, " ", fit(_change(row, width // 5), min(width - start.cell_length, 80) - 13), kind
            )
        if isinstance(row, Path):
            changes = counted(self.review.counts[row], "change") if self.review else ""
            return line(fit(label(row), min(width - 16, 70)), (changes, MUTED))
        if isinstance(row, str):
            return line(
                ("Bookkeeping, such as the author's own spellings. ", MUTED),
                self.bench.hint("unfold", "shows it"),
            )
        if isinstance(row[1], str):
            return line((f"Read this first. {row[1]}", WARNING))
        return line(("  in ", MUTED), label(row[1].path), (f" {row[1].column} ", MUTED), row[1].name)

    def detail(self, width: int, height: int) -> Pane:
        row, found = self.rows.current, self.review
        if not (found and found.counts):
            return Pane()
        change = row[0] if isinstance(row, tuple) and isinstance(row[0], review.Row) else row
        lines = []
        if isinstance(change, review.Row):
            files = {place.path for place in change.places}
            where = self.files.label(*files) if len(files) == 1 else counted(len(files), "file")
            told = {
                "field": change.label,
                "was": change.old or "empty",
                "now": change.new or "removed",
                "in": where,
            }
            lines = facts(told.items(), width, 3)
        elif isinstance(change, tuple) and isinstance(change[0], Path):
            lines = wrapped((f"{self.files.label(change[0])}: {change[1]}", WARNING), width)
        total = f"To be saved in {counted(len(found.counts), 'file')}"
        return Pane((total, "bold"), [*lines, *[BLANK] * bool(lines), *paragraphs([(_ALWAYS, MUTED)], width)])

    def hints(self) -> Hints:
        some = (
            f"save {counted(len(self._selected_files()), 'file')}" if self._selected_files() else "save all"
        )
        return {
            "accept": some,
            "unfold": "open",
            "order": "by change" if self._is_by_file else "by file",
            "undo": "",
        }

    def can(self, action: str) -> bool:
        is_idle = action in ("accept", "unfold", "order", "save_elsewhere") and not self.rows.items
        return not is_idle

    def do_unfold(self) -> None:
        row = self.rows.current
        change = row[0] if isinstance(row, tuple) and isinstance(row[0], review.Row) else row
        if change == BOOKKEEPING or isinstance(change, review.Row):
            is_book = not isinstance(change, review.Row) or change.is_bookkeeping
            self.toggle(BOOKKEEPING if is_book else self.key(change))

    def do_order(self) -> None:
        self._is_by_file = not self._is_by_file
        self.rows.selected.clear()
        self.rows.go(0)

    def do_select(self) -> None:
        if not self._is_by_file:
            raise PaleoannotError(
                f"A file is saved whole. {self.bench.key_for('order')} lists the files to select."
            )
        self.rows.do_select()

    def _selected_files(self) -> list[Path]:
        return [row for row in self.rows.ticked if isinstance(row, Path)]

    async def do_accept(self) -> None:
        await self._save(dict.fromkeys(self._selected_files() or self.files.workspace.pending))

    async def do_save_elsewhere(self) -> None:
        paths = self._selected_files() or [*self.files.workspace.pending]

        async def save(target: Path) -> None:
            is_folder = os.path.isdir(target)  # noqa: PTH112
            if paths[1:] and not is_folder:
                raise PaleoannotError("For several files, give a folder that exists.")
            targets = {path: target / path.name if is_folder else target for path in paths}
            if len({*targets.values()}) < len(paths):
                raise PaleoannotError("Two of these files have one name. Save them one at a time.")
            if taken := [each for each in targets.values() if os.path.lexists(each)]:
                raise PaleoannotError(f"{taken[0]} exists; give a new name.")
            await self._save({**targets})

        copy = "" if paths[1:] else str(paths[0].with_name(f"{paths[0].stem}-annotated.lpd"))
        hint = "A new file or an existing folder. You carry on in the copy."
        await ask_for_path(self.bench.main, "Save elsewhere", hint, save, copy)

    async def _save(self, targets: dict[Path, Path | None]) -> None:
        workspace = self.files.workspace
        jobs = {path: (making(workspace.pending[path]), to, workspace.run) for path, to in targets.items()}
        await run_on_files(self.bench.main, "Saving", change_file, jobs, partial(self._saved, targets), True)

    async def _saved(self, targets: dict[Path, Path | None], results: Results[Outcome[None]]) -> None:
        app, then = self.bench.main, self.then
        done = {path: outcome.saved for path, outcome in results if isinstance(outcome, Outcome)}
        app.workspace.settle(done)
        if copies := {path: copy for path in done if (copy := targets[path])}:
            self.files.remove(copies)
            self.files.add([*copies.values()])
            self.bench.places = self.bench.places if self.files.is_many else [*copies.values()]
        self.rows.selected.clear()
        written = [saved for saved in done.values() if saved.changes]
        where = written[0].path.name if len(written) == 1 else counted(len(written), "file")
        report = f"Saved {where}." if written else "Nothing had to be written."
        warnings = [text for saved in done.values() for text in saved.warnings]
        app.farewell += [*[report] * bool(written), *warnings[:_PROBLEMS_AT_EXIT]]
        if failures := [(str(error), ERROR) for _, error in results if isinstance(error, PaleoannotError)]:
            advice = "Your answers are still here. Try again, or choose Save elsewhere among the commands."
            texts: list[Part] = [*[report] * bool(written), *failures, advice, *warnings]
            await show_page(app, f"{counted(len(failures), 'file')} not saved", texts)
        elif app.workspace.pending:
            app.say(f"{report} The rest keep their changes.", WARNING)
        elif warnings and not then:
            await show_page(app, "Saved, with warnings", [report, *((text, WARNING) for text in warnings)])
        else:
            self.bench.show_tab(self.bench.tab_before)
            app.say(report, GOOD)
            await run(then)


def _where(change: review.Row) -> str:
    names = [*dict.fromkeys(place.name or "data set" for place in change.places[:50])]
    return f"{len(change.places):,} × " * (len(change.places) > 1) + ", ".join(names)


def _change(change: review.Row, room: int) -> Content:
    old = line(abridged(change.old, room), (" → ", MUTED)) if change.old else ""
    return line(old, (change.new, GOOD) if change.new else ("removed", WARNING))
