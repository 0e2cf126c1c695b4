"""The files as they were before each run. Every write goes through a `Run`, so that it can be taken back."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from paleoannot.atomic import before_replacing, replacing
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.moved import Identity
from paleoannot.editing.outputs import fingerprint_at, note_output, refuse_to_erase, refuse_to_replace
from paleoannot.errors import PaleoannotError
from paleoannot.lipd.writer import is_same_file
from paleoannot.locations import state_folder
from paleoannot.state import key_for, read_record, write_record

FORMAT_VERSION = 2
MOST_RUNS = 20
RECENT_DAYS = 30  # Runs this recent stay beyond MOST_RUNS, or a loop of `set` would push out the rest.
MOST_BYTES = 2_000_000_000
RESTORE = "restore"
APP = "app"
# These can be run again. Any other write holds a person's answers, and must not fail for want of room.
_REFUSING_WITHOUT_ORIGINALS = ("standardize", "apply", "replay", "mend")
_STAMP = "%Y%m%d-%H%M%S-%f"


@dataclass(frozen=True)
class Kept:
    """One file's change in one run. An empty fingerprint stands for no file."""

    entry: Path  # This record; the original lies beside it.
    file: Path
    before: str
    # What the run left. It is noted before the file is replaced, so the one before it counts as well.
    # Version 1 noted it afterwards, and has none if the save was cut short.
    after: tuple[str, ...] = ()
    identity: Identity = Identity()  # noqa: RUF009
    inode: int = 0  # Tells a moved file from a copy.

    @property
    def copy(self) -> Path:
        return self.entry.with_suffix(".original")

    def store(self) -> None:
        record = {"file": str(self.file), "before": self.before, "after": self.after}
        write_record(self.entry, FORMAT_VERSION, record | {"identity": self.identity, "inode": self.inode})

    @classmethod
    def load(cls, entry: Path) -> "Kept":
        try:
            record = read_record(entry, FORMAT_VERSION)
            if record["version"] == 1:
                record |= {"after": [*filter(None, [record.get("after")])], "identity": None, "inode": 0}
            match record:
                case {"file": str(file), "before": str(before), "after": list(after), "inode": int(inode)}:
                    identity = Identity.from_json(record.get("identity"))
                    return cls(entry, Path(file), before, tuple(map(str, after)), identity, inode)
            raise ValueError("it lacks a part")
        except (OSError, ValueError) as error:
            raise PaleoannotError(
                f"{entry}: this record cannot be used ({error}); its original is {entry.stem}.original there"
            ) from error


