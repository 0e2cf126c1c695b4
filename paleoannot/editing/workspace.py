"""The unsaved work on any number of files, with undo. It journals answers and keeps originals."""

import os
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from paleoannot.editing import journal
from paleoannot.editing.backups import APP, Run
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.editing.journal import Journal, Recalled, Record
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, read

if TYPE_CHECKING:
    from paleoannot.ranking.lessons import Lessons

_OPEN_DRAFTS = 3
_MOST_FILES_RELEARNT = 30


def _nothing(*_: object) -> None:
    pass


class Store(Protocol):
    """Where steps leave records, such as the decision log. It is asked about those of an earlier run."""

    def take_back(self, records: list[str]) -> None: ...

    def put_back(self, records: list[str]) -> None: ...


@dataclass
class Step:
    """One decision, undone as a whole."""

    label: str
    edits: dict[Path, list[Edit]]
    place: Any = None  # Where it was made, for the cursor to return to.
    on_do: Callable[[], None] = _nothing  # Also on redo.
    on_undo: Callable[[], None] = _nothing
    # What `on_do` stored, read just after it. If a later run discards the edits, it takes these back.
    records: list[Record] = field(default_factory=list)
    is_partly_saved: bool = False
    journalled: dict[Path, list[str]] = field(default_factory=dict)  # Its records' names in the journal.


