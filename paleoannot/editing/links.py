"""`inferredFrom`: naming a source so that the name finds it, and goes on finding it through a rename."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.editing.as_read import AsRead
from paleoannot.lipd import Column
from paleoannot.lipd.keys import as_text, keys_for, listed

_PARTING = re.compile(r"(\s*[,;]\s*)")


def reference_to(source: Column, inferred: Column) -> str:
    """Its name, unless that would find another column."""
    is_found = inferred.find_source(source.name) is source
    return (
        source.tsid
        if source.tsid and not is_found and source.dataset.tsid_counts[source.tsid] == 1
        else source.name
    )


class _Link(NamedTuple):
    inferred: Column
    key: str
    place: int  # A file may list several sources.
    part: int | None  # Or name several in one text.
    source: Column


class Links:
    """The file's links by their text, so that a rename looks only at those that it could disturb."""

    def __init__(self, columns: Iterable[Column], as_read: AsRead) -> None:
        self._as_read = as_read
        self._by_text: dict[str, dict[Column, None]] = defaultdict(dict)
        for column in columns:
            self.note(column)

    def note(self, inferred: Column) -> None:
        for *_, reference in _references(inferred):
            self._by_text[as_text(reference)][inferred] = None

    @contextmanager
    def carried(self, column: Column, new_text: str) -> Iterator[None]:
        """Around a change of the column's name or TSid."""
        links = [*self._involving({column.name, column.header, column.tsid, new_text})]
        yield
        written: dict[object, str] = {}
        for inferred, key, place, part, source in links:
            references: list[Any] = [*listed(inferred.raw[key])]
            self._as_read.touch(inferred.raw)
            if isinstance(nested := references[place], dict):
                self._as_read.touch(nested)
                keys = keys_for(nested, names.NAME) or keys_for(nested, "name")
                nested.update(dict.fromkeys(keys, source.name))
            else:
                parts = [references[place]] if part is None else _PARTING.split(references[place])
                if (seen := (_viewpoint(inferred, source.name), source)) not in written:
                    written[seen] = reference_to(source, inferred)
                if parts[part or 0] != source.tsid:
                    parts[part or 0] = written[seen]
                references[place] = "".join(parts)
                inferred.raw[key] = references if isinstance(inferred.raw[key], list) else references[0]
            self.note(inferred)

    def _involving(self, texts: set[str]) -> Iterator[_Link]:
        sources: dict[object, Column | None] = {}
        for inferred in {column: None for text in texts for column in self._by_text.get(text, ())}:
            for key, place, part, reference in _references(inferred):
                if (text := as_text(reference)) in texts:
                    if (seen := (_viewpoint(inferred, text), repr(reference))) not in sources:
                        sources[seen] = inferred.find_source(reference)
                    if source := sources[seen]:
                        yield _Link(inferred, key, place, part, source)


def _references(column: Column) -> Iterator[tuple[str, int, int | None, Any]]:
    for key in keys_for(column.raw, names.SOURCE):
        for place, reference in enumerate(listed(column.raw[key])):
            parts = _PARTING.split(reference) if isinstance(reference, str) else []
            if len(parts) > 1 and not column.find_source(reference):
                yield from ((key, place, part, parts[part]) for part in range(0, len(parts), 2))
            else:
                yield key, place, None, reference


def sources_of(column: Column) -> list[Column]:
    """Every column that it is inferred from."""
    return [source for *_, reference in _references(column) if (source := column.find_source(reference))]


def cut_links(column: Column, doomed: Container[Column], as_read: AsRead) -> None:
    """A name that was left behind could come to mean another column."""
    for key in keys_for(column.raw, names.SOURCE):
        references = [reference for each, *_, reference in _references(column) if each == key]
        staying = [each for each in references if column.find_source(each) not in doomed]
        if len(staying) < len(references):
            as_read.touch(column.raw)
            if staying:
                column.raw[key] = staying if isinstance(column.raw[key], list) else ", ".join(staying)
            else:
                del column.raw[key]


def _viewpoint(inferred: Column, text: str) -> object:
    """A text finds the same source from every column of a table, unless it also names the column itself."""
    return inferred if text in (inferred.name, inferred.header, inferred.tsid) else inferred.table
