"""Telling a table of dates from one of data."""

from paleoannot.columns.entry import Entry
from paleoannot.columns.profile import read_table
from paleoannot.columns.shape import shape_of
from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Table
from paleoannot.importing.words import NUMBER, TEXT, axis_of, kind_of, words
from paleoannot.tables.numbers import plain_number
from paleoannot.vocabulary.chronology import chronology_names

_MOST_DATES = 1_000
_MOST_COLUMNS = 40


def holds_dates(table: Table) -> bool:
    """It places ages, with their errors or their lab codes, and measures nothing but what dating needs."""
    area = table.cells
    if area.bottom - area.top > _MOST_DATES or area.right - area.left > _MOST_COLUMNS:
        return False
    headings = [heading_of(table, column) for column in range(area.left, area.right)]
    if "time" not in map(axis_of, headings):
        return False
    profile = read_table([*map(_entry, headings, table.grid.columns(area))], is_chron=True)
    names = {column.name for column in profile.columns}
    is_placed = bool(profile.depths) or not names.isdisjoint(("labID", "sampleID"))
    measured = [
        column.name or column.header.quantity
        for column in profile.columns
        if column.role == "quantity" and column.has_units and not column.is_empty
    ]
    has_error = any(map(profile.errors_of, profile.times))
    if names.isdisjoint(words("dating")):  # Any sample may have a lab code.
        return is_placed and has_error and not any(measured) and len(measured) <= ("labID" in names)
    known = {*chronology_names(), *words("beside_dates")}
    others = [name for name in measured if name not in known]
    return is_placed and not any(others) and len(others) <= 2 * (has_error or "labID" in names)


def _entry(heading: str, cells: list[str]) -> Entry:
    numbers = [plain_number(cell) or 0.0 for cell in cells if kind_of(cell) == NUMBER]
    return Entry(heading, shape=shape_of(numbers, [cell for cell in cells if kind_of(cell) == TEXT]))
