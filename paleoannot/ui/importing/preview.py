"""The preview: a source's cells, the tables that were found in them, and the keys that correct those."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, partialmethod

from textual.content import Content

from paleoannot.errors import PaleoannotError
from paleoannot.importing.choices import Choices
from paleoannot.importing.doubts import ENCODING
from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Remark, Source, Table
from paleoannot.importing.values import NO_VALUE
from paleoannot.schema.fields import label_of
from paleoannot.tables.grid import Range, cell_name
from paleoannot.text import counted
from paleoannot.ui.content import (
    ACCENT,
    GOOD,
    MUTED,
    WARNING,
    Lines,
    Part,
    beside,
    fit,
    framed,
    joined,
    line,
    spread,
    wrapped,
)
from paleoannot.ui.dialogs import Chooser, Entry, Item, Menu, Prompt
from paleoannot.ui.importing.cells import Cells
from paleoannot.ui.importing.questions import ask_open_questions, ask_question
from paleoannot.ui.rows import Rows
from paleoannot.ui.screen import Hints, KeyScreen

_NEEDS_A_TABLE = {
    "change_range",
    "toggle_header",
    "remove",
    "keep_only",
    "clear",
    "chronology",
    "edit",
    "none_applies",
    "send_to_file",
    "turn",
}
# One row does not hold the keys that a first-time user needs.
_MORE_KEYS = {
    "toggle_header": "header row",
    "change_range": "",
    "edit": "rename",
    "clear": "drop column",
    "remove": "drop table",
    "chronology": "",
    "turn": "",
    "add": "add table",
    "none_applies": "missing value",
}
_SHOWN_FACTS = ("units", "longName", "measurementMaterial", "measurementMethod", "description")


class PreviewScreen(KeyScreen):
    last_hints = ("command_palette", "help")
    introduction = (
        "These are the cells of the source. The tables that were found are listed beside them. In the chosen "
        "table, ═ marks the rows of the header and │ those of the values. Numbers that are in no table stand "
        "out in another colour, and are left out unless you add a table for them.\n\n"
        "The lines at the bottom show how the column under the cursor will be written. The source is never "
        "changed, and nothing is written until you have seen the next screen."
    )

    def __init__(self, choices: Choices, then: Callable[[], Awaitable[object]], adding_to: str = "") -> None:
        """`then` runs once the tables are accepted. `adding_to` says what becomes of them, if no new file."""
        super().__init__()
        self.choices, self._then, self._adding_to = choices, then, adding_to
        self.cells = Cells(choices.sheets[0])
        self._list = Rows[Table]()
        self._choose(next(iter(choices.tables), None))

    @property
    def table(self) -> Table:
        assert self.cells.table is not None  # `can` sees to that.
        return self.cells.table

    @property
    def source(self) -> Source:
        return self.choices.source_of(self.cells.sheet)

    def hints(self) -> Hints:
        return {"accept": "go on", "next_tab": "next table", "next_open": "notes", "undo": "", "close": ""}

    def can(self, action: str) -> bool:
        if action == "encoding":
            return bool(self.source.encoding)
        if action in ("send_to_file", "spread") and (self._adding_to or len(self.choices.tables) < 2):
            return False
        if action in ("next_tab", "previous_tab"):
            return len(self.choices.tables) > (self.cells.table is not None)
        return action not in _NEEDS_A_TABLE or self.cells.table is not None

    def body(self, width: int, height: int) -> Lines:
        is_low = height < 16
        below = 0 if is_low else 6 if height < 32 else 11
        room, side = height - below - 2, (46 if width >= 120 else 24) * (len(self._list.items) > 1)
        tables = self._list.lines(self._table_line, side - 2, room - 2) if side else []
        title, corner = self._about_sheet()
        cells = self.cells.lines(width - side - 2, max(room - 2, 1))
        panes = framed(cells, width - side, room, title, corner, is_active=True, margin="")
        keys = (self.hint(action, label) for action, label in _MORE_KEYS.items() if self.handler(action))
        about = self._draw_about(width - 4, max(below - 2, 2))
        return [
            line(" ", self._title(width - 2)),
            *(beside(framed(tables, side, room, "Tables", margin=""), panes, side) if side else panes),
            *framed(about, width, below, "How it will be written"),
            line(" ", about[-1] if is_low else joined(keys, "  ")),
        ]

    def do_up(self) -> None:
        self._move(-1, 0)

    def do_down(self) -> None:
        self._move(1, 0)

    def do_previous_column(self) -> None:
        self._move(0, -1)

    def do_next_column(self) -> None:
        self._move(0, 1)

    def _move(self, rows: int, columns: int) -> None:
        self.cells.move(rows, columns)
        self._select(self.cells.table_here() or self.cells.table)

    def _page(self, pages: int) -> None:
        self._move(pages * max(self.cells.height - 5, 1), 0)

    def _edge(self, is_end: int) -> None:
        cells = self.cells
        area = cells.table.cells if cells.table else Range(0, 0, len(cells.sheet.grid.rows), 0)
        above = cells.height - 5 if is_end else len(cells.table.header if cells.table else ()) + 2
        cells.show(cells.sheet, area.bottom - 1 if is_end else area.top, cells.column, above)

    def _next_table(self, step: int) -> None:
        tables = self.choices.tables
        self._choose(tables[(self._list.cursor + step * (self.cells.table is not None)) % len(tables)])

    def _next_sheet(self, step: int) -> None:
        sheets = self.choices.sheets
        sheet = sheets[(sheets.index(self.cells.sheet) + step) % len(sheets)]
        self.cells.table = None
        self.cells.show(sheet, 0, 0)
        self._choose(next((table for table in self.choices.tables if table.sheet is sheet), None))

    do_page_up, do_page_down = partialmethod(_page, -1), partialmethod(_page, 1)
    do_first, do_last = partialmethod(_edge, 0), partialmethod(_edge, 1)
    do_previous_tab, do_next_tab = partialmethod(_next_table, -1), partialmethod(_next_table, 1)
    do_previous_file, do_next_file = partialmethod(_next_sheet, -1), partialmethod(_next_sheet, 1)

    async def do_change_range(self) -> None:
        await self._ask_for_range("Change the range", self.table, self.table.with_header)

    async def do_add(self) -> None:
        await self._ask_for_range("Add a table", None, self.cells.block_here())

    def do_toggle_header(self) -> None:
        self.choices.toggle_header(self.table, row := self.cells.row)
        self.say(f"Row {row + 1} is {'' if row in self.table.header else 'no longer '}in the header.")

    def do_remove(self) -> None:
        with self.choices.changing(table := self.table):
            table.is_dropped = not table.is_dropped
        self.say(f"The table is {'left out' if table.is_dropped else 'back'}.")

    def do_keep_only(self) -> None:
        self.choices.keep_only(self.table)
        self.say(f"The other tables are left out. {self.key_for('remove')} takes one back.")

    def do_clear(self) -> None:
        with self.choices.changing(table := self.table):
            table.dropped_columns ^= {self._column()}
        self.say(f"The column is {'left out' if self._column() in table.dropped_columns else 'back'}.")

    def do_chronology(self) -> None:
        with self.choices.changing(table := self.table):
            table.is_chron = not table.is_chron
        self.say(f"The table is {'a chronology' if table.is_chron else 'data'}.")

    def do_turn(self) -> None:
        self._choose(self.choices.turn(self.table))
        self.say("The table is turned round." if self.table.upright else "The table stands as in the source.")

    async def do_edit(self) -> None:
        table, column = self.table, self._column()

        def take(text: str) -> None:
            with self.choices.changing(table):
                table.typed[column] = text

        hint = (
            "The name, with any units in brackets: Age (ka BP). The source's own heading is kept beside it."
        )
        await self.app.push_screen(
            Prompt("Name this column", hint, take, table.typed.get(column) or heading_of(table, column))
        )

    def do_none_applies(self) -> None:
        table, cell = self.table, self.table.grid.cell(self.cells.row, self._column()).strip()
        if not cell:
            raise PaleoannotError("This cell is empty, and so is missing already.")
        with self.choices.changing(table):
            others = tuple(code for code in table.missing if code != cell)
            table.missing = others if cell in table.missing else (*others, cell)
        verb = "now stands" if cell in table.missing else "no longer stands"
        self.say(f"In this table, {cell[:30]} {verb} for a missing value.")

    def do_send_to_file(self) -> None:
        others = [each.file for each in self.choices.tables if each is not self.table and not each.is_dropped]
        with self.choices.changing(table := self.table):
            table.file = table.file + 1 if table.file <= max(others, default=0) else 1
        self.say(f"The table goes to file {table.file}.")

    def do_spread(self) -> None:
        self.choices.spread()

    async def do_encoding(self) -> None:
        await self._visit(self.source, None, Remark("", "", question=ENCODING))

    async def do_next_open(self) -> None:
        remarks = sorted(self.choices.remarks(), key=lambda each: each[2].kind == "note")
        if not remarks:
            raise PaleoannotError("There are no notes or questions: every value is taken as it stands.")
        items = [Item(_remark_line(each[2]), partial(self._visit, *each)) for each in remarks]
        await self.app.push_screen(Chooser("Notes and questions", items))

    def do_undo(self) -> None:
        index, cells = self._list.cursor, self.cells
        place = (self.choices.sheets.index(cells.sheet), cells.row, cells.column)
        self.say("Undone." if self.choices.undo() else "There is nothing to undo.")
        self._return_to(index, *place)

    async def do_accept(self) -> None:
        if not self.choices.files():
            raise PaleoannotError(
                f"There is no table to write. Put the cursor in one, and press {self.key_for('add')}."
            )
        await ask_open_questions(self.main, self.choices, self._go_to, self._answer, self._then)

    async def do_close(self) -> None:
        leave = self.app.pop_screen if len(self.app.screen_stack) > 2 else self.main.do_quit
        if self.choices.is_changed:
            await self.app.push_screen(
                Menu(
                    "Leave the preview",
                    ["Nothing has been written."],
                    Entry("Leave, and forget the changes to the tables", leave),
                )
            )
        else:
            await leave()

    async def _ask_for_range(self, heading: str, table: Table | None, cells: Range) -> None:
        def take(typed: str) -> None:
            self._choose(self.choices.set_range(self.cells.sheet, table, typed))

        await self.app.push_screen(
            Prompt(heading, "Its first and last cell, with the header: A3:F120.", take, str(cells))
        )

    def _column(self) -> int:
        if not self.table.cells.left <= self.cells.column < self.table.cells.right:
            raise PaleoannotError("The cursor is not in a column of this table.")
        return self.cells.column

    def _answer(self, source: Source, table: Table | None, question: str, answer: str) -> None:
        place = (self.choices.sheets.index(self.cells.sheet), self.cells.row, self.cells.column)
        self.choices.answer(source, table, question, answer)
        self._return_to(self._list.cursor, *place)

    def _return_to(self, table: int, sheet: int, row: int, column: int) -> None:
        """After the tables or sheets have been replaced by others."""
        tables = self.choices.tables
        self.cells.show(self.choices.sheets[min(sheet, len(self.choices.sheets) - 1)], row, column, 6)
        chosen = tables[min(table, len(tables) - 1)] if tables else None
        self._select(chosen if chosen and chosen.sheet is self.cells.sheet else None)

    async def _visit(self, source: Source, table: Table | None, remark: Remark) -> None:
        self._go_to(table, remark)
        if remark.question:
            await ask_question(self.main, self.choices, source, table, remark, self._answer)

    def _go_to(self, table: Table | None, remark: Remark) -> None:
        if table:
            self._choose(table)
        if remark.at and (sheet := table.sheet if table else remark.sheet):
            self.cells.table = table
            self.cells.show(sheet, *remark.at, above=5)
            self._select(table)
        self.redraw()

    def _choose(self, table: Table | None) -> None:
        if table:
            self.cells.table, area = table, table.cells
            self.cells.show(table.sheet, area.top, area.left, area.top - table.with_header.top + 2)
        self._select(table)

    def _select(self, table: Table | None) -> None:
        tables = self.choices.tables
        self.cells.table, self.cells.tables = (
            table,
            [each for each in tables if each.sheet is self.cells.sheet],
        )
        nearest = table or next(iter(self.cells.tables), None)
        self._list.show([*tables])
        self._list.go(tables.index(nearest) if nearest else self._list.cursor)

    def _title(self, width: int) -> Content:
        kept = [table for table in self.choices.tables if not table.is_dropped]
        files = self._adding_to or counted(len({t.file for t in kept}), "file")
        outcome = line(
            f"{counted(len(kept), 'table')} → {files}   ", self.hint("accept", "if they are right")
        )
        return spread((self.source.path.name, "bold"), outcome, width)

    def _about_sheet(self) -> tuple[Part, Part]:
        encoding = self.source.encoding.removeprefix("sloppy-").replace("utf-8-variants", "utf-8")
        about = [
            f"sheet {self.cells.sheet.name}" if self.cells.sheet.name else "",
            self.cells.sheet.format,
            encoding,
        ]
        loose = sum(
            each.kind == "problem" for one in self.choices.sources for each in self.choices.loose(one)
        )
        warning = (
            f"{counted(loose, 'block')} of numbers in no table: {self.key_for('next_open')}" if loose else ""
        )
        return " · ".join(each for each in about if each not in ("", "table")), (warning, WARNING)

    def _table_line(self, index: int, width: int) -> Content:
        tables = self.choices.tables
        table = tables[index]
        is_spread = len({each.file for each in tables}) > 1
        marks = ["left out"] if table.is_dropped else ["dates" * table.is_chron, f"→{table.file}" * is_spread]
        name = table.name or (
            self.choices.source_of(table.sheet).path.stem if len(self.choices.sources) > 1 else ""
        )
        is_shared = sum(each.name == table.name for each in tables) > 1
        right = " ".join(
            filter(None, [str(table.cells) if width > 30 or is_shared or not name else "", *marks])
        )
        if not name:
            name, right = table.place, " ".join(filter(None, marks))
        return spread(line((name, MUTED if table.is_dropped else "")), line((right, MUTED)), width)

    def _draw_about(self, width: int, height: int) -> list[Content]:
        cells, table = self.cells, self.cells.table
        text = " ".join(cells.sheet.grid.cell(cells.row, cells.column)[:2_000].split())
        lines = [fit(line((cell_name(cells.row, cells.column), ACCENT), "  ", text), width)]
        remarks = [each for each in self.choices.loose(self.source) if each.sheet in (None, cells.sheet)]
        if table is None and any(sheet.turned_from is cells.sheet for sheet in self.choices.sheets):
            lines.append(line(("A table here was turned round. It is shown on a sheet of its own.", MUTED)))
        elif table is None:
            lines.append(line((f"No table here. {self.key_for('add')} adds one around the cursor.", MUTED)))
        elif table.is_dropped or cells.column in table.dropped_columns:
            lines.append(line((f"This {'table' if table.is_dropped else 'column'} is left out.", WARNING)))
        else:
            with suppress(KeyError):
                lines += wrapped(self._column_line(table, cells.column), width, 1 if height < 6 else 3, 2)
            remarks = [*self.choices.read(table).remarks, *remarks]
        remarks.sort(key=lambda each: (each.at is None or each.at[1] != cells.column, each.kind == "note"))
        shown = [each for remark in remarks[:height] for each in wrapped(_remark_line(remark), width, 2, 2)]
        room = height - len(lines)
        if len(shown) > room > 0:
            more = line((f" {self.key_for('next_open')} lists all {len(remarks)}", ACCENT))
            shown[room - 1] = spread(shown[room - 1], more, width)
        return (lines + shown)[:height]

    def _column_line(self, table: Table, column: int) -> Content:
        read = self.choices.read(table)
        facts, values = read.facts[column], read.values.columns[column]
        count = counted(len(values) - values.count(NO_VALUE), "value")
        stated = (
            part
            for name in _SHOWN_FACTS
            if name in facts
            for part in ((f"  {label_of(name)} ", MUTED), facts[name])
        )
        return line(("name ", MUTED), (facts["variableName"], GOOD), ("  " + count, MUTED), *stated)


def _remark_line(remark: Remark) -> Content:
    mark = {"note": "", "doubt": "To be asked: ", "problem": "Problem: "}.get(remark.kind, "")
    return line((f"{mark}{remark}", MUTED if remark.kind == "note" else WARNING))
