"""Unsaved answers, kept on disk so that they outlive a crash: one small JSON file per LiPD file.

Each app writes in a folder of its own and holds a lock there, so it neither overwrites another's
answers nor takes them up while that one is running.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock, Thread

from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.editing.moved import Identity, has_left, new_places, pair_off
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from paleoannot.lipd.writer import is_same_file
from paleoannot.locations import state_folder
from paleoannot.state import key_for, read_record, set_aside, write_record
from paleoannot.text import counted

FORMAT_VERSION = 3  # It added kinds of edit.
# One decision can touch thousands of files. More than this many are written behind the keys.
_WRITTEN_AT_ONCE = 4
_LOCK = "running.lock"

# The name of a store, such as the decision log, and what a step put there.
Record = tuple[str, str]


@dataclass(frozen=True)
class _Entry:
    place: Path
    file: Path
    identity: Identity
    edits: list[Edit]
    steps: list[str]  # Those whose records go with these edits.
    time: float

    @classmethod
    def load(cls, place: Path) -> "_Entry":
        record = {"steps": [], "time": 0.0} | read_record(place, FORMAT_VERSION)  # Version 1 has neither.
        match record:
            case {"file": str(file), "edits": list(edits), "steps": list(steps), "time": float(when)}:
                if "\0" not in file and all(isinstance(step, str) and step.isalnum() for step in steps):
                    identity = Identity.from_json(record.get("identity"))
                    return cls(place, Path(file), identity, [*map(Edit.from_json, edits)], steps, when)
        raise ValueError("it lacks a part, or has one of the wrong type")


@dataclass
class Recalled:
    edits: dict[Path, list[Edit]] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)  # Show each.
    steps: dict[Path, list[str]] = field(default_factory=dict)
    entries: dict[Path, list[Path]] = field(default_factory=dict)
    already_learnt: set[Path] = field(default_factory=set)  # With version 1, lessons were stored at once.

    def __bool__(self) -> bool:
        return bool(self.edits)


class Journal:
    def __init__(self) -> None:
        self._folder = _unsaved_folder() / f"app-{os.urandom(6).hex()}"
        self._running: ExitStack | None = None
        self._unwritten: dict[Path, tuple[list[Edit], list[str]]] = {}
        self._taken_over: dict[Path, list[Path]] = {}
        self._turn = Lock()  # Held while `_unwritten` changes and while one entry is written.
        self._is_writing_behind = False
        self._trouble = ""
        self.lost_steps: set[str] = set()  # Those whose answers were all in entries that proved damaged.

    def remember(self, unsaved: Mapping[Path, tuple[list[Edit], list[str]]]) -> str:
        """Store each file's edits and steps in place of the last. Returns any trouble since the last call."""
        with self._turn:
            if len(unsaved) <= _WRITTEN_AT_ONCE:
                for path, (edits, steps) in unsaved.items():
                    self._unwritten.pop(path, None)
                    self._write(path, edits, steps)
            else:
                self._unwritten.update(unsaved)
                if not self._is_writing_behind:
                    self._is_writing_behind = True
                    Thread(target=self._write_all).start()
            trouble, self._trouble = self._trouble, ""
        return trouble

    def close(self) -> str:
        """Write what is left, and leave it to the next app. Returns any trouble."""
        self._write_all()
        if self._running:
            self._running.close()
            self._running = None
        _remove_if_empty(self._folder)
        return self._trouble

    def recall(self, paths: Iterable[Path]) -> Recalled:
        """What apps that have ended left unsaved for these files, also under an earlier name."""
        recalled, by_file = Recalled(), defaultdict(list)
        if is_empty():
            return recalled
        wanted = {key_for(path): path for path in paths}
        is_alone = not self._running
        for folder in (_unsaved_folder(), *_unsaved_folder().glob("app-*")):
            if folder == self._folder:
                continue
            if not _is_running(folder):
                for entry in _entries_in(folder, wanted, recalled.messages):
                    by_file[entry.file].append(entry)
                _remove_if_empty(folder)
                continue
            is_alone = False
            if shared := sum(place.stem in wanted for place in folder.glob("*.json")):
                recalled.messages.append(
                    f"Another paleoannot is open, with unsaved answers in {counted(shared, 'file')} here."
                )
        if is_alone and recalled.messages:
            standing = {step for entries in by_file.values() for entry in entries for step in entry.steps}
            self.lost_steps = {place.stem for place in _unsaved_folder().glob("*.step")} - standing
        moved = _moves([entries[0] for entries in by_file.values()], [*wanted.values()])
        found: dict[Path, list[_Entry]] = defaultdict(list)
        # On macOS, a path that is typed in another letter case is the same file under another key.
        alike = {path.name.casefold(): path for path in wanted.values()}
        for file, entries in by_file.items():
            path = wanted.get(key_for(moved[file]) if file in moved else entries[0].place.stem)
            if not path and (other := alike.get(file.name.casefold())) and file not in moved:
                path = other if is_same_file(file, other) else None
            if path:
                found[path] += entries
        for path, entries in found.items():
            entries.sort(key=lambda entry: entry.time)
            if edits := _latest_wins(entry.edits for entry in entries):
                recalled.edits[path] = edits
                recalled.steps[path] = [*dict.fromkeys(step for entry in entries for step in entry.steps)]
                recalled.entries[path] = [entry.place for entry in entries]
                if not entries[0].time:
                    recalled.already_learnt.add(path)
        return recalled

    def take_over(self, recalled: Recalled) -> None:
        """Each old entry goes once this journal has written its own."""
        with self._turn:
            self._taken_over |= recalled.entries

    def drop(self, recalled: Recalled) -> None:
        for places in recalled.entries.values():
            _remove(places)
        for folder in {place.parent for places in recalled.entries.values() for place in places}:
            _remove_if_empty(folder)

    def steps_elsewhere(self) -> set[str]:
        """Steps that still have unsaved answers which this app has not taken up."""
        steps: set[str] = set()
        with self._turn:
            ours = {place for places in self._taken_over.values() for place in places}
        for place in _unsaved_folder().glob("app-*/*.json"):
            if place.parent != self._folder and place not in ours:
                with suppress(OSError, ValueError):
                    steps.update(_Entry.load(place).steps)
        return steps

    def _write_all(self) -> None:
        while True:
            with self._turn:
                if not self._unwritten:
                    self._is_writing_behind = False
                    return
                path, (edits, steps) = self._unwritten.popitem()
                self._write(path, edits, steps)
            time.sleep(0)  # Or a waiting key might not get its turn.

    def _write(self, path: Path, edits: list[Edit], steps: list[str]) -> None:
        place = self._folder / f"{key_for(path)}.json"
        try:
            if edits:
                self._hold_lock()
                record = {"file": os.path.realpath(path), "identity": Identity.of(path), "time": time.time()}
                answers = {"steps": steps, "edits": [*map(Edit.to_json, edits)]}
                write_record(place, FORMAT_VERSION, record | answers, like=path)
            else:
                _remove([place])
            _remove(self._taken_over.pop(path, ()))
        except PaleoannotError as error:
            self._trouble = f"Unsaved answers will not survive a crash. {error}"

    def _hold_lock(self) -> None:
        if self._running is None:
            from filelock import FileLock

            self._running = ExitStack()
            with suppress(OSError, NotImplementedError):
                self._folder.mkdir(parents=True, exist_ok=True)
                self._running.enter_context(FileLock(self._folder / _LOCK, timeout=1, thread_local=False))


