"""What one reading of a table finds. The importer, the ranker, the checks and the exports all read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from paleoannot import names
from paleoannot.columns.mentions import description_of, mentioned
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.shape import Shape, shape_of
from paleoannot.lipd import Column, Table
from paleoannot.lipd.csv_values import MISSING
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.header import Header, read_header

Role = Literal["depth", "time", "error", "label", "auxiliary", "quantity"]
"""An error includes a bound. A label is an id, a note or a flag. A count of samples is auxiliary."""

NameBasis = Literal["exact", "whole", "part", "description", "table", "no term", ""]
"""The header's fit; or the description; or the rest of the table; or a known thing with no term."""

UnitsBasis = Literal["header", "description", "column", "matrix", "values", "usual", "no term", ""]
"""Where they are stated; an error's column; its matrix; the values' size; the quantity's custom."""


class Entry(NamedTuple):
    """A column as plain values, so that a table need not be in a LiPD file."""

    header: str
    units: str = ""  # Its units field, as written.
    description: str = ""
    shape: Shape = Shape()
    name: str = ""  # Its variableName now, if that is no longer the header.
    kind: str = ""  # Its variableType.


class Matrix(NamedTuple):
    """Columns that are one kind of thing, so that one answer holds for all."""

    kind: Literal["taxa", "trees", "members", "series"]
    places: tuple[int, ...]
    group: str = ""  # For taxa, the proxy term, such as pollen.


@dataclass
class ColumnProfile:
    """`name` and `units` are evidence for the ranker. They never copy the column's own field."""

    place: int  # In `table.columns`, from 0.
    entry: Entry
    header: Header
    described: Header  # The opening of its description, read as a header.
    mentions: tuple[str, ...] = ()  # The quantities anywhere in its description.
    role: Role = "quantity"
    name: str = ""  # The term that it reads as in this table. In a chronology, geoChronR's.
    name_basis: NameBasis = ""
    units: str = ""
    units_basis: UnitsBasis = ""
    doubts: tuple[str, ...] = ()  # What speaks against `name`: units, values, archive, description, vague.
    facts: Mapping[str, str] = field(default_factory=dict)  # To write, where empty, with that name.
    error_of: int | None = None  # The place of the column whose error or bound it is.
    matrix: Matrix | None = None

    @property
    def shape(self) -> Shape:
        return self.entry.shape

    @property
    def is_empty(self) -> bool:
        return self.shape.kind == "empty"

    @property
    def has_units(self) -> bool:
        """False for ids, text and flags."""
        return self.role != "label" and self.shape.kind not in ("ids", "text", "flags")


@dataclass
class TableProfile:
    columns: list[ColumnProfile]
    archive: str = ""
    is_chron: bool = False
    depths: tuple[int, ...] = ()  # Places, the best claim to be the axis first.
    times: tuple[int, ...] = ()
    matrices: tuple[Matrix, ...] = ()

    def errors_of(self, place: int) -> list[ColumnProfile]:
        return [column for column in self.columns if column.error_of == place]


def read_table(entries: Sequence[Entry], archive: str = "", is_chron: bool = False) -> TableProfile:
    """`archive` is an archiveType term."""
    columns = []
    for place, entry in enumerate(entries):
        header = read_header(entry.header)
        column = ColumnProfile(place, entry, header, read_header(entry.description.split(";")[0]))
        column.mentions, column.facts = mentioned(entry.description), header.facts
        column.name, column.name_basis = header.term, header.fit
        column.units, column.units_basis = header.likely_units, "header" if header.likely_units else ""
        column.role = "error" if header.spread else load_vocabulary().role(entry.name or entry.header)
        if column.role == "error" and place:
            column.error_of = place - 1
        columns.append(column)
    depths, times = (tuple(c.place for c in columns if c.role == role) for role in ("depth", "time"))
    return TableProfile(columns, archive, is_chron, depths, times)


_profiles: WeakKeyDictionary[Table, tuple[int, TableProfile]] = WeakKeyDictionary()
_shapes: WeakKeyDictionary[Column, Shape] = WeakKeyDictionary()


def table_profile(table: Table) -> TableProfile:
    """Read once, and again only after an edit."""
    dataset = table.dataset
    if table not in _profiles or _profiles[table][0] != dataset.revision:
        entries = [entry_of(column) for column in table.columns]
        _profiles[table] = dataset.revision, read_table(entries, archive_of(dataset), table.is_chron)
    return _profiles[table][1]


def profile_of(column: Column) -> ColumnProfile:
    columns = column.table.columns
    is_in_place = column.position <= len(columns) and columns[column.position - 1] is column
    return table_profile(column.table).columns[column.position - 1 if is_in_place else columns.index(column)]


def entry_of(column: Column) -> Entry:
    header, name = column.header, column.name
    return Entry(
        header,
        column.get(names.UNITS),
        description_of(column),
        _shape(column),
        name if name != header else "",
        column.get(names.KIND),
    )


def _shape(column: Column) -> Shape:
    if column not in _shapes:
        numbers = column.numbers()
        cells = zip(column.cells(), numbers, strict=True) if column.text_count else ()
        texts = [cell for cell, number in cells if number != number and cell.lower() not in MISSING]
        _shapes[column] = Shape() if column.table.problem else shape_of(numbers, texts)
    return _shapes[column]
