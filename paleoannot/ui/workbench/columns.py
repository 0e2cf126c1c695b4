"""The Columns tab: a table of every column's answers. Any cell can be answered, for one row or many."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partialmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.content import Content

from paleoannot import names
from paleoannot.compilation.summaries import Row
from paleoannot.editing.workspace import Step
from paleoannot.questions.grouping import Question
from paleoannot.schema.address import Address
from paleoannot.schema.fields import label_of
from paleoannot.schema.values import no_value
from paleoannot.ui.content import CURSOR, GOOD, MUTED, WARNING, Part, abridged, fit, line
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.asking import Asking
from paleoannot.ui.workbench.view import Pane, Place, View

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

# Each field's width. Those that do not fit scroll sideways.
_FIELDS = {
    names.NAME: 14,
    names.UNITS: 11,
    names.PROXY: 11,
    names.VARIABLE: 15,
    names.DETAIL: 14,
    names.SEASON: 11,
    names.DIRECTION: 11,
    names.KIND: 11,
    names.SOURCE: 14,
    names.SCOPE: 10,
}
_PAUSE_SECONDS = 0.04


class ColumnsView(View[Row]):
    introduction = (
        "Each row is a column, and the arrows go from cell to cell. A number, -, ! or x answers the cell at "
        "once, and enter opens it to search or to highlight an option. Select several rows first, and one "
        "answer serves them all.\n\n"
        "An arrow in a cell leads to a sure answer that you have yet to take. A question mark stands "
        "before what needs you."
    )

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.rows.selected, self.asking = self.files.selected_columns, Asking(bench, self._answered)
        self.needs_summaries = self.files.is_many or not all(self.files.compilation.files.values())
        self.field, self.item, self._left, self._is_open = 0, 0, 0, False
        self._is_sorted = False
        self._asked_for: object = None
        self._cells: dict[Path, dict[Address, Any]] = {}
        self._drawn: dict[Hashable, Content] = {}
        self._drawn_for: object = None

    def key(self, row: Row) -> Hashable:
        return row.path, row.column.id

    def state(self) -> object:
        return self.files.columns, self._is_sorted and self.field

    def list_rows(self) -> Sequence[Row]:
        field, rows = [*_FIELDS][self.field], self.files.columns
        return (
            sorted(rows, key=lambda row: row.column.get(field).casefold() or "~") if self._is_sorted else rows
        )

    def places_of(self, row: Row) -> list[Place]:
        return [(row.path, row.column.id)]

    def follow(self) -> None:
        super().follow()
        self.needs_summaries = self.files.is_many or not self.rows.items
        if self._asked_for != self._wanted() and not self._is_open:  # Moving ranks nothing on the way.
            self.asking.show(None)
            self.bench.later("cell", self._wanted(), _PAUSE_SECONDS, self._ask)

    def _wanted(self) -> object:
        return (
            self.field,
            self.item,
            self.files.edits,
            len(self.rows.selected),
            self.rows.selected or self.place,
        )

    async def _ask(self) -> None:
        self.ask_now()

    def ask_now(self) -> None:
        if self.rows.items and (self._asked_for != self._wanted() or not self.asking.question):
            self._asked_for, field = self._wanted(), [*_FIELDS][self.field]
            item = self.item if field in names.INTERPRETATION_FIELDS else 0
            self.asking.show_field(field, self.chosen_places, item)

    def open(self, question: Question) -> None:
        """Go to its cell, and into its options."""
        self.follow()
        self.rows.find((question.members[0].path, question.members[0].cell.column))
        self.field, self.item, self._is_open = [*_FIELDS].index(question.field), question.item, True
        self.ask_now()

    @property
    def is_asking(self) -> bool:
        return self._is_open

    def parts(self) -> Sequence[object]:
        if self._is_open:
            return (self.asking,) if self.asking.search else (self.asking, self)
        return self, self.rows

    def _at_once(self, action: str, *arguments: int) -> object:
        """A closed cell takes the keys that need no highlight."""
        self.ask_now()
        return getattr(self.asking, f"do_{action}")(*arguments)

    do_pick, do_keep = partialmethod(_at_once, "pick"), partialmethod(_at_once, "keep")
    do_clear, do_remove = partialmethod(_at_once, "clear"), partialmethod(_at_once, "remove")
    do_none_applies = partialmethod(_at_once, "none_applies")
    do_not_known = partialmethod(_at_once, "not_known")

    def hints(self) -> Hints:
        if self._is_open:
            return self.asking.hints() | ({} if self.asking.search else {"close": "back to the table"})
        return {
            "accept": "open",
            "pick": "",
            "select": "",
            "search": "filter",
            "edit": "",
            "like_columns": "copy",
            "certify": "",
            "undo": "",
            "save": "",
        }

    def can(self, action: str) -> bool:
        return self._is_open if action == "close" else bool(self.rows.items)

    def do_accept(self) -> None:
        self.ask_now()
        self._is_open = True

    def do_close(self) -> None:
        self._is_open, self.item = False, 0

    def do_next_column(self) -> None:
        self._turn(1)

    def do_previous_column(self) -> None:
        self._turn(-1)

    def do_order(self) -> None:
        self._is_sorted = not self._is_sorted
        self.follow()
        self.bench.say(
            "In the order of the cursor's field." if self._is_sorted else "In the files' own order."
        )

    def _turn(self, step: int) -> None:
        self.field = max(0, min(self.field + step, len(_FIELDS) - 1))
        if self._is_open:
            self.ask_now()

    def _answered(self, question: Question, step: Step | None) -> None:
        self.do_close()

    def _layout(self, width: int) -> tuple[dict[str, int], dict[str, int]]:
        """The widths of what says which column a row is, and of the fields in view."""
        has_file = self.files.is_many and len(self.files.selected_files) != 1
        sides = {
            "file": min(width // 5, 32) * has_file,
            "table": 8 * (width > 100 or not has_file),
            "column": min(max(width // 6, 16), 28),
        }
        sides = {name: wide for name, wide in sides.items() if wide}
        room, fields = width - sum(sides.values()), [*_FIELDS.items()]
        self._left = min(self._left, self.field)
        while self._left < self.field and sum(w for _, w in fields[self._left : self.field + 1]) > room:
            self._left += 1
        shown: dict[str, int] = {}
        for field, wide in fields[self._left :]:
            if shown and sum(shown.values()) + wide > room:
                break
            shown[field] = wide
        spare = min(max(room - sum(shown.values()), 0) // len(shown), 8)
        return sides, {field: wide + spare for field, wide in shown.items()}

    def heading(self, width: int) -> Content:
        sides, fields = self._layout(width - 4)
        titles = [*(fit(*each) for each in sides.items()), *(fit(label_of(f), w) for f, w in fields.items())]
        text = fit(line(" ← " if self._left else "   ", *titles), width - 1).plain
        return line((text, "bold"), " " if names.SCOPE in fields else "→")

    @property
    def is_lit(self) -> bool:
        return False

    def row(self, index: int, width: int) -> Content:
        state = self.rows.items, self.files.session.revision, self.files.edits, self._left, width
        if state != self._drawn_for:
            self._drawn_for, self._drawn, self._cells = state, {}, {}
        if index == self.rows.cursor:
            return self._row(index, width, [*_FIELDS][self.field])
        if index not in self._drawn:
            self._drawn[index] = self._row(index, width, "")
        return self._drawn[index]

    def _row(self, index: int, width: int, here: str) -> Content:
        row, near = self.rows.items[index], self.rows.around(index)
        sides, fields = self._layout(width - 1)
        texts: dict[str, Callable[[Row], str]] = {
            "file": lambda each: self.files.label(each.path),
            "table": _table_of,
            "column": lambda each: each.column.header,
        }
        cells: list[Part] = []
        for name, wide in sides.items():
            style = MUTED if name != "column" else "bold" * bool(here)
            cells.append(fit((abridged(texts[name](row), wide - 1, map(texts[name], near)), style), wide))
        for field, wide in fields.items():
            cell = fit(self._cell(row, field), wide - 1)
            cells += [(cell.plain, CURSOR) if field == here else cell, " "]
        return line(*cells)

    def _cell(self, row: Row, field: str) -> Content:
        path, id = row.path, row.column.id
        if path not in self._cells:
            self._cells[path] = {cell.address: cell for cell in self.files.session.cells(path)}
        dataset = None if self.files.is_many else self.files.peek(path)
        column = dataset.by_position.get(id) if dataset else None
        text = column.answer(field) if column else row.column.get(field)
        if not (cell := self._cells[path].get(Address(id, field))):
            return line((text, MUTED if no_value(text) else ""))
        if cell.is_sure:
            return line((f"→ {cell.first.label}", GOOD))
        return line((f"? {text}" if text else "? open", WARNING))

    def detail(self, width: int, height: int) -> Pane:
        if not self.asking.question:
            return Pane((label_of([*_FIELDS][self.field]).capitalize() if self.rows.items else "", "bold"))
        pane = self.asking.pane(width, height, self._is_open)
        return (
            pane
            if self._is_open
            else pane._replace(foot=self.bench.hint("accept", "search, or move among them"))
        )


def _table_of(row: Row) -> str:
    kind, own = "dates" if row.column.is_chron else "data", row.column.id.rpartition(".")[0]
    tables = [
        *dict.fromkeys(c.id.rpartition(".")[0] for c in row.file.columns if c.is_chron == (kind == "dates"))
    ]
    return f"{kind} {tables.index(own) + 1}" if tables[1:] else kind
