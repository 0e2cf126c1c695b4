"""A sheet as it comes back: finding its headings, and reading its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from paleoannot.errors import PaleoannotError
from paleoannot.sheets import headings, stamps
from paleoannot.sheets.cell_text import BLANKS, unguarded, unpadded
from paleoannot.sheets.headings import STAMP, Slot, meaning_of, plain_heading
from paleoannot.sheets.shifts import displacement
from paleoannot.sheets.stamps import Stamp, digest
from paleoannot.tables.grid import Grid, column_letters
from paleoannot.tables.reading import read_grids

_ROWS_ABOVE_HEADINGS = 50
_ROWS_SAMPLED = 500
_DECIMAL_COMMA = re.compile(r"-?\d+,(\d\d?|\d{4,})")
_NAMES = (headings.DATASET, headings.DATASET_ID)
DESCRIPTION = "paleoData_description"  # Version 1 only showed it.
Meaning = str | Slot | None


class Row(NamedTuple):
    number: int
    file: str
    column: str
    dataset: str
    tsid: str
    stamp: str  # Parsed where it is used, since there can be a hundred thousand.
    cells: dict[Slot, str]  # Those that are not empty.
    unread: dict[str, str]  # Cells that an edit may have changed in vain, for their file to tell.

    membership: str = ""

    @property
    def label(self) -> str:
        keys = " ".join(filter(None, (self.file or self.dataset, self.column, self.tsid)))
        return f"row {self.number}" + (f" ({keys})" if keys else "")


class Layout(NamedTuple):
    """What a worker needs to know of the whole sheet."""

    slots: dict[Slot, str]  # With its heading as written.
    encoding: str
    is_unicode: bool  # Nothing shows that it went through a code page.
    is_encoding_guessed: bool
    has_decimal_commas: bool  # Or is saved as in countries that do.
    has_lost_its_stamps: bool  # It is an export, without its last column.
    is_trusted: bool


@dataclass
class Sheet:
    layout: Layout
    rows: list[Row] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # Headings over text that is not ours and is not read.
    problems: list[str] = field(default_factory=list)  # Rows that cannot be used.

    @property
    def encoding(self) -> str:
        return self.layout.encoding


def read_sheet(path: Path, encoding: str | None = None, is_trusted: bool = False) -> Sheet:
    """Unless it `is_trusted`, a sheet whose cells seem to have left their rows is refused."""
    grids = read_grids(path, encoding, fit=lambda rows: _heading_row(rows) is not None)
    found = [(grid, top) for grid in grids if (top := _heading_row(grid.rows)) is not None]
    if not found:
        raise PaleoannotError(
            f"{path}: no row of headings: it needs TSid, or file and column, and a field such as units"
        )
    if len(found) > 1:
        tabs = ", ".join(grid.name for grid, _ in found)
        raise PaleoannotError(f"{path}: several tabs could be the sheet ({tabs}); keep only one")
    table = _Table(*found[0])
    for index, meaning in enumerate(table.meanings):
        if meaning and meaning not in headings.EVIDENCE and meaning in table.meanings[:index]:
            first, second = (table.headings[at] for at in (table.meanings.index(meaning), index))
            twice = (
                f"heading {first} appears twice"
                if first == second
                else f"headings {first} and {second} mean one field"
            )
            raise PaleoannotError(f"{path}: the {twice}; keep only one")
    if not table.rows:
        raise PaleoannotError(f"{path}: there are no rows under its headings")
    sheet = Sheet(table.layout(bool(encoding), is_trusted))
    for number, texts in table.rows:
        table.add_row(sheet, number, texts)
    for index, (heading, meaning) in enumerate(zip(table.headings, table.meanings, strict=True)):
        then, now = table.then_and_now(index)
        if then and not is_trusted and (moved := displacement(then, now)):
            raise PaleoannotError(
                f"{path}: nothing was applied: from row {table.rows[moved[0]][0]}, the cells under {heading}"
                f" seem to have {moved[1]}; undo that, or give --trust-sheet if it is meant"
            )
        if table.is_unread(index, meaning, then, now):
            sheet.unread.append(heading or f"column {column_letters(index)}, which has no heading")
    return sheet


def _heading_row(rows: Sequence[Sequence[str]]) -> int | None:
    for index, cells in enumerate(rows[: _ROWS_ABOVE_HEADINGS + 1]):
        meanings = {meaning_of(cell) for cell in cells[:1000] if cell}
        names_file = {headings.FILE, headings.DATASET} & meanings
        is_keyed = headings.TSID in meanings or (headings.COLUMN in meanings and names_file)
        if is_keyed and any(isinstance(each, Slot) or each == headings.MEMBERSHIP for each in meanings):
            return index
    return None


class _Table:
    def __init__(self, grid: Grid, top: int) -> None:
        self.grid = grid
        for cells in grid.merged:  # Merged down a column, they all say what the first does.
            for texts in grid.rows[cells.top + 1 : cells.bottom] if cells.top > top else ():
                texts[cells.left : cells.left + 1] = [grid.cell(cells.top, cells.left)]
        self.headings = [heading.strip() for heading in grid.rows[top]]
        self.meanings: list[Meaning] = [*map(meaning_of, self.headings)]
        below = enumerate(([*map(str.strip, texts)] for texts in grid.rows[top + 1 :]), top + 2)
        self.rows = [(number, texts) for number, texts in below if any(texts) and not self._repeats(texts)]
        stamp_at = self.meanings.index(STAMP) if STAMP in self.meanings else None
        self._stamps: dict[int, Stamp] = {}
        self._versions = {stamps.version_of(self._cell(texts, stamp_at)) for _, texts in self.rows} - {0}
        self._shared: dict[str, str] = {}
        # Version 1 read fewer fields, so in its sheets another heading may be the curator's own.
        for index, meaning in enumerate(self.meanings):
            if isinstance(meaning, Slot):
                is_new = self._versions == {1} and meaning not in stamps.slots_of_version_1()
                if is_new or self._may_be_private(plain_heading(self.headings[index])):
                    is_evidence = self.headings[index] == DESCRIPTION
                    self.meanings[index] = self.headings[index] if is_evidence else None

    def layout(self, is_encoding_named: bool, is_trusted: bool) -> Layout:
        slots = {m: text for m, text in zip(self.meanings, self.headings, strict=True) if isinstance(m, Slot)}
        is_utf = self.grid.encoding.startswith("utf")
        is_unicode = is_utf and (
            not self.grid.separator or not all(cell.isascii() for _, texts in self.rows for cell in texts)
        )
        cells = (cell for _, texts in self.rows[:_ROWS_SAMPLED] for cell in texts)
        return Layout(
            slots,
            self.grid.encoding,
            is_unicode,
            is_encoding_guessed=not (is_utf or is_encoding_named),
            has_decimal_commas=self.grid.separator == ";" or any(map(_DECIMAL_COMMA.fullmatch, cells)),
            has_lost_its_stamps=self._is_ours() and not self._versions,
            is_trusted=is_trusted,
        )

    def add_row(self, sheet: Sheet, number: int, texts: list[str]) -> None:
        given = {
            meaning: text for meaning, text in zip(self.meanings, texts, strict=False) if meaning and text
        }
        file, column, dataset, tsid, stamp = (
            "" if (text := given.get(key, "")) in BLANKS else unguarded(text)
            for key in (*headings.KEYS, STAMP)
        )
        cells = {
            slot: self._shared.setdefault(text, text)
            for slot, text in given.items()
            if isinstance(slot, Slot)
        }
        is_told_by_file = stamps.version_of(stamp) < 2
        unread = {key: text for key, text in given.items() if isinstance(key, str) and is_told_by_file}
        row = Row(
            number,
            file,
            column.lower().removeprefix("p"),
            dataset,
            tsid,
            stamp,
            cells,
            unread,
            given.get(headings.MEMBERSHIP, ""),
        )
        try:
            if any(texts[len(self.meanings) :]):
                raise PaleoannotError("it has more cells than there are headings")
            if stamp:
                self._stamps[number] = Stamp.parse(stamp)
                self._take_new_names(sheet, row, given)
            elif self._versions and any(map(stamps.is_stamp, texts)):
                raise PaleoannotError("its cells have shifted sideways")
            elif self._versions and cells and len(texts) < len(self.meanings):
                raise PaleoannotError("it has fewer cells than there are headings")
            if tsid or column:
                sheet.rows.append(row)
            elif any(text not in BLANKS for text in cells.values()):
                raise PaleoannotError("it names no column: give its TSid, or its file and column")
        except PaleoannotError as error:
            sheet.problems.append(f"{row.label}: {error}")

    def _take_new_names(self, sheet: Sheet, row: Row, given: dict[str | Slot, str]) -> None:
        """Where `file` says which file it is, its name and id can be edited where they stand."""
        stamp = self._stamps[row.number]
        for heading in _NAMES if row.file and stamp.version > 1 else ():
            if (text := given.get(heading, "")) not in BLANKS and not stamp.held(heading, unguarded(text)):
                row.cells.setdefault(Slot(heading, on_column=False), text)
                sheet.layout.slots.setdefault(Slot(heading, on_column=False), heading)

    def then_and_now(self, index: int) -> tuple[list[str], list[str]]:
        """The digests of a column's cells as exported and as they are; none if the stamps do not cover it."""
        meaning = self.meanings[index]
        is_covered = isinstance(meaning, Slot) or (meaning not in (None, STAMP) and 1 not in self._versions)
        if not (is_covered and meaning and self._stamps):
            return [], []
        heading = meaning.heading if isinstance(meaning, Slot) else meaning
        then, now = [], []
        for number, texts in self.rows:
            cell, stamp = self._cell(texts, index), self._stamps.get(number)
            then.append(held := stamp.under(heading) if stamp else "")
            is_as_exported = held in (digest(cell), digest(unpadded(cell)))
            now.append(held if is_as_exported else "" if cell in BLANKS else digest(unguarded(cell)))
        return then, now

    def is_unread(self, index: int, meaning: Meaning, then: list[str], now: list[str]) -> bool:
        cells = (self._cell(texts, index) for _, texts in self.rows)
        if meaning is None or (meaning in headings.EVIDENCE and not (self._versions or self._is_ours())):
            return any(cell not in BLANKS for cell in cells)
        if meaning not in headings.EVIDENCE:
            return False
        # A code page's ? is no edit, and nor is a row that was added.
        edited = zip(cells, then, now, (number for number, _ in self.rows), strict=False)
        is_intact = self.grid.encoding.startswith("utf")
        return any(
            old != new and number in self._stamps and "?" not in cell and (is_intact or cell.isascii())
            for cell, old, new, number in edited
        )

    def _may_be_private(self, heading: str) -> bool:
        """Only in LiPDverse's older sheets, which have no prefixes, is a bare description the column's."""
        is_older = not any(each.lower().startswith("paleodata_") for each in self.headings)
        is_exported = self._versions or {headings.FILE, headings.COLUMN} & {*self.meanings}
        return heading == "notes" or (heading == "description" and bool(is_exported or not is_older))

    def _is_ours(self) -> bool:
        return headings.RANGE in self.meanings and headings.COLUMN in self.meanings

    def _repeats(self, texts: list[str]) -> bool:
        """The headings again."""
        return all(
            not text or text.lower() == heading.lower()
            for text, heading in zip(texts, self.headings, strict=False)
        ) and not any(texts[len(self.headings) :])

    @staticmethod
    def _cell(texts: list[str], index: int | None) -> str:
        return texts[index] if index is not None and index < len(texts) else ""
