"""Putting a value at its address in the metadata, and adding, removing and moving the items of lists."""

from collections.abc import Iterable
from typing import Any

from paleoannot import names
from paleoannot.editing.as_read import AsRead, Mark
from paleoannot.editing.cite_keys import follow_publication
from paleoannot.editing.values import set_value
from paleoannot.lipd.compilations import split_names, with_compilations
from paleoannot.lipd.keys import Node, as_number, as_text, keys_for, listed, text_of, value_of
from paleoannot.lipd.places import (
    AXES,
    NO_VALUE_KEYS,
    doi_identifiers,
    is_kept_at,
    items_of,
    kept_place,
    keys_of,
    names_in,
    no_value_places,
    node_at,
)
from paleoannot.schema.address import Address
from paleoannot.schema.fields import Field
from paleoannot.schema.values import NoValue, Value


class Placing:
    """Changes to `top`, which is the root object or a column's. `peers` are the file's others of its kind."""

    def __init__(self, as_read: AsRead, top: Node, peers: Iterable[Node]) -> None:
        self.as_read, self.top, self.peers = as_read, top, peers
        as_read.touch(top)

    def put(self, address: Address, value: Value, mark: Mark | None) -> None:
        field, answer = address.definition, value if isinstance(value, NoValue) else None
        value = "" if answer else value
        node = node_at(self.top, field.owner, address.item)
        had_entries = bool(node)
        if node is None and value != "":
            node = self._add(self.top, field.owner)
        if node is not None:
            self.as_read.touch(node)
            was = dict(node)
            if field.owner == "geo":
                self._put_in_site(node, field, value, mark)
            elif field.key == names.COMPILATIONS:
                self._put_compilations(split_names(str(value)), mark)
            elif field.type != "doi" or not self._put_as_identifier(node, str(value), mark):
                self._put(node, field, value, mark)
            if (
                field.owner == "pub"
                and field.key not in ("type", "citeKey")
                and not self.as_read.before(node)
            ):
                follow_publication(node, was)
        self._note_no_value(address, answer, mark)
        holder, key = kept_place(self.top, address)
        if key in holder and not is_kept_at(self.top, address.field, address.item, address.column):
            del holder[key]
        if node is not self.top and had_entries:
            self._drop_if_empty(field.owner)

    def copy(self, address: Address, value: Any, mark: Mark) -> None:
        field = address.definition
        node = node_at(self.top, field.owner, address.item)
        if node is None and value is None:
            return
        node = self._add(self.top, field.owner) if node is None else node
        self.as_read.touch(node)
        if field.owner == "geo" and not keys_for(node, field.key):
            self.as_read.touch(node := node_at(node, "properties") or node)
        keys = keys_for(node, field.key) or [field.written_as or field.key]
        for key in keys:
            if value is None:
                node.pop(key, None)
            else:
                node[key] = value
        self._mark(node, keys, mark)

    def keep(self, address: Address, text: str) -> None:
        node, key = kept_place(self.top, address)
        self.as_read.touch(node)
        node[key] = text
        self._mark(node, [key], Mark(address.field, "kept"))

    def _drop_if_empty(self, owner: str) -> None:
        """Only the last item goes, so that the others keep their numbers."""
        items = items_of(self.top, owner)
        if items and items[-1] in self.as_read and items[-1] in ({}, {"geometry": _point([])}):
            self.remove(owner, len(items) - 1)

    def remove(self, owner: str, index: int) -> None:
        doomed = node_at(self.top, owner, index)
        for key in keys_of(self.top, owner):
            self._set_list(
                key, [each for each in listed(self.top[key]) if each is not doomed or doomed is None]
            )

    def move(self, owner: str, index: int, to: int) -> None:
        items = items_of(self.top, owner)
        places, moved = set(map(id, items)), items.pop(index)
        order = iter([*items[:to], moved, *items[to:]])
        for key in keys_of(self.top, owner):
            self._set_list(
                key, [next(order) if id(each) in places else each for each in listed(self.top[key])]
            )

    def _set_list(self, key: str, items: list[Any]) -> None:
        before = self.as_read.before(self.top)
        if [*map(id, items)] == [*map(id, listed(self.top[key]))]:
            return
        if key in before and [*map(id, items)] == [*map(id, listed(before[key]))]:
            self.top[key] = before[key]
        elif items or (key in before and key.lower() == "pub"):  # Some readers fail without the key.
            self.top[key] = items
        else:
            del self.top[key]

    def _add(self, parent: Node, owner: str) -> Node:
        key = next(iter(keys_for(parent, owner)), owner)
        node: Node = {}
        self.as_read.touch(node)
        is_list = owner in ("pub", "funding", "interpretation")
        parent[key] = [*listed(parent.get(key)), node] if is_list else node
        if owner == "geo":  # pylipd fails on a site with no geometry.
            self._add(node, "geometry").update(_point([]))
        return node

    def _put(self, node: Node, field: Field, value: Value, mark: Mark | None) -> None:
        new_key = "" if value == "" or field.vocabulary else self._spelling_in_use(field)
        self._mark(node, set_value(node, self.as_read.touch(node), field, value, new_key), mark)

    def _put_compilations(self, wanted: list[str], mark: Mark | None) -> None:
        """From the file's own entries, so that a compilation that is left and joined keeps its versions."""
        before = self.as_read.before(self.top)
        keys = {*keys_for(self.top, names.COMPILATIONS), *keys_for(before, names.COMPILATIONS)}
        changed = with_compilations(before, wanted)
        for key in sorted({*keys, *changed}):
            if changed.get(key) or (key in before and key not in changed):
                self.top[key] = changed.get(key) or before[key]
            else:
                self.top.pop(key, None)
        self._mark(self.top, changed, mark)

    def _mark(self, node: Node, keys: Iterable[str], mark: Mark | None) -> None:
        if mark:
            self.as_read.marks |= {(id(node), key): mark for key in keys}

    def _spelling_in_use(self, field: Field) -> str:
        others = (node for top in self.peers for node in items_of(top, field.owner))
        return next((key for node in others for key in keys_for(node, field.key)), field.written_as)

    def _put_as_identifier(self, publication: Node, doi: str, mark: Mark | None) -> bool:
        """True if `identifier` is the only place that the publication has for it."""
        found = doi_identifiers(publication)
        for identifier in found if doi else ():
            self.as_read.touch(identifier)
            if text_of(identifier, "id") != doi and "url" in identifier:
                identifier["url"] = f"https://doi.org/{doi}"
            identifier["id"] = doi
            self._mark(identifier, ["id"], mark)
        for key in keys_for(publication, "identifier") if found and not doi else ():
            publication[key] = [each for each in listed(publication[key]) if each not in found]
            self._mark(publication, [key], mark)
            if not publication[key]:
                del publication[key]
        return bool(found) and not keys_for(publication, "doi")

    def _put_in_site(self, geo: Node, field: Field, value: Value, mark: Mark | None) -> None:
        properties = node_at(geo, "properties")
        holders = [
            node for node in (geo, properties) if node and keys_for(self.as_read.before(node), field.key)
        ]
        # Where a site has properties, pylipd reads nothing beside them.
        usual = geo if properties is None or field.key in AXES else properties
        for node in holders or [usual]:
            self._put(node, field, value, mark)
        if field.key in AXES:
            self._put_in_point(geo, field.key, value, mark)

    def _put_in_point(self, geo: Node, axis: str, value: Value, mark: Mark | None) -> None:
        """A point needs a longitude and a latitude. Until both are known, they wait beside it."""
        geometry = node_at(geo, "geometry")
        point = listed(value_of(geometry or {}, "coordinates"))
        given = dict(zip(AXES, point, strict=False))
        waiting = [each for each in AXES if each in geo and not keys_for(self.as_read.before(geo), each)]
        given |= {each: geo[each] for each in waiting} | {axis: value}
        for each in AXES[:2]:
            if as_number(given.get(each)) is None and as_number(stated := value_of(geo, each)) is not None:
                given[each] = stated
        if len(point) < 2 and any(as_number(given.get(each)) is None for each in AXES[:2]):
            return
        if geometry is None:
            geometry = self._add(geo, "geometry")
            geometry.update(_point([]))
        self.as_read.touch(geometry)
        elevation = (
            [given["elevation"]] if as_text(given.get("elevation")) else point[2:] if axis != AXES[2] else []
        )
        key = next(iter(keys_for(geometry, "coordinates")), "coordinates")
        geometry[key] = [given["longitude"], given["latitude"], *elevation]
        for each in waiting:
            del geo[each]
            self._mark(geometry, [each], self.as_read.marks.get((id(geo), each)))
        self._mark(geometry, [axis], mark)

    def _note_no_value(self, address: Address, answer: NoValue | None, mark: Mark | None) -> None:
        for place, (node, name) in enumerate(no_value_places(self.top, address)):
            for each, key in NO_VALUE_KEYS.items():
                old = names_in(node, each)
                is_wanted = each is answer and place == 0
                if is_wanted == (name in old):
                    continue
                self.as_read.touch(node)
                node[key] = ", ".join([*old, name] if is_wanted else (n for n in old if n != name))
                self._mark(node, [key], mark)
                if not node[key]:
                    del node[key]


def _point(coordinates: list[Any]) -> Node:
    return {"type": "Point", "coordinates": coordinates}
