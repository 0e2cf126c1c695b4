"""Why an edit may not be made: it would give the file a fault it did not have."""

from paleoannot import names
from paleoannot.curation.edits import INTERPRETATION, Edit, current_value
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import as_text, interpretation_keys
from paleoannot.text import printable
from paleoannot.vocabulary import is_marker

NUMERIC_NAMES = ("depth", "age", "year")
_REQUIRED = (names.ARCHIVE, names.NAME, "TSid", "datasetId", "dataSetName", "createdBy")
_STRUCTURAL = ("number", "column", "values", "paleodata", "chrondata", "geo", "pub", "changelog")


def objection(target: Dataset | Column, edit: Edit) -> str:
    """The reason to refuse the edit, or nothing."""
    if edit.field.lower() in _STRUCTURAL or (edit.field == INTERPRETATION and edit.value):
        return f"{edit.field} is part of the file's structure, and cannot be set to text"
    if edit.interpretation < 0:
        return "interpretations are counted from the first"
    current = current_value(target, edit.field, edit.interpretation)
    if edit.was not in (None, current) and current != edit.value:
        return f"{edit.field} is now '{current}', no longer '{edit.was}'"
    if edit.value == current and edit.value:
        return ""
    if is_marker(edit.value) or edit.value != as_text(edit.value):
        return f"'{edit.value}' is a marker, not a value; clear the field instead"
    if printable(edit.value) != edit.value:
        return "the value holds a line break or another control character"
    if current and not edit.value and edit.field in _REQUIRED:
        return f"{edit.field} cannot be cleared: LiPD readers require it"
    return _column_objection(target, edit) if isinstance(target, Column) else ""


def _column_objection(column: Column, edit: Edit) -> str:
    if edit.field == names.NAME and edit.value.lower() in NUMERIC_NAMES and column.text_count:
        return f"a column named {edit.value} must be numeric, and this one holds text"
    if edit.field == "TSid" and edit.value and column.dataset.tsid_counts[edit.value]:
        return f"another column already has the TSid {edit.value}"
    if edit.field in names.INTERPRETATION_FIELDS and edit.value:
        count = len(column.interpretations)
        if edit.interpretation > count:
            return f"the column has no interpretation {edit.interpretation} to add one after"
        held = [column.raw[key] for key in interpretation_keys(column.raw) if key.lower() == "interpretation"]
        if edit.interpretation == count and any(as_text(v) and not isinstance(v, (dict, list)) for v in held):
            return "its interpretation is damaged (bare text), and is kept as it is"
    return ""
