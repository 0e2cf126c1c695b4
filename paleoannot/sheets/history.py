"""What a file's changelog says that a field held before. A sheet with no stamps may be older than that."""

from collections import defaultdict
from collections.abc import Iterator

from paleoannot.editing.values import former_key
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import log_entries
from paleoannot.lipd.keys import Node, text_of
from paleoannot.lipd.places import node_at
from paleoannot.schema.fields import LISTS, Field
from paleoannot.sheets.cell_text import comparable


class History:
    def __init__(self, dataset: Dataset, saves: int | None = None) -> None:
        """Of the latest `saves`, or of all."""
        self._changes: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        for entry in log_entries(dataset.metadata)[:saves]:
            for _, tsid, key, old, new in entry.changes:
                self._changes[tsid, key.lower()].append((comparable(old), comparable(new)))

    def has_replaced(self, target: Dataset | Column, field: Field, item: int, text: str) -> bool:
        top = target.raw if isinstance(target, Column) else target.metadata
        node: Node = node_at(top, field.owner, item) or {}
        kept = (text_of(node, key) for key in (f"{field.key}Original", former_key(field.key)))
        earlier = [*map(comparable, kept), *(old for old, _ in self._of(target, field, item))]
        return comparable(text) in earlier

    def has_changed(self, target: Dataset | Column, field: Field, item: int) -> bool:
        return any(self._of(target, field, item))

    def has_written(self, target: Dataset | Column, field: Field, item: int, text: str) -> bool:
        return any(new == comparable(text) for _, new in self._of(target, field, item))

    def _of(self, target: Dataset | Column, field: Field, item: int) -> Iterator[tuple[str, str]]:
        prefix = "" if field.owner in ("dataset", "column") else f"{field.owner}_"
        prefix = f"{field.owner}{item + 1}_" if field.owner in LISTS else prefix
        for place in filter(None, (target.tsid, target.id)) if isinstance(target, Column) else [""]:
            for key in (field.key, *field.spellings):
                yield from self._changes.get((place, (prefix + key).lower()), ())
