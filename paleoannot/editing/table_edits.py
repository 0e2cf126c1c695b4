"""Carrying out the edits of `tables.py`, with their guards and their account for the changelog."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from statistics import fmean, median
from typing import Any

from paleoannot import names
from paleoannot.editing.as_read import AsRead
from paleoannot.editing.edits import Edit, refusal
from paleoannot.editing.links import cut_links
from paleoannot.editing.rows import Rows, cells_in_words, changed_cells, row_count, rows_in_words, values_of
from paleoannot.editing.tables import AS_BYTES, part_at, rows_mark
from paleoannot.editing.values import written_form
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.changelog import COLUMN, VALUES, Change
from paleoannot.lipd.create import csv_of
from paleoannot.lipd.csv_values import to_numbers
from paleoannot.lipd.keys import Node, keys_for, text_of, value_of
from paleoannot.lipd.new_tables import NewTable, add_tables, free_name
from paleoannot.lipd.pruning import filenames_in
from paleoannot.lipd.table import NO_VALUE
from paleoannot.text import counted

# What other programs work out from the values, and store beside them.
STATISTICS: dict[str, Callable[[list[float]], float] | None] = {
    "hasMinValue": min,
    "hasMaxValue": max,
    "hasMeanValue": fmean,
    "hasMedianValue": median,
    "hasResolution": None,
}


class TableEdits:
    def __init__(self, dataset: Dataset, as_read: AsRead) -> None:
        self._dataset, self._as_read = dataset, as_read
        self._before: tuple[dict[str, bytes], set[str]] | None = None
        self._changes: list[Change] = []

    def reset(self) -> None:
        """Call it once the metadata is as it was read."""
        if self._before:
            self._dataset.staged, self._dataset.removed = self._before
            self._dataset.find_tables()
        self._before, self._changes = None, []

    def changes(self) -> list[Change]:
        removed = self._dataset.removed
        return [each for each in self._changes if not (each.key == VALUES and each.column in removed)]

    def apply(self, edit: Edit) -> None:
        dataset = self._dataset
        before = self._before or ({**dataset.staged}, {*dataset.removed})
        match json.loads(edit.data or "null"):
            case {"add": list(tables), "into": str(into)}:
                self._add([NewTable(**each | {"csv": each["csv"].encode(AS_BYTES)}) for each in tables], into)
            case {
                "revise": str(id),
                "source": source,
                "rows": rows,
                "taken": taken,
                "added": added,
                "csv": text,
            }:
                cells = [[*column] for column in zip(*csv.reader(io.StringIO(text, newline="")), strict=True)]
                self._revise(self._table(id, edit.anchor, rows_mark), source, rows, taken, added, cells)
            case {"describe": str(id), "key": str(key), "to": value}:
                self._describe(self._table(id, edit.anchor, lambda table: table.filename), key, value)
            case {"remove": str(id)}:
                self._remove(id, edit.anchor)
            case _:
                raise refusal(dataset, "an edit of its tables is damaged")
        self._before = before
        dataset.find_tables()

    def _table(self, id: str, anchor: str, mark_of: Callable[[Table], str]) -> Table:
        table = next((each for each in self._dataset.tables if each.id == id), None)
        if table is None or mark_of(table) != anchor:
            raise refusal(self._dataset, f"table {id} has changed since that edit was made")
        return table

    def _add(self, tables: list[NewTable], into: str) -> None:
        self._refuse_known([column for table in tables for column in table.description.get("columns", ())])
        add_tables(self._dataset, tables, self._as_read.touch, into)
        self._changes += [table.change for table in tables]

    def _refuse_known(self, columns: list[Any]) -> None:
        for tsid in (text_of(column, "TSid") for column in columns if isinstance(column, dict)):
            if tsid and self._dataset.tsid_counts[tsid]:
                raise refusal(self._dataset, f"another column already has the TSid {tsid}")

    def _describe(self, table: Table, name: str, value: Any) -> None:
        old = written_form(value_of(table.raw, name))
        self._as_read.touch(table.raw)
        for key in keys_for(table.raw, name) or [name]:
            table.raw[key] = value
            if value is None:
                del table.raw[key]
        key = f"table{table.id}_{name}"
        self._changes.append(Change("", "", "", key, old, written_form(value)))

    def _remove(self, id: str, anchor: str) -> None:
        dataset = self._dataset
        label, known_as, doomed = part_at(dataset, id)
        column = dataset.by_position.get(id)
        if anchor not in (known_as, column and column.header):
            raise refusal(dataset, f"{id} is no longer {anchor}")
        if column:
            if len(column.table.columns) <= 2:
                raise refusal(column, f"a table needs two columns; remove all of table {column.table.id}")
            if problem := column.table.problem:
                raise refusal(column, f"its values cannot be taken out: {problem}")
            self._own_csv(column.table)
            self._changes.append(_column_change(column, COLUMN, _filled(column), ""))
        else:
            if [table.id for table in dataset.tables if not table.is_chron] == [id]:
                raise refusal(dataset, f"{label} is its only table of data, which LiPD readers require")
            held = ", ".join(column.name for column in doomed) or known_as
            self._changes.append(_section_change(id, f"{label}, with {held}" if held else label, ""))
        for other in dataset.columns if doomed else ():
            cut_links(other, doomed, self._as_read)
        dataset.removed.add(id)

    def _revise(
        self,
        old: Table,
        source: str,
        rows: Rows | None,
        taken: dict[str, str],
        added: list[Node],
        cells: list[list[str]],
    ) -> None:
        dataset = self._dataset
        if not isinstance(value_of(old.raw, "columns"), list) or any("values" in c.raw for c in old.columns):
            raise refusal(
                dataset, f"{old.label} keeps its values in the metadata, where they cannot be revised"
            )
        self._refuse_known(added)
        columns = old.csv_columns()
        if rows is not None:
            columns = [[NO_VALUE if row is None else each[row] for row in rows] for each in columns]
        for (id, anchor), new in zip(taken.items(), cells, strict=False):
            columns[self._revisable(id, anchor, new).csv_numbers[0] - 1] = new
        numbered = [
            {key: value for key, value in node.items() if key not in keys_for(node, "number")}
            | {"number": number}
            for number, node in enumerate(added, len(columns) + 1)
        ]
        self._own_csv(old)
        self._as_read.touch(old.raw)
        old.raw[keys_for(old.raw, "columns")[0]] = [*old.entries, *numbered]
        dataset.staged[old.filename] = csv_of([*columns, *cells[len(taken) :]])
        new_table = Table(dataset, old.id, old.raw)
        changes = [*self._compared(old, new_table, source, rows)]
        self._changes += changes
        changed = {change.column for change in changes if change.key == VALUES}
        for column in new_table.columns if changed or rows is not None else ():
            self._restate(column, rows is not None or column.id in changed)

    def _revisable(self, id: str, anchor: str, cells: list[str]) -> Column:
        column = self._dataset.by_position.get(id)
        if column is None or anchor not in (column.tsid, column.header):
            raise refusal(self._dataset, f"column {id} is no longer {anchor}")
        if any(
            other.csv_numbers == column.csv_numbers for other in column.table.columns if other is not column
        ):
            raise refusal(column, "another column describes the same values")
        if column.name.lower() in names.AXIS_NAMES and not column.text_count:
            numbers = to_numbers(cells)
            if None in numbers:
                text = cells[numbers.index(None)][:40]
                raise refusal(
                    column, f"a column named {column.name} must be numeric, and would hold '{text}'"
                )
        return column

    def _compared(self, old: Table, new: Table, source: str, rows: Rows | None) -> Iterator[Change]:
        was, now = rows_in_words(rows, old) if rows is not None else (counted(row_count(old), "row"),) * 2
        yield _section_change(old.id, f"{old.label}: {was}", f"{now}, from {source}")
        in_place: Rows = [*range(row_count(old))]
        for before, after in zip(old.columns, new.columns, strict=False):
            if cells := changed_cells(before, after, in_place if rows is None else rows):
                yield _column_change(after, VALUES, *cells_in_words(cells))
        for column in new.columns[len(old.columns) :]:
            yield _column_change(column, COLUMN, "", _filled(column))

    def _restate(self, column: Column, has_changed: bool) -> None:
        """Any change may be one of the time axis, and so of every column's resolution."""
        for name, statistic in STATISTICS.items():
            for key in keys_for(column.raw, name) if has_changed or not statistic else ():
                self._as_read.touch(column.raw)
                if statistic and (numbers := [number for number in column.numbers() if number == number]):
                    column.raw[key] = float(f"{statistic(numbers):.12g}")
                else:
                    del column.raw[key]

    def _own_csv(self, table: Table) -> None:
        """Another table that names the same CSV goes on having it as it is."""
        dataset, name = self._dataset, table.filename
        member = dataset.archive.find(name)
        sharing = [
            n
            for n in filenames_in(dataset.metadata)
            if n == name or (member and dataset.archive.find(n) == member)
        ]
        if len(sharing) > 1:
            own = free_name(dataset, name)
            dataset.staged[own] = dataset.csv(name)
            self._as_read.touch(table.raw)
            table.raw.update(dict.fromkeys(keys_for(table.raw, "filename"), own))


def _filled(column: Column) -> str:
    values = values_of(column)
    return counted(len(values) - values.count(None), "value")


def _column_change(column: Column, key: str, old: str, new: str) -> Change:
    return Change(column.id, column.name, column.tsid, key, old, new)


def _section_change(id: str, old: str, new: str) -> Change:
    return Change("", "", "", "chronData" if id.startswith("c") else "paleoData", old, new)
