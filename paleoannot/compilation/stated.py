"""Every field that a data set or a column states, as one text: a tenth of the memory of a dictionary."""

from collections.abc import Iterator
from functools import cache, lru_cache

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import as_text, text_of
from paleoannot.lipd.places import NO_VALUE_KEYS, items_of
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, LISTS, Field, fields_of
from paleoannot.schema.values import no_value

_ENTRY, _PART = "\x1e", "\x1f"


def stated_by(target: Dataset | Column) -> str:
    entries = _of_dataset(target) if isinstance(target, Dataset) else _of_column(target)
    return "".join(
        f"{_ENTRY}{name}{_PART}{item}{_PART}{text.replace(_ENTRY, ' ')}"
        for name, item, text in entries
        if text
    )


def text_in(stated: str, field: str, item: int = 0) -> str:
    """As `answer` gave it."""
    _, found, rest = stated.partition(f"{_ENTRY}{field}{_PART}{item}{_PART}")
    text = rest.partition(_ENTRY)[0] if found else ""
    return no_value(text) or text


def texts_in(stated: str, field: str) -> list[str]:
    """Of all its items, such as each interpretation. "None applies" and "not known" are no texts."""
    texts = (
        each.partition(_ENTRY)[0].partition(_PART)[2] for each in stated.split(_ENTRY + field + _PART)[1:]
    )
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


def _of_column(column: Column) -> Iterator[tuple[str, int, str]]:
    """Only the fields whose keys are there are looked up, since a file can have thousands of columns."""
    has_answers = not column.raw.keys().isdisjoint(NO_VALUE_KEYS.values())
    for owner in COLUMN_OWNERS:
        for item, node in enumerate(items_of(column.raw, owner) or [{}] * has_answers):
            fields = _fields_among(tuple(node), owner)
            if has_answers or not node.keys().isdisjoint(NO_VALUE_KEYS.values()):
                fields = tuple((field.name, "") for field in _fields(owner))
            for name, key in fields:
                text = node.get(key)
                is_plain = type(text) is str and as_text(text)
                yield name, item, is_plain or column.answer(name, item)


def keys_of(dataset: Dataset) -> str:
    """Every key of the root and the columns, ours or not, one a line in lower case."""
    keys = {*dataset.metadata}.union(*(column.raw for column in dataset.columns))
    return "\n".join(["", *sorted(filter(str.isprintable, keys)), ""]).lower()


def texts_under(dataset: Dataset, key: str) -> dict[str, str]:
    """By each column's position, and under an empty one for the root."""
    nodes = {"": dataset.metadata} | {column.id: column.raw for column in dataset.columns}
    return {id: text for id, node in nodes.items() if (text := text_of(node, key))}


@cache
def _fields(owner: str) -> list[Field]:
    return fields_of(owner)


@lru_cache(maxsize=4096)
def _fields_among(keys: tuple[str, ...], owner: str) -> tuple[tuple[str, str], ...]:
    """Each one's name, and its key if the text there needs no reading."""
    spelt = {each.lower(): field for field in _fields(owner) for each in (field.key, *field.spellings)}
    fields = dict.fromkeys(spelt[key.lower()] for key in keys if key.lower() in spelt)
    return tuple((field.name, field.key if _is_as_written(field) else "") for field in fields)


def _is_as_written(field: Field) -> bool:
    return field.type in ("text", "prose") and field.name != names.COMPILATIONS
