"""A table's values, and one column of them while it is cleaned."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Facts, Remark, Table
from paleoannot.importing.words import axis_of
from paleoannot.tables.numbers import plain_number

NO_VALUE = "NaN"


@dataclass
class Values:
    rows: list[int]  # Where each stands in the sheet.
    columns: dict[int, list[str]]  # By column number in the sheet.
    remarks: list[Remark] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # Rows that held only words, and where they stood.
    facts: dict[int, Facts] = field(default_factory=dict)  # What the cells tell of their column.
    # Columns that are worked out, by the one that each follows.
    derived: dict[int, list[tuple[Facts, list[str]]]] = field(default_factory=dict)


def has_text(cells: list[str]) -> bool:
    return any(cell != NO_VALUE and plain_number(cell) is None for cell in {*cells})


@dataclass
class Column:
    table: Table
    values: Values
    number: int
    said: set[str]  # The same thing is said once for a table.

    @property
    def cells(self) -> list[str]:
        return self.values.columns[self.number]

    @cells.setter
    def cells(self, cells: list[str]) -> None:
        self.values.columns[self.number] = cells
        self.__dict__.pop("text", None)

    @cached_property
    def text(self) -> str:
        """Each cell between two line ends, to be searched at once."""
        return "\n".join(["", *self.cells, ""])

    @cached_property
    def heading(self) -> str:
        return self.table.typed.get(self.number) or heading_of(self.table, self.number)

    @property
    def facts(self) -> Facts:
        return self.values.facts.setdefault(self.number, {})

    def change(self, changes: Mapping[str, str]) -> None:
        if any(old != new for old, new in changes.items()):
            self.cells = [*map(changes.get, self.cells, self.cells)]

    def derive(self, facts: Facts, cells: list[str]) -> None:
        """Add a column after this one. In a fact, {} stands for the same fact of this one."""
        self.values.derived.setdefault(self.number, []).append((facts, cells))

    def add_note(self, index: int, text: str) -> None:
        """About one cell, whose row is told by the table's first column."""
        first, cells = next(iter(self.values.columns.items()))
        row = f"{heading_of(self.table, first) or 'the row of'} {cells[index]}"
        self.facts["notes"] = "\n".join(filter(None, (self.facts.get("notes"), f"At {row}: {text}")))

    def remark(
        self,
        cells: Container[str],
        text: str,
        kind: Literal["note", "doubt", "problem"] = "note",
        question: str = "",
    ) -> None:
        """At the first of `cells`, which `text` names as {}."""
        if not cells or text in self.said:
            return
        self.said.add(text)
        row, cell = next(each for each in zip(self.values.rows, self.cells, strict=True) if each[1] in cells)
        place = self.table.place_of(row, self.number)
        self.values.remarks.append(
            Remark(place, text.replace("{}", cell[:40]), kind, question, at=(row, self.number))
        )

    def ask(self, cells: Container[str], question: str, texts: Mapping[str, str], usual: str = "") -> str:
        """The answer, or "" while there is none. `texts` tells the outcome of each, and "*" of any other."""
        answer = self.table.answers.get(question, usual)
        self.remark(cells, texts.get(answer) or texts["*"], "note" if answer else "doubt", question)
        return answer


def has_axis(columns: list[Column], kind: str) -> bool:
    """Whether one of them is a depth or a time in numbers."""
    return any(axis_of(each.heading) == kind and not has_text(each.cells[:1_000]) for each in columns)
