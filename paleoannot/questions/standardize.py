"""Making every respelling in a file that needs no person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.respelling import doubt_about, non_standard, safe_respelling, spelled_term
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, make_edit
from paleoannot.lipd import Column, Dataset, Table


class Left(NamedTuple):
    """A value that is not standard, and needs a person."""

    field: str
    text: str
    is_held_back: bool  # It spells a term, but the file gives cause for doubt.


def standardize(draft: Draft, sure: Sequence[Edit] = ()) -> list[Left]:
    """Make every safe respelling, after the `sure` answers if there are any."""
    if sure:
        draft.reset([*draft.edits, *sure])
    unsettled: list[Dataset | Column] = [draft.dataset, *draft.dataset.columns]
    left: dict[Dataset | Column, list[Left]] = {}
    while True:  # One change can make another safe, and a second run must find nothing.
        made = len(draft.edits)
        for edit in _renames(unsettled):
            draft.apply(edit)
        for target in unsettled:
            for field, item, _ in _not_kept(target):
                if field != names.NAME and (match := safe_respelling(target, field, item)):
                    draft.apply(make_edit(target, field, match.term, item, kind="respelling"))
            left[target] = [Left(f, text, bool(spelled_term(f, text))) for f, _, text in _not_kept(target)]
        unsettled = [target for target in unsettled if any(each.is_held_back for each in left[target])]
        if len(draft.edits) == made or not unsettled:
            return [each for found in left.values() for each in found]


def _not_kept(target: Dataset | Column) -> Iterator[tuple[str, int, str]]:
    return (each for each in non_standard(target) if not target.is_kept(*each[:2]))


def _renames(targets: list[Dataset | Column]) -> list[Edit]:
    """Judged before any is made. Columns that share a name change together, so that each keeps its turn."""
    sharing: dict[tuple[Table, str], list[Column]] = defaultdict(list)
    for column in targets:
        if isinstance(column, Column):
            sharing[column.table, column.name].append(column)
    return [
        make_edit(column, names.NAME, match.term, kind="respelling")
        for (_, name), columns in sharing.items()
        if (match := spelled_term(names.NAME, name))
        and not any(
            c.is_kept(names.NAME) or doubt_about(c, names.NAME, match, together=True) for c in columns
        )
        for column in columns
    ]
