"""Which files make up one run. People rename them, so each is known by how it starts."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonprefix
from pathlib import Path
from typing import Any, Literal

from paleoannot.locations import vocab_table
from paleoannot.tables.reading import TEXT_SUFFIXES, text_grid
from paleoannot.tables.text import split_lines, to_text

Kind = Literal["summary", "draws", "matrix", "control", "settings", "dates", ""]

SUFFIXES = (*TEXT_SUFFIXES, ".out", ".bacon")
_START_BYTES = 65_536
_MOST_FILES = 500  # A folder with more is an archive of tables, and no program's working folder.
_FEWEST_MEMBERS = 20
_OWN_HEADERS = {
    "Bacon": re.compile(r"depth min(95)? max(95)? median w?mean"),
    "clam": re.compile(r"depth min\d\d max\d\d best( acc ?rate)?"),
}


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def date_columns(header: Sequence[str]) -> dict[str, int]:
    """Where each part of a date stands."""
    patterns, headings = vocab_table("age_models")["dates"], [*map(plain, header)]
    found = (
        (part, at) for part in patterns for at, h in enumerate(headings) if re.fullmatch(patterns[part], h)
    )
    return dict(reversed([*found]))


def summary_columns(header: Sequence[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for part, patterns in vocab_table("age_models")["summary"].items():
        places = (at for each in patterns for at, h in enumerate(header) if re.fullmatch(each, plain(h)))
        if (at := next((at for at in places if at not in found.values()), None)) is not None:
            found[part] = at
    is_whole = {"depth", "low", "high"} <= found.keys() and found.keys() & {"median", "best", "mean"}
    return found if is_whole else {}


@dataclass
class RunFile:
    path: Path
    kind: Kind = ""
    program: str = ""  # If only that one writes such a file.
    sections: int = 0  # Bacon's K.

    @cached_property
    def words(self) -> list[str]:
        return re.split(r"[\W_]+", self.path.stem.casefold())

    def shared(self, other: "RunFile") -> int:
        return len(commonprefix([self.words, other.words]))  # noqa: RUF071


@dataclass
class Run:
    main: RunFile  # Its summary, or else its ensemble.
    files: dict[Kind, RunFile] = field(default_factory=dict)

    @property
    def program(self) -> str:
        return next((each.program for each in (self.main, *self.files.values()) if each.program), "")

    @property
    def paths(self) -> list[Path]:
        return [each.path for each in self.files.values()]


def run_file(path: Path) -> RunFile:
    with suppress(OSError, ValueError), path.open("rb") as stream:
        start = stream.read(_START_BYTES)
        return _known(path, to_text(start[: len(start) // 2 * 2] if b"\0" in start[:9] else start, None)[0])
    return RunFile(path)


def _known(path: Path, text: str) -> RunFile:
    lines = [line for line in split_lines(text)[:30] if line.strip(" \t,;")]
    if found := re.search(r"(?m)^Bacon 0: *FixT, *(\d+)", text):
        return RunFile(path, "control", "Bacon", int(found[1]))
    if "#d.min" in text[:200]:
        return RunFile(path, "settings", "Bacon")
    if text.startswith("Settings (square brackets"):
        return RunFile(path, "settings", "clam")
    if text.lstrip('"').startswith("Undatable run on"):
        return RunFile(path, "summary", "Undatable")
    if len(lines) > 2 and _are_draws(lines[:-1]):
        return RunFile(path, "draws", "Bacon", len(lines[0].split()) - 3)
    for header in text_grid("\n".join(lines[:6])).rows[:3]:
        headings = [*filter(None, map(plain, header))]
        if sum(re.fullmatch(r"ens\d+", each) is not None for each in headings) >= _FEWEST_MEMBERS:
            return RunFile(path, "matrix" if headings[0].startswith("depth") else "")
        if summary_columns(header):
            program = next((p for p, own in _OWN_HEADERS.items() if own.fullmatch(" ".join(headings))), "")
            number = re.search(r"_(\d+)_ages$", path.stem) if program == "Bacon" else None
            return RunFile(path, "summary", program, int(number[1]) if number else 0)
        parts = date_columns(header).keys()
        if "error" in parts and parts & {"depth", "depthTop"} and parts & {"age", "age14C"}:
            return RunFile(path, "dates", _program_of_dates(headings))
    return RunFile(path)


def _program_of_dates(headings: list[str]) -> str:
    marks = {
        "Bchron": {"curve", "calcurves", "agesds"},
        "Bacon": {"cc", "ccnounits"},
        "Undatable": {"bootstrap"},
    }
    return next((program for program, own in marks.items() if own.intersection(headings)), "")


def _are_draws(lines: list[str]) -> bool:
    """A top age, rates that are all positive, a memory between 0 and 1, and an energy."""
    try:
        rows = [[*map(float, line.split())] for line in lines]
    except ValueError:
        return False
    is_regular = len({*map(len, rows)}) == 1 and len(rows[0]) >= 6
    return is_regular and all(min(row[1:-2]) > 0 and 0 <= row[-2] <= 1 for row in rows)


def runs_in(folder: Path) -> list[Run]:
    """Of that folder itself, not of those below it."""
    paths = sorted(
        each for each in folder.glob("[!.~]*") if each.suffix.lower() in SUFFIXES and each.is_file()
    )
    files = [each for each in map(run_file, paths if len(paths) <= _MOST_FILES else []) if each.kind]
    runs: list[Run] = []
    for kind in ("summary", "draws", "matrix"):
        mains = [each for each in files if each.kind == kind and not any(each.path in r.paths for r in runs)]
        runs += filter(_is_run, (_run_of(main, files) for main in mains))
    return runs


def _is_run(run: Run) -> bool:
    """A table of ages or of numbers that any program might write needs a companion to vouch for it."""
    if run.main.kind == "draws":
        return run.main.path.suffix.lower() == ".out" or "control" in run.files
    return bool(run.program) or run.main.kind == "matrix"


def _run_of(main: RunFile, files: list[RunFile]) -> Run:
    run, rivals = Run(main, {main.kind: main}), [each for each in files if each.kind == main.kind]
    kinds: tuple[Kind, ...] = ("draws", "control", "settings", "dates", "matrix")
    for kind in kinds:
        sections = max(each.sections for each in run.files.values())
        fitting = [
            each
            for each in files
            if each.kind == kind != main.kind
            and (kind not in ("draws", "control") or main.program == "Bacon")
            and (kind != "matrix" or not main.program)
            and (not sections or each.sections in (0, sections))
            and (not main.program or each.program in ("", main.program))
            and (kind == "dates" or main.shared(each) == max(rival.shared(each) for rival in rivals))
        ]
        # Outputs may be renamed freely, but dates that stand among other tables must be named alike.
        is_alone = len(fitting) == len(rivals) == 1 and (main.program or kind != "dates" or len(files) <= 3)
        if named := [each for each in fitting if is_alone or main.shared(each)]:
            run.files[kind] = max(named, key=lambda each: (main.shared(each), -len(each.words)))
    return run


def runs_at(path: Path, is_matrix: bool = False) -> list[Run]:
    """Those in and below a folder, or those of which a file is an output. Dates alone are a plain table."""
    if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long.
        return [run for folder in _folders(path) for run in runs_in(folder)]
    kind = run_file(path).kind if path.suffix.lower() in SUFFIXES else ""
    if is_matrix and not kind:
        matrix = RunFile(path, "matrix")
        return [Run(matrix, {"matrix": matrix})]
    if kind in ("", "dates"):
        return []
    return [run for run in runs_in(path.parent) if path.name in (each.name for each in run.paths)]


def _folders(top: Path) -> list[Path]:
    return [top, *sorted(each for each in top.rglob("[!.~]*") if each.is_dir())]


def as_sources(folder: Path, tables: Iterable[Path]) -> list[Path]:
    """A folder's tables, with each folder that holds a run in place of the text files in it."""
    with_runs = {each for each in _folders(folder) if runs_in(each)}
    others = [each for each in tables if each.parent not in with_runs or each.suffix.lower() not in SUFFIXES]
    return [folder] if with_runs and not others else sorted([*with_runs, *others])


def without_companions(given: Sequence[Any]) -> list[Any]:
    """Of several files of one run, as a shell's * gives, the first that leads to it. Data frames stay."""
    kept: list[Path] = []
    covered = set[Path]()
    for path in (paths := [each for each in given if isinstance(each, Path)]):
        if path not in covered and path.suffix and len(runs := runs_at(path)) == 1:
            kept.append(path)
            covered.update(runs[0].paths)
            core = runs[0].main.words[0]
            lists = (each for each in paths if re.search(r"_(depths|calibrated)\.txt$", each.name))
            covered.update(each for each in lists if each.name.casefold().startswith(core))
    return [each for each in given if not isinstance(each, Path) or each in kept or each not in covered]
