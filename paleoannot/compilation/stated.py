"""Every field that a data set or a column states, as one text: a tenth of the memory of a dictionary."""

from collections.abc import Iterator
from functools import cache, lru_cache

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import Node, as_text
from paleoannot.lipd.places import NO_VALUE_KEYS, items_of
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, LISTS, Field, fields_of
from paleoannot.schema.values import no_value

_ENTRY, _PART = "\x1e", "\x1f"
# Keys that only repeat the values, or place them in the file.
_BOOKKEEPING = frozenset(
    ["number", "datatype", "missingvalue", "values", *(f"has{x}value" for x in ("min", "max", "mean", "median"))]
)


def stated_by(target: Dataset | Column) -> str:
    """Keys that are no field of ours are there too, in lower case."""
    entries = _of_dataset(target) if isinstance(target, Dataset) else _of_column(target)
    return "".join(
        f"{_ENTRY}{name}{_PART}{item}{_PART}{text.replace(_ENTRY, ' ')}" for name, item, text in entries if text
    )


def text_in(stated: str, field: str, item: int = 0) -> str:
    """As `answer` gave it."""
    _, found, rest = stated.partition(f"{_ENTRY}{field}{_PART}{item}{_PART}")
    text = rest.partition(_ENTRY)[0] if found else ""
    return no_value(text) or text


def texts_in(stated: str, field: str) -> list[str]:
    """Of all its items, such as each interpretation. "None applies" and "not known" are no texts."""
    texts = (each.partition(_ENTRY)[0].partition(_PART)[2] for each in stated.split(_ENTRY + field + _PART)[1:])
    return [text for text in texts if not no_value(text)]


def has_field(stated: str, field: str) -> bool:
    return _ENTRY + field + _PART in stated


def entries_in(stated: str) -> Iterator[tuple[str, int, str]]:
    for entry in stated.split(_ENTRY)[1:]:
        name, item, text = entry.split(_PART, 2)
        if not no_value(text):
            yield name, int(item), text


def _of_dataset(dataset: Dataset) -> Iterator[tuple[str, int, str]]:
    for owner in DATASET_OWNERS:
        for item in range(len(items_of(dataset.metadata, owner)) if owner in LISTS else 1):
            yield from ((field.name, item, dataset.answer(field.name, item)) for field in _fields(owner))
    yield from _other_keys(dataset.metadata, _keys_of(tuple(dataset.metadata), "dataset")[1], 0)


def _of_column(column: Column) -> Iterator[tuple[str, int, str]]:
    """Only the fields whose keys are there are looked up, since a file can have thousands of columns."""
    has_answers = not column.raw.keys().isdisjoint(NO_VALUE_KEYS.values())
    for owner in COLUMN_OWNERS:
        for item, node in enumerate(items_of(column.raw, owner) or [{}] * has_answers):
            fields, others = _keys_of(tuple(node), owner)
            if has_answers or not node.keys().isdisjoint(NO_VALUE_KEYS.values()):
                fields = tuple((field.name, "") for field in _fields(owner))
            for name, key in fields:
                text = node.get(key)
                is_plain = type(text) is str and as_text(text)
                yield name, item, is_plain or column.answer(name, item)
            yield from _other_keys(node, others, item)


def _other_keys(node: Node, others: tuple[tuple[str, str], ...], item: int) -> Iterator[tuple[str, int, str]]:
    return ((name, item, as_text(node[key])) for name, key in others if not isinstance(node[key], dict | list))


@cache
def _fields(owner: str) -> list[Field]:
    return fields_of(owner)


@lru_cache(maxsize=4096)
def _keys_of(keys: tuple[str, ...], owner: str) -> tuple[tuple[tuple[str, str], ...], ...]:
    """The name and key of each field among these keys, and of each other key."""
    spelt = {each.lower(): field for field in _fields(owner) for each in (field.key, *field.spellings)}
    fields = dict.fromkeys(spelt[key.lower()] for key in keys if key.lower() in spelt)
    prefix = "" if owner in ("dataset", "column") else f"{owner}."
    others = [k for k in keys if k.isprintable() and k.lower() not in spelt and k.lower() not in _BOOKKEEPING]
    return (
        tuple((field.name, field.key if _is_as_written(field) else "") for field in fields),
        tuple(((prefix + key).lower(), key) for key in others),
    )


def _is_as_written(field: Field) -> bool:
    return field.type in ("text", "prose") and field.name != names.COMPILATIONS
