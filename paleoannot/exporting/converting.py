"""Writing LiPD files in an archive's format, for the command and the app alike."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from paleoannot.atomic import replacing
from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.editing.outputs import WouldReplaceError, refuse_to_replace
from paleoannot.errors import PaleoannotError
from paleoannot.exporting.datacite import Publishing, datacite_deposit
from paleoannot.exporting.noaa.template import noaa_deposit
from paleoannot.exporting.stated import Want
from paleoannot.lipd import read

ARCHIVES = {"noaa": "NOAA", "datacite": "DataCite"}


class Converting(NamedTuple):
    to: str
    run: Run
    force: bool = False
    publishing: Publishing = Publishing()


class Converted(NamedTuple):
    written: list[Path]
    wants: list[Want]
    failures: list[str]
    in_the_way: dict[Path, str]  # Files that may not be replaced, and why. Then nothing is written.
    notes: Sequence[str] = ()


def plan_names(files: Iterable[tuple[Path, Path]], out: Path) -> dict[Path, Path]:
    """From each file and its relative path, its output's path without the suffix."""
    claimed: dict[str, Path] = {}
    planned = {}
    for path, relative in files:
        planned[path] = out / relative.with_suffix("")
        if (rival := claimed.setdefault(str(planned[path]).casefold(), path)) != path:
            raise PaleoannotError(
                f"{planned[path]}: both {rival} and {path} would be written under that name"
            )
    return planned


def convert_file(path: Path, name: Path, how: Converting, edits: Sequence[Edit] = ()) -> Converted:
    dataset = Draft(read(path), edits).dataset
    deposit = noaa_deposit(dataset) if how.to == "noaa" else datacite_deposit(dataset, how.publishing)
    texts = {name.with_name(name.name + ending): text for ending, text in deposit.texts.items()}
    failures, in_the_way = [f"{path}: {failure}" for failure in deposit.failures], {}
    for target in () if how.force else texts:
        try:
            refuse_to_replace(target, path)
        except WouldReplaceError as error:
            in_the_way[target] = str(error)
    if in_the_way:
        return Converted([], [], failures, in_the_way)
    for target, text in texts.items():
        with how.run.writing(target, path, how.force), replacing(target, like=path, sync=False) as stream:
            stream.write(text.encode())
    return Converted(list(texts), deposit.wants, failures, {}, deposit.notes)
