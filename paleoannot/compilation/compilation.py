"""The files being worked on, and what is known of each, kept in step with their pending edits.

Nothing here waits except `Batch.run`, `Comparison.run` and `read_all`, so a screen can run those in a thread.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from paleoannot.compilation.tallies import Tally
from paleoannot.errors import PaleoannotError
from paleoannot.workers import WORTH_WORKERS

if TYPE_CHECKING:
    from paleoannot.checks.duplicates.pairs import Duplicate
    from paleoannot.checks.duplicates.verdicts import Verdict
    from paleoannot.checks.facts import Facts
    from paleoannot.checks.finding import Finding
    from paleoannot.checks.folder import Report
    from paleoannot.checks.standards.checklist import Checklist
    from paleoannot.checks.standards.loading import Standard
    from paleoannot.compilation.filtering import Suggestion
    from paleoannot.compilation.findings import Between, Checked, Compared
    from paleoannot.compilation.index import Found, Part, Pending
    from paleoannot.compilation.summaries import FileSummary, Row
    from paleoannot.editing.edits import Edit
    from paleoannot.packing import Packed

Result = TypeVar("Result")
Edits = tuple["Edit", ...]

_MOST_RECALLED = 600
_READ_IN_WORKERS = 160
_READ_IN_THREAD = 6
_FIRST_SCREENFUL = 24  # These rows are on screen before a worker could have started.


@dataclass(eq=False)
class _Pass:
    """Parts that are worked out in one reading of each file."""

    parts: Callable[[], Sequence[Part[Any]]]  # Called late, as it imports the checks.
    take: Callable[[Path, Found, Edits], object]
    stale: dict[Path, object]  # Another mark means that the file has changed again.


@dataclass
class Batch:
    of: _Pass
    marks: dict[Path, object]
    pending: dict[Path, Edits]
    most_read: int | None
    in_workers: bool
    found: list[tuple[Path, Found]] = field(default_factory=list)

    def results(self) -> Iterator[tuple[Path, Found]]:
        from paleoannot.compilation.index import look_up

        worth = _READ_IN_THREAD + 1 if self.in_workers else WORTH_WORKERS
        return look_up(self.of.parts(), self.marks, self.pending, worth=worth, most_read=self.most_read)

    def run(self) -> None:
        self.found = list(self.results())


@dataclass
class Comparison:
    facts: dict[Path, Packed[Facts]]
    found: Compared | None = None
    trouble: str = ""

    def run(self) -> None:
        from paleoannot.compilation.findings import compare

        self.found, self.trouble = compare(self.facts)


class Compilation:
    def __init__(
        self,
        paths: Iterable[Path] = (),
        pending: Pending | None = None,
        checks: bool = True,
        also: Sequence[Part[Any]] = (),
    ) -> None:
        """Without `checks`, files are neither checked nor compared until a filter asks for findings.

        The parts in `also` are worked out in the first reading, for `results`.
        """
        self.files: dict[Path, FileSummary | None] = {}  # None until the file has been read.
        self.labels: dict[Path, str] = {}  # Each path below the folder that they all share.
        self.pending: Pending = {} if pending is None else pending
        self.facts: dict[Path, Packed[Facts]] = {}
        self.revision = 0  # Rises whenever there is something new to show.
        self.needs_comparing = False
        self.trouble = ""  # To be shown: why stored verdicts could not be used.
        self._has_checks = checks
        self._checked: dict[Path, Checked] = {}
        self._between: dict[Path, Between] = {}
        self._tallies: dict[Path, Tally] = {}
        self._duplicates: Packed[list[Duplicate]] | list[Duplicate] = []
        self._on_demand: dict[bytes, dict[Path, Packed[Any]]] = {part.name: {} for part in also}
        self._also = also
        self._passes = [_Pass(self._main_parts, self._take_main, {})]
        self._files_read = 0
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        new = [path for path in paths if path not in self.files]
        self.files |= dict.fromkeys(new)
        shared = os.path.commonprefix([*map(str, self.files)]).rfind(os.sep) + 1  # noqa: RUF071
        self.labels = {path: str(path)[shared:] for path in self.files}
        self.changed(new)

    def remove(self, paths: Iterable[Path]) -> None:
        stores: list[dict[Path, Any]] = [self.files, self.labels, self.facts, self._checked, self._between]
        stores += [self._tallies, *self._on_demand.values(), *(each.stale for each in self._passes)]
        for path in list(paths):
            for store in stores:
                store.pop(path, None)
        self._duplicates = [p for p in self.duplicates if p.first in self.files and p.second in self.files]
        self.needs_comparing = self._has_checks
        self.revision += 1

    def changed(self, paths: Iterable[Path]) -> None:
        """Their edits or their bytes have."""
        marks = dict.fromkeys((path for path in paths if path in self.files), object())
        for each in self._passes:
            each.stale |= marks
        self.revision += 1

    def follow(self, part: Part[Result], taker: Callable[[Path, Result | None, Edits], object]) -> None:
        """Keep another job's results up to date too, in a later pass. A file that fails gives None."""

        def take(path: Path, found: Found, edits: Edits) -> None:
            taker(path, None if isinstance(found, PaleoannotError) else found[0].value, edits)

        self._passes.append(_Pass(lambda: [part], take, dict.fromkeys(self.files, object())))

    def results(self, part: Part[Result]) -> dict[Path, Packed[Result]]:
        """A job's results so far. The first call makes every file unread for it."""
        if part.name not in self._on_demand:
            held = self._on_demand[part.name] = {}

            def take(path: Path, found: Found, _: Edits) -> None:
                held.pop(path, None)
                held.update({} if isinstance(found, PaleoannotError) else {path: found[0]})

            # Someone is waiting for it, so it goes before those that are only followed.
            self._passes.insert(1, _Pass(lambda: [part], take, dict.fromkeys(self.files, object())))
        return self._on_demand[part.name]

    @property
    def unread(self) -> int:
        """How many files the pass under way has still to read; 0 when all passes are done."""
        return next((len(each.stale) for each in self._passes if each.stale), 0)

    @property
    def unreadable(self) -> list[str]:
        """A message for each such file."""
        return [f"{path}: {file.problem}" for path, file in self.files.items() if file and file.problem]

    @property
    def is_summarized(self) -> bool:
        """Whether the first pass is done, after which the files can be compared."""
        return not self._passes[0].stale

    def next_batch(self, first: Iterable[Path] = (), skip: Container[Path] = ()) -> Batch:
        """Run it, and hand it to `absorb`. Its `marks` are empty if there is nothing to read but `skip`."""
        wanted = list(first)
        for each in self._passes:
            waiting = chain((path for path in wanted if path in each.stale), each.stale)
            if paths := list(islice((path for path in waiting if path not in skip), _MOST_RECALLED)):
                break
        in_workers = len(self.files) >= WORTH_WORKERS and self._files_read >= _FIRST_SCREENFUL
        return self._batch(each, paths, _READ_IN_WORKERS if in_workers else _READ_IN_THREAD, in_workers)

    def absorb(self, batch: Batch, found: Iterable[tuple[Path, Found]] | None = None) -> Iterator[Path]:
        for path, results in batch.found if found is None else found:
            if batch.of.stale.get(path) is batch.marks[path]:  # Or it changed while it was being read.
                del batch.of.stale[path]
                batch.of.take(path, results, batch.pending.get(path, ()))
                self._files_read += 1
                self.revision += 1
            yield path

    def comparison(self) -> Comparison:
        """Run it, and hand it to `absorb_comparison`."""
        self.needs_comparing = False
        return Comparison({path: self.facts[path] for path in self.files if path in self.facts})

    def absorb_comparison(self, comparison: Comparison) -> None:
        if comparison.found and all(path in self.files for path in comparison.facts):
            found = zip(comparison.facts, comparison.found.files, strict=True)
            self._between = {path: between for path, between in found if between}
            self._duplicates, self.trouble = comparison.found.duplicates, comparison.trouble
            self._tallies.clear()
            self.revision += 1

    def read_all(self, progress: Callable[[Iterable[Path]], Iterable[Path]] = iter) -> None:
        for each in self._passes:
            if each.stale:
                batch = self._batch(each, list(each.stale), None, False)
                for _ in progress(self.absorb(batch, batch.results())):
                    pass
        if self.needs_comparing:
            comparison = self.comparison()
            comparison.run()
            self.absorb_comparison(comparison)

    def findings(self, path: Path) -> list[Finding]:
        """Its own, and those between it and other files."""
        return self.report(path).findings

    def report(self, path: Path) -> Report:
        from paleoannot.checks.folder import Report, unreadable
        from paleoannot.compilation.findings import report_of

        if (summary := self.files.get(path)) and summary.problem:
            return unreadable(path, summary.problem)
        report = report_of(path, self._checked[path]) if path in self._checked else Report(path)
        report.findings += self._between[path].findings.value if path in self._between else []
        return report

    def tally(self, path: Path) -> Tally:
        if path not in self._tallies:
            own = self._checked[path].tally if path in self._checked else Tally()
            between = self._between.get(path)
            self._tallies[path] = own.with_rules(between.rules) if between else own
        return self._tallies[path]

    def has_copy(self, path: Path) -> bool:
        return path in self._between and self._between[path].has_copy

    @property
    def duplicates(self) -> list[Duplicate]:
        """With those marked as different, which raise no finding."""
        if not isinstance(self._duplicates, list):
            self._duplicates = self._duplicates.value
        return self._duplicates

    def judge(self, pairs: Iterable[Duplicate], verdict: Verdict) -> None:
        """An empty verdict takes the last one back. Raises PaleoannotError."""
        from dataclasses import replace

        from paleoannot.checks.duplicates.verdicts import remember_verdicts

        keys = {pair.key for pair in pairs}
        remember_verdicts(keys, verdict)
        self._duplicates = [replace(p, verdict=verdict) if p.key in keys else p for p in self.duplicates]
        self.needs_comparing = True
        self.revision += 1

    def checklist(self, path: Path, standard: Standard) -> Checklist | None:
        """None until it has been read, and for a file that cannot be."""
        from paleoannot.compilation.findings import checklist_part

        if not (own := self.results(checklist_part(standard)).get(path)):
            return None
        if not any(item.rules for item in standard.items):
            return own.value
        self.need_checks()
        return own.value.with_findings(self.findings(path))

    def need_checks(self) -> None:
        if not self._has_checks:
            self._has_checks = self.needs_comparing = True
            self._passes[0].stale |= dict.fromkeys(self.files, object())

    def matching_files(self, query: str) -> list[Path]:
        """Raises FilterError. A term that needs more of the files, such as a standard, makes them unread."""
        from paleoannot.compilation.filtering import Filter

        return Filter(query, self).files()

    def matching_columns(self, query: str) -> list[Row]:
        from paleoannot.compilation.filtering import Filter

        return Filter(query, self).rows()

    def suggestions(self, paths: Iterable[Path] | None = None) -> list[Suggestion]:
        from paleoannot.compilation.filtering import suggestions

        return suggestions(self, self.files if paths is None else paths)

    def _batch(self, of: _Pass, paths: list[Path], most_read: int | None, in_workers: bool) -> Batch:
        pending = {path: tuple(self.pending[path]) for path in paths if self.pending.get(path)}
        return Batch(of, {path: of.stale[path] for path in paths}, pending, most_read, in_workers)

    def _main_parts(self) -> list[Part[Any]]:
        from paleoannot.compilation.findings import CHECKS, FACTS
        from paleoannot.compilation.index import Part
        from paleoannot.compilation.summaries import summary_of

        return [Part(summary_of), FACTS, *self._also, *[CHECKS] * self._has_checks]

    def _take_main(self, path: Path, found: Found, _: Edits) -> None:
        from paleoannot.compilation.summaries import FileSummary

        old = self.facts.pop(path, None)
        self._checked.pop(path, None)
        self._tallies.pop(path, None)
        if isinstance(found, PaleoannotError):
            self.files[path] = FileSummary(problem=str(found).removeprefix(f"{path}: "))
            self.needs_comparing |= self._has_checks and old is not None
            return
        self.files[path], self.facts[path] = found[0].value, found[1]
        for part, result in zip(self._also, found[2:], strict=False):
            self._on_demand[part.name][path] = result
        if len(found) > 2 + len(self._also):
            self._checked[path] = found[-1].value
            self.needs_comparing |= old is None or old.digest != found[1].digest
