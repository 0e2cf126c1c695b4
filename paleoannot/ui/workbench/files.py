"""The Files tab: a row for each file, with the map of those shown and their coverage in time."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.content import Content

from paleoannot.checks.globe import Point
from paleoannot.compilation.summaries import FileSummary
from paleoannot.text import counted
from paleoannot.ui.content import (
    BLANK,
    ERROR,
    GOOD,
    INK,
    MUTED,
    WARNING,
    Lines,
    Part,
    abridged,
    bar,
    fit,
    line,
    paragraphs,
    wrapped,
)
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.evidence import facts, place_words
from paleoannot.ui.workbench.open_files import OpenFiles
from paleoannot.ui.workbench.view import Pane, Place, View
from paleoannot.ui.workbench.world import site_map, time_bars

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

# Each cell's width, and the least width of a list that has room for it.
_CELLS = {
    "archive": (16, 0),
    "time": (24, 120),
    "columns": (8, 100),
    "complete": (16, 140),
    "to answer": (10, 0),
    "findings": (11, 0),
    "unsaved": (8, 70),
}
_LEFT_ALIGNED = ("name", "archive", "time")


class FilesView(View[Path]):
    introduction = (
        "Each row is a file. The other tabs show the files that the filter matches or, if you select some, "
        "only those. Enter works on one file alone, and esc comes back to them all."
    )
    order = "name"

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.rows.selected = self.files.selected_files

    def key(self, row: Path) -> Hashable:
        return row

    def state(self) -> object:
        return self.files.revision, self.order

    def list_rows(self) -> list[Path]:
        if self.order == "name":
            return self.files.shown
        summaries, key = self.files.compilation.files, self._orders()[self.order]
        read = {path: summary for path in self.files.shown if (summary := summaries[path])}
        ordered = sorted(read, key=lambda path: key(path, read[path]))
        return ordered + [path for path in self.files.shown if path not in read]

    def _orders(self) -> dict[str, Callable[[Path, FileSummary], Any]]:
        """Each puts what needs attention first. Ties keep the order of the names."""
        files, tally = self.files, self.files.compilation.tally
        return {
            "to answer": lambda path, _: -(files.open_in(path) or 0),
            "findings": lambda path, file: (not file.problem, -tally(path).errors, -tally(path).warnings),
            "complete": lambda path, _: tally(path).completeness,
            "unsaved": lambda path, _: -len(files.workspace.pending.get(path, ())),
            "archive": lambda _, file: file.archive.casefold(),
            "columns": lambda _, file: -len(file.columns),
            "time": lambda _, file: -file.span.oldest if file.span else float("inf"),
        }

    def places_of(self, row: Path) -> list[Place]:
        return [(row, "")]

    def hints(self) -> Hints:
        return {
            "accept": "work on it",
            "select": "",
            "search": "filter",
            "edit": "",
            "order": "sort",
            "save": "",
        }

    def do_order(self) -> None:
        orders = ["name", *self._orders()]
        self.order = orders[(orders.index(self.order) + 1) % len(orders)]
        self.follow()
        self.rows.go(0)
        self.bench.say(f"In the order of {self.order}.")

    def do_accept(self) -> None:
        if self.rows.current:
            self.bench.work_on(self.rows.current)

    def heading(self, width: int) -> Content:
        cells = {name: ("▾" * (name == self.order) + name, "bold") for name in ("name", *_CELLS)}
        return line("   ", _laid_out({**cells}, width - 3))

    def row(self, index: int, width: int) -> Content:
        path = self.rows.items[index]
        room = _widths(width)["name"] - 1
        name = abridged(self.files.label(path), room, map(self.files.label, self.rows.around(index)))
        if (file := self.files.compilation.files[path]) is None or file.problem:
            return line(fit(name, room + 1), (file.problem, ERROR) if file else ("reading…", MUTED))
        tally, waiting = self.files.compilation.tally(path), self.files.open_in(path)
        unsaved = len(self.files.workspace.pending.get(path, ()))
        cells: dict[str, Part] = {
            "name": name,
            "archive": file.archive or ("none", MUTED),
            "time": (file.span.text if file.span else "", MUTED),
            "columns": f"{len(file.columns):,}",
            "complete": line((bar(tally.completeness, 8), INK), f"{int(tally.completeness * 100):4}%"),
            "to answer": ("…", MUTED) if waiting is None else f"{waiting:,}" if waiting else ("done", GOOD),
            "findings": (counted(tally.errors, "error"), ERROR)
            if tally.errors
            else f"{tally.warnings or ''}",
            "unsaved": (f"{unsaved or ''}", WARNING),
        }
        return _laid_out(cells, width)

    def detail(self, width: int, height: int) -> Pane:
        if not ((path := self.rows.current) and (file := self.files.compilation.files[path])):
            return Pane()
        title = self.files.label(path), "bold"
        if file.problem:
            return Pane(title, wrapped((file.problem, ERROR), width))
        place = place_words(file.latitude, file.longitude, file.elevation)
        proxies, recorded = (", ".join(file.terms[key]) for key in ("proxy", "interpretation"))
        told = {
            "site": ", ".join(filter(None, (file.site, place))),
            "paper": file.paper or "no publication",
            "time": file.span.text if file.span else "not known",
            "proxy": " → ".join(filter(None, (proxies, recorded))),
        }
        found = [
            line(
                (each.first, ERROR if each.severity == "error" else WARNING),
                (f" (and {each.number - 1:,} like it)" * (each.number > 1), MUTED),
            )
            for each in self.files.compilation.tally(path).rules
        ]
        most = 1 if height < 12 else 3
        lines = [*facts(told.items(), width, most), *[BLANK] * (most > 1)]
        return Pane(title, lines + paragraphs(found[:height], width, most, indent=2))

    def evidence(self, width: int, height: int) -> Pane:
        return whereabouts(self.files, self.rows.current, width, height)


def _widths(width: int) -> dict[str, int]:
    fixed = {name: cells for name, (cells, least) in _CELLS.items() if width >= least}
    return {"name": max(min(width - sum(fixed.values()) - 1, 70), 8), **fixed}


def _laid_out(cells: dict[str, Part], width: int) -> Content:
    parts = []
    for name, room in _widths(width).items():
        cell = line(cells[name])
        is_left = name in _LEFT_ALIGNED
        parts.append(
            line(fit(cell, room - 1), " ") if is_left else line(" " * (room - cell.cell_length), cell)
        )
    return line(*parts)


def whereabouts(files: OpenFiles, path: Path | None, width: int, height: int) -> Pane:
    """The selection's count, map and coverage in time."""
    here = _point(files.compilation.files[path]) if path else None
    title, sites, bars = _selection(files, files.revision, width, max(min(height // 4, 6), 2))
    return Pane(title, [*site_map(sites, here, width, height - len(bars)), *bars])


@lru_cache(maxsize=1)
def _selection(
    files: OpenFiles, _revision: object, width: int, height: int
) -> tuple[str, frozenset[Point], Lines]:
    summaries = [file for path in files.paths if (file := files.compilation.files[path])]
    title, spans = counted(len(files.paths), "file"), [file.span for file in summaries]
    if files.is_narrowed:
        spans = [row.column.span for row in files.columns if row.column.is_series]
        title = f"{len(spans):,} series in {title}"
    sites = frozenset(site for file in summaries if (site := _point(file)))
    return title, sites, time_bars([span for span in spans if span], width, height)


def _point(file: FileSummary | None) -> Point | None:
    if file is None or file.latitude is None or file.longitude is None or not abs(file.latitude) <= 90:
        return None
    return Point(file.latitude, file.longitude) if abs(file.longitude) <= 360 else None
