"""Replace a file all at once or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from paleoannot.errors import PaleoannotError


@contextmanager
def replacing(path: Path, like: Path | None = None, sync: bool = True) -> Iterator[BinaryIO]:
    """A stream that becomes `path` when the block ends well.

    A symlink is followed, and an existing file keeps its permissions and owner. A new file is
    no more readable than `like`. Without `sync` it outlives a crash, but perhaps not a power cut.
    """
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".paleoannot-{os.urandom(6).hex()}.tmp")
    try:
        _refuse_read_only(path, target)
        target.parent.mkdir(parents=True, exist_ok=True)
        model = target if target.exists() else like
        scratch.touch(model.stat().st_mode & 0o666 | 0o600 if model and model.exists() else 0o666)
        with scratch.open("r+b") as stream:
            yield stream
            if sync:
                stream.flush()
                os.fsync(stream.fileno())
        if target.exists():
            _copy_access(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be written ({error.strerror or error})") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _refuse_read_only(path: Path, target: Path) -> None:
    # A rename ignores the file's own permissions, and an administrator ignores the folder's.
    for place, what in ((target, "file"), (target.parent, "folder")):
        if place.exists() and not (place.stat().st_mode & 0o222 and os.access(place, os.W_OK)):
            if what == "file" or os.name != "nt":  # Windows marks ordinary folders read-only.
                raise PaleoannotError(f"{path}: the {what} is read-only")


def _copy_access(source: Path, target: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        for owner in (-1, status.st_uid):  # Anyone may keep the group; keeping the owner needs privilege.
            with suppress(OSError):
                os.chown(target, owner, status.st_gid)
    shutil.copystat(source, target)
    os.utime(target)
