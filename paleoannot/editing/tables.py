"""The edits that add, revise and remove tables, columns and age models. `table_edits.py` carries them out."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from paleoannot.editing.edits import Edit, refusal
from paleoannot.editing.links import sources_of
from paleoannot.editing.rows import Pairs, Rows
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.age_models import method_of
from paleoannot.lipd.create import csv_of
from paleoannot.lipd.new_tables import NewTable
from paleoannot.lipd.pruning import filenames_in
from paleoannot.schema.address import Address
from paleoannot.text import counted, first_few

TABLES = Address("", "tables")
AS_BYTES = "latin-1"  # It takes any bytes through JSON unchanged.
_NAMED = 6


class Removal(NamedTuple):
    edit: Edit
    label: str
    links: list[str]  # What leans on it, for a person to read.


def adding(tables: Sequence[NewTable], into: str = "") -> Edit:
    """`into` is the id of a section. Without one, they get sections of their own."""
    stored = [vars(table) | {"csv": table.csv.decode(AS_BYTES)} for table in tables]
    return _edit(f"add {counted(len(tables), 'table')}", "", add=stored, into=into)


def revising(
    table: Table, source: str, rows: Rows | None, taken: Pairs, added: Sequence[Column] = ()
) -> Edit:
    """Give columns the values of others, and add columns. `rows` is None where the rows stay as they are."""
    csv = csv_of(column.plain_cells() for column in (*(new for _, new in taken), *added))
    return _edit(
        f"revise {table.label}",
        rows_mark(table),
        revise=table.id,
        source=source,
        rows=rows,
        taken={old.id: old.anchor for old, _ in taken},
        added=[column.raw for column in added],
        csv=csv.decode(),
    )


def describing(table: Table, key: str, value: Any) -> Edit:
    """Set a key of the table itself. None removes it."""
    return _edit(f"{key} of {table.label}", table.filename, describe=table.id, key=key, to=value)


def removal(dataset: Dataset, id: str) -> Removal:
    """Of a column, a table or an age model. Raises RefusedEditError if there is none."""
    label, anchor, columns = part_at(dataset, id)
    return Removal(_edit(f"remove {label}", anchor, remove=id), label, [*_links(dataset, id, columns)])


def ids_to_remove(dataset: Dataset, tables: Iterable[str], columns: Iterable[str]) -> list[str]:
    """A table may also be given by its name, and a column by its TSid. Raises PaleoannotError."""
    ids, known = [dataset.column(each).id for each in columns], removable(dataset)
    for given in tables:
        named = [table.id for table in dataset.tables if given in (table.name, table.filename)]
        if given not in known and len(named) != 1:
            raise refusal(dataset, f"no one table is {given}; it has {', '.join(known.values())}")
        ids.append(given if given in known else named[0])
    return [id for id in dict.fromkeys(ids) if id.rpartition(".")[0] not in ids]


def removable(dataset: Dataset) -> dict[str, str]:
    """The label of each table and age model, by its id."""
    models = {id: _model_label(id, model) for id, model in dataset.models.items()}
    return {table.id: table.label for table in dataset.tables} | models


def part_at(dataset: Dataset, id: str) -> tuple[str, str, list[Column]]:
    """Its label, a text by which to know it again, and its columns."""
    if (column := dataset.by_position.get(id)) and not column.is_removed:
        return f"column {id} ({column.name})", column.anchor, [column]
    if table := next((each for each in dataset.tables if each.id == id), None):
        return table.label, table.filename, table.columns
    if model := dataset.models.get(id):
        return _model_label(id, model), ", ".join(filenames_in(model)), []
    raise refusal(dataset, f"it has no column, table or model {id}")


def rows_mark(table: Table) -> str:
    """It changes when the rows do."""
    cells = table.described[0].plain_cells() if table.described else []
    return hashlib.sha256("\n".join(cells).encode(errors="replace")).hexdigest()[:16]


def _edit(label: str, anchor: str, **data: Any) -> Edit:
    return Edit(TABLES, label, anchor=anchor, data=json.dumps(data))


def _model_label(id: str, model: dict[str, Any]) -> str:
    method = method_of(model)
    return f"{'age ' * id.startswith('c')}model {id}" + (f" ({method})" if method else "")


def _links(dataset: Dataset, id: str, doomed: list[Column]) -> Iterator[str]:
    from paleoannot.columns.profile import profile_of, table_profile

    for column in dataset.columns:
        if column not in doomed and (gone := [each for each in sources_of(column) if each in doomed]):
            yield f"{_named([column])} was inferred from {_named(gone)}, and loses that link"
    if members := [column for column in doomed if column.compilations]:
        compilations = dict.fromkeys(name for column in members for name in column.compilations)
        yield f"{_named(members)} was in {', '.join(compilations)}"
    if id in dataset.by_position:
        table, place = doomed[0].table, profile_of(doomed[0]).place
        profile = table_profile(table)
        if errors := [table.columns[each.place] for each in profile.errors_of(place)]:
            yield f"its error stays, as {_named(errors)}"
        for kind, axes in (("time", profile.times), ("depth", profile.depths)):
            if axes == (place,):
                yield f"it was the only {kind} axis of {table.label}"
    section = id.partition(".")[0] + "."
    others = {each: label for each, label in removable(dataset).items() if each.startswith(section)}
    for other, label in others.items() if id.startswith("c") else ():
        if other in dataset.models and id not in dataset.models:
            yield f"{label} was made from these dates, and stays"
        elif id in dataset.models and other not in dataset.models:
            yield f"its dates stay, as {label}"


def _named(columns: list[Column]) -> str:
    return first_few([f"{column.name} ({column.id})" for column in columns], _NAMED)
