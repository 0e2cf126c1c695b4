"""Turn the paths a user gives into LiPD files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def find_files(paths: Iterable[Path | str]) -> Iterator[Path]:
    """Each file once, folders searched recursively. A missing path is passed on, to fail when read."""
    return (path for path, _ in find_with_relative_paths(paths))


def find_with_relative_paths(paths: Iterable[Path | str]) -> Iterator[tuple[Path, Path]]:
    """Each file, with its place below the path that led to it."""
    seen: set[str] = set()
    for given in map(Path, paths):
        is_folder = os.path.isdir(given)  # noqa: PTH112  Path.is_dir raises on a name that is too long.
        for path in _walk(given) if is_folder else [given]:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path, path.relative_to(given) if is_folder else Path(path.name)


def _walk(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if name != "__MACOSX")
        # macOS leaves a "._" companion beside each file on foreign disks.
        yield from (Path(parent, n) for n in sorted(names) if n.lower().endswith(".lpd") and n[:2] != "._")
    yield from (Path(error.filename) for error in unreadable)
