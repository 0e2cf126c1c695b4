"""What a job gives for each file: from the cache if nothing that it depends on has changed, else afresh."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

from paleoannot import locations
from paleoannot.compilation import stamps
from paleoannot.compilation.cache import Entry, recall, remember
from paleoannot.editing.edits import Edit
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import limits, read
from paleoannot.packing import Packed, digest_of, identity_of, is_readable, pack
from paleoannot.vocabulary.vocabulary import forget_loaded
from paleoannot.workers import WORTH_WORKERS, for_each_file

Result = TypeVar("Result")
Pending = Mapping[Path, Sequence[Edit]]
Found = list[Packed[Any]] | PaleoannotError  # A result for each part.

_FILES_A_VISIT = 200  # To the cache, which other processes must wait for.
_vocabulary_read_at = locations.STARTED


class Part(Generic[Result]):
    """`job(dataset, *arguments)`, whose return annotation says how its result is stored.

    The job must not change the data set. `reads` are the files and folders that it depends on besides
    the vocabulary and the settings folder, such as a model.
    """

    def __init__(self, job: Callable[..., Result], *arguments: Any, reads: Iterable[Path] = ()) -> None:
        self.job, self.arguments, self.reads = job, arguments, tuple(reads)

    @cached_property
    def kind(self) -> Any:
        return get_type_hints(self.job)["return"]

    @cached_property
    def name(self) -> bytes:
        return digest_of(self.job.__module__, self.job.__qualname__, identity_of(self.arguments))


def ranking_inputs(models: Path | str | None = None) -> tuple[Path, ...]:
    """What a job that ranks `reads`: the model and the learnt choices."""
    folder = locations.bundled("bundled_models") if models is None else Path(models)
    return folder / "recommender", locations.state_folder() / "learned.sqlite"


def indexed(
    part: Part[Result], paths: Iterable[Path], pending: Pending | None = None, background: bool = False
) -> Iterator[tuple[Path, Result | PaleoannotError]]:
    """Each file's result, in order, with its pending edits made. A file that fails gives its error."""
    for path, found in look_up([part], paths, pending, background):
        yield path, found if isinstance(found, PaleoannotError) else found[0].value


def look_up(
    parts: Sequence[Part[Any]],
    paths: Iterable[Path],
    pending: Pending | None = None,
    background: bool = False,
    worth: int = WORTH_WORKERS,
    most_read: int | None = None,
) -> Iterator[tuple[Path, Found]]:
    """As `indexed`, for several parts in one reading. It stops short once `most_read` files need one."""
    shelf = _Shelf(parts)
    held: dict[Path, tuple[str, list[Packed[Any] | None]]] = {}
    jobs: dict[Path, tuple[Any, ...]] = {}
    for path, fingerprint, results in shelf.holding(paths, pending or {}):
        held[path] = fingerprint, results
        if None in results:
            lacking = [result is None for result in results]
            jobs[path] = parts, lacking, fingerprint, tuple((pending or {}).get(path, ())), shelf.settings_at
            if len(jobs) == most_read:
                break
    computed = for_each_file(_compute, jobs, background, worth)
    try:
        for path in list(held):
            fingerprint, results = held.pop(path)
            if path in jobs:
                _, outcome = next(computed)
                if isinstance(outcome, PaleoannotError):
                    yield path, outcome
                    continue
                fingerprint, fresh = outcome
                if not (pending and pending.get(path)):
                    shelf.add(path, fingerprint, fresh)
                results = [new or old for new, old in zip(fresh, results, strict=True)]
            yield path, [result for result in results if result]
        list(computed)  # Or joblib takes its work to have been given up.
    finally:
        shelf.store()


def recalled(place: bytes, inputs: bytes, kind: Any) -> Packed[Any] | None:
    """For a result of many files together. `inputs` must stand for all that it takes from them."""
    return _usable(recall([place]).get(place), digest_of(stamps.stamp(), inputs), kind)


