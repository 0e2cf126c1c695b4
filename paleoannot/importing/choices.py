"""What a person changes in the preview, with undo. It knows no terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

from paleoannot.errors import PaleoannotError
from paleoannot.importing.formats.spreadsheet import table_at
from paleoannot.importing.headings import heading_of
from paleoannot.importing.new_file import NewFile, ReadTable
from paleoannot.importing.remarks import source_remarks
from paleoannot.importing.source import Remark, Sheet, Source, Table
from paleoannot.importing.turning import turned
from paleoannot.importing.unattended import Options, open_source
from paleoannot.importing.words import NUMBER, kind_of
from paleoannot.tables.grid import Range

_MOST_HEADER_ROWS = 8
_MOST_UNDO = 100

Snapshot = list[tuple[Source, list[Table]]]


class Choices:
    def __init__(self, sources: list[Source], options: Options, as_one: bool) -> None:
        self.sources, self.options = sources, options
        self._read: dict[Table, ReadTable] = {}
        self._loose: dict[Source, list[Remark]] = {}
        self._before: list[Snapshot] = []
        for number, source in enumerate(sources, 1):
            for table in source.tables:
                table.file = 1 if as_one else number

    @property
    def tables(self) -> list[Table]:
        return [table for source in self.sources for table in source.tables]

    @property
    def sheets(self) -> list[Sheet]:
        used = {table.sheet for table in self.tables}
        sheets = (sheet for source in self.sources for sheet in source.sheets)
        return [
            each
            for each in sheets
            if each in used or (not each.turned_from and any(map(any, each.grid.rows)))
        ]

    @property
    def is_changed(self) -> bool:
        return bool(self._before)

    def source_of(self, sheet: Sheet) -> Source:
        return next(source for source in self.sources if sheet in source.sheets)

    def read(self, table: Table) -> ReadTable:
        if table not in self._read:
            self._read[table] = ReadTable(self.source_of(table.sheet), table)
        return self._read[table]

    def loose(self, source: Source) -> list[Remark]:
        if source not in self._loose:
            unwanted = {table.sheet for table in source.tables} - {table.sheet for table in source.kept}
            self._loose[source] = [each for each in source_remarks(source) if each.sheet not in unwanted]
        return self._loose[source]

    def remarks(self) -> Iterator[tuple[Source, Table | None, Remark]]:
        for source in self.sources:
            yield from ((source, None, remark) for remark in self.loose(source))
            yield from ((source, table, each) for table in source.kept for each in self.read(table).remarks)

    def evidence(self, table: Table, remark: Remark) -> str:
        """The heading and the neighbours of the cell that a question is about."""
        row, column = remark.at or table.cells[:2]
        rows = range(max(row - 2, table.cells.top), min(row + 4, table.cells.bottom))
        near = (table.grid.cell(each, column).strip()[:14] for each in rows)
        return f"{heading_of(table, column)}:  {'   '.join(filter(None, near))}".lstrip(": ")

    def files(self) -> list[NewFile]:
        kept = [table for table in self.tables if not table.is_dropped]
        groups = (
            [self.read(t) for t in kept if t.file == number] for number in sorted({t.file for t in kept})
        )
        return [new for group in groups if (new := NewFile(group)).tables]

    @contextmanager
    def changing(self, *tables: Table) -> Iterator[None]:
        """One step of undo, within which these tables may change."""
        snapshot = [
            (source, [_copy_of(t) if t in tables else t for t in source.tables]) for source in self.sources
        ]
        yield
        self._before = [*self._before[-_MOST_UNDO:], snapshot]
        self._loose.clear()
        for table in tables:
            self._read.pop(table, None)

    def undo(self) -> bool:
        if not self._before:
            return False
        snapshot = self._before.pop()
        self.sources = [source for source, _ in snapshot]
        for source, tables in snapshot:
            source.tables = tables
        self._read.clear()
        self._loose.clear()
        return True

    def set_range(self, sheet: Sheet, table: Table | None, typed: str) -> Table:
        """Move a table, or add one. Others that it covers are dropped, so that no value comes twice."""
        try:
            cells = Range.parse(typed.rpartition("!")[2])
            # A header that stands apart, as above stacked tables, stays the header.
            keeps_header = bool(table and table.header and cells.top == table.cells.top)
            count = (
                0
                if keeps_header
                else len(table.header)
                if table and table.header[:1] == (cells.top,)
                else None
            )
            found = table_at(sheet, cells, count)
        except ValueError as error:
            raise PaleoannotError(f"Not changed: {error}.") from None
        source = self.source_of(sheet)
        covered = [
            t for t in source.tables if t is not table and t.sheet is sheet and _overlap(t.cells, cells)
        ]
        with self.changing(*covered, *([table] if table else [])):
            for other in covered:
                other.is_dropped = True
            if table:
                table.cells, table.header = found.cells, table.header if keeps_header else found.header
                table.is_dropped = False
            else:
                found.file = source.tables[0].file if source.tables else 1
                found.missing, found.answers = tuple(self.options.missing), {**source.answers}
                source.tables = sorted([*source.tables, found], key=lambda t: source.sheets.index(t.sheet))
        return table or found

    def toggle_header(self, table: Table, row: int) -> None:
        """A row joins the header or leaves it. One that leaves it from just above the values joins them."""
        area = table.cells
        if row >= min(area.bottom - 1, area.top + _MOST_HEADER_ROWS):
            raise PaleoannotError(
                "A header stands above the values. To start the table lower, change its range."
            )
        with self.changing(table):
            if row in table.header:
                table.header = tuple(each for each in table.header if each != row)
                has_numbers = NUMBER in map(kind_of, table.grid.rows[row][area.left : area.right])
                if row + 1 == area.top and has_numbers:
                    table.cells = area._replace(top=row)
            else:
                table.header = tuple(sorted({*table.header, row, *range(area.top, row)}))
                table.cells = area._replace(top=max(area.top, row + 1))

    def turn(self, table: Table) -> Table:
        source = self.source_of(table.sheet)
        with self.changing():
            other = turned(source, table)
            source.tables = [other if each is table else each for each in source.tables]
        return other

    def answer(self, source: Source, table: Table | None, question: str, answer: str) -> None:
        """It also holds for the source's other tables that leave the same thing open."""
        if table is None:
            self._reread(source, {**source.answers, question: answer})
            return
        alike = [
            each
            for each in source.kept
            if each is table
            or any((r.kind, r.question) == ("doubt", question) for r in self.read(each).remarks)
        ]
        with self.changing(*alike):
            for each in alike:
                each.answers[question] = answer

    def _reread(self, source: Source, answers: dict[str, str]) -> None:
        """The tables stay as the user left them, but for those that are now found otherwise."""
        before, again = (
            open_source(source.path, replace(self.options, answers=each))
            for each in (source.answers, answers)
        )
        was, now = ({_place(each, table): table for table in each.tables} for each in (before, again))
        sheets = {sheet.name: sheet for sheet in again.sheets}
        file = source.tables[0].file if source.tables else 1
        tables = [replace(table, file=file) for place, table in now.items() if place not in was]
        for table in source.tables:
            place, upright = _place(source, table), table.upright or table
            if upright.sheet.name in sheets and (place in now or place not in was):
                tables.append(_moved(again, table, sheets[upright.sheet.name], now.get(place)))
        again.tables = sorted(tables, key=lambda table: (_place(again, table)[0], table.is_chron))
        with self.changing():
            self.sources = [again if each is source else each for each in self.sources]

    def spread(self) -> None:
        """From one file to one for each sheet, then each table, and back. Dates follow the table before."""
        tables = self.tables
        data = [table for table in tables if not table.is_chron and not table.is_dropped]
        sheets = [*dict.fromkeys(table.sheet for table in data)]
        count = len({table.file for table in data})
        with self.changing(*tables):
            number = 1
            for table in tables:
                if table in data and count < len(data):
                    number = (sheets.index(table.sheet) if count < len(sheets) else data.index(table)) + 1
                table.file = number

    def keep_only(self, table: Table) -> None:
        with self.changing(*self.tables):
            for each in self.tables:
                each.is_dropped = each is not table


def _copy_of(table: Table) -> Table:
    twin = copy(table)
    twin.dropped_columns, twin.answers, twin.typed = (
        {*table.dropped_columns},
        {**table.answers},
        {**table.typed},
    )
    return twin


def _place(source: Source, table: Table) -> tuple[int, Range]:
    upright = table.upright or table
    return source.sheets.index(upright.sheet), upright.cells


def _moved(source: Source, table: Table, sheet: Sheet, found: Table | None) -> Table:
    """Onto the sheet as it is read now."""
    twin = _copy_of(table)
    if table.upright:
        found = turned(source, _moved(source, table.upright, sheet, found and (found.upright or found)))
        sheet, twin.upright = found.sheet, found.upright
    twin.sheet = sheet
    if found and bool(found.upright) == bool(table.upright):
        twin.name, twin.notes, twin.declared, twin.remarks = (
            found.name,
            found.notes,
            found.declared,
            found.remarks,
        )
    return twin


def _overlap(one: Range, other: Range) -> bool:
    return (
        one.top < other.bottom
        and other.top < one.bottom
        and one.left < other.right
        and other.left < one.right
    )
