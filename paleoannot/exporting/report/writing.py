"""Writing a report, for the command, the app and Python."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot.atomic import replacing
from paleoannot.checks.standards.loading import bundled_names, load_standard
from paleoannot.compilation.findings import check_folder
from paleoannot.compilation.index import Part
from paleoannot.compilation.selecting import files_where
from paleoannot.editing.outputs import plan_outputs
from paleoannot.errors import PaleoannotError
from paleoannot.exporting.converting import ARCHIVES
from paleoannot.exporting.report.overview import Overview, overview_of
from paleoannot.exporting.report.page import render

SUFFIXES = (".html", ".htm")
_POINTS = 4_000_000  # What all the plots may hold together: about 7 MB once packed.
_MOST_POINTS = 16_000  # For one file.


class Written(NamedTuple):
    files: int
    size: int
    failures: list[str]  # Why each file that could not be read could not.
    trouble: str


def write_report(
    paths: Sequence[Path],
    output: Path,
    title: str = "",
    standards: Sequence[str] = (),
    where: str = "",
    force: bool = False,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda each, _: each,
) -> Written:
    """Raises PaleoannotError. Only a report on the same paths and filter is replaced unless forced."""
    if output.suffix.lower() not in SUFFIXES:
        raise PaleoannotError(f"{output}: the report is a web page, so its name must end in .html")
    subject = hashlib.sha256(repr((sorted(map(os.path.realpath, paths)), where)).encode()).hexdigest()[:16]
    if os.path.lexists(output) and not force and subject.encode() not in _start_of(output):
        raise PaleoannotError(
            f"{output}: not replaced: it is not an earlier report on these files; --force replaces it"
        )
    wanted = [*map(load_standard, standards or (name for name in bundled_names() if name not in ARCHIVES))]
    files = [*plan_outputs(paths, None)]
    if where and not (files := files_where(files, where, lambda each: progress(each, len(files)))):
        raise PaleoannotError(f"{output}: not written: the filter picks no file")
    # A power of two, so that the index still holds the plots after some files come or go.
    about = Part(overview_of, min(1 << (_POINTS // len(files)).bit_length() - 1, _MOST_POINTS))
    overviews: dict[Path, Overview] = {}
    checked = check_folder(
        files, None, wanted, lambda each: progress(each, len(files)), also=(about, overviews)
    )
    failures = [
        f"{each.path}: {each.findings[0].problem}" for each in checked.reports if each.path not in overviews
    ]
    if not overviews:
        raise PaleoannotError(f"{output}: not written: no file could be read ({failures[0]})")
    name = Path(os.path.realpath(paths[0])).name if len(paths) == 1 else "LiPD files"
    data = render(title or name, where, subject, checked, overviews).encode()
    with replacing(output) as stream:
        stream.write(data)
    return Written(len(files), len(data), failures, checked.trouble)


def _start_of(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(1000)
    return b""
