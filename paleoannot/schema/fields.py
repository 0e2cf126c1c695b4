"""The fields, as vocab/fields.toml declares them."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from paleoannot.locations import vocab_table

Owner = Literal[
    "dataset", "geo", "pub", "funding", "column", "calibration", "physicalSample", "interpretation"
]
ValueType = Literal[
    "text",
    "prose",
    "number",
    "integer",
    "boolean",
    "latitude",
    "longitude",
    "metres",
    "doi",
    "people",
    "past",
]
DATASET_OWNERS: tuple[Owner, ...] = ("dataset", "geo", "pub", "funding")
COLUMN_OWNERS: tuple[Owner, ...] = ("column", "calibration", "physicalSample", "interpretation")
# The owners that come in numbered lists, and what one item is called.
LISTS = {"pub": "publication", "funding": "grant", "interpretation": "interpretation"}


@dataclass(frozen=True)
class Field:
    owner: Owner
    key: str
    label: str
    help: str = ""
    type: ValueType = "text"
    spellings: tuple[str, ...] = ()  # Other keys that files use for it. Letter case never matters.
    written_as: str = ""  # The key to add where the file has none, if that is not `key`.
    section: str = ""  # The page of the form, if not its owner's first.
    least: float | None = None
    most: float | None = None
    vocabulary: bool = False  # It has a list of standard terms.
    ranked: bool = False
    original: bool = False  # The text that an edit replaces is kept in the file.
    required: bool = False  # LiPD readers need it, so it cannot be cleared.
    unique: bool = False  # No two files or columns may share a value.
    bookkeeping: bool = False  # It makes no scientific claim.

    @property
    def name(self) -> str:
        """The public name, without an item's number: `units`, `geo.latitude`, `pub.doi`."""
        return self.key if self.owner in ("dataset", "column") else f"{self.owner}.{self.key}"

    @property
    def on_column(self) -> bool:
        return self.owner in COLUMN_OWNERS


@cache
def all_fields() -> tuple[Field, ...]:
    return tuple(
        Field(owner, key, **entry | {"spellings": tuple(entry.get("spellings", ()))})
        for owner in (*DATASET_OWNERS, *COLUMN_OWNERS)
        for key, entry in vocab_table("fields")[owner].items()
    )


def fields_of(*owners: str) -> list[Field]:
    return [field for field in all_fields() if field.owner in owners]


@cache
def _by_name(on_column: bool) -> dict[str, Field]:
    return {field.name: field for field in all_fields() if field.on_column == on_column}


def find_field(name: str, on_column: bool) -> Field | None:
    """`description` and `notes` are fields of both a data set and a column."""
    return _by_name(on_column).get(name)


@lru_cache(maxsize=512)
def field_or_plain(name: str, on_column: bool) -> Field:
    """A user's own synonym can add a key that is not declared. It is plain text."""
    if field := find_field(name, on_column):
        return field
    prefix, _, key = name.rpartition(".")
    owners = COLUMN_OWNERS if on_column else DATASET_OWNERS
    owner = next((owner for owner in owners[1:] if owner == prefix), None)
    return Field(owner, key, name) if owner else Field(owners[0], name, name)


def label_of(name: str) -> str:
    field = find_field(name, on_column=True) or find_field(name, on_column=False)
    return field.label if field else name