def keep(place: bytes, inputs: bytes, result: Packed[Any]) -> None:
    entry = Entry(place, digest_of(stamps.stamp(), inputs), result.data)
    if stamps.is_as_loaded():
        remember([entry])


class _Shelf:
    """The cache as one call sees it."""

    def __init__(self, parts: Sequence[Part[Any]]) -> None:
        self.parts = parts
        by_reads = {reads: stamps.stamp(reads) for reads in {part.reads for part in parts}}
        self.stamps = [by_reads[part.reads] for part in parts]
        self.settings_at = stamps.last_change(locations.settings_folder())
        self._new: list[tuple[tuple[Path, ...], Entry]] = []

    def holding(
        self, paths: Iterable[Path], pending: Pending
    ) -> Iterator[tuple[Path, str, list[Packed[Any] | None]]]:
        waiting = iter(paths)
        while places := {path: self._places(path) for path in islice(waiting, _FILES_A_VISIT)}:
            entries = recall(
                [place for path, own in places.items() if not pending.get(path) for place in own]
            )
            for path, own in places.items():
                found = [*map(entries.get, own)]
                fingerprint = _fingerprint(path) if any(found) else ""
                rows = zip(self.parts, found, self._inputs(fingerprint), strict=True)
                yield path, fingerprint, [_usable(entry, inputs, part.kind) for part, entry, inputs in rows]

    def add(self, path: Path, fingerprint: str, results: list[Packed[Any] | None]) -> None:
        rows = zip(self.parts, self._places(path), self._inputs(fingerprint), results, strict=True)
        self._new += [
            (part.reads, Entry(place, inputs, new.data)) for part, place, inputs, new in rows if new
        ]
        if len(self._new) >= _FILES_A_VISIT * len(self.parts):
            self.store()

    def store(self) -> None:
        is_current = {reads: stamps.is_as_loaded(reads) for reads in {reads for reads, _ in self._new}}
        if entries := [entry for reads, entry in self._new if is_current[reads]]:
            remember(entries)
        self._new.clear()

    def _places(self, path: Path) -> list[bytes]:
        """A result may quote the path as it was given."""
        file = digest_of(os.path.abspath(path), str(path))  # noqa: PTH100
        return [file + part.name for part in self.parts]

    def _inputs(self, fingerprint: str) -> list[bytes]:
        return [stamp + fingerprint.encode() for stamp in self.stamps]


def _usable(entry: Entry | None, inputs: bytes, kind: Any) -> Packed[Any] | None:
    found: Packed[Any] | None = Packed(kind, entry.data) if entry and entry.inputs == inputs else None
    return found if found and is_readable(found) else None


def _fingerprint(path: Path) -> str:
    """As `Archive.fingerprint`. Empty for what `read` will refuse."""
    try:
        about = path.stat()
        if stat.S_ISREG(about.st_mode) and about.st_size <= limits.UNPACKED_BYTES:
            with path.open("rb", buffering=0) as stream:
                return hashlib.sha256(stream.readall()).hexdigest()
    except (OSError, MemoryError):
        pass
    return ""


def _compute(
    path: Path,
    parts: Sequence[Part[Any]],
    lacking: list[bool],
    fingerprint: str,
    edits: Sequence[Edit],
    settings_at: int,
) -> tuple[str, list[Packed[Any] | None]]:
    global _vocabulary_read_at
    if settings_at > _vocabulary_read_at:
        _vocabulary_read_at = max(time.time_ns(), settings_at)
        forget_loaded()
    dataset = read(path)
    if edits:
        from paleoannot.editing.draft import Draft

        Draft(dataset, edits)
    has_changed = dataset.archive.fingerprint != fingerprint  # Then what the cache gave is no use.
    return dataset.archive.fingerprint, [
        pack(part.job(dataset, *part.arguments), part.kind) if lacks or has_changed else None
        for part, lacks in zip(parts, lacking, strict=True)
    ]
