"""Each series' values against calendar years, as the index keeps them."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paleoannot.columns.age_depth import depth_of, depth_units, ensemble_of
from paleoannot.columns.roles import has_numbers
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import PRESENT, NoCalendarError, calendar_axis
from paleoannot.compilation.index import Part
from paleoannot.lipd import Column, Dataset, Table

Numbers = NDArray[np.float64]
_DECIMALS = 8  # Or 1950 - 1910.04 would end in a run of zeros and a 4.
_NINES = re.compile(r"-?9{2,}(\.9+|\.0)")
_CODE_DISTANCE = 20  # How many times the range of the other values a run of nines must lie beyond them.
_FEWEST_OTHERS = 10


class TableValues(NamedTuple):
    undated: str = ""  # Why its rows have no calendar years.
    ages: Numbers | None = None
    depths: Numbers | None = None
    depth_units: str = ""
    columns: dict[str, Numbers] = {}  # noqa: RUF012
    codes: dict[str, float] = {}  # noqa: RUF012  Undeclared ones, for missing values.


class Points(NamedTuple):
    """The rows that have both an age and a value, in the file's order."""

    rows: NDArray[np.intp]
    year: Numbers
    age: Numbers
    depth: Numbers
    value: Numbers
    depth_units: str


def values_of(dataset: Dataset) -> dict[str, TableValues]:
    return {table.id: _of_table(table) for table in dataset.tables}


VALUES = Part(values_of)


def _of_table(table: Table) -> TableValues:
    try:
        ages = np.array(calendar_axis(table).ages, float)
    except NoCalendarError as error:
        return TableValues(table.problem or str(error))
    depth = depth_of(table)
    columns = {column.id: np.asarray(column.number_buffer) for column in table.columns if has_numbers(column)}
    return TableValues(
        "",
        ages,
        np.asarray(depth.number_buffer) if depth else None,
        depth_units(depth) if depth else "",
        columns,
        {column.id: code for column in table.columns if (code := _code(column))},
    )


def _code(column: Column) -> float | None:
    """Such as 999999 among values near -300."""
    summary = summarize(column)
    for code in (end for end in (summary.low, summary.high) if end and _NINES.fullmatch(str(end))):
        values = np.asarray(column.number_buffer)
        others = np.unique(values[np.isfinite(values) & (values != code)])
        if len(others) >= _FEWEST_OTHERS and np.abs(others - code).min() > _CODE_DISTANCE * np.ptp(others):
            return code
    return None


def code_in(tables: dict[str, TableValues], column: str) -> float | None:
    return tables[_table_of(column)].codes.get(column)


def why_undated(tables: dict[str, TableValues], column: str) -> str:
    table = tables[_table_of(column)]
    return table.undated or ("" if len(_rows(table, column)) else "no row has both an age and a number")


def points_of(tables: dict[str, TableValues], column: str) -> Points:
    table = tables[_table_of(column)]
    assert table.ages is not None
    rows = _rows(table, column)
    ages, depths = table.ages[rows], np.full(len(rows), np.nan)
    if table.depths is not None:
        depths[rows < len(table.depths)] = table.depths[rows[rows < len(table.depths)]]
    years = np.round(PRESENT - ages, _DECIMALS)
    return Points(
        rows, years, np.round(ages, _DECIMALS), depths, table.columns[column][rows], table.depth_units
    )


def ensembles_of(dataset: Dataset, columns: list[str]) -> dict[str, Numbers | None]:
    """Ages BP for each row and member. The columns of one table share them."""
    one_of_each = {_table_of(column): dataset.column(column) for column in columns}
    by_table = {table: ensemble_of(column) for table, column in one_of_each.items()}
    return {column: by_table[_table_of(column)] for column in columns}


def _rows(table: TableValues, column: str) -> NDArray[np.intp]:
    values = table.columns.get(column)
    if values is None or table.ages is None:
        return np.empty(0, np.intp)
    size = min(len(values), len(table.ages))
    has_value = np.isfinite(values) & (values != table.codes.get(column, np.nan))
    return np.flatnonzero(has_value[:size] & np.isfinite(table.ages[:size]))


def _table_of(column: str) -> str:
    return column.rpartition(".")[0]
