"""A data set with edits on it. Every change to a file goes through `apply` and then `save`."""

import json
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from paleoannot import names
from paleoannot.atomic import replacing
from paleoannot.editing import directions
from paleoannot.editing.as_read import AsRead, Mark
from paleoannot.editing.comparing import changes_in
from paleoannot.editing.edits import Edit, RefusedEditError, refusal, standard_form, typed_value
from paleoannot.editing.guards import objection
from paleoannot.editing.links import Links
from paleoannot.editing.placing import Placing
from paleoannot.editing.table_edits import TableEdits
from paleoannot.editing.tables import TABLES
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import Change, with_entry
from paleoannot.lipd.keys import text_of
from paleoannot.lipd.places import node_at
from paleoannot.lipd.pruning import as_saved
from paleoannot.locations import vocab_table
from paleoannot.schema.address import Address
from paleoannot.schema.values import NoValue, Value
from paleoannot.settings import load_settings
from paleoannot.vocabulary import load_vocabulary


@dataclass(frozen=True)
class Saved:
    path: Path
    changes: list[Change]
    warnings: list[str]  # Each names the file; show them all.
    name: str = ""  # The data set's.
    edits: tuple[Edit, ...] = ()


class Draft:
    def __init__(self, dataset: Dataset, edits: Iterable[Edit] = ()) -> None:
        self.dataset = dataset
        self._as_read = AsRead()
        self._tables = TableEdits(dataset, self._as_read)
        self.reset(edits)

    def reset(self, edits: Iterable[Edit] = ()) -> None:
        """Go back to the file as read, then make `edits`. Those that do not fit go to `refused`."""
        self._as_read.restore()
        self._tables.reset()
        self.dataset.revision += 1
        vars(self.dataset).pop("tsid_counts", None)
        vars(self).pop("_links", None)
        self._scoped: set[int] = set()  # Interpretations whose scope follows their variable, by identity.
        self._directions_are_words = False
        self.edits: list[Edit] = []
        self.refused: list[str] = []
        for edit in edits:
            try:
                self.apply(edit)
            except RefusedEditError as error:
                self.refused.append(str(error))

    def apply(self, edit: Edit) -> None:
        """Make the edit, or raise RefusedEditError and change nothing."""
        if edit.address == TABLES:
            self._tables.apply(edit)
            vars(self).pop("_links", None)
        else:
            self._apply_to_field(edit)
        self.dataset.revision += 1
        self.edits.append(edit)

    def _apply_to_field(self, edit: Edit) -> None:
        target = self._target(edit)
        checked = self._checked(target, edit)
        address = edit.address
        if edit.kind == "kept":
            self._placing(target).keep(address, edit.text)
        elif edit.data:
            self._placing(target).copy(address, json.loads(edit.data), _mark_of(edit))
            vars(self).pop("_links", None)
        elif not address.is_whole_item:
            self._set(target, checked)
        elif isinstance(edit.value, int):
            self._placing(target).move(address.field, address.item, edit.value)
        else:
            self._placing(target).remove(address.field, address.item)
        for field, value in edit.adds:
            item = address.item if field.startswith("interpretation.") else 0
            added = Edit(Address(address.column, field, item), value, edit.kind)
            if not target.answer(field, item) and not objection(target, added):
                self._set(target, added)

    def changes(self) -> list[Change]:
        """Every difference from the file, so that a review shows all that a save writes."""
        return [*self._tables.changes(), *changes_in(self.dataset, self._as_read)]

    def save(self, target: Path | None = None) -> Saved:
        """Write to `target`, or in place. With no changes the file is untouched and a target is its copy."""
        from paleoannot.lipd.bag import Bag
        from paleoannot.lipd.writer import is_same_file, write

        path = self.dataset.path
        target, changes = target or path, self.changes()
        if not changes:
            if not is_same_file(target, path):
                with replacing(target, like=path) as stream:
                    stream.write(self.dataset.archive.data)
            return Saved(target, [], self.refused)
        faults = Bag(self.dataset.archive).verify().damage()
        metadata, members = as_saved(self.dataset)
        write(self.dataset, with_entry(metadata, changes, load_settings().curator, faults), target, members)
        warnings = [f"{path}: before this save, {fault}; the changelog records that" for fault in faults]
        return Saved(target, changes, self.refused + warnings, self.dataset.name, tuple(self.edits))

    def _target(self, edit: Edit) -> Dataset | Column:
        if not edit.column:
            return self.dataset
        column = self.dataset.by_position.get(edit.column)
        known_as = ("", column.tsid, column.header, *self._read_as(column)) if column else ()
        if column is None or column.is_removed or edit.anchor not in known_as:
            raise refusal(self.dataset, f"column {edit.column} is no longer {edit.anchor or 'there'}")
        return column

    def _read_as(self, column: Column) -> tuple[str, ...]:
        before = self._as_read.before(column.raw)
        return text_of(before, names.NAME), text_of(before, "TSid")

    def _checked(self, target: Dataset | Column, edit: Edit) -> Edit:
        """The edit with its value in the field's type."""
        is_as_given = edit.kind == "kept" or edit.data
        value = edit.value if is_as_given else typed_value(target, edit.address, edit.value)
        reason = ""
        if edit.field in ("pub.type", "pub.citeKey") and not edit.was:  # It may only have followed the rest.
            edit = replace(edit, was=None)
        if isinstance(target, Column) and not is_as_given:
            # These two can change with another column's edit, which is not the file moving on.
            if edit.field == names.SOURCE and edit.was == text_of(
                self._as_read.before(target.raw), edit.field
            ):
                edit = replace(edit, was=None)
            if edit.field == names.DIRECTION:
                if edit.was and directions.in_words(edit.was) == target.get(edit.field, edit.address.item):
                    edit = replace(edit, was=None)
                if value and not isinstance(value, NoValue):
                    value = directions.in_words(str(value))
                    node = node_at(target.raw, "interpretation", edit.address.item)
                    reason = directions.clash(self._unworded_columns(), node, value)
        edit = replace(edit, value=value)
        if reason := objection(target, edit) or reason:
            raise refusal(target, reason)
        return edit

    def _unworded_columns(self) -> list[Column]:
        return [] if self._directions_are_words else self.dataset.columns

    def _placing(self, target: Dataset | Column) -> Placing:
        if isinstance(target, Dataset):
            return Placing(self._as_read, target.metadata, [target.metadata])
        return Placing(self._as_read, target.raw, (column.raw for column in self.dataset.columns))

    def _set(self, target: Dataset | Column, edit: Edit) -> None:
        """Write the value, and what follows from it."""
        address, value = edit.address, edit.value
        mark = _mark_of(edit)
        if isinstance(target, Dataset):
            self._placing(target).put(address, value, mark)
            return
        had_variable = edit.field == names.VARIABLE and bool(target.get(names.VARIABLE, address.item))
        is_rename = edit.field in (names.NAME, "TSid")
        with self._links.carried(target, edit.text) if is_rename else nullcontext():
            if edit.field == "TSid":
                self.dataset.tsid_counts.subtract([target.tsid])
                self.dataset.tsid_counts.update([edit.text])
            self._placing(target).put(address, value, mark)
        if edit.field == names.SOURCE:
            self._links.note(target)
        elif edit.field == names.PROXY:
            self._follow(target, Address(target.id, "proxyGeneral"), self._proxy_general(target))
        elif edit.field == names.VARIABLE:
            self._give_scope(target, address.item, had_variable, mark)
        elif edit.field == names.SCOPE:
            self._scoped.discard(id(node_at(target.raw, "interpretation", address.item)))
        elif edit.field == names.DIRECTION and target.get(edit.field, address.item):
            directions.respell_numeric([target, *self._unworded_columns()], self._as_read)
            self._directions_are_words = True

    def _follow(self, column: Column, address: Address, value: Value, mark: Mark | None = None) -> None:
        self._placing(column).put(address, value, mark)

    @cached_property
    def _links(self) -> Links:
        return Links(self.dataset.columns, self._as_read)

    def _proxy_general(self, column: Column) -> str:
        def general(proxy: str) -> str:
            match = standard_form(names.PROXY, proxy)
            return load_vocabulary().proxy_general(match.term) if match else ""

        before = self._as_read.before(column.raw)
        old_proxy, written = text_of(before, names.PROXY), text_of(before, "proxyGeneral")
        old, new = general(old_proxy), general(column.get(names.PROXY))
        if column.get(names.PROXY) == old_proxy or (written and new == old):
            return written
        return written if not new and written != old else new  # It did not come from the proxy that has gone.

    def _give_scope(self, column: Column, item: int, had_variable: bool, mark: Mark) -> None:
        """LiPDverse's sheets leave out an interpretation that has no scope."""
        node = node_at(column.raw, "interpretation", item)
        if node is not None and not had_variable and not column.answer(names.SCOPE, item):
            self._scoped.add(id(node))
        if id(node) in self._scoped:
            scope = _scope_of(column.get(names.VARIABLE, item))
            self._follow(
                column, Address(column.id, names.SCOPE, item), scope, mark._replace(field=names.SCOPE)
            )


def _mark_of(edit: Edit) -> Mark:
    return Mark(edit.field, "bookkeeping" if edit.address.definition.bookkeeping else edit.kind)


def _scope_of(variable: str) -> str:
    if not (match := standard_form(names.VARIABLE, variable)):
        return ""
    return next((scope for scope, terms in vocab_table("scopes").items() if match.term in terms), "climate")
