"""Everything that saving would write to many files, with equal changes counted together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.lipd.bag import Bag
from paleoannot.lipd.changelog import Change
from paleoannot.questions.saving import change_file

CLAIMS, RESPELLINGS, BOOKKEEPING = "claims", "respellings", "bookkeeping"
_SECTION_OF_KIND = {
    "choice": CLAIMS,
    "suggestion": CLAIMS,
    "respelling": RESPELLINGS,
    "bookkeeping": BOOKKEEPING,
}
_PLACES_SAMPLED = 500
_NAMES_SHOWN = 6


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
    values: int = 1  # More, in a row that stands for every change to one key.

    @property
    def is_suggestion(self) -> bool:
        return self.kind == "suggestion"

    @property
    def is_bookkeeping(self) -> bool:
        return self.kind == "bookkeeping"

    @property
    def names(self) -> str:
        """Of the columns that it is made to, commonest first."""
        counts = Counter(place.name for place in self.places[:_PLACES_SAMPLED])
        return ", ".join(name for name, _ in counts.most_common(_NAMES_SHOWN) if name not in ("", self.new))


def review_file(path: Path, edits: Sequence[Edit]) -> FileReview:
    """It goes the way that the save will go, and stops short of writing."""
    outcome = change_file(path, partial(_damage_with, edits), None, None, with_caution=True)
    damage = [f"before this save, {fault}; the changelog will record that" for fault in outcome.report]
    left_out = [f"left out: {reason.removeprefix(f'{path}: ')}" for reason in outcome.refused]
    return FileReview(outcome.saved.changes, [*outcome.cautions, *left_out, *damage])


def _damage_with(edits: Sequence[Edit], draft: Draft) -> list[str]:
    draft.reset(edits)
    return Bag(draft.dataset.archive).verify().damage()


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
            label = change.address.label if change.address and change.kind != "bookkeeping" else change.key
            same = label, change.old, change.new, change.kind
            self._places[_SECTION_OF_KIND[change.kind]][same].append(Place(path, change.column, change.name))

    def rows(self, section: str, folded: bool = False) -> list[Row]:
        """Commonest first. Folded, there is one row for each key."""
        rows = [Row(*same, places) for same, places in self._places[section].items()]
        if folded:
            by_key = defaultdict(list)
            for row in rows:
                by_key[row.label].append(row)
            rows = [
                same[0]._replace(places=[place for row in same for place in row.places], values=len(same))
                for same in by_key.values()
            ]
        return sorted(rows, key=lambda row: -len(row.places))