class Workspace:
    """Holds edits for every file and the files themselves for only a few, so thousands fit in memory."""

    def __init__(self) -> None:
        self.pending: dict[Path, list[Edit]] = {}
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.listeners: list[Callable[[list[Path]], None]] = []  # Told which files' edits or bytes changed.
        self.reread: list[Callable[[list[Path]], None]] = []  # Told first, if it was the bytes.
        self.before_step: list[Callable[[Step], None]] = []  # Each may add to a new step's effects.
        self.warn: Callable[[str], None] = _nothing
        self.stores: dict[str, Store] = {}
        self._journal = Journal()
        self._journalled: dict[Path, list[str]] = {}
        self._drafts: OrderedDict[Path, Draft] = OrderedDict()

    @cached_property
    def run(self) -> Run:
        """Keeps the originals of all that is saved. It starts with the first save."""
        return Run.start(APP)

    @cached_property
    def lessons(self) -> "Lessons":
        """They are stored when their file is saved, and go when its answers do."""
        from paleoannot.ranking.lessons import Lessons

        return Lessons()

    def close(self) -> list[str]:
        """Leave the unsaved answers to the next app. Returns what to tell the user."""
        if self.stores:
            self._take_back(self._journal.lost_steps)
        messages = [self._journal.close()]
        if "run" in vars(self) and self.run.finish():
            messages.append("The originals are kept: `paleoannot restore` puts them back.")
        return [*filter(None, messages)]

    def draft(self, path: Path, dataset: Dataset | None = None) -> Draft:
        """The file with its pending edits made. Ask each time: a save or reload replaces it."""
        if path not in self._drafts:
            self._drafts[path] = Draft(dataset or read(path), self.pending.get(path, ()))
        self._drafts.move_to_end(path)
        if len(self._drafts) > _OPEN_DRAFTS:
            self._drafts.popitem(last=False)
        return self._drafts[path]

    def is_open(self, path: Path) -> bool:
        return path in self._drafts

    def do(self, step: Step) -> None:
        """Edits to open files are checked now, and one refusal leaves the whole step unmade."""
        for prepare in self.before_step:
            prepare(step)
        self._make(step)
        self.undone.clear()

    def undo(self) -> Step | None:
        if not self.done:
            return None
        self.undone.append(step := self.done.pop())
        for path, edits in step.edits.items():
            self.pending[path] = self.pending.get(path, [])[: -len(edits) or None]
        self._rewind(step.edits)
        self._side_effect(step.on_undo)
        for path, names in step.journalled.items():
            self._journalled[path] = [name for name in self._journalled.get(path, ()) if name not in names]
        if step.records:
            journal.drop_records(_names_in(step.journalled))
        self._changed(step.edits)
        return step

    def redo(self) -> Step | None:
        if not self.undone:
            return None
        self._make(self.undone[-1])
        return self.undone.pop()

    def recall(self, paths: Iterable[Path]) -> Recalled:
        """What earlier apps left unsaved for these files. Give it to `resume` or `discard_recalled`."""
        return self._journal.recall(paths)

    def resume(self, recalled: Recalled) -> None:
        """Take up an earlier run's edits as one step. Those that no longer fit are in `Draft.refused`."""
        self._journal.take_over(recalled)
        taken_back: dict[str, list[Record]] = {}

        def on_undo() -> None:
            for path in step.edits:
                self.lessons.discard(path)
            taken_back.update(self._take_back(_names_in(step.journalled)))

        def on_redo() -> None:
            self._learn_again(step.edits, recalled.already_learnt)
            self._tell_stores(taken_back, is_back=True)
            for name, records in taken_back.items():
                journal.keep_records(name, records)
            taken_back.clear()

        step = Step("the unsaved answers from last time", recalled.edits, None, on_redo, on_undo)
        step.journalled = dict(recalled.steps)
        self._add(step)
        self._rewind(step.edits)
        self._learn_again(step.edits, recalled.already_learnt)
        self._changed(step.edits)

    def discard_recalled(self, recalled: Recalled) -> None:
        """Drop an earlier run's edits, and what it logged and learnt from them."""
        self._journal.drop(recalled)
        self._take_back(_names_in(recalled.steps))

    def save(self, path: Path, target: Path | None = None, force: bool = False) -> Saved:
        saved = self.run.save(self.draft(path), target, force)
        self.settle([path])
        return saved

    def settle(self, paths: Iterable[Path]) -> None:
        """These files are saved: undo stops here, their records stand, and they are read afresh."""
        settled = set(paths)
        journal.drop_records({name for path in settled for name in self._journalled.pop(path, ())})
        for path in settled:
            if path in self.pending:
                self.lessons.save(path)
            self.pending.pop(path, None)
            self._drafts.pop(path, None)
        if settled:  # Steps that made no edit count as saved too, so that discarding cannot drop them.
            self.done[:] = [step for step in self.done if step.edits]
        for steps in (self.done, self.undone):
            touched = [step for step in steps if not settled.isdisjoint(step.edits)]
            for step in touched:
                step.edits = {path: edits for path, edits in step.edits.items() if path not in settled}
                step.is_partly_saved |= steps is self.done and bool(step.records)
            spent = {id(step) for step in touched if not step.edits}
            steps[:] = [step for step in steps if id(step) not in spent]
        self._changed(settled, on_disk=True)

    def discard(self) -> None:
        """Drop every unsaved edit, with whatever was logged or learnt from those alone."""
        for step in reversed(self.done):
            if not step.is_partly_saved:
                self._side_effect(step.on_undo)
        self._journalled = {path: names for path, names in self._journalled.items() if names}
        shared = self._journal.steps_elsewhere() if self._journalled else set()
        journal.drop_records(_names_in(self._journalled) - shared)
        self._journalled.clear()
        for path in self.pending:
            self.lessons.discard(path)
        self.done.clear()
        self.settle(list(self.pending))

    def _make(self, step: Step) -> None:
        try:
            for path, draft in self._drafts.items():
                for edit in step.edits.get(path, ()):
                    draft.apply(edit)
        except RefusedEditError:
            self._rewind(step.edits)
            raise
        self._add(step)
        self._side_effect(step.on_do)
        if step.records and step.edits and not step.is_partly_saved:
            name = f"{time.time_ns():x}{os.urandom(4).hex()}"  # In the order of making.
            step.journalled = {path: [name] for path in step.edits}
            self._link(step)
            self._side_effect(partial(journal.keep_records, name, step.records))
        self._changed(step.edits)

    def _add(self, step: Step) -> None:
        for path, edits in step.edits.items():
            self.pending.setdefault(path, []).extend(edits)
        self.done.append(step)
        if not step.records:
            self._link(step)

    def _link(self, step: Step) -> None:
        for path in step.edits.keys() & step.journalled:
            self._journalled[path] = self._journalled.get(path, []) + step.journalled[path]

    def _learn_again(self, edits: dict[Path, list[Edit]], already_learnt: set[Path]) -> None:
        """Lessons are not journalled. A choice that was made for many files teaches once."""
        first: dict[object, tuple[Path, Edit]] = {}
        for path, own in edits.items():
            for edit in own if path not in already_learnt else ():
                if edit.kind == "choice" and edit.column:
                    where = edit.column if len(edits) == 1 else ""
                    first.setdefault((edit.field, edit.was, edit.text, where), (path, edit))
        paths = [*dict.fromkeys(path for path, _ in first.values())][:_MOST_FILES_RELEARNT]
        for path, edit in first.values():
            with suppress(PaleoannotError):
                if path in paths and edit in (draft := self.draft(path)).edits:
                    column = draft.dataset.by_position[edit.column]
                    if column.answer(edit.field, edit.address.item) == edit.text:
                        self.lessons.teach(column, edit.field, edit.text, edit.address.item)

    def _take_back(self, names: set[str]) -> dict[str, list[Record]]:
        """A record stays while some other file still has unsaved answers from its step."""
        names = names - self._journal.steps_elsewhere() if names else names
        records = {name: journal.read_records(name) for name in sorted(names)}
        self._tell_stores(records, is_back=False)
        journal.drop_records(names)
        return records

    def _tell_stores(self, records: dict[str, list[Record]], is_back: bool) -> None:
        for name, store in self.stores.items():
            if own := [text for each in records.values() for kind, text in each if kind == name]:
                self._side_effect(partial(store.put_back if is_back else store.take_back, own))

    def _side_effect(self, action: Callable[[], None]) -> None:
        """The edit stands even if what goes with it cannot be stored."""
        try:
            action()
        except PaleoannotError as error:
            self.warn(str(error))

    def _rewind(self, paths: Iterable[Path]) -> None:
        for path in self._drafts.keys() & paths:
            self._drafts[path].reset(self.pending.get(path, ()))

    def _changed(self, changed: Iterable[Path], on_disk: bool = False) -> None:
        paths = list(changed)
        for path in paths:
            if not self.pending.get(path):
                self.pending.pop(path, None)
        unsaved = {path: ([*self.pending.get(path, ())], self._journalled.get(path, [])) for path in paths}
        if trouble := self._journal.remember(unsaved):
            self.warn(trouble)
        for listener in [*self.reread * on_disk, *self.listeners]:
            listener(paths)


def _names_in(steps: dict[Path, list[str]]) -> set[str]:
    return {name for names in steps.values() for name in names}
