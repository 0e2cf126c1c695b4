"""The log of a folder's decisions: where it is, how it is read, and how two apps share it."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from paleoannot.atomic import replacing
from paleoannot.editing.moved import follow_move, note_files
from paleoannot.errors import PaleoannotError
from paleoannot.locations import state_folder
from paleoannot.questions.cells import Topic
from paleoannot.questions.decisions import Decision
from paleoannot.state import set_aside, taking_turns
from paleoannot.text import counted, decode

FORMAT_VERSION = 3
_FORMAT = "paleoannot decisions"
_LARGEST_LOG = 50_000_000

Change = Callable[[list[Decision]], list[Decision]]


class DamagedLogError(PaleoannotError):
    def __init__(self, path: Path, cause: str, readable: Sequence[Decision] = ()) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause, self.readable = cause, list(readable)


class Log:
    """Every change is made on what the file holds at that moment, so that none of another app's is lost."""

    def __init__(self, path: Path, places: Sequence[Path] = (), warn: Callable[[str], object] = len) -> None:
        """`places` are the files and folders that it is about."""
        self.path = path
        self.decisions: list[Decision] = []
        self._places, self._warn = places, warn
        self._read_as: object = None
        self._is_noted = not places

    @classmethod
    def of(cls, places: Sequence[Path], warn: Callable[[str], object] = len) -> "Log":
        """Each folder, or set of paths, has a log of its own."""
        real = sorted(os.path.realpath(place) for place in places)
        digest = hashlib.sha256(os.fsencode("\n".join(real))).hexdigest()[:8]
        return cls(_logs_folder() / f"{Path(real[0]).stem[:60]}-{digest}.jsonl", places, warn)

    def find(self) -> bool:
        """Whether there is a log yet. That of a folder which was renamed or moved to here is taken over."""
        follow_move(self.path, self._places)
        return self.path.exists()

    def load(self) -> None:
        """Raises PaleoannotError if the log can be neither read nor set aside."""
        if self.find():
            with taking_turns(self.path):
                self._catch_up()
            self._note()

    def change(self, change: Change) -> None:
        """`decisions` changes even if this raises because the log cannot be written."""
        with taking_turns(self.path):
            try:
                self._catch_up()
            finally:
                self.decisions = change(self.decisions)
            self._write()
        self._note()

    def _catch_up(self) -> None:
        if self._read_as == (stamp := _stamp(self.path)):
            return
        try:
            self.decisions, self._read_as = read_log(self.path) if stamp else [], stamp
        except DamagedLogError as error:
            message = set_aside(self.path, "The decision log", error.cause)
            if self.path.exists():
                raise PaleoannotError(message) from error
            self.decisions = error.readable or self.decisions
            self._write()
            self._warn(f"{message}. Logging goes on, from {counted(len(self.decisions), 'decision')}.")
        except PaleoannotError as error:
            raise PaleoannotError(f"Decisions are not being logged. {error}") from error

    def _write(self) -> None:
        write_log(self.path, self.decisions)
        self._read_as = _stamp(self.path)

    def _note(self) -> None:
        if not self._is_noted:
            self._is_noted = True
            note_files(self.path, self._places)


def adding(decisions: list[Decision]) -> Change:
    return lambda logged: without(decisions)(logged) + decisions


def without(decisions: Iterable[Decision]) -> Change:
    lines = {decision.line for decision in decisions}
    return lambda logged: [decision for decision in logged if decision.line not in lines]


class EarlierDecisions:
    """Keeps the logs in step when unsaved answers from an earlier run are discarded, or brought back."""

    NAME = "decisions"

    def __init__(self, changed: Callable[[], object] = tuple) -> None:
        self._changed = changed
        self._taken_from: dict[str, list[Path]] = {}

    def take_back(self, records: list[str]) -> None:
        """Every log is searched, since the folder may have another name by now."""
        for path in _logs_folder().glob("*.jsonl"):
            with suppress(PaleoannotError):
                text = _text_of(path)
                if found := [line for line in records if line in text]:
                    Log(path).change(without(map(Decision.from_line, found)))
                    for line in found:
                        self._taken_from.setdefault(line, []).append(path)
        self._changed()

    def put_back(self, records: list[str]) -> None:
        by_log: dict[Path, list[Decision]] = {}
        for line in records:
            for path in self._taken_from.pop(line, ()):
                by_log.setdefault(path, []).append(Decision.from_line(line))
        for path, decisions in by_log.items():
            Log(path).change(adding(decisions))
        self._changed()


def read_named_log(path: Path) -> list[Decision]:
    """From the log itself, or from that of a folder that was curated on this computer."""
    if not os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long.
        return read_log(path)
    if not (log := Log.of([path])).find():
        raise PaleoannotError(f"{path}: no decisions have been logged for this folder")
    return read_log(log.path)


def write_log(path: Path, decisions: Iterable[Decision]) -> None:
    lines = [json.dumps({"format": _FORMAT, "version": FORMAT_VERSION}), *(each.line for each in decisions)]
    with replacing(path, sync=False) as stream:
        stream.write("\n".join([*lines, ""]).encode("utf-8", "backslashreplace"))


def read_log(path: Path) -> list[Decision]:
    lines = _text_of(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not (filled := [(number, line) for number, line in enumerate(lines, 1) if line.strip()]):
        raise DamagedLogError(path, "not a decision log: it is empty")
    version = _version(filled[0][1])
    if version > FORMAT_VERSION:
        raise PaleoannotError(f"{path}: written by a newer paleoannot")
    decisions, causes = [], [] if version else ["not a decision log: its first line does not name the format"]
    for number, line in filled[bool(version) :]:
        try:
            decisions.append(Decision.from_line(line))
        except ValueError as error:
            causes.append(f"line {number} is not a decision: {error}")
    if version == 1:
        decisions = _from_version_1(decisions)
    if causes:
        raise DamagedLogError(path, causes[0], decisions)
    return decisions


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST_LOG:
            raise DamagedLogError(path, f"too large for a decision log (over {_LARGEST_LOG:,} bytes)")
        return decode(path.read_bytes())
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be read ({error.strerror})") from error
    except ValueError as error:
        raise DamagedLogError(path, "not a decision log: it is not text") from error


def _version(heading: str) -> int:
    """0 if the line is not a log's first."""
    with suppress(ValueError, RecursionError):
        match json.loads(heading):
            case {"format": str(name), "version": int(version)} if name == _FORMAT:
                return max(version, 0)
    return 0


def _from_version_1(decisions: list[Decision]) -> list[Decision]:
    """It did not record that a decision was only for the columns that an earlier one had left out."""
    left_out: dict[tuple[Topic, tuple[str, ...]], frozenset[str]] = {}
    migrated = []
    for decision in decisions:
        key = decision.topic, decision.kinds[:1]
        earlier = left_out.get(key, frozenset())
        is_for_those = 0 < decision.count <= len(earlier)
        migrated.append(replace(decision, only=earlier) if is_for_those else decision)
        left_out[key] = decision.left_out or (earlier if is_for_those else frozenset())
    return migrated


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _logs_folder() -> Path:
    return state_folder() / "decisions"
