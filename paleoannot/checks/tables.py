"""The sections and tables, and whether each CSV fits its description."""

from collections import Counter
from collections.abc import Iterator

from paleoannot.checks.rules import Fault, rule
from paleoannot.lipd import Dataset, Table
from paleoannot.lipd.keys import Node, keys_for, nodes, text_of
from paleoannot.text import counted

_SECTION_KEYS = ("measurementTable", "model")
_LOST = "take its CSV from a trusted copy, or remove the table"
_KEPT = "it is kept as it is, so rewrite it in the metadata"


def _sections(dataset: Dataset) -> Iterator[tuple[str, Node]]:
    for id, section in dataset.sections:
        if isinstance(section, dict):
            yield f"chronData {id[1:]}" if id.startswith("c") else f"paleoData {id}", section


def _csv_tables(dataset: Dataset) -> list[Table]:
    return [table for table in dataset.tables if table.filename and not table.problem]


def _is_inline(table: Table) -> bool:
    return bool(table.columns) and not table.filename and not table.problem


@rule("file", "structure.damaged-table", "error", "Tables that are bare text")
def _damaged_tables(dataset: Dataset) -> Iterator[Fault]:
    for id, entry in dataset.table_entries.items():
        if not isinstance(entry, dict):
            yield Fault(f"table {id} is not an object", advice=_KEPT)


@rule("file", "structure.damaged-column", "error", "Columns that are bare text")
def _damaged_columns(dataset: Dataset) -> Iterator[Fault]:
    for table in dataset.tables:
        for position, entry in enumerate(table.entries, 1):
            if not isinstance(entry, dict):
                yield Fault(f"column {table.id}.{position} is not an object", advice=_KEPT)


@rule("file", "structure.old-layout", "warning", "Tables in an older layout")
def _old_layout(dataset: Dataset) -> Iterator[Fault]:
    for name, section in _sections(dataset):
        if keys_for(section, "columns"):
            yield Fault(f"{name} is laid out as before LiPD 1.2", advice="put it in a measurementTable")
        elif others := [key for key in section if key not in _SECTION_KEYS]:
            yield Fault(
                f"{name} has {', '.join(others[:3])}",
                advice="move it in the metadata, as lipdR knows only measurementTable and model",
            )
    for table in dataset.tables:
        objects = [key for key, value in table.raw.items() if isinstance(value, dict)]
        if objects and not _is_inline(table):
            yield Fault(
                f"lipdR takes the object {objects[0]} on table {table.id} as a fault",
                advice="remove it in the metadata",
            )


@rule("file", "structure.too-few-columns", "warning", "Tables with fewer than two columns")
def _too_few_columns(dataset: Dataset) -> Iterator[Fault]:
    for table in dataset.tables:
        if len(table.entries) < 2 and table.width < 2:
            count = counted(len(table.entries), "column")
            yield Fault(
                f"table {table.id} has {count}", advice="lipdR wants two, so add a column or remove the table"
            )


@rule("file", "structure.inline-table", "warning", "Tables without a CSV")
def _inline_tables(dataset: Dataset) -> Iterator[Fault]:
    for table in filter(_is_inline, dataset.tables):
        yield Fault(f"table {table.id} has its values inline", advice="move them to a CSV")


@rule("file", "structure.repeated-number", "error", "Columns that claim the same values")
def _repeated_numbers(dataset: Dataset) -> Iterator[Fault]:
    for table in dataset.tables:
        claims = Counter(number for column in table.columns for number in set(column.csv_numbers))
        for column in table.columns if table.filename else ():
            if shared := [number for number in column.csv_numbers if claims[number] > 1]:
                advice = "correct `number` in the metadata"
                yield Fault(
                    f"another column also describes CSV column {shared[0]}", advice=advice, column=column.id
                )


@rule("file", "structure.unreadable-table", "error", "Tables whose values cannot be read")
def _unreadable_tables(dataset: Dataset) -> Iterator[Fault]:
    for id, model in dataset.models.items():
        for raw in (raw for value in model.values() for raw in nodes(value)):
            if (filename := text_of(raw, "filename")) and not dataset.has_csv(filename):
                yield Fault(f"model {id}: {filename} is not in the file", advice=_LOST)
    for table in dataset.tables:
        if table.problem:
            yield Fault(f"table {table.id}: {table.problem}", advice=_LOST)
        elif table.filename and not table.sheet.widths:
            yield Fault(f"table {table.id}: {table.filename} has no rows", advice=_LOST)


@rule("file", "structure.ragged-table", "error", "Tables with rows of unequal length")
def _ragged_tables(dataset: Dataset) -> Iterator[Fault]:
    for table in filter(_is_inline, dataset.tables):
        if len({len(column.cells()) for column in table.columns if "values" in column.raw}) > 1:
            yield Fault(f"table {table.id} has columns of unequal length", advice="pad them with NaN")
    for table in _csv_tables(dataset):
        if len(widths := table.sheet.widths) > 1:
            cells = f"{min(widths)} to {max(widths)} cells"
            yield Fault(f"rows of {table.filename} have {cells}", advice=f"give each row {table.width}")


@rule("file", "structure.csv-width", "error", "CSVs with more or fewer columns than described")
def _csv_widths(dataset: Dataset) -> Iterator[Fault]:
    for table in _csv_tables(dataset):
        if len(widths := table.sheet.widths) == 1 and table.width not in widths:
            yield (
                Fault(
                    f"{table.filename} has {counted(max(widths), 'column')} and table {table.id} "
                    f"describes {table.width}",
                    advice="correct the one that is wrong",
                )
            )


@rule("file", "structure.dialect", "warning", "Encodings and separators that other tools misread")
def _dialects(dataset: Dataset) -> Iterator[Fault]:
    if not dataset.encoding.startswith("utf-8") or dataset.text.startswith("\ufeff"):
        yield Fault(
            "pylipd cannot read this metadata's encoding", advice="save it as UTF-8 with no byte-order mark"
        )
    for table in _csv_tables(dataset):
        if table.sheet.delimiter != "," or table.sheet.heading_rows:
            yield Fault(
                f"other tools will misread {table.filename}", advice="save it with commas and no header row"
            )
