"""Everything that saving would write to many files, with equal changes counted together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.lipd.bag import Bag
from paleoannot.lipd.changelog import Change
from paleoannot.lipd.places import NO_VALUE_KEYS
from paleoannot.questions.saving import change_file
from paleoannot.schema.address import Address, split_number

CLAIMS, RESPELLINGS, BOOKKEEPING = "claims", "respellings", "bookkeeping"
_SECTION_OF_KIND = {
    "choice": CLAIMS,
    "kept": CLAIMS,
    "suggestion": CLAIMS,
    "respelling": RESPELLINGS,
    "bookkeeping": BOOKKEEPING,
}


class FileReview(NamedTuple):
    changes: list[Change]
    warnings: list[str]


class Place(NamedTuple):
    path: Path
    column: str
    name: str


class Row(NamedTuple):
    label: str
    old: str
    new: str
    kind: str  # That of its changes.
    places: list[Place]

    @property
    def is_bookkeeping(self) -> bool:
        return self.kind == "bookkeeping"


def review_file(path: Path, edits: Sequence[Edit]) -> FileReview:
    """It goes the way that the save will go, and stops short of writing."""
    outcome = change_file(path, partial(_damage_with, edits), None, None, with_caution=True)
    damage = [f"before this save, {fault}; the changelog will record that" for fault in outcome.report]
    left_out = [f"left out: {reason.removeprefix(f'{path}: ')}" for reason in outcome.refused]
    return FileReview(outcome.saved.changes, [*outcome.cautions, *left_out, *damage])


def _damage_with(edits: Sequence[Edit], draft: Draft) -> list[str]:
    draft.reset(edits)
    return Bag(draft.dataset.archive).verify().damage()


def _in_words(change: Change) -> Iterator[tuple[str, str, str]]:
    """The field, and its old and new text. An answer that leaves a field as it is has a key of its own."""
    address = change.address
    if not address or change.kind == "bookkeeping":
        yield change.key, change.old, change.new
    elif answer := next((each for each, key in NO_VALUE_KEYS.items() if change.key.endswith(key)), None):
        old, new = ([*filter(None, re.split(r"[,;] *", text))] for text in (change.old, change.new))
        owner = address.field.rpartition(".")[0] if change.key != NO_VALUE_KEYS[answer] else ""
        for name in (name for name in (*new, *old) if (name in new) != (name in old)):
            field = split_number(f"{owner}.{name}" if owner else name, address.item)
            yield Address(change.column, *field).label, answer * (name in old), answer * (name in new)
    elif change.kind == "kept" and change.new:
        yield address.label, change.new, "kept as written"
    else:
        yield address.label, change.old, change.new


class FolderReview:
    def __init__(self) -> None:
        self.counts: dict[Path, int] = {}  # Of the changes to each file.
        self.warnings: list[tuple[Path, str]] = []
        self._places: dict[str, dict[tuple[str, str, str, str], list[Place]]] = {
            section: defaultdict(list) for section in (CLAIMS, RESPELLINGS, BOOKKEEPING)
        }

    def add(self, path: Path, review: FileReview) -> None:
        self.counts[path] = len(review.changes)
        self.warnings += [(path, warning) for warning in review.warnings]
        for change in review.changes:
            for said in _in_words(change):
                place = Place(path, change.column, change.name)
                self._places[_SECTION_OF_KIND[change.kind]][*said, change.kind].append(place)

    def rows(self, section: str) -> list[Row]:
        """Commonest first."""
        rows = (Row(*same, places) for same, places in self._places[section].items())
        return sorted(rows, key=lambda row: -len(row.places))
