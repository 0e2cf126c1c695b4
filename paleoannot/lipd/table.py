"""Views of a measurement table and its columns. They read the metadata as it is now."""

from __future__ import annotations

import csv
import math
from array import array
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd.compilations import compilations_of
from paleoannot.lipd.csv_values import Sheet, read_sheet, to_numbers
from paleoannot.lipd.keys import (
    Node,
    as_number,
    as_text,
    interpretation_keys,
    keys_for,
    listed,
    nodes,
    text_of,
    value_of,
)
from paleoannot.lipd.places import answer_at, is_kept_at, text_at
from paleoannot.tables.numbers import in_plain_notation
from paleoannot.text import decode

if TYPE_CHECKING:
    from paleoannot.lipd.dataset import Dataset

NO_VALUE = "NaN"


def column_entries(table: Node) -> list[Any]:
    """What stands in each column's place. Some tables key their columns by name, with the values inline."""
    declared = value_of(table, "columns") or table
    if not isinstance(declared, dict) or (declared is not table and keys_for(declared, names.NAME)):
        return listed(declared)
    return [entry for entry in nodes(list(declared.values())) if keys_for(entry, names.NAME)]


class Table:
    def __init__(self, dataset: Dataset, id: str, raw: Node, csv: bytes | None = None) -> None:
        """Give the `csv` of a table that is not in the data set."""
        self.dataset = dataset
        self._csv = csv
        self.id = id
        self.raw = raw
        self.is_chron = id.startswith("c")
        self.entries = column_entries(raw)
        self.described = [
            Column(self, position, entry)
            for position, entry in enumerate(self.entries, 1)
            if isinstance(entry, dict)
        ]
        self.columns = [column for column in self.described if column.id not in dataset.removed]

    @property
    def name(self) -> str:
        return text_of(self.raw, "tableName")

    @property
    def filename(self) -> str:
        return text_of(self.raw, "filename")

    @property
    def label(self) -> str:
        return f"table {self.id}" + (f" ({name})" if (name := self.name or self.filename) else "")

    @cached_property
    def width(self) -> int:
        """How many CSV columns the metadata describes."""
        return max([len(self.entries), *(max(column.csv_numbers) for column in self.described)])

    @property
    def sheet(self) -> Sheet:
        return self._loaded[0]

    @property
    def problem(self) -> str:
        """Why the CSV could not be read, if it could not."""
        return self._loaded[1]

    def csv_columns(self) -> list[list[str]]:
        """Every column of the CSV, described or not, fit to be written again. Raises PaleoannotError."""
        sheet, problem = self._read(range(1, max([self.width, *self.sheet.widths]) + 1))
        if problem:
            raise PaleoannotError(f"{self.dataset.path}: {self.label}: {problem}")
        # A row of empty cells would be read as no row.
        columns = [[cell or NO_VALUE for cell in sheet.cells(number)] for number in sheet.runs]
        return [in_plain_notation(cells, True) for cells in columns] if sheet.decimal_comma else columns

    @cached_property
    def _loaded(self) -> tuple[Sheet, str]:
        return self._read({number for column in self.described for number in column.csv_numbers[:1]})

    def _read(self, wanted: Collection[int]) -> tuple[Sheet, str]:
        if not self.filename:
            is_inline = any("values" in column.raw for column in self.columns)
            return Sheet(), "" if is_inline or not self.columns else "it names no CSV file"
        declared = [name for column in self.described for name in (column.name, column.header)]
        try:
            data = self.dataset.csv(self.filename) if self._csv is None else self._csv
            return read_sheet(decode(data), wanted, self.width, declared), ""
        except MemoryError:
            return Sheet(), f"there is not enough memory to read {self.filename}"
        except PaleoannotError as error:
            return Sheet(), str(error).removeprefix(f"{self.dataset.path}: ")
        except (csv.Error, UnicodeError) as error:
            return Sheet(), f"{self.filename} cannot be read: {error}"


