"""The open files as the tabs see them: what is known of each, and the one selection among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from paleoannot.compilation.compilation import Compilation
from paleoannot.editing.draft import Draft
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, read
from paleoannot.questions.session import Session
from paleoannot.questions.survey import survey
from paleoannot.ui.base_app import BaseApp

if TYPE_CHECKING:
    from paleoannot.checks.finding import Finding
    from paleoannot.checks.standards.checklist import Checklist
    from paleoannot.checks.standards.loading import Standard
    from paleoannot.compilation.summaries import Row
    from paleoannot.schema.address import Address

Value = TypeVar("Value")
ABOUT = "about:"  # The one term of the filter that picks questions and findings, and not files.
_KEPT_FOR_EVIDENCE = 6


class OpenFiles:
    def __init__(self, app: BaseApp, places: list[Path]) -> None:
        self.workspace = app.workspace
        self.compilation = Compilation(pending=self.workspace.pending)
        self.session = Session(self.workspace, places, app.models_folder)
        self._uses_workers = False
        self.query = self.problem = ""  # The last filter that made sense, and why the typed one does not.
        self.words: list[str] = []
        self.selected_files: set[Path] = set()
        self.selected_columns: set[tuple[Path, str]] = set()
        self.standard: Standard | None = None
        self.source = ""  # Of the only questions to ask, such as a standard's.
        self.edits = 0  # Rises whenever a file's edits or bytes change.
        self.wanted: set[Path] = set()  # For evidence, and not read yet.
        self._selection: tuple[object, ...] = ()
        self._selections = 0
        self._kept: dict[str, tuple[object, Any]] = {}
        self._peeked: dict[Path, Dataset | None] = {}
        self._changed_since: set[Path] = set()
        self.workspace.listeners.append(self._changed)

    def add(self, paths: list[Path]) -> None:
        self.compilation.add(paths)
        self.session.add(paths)
        if self.is_many and not self._uses_workers:
            from paleoannot.compilation.index import Part, ranking_inputs

            models, self._uses_workers = self.session.models, True
            self.compilation.follow(Part(survey, models, reads=ranking_inputs(models)), self.session.take)

    def remove(self, paths: Collection[Path]) -> None:
        if paths:
            self.compilation.remove(paths)
            self.session.remove(paths)
            self.selected_files.clear()
            self.selected_columns.clear()

    def close(self) -> None:
        """The workspace outlives them."""
        lists: list[list[Any]] = [self.workspace.listeners, self.workspace.reread, self.workspace.before_step]
        for told in lists:
            told[:] = [each for each in told if getattr(each, "__self__", None) not in (self, self.session)]

    def _changed(self, paths: list[Path]) -> None:
        self.edits += 1
        self._changed_since.update(self._peeked.keys() & paths)
        self.compilation.changed(paths)

    @property
    def is_many(self) -> bool:
        return len(self.compilation.files) > 1

    @property
    def is_narrowed(self) -> bool:
        return bool(self.query or self.selected_files or self.selected_columns)

    @property
    def revision(self) -> object:
        """Differs whenever the lists may."""
        return self.compilation.revision, self._selections

    def follow(self) -> None:
        """Bring the questions into line with the selection. Call it before anything is listed."""
        now = (self.query, self.words, self.selected_files, self.selected_columns, self.standard, self.source)
        if now != self._selection:
            self._selection = tuple(set(each) if isinstance(each, set) else each for each in now)
            self._selections += 1
        if self.session.stale and not self._uses_workers:
            self.peek(next(iter(self.session.stale)))
            self.session.refresh()
        self.once("limit", self._limit, self.revision if self.query else self._selections)

    def _limit(self) -> None:
        columns = self.selected_columns or None
        if self.query and not columns:  # A file's own questions stay if all its columns match.
            columns = {(row.path, row.column.id) for row in self.columns}
            files = ((path, file) for path in self.paths if (file := self.compilation.files[path]))
            columns |= {
                (path, "") for path, file in files if all((path, c.id) in columns for c in file.columns)
            }
        self.session.limit({*self.paths} if self.is_narrowed else None, columns, self.source)

    def once(self, name: str, make: Callable[[], Value], state: object = None) -> Value:
        """Made again only when the `state` changes, or else the revision."""
        state = self.revision if state is None else state
        if name not in self._kept or self._kept[name][0] != state:
            self._kept[name] = state, make()
        value: Value = self._kept[name][1]
        return value

    def set_filter(self, text: str) -> None:
        """One that makes no sense leaves the last in force, and sets `problem`."""
        terms = text.split()
        query = " ".join(term for term in terms if not term.startswith(ABOUT))
        try:
            shown = self.compilation.matching_files(query)
        except PaleoannotError as error:
            self.problem = str(error)
            return
        self.query, self.problem = query, ""
        self.words = [term.removeprefix(ABOUT).casefold() for term in terms if term.startswith(ABOUT)]
        self._kept["shown"] = (self.compilation.revision, query), shown

    @property
    def filter(self) -> str:
        return " ".join(filter(None, (self.query, *(ABOUT + word for word in self.words))))

    def is_about(self, text: str) -> bool:
        return all(word in text.casefold() for word in self.words)

    @property
    def shown(self) -> list[Path]:
        """Those that the filter matches."""
        compilation = self.compilation
        state = compilation.revision, self.query
        return self.once("shown", lambda: compilation.matching_files(self.query), state)

    @property
    def paths(self) -> list[Path]:
        """Those of the selection: the selected files, or else all that are shown."""
        chosen = {path for path, _ in self.selected_columns} or self.selected_files
        return self.once("paths", lambda: [p for p in self.shown if p in chosen]) if chosen else self.shown

    @property
    def columns(self) -> list[Row]:
        """Those that the filter matches, in the selected files."""
        state = self.compilation.revision, self.query
        rows = self.once("matching", lambda: self.compilation.matching_columns(self.query), state)
        chosen = self.selected_files
        return self.once("columns", lambda: [row for row in rows if row.path in chosen]) if chosen else rows

    def findings(self) -> Iterator[tuple[Path, Finding]]:
        columns = self.selected_columns
        for path in self.paths:
            found = self.compilation.findings(path)
            yield from ((path, each) for each in found if not columns or (path, each.column) in columns)

    def findings_in(self, path: Path) -> list[Finding]:
        return self.once("findings", lambda: self.compilation.findings(path), (self.revision, path))

    def checklists(self) -> dict[Path, Checklist]:
        def judge() -> dict[Path, Checklist]:
            paths, standard = self.paths, self.standard
            return {p: each for p in paths if standard and (each := self.compilation.checklist(p, standard))}

        return self.once("checklists", judge)

    def counts(self) -> dict[str, int]:
        """For the tabs."""
        changes = sum(map(len, self.workspace.pending.values()))
        return {
            **self.once("counts", self._counts),
            "Questions": len(self.session.questions),
            "Changes": changes,
        }

    def to_answer(self) -> tuple[int, int]:
        """How many answers are sure, and how many questions need a person."""
        questions = self.session.questions
        count = lambda: (self.session.sure_count, sum(not each.is_sure for each in questions))  # noqa: E731
        return self.once("to answer", count, (questions,))

    def _counts(self) -> dict[str, int]:
        files, tallies = self.compilation.files, map(self.compilation.tally, self.paths)
        if self.standard:
            findings = sum(each.count("not met") for each in self.checklists().values())
        elif self.selected_columns:
            findings = sum(1 for _ in self.findings())
        else:
            findings = sum(tally.errors + tally.warnings for tally in tallies)
        every = (len(file.columns) for file in files.values() if file)
        columns = len(self.columns) if self.query or self.selected_files else sum(every)
        return {"Files": len(self.shown), "Columns": columns, "Findings": findings}

    def open_in(self, path: Path) -> int | None:
        """How many fields are open. None until the file has been ranked."""
        found = self.session.queue.surveys.get(path)
        return found.open if found else None

    def label(self, path: Path) -> str:
        return self.compilation.labels.get(path, path.name).removesuffix(".lpd")

    def header(self, path: Path, column_id: str) -> str:
        file = self.compilation.files.get(path) if column_id else None
        return (
            next((each.header for each in file.columns if each.id == column_id), column_id)
            if file
            else column_id
        )

    def used(self, address: Address) -> list[str]:
        """What the files say in a field, the commonest first."""
        files = [file for file in self.compilation.files.values() if file][:1000]
        holders = [column for file in files for column in file.columns] if address.column else files
        texts = Counter(each.get(address.field) for each in holders)
        return [text for text, _ in texts.most_common() if text not in ("", "NA")]

    def peek(self, path: Path) -> Dataset | None:
        """With its edits, for evidence. Among many it is None, or out of date, until `read_wanted`."""
        if not self.is_many:
            try:
                return self.workspace.draft(path).dataset
            except PaleoannotError:
                return None
        if path not in self._peeked or path in self._changed_since:
            self.wanted.add(path)
        return self._peeked.get(path)

    def read_wanted(self, path: Path) -> None:
        """Slow. Not the workspace's copy, of which there are only a few, for editing."""
        self._changed_since.discard(path)
        try:
            dataset = Draft(read(path), [*self.workspace.pending.get(path, ())]).dataset
        except PaleoannotError:
            dataset = None
        others = [each for each in self._peeked.items() if each[0] != path]
        self._peeked = dict([*others[-_KEPT_FOR_EVIDENCE:], (path, dataset)])
