"""The sheet's headings, which are LiPDverse's. Every field has one, by rule."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.lipd import Column
from paleoannot.lipd.keys import interpretation_keys, nodes, text_of
from paleoannot.locations import vocab_table
from paleoannot.schema.fields import LISTS, Field, all_fields, fields_of, find_field

FILE, COLUMN, DATASET, TSID, STAMP = "file", "column", "dataSetName", "TSid", "exported"
KEYS = (FILE, COLUMN, DATASET, TSID)
DATASET_ID = "datasetId"
# Shown for the curator to go by, and never read back.
HEADER, RANGE, FINDINGS = "paleoData_variableNameOriginal", "values", "findings"
FIRST_YEAR, LAST_YEAR = "minYear", "maxYear"
EVIDENCE = (HEADER, RANGE, FIRST_YEAR, LAST_YEAR, FINDINGS)
MEMBERSHIP = "inThisCompilation"  # Yes or no, for a compilation that the command names.
SCOPES = ("climate", "isotope", "environment")

_NUMBERED = re.compile(rf"({'|'.join(SCOPES)}|)({'|'.join(LISTS)})([1-9]\d?|)(\D\w*)")


class Slot(NamedTuple):
    """An editable column of the sheet."""

    field: str
    on_column: bool = True
    item: int = 0
    scope: str = ""  # With a scope, `item` counts only the interpretations that have it.

    @classmethod
    def of(cls, field: Field, item: int = 0, scope: str = "") -> "Slot":
        return cls(field.name, field.on_column, item, scope)

    @property
    def definition(self) -> Field:
        field = find_field(self.field, self.on_column)
        assert field
        return field

    @property
    def heading(self) -> str:
        return _heading(self)

    def item_in(self, scopes: list[str]) -> int | None:
        """Its place among all of a column's interpretations, which have these scopes, if it is there."""
        if not self.scope:
            return self.item
        places = [place for place, scope in enumerate(scopes) if scope == self.scope]
        if not scopes and (self.scope, self.item) == (SCOPES[0], 0):
            return 0  # Where "none applies" stands for a column with no interpretation.
        return places[self.item] if self.item < len(places) else None

    def read(self, column: Column, scopes: list[str]) -> str:
        if (item := self.item_in(scopes)) is None:
            return ""
        return str((column if self.on_column else column.dataset).answer(self.field, item))


@lru_cache(maxsize=4096)
def _heading(slot: Slot) -> str:
    field = slot.definition
    if field.unique:  # Under its own name it says which row this is.
        return f"new{field.key[0].upper()}{field.key[1:]}"
    if field.owner == "dataset":
        return f"dataSet_{field.key}" if find_field(field.key, on_column=True) else field.key
    if field.owner not in LISTS:
        return f"{'paleoData' if field.owner == 'column' else field.owner}_{field.key}"
    owner = slot.scope + field.owner.capitalize() if slot.scope else field.owner
    return f"{owner}{slot.item + 1}_{field.key}"


def scopes_of(column: Column) -> list[str]:
    """Of each interpretation; empty where it has none of LiPDverse's. In LiPD 1.2 its key gave the scope."""
    stated = (
        text_of(node, "scope").strip().lower() or key.lower().removesuffix(names.INTERPRETATION)
        for key in interpretation_keys(column.raw)
        for node in nodes(column.raw[key])
    )
    return [scope if scope in SCOPES else "" for scope in stated]


def exported_as(slot: Slot, scopes: list[str]) -> Slot:
    """The slot under which an export shows this cell: by scope, if its interpretation has one."""
    if slot.scope or slot.definition.owner != names.INTERPRETATION:
        return slot
    if not scopes and not slot.item:
        return slot._replace(scope=SCOPES[0])
    if slot.item >= len(scopes) or not (scope := scopes[slot.item]):
        return slot
    return slot._replace(item=scopes[: slot.item].count(scope), scope=scope)


@cache
def usual_slots() -> list[Slot]:
    meanings = map(meaning_of, vocab_table("sheet_headings")["usual"])
    return [meaning for meaning in meanings if isinstance(meaning, Slot)]


@lru_cache(maxsize=4096)
def order_of(slot: Slot) -> tuple[int, ...]:
    """The usual ones come first, then a column's fields before its file's, with each item's together."""
    if slot in usual_slots():
        return 0, usual_slots().index(slot)
    field, place = slot.definition, all_fields().index
    owner = place(fields_of(field.owner)[0])
    if field.on_column:
        return 1, -(field.owner in LISTS), owner, (*SCOPES, "").index(slot.scope), slot.item, place(field)
    return 2, owner, slot.item, place(field)


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> str | Slot | None:
    """One of our own headings, or a slot. Case and punctuation are free, so `pub1.doi` is `pub1_doi`."""
    plain = plain_heading(heading)
    plain = _older_names().get(plain, plain)
    if not (found := _NUMBERED.fullmatch(plain)):
        return _known().get(plain)
    scope, owner, number, key = found.groups()
    for field in fields_of(owner):
        if key in map(str.lower, (field.key, *field.spellings)) and (field.on_column or not scope):
            return Slot.of(field, int(number or 1) - 1, scope)
    return _known().get(plain)


@cache
def _older_names() -> dict[str, str]:
    return {
        plain_heading(old): plain_heading(new) for old, new in vocab_table("sheet_headings")["older"].items()
    }


@cache
def _known() -> dict[str, str | Slot]:
    known: dict[str, str | Slot] = {}
    for field in reversed(all_fields()):  # A bare `notes` is the data set's.
        if field.owner not in LISTS:
            slot = Slot.of(field)
            in_section = [f"{section}_{field.key}" for section in ("paleoData", "chronData")]
            for heading in (field.name, slot.heading, *(in_section if field.owner == "column" else ())):
                known[plain_heading(heading)] = slot
    own = [(name, name) for name in (*KEYS, *EVIDENCE, DATASET_ID, STAMP, MEMBERSHIP)]
    own += [("variableNameOriginal", HEADER), ("paleoData_TSid", TSID), ("chronData_TSid", TSID)]
    return known | {plain_heading(heading): meaning for heading, meaning in own}


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading[:100].lower())


def position_text(column_id: str) -> str:
    """A spreadsheet would read 1.2.3 as a date."""
    return column_id if column_id.startswith("c") else f"p{column_id}"
