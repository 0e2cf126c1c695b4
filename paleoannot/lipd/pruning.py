"""The metadata and CSVs to save, without the columns, tables and models that edits removed."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from paleoannot.lipd.create import csv_of
from paleoannot.lipd.dataset import Dataset
from paleoannot.lipd.keys import Node, as_number, keys_for, listed, nodes, text_of, value_of
from paleoannot.lipd.table import Table

Replacements = dict[int, Node | None]  # For objects by their identity: entries to change, or None to go.


def as_saved(dataset: Dataset) -> tuple[Node, dict[str, bytes | None]]:
    """The data set itself stays as it is, since the save may fail."""
    csvs: dict[str, bytes | None] = {**dataset.staged}
    if not dataset.removed:
        return dataset.metadata, csvs
    replacements: Replacements = dict.fromkeys(map(id, _doomed(dataset)))
    for table in dataset.tables:
        if table.filename and len(table.columns) < len(table.described):
            csvs[table.filename] = _narrowed(table, replacements)
    metadata = _replaced(dataset.metadata, replacements)
    staying = {dataset.archive.find(name) or name for name in filenames_in(metadata)}
    unused = (
        name for name in filenames_in(dataset.metadata) if (dataset.archive.find(name) or name) not in staying
    )
    return metadata, csvs | dict.fromkeys(unused)


def filenames_in(value: Any) -> Iterator[str]:
    for node in nodes(value):
        if keys_for(node, "columns") and (name := text_of(node, "filename")):
            yield name
        else:
            yield from (name for child in node.values() for name in filenames_in(child))


def _doomed(dataset: Dataset) -> Iterator[Node]:
    for id, section in dataset.sections:
        if isinstance(section, dict):
            models = enumerate(nodes(value_of(section, "model")), 1)
            parts = {f"{id}.m{number}": model for number, model in models}
            parts |= {each: raw for each, raw in dataset.table_entries.items() if each.startswith(f"{id}.")}
            gone = [part for each, part in parts.items() if each in dataset.removed]
            yield from [section] if gone and len(gone) == len(parts) else gone
    yield from (dataset.by_position[id].raw for id in dataset.removed if id in dataset.by_position)


def _narrowed(table: Table, replacements: Replacements) -> bytes:
    """Its CSV without the removed columns, whose neighbours move up."""
    kept = {number for column in table.columns for number in column.csv_numbers}
    gone = sorted({number for column in table.described for number in column.csv_numbers} - kept)
    for column in table.columns:
        numbers = [number - bisect_left(gone, number) for number in column.csv_numbers]
        replacements[id(column.raw)] = {
            key: numbers if isinstance(column.raw[key], list) else numbers[0]
            for key in keys_for(column.raw, "number")
            if numbers != column.csv_numbers and as_number(next(iter(listed(column.raw[key])), None))
        }
    skipped = {*gone}
    return csv_of(cells for number, cells in enumerate(table.csv_columns(), 1) if number not in skipped)


def _replaced(value: Any, replacements: Replacements) -> Any:
    """A list goes with its last item."""

    def stays(each: Any) -> bool:
        return (
            any(map(stays, each))
            if each and isinstance(each, list)
            else replacements.get(id(each), {}) is not None
        )

    if isinstance(value, list):
        return [_replaced(each, replacements) for each in value if stays(each)]
    if isinstance(value, dict):
        entries = {key: _replaced(each, replacements) for key, each in value.items() if stays(each)}
        return entries | (replacements.get(id(value)) or {})
    return value
