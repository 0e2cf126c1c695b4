"""Why an edit may not be made: it would give the file a fault it did not have."""

from paleoannot import names
from paleoannot.editing.edits import Edit, current_value
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import Node, as_text, keys_for, listed, value_of
from paleoannot.lipd.places import AXES, items_of, node_at
from paleoannot.schema.fields import LISTS, Field
from paleoannot.schema.values import no_value
from paleoannot.text import printable
from paleoannot.vocabulary import is_marker

_STRUCTURAL = (
    "number",
    "column",
    "values",
    "paleodata",
    "chrondata",
    "geo",
    "calibration",
    "physicalsample",
    "changelog",
)


def objection(target: Dataset | Column, edit: Edit) -> str:
    """The reason to refuse the edit, or nothing."""
    address, text = edit.address, edit.text
    top = target.raw if isinstance(target, Column) else target.metadata
    if edit.field.lower() in _STRUCTURAL or (
        address.is_whole_item and text and not isinstance(edit.value, int)
    ):
        return f"{edit.field} is part of the file's structure, and cannot be set to text"
    if address.item < 0:
        return "publications, grants and interpretations are counted from the first"
    current = current_value(target, edit.field, address.item)
    if edit.was not in (None, current) and current != text:
        return f"{address.name} is now '{current}', no longer '{edit.was}'"
    if edit.data:
        return _no_room(top, address.definition, address.item, edit.data == "null")
    if edit.kind == "kept":
        return "" if text and text == target.get(edit.field, address.item) else "it has no such text to keep"
    if address.is_whole_item:
        places = range(len(items_of(top, edit.field)))
        is_lost = text and not (address.item in places and edit.value in places)
        return f"{address.label} cannot be moved there" if is_lost else ""
    if text == current and text:
        return ""
    if is_marker(text) or text != as_text(text):
        return f"'{text}' is a marker, not a value; clear the field instead"
    if printable(text) != text:
        return "the value holds a line break or another control character"
    field, is_cleared = address.definition, not text or bool(no_value(text))
    if is_cleared and field.required and current and not no_value(current):
        return f"{address.name} cannot be cleared: LiPD readers require it"
    if text and (reason := _no_room(top, field, address.item, is_cleared)):
        return reason
    return _column_objection(target, edit) if isinstance(target, Column) else ""


def _no_room(top: Node, field: Field, item: int, is_cleared: bool) -> str:
    items = items_of(top, field.owner)
    if item > len(items) or (item and field.owner not in LISTS):
        return f"there is no {LISTS.get(field.owner, field.owner)} {item} to add one after"
    held = [top[key] for key in keys_for(top, field.owner)] if item == len(items) and not is_cleared else []
    if any(
        as_text(value) and not (isinstance(value, (dict, list)) and field.owner in LISTS) for value in held
    ):
        return f"its {LISTS.get(field.owner, field.owner)} is damaged (bare text), and is kept as it is"
    if field.owner == "geo" and field.key in AXES and items:
        point = listed(value_of(node_at(items[0], "geometry") or {}, "coordinates"))
        if len(point) > len(AXES) or any(isinstance(each, list) for each in point):
            return "the site is an area or a line, and only a point can be edited"
    return ""


def _column_objection(column: Column, edit: Edit) -> str:
    text = edit.text
    if edit.field == names.NAME and text.lower() in names.AXIS_NAMES and column.text_count:
        return f"a column named {text} must be numeric, and this one holds text"
    if edit.field == "TSid" and text and column.dataset.tsid_counts[text]:
        return f"another column already has the TSid {text}"
    if (
        edit.field == names.SOURCE
        and text
        and text in (column.name, column.tsid)
        and not column.find_source(text)
    ):
        return "a column cannot be inferred from itself"
    return ""
