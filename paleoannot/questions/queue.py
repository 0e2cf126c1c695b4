"""The open questions of any number of files. After an edit, only what it touched is grouped again."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot.questions.cells import Cell
from paleoannot.questions.decisions import ASK, Decision, Rules
from paleoannot.questions.grouping import Key, Question, keyed, questions_of
from paleoannot.questions.survey import Survey
from paleoannot.questions.twins import Twins
from paleoannot.schema.address import Address

ORDERS: dict[str, Callable[[Question], tuple[Any, ...]]] = {
    "columns": lambda question: question.place,
    "importance": lambda question: (question.section, -question.count, question.place),
    "size": lambda question: (-question.count, question.place),
}


def default_order(places: Sequence[Path]) -> str:
    return "columns" if len(places) == 1 and not places[0].is_dir() else "importance"


class Limit(NamedTuple):
    paths: Container[Path] | None = None
    columns: Container[tuple[Path, str]] | None = None
    source: str = ""  # Only what this supplier asks for.


class Queue:
    def __init__(self) -> None:
        self.surveys: dict[Path, Survey] = {}
        # What a person has said, or another has supplied. Call `touch` after changing one.
        self.interpreted: dict[Path, set[str]] = defaultdict(set)
        self.declined: dict[Path, set[Address]] = defaultdict(set)
        self.supplied: dict[Path, dict[str, list[Cell]]] = defaultdict(dict)
        self.limit = Limit()
        self._twins = Twins()
        self._aside, self._rules = set[str](), Rules()
        self._followed: list[Decision] = []
        self._by_file: dict[Path, dict[Key, list[Cell]]] = {}
        self._by_key: dict[Key, dict[Path, list[Cell]]] = defaultdict(dict)
        self._questions: dict[Key, list[Question]] = {}
        self._touched: dict[Path, None] = {}
        self._stale: dict[Key, None] = {}
        self._sorted: dict[str, list[Question]] = {}

    def file(self, path: Path, survey: Survey) -> None:
        self.surveys[path] = survey
        self.touch([path, *self._twins.file(path, survey.known)])

    def touch(self, paths: Iterable[Path]) -> None:
        self._touched |= dict.fromkeys(paths)

    def limit_to(self, limit: Limit) -> None:
        if limit != self.limit:
            self.limit = limit
            self._stale |= dict.fromkeys(self._by_key)

    def follow(self, decisions: Sequence[Decision]) -> None:
        """Leave out the cells that the log leaves as they are, or keeps for the authors."""
        self._aside = {each.topic.field for each in decisions if not each.writes}
        topics = {each.topic for each in decisions if not each.writes}
        followed = [each for each in decisions if each.topic in topics]
        if followed != self._followed:
            changed = {each.topic.field for each in {*followed} ^ {*self._followed}}
            texts = {each.topic.text for each in (*followed, *self._followed)}
            self._followed, self._rules = followed, Rules(followed)
            self.touch(
                path
                for path in self.surveys
                if any(c.field in changed and (c.text in texts or c.is_label) for c in self._all_cells(path))
            )

    def questions(self, order: str) -> list[Question]:
        for _ in self.regroup():
            pass
        if order not in self._sorted:
            every = (question for questions in self._questions.values() for question in questions)
            self._sorted[order] = sorted(every, key=ORDERS[order])
        return self._sorted[order]

    def regroup(self) -> Iterator[None]:
        """Bring the questions up to date, yielding after each small piece of the work."""
        while self._touched:
            self._refile(path := next(iter(self._touched)))
            del self._touched[path]
            yield
        while self._stale:
            key, _ = self._stale.popitem()
            self._questions[key] = questions_of(key, dict(self._within_limit(self._by_key[key])))
            if not self._by_key[key]:
                del self._by_key[key], self._questions[key]
            self._sorted.clear()
            yield

    def cells(self, path: Path) -> list[Cell]:
        """The file's open cells, with what its twins, the log and a person have said of them."""
        declined = self.declined.get(path, ())
        cells = (
            self._twins.answered(path, cell) for cell in self._all_cells(path) if not self._set_aside(cell)
        )
        return [cell._replace(sure=None) if declined and cell.address in declined else cell for cell in cells]

    def from_twins(self, path: Path) -> list[Cell]:
        own = (cell for cell in self.surveys[path].cells if not self._set_aside(cell))
        return [told for cell in own if (told := self._twins.answered(path, cell)) is not cell]

    def allows(self, path: Path, cell: Cell) -> bool:
        """Whether a sure answer may be taken: it is within the limit, and nobody has spoken against it."""
        is_refused = cell.address in self.declined.get(path, ()) or self._set_aside(cell)
        return not is_refused and self._is_within(path, cell)

    def files_for_authors(self) -> set[Path]:
        found = ((path, self._set_aside(cell)) for path in self.surveys for cell in self._all_cells(path))
        return {path for path, decision in found if decision and decision.action == ASK}

    def _all_cells(self, path: Path) -> Iterable[Cell]:
        """Another's question about a field that is open anyway joins the file's own."""
        own = self.surveys[path].cells if path in self.surveys else ()
        others = [cell for cells in self.supplied.get(path, {}).values() for cell in cells]
        if not others and not (own and own[-1].need):
            return own
        by_address: dict[Address, Cell] = {}
        for cell in (*own, *(each for each in others if not each.given)):
            first = by_address.get(cell.address)
            by_address[cell.address] = first._replace(need=cell.need) if first else cell
        given = [cell for cell in others if cell.given]
        chained = {c.address._replace(field=field) for c in by_address.values() for field in c.also}
        covered = chained | {cell.address for cell in given}
        return [*(cell for address, cell in by_address.items() if address not in covered), *given]

    def _set_aside(self, cell: Cell) -> Decision | None:
        found = self._rules.deciding([cell]) if cell.field in self._aside and not cell.given else None
        return found.decision if found and not found.decision.writes else None

    def _refile(self, path: Path) -> None:
        groups = defaultdict(list)
        for key, cell in keyed(path, self.cells(path), self.interpreted.get(path, ())):
            groups[key].append(cell)
        earlier, self._by_file[path] = self._by_file.get(path, {}), groups
        for key in earlier.keys() - groups.keys():
            del self._by_key[key][path]
            self._stale[key] = None
        for key, cells in groups.items():
            if cells != earlier.get(key):
                self._by_key[key][path] = cells
                self._stale[key] = None

    def _within_limit(self, cells: dict[Path, list[Cell]]) -> Iterable[tuple[Path, list[Cell]]]:
        if self.limit == Limit():
            return cells.items()
        within = ((path, [c for c in own if self._is_within(path, c)]) for path, own in cells.items())
        return ((path, own) for path, own in within if own)

    def _is_within(self, path: Path, cell: Cell) -> bool:
        paths, columns, source = self.limit
        if (paths is not None and path not in paths) or (
            columns is not None and (path, cell.column) not in columns
        ):
            return False
        if not source:
            return True
        wanted = {cell.address._replace(field=field) for field in (cell.field, *cell.also)}
        return any(each.address in wanted for each in self.supplied.get(path, {}).get(source, ()))
