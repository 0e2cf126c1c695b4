"""Where each input file is written, and which files may be replaced there."""

import filecmp
import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from paleoannot.editing.draft import Draft
from paleoannot.editing.moved import Identity
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, read
from paleoannot.lipd.changelog import log_entries
from paleoannot.lipd.discovery import find_with_relative_paths
from paleoannot.lipd.writer import is_same_file
from paleoannot.locations import state_folder
from paleoannot.state import key_for, read_record, write_record

FORMAT_VERSION = 1


class WouldReplaceError(PaleoannotError):
    """The target holds work that did not come from this source."""


def plan_outputs(paths: Iterable[Path], out: Path | None) -> dict[Path, Path]:
    """Input to target. Refuses a plan that would overwrite an input, or write one target twice."""
    given = list(paths)
    found = dict(find_with_relative_paths(given))
    if out is not None:
        # An earlier run's output inside an input folder is not input.
        real_out = _real(out)
        if not any(_real(path).is_relative_to(real_out) for path in given):
            found = {p: r for p, r in found.items() if not _real(p.parent).is_relative_to(real_out)}
    if not found:
        raise PaleoannotError(f"{', '.join(map(str, given))}: no .lpd files there")
    if out is None:
        return {path: path for path in found}
    inputs = {_identity(path) for path in found}
    claimed: dict[str, Path] = {}
    for path, relative in found.items():
        target = _identity(out / relative)
        if target in inputs:
            raise PaleoannotError(
                f"{out / relative}: --out would overwrite this input; choose another folder"
            )
        if (rival := claimed.setdefault(target, path)) != path:
            raise PaleoannotError(f"{out / relative}: both {rival} and {path} would be written there")
    return {path: out / relative for path, relative in found.items()}


def refuse_to_replace(target: Path, source: Path | None, how_to_force: str = "--force") -> None:
    """Raises unless `target` is new, is `source` or a copy, or is our output from it and unchanged since."""
    with suppress(OSError):
        if not target.is_file() or (source and (is_same_file(target, source) or _same_bytes(target, source))):
            return
    cause = "it is already there" + (", and is not paleoannot's output from this source" if source else "")
    with suppress(OSError, ValueError, KeyError):
        note = read_record(_note_of(target), FORMAT_VERSION)
        whole = Identity.of(source).whole if source else ""
        if source and (note["source"] == os.path.realpath(source) or (whole and note["identity"] == whole)):
            if is_unchanged_output(target):
                return
            cause = "it has changed since paleoannot wrote it there"
    raise WouldReplaceError(f"{target}: not replaced: {cause}; {how_to_force} replaces it")


def start_of(source: Path, target: Path | None, force: bool = False) -> Path:
    """The file to edit. Where `target` is our edited copy of it, that copy, so that both edits are kept."""
    with suppress(OSError, ValueError, KeyError):
        if target and not force and not is_same_file(target, source):
            note = read_record(_note_of(target), FORMAT_VERSION)
            if note["identity"] == Identity.of(source).whole and is_unchanged_output(target):
                return target
    return source


def starting_point(source: Path, target: Path | None, force: bool = False) -> Dataset:
    """As `start_of`, read under the source's name."""
    dataset = read(start_of(source, target, force))
    dataset.path = source
    return dataset


def refuse_to_erase(draft: Draft, target: Path, how_to_force: str = "--force") -> None:
    """Raises if `target` holds an edit of a field that the draft neither has nor makes again."""
    if not target.is_file() or is_same_file(target, draft.dataset.path):
        return
    try:
        earlier = read(target)
    except PaleoannotError:
        return
    shared = log_entries(draft.dataset.metadata)
    made = {(change.tsid, change.key, change.new) for entry in shared for change in entry.changes}
    remade = {(label, c.key) for c in draft.changes() for label in (c.tsid, c.column)}
    for entry in log_entries(earlier.metadata):
        for change in entry.changes if entry not in shared else ():
            if (change.tsid, change.key) not in remade and (change.tsid, change.key, change.new) not in made:
                raise WouldReplaceError(
                    f"{target}: not replaced: it holds an earlier edit of {change.key} that this would erase;"
                    f" edit that copy, or {how_to_force} replaces it"
                )


def is_unchanged_output(target: Path) -> bool:
    with suppress(OSError, ValueError, KeyError):
        return bool(read_record(_note_of(target), FORMAT_VERSION)["written"] == fingerprint_at(target))
    return False


def note_output(target: Path, source: Path, fingerprint: str) -> None:
    """If this fails, the next run only has to be forced."""
    note = {"source": os.path.realpath(source), "identity": Identity.of(source).whole, "written": fingerprint}
    with suppress(PaleoannotError):
        write_record(_note_of(target), FORMAT_VERSION, note)


def fingerprint_at(path: Path) -> str:
    """Empty if there is no file."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be read ({error.strerror})") from error


def _same_bytes(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # It goes by size and time, which a quick second write may not change.
    return filecmp.cmp(one, other, shallow=False)


def _note_of(target: Path) -> Path:
    return state_folder() / "outputs" / key_for(target)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links.


def _identity(path: Path) -> str:
    ignores_case = sys.platform in ("darwin", "win32")
    return str(_real(path)).casefold() if ignores_case else str(_real(path))
