"""A data set with edits on it. Every change to a file goes through `apply` and then `save`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paleoannot import names
from paleoannot.atomic import replacing
from paleoannot.curation.edits import INTERPRETATION, Edit, RefusedEditError, standard_form
from paleoannot.curation.guards import objection
from paleoannot.curation.originals import set_value, written_form
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import Change, with_entry
from paleoannot.lipd.keys import Node, interpretation_keys, keys_for, listed, nodes, text_of
from paleoannot.settings import load_settings
from paleoannot.vocabulary import load_vocabulary


@dataclass(frozen=True)
class Saved:
    path: Path
    changes: list[Change]
    warnings: list[str]  # Each names the file; show them all.


class Draft:
    def __init__(self, dataset: Dataset, edits: Iterable[Edit] = ()) -> None:
        self.dataset = dataset
        # Each JSON object we have touched, by identity, with its entries as they were read.
        self._as_read: dict[int, tuple[Node, Node]] = {}
        self.reset(edits)

    def reset(self, edits: Iterable[Edit] = ()) -> None:
        """Go back to the file as read, then make `edits`. Those that do not fit go to `refused`."""
        for node, entries in self._as_read.values():
            node.clear()
            node.update(entries)
        self._as_read.clear()
        vars(self.dataset).pop("tsid_counts", None)
        self._added: set[int] = set()  # Interpretations that the file does not have, by identity.
        self._linked: dict[Column, None] = {}  # Columns whose source was chosen in this draft.
        self.edits: list[Edit] = []
        self.refused: list[str] = []
        for edit in edits:
            try:
                self.apply(edit)
            except RefusedEditError as error:
                self.refused.append(str(error))

    def apply(self, edit: Edit) -> None:
        """Make the edit, or raise RefusedEditError and change nothing."""
        target = self._target(edit)
        if reason := objection(target, edit):
            place = f"column {target.id} ({target.name}): " if isinstance(target, Column) else ""
            raise RefusedEditError(f"{self.dataset.path}: {place}{reason}")
        if isinstance(target, Dataset):
            self._set(target.metadata, edit.field, edit.value)
        elif edit.field == INTERPRETATION:
            self._remove_interpretation(target, edit.interpretation)
        else:
            self._set_field(target, edit.field, edit.value, edit.interpretation)
            for field, value in edit.adds:
                added = Edit(field, value, edit.column, edit.interpretation)
                if not target.get(field, edit.interpretation) and not objection(target, added):
                    self._set_field(target, field, value, edit.interpretation)
        self.edits.append(edit)

    def changes(self) -> list[Change]:
        """Every difference from the file, found by comparing, so that a review shows all a save writes."""
        root = self.dataset.metadata
        found = [Change("", "", "", *difference) for difference in _differences(self._before(root), root)]
        for column in self.dataset.columns:
            if id(column.raw) in self._as_read:
                old = self._flattened(column.raw, as_read=True)
                new = self._flattened(column.raw, as_read=False)
                found += [
                    Change(column.id, column.name, column.tsid, *each) for each in _differences(old, new)
                ]
        return found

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
        write(
            self.dataset, with_entry(self.dataset.metadata, changes, load_settings().curator, faults), target
        )
        warnings = [f"{path}: before this save, {fault}; the changelog records that" for fault in faults]
        return Saved(target, changes, self.refused + warnings)

    def _target(self, edit: Edit) -> Dataset | Column:
        if not edit.column:
            return self.dataset
        column = self.dataset.by_position.get(edit.column)
        if column is None or edit.anchor not in ("", column.tsid, column.header, self._name_as_read(column)):
            raise RefusedEditError(
                f"{self.dataset.path}: column {edit.column} is no longer {edit.anchor or 'there'}"
            )
        return column

    def _name_as_read(self, column: Column) -> str:
        return text_of(self._before(column.raw), names.NAME)

    def _before(self, node: Node) -> Node:
        return self._as_read[id(node)][1] if id(node) in self._as_read else node

    def _touch(self, node: Node) -> Node:
        return self._as_read.setdefault(id(node), (node, dict(node)))[1]

    def _set_field(self, column: Column, field: str, value: str, interpretation: int) -> None:
        self._touch(column.raw)
        if field in names.INTERPRETATION_FIELDS:
            self._set_in_interpretation(column, field.partition(".")[2], value, interpretation)
            return
        if field == names.NAME:
            self._follow_rename(column, value)
        elif field == names.SOURCE:
            self._linked[column] = None
        elif field == "TSid":
            self.dataset.tsid_counts.subtract([column.tsid])
            self.dataset.tsid_counts.update([value])
        self._set(column.raw, field, value)
        if field == names.PROXY:
            self._set_proxy_general(column)

    def _set(self, node: Node, name: str, value: str) -> None:
        set_value(node, self._touch(node), name, value)

    def _set_proxy_general(self, column: Column) -> None:
        def general(proxy: str) -> str:
            match = standard_form(names.PROXY, proxy)
            return load_vocabulary().proxy_general(match.term) if match else ""

        before = self._before(column.raw)
        old_proxy, written = text_of(before, names.PROXY), text_of(before, "proxyGeneral")
        old, new = general(old_proxy), general(column.get(names.PROXY))
        if column.get(names.PROXY) == old_proxy or (written and new == old):
            new = written
        elif not new and written != old:
            new = written  # It did not come from the proxy that has gone.
        self._set(column.raw, "proxyGeneral", new)

    def _follow_rename(self, source: Column, name: str) -> None:
        """Links made in this draft name their source as it will be saved."""
        old_name = source.name
        for inferred in self._linked:
            if inferred.get(names.SOURCE) == old_name and inferred.source is source:
                self._set(inferred.raw, names.SOURCE, name)

    def _set_in_interpretation(self, column: Column, name: str, value: str, index: int) -> None:
        if index >= len(column.interpretations):
            if not value:
                return
            key = next(iter(keys_for(column.raw, INTERPRETATION)), INTERPRETATION)
            node: Node = {}
            column.raw[key] = [*listed(column.raw.get(key)), node]
            self._added.add(id(node))
        else:
            node = column.interpretations[index]
        self._set(node, name, value)
        if not node and id(node) in self._added and index == len(column.interpretations) - 1:
            self._remove_interpretation(column, index)

    def _remove_interpretation(self, column: Column, index: int) -> None:
        before = self._touch(column.raw)
        for doomed in column.interpretations[index : index + 1]:
            for key in interpretation_keys(column.raw):
                kept = [item for item in listed(column.raw[key]) if item is not doomed]
                if len(kept) == len(listed(column.raw[key])):
                    continue
                as_read = listed(before.get(key))
                if key in before and [*map(id, kept)] == [*map(id, as_read)]:
                    column.raw[key] = before[key]
                elif kept:
                    column.raw[key] = kept
                else:
                    del column.raw[key]

    def _flattened(self, column: Node, as_read: bool) -> dict[str, Any]:
        entries = self._before(column) if as_read else column
        keys = interpretation_keys(entries)
        flat = {key: value for key, value in entries.items() if key not in keys}
        for number, node in enumerate((node for key in keys for node in nodes(entries[key])), 1):
            inner = self._before(node) if as_read else node
            flat |= {f"interpretation{number}_{key}": value for key, value in inner.items()}
        return flat


def _differences(old: Node, new: Node) -> list[tuple[str, str, str]]:
    pairs = ((key, old.get(key), new.get(key)) for key in old | new)
    shown = ((key, written_form(a), written_form(b)) for key, a, b in pairs if a is not b and a != b)
    return [difference for difference in shown if difference[1] or difference[2]]
