"""Where each field stands in the metadata. `top` is the root object or a column's."""

from typing import Any

from paleoannot.lipd.compilations import compilations_of
from paleoannot.lipd.keys import (
    Node,
    as_text,
    interpretation_keys,
    keys_for,
    listed,
    nodes,
    text_of,
    value_of,
)
from paleoannot.names import COMPILATIONS
from paleoannot.schema.address import Address, split_number
from paleoannot.schema.fields import LISTS, Field, field_or_plain
from paleoannot.schema.values import NoValue, value_text

AXES = ("longitude", "latitude", "elevation")  # In GeoJSON's order.
# Each holds the names of the fields that have this answer, parted by commas.
NO_VALUE_KEYS = {NoValue.NONE_APPLIES: "notApplicable", NoValue.NOT_KNOWN: "notKnown"}


def keys_of(top: Node, owner: str) -> list[str]:
    return interpretation_keys(top) if owner == "interpretation" else keys_for(top, owner)


def items_of(top: Node, owner: str) -> list[Node]:
    """The publications, grants or interpretations; or the one site or calibration."""
    if owner in ("dataset", "column"):
        return [top]
    return [node for key in keys_of(top, owner) for node in nodes(top[key])]


def node_at(top: Node, owner: str, item: int = 0) -> Node | None:
    items = items_of(top, owner)
    return items[item] if 0 <= item < len(items) else None


def doi_identifiers(publication: Node) -> list[Node]:
    """BibJSON's way to hold a DOI."""
    return [
        node for node in nodes(value_of(publication, "identifier")) if text_of(node, "type").lower() == "doi"
    ]


def corner(geo: Node) -> list[Any]:
    """The site's coordinates. Of a polygon, its first corner's."""
    point = listed(value_of(node_at(geo, "geometry") or {}, "coordinates"))
    while point and isinstance(point[0], list):
        point = point[0]
    return point


def raw_value(top: Node, field: Field, item: int = 0) -> Any:
    if (node := node_at(top, field.owner, item)) is None:
        return None
    if field.owner == "geo":
        return _site_value(node, field.key)
    value = value_of(node, field.key)
    if value is None and field.type == "doi":
        return next(filter(None, (value_of(each, "id") for each in doi_identifiers(node))), None)
    return value


def text_at(top: Node, name: str, item: int, on_column: bool) -> str:
    """A field by its public name, or any key of `top`. Empty if it is not set."""
    if name == COMPILATIONS:
        return "; ".join(compilations_of(top))
    if "." not in name and type(value := top.get(name)) is not bool:
        # Most of the reading of a folder comes through here.
        return value if type(value) is str and value.strip() and value != "_NaN_" else text_of(top, name)
    name, item = split_number(name, item)
    field = field_or_plain(name, on_column)
    value = raw_value(top, field, item)
    if field.type == "people":
        return "; ".join(filter(None, map(as_text, listed(value))))
    return value_text(value) if isinstance(value, bool) else as_text(value)


def no_value_places(top: Node, address: Address) -> list[tuple[Node, str]]:
    """Where "none applies" or "not known" may stand, and by what name. Inside an item, it moves with it."""
    field = address.definition
    item = node_at(top, field.owner, address.item) if field.owner in LISTS else None
    return [*([] if item is None else [(item, field.key)]), (top, address.name)]


def names_in(node: Node, answer: NoValue) -> list[str]:
    written = node.get(NO_VALUE_KEYS[answer])
    return [name.strip() for name in written.split(",") if name.strip()] if isinstance(written, str) else []


def answer_at(top: Node, name: str, item: int, column: str) -> str:
    """The field's text or, where it has none, any NoValue that was given for it."""
    if text := text_at(top, name, item, bool(column)):
        return text
    for node, listed_as in no_value_places(top, Address(column, *split_number(name, item))):
        for answer, key in NO_VALUE_KEYS.items():
            if key in node and listed_as in names_in(node, answer):
                return answer
    return ""


def kept_place(top: Node, address: Address) -> tuple[Node, str]:
    """Where the text that a person chose to keep is noted, under a key such as `keptUnits`."""
    node, name = no_value_places(top, address)[0]
    return node, "kept" + "".join(part[:1].upper() + part[1:] for part in name.split("."))


def is_kept_at(top: Node, name: str, item: int, column: str) -> bool:
    node, key = kept_place(top, Address(column, *split_number(name, item)))
    return key in node and text_of(node, key) == text_at(top, name, item, bool(column)) != ""


def _site_value(geo: Node, key: str) -> Any:
    point = corner(geo)[AXES.index(key) :][:1] if key in AXES else []
    found = (*point, value_of(geo, key), value_of(node_at(geo, "properties") or {}, key))
    # R writes an unknown elevation as NA.
    return next(
        (v for v in found if as_text(v) and not (key in AXES and str(v).lower() in ("na", "nan"))), None
    )
