"""A digest of all that a result depends on besides its file. It goes by contents, never by sizes or times."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path

from paleoannot import locations
from paleoannot.packing import digest_of

_WORTH_REMEMBERING = 1_000_000  # Bytes. A model is digested once, and not for every batch of files.
_large: dict[tuple[object, ...], bytes] = {}


def stamp(reads: Iterable[Path] = ()) -> bytes:
    """Of the code, its libraries, the vocabulary, the user's settings folder, and the files in `reads`."""
    # Some rules ask whether a year lies in the future.
    return digest_of(_program(), date.today().year, *map(_contents, (locations.settings_folder(), *reads)))


def is_as_loaded(reads: Iterable[Path] = ()) -> bool:
    """False if any of those changed after this process began, as it may still hold the older one."""
    program = (path for top in _program_folders() for path in _below(top))
    return all(_changed_at(path) < locations.STARTED for path in program) and all(
        last_change(top) < locations.STARTED for top in (locations.settings_folder(), *reads)
    )


def last_change(top: Path) -> int:
    """Of anything in it. Its folders count, since only they show that a file was removed."""
    return max([_changed_at(top), *map(_changed_at, _below(top, with_folders=True))])


@cache
def _program() -> bytes:
    libraries = set()
    for folder in sys.path:
        with suppress(OSError):
            libraries |= {name for name in os.listdir(folder) if name.endswith(".dist-info")}  # noqa: PTH208
    return digest_of(sys.version, sorted(libraries), *map(_contents, _program_folders()))


def _program_folders() -> tuple[Path, ...]:
    return locations.PACKAGE, locations.bundled("vocab")


def _contents(top: Path) -> bytes:
    start = len(str(top))
    return digest_of(*(part for path in _below(top) for part in (path[start:], _file_digest(path))))


def _below(top: Path, with_folders: bool = False) -> Iterator[str]:
    if os.path.isfile(top):  # noqa: PTH113
        yield str(top)
    seen = set()
    for parent, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted({*folders} - {"__pycache__", "bundled_models", ".git"})
        yield from (parent + os.sep + name for name in [*sorted(names), *folders * with_folders])


def _file_digest(path: str) -> bytes:
    try:
        about = os.stat(path)  # noqa: PTH116
        state = path, about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns
        if state in _large:
            return _large[state]
        if not about.st_size:  # Also a pipe, on which a read would wait.
            return b""
        with open(path, "rb") as stream:  # noqa: PTH123
            digest = hashlib.sha256(stream.read()).digest()
    except OSError:
        return b"unreadable"
    if about.st_size > _WORTH_REMEMBERING and about.st_ctime_ns < locations.STARTED:
        _large[state] = digest
    return digest


def _changed_at(path: Path | str) -> int:
    with suppress(OSError):
        about = os.stat(path)  # noqa: PTH116
        # Where ctime is the time of the last change, no program can set it back.
        return about.st_ctime_ns if os.name == "posix" else max(about.st_ctime_ns, about.st_mtime_ns)
    return 0
