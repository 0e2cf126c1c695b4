"""What differs between two files, or two folders."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot.compilation.comparing.columns import Partners
from paleoannot.compilation.comparing.files import files_at, pair_files
from paleoannot.compilation.comparing.models import pair_models
from paleoannot.compilation.comparing.statements import (
    Part,
    Target,
    owners_of,
    pair_parts,
    parts_of,
    shown,
    table_part,
)
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.editing.rows import (
    ChangedCell,
    cells_in_words,
    changed_cells,
    is_in_place,
    line_up,
    rows_in_words,
)
from paleoannot.editing.tables import removable
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset, read
from paleoannot.lipd.changelog import COLUMN, VALUES
from paleoannot.schema.address import Address
from paleoannot.workers import for_each_file

FILE, TABLE, MODEL, ROWS = "file", "table", "model", "rows"


class Difference(NamedTuple):
    file: Path  # The new one, if there is one; and so for the column.
    column: str
    name: str  # The column's, or a table's label.
    field: str
    old: str
    new: str
    cells: Sequence[ChangedCell] = ()

    @property
    def sentence(self) -> str:
        place = f"column {self.column} ({self.name}): " if self.column else self.name and f"{self.name}: "
        if self.field in (FILE, TABLE, MODEL, COLUMN):
            what = self.old or self.new if self.field in (TABLE, MODEL) else place.removesuffix(": ") or "it"
            return f"{what} is only in the {'old' if self.old else 'new'} copy"
        old, new = map(shown, (self.old, self.new))
        return f"{place}{self.field}: {old} → {new}"

    def to_json(self) -> dict[str, Any]:
        place = {"file": str(self.file), "column": self.column or None, "name": self.name or None}
        cells = {"cells": [cell._asdict() for cell in self.cells]} if self.cells else {}
        return place | {"field": self.field, "old": self.old, "new": self.new} | cells


def diff(
    old: Path, new: Path, pending: Mapping[Path, Sequence[Edit]] | None = None
) -> Iterator[Difference | PaleoannotError]:
    """A file that is compared with a folder is looked for there. `pending` edits count as made."""
    paired, errors = pair_files(files_at(old), files_at(new), not (old.is_dir() or new.is_dir()))
    yield from errors
    edits = pending or {}
    jobs = {now: (was, edits.get(now, ()), edits.get(was, ())) for was, now in sorted(paired.pairs.items())}
    for _, found in for_each_file(_diff_files, jobs):
        yield from [found] if isinstance(found, PaleoannotError) else found
    if new.is_dir() or not (old.is_dir() or errors):
        yield from (Difference(path, "", "", FILE, str(path), "") for path in paired.old)
    if old.is_dir() or not (new.is_dir() or errors):
        yield from (Difference(path, "", "", FILE, "", str(path)) for path in paired.new)
    if old.is_dir() != new.is_dir() and not paired.pairs and not errors:
        yield PaleoannotError(f"{new if old.is_dir() else old}: no file in that folder is a copy of it")


def _diff_files(
    new: Path, old: Path, new_edits: Sequence[Edit], old_edits: Sequence[Edit]
) -> list[Difference]:
    was, now = read(old), read(new)
    if was.archive.data == now.archive.data and not (old_edits or new_edits):
        return []
    return [*differences(Draft(was, old_edits).dataset, Draft(now, new_edits).dataset)]


def differences(old: Dataset, new: Dataset) -> Iterator[Difference]:
    partners, path = Partners(old, new), new.path
    for each in _of_fields(old, new):
        yield Difference(path, "", "", *each)
    for was, now in partners.tables.pairs.items():
        for each in _of_parts(table_part(was), table_part(now)):
            yield Difference(path, "", now.label, *each)
    for (was, now), pairs in partners.by_tables().items():
        rows = line_up(was, now, pairs)
        if not is_in_place(rows, was):
            yield Difference(path, "", now.label, ROWS, *rows_in_words(rows, was))
        for one, other in pairs:
            for each in _of_fields(one, other):
                yield Difference(path, other.id, other.name, *each)
            if cells := changed_cells(one, other, rows):
                yield Difference(path, other.id, other.name, VALUES, *cells_in_words(cells), cells)
    models = pair_models(old, new)
    for is_new, (tables, columns, own) in enumerate(
        [
            (partners.tables.old, partners.columns.old, models.old),
            (partners.tables.new, partners.columns.new, models.new),
        ]
    ):
        alone = [(c.id, c.name, COLUMN, c.name or c.id) for c in columns if c.table not in tables]
        alone += [
            ("", "", TABLE, f"{table.label}, with {_names(table.columns, columns)},")
            for table in tables
            if _names(table.columns, columns)
        ]
        alone += [("", "", MODEL, removable(dataset)[id]) for dataset, id in own]
        for column, name, field, text in alone:
            yield Difference(path, column, name, field, *(("", text) if is_new else (text, "")))


def _names(columns: list[Column], unpaired: Mapping[Column, None]) -> str:
    return ", ".join(column.name or column.id for column in columns if column in unpaired)


def _of_fields(old: Target, new: Target) -> Iterator[tuple[str, str, str]]:
    if isinstance(old, Column) and isinstance(new, Column) and old.raw == new.raw:
        return
    for owner in owners_of(old):
        paired = pair_parts(parts_of(old, owner), parts_of(new, owner))
        pairs = sorted(paired.pairs.items(), key=lambda pair: pair[1].item)
        for was, now in pairs:
            yield from _of_parts(was, now)
        if (order := [was.item + 1 for was, _ in pairs]) != sorted(order):
            yield f"{owner} order", ", ".join(map(str, sorted(order))), ", ".join(map(str, order))
        for was in paired.old:
            yield from _of_parts(was, Part(owner, was.item))
        for now in paired.new:
            yield from _of_parts(Part(owner, now.item), now)


def _of_parts(old: Part, new: Part) -> Iterator[tuple[str, str, str]]:
    was, now = old.forms, new.forms
    for name, each in (old.said | new.said).items():
        if was.get(name) != now.get(name):
            texts = [part.said[name].text if name in part.said else "" for part in (old, new)]
            yield Address("", each.field.name, new.item).name, texts[0], texts[1]
