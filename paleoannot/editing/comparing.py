"""What a save would write, found by comparing, so that a review can leave nothing out."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from paleoannot.editing.as_read import AsRead, Mark
from paleoannot.editing.values import written_form
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import Change
from paleoannot.lipd.keys import Node, as_text, keys_for, listed, nodes
from paleoannot.lipd.places import AXES, items_of, keys_of
from paleoannot.schema.address import Address
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, LISTS, fields_of

# The objects within an owner whose keys count as its own.
_WITHIN = {"dataset": DATASET_OWNERS[1:], "column": COLUMN_OWNERS[1:], "geo": ("geometry", "properties")}


class _Difference(NamedTuple):
    key: str
    old: str
    new: str
    mark: Mark | None
    item: int


def changes_in(dataset: Dataset, as_read: AsRead) -> list[Change]:
    targets: list[tuple[Node, Column | None]] = [
        (dataset.metadata, None),
        *((c.raw, c) for c in dataset.columns),
    ]
    found = []
    for top, column in targets:
        if top in as_read:
            place = (column.id, column.name, column.tsid) if column else ("", "", "")
            for each in _compare(as_read, top, as_read.before(top), top, "column" if column else "dataset"):
                address = Address(place[0], each.mark.field, each.item) if each.mark else None
                kind = each.mark.kind if each.mark else "bookkeeping"
                found.append(Change(*place, each.key, each.old, each.new, kind, address))
    return found


def _compare(
    as_read: AsRead, node: Node, old: Node, new: Node, owner: str, prefix: str = "", item: int = 0
) -> Iterator[_Difference]:
    """`old` and `new` are the entries of `node`. One is empty if it was added or removed."""
    inner = _WITHIN.get(owner, ())
    nested = {key for each in inner for side in (old, new) for key in keys_of(side, each)}
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if owner == "dataset" and key in _section_keys(new):  # Edits of tables give their own account.
            continue
        if key in nested:
            before, after = _without_objects(before), _without_objects(after)
        elif before is after:
            for child in (child for child in nodes(after) if child in as_read):
                yield from _compare(
                    as_read, child, as_read.before(child), child, key, f"{prefix}{key}_", item
                )
        for name, was, now in _split(owner, key, before, after):
            if was != now and any(shown := _shown(was, now)):
                mark = as_read.marks.get((id(node), name)) or _removed(owner, name, bool(new))
                yield _Difference(prefix + name, *shown, mark, item)
    for each in inner:
        yield from _compare_items(as_read, items_of(old, each), items_of(new, each), each, prefix)


def _compare_items(
    as_read: AsRead, old: list[Node], new: list[Node], owner: str, prefix: str
) -> Iterator[_Difference]:
    """An item is known by its identity, and named by its place: a removed one, by the place it had."""

    def name(index: int) -> str:
        return prefix or (f"{owner}{index + 1}_" if owner in LISTS else f"{owner}_")

    old_places, staying = {id(node): index for index, node in enumerate(old)}, set(map(id, new))
    for index, node in enumerate(old):
        if id(node) not in staying:
            yield from _compare(as_read, node, as_read.before(node), {}, owner, name(index), index)
    for index, node in enumerate(new):
        if id(node) not in old_places or node in as_read:
            before = as_read.before(node) if id(node) in old_places else {}
            yield from _compare(as_read, node, before, node, owner, name(index), index)
    order = [old_places[id(node)] + 1 for node in new if id(node) in old_places]
    if order != sorted(order):
        was, now = (", ".join(map(str, each)) for each in (sorted(order), order))
        yield _Difference(f"{owner}_order", was, now, Mark(owner, "choice"), 0)


def _section_keys(root: Node) -> list[str]:
    return [*keys_for(root, "paleoData"), *keys_for(root, "chronData")]


def _without_objects(value: Any) -> list[Any]:
    return [each for each in listed(value) if not isinstance(each, dict)]


def _split(owner: str, key: str, old: Any, new: Any) -> list[tuple[str, Any, Any]]:
    if owner != "geometry" or key.lower() != "coordinates":
        return [(key, old, new)]
    return list(zip(AXES, [*listed(old), None, None, None], [*listed(new), None, None, None], strict=False))


def _shown(old: Any, new: Any) -> tuple[str, str]:
    """Where only the shape changes, as when an author becomes a list, the JSON shows it."""
    if as_text(old) and as_text(old) == as_text(new):
        return json.dumps(old, ensure_ascii=False), json.dumps(new, ensure_ascii=False)
    return written_form(old), written_form(new)


def _removed(owner: str, key: str, is_present: bool) -> Mark | None:
    """Removing an item takes back the claims that it made."""
    for field in [] if is_present else fields_of(owner):
        if key.lower() in map(str.lower, (field.key, *field.spellings)):
            return Mark(field.name, "choice")
    return None
