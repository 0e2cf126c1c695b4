"""A source as it was read: its sheets, the tables found in them, and what it states about the study."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from paleoannot.importing.doubts import Answers, choices_of
from paleoannot.lipd.new_tables import TableKind
from paleoannot.tables.grid import Grid, Range
from paleoannot.tables.reading import text_grid
from paleoannot.tables.text import split_lines

MOST_TABLES = 2_000
MOST_COLUMNS = 20_000

Facts = dict[str, str]  # Text by field name. A name that starts with "_" is evidence, and is never written.


@dataclass
class Study:
    facts: Facts = field(default_factory=dict)  # Of the data set and its site.
    publications: list[Facts] = field(default_factory=list)
    grants: list[Facts] = field(default_factory=list)


@dataclass(frozen=True)
class Remark:
    """A note tells what was done. A doubt is a question. A problem means that numbers did not arrive."""

    place: str
    text: str
    kind: Literal["note", "doubt", "problem"] = "note"
    question: str = ""  # The key of its answer, which a table's remark finds in `Table.answers`.
    choices: tuple[tuple[str, str], ...] = ()  # Each answer, and what it means. With none, any text is one.
    at: tuple[int, int] | None = None  # Its row and column.
    sheet: "Sheet | None" = None  # Where it is about no table.

    def __post_init__(self) -> None:
        object.__setattr__(self, "choices", self.choices or choices_of(self.question))

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


@dataclass(eq=False)
class Sheet:
    """A sheet of a workbook, or a whole text file. A format takes it by setting `format`."""

    text: str | None = None
    cells: Grid | None = None
    format: str = ""
    suffix: str = ""  # Of a text file's name, in lower case.
    explained: set[int] = field(default_factory=set)  # Rows that the format read as other than data.
    study: Study = field(default_factory=Study)
    turned_from: "Sheet | None" = None  # If it is only a table of that sheet, turned round.
    answers: Answers = field(default_factory=dict)  # Those given before it was read.
    remarks: list[Remark] = field(default_factory=list)  # An answer to one has the source read again.

    @property
    def name(self) -> str:
        return self.cells.name if self.cells else ""

    @property
    def grid(self) -> Grid:
        self.cells = self.cells or text_grid(self.text or "")
        return self.cells

    @cached_property
    def lines(self) -> list[str]:
        """A workbook's rows become lines with tabs, as an archive's file is often pasted into one."""
        if self.text is not None:
            return split_lines(self.text)
        return ["\t".join(cell.replace("\t", " ") for cell in row).rstrip("\t") for row in self.grid.rows]

    @cached_property
    def start(self) -> str:
        """Enough of the text to tell its format by."""
        if self.text is not None:
            return self.text[:50_000].replace("\r", "\n")
        return "\n".join("\t".join(row[:4]) for row in self.grid.rows[:200])

    def use_rows(self, rows: Sequence[list[str]], separator: str = "\t") -> None:
        """For a format that splits the lines of a text itself. A workbook keeps its name."""
        self.cells = Grid(rows, self.name, separator=separator if self.text is not None else "")


class ModelPart(NamedTuple):
    """What a table is in an age model's run. An ensemble's sheet shows only its first member."""

    kind: TableKind
    method: Facts
    csv: bytes = b""
    members: int = 0


@dataclass(eq=False)
class Table:
    """Where a table stands, and what the source and the user say about it."""

    sheet: Sheet
    cells: Range  # The values, without the header.
    header: tuple[int, ...] = ()  # Row numbers.
    name: str = ""
    notes: str = ""
    is_chron: bool = False
    missing: tuple[str, ...] = ()  # The codes that are declared to stand for no value.
    declared: dict[int, Facts] = field(default_factory=dict)  # By column number in the sheet.
    skipped: set[int] = field(default_factory=set)  # Rows that repeat the header.
    remarks: list[Remark] = field(default_factory=list)
    model: ModelPart | None = None
    # The user's choices.
    is_dropped: bool = False
    dropped_columns: set[int] = field(default_factory=set)
    typed: dict[int, str] = field(default_factory=dict)  # Headings, in place of the source's.
    answers: dict[str, str] = field(default_factory=dict)
    file: int = 1
    upright: "Table | None" = None  # As it was before it was turned round.

    @property
    def grid(self) -> Grid:
        return self.sheet.grid

    @property
    def place(self) -> str:
        return self.grid.place(self.cells)

    @property
    def with_header(self) -> Range:
        """A header that stands far above, as over stacked tables, is no part of it."""
        is_near = self.header and self.header[-1] + 4 >= self.cells.top
        return self.cells._replace(top=self.header[0]) if is_near else self.cells

    def leaves_out(self, row: int, column: int) -> bool:
        return self.is_dropped or column in self.dropped_columns

    def place_of(self, row: int, column: int) -> str:
        return self.grid.place(Range(row, column, row + 1, column + 1))


@dataclass(eq=False)
class Source:
    path: Path
    sheets: list[Sheet]
    tables: list[Table]
    encoding: str = ""  # Empty for a workbook.
    remarks: list[Remark] = field(default_factory=list)
    fingerprint: str = ""  # The SHA-256 of its bytes.
    answers: Answers = field(default_factory=dict)  # Those with which it was read.

    @property
    def kept(self) -> list[Table]:
        return [table for table in self.tables if not table.is_dropped]

    @property
    def format(self) -> str:
        return next((table.sheet.format for table in self.tables), "") or "table"
