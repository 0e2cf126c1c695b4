"""What a session asks of one file that it does not have open. These can run in workers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from paleoannot.columns.blockers import blocker
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.lipd import Dataset, read
from paleoannot.questions.asking import target_at
from paleoannot.questions.cells import Cell, Choice, cells_at
from paleoannot.questions.decide import decider_for
from paleoannot.questions.options import Offer, offer_for
from paleoannot.questions.survey import needed_cells
from paleoannot.schema.address import Address


class Need(NamedTuple):
    """A question that another part of the program has, such as a merge's conflict."""

    address: Address  # Its field may be none that LiPD has, such as `values`.
    why: str
    options: tuple[Choice, ...] = ()


def cells_in(dataset: Dataset, addresses: Sequence[Address]) -> list[Cell]:
    return [cell for each in addresses for cell in cells_at(target_at(dataset, each.column), [each])]


def cells_in_file(path: Path, pending: Sequence[Edit], addresses: Sequence[Address]) -> list[Cell]:
    return cells_in(Draft(read(path), pending).dataset, addresses)


def needs_as_cells(path: Path, pending: Sequence[Edit], needs: Sequence[Need]) -> list[Cell]:
    dataset, cells = Draft(read(path), pending).dataset, []
    for turn, (address, why, options) in enumerate(needs):
        target = dataset.by_position.get(
            address.column, dataset
        )  # It may be of a table, or of one that is gone.
        (cell,) = cells_at(target, [address])
        cells.append(cell._replace(need=why, turn=turn, given=options))
    return cells


def needs_in_file(path: Path, pending: Sequence[Edit], standard: str) -> list[Cell]:
    return needed_cells(Draft(read(path), pending).dataset, standard)


def offers_in_file(
    path: Path, pending: Sequence[Edit], cells: Sequence[Cell], models: Path | None
) -> list[Offer]:
    dataset = Draft(read(path), pending).dataset
    return [
        offer_for(target_at(dataset, cell.column), cell, decider_for(models), explain=False) for cell in cells
    ]


def blocked_in_file(path: Path, pending: Sequence[Edit], renames: Sequence[Edit]) -> dict[str, str]:
    """By column, why a person should look. Each rename is judged after the harmless ones before it."""
    draft, found = Draft(read(path), pending), {}
    for edit in renames:
        column = draft.dataset.by_position.get(edit.column)
        if column and (blocked := blocker(column, edit.text)):
            found[edit.column] = blocked.words
        else:
            with suppress(RefusedEditError):  # The review reports it.
                draft.apply(edit)
    return found
