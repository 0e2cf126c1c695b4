"""The Findings tab while a standard is chosen: how far each file meets it, item by item."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from paleoannot.checks.finding import Finding
from paleoannot.checks.standards.checklist import Checklist, Result
from paleoannot.ui.content import BLANK, ERROR, GOOD, MUTED, WARNING, Part, abridged, fit, line, wrapped
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.findings import Found
from paleoannot.ui.workbench.view import Pane, Place, View

_STYLES = {"not met": ERROR, "falls short": ERROR, "cannot tell": WARNING, "met": GOOD, "meets": GOOD, "": ""}


class Row(NamedTuple):
    path: Path
    checklist: Checklist
    item: Result | None = None  # None for the file as a whole.


class ChecklistView(View[Row]):
    introduction = (
        "Each item of the standard is met, not met, or cannot be told from the file. The compilations allow "
        "exceptions, so falling short is not a rejection. PaCTS is only counted: it has no pass mark."
    )
    _verdicts: Counter[str]

    def key(self, row: Row) -> Hashable:
        return (row.path, row.item.group, row.item.label) if row.item else row.path

    def list_rows(self) -> list[Row]:
        lists, order = self.files.checklists(), [*_STYLES]
        self._verdicts, rows = Counter(each.verdict for each in lists.values()), []
        for path in sorted(lists, key=lambda path: order.index(lists[path].verdict)):
            rows += [Row(path, lists[path])] * (len(self.files.paths) > 1)
            if path in self.unfolded or len(self.files.paths) == 1:
                # What only a person can check would bury the rest.
                items = sorted(lists[path].results, key=lambda it: (it.needs_person, order.index(it.status)))
                rows += [Row(path, lists[path], item) for item in items]
        return rows

    def nothing(self) -> Part:
        return "Checking…" if self.files.compilation.unread else super().nothing()

    def places_of(self, row: Row) -> list[Place]:
        return [(row.path, row.item.address.column if row.item and row.item.address else "")]

    @property
    def chosen(self) -> list[Found]:
        """The items that are not met, as findings to ask the authors about."""
        return [
            Found(path, Finding(column, "warning", "standard", problem, advice="can you supply it?"))
            for path, checklist, item in self.rows.chosen
            if item and item.status != "met"
            for column in [item.address.column if item.address else ""]
            for problem in [f"{checklist.standard} asks for “{item.label}” ({item.detail})"]
        ]

    def row(self, index: int, width: int) -> Content:
        path, checklist, item = self.rows.items[index]
        if not item:
            room, near = (
                min(width // 3, 44),
                (self.files.label(each.path) for each in self.rows.around(index)),
            )
            verdict = fit((checklist.verdict, _STYLES[checklist.verdict]), 13) if checklist.verdict else ""
            name = fit(abridged(self.files.label(path), room, near), room + 1)
            return line(verdict, name, (checklist.summary.removeprefix(f"{checklist.verdict}: "), MUTED))
        status = fit(("  " * (len(self.files.paths) > 1) + item.status, _STYLES[item.status]), 15)
        return line(status, fit(item.label, min(width // 2, 70)), " ", (item.detail, MUTED))

    def detail(self, width: int, height: int) -> Pane:
        if not (row := self.rows.current):
            return Pane()
        checklist, item = row.checklist, row.item
        lines = wrapped(f"{self.files.label(row.path)} {checklist.summary}.", width, 4)
        if item:
            about = line((item.status, _STYLES[item.status]), f", {item.level}", (f"  {item.group}", MUTED))
            lines = [
                *wrapped((item.label, "bold"), width),
                about,
                *wrapped(item.detail, width),
                BLANK,
                *lines,
            ]
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in self._verdicts.items() if verdict)
        return Pane((checklist.standard, "bold"), lines, foot=counts * (len(self.files.paths) > 1))

    def hints(self) -> Hints:
        item = self.rows.current.item if self.rows.current else None
        enter = "open" if not item else f"edit {item.address.definition.label}" if item.address else "edit"
        return {"accept": enter, "next_open": "answer what it wants", "checklist": "another standard"}

    def can(self, action: str) -> bool:
        return bool(self.rows.items)

    def do_unfold(self) -> None:
        if self.rows.current:
            self.toggle(self.rows.current.path)

    async def do_accept(self) -> None:
        if (row := self.rows.current) and row.item:
            await self.bench.edit(row.path, row.item.address or "")
        else:
            self.do_unfold()
