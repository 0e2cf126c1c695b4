"""The one kind of change that the app and every command make."""

import json
from dataclasses import dataclass
from typing import Any, Literal, get_args

from paleoannot import names
from paleoannot.editing.links import reference_to
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import as_text
from paleoannot.schema.address import Address, split_number
from paleoannot.schema.values import Value, no_value, parse_value, value_text
from paleoannot.vocabulary import Match, load_vocabulary

# Who decided: a person, a person who accepted what was sure, or nobody, as the meaning is the same.
# A person who keeps the text as it is written changes nothing but the note of that answer.
Kind = Literal["choice", "suggestion", "respelling", "kept"]
KEEP = "keep as written"  # What a person types for that answer.
# What tells one item of a list from another.
_TELLING_FIELDS = {"interpretation": names.VARIABLE, "pub": "pub.title", "funding": "funding.agency"}


class RefusedEditError(PaleoannotError):
    """The edit would harm the file, or no longer fits it."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)
        self.reason = reason  # For a screen that already shows the place.

    def __str__(self) -> str:
        return ": ".join(self.args)


@dataclass(frozen=True, slots=True)
class Edit:
    """Setting a field of the item after the last adds an item.

    At the address of a whole item, an empty value removes it, and a number moves it to that index.
    """

    address: Address
    value: Value = ""  # Empty text clears the field.
    kind: Kind = "choice"
    adds: tuple[tuple[str, str], ...] = ()  # Facts written with the value, into empty keys only.
    # What the edit was made on. If either differs when it is applied, the file has moved on.
    was: str | None = None
    anchor: str = ""
    data: str = ""  # As JSON, a value to store just as it is, or what is to be done to the tables.

    @property
    def column(self) -> str:
        return self.address.column

    @property
    def field(self) -> str:
        return self.address.field

    @property
    def text(self) -> str:
        return value_text(self.value)

    def to_json(self) -> dict[str, Any]:
        rest = {"value": self.value, "kind": self.kind, "adds": self.adds, "was": self.was}
        return self.address._asdict() | rest | {"anchor": self.anchor, "data": self.data}

    @classmethod
    def from_json(cls, stored: Any) -> "Edit":
        """Also reads version 1, which had no kind. Raises ValueError for anything that is not an edit."""
        if isinstance(stored, dict) and "interpretation" in stored:
            stored = {"item": stored["interpretation"], "kind": "choice", **stored}
        match {"data": "", **stored} if isinstance(stored, dict) else stored:
            case {
                "column": str(column),
                "field": str(field),
                "item": int(item),
                "value": str() | int() | float() | list() as value,
                "kind": kind,
                "adds": list(adds),
                "was": str() | None as was,
                "anchor": str(anchor),
                "data": str(data),
            } if kind in get_args(Kind) and all(_is_texts(pair) and len(pair) == 2 for pair in adds):
                if isinstance(value, list) and not _is_texts(value):
                    raise ValueError("an edit holds a list of something other than names")
                typed = tuple(value) if isinstance(value, list) else value
                address = Address(column, field, item)
                return cls(address, typed, kind, tuple(map(tuple, adds)), was, anchor, data)
        raise ValueError("an edit lacks a part, or has one of the wrong type")


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def current_value(target: Dataset | Column, field: str, item: int = 0) -> str:
    """The field's text, or the NoValue that stands for it."""
    return target.answer(_TELLING_FIELDS.get(field, field), item)


def standard_form(field: str, text: str) -> Match | None:
    """The term that `text` stands for, by its spelling alone, if its field has a vocabulary."""
    vocabulary = load_vocabulary()
    is_listed = text and field in vocabulary.fields and not no_value(text)
    return vocabulary.standard(field, text) if is_listed else None


def standard_text(field: str, text: str) -> str:
    """The term, or the text itself if it stands for none."""
    return match.term if (match := standard_form(field, text)) else text


def is_standard(field: str, text: str, chronology: bool = False) -> bool:
    vocabulary = load_vocabulary()
    return (
        field not in vocabulary.fields
        or vocabulary.is_term(field, text, chronology=chronology)
        or bool(no_value(text))
    )


def refusal(target: Dataset | Column, reason: object) -> RefusedEditError:
    if isinstance(target, Dataset):
        return RefusedEditError(str(target.path), str(reason))
    return RefusedEditError(f"{target.dataset.path}: column {target.id} ({target.name})", str(reason))


def typed_value(target: Dataset | Column, address: Address, given: Value) -> Value:
    """Raises RefusedEditError if the field cannot hold it."""
    if address.is_whole_item:
        return given
    try:
        return parse_value(address.definition, given)
    except ValueError as error:
        raise refusal(target, error) from None


def make_edit(
    target: Dataset | Column,
    field: str,
    value: Value,
    item: int = 0,
    typed: Match | None = None,
    kind: Kind = "choice",
) -> Edit:
    """Set `field` to `value`, keeping what the replaced text, or the `typed` one, said besides."""
    column = target if isinstance(target, Column) else None
    address = Address(column.id if column else "", *split_number(field, item))
    was, value = current_value(target, address.field, address.item), typed_value(target, address, value)
    if not column:
        return Edit(address, value, kind, was=was)
    if field == names.SOURCE and (value in column.dataset.by_position or value in _tsids(column.dataset)):
        value = reference_to(column.dataset.column(str(value)), column)
    adds: dict[str, str] = {}
    for match in (standard_form(address.field, was), typed):
        if match and match.term == value and match.kind == "adds":
            adds |= match.adds
    return Edit(address, value, kind, tuple(adds.items()), was, column.anchor)


def copy_edit(target: Dataset | Column, field: str, value: Any, item: int = 0) -> Edit:
    """Store another file's JSON value under any key, with nothing to follow from it. None removes the key."""
    column = target if isinstance(target, Column) else None
    address, anchor = Address(column.id if column else "", field, item), column.anchor if column else ""
    return Edit(address, as_text(value), anchor=anchor, data=json.dumps(value))


def keep_edit(target: Dataset | Column, field: str, item: int = 0) -> Edit:
    """Keep the field's text as it is written. The answer lapses when the text changes."""
    column = target if isinstance(target, Column) else None
    address = Address(column.id if column else "", *split_number(field, item))
    text = target.get(address.field, address.item)
    return Edit(address, text, "kept", was=text, anchor=column.anchor if column else "")


def membership_edit(column: Column, compilation: str, is_member: bool = True) -> Edit:
    """Join or leave one compilation, and stay in the others."""
    held = column.compilations
    others = [name for name in held if name.casefold() != compilation.casefold()]
    wanted = others if not is_member else held if others != held else [*held, compilation]
    return make_edit(column, names.COMPILATIONS, "; ".join(wanted))


def _tsids(dataset: Dataset) -> set[str]:
    return {tsid for tsid, count in dataset.tsid_counts.items() if tsid and count}