@dataclass(frozen=True)
class Run:
    """One command, script or use of the app. Each file has its own record, so workers share nothing."""

    folder: Path

    @classmethod
    def start(cls, command: str) -> "Run":
        return cls(_runs_folder() / f"{datetime.now(UTC):{_STAMP}}-{command}")

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def command(self) -> str:
        return self.name.split("-", 3)[-1]

    @property
    def _how_to_force(self) -> str:
        return "force=True" if self.command == "python" else "--force"

    def save(self, draft: Draft, target: Path | None = None, force: bool = False) -> Saved:
        """`Draft.save`, guarded and with the original kept, as `writing` says."""
        with self.writing(target or draft.dataset.path, draft.dataset.path, force) as warnings:
            if target and not force:
                refuse_to_erase(draft, target, self._how_to_force)
            saved = draft.save(target)
        return replace(saved, warnings=saved.warnings + warnings)

    @contextmanager
    def writing(self, target: Path, source: Path | None = None, force: bool = False) -> Iterator[list[str]]:
        """Write `target` in this block, with `atomic.replacing`. The list fills with warnings to show.

        What it replaces is kept. Unless forced, that may only be `source` or our unchanged output from it.
        """
        if not force:
            refuse_to_replace(target, source, self._how_to_force)
        # A copy that a person made in the app is their work, and no later command's to replace.
        is_output = source and self.command != APP and not is_same_file(target, source)
        warnings: list[str] = []
        kept: list[Kept] = []

        def keep(new: Path) -> None:
            written = fingerprint_at(new)
            try:
                kept.extend(self.keep(target, new, written))
            except PaleoannotError as error:
                if target.exists():
                    warnings.append(self._keep_beside(target, error))
            if source and is_output:
                note_output(target, source, written)

        try:
            with before_replacing(target, keep):
                yield warnings
        except PaleoannotError:
            for each in kept:
                _forget_if_unchanged(each)
            raise

    def keep(self, path: Path, new: Path | None, written: str) -> list[Kept]:
        """Keep the file that is about to be replaced by `new`, or removed, if that changes it."""
        file, present = Path(os.path.realpath(path)), fingerprint_at(path)
        if present == written:
            return []
        kept = Kept(self.folder / f"{key_for(file)}.json", file, present, (written,))
        try:
            if new:
                kept = replace(kept, identity=Identity.of(new), inode=new.stat().st_ino)
            # Saved again in one run, it keeps its first original, unless someone else changed it meanwhile.
            if kept.entry.exists() and present in (earlier := Kept.load(kept.entry)).after:
                kept = replace(kept, before=earlier.before, after=(present, written))
            else:
                _runs_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                if kept.entry.exists():
                    self._move_to_earlier_run(kept)
                if present:
                    _copy(path, kept.copy)
            kept.store()
        except OSError as error:
            raise PaleoannotError(f"{_runs_folder()}: cannot be written ({error.strerror})") from error
        return [kept]

    def finish(self) -> bool:
        """Drop the oldest runs that are past the bounds. Returns whether this one replaced any file."""
        with suppress(OSError):
            self.folder.rmdir()  # Only if it is empty.
        if not self.entries():
            return False
        total = self.size()  # This run stays whole, whatever its size.
        recent = f"{datetime.now(UTC) - timedelta(days=RECENT_DAYS):{_STAMP}}"
        for number, run in enumerate((run for run in runs() if run != self), 2):
            total += run.size()
            if (number > MOST_RUNS and run.name < recent) or total > MOST_BYTES:
                shutil.rmtree(run.folder, ignore_errors=True)
        return any(self.folder.glob("*.original"))

    def entries(self) -> list[Path]:
        return sorted(self.folder.glob("*.json"))

    def size(self) -> int:
        with suppress(OSError), os.scandir(self.folder) as entries:
            return sum(entry.stat().st_size for entry in entries)
        return 0

    def _keep_beside(self, path: Path, error: PaleoannotError) -> str:
        if self.command in _REFUSING_WITHOUT_ORIGINALS:
            raise PaleoannotError(f"{path}: not saved, as its original cannot be kept: {error}") from error
        return f"{path}: its original is kept in {copy_beside(path)}, and not for `restore`: {error}"

    def _move_to_earlier_run(self, kept: Kept) -> None:
        started = datetime.strptime(self.name.removesuffix(f"-{self.command}"), _STAMP)
        for step in range(1000, 0, -1):
            folder = self.folder.with_name(
                f"{started - timedelta(microseconds=step):{_STAMP}}-{self.command}"
            )
            if not (folder / kept.entry.name).exists():
                folder.mkdir(exist_ok=True)
                for path in filter(Path.exists, (kept.copy, kept.entry)):
                    path.rename(folder / path.name)
                return


def copy_beside(path: Path) -> Path:
    """For when the state folder has no room."""
    names = (path.with_name(f"{path.name}.original{number or ''}") for number in count())
    _copy(path, copy := next(name for name in names if not os.path.lexists(name)))
    return copy


def _copy(path: Path, copy: Path) -> None:
    with replacing(copy, like=path) as stream, path.open("rb") as original:
        shutil.copyfileobj(original, stream)


def _forget_if_unchanged(kept: Kept) -> None:
    with suppress(OSError, PaleoannotError):
        if fingerprint_at(kept.file) == kept.before:
            kept.entry.unlink()
            kept.copy.unlink()


_script_runs: list[Run] = []


def save_from_python(draft: Draft, target: Path | None = None, force: bool = False) -> Saved:
    """A script's saves are one run, until it saves a file again or some other run comes between."""
    newest = max(_runs_folder().glob("[0-9]*-*"), default=None)
    entry = f"{key_for(target or draft.dataset.path)}.json"
    goes_on = bool(newest and Run(newest) in _script_runs and not (newest / entry).exists())
    if not goes_on:
        _script_runs[:] = [Run.start("python")]
    saved = _script_runs[0].save(draft, target, force)
    if not goes_on:
        _script_runs[0].finish()
    return saved


def runs() -> list[Run]:
    """Those that wrote something, newest first."""
    found = (Run(folder) for folder in sorted(_runs_folder().glob("[0-9]*-*"), reverse=True))
    return [run for run in found if any(run.folder.glob("*.json"))]


def _runs_folder() -> Path:
    return state_folder() / "originals"
