"""A table from columns that a format has already read and named."""

from collections.abc import Sequence
from typing import NamedTuple

from paleoannot.importing.source import Facts, Sheet, Table
from paleoannot.tables.grid import Grid, Range


class Given(NamedTuple):
    heading: str  # As the source has it.
    facts: Facts  # With `variableName` where the format says what the column is.
    cells: Sequence[str]


def table_of(sheet: Sheet, columns: Sequence[Given], name: str = "", is_chron: bool = False) -> Table:
    """The columns become the sheet's cells, so that the preview shows what will be written."""
    rows = [[column.heading for column in columns], *map(list, zip(*(c.cells for c in columns), strict=True))]
    sheet.cells = Grid(rows, name)
    declared = {
        number: {**column.facts, "_short": column.facts.get("variableName", column.heading)}
        for number, column in enumerate(columns)
    }
    area = Range(1, 0, len(rows), len(columns))
    return Table(sheet, area, (0,), name, is_chron=is_chron, declared=declared)
