"""What one reading of a table finds. The importer, the ranker, the checks and the exports all read it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from paleoannot.columns.doubts import Setting, is_analysis
from paleoannot.columns.entry import Entry, entry_of
from paleoannot.columns.errors import link_errors
from paleoannot.columns.matrices import find_matrices
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.reading import ColumnProfile, Matrix, read_column
from paleoannot.columns.units import TableUnits
from paleoannot.lipd import Column, Table
from paleoannot.lipd.keys import Node
from paleoannot.vocabulary import Vocabulary, load_vocabulary

__all__ = [
    "ColumnProfile",
    "Entry",
    "Matrix",
    "TableProfile",
    "entry_of",
    "profile_of",
    "read_table",
    "table_profile",
]


@dataclass
class TableProfile:
    columns: list[ColumnProfile]
    archive: str = ""
    is_chron: bool = False
    depths: tuple[int, ...] = ()  # Places, the best claim to be the axis first.
    times: tuple[int, ...] = ()
    matrices: tuple[Matrix, ...] = ()
    is_analysis: bool = False

    def errors_of(self, place: int) -> list[ColumnProfile]:
        return [column for column in self.columns if column.error_of == place]


def read_table(
    entries: Sequence[Entry],
    archive: str = "",
    is_chron: bool = False,
    elsewhere: Sequence[ColumnProfile] = (),
) -> TableProfile:
    """`archive` is an archiveType term. For a chronology, `elsewhere` are the axes of the measurements."""
    setting = Setting(archive, is_chron, is_analysis(entry.header for entry in entries))
    vocabulary = load_vocabulary()
    columns = [copy(_read_column(entry, setting, vocabulary)) for entry in entries]
    units = TableUnits(columns, elsewhere)
    for place, column in enumerate(columns):
        column.place, column.table_units = place, units
    matrices = find_matrices(columns, setting)
    link_errors(columns, setting)
    depths, times = (
        tuple(column.place for column in sorted((c for c in columns if c.role == role), key=_claim))
        for role in ("depth", "time")
    )
    return TableProfile(columns, archive, is_chron, depths, times, matrices, setting.is_analysis)


@lru_cache(maxsize=8192)
def _read_column(entry: Entry, setting: Setting, _vocabulary: Vocabulary) -> ColumnProfile:
    return read_column(entry, setting)


def _claim(column: ColumnProfile) -> tuple[bool, ...]:
    name = column.entry.name or column.name
    is_qualified = column.header.fit != "exact" or bool(column.facts)
    return not column.shape.has_numbers, name not in ("depth", "age", "year"), is_qualified


class _Kept(NamedTuple):
    revision: int
    raws: list[Node]
    elsewhere: list[ColumnProfile]
    profile: TableProfile


_kept: WeakKeyDictionary[Table, _Kept] = WeakKeyDictionary()


def table_profile(table: Table) -> TableProfile:
    """Read once, and again only after an edit to something that it reads."""
    dataset, kept = table.dataset, _kept.get(table)
    if kept and kept.revision == dataset.revision and len(kept.raws) == len(table.columns):
        return kept.profile
    before = list(zip(kept.raws, kept.profile.columns, strict=True)) if kept else []
    raws, entries = [], []
    for place, column in enumerate(table.columns):
        is_same = place < len(before) and before[place][0] == column.raw
        raws.append(before[place][0] if is_same else dict(column.raw))
        entries.append(before[place][1].entry if is_same else entry_of(column))
    measured = [table_profile(each) for each in dataset.tables[:4] if table.is_chron and not each.is_chron]
    elsewhere = [each.columns[place] for each in measured for place in (*each.depths[:2], *each.times[:2])]
    archive = archive_of(dataset)
    is_same = entries == [read.entry for _, read in before]
    if kept and is_same and (archive, elsewhere) == (kept.profile.archive, kept.elsewhere):
        profile = kept.profile
    else:
        profile = read_table(entries, archive, table.is_chron, elsewhere)
    _kept[table] = _Kept(dataset.revision, raws, elsewhere, profile)
    return profile


def profile_of(column: Column) -> ColumnProfile:
    columns = column.table.columns
    is_in_place = column.position <= len(columns) and columns[column.position - 1] is column
    return table_profile(column.table).columns[column.position - 1 if is_in_place else columns.index(column)]