def keep_records(step: str, records: list[Record]) -> None:
    write_record(_records_of(step), FORMAT_VERSION, {"records": records})


def read_records(step: str) -> list[Record]:
    """None are left once a part of the step is saved."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return [(str(a), str(b)) for a, b in read_record(_records_of(step), FORMAT_VERSION)["records"]]
    return []


def drop_records(steps: Iterable[str]) -> None:
    _remove(map(_records_of, steps))


def is_empty() -> bool:
    return not any(_unsaved_folder().rglob("*.json"))


def _entries_in(folder: Path, wanted: Mapping[str, Path], messages: list[str]) -> Iterable[_Entry]:
    for place in folder.glob("*.json"):
        try:
            yield _Entry.load(place)
        except FileNotFoundError:
            pass
        except (OSError, ValueError) as error:
            if place.stem in wanted:
                messages.append(set_aside(place, f"The unsaved answers for {wanted[place.stem].name}", error))


def _moves(entries: list[_Entry], paths: list[Path]) -> dict[Path, Path]:
    """Where the files that have left their places are now."""
    lost = [entry for entry in entries if has_left(entry.file, entry.identity)]
    # If another file has taken its name, it may lie beside that one. Its answers are not the newcomer's.
    beside = [path for entry in lost if entry.file.exists() for path in entry.file.parent.glob("*.lpd")]
    known = {entry.file: entry.identity for entry in lost if entry.identity.whole}
    moved = new_places(known, dict.fromkeys([*paths, *beside]))
    by_name = defaultdict(list)
    for path in paths if len(known) < len(lost) else ():
        by_name[path.name].append(path)
    unknown = (entry for entry in lost if entry.file not in known)
    return moved | pair_off({e.file: [p for p in by_name[e.file.name] if _fits(e, p)] for e in unknown})


def _fits(entry: _Entry, path: Path) -> bool:
    """Version 1 did not note what the file is, but its edits name their columns' TSids."""
    with suppress(PaleoannotError):
        draft = Draft(read(path), entry.edits)
        return not draft.refused and any(draft.dataset.tsid_counts[e.anchor] for e in entry.edits if e.anchor)
    return False


def _latest_wins(from_each_app: Iterable[list[Edit]]) -> list[Edit]:
    merged: list[Edit] = []
    for edits in from_each_app:
        answered = {edit.address for edit in edits}
        merged = [edit for edit in merged if edit.address not in answered] + edits
    return merged


def _is_running(folder: Path) -> bool:
    if not (folder / _LOCK).exists():
        return False
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / _LOCK, timeout=0):
            return False
    except Timeout:
        return True
    except (OSError, NotImplementedError):
        return False


def _remove(places: Iterable[Path]) -> None:
    for place in places:
        with suppress(OSError):
            place.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if folder != _unsaved_folder() and all(place.name == _LOCK for place in folder.iterdir()):
            _remove([folder / _LOCK])
            folder.rmdir()


def _records_of(step: str) -> Path:
    return _unsaved_folder() / f"{step}.step"


def _unsaved_folder() -> Path:
    return state_folder() / "unsaved"
