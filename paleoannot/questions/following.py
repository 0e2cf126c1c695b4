"""Keeping the queue in step with a workspace's edits."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from paleoannot.editing.edits import Edit
from paleoannot.editing.workspace import Workspace
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Cell, Member
from paleoannot.questions.decide import Decider
from paleoannot.questions.queue import Queue
from paleoannot.questions.survey import Survey, full_survey, quick_survey, resurvey, survey_file
from paleoannot.workers import for_each_file

Edits = tuple[Edit, ...]
_STATES_KEPT = 3


class Surveys:
    """A file that is open is ranked again at once. Any other waits in `stale` for whoever reads files."""

    def __init__(
        self, workspace: Workspace, models: Path | None = None, decider: Decider | None = None
    ) -> None:
        self.workspace, self.models, self.queue = workspace, models, Queue()
        self.stale: dict[Path, Edits] = {}
        self.revision = 0  # Rises whenever there is something new to show.
        self._decider = decider
        self._states: dict[Path, list[tuple[Edits, Survey]]] = {}  # The latest last. Undo finds them again.
        self._behind: dict[Path, None] = {}
        self._supplied: dict[Path, dict[str, tuple[Edits, list[Cell]]]] = {}
        self._closed: set[tuple[Path, Cell]] = set()  # Others' questions that were answered with no edit.
        workspace.listeners.append(self._changed)
        workspace.reread.append(self._reread)

    @cached_property
    def decider(self) -> Decider:
        return self._decider or Decider(self.models, self.workspace.lessons)

    @property
    def paths(self) -> list[Path]:
        return [*self._states]

    def edits_of(self, path: Path) -> Edits:
        return tuple(self.workspace.pending.get(path, ()))

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._states:
                self._states[path], self.stale[path] = [], self.edits_of(path)

    def remove(self, paths: Iterable[Path]) -> None:
        for path in self._states.keys() & paths:
            self.take(path, None, self.edits_of(path))
            del self._states[path]

    def take(self, path: Path, survey: Survey | None, edits: Sequence[Edit] = ()) -> None:
        """A survey of the file with these edits, or None if it cannot be read. A late one is ignored."""
        if tuple(edits) == self.edits_of(path):
            survey = Survey() if not survey else survey.compacted() if len(self._states) > 1 else survey
            self.expect(path, tuple(edits), survey)
            self.stale.pop(path, None)
            self.queue.file(path, survey)
            self.revision += 1

    def expect(self, path: Path, edits: Edits, survey: Survey) -> None:
        """What the file will be like with these edits, which saves reading it then."""
        others = [state for state in self._states.get(path, ()) if state[0] != edits]
        self._states[path] = [*others[1 - _STATES_KEPT :], (edits, survey)]

    def refresh(self, paths: Iterable[Path] | None = None) -> None:
        """Survey the stale files here and now."""
        self.catch_up()
        stale = [*self.stale] if paths is None else [path for path in paths if path in self.stale]
        for path in filter(self.workspace.is_open, stale):
            self.take(path, quick_survey(self.workspace.draft(path).dataset, self.decider), self.stale[path])
        for path, found in self.afresh({path: () for path in stale if path in self.stale}):
            self.take(path, found if isinstance(found, Survey) else None, self.edits_of(path))

    def afresh(self, given: Mapping[Path, Sequence[Cell]]) -> Iterator[tuple[Path, Survey | PaleoannotError]]:
        """Whole surveys. Those of open files know this run's lessons."""
        here = [path for path in given if self.workspace.is_open(path) or self._decider]
        for path in here:
            try:
                yield path, full_survey(self.workspace.draft(path).dataset, self.decider, given[path])
            except PaleoannotError as error:
                yield path, error
        jobs = {path: (self.edits_of(path), self.models, given[path]) for path in given if path not in here}
        yield from for_each_file(survey_file, jobs)

    def catch_up(self) -> None:
        while self._behind:
            path, _ = self._behind.popitem()
            if path in self.stale and self._states[path] and self.workspace.is_open(path):
                (then, earlier), now = self._states[path][-1], self.stale[path]
                dataset = self.workspace.draft(path).dataset
                self.take(path, resurvey(dataset, self.decider, earlier, _differing(then, now)), now)

    def supply(self, source: str, cells: Mapping[Path, list[Cell]]) -> None:
        """Others' questions. Each is open until its field is edited."""
        for path, own in cells.items():
            self._supplied.setdefault(path, {})[source] = self.edits_of(path), own
            self._closed -= {(path, cell) for cell in own}
            self._follow_supplied(path)
        self.revision += 1

    def close(self, members: Collection[Member], is_closed: bool = True) -> None:
        """For others' questions whose answer leaves their field as it was."""
        self._closed = self._closed | {*members} if is_closed else self._closed - {*members}
        for path in {member.path for member in members}:
            self._follow_supplied(path)
        self.revision += 1

    def _follow_supplied(self, path: Path) -> None:
        for source, (then, cells) in self._supplied[path].items():
            edited = {edit.address for edit in _differing(then, self.edits_of(path))}
            self.queue.supplied[path][source] = [
                cell for cell in cells if cell.address not in edited and (path, cell) not in self._closed
            ]
        self.queue.touch([path])

    def _changed(self, paths: list[Path]) -> None:
        for path in filter(self._states.__contains__, paths):
            edits, states = self.edits_of(path), self._states[path]
            if path in self._supplied:
                self._follow_supplied(path)
            if known := [survey for made, survey in states if made == edits]:
                self.take(path, known[0], edits)
                continue
            self.stale[path], self._behind[path] = edits, None
            if states:  # What was answered goes now, so that it cannot be answered twice.
                then, survey = states[-1]
                edited = {edit.address for edit in _differing(then, edits)}
                cells = tuple(cell for cell in survey.cells if cell.address not in edited)
                self.queue.file(path, Survey(cells, survey.known))
        self.revision += 1

    def _reread(self, paths: list[Path]) -> None:
        for path in filter(self._states.__contains__, paths):
            self._states[path] = []
            if path in self._supplied:
                still_open = self.queue.supplied[path].items()
                self._supplied[path] = {source: (self.edits_of(path), cells) for source, cells in still_open}


def _differing(then: Edits, now: Edits) -> list[Edit]:
    """The edits that were made or undone in between."""
    pairs = enumerate(zip(then, now, strict=False))
    same = next((n for n, (old, new) in pairs if old is not new and old != new), min(len(then), len(now)))
    return [*then[same:], *now[same:]]
