"""Every field that a data set or a column states, as one text: a tenth of the memory of a dictionary."""

from collections.abc import Iterator
from functools import cache, lru_cache

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import as_text, text_of
from paleoannot.lipd.places import NO_VALUE_KEYS, items_of
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, Field, fields_of
from paleoannot.schema.values import no_value

_ENTRY, _PART = "\x1e", "\x1f"


def stated_by(target: Dataset | Column) -> str:
    return "".join(
        f"{_ENTRY}{name}{_PART}{item}{_PART}{text.replace(_ENTRY, ' ')}"
        for name, item, text in _entries(target)
        if text
    )


def text_in(stated: str, field: str, item: int = 0) -> str:
    """As `answer` gave it."""
    _, found, rest = stated.partition(f"{_ENTRY}{field}{_PART}{item}{_PART}")
    text = rest.partition(_ENTRY)[0] if found else ""
    return no_value(text) or text


def texts_in(stated: str, field: str, item: int = -1) -> list[str]:
    """Of one item, or of all. "None applies" and "not known" are no texts."""
    if (start := _ENTRY + field + _PART) not in stated:
        return []
    entries = (each.partition(_ENTRY)[0].partition(_PART) for each in stated.split(start)[1:])
    return [text for place, _, text in entries if item in (-1, int(place)) and not no_value(text)]


def entries_in(stated: str) -> Iterator[tuple[str, int, str]]:
    for entry in stated.split(_ENTRY)[1:]:
        name, item, text = entry.split(_PART, 2)
        if not no_value(text):
            yield name, int(item), text


def _entries(target: Dataset | Column) -> Iterator[tuple[str, int, str]]:
    """Only the fields whose keys are there are looked up, since a file can have thousands of columns."""
    is_column = isinstance(target, Column)
    top = target.raw if isinstance(target, Column) else target.metadata
    has_answers = not top.keys().isdisjoint(NO_VALUE_KEYS.values())
    for owner in COLUMN_OWNERS if is_column else DATASET_OWNERS:
        for item, node in enumerate(items_of(top, owner) or [{}] * has_answers):
            # A site's fields may lie deeper.
            is_whole = has_answers or owner == "geo" or not node.keys().isdisjoint(NO_VALUE_KEYS.values())
            for name, key in _fields_among(None if is_whole else tuple(node), owner):
                text = node.get(key)
                is_plain = type(text) is str and as_text(text)
                yield name, item, is_plain or target.answer(name, item)


def keys_of(dataset: Dataset) -> str:
    """Every key of the root and the columns, ours or not, one a line in lower case."""
    keys = {*dataset.metadata}.union(*(column.raw for column in dataset.columns))
    return "\n".join(["", *sorted(filter(str.isprintable, keys)), ""]).lower()


def texts_under(dataset: Dataset, key: str) -> dict[str, str]:
    """By each column's position, and under an empty one for the root."""
    nodes = {"": dataset.metadata} | {column.id: column.raw for column in dataset.columns}
    return {id: text for id, node in nodes.items() if (text := text_of(node, key))}


@lru_cache(maxsize=4096)
def _fields_among(keys: tuple[str, ...] | None, owner: str) -> tuple[tuple[str, str], ...]:
    """Each one's name, and its key if the text there needs no reading. Without keys, all the owner's."""
    if keys is None:
        return tuple((field.name, "") for field in fields_of(owner))
    spelt = _by_spelling(owner)
    fields = dict.fromkeys(spelt[key] for key in map(str.lower, keys) if key in spelt)
    return tuple((field.name, field.key if _is_as_written(field) else "") for field in fields)


@cache
def _by_spelling(owner: str) -> dict[str, Field]:
    spelt = {each.lower(): field for field in fields_of(owner) for each in (field.key, *field.spellings)}
    return spelt | {"identifier": spelt["doi"]} if owner == "pub" else spelt


def _is_as_written(field: Field) -> bool:
    return field.type in ("text", "prose") and field.name != names.COMPILATIONS
