"""Taking everything that is sure, in any number of files, until no more becomes so."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paleoannot import names
from paleoannot.editing.edits import Edit
from paleoannot.errors import PaleoannotError
from paleoannot.questions import wording
from paleoannot.questions.cells import Cell, Choice, Member
from paleoannot.questions.queue import Queue
from paleoannot.questions.survey import Survey, Taken

# Surveys files afresh, each with the cells that its twins make sure.
Resurvey = Callable[[Mapping[Path, Sequence[Cell]]], Iterable[tuple[Path, Survey | PaleoannotError]]]


@dataclass(eq=False)
class SureGroup:
    """Fields that take the same answer for the same reason."""

    field: str
    text: str
    option: Choice
    is_respelling: bool
    members: list[Member]

    @cached_property
    def about(self) -> str:
        return wording.about("sure", self.members)


class Plan:
    def __init__(self, queue: Queue, resurvey: Resurvey, stale: Container[Path] = ()) -> None:
        """It keeps to the queue's limit."""
        self._queue = queue
        paths = [path for path in queue.surveys if queue.limit.paths is None or path in queue.limit.paths]
        told = {path: queue.from_twins(path) for path in paths}
        afresh = {p: told[p] for p in paths if told[p] or p in stale or not queue.surveys[p].settled}
        surveys = {path: queue.surveys[path] for path in paths if path not in afresh}
        surveys |= {path: found for path, found in resurvey(afresh) if isinstance(found, Survey)}
        self._settled = {path: found.settled.value for path, found in surveys.items() if found.settled}

    def groups(self) -> list[SureGroup]:
        """Claims before respellings, in the order of the fields, and then the commonest first."""
        groups: dict[object, SureGroup] = {}
        for path, taken in self.taken().items():
            for cell, _ in taken:
                assert cell.first
                is_respelling = cell.sure == "respelling"
                text = "" if cell.matrix and cell.field == names.NAME and not is_respelling else cell.text
                subject = "" if text else cell.matrix or cell.facts.name
                key = cell.field, text, cell.first.label, is_respelling, subject
                if key not in groups:
                    option = cell.first._replace(probability=None)
                    groups[key] = SureGroup(cell.field, text, option, is_respelling, [])
                groups[key].members.append(Member(path, cell))
        order = (names.ARCHIVE, *names.ASKED_FIELDS)
        return sorted(groups.values(), key=lambda g: (g.is_respelling, order.index(g.field), -len(g.members)))

    def taken(self, without: Container[tuple[Path, object]] = ()) -> dict[Path, list[Taken]]:
        """`without` has the paths and addresses to leave out."""
        found = {path: [*self._allowed(path, without)] for path in self._settled}
        return {path: taken for path, taken in found.items() if taken}

    def after(self, path: Path, taken: Sequence[Taken]) -> Survey | None:
        """The file once it has these answers, if they are all of its sure ones."""
        settled = self._settled[path]
        return settled.after if len(taken) == len(settled.taken) else None

    def _allowed(self, path: Path, without: Container[tuple[Path, object]]) -> Iterator[Taken]:
        """An answer may rest on the archive, and on the answers before it in its column."""
        doubted = set[str]()
        for taken in self._settled[path].taken:
            cell = taken.cell
            if (path, cell.address) in without or not self._queue.allows(path, cell):
                doubted |= {cell.column} if cell.sure != "respelling" else set()
            elif cell.sure == "respelling" or not (doubted and doubted & {"", cell.column}):
                yield taken


def edits_of(taken: Iterable[Taken]) -> list[Edit]:
    return [edit for each in taken for edit in each.edits]