class Column:
    def __init__(self, table: Table, position: int, raw: Node) -> None:
        self.table = table
        self.dataset = table.dataset
        self.position = position
        self.id = f"{table.id}.{position}"
        self.is_chron = table.is_chron
        self.raw = raw

    def __repr__(self) -> str:
        return f"<Column {self.id} {self.name!r}>"

    def get(self, field: str, interpretation: int = 0) -> str:
        """A public field or any key of the column, as text; empty if it is not set."""
        return text_at(self.raw, field, interpretation, on_column=True)

    def answer(self, field: str, interpretation: int = 0) -> str:
        """As `get`, but a NoValue where that is the answer."""
        return answer_at(self.raw, field, interpretation, self.id)

    def is_kept(self, field: str, interpretation: int = 0) -> bool:
        """Whether a person chose to keep the text that the field now has."""
        return is_kept_at(self.raw, field, interpretation, self.id)

    @property
    def is_removed(self) -> bool:
        return not self.dataset.removed.isdisjoint((self.id, self.table.id))

    @property
    def tsid(self) -> str:
        return self.get("TSid")

    @property
    def name(self) -> str:
        return self.get(names.NAME)

    @property
    def header(self) -> str:
        """The name as the author wrote it."""
        return self.get("variableNameOriginal") or self.name

    @property
    def anchor(self) -> str:
        """By which an edit knows that it is still this column."""
        return self.tsid or self.header

    @property
    def interpretations(self) -> list[Node]:
        return [node for key in interpretation_keys(self.raw) for node in nodes(self.raw[key])]

    @property
    def compilations(self) -> list[str]:
        return compilations_of(self.raw)

    @property
    def source(self) -> Column | None:
        """The column this one is inferred from."""
        return self.find_source(value_of(self.raw, names.SOURCE))

    def find_source(self, reference: Any) -> Column | None:
        """The column that a TSid, a name or a nested copy stands for. This table is searched first."""
        if not reference:
            return None
        copies = nodes(reference)
        wanted = {text_of(copies[0], "TSid") if copies else "", as_text(reference)} - {""}
        nearby = [c for c in (*self.table.columns, *self.dataset.paleo_columns) if c is not self]
        for attribute in ("tsid", "name", "header"):
            if found := next((c for c in nearby if getattr(c, attribute) in wanted), None):
                return found
        return None

    @cached_property
    def csv_numbers(self) -> list[int]:
        """The 1-based CSV columns described: several for an ensemble, the position if none is given."""
        declared = [as_number(number) for number in listed(value_of(self.raw, "number"))]
        return [int(number) for number in declared if number and number >= 1] or [self.position]

    def cells(self) -> list[str]:
        """The values as written; of an ensemble, its first member."""
        if cells := self.table.sheet.cells(self.csv_numbers[0]):
            return cells
        inline = listed(self.raw.get("values"))
        return [str(value[0] if isinstance(value, list) and value else value) for value in inline]

    def plain_cells(self) -> list[str]:
        """The values, such that they mean the same in any other table."""
        cells = in_plain_notation(self.cells(), True) if self.table.sheet.decimal_comma else self.cells()
        missing = self.get("missingValue") or text_of(self.table.raw, "missingValue")
        return [NO_VALUE if cell in ("", missing) else cell for cell in cells]

    def numbers(self) -> list[float]:
        """NaN where a value is missing or text."""
        return self._parsed[0].tolist()

    @property
    def number_buffer(self) -> memoryview:
        """`numbers` without the copy, for numpy."""
        return memoryview(self._parsed[0]).toreadonly()

    @property
    def text_count(self) -> int:
        """How many values are neither numbers nor missing."""
        return self._parsed[1]

    @property
    def first_text(self) -> str:
        return self._parsed[2]

    @cached_property
    def _parsed(self) -> tuple[array[float], int, str]:
        missing = self.get("missingValue") or text_of(self.table.raw, "missingValue")
        numbers = to_numbers(cells := self.cells(), missing, self.table.sheet.decimal_comma)
        texts = numbers.count(None)
        first_text = cells[numbers.index(None)] if texts else ""
        if texts:
            numbers = [math.nan if number is None else number for number in numbers]
        return array("d", cast("list[float]", numbers)), texts, first_text
