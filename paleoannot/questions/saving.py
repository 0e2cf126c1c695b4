"""Changing and saving one file of many. These run in workers, so each reads its own file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.edits import Edit
from paleoannot.editing.outputs import refuse_to_erase, refuse_to_replace, starting_point
from paleoannot.lipd import read

Report = TypeVar("Report")


class Outcome(NamedTuple, Generic[Report]):
    saved: Saved
    refused: list[str]
    report: Report
    cautions: tuple[str, ...] = ()  # If there are any, the file was not saved.


def change_file(
    path: Path,
    change: Callable[[Draft], Report],
    target: Path | None,
    run: Run | None,
    force: bool = False,
    with_caution: bool = False,
    goes_on: bool = False,
) -> Outcome[Report]:
    """Without a run, nothing is written. `with_caution`, nor is a file with edits to be warned of.

    If it `goes_on`, and the target is an edited copy of the file, that copy is what is changed.
    """
    draft = Draft(starting_point(path, target, force) if goes_on else read(path))
    if target and not force:
        refuse_to_replace(target, path)
    report = change(draft)
    if target and not force:
        refuse_to_erase(draft, target)
    warnings: tuple[str, ...] = ()
    if with_caution and draft.edits:
        from paleoannot.checks.raised import cautions

        warnings = tuple(cautions(draft.dataset.archive, draft.edits))
    if run and not warnings:
        return Outcome(run.save(draft, target, force=True), draft.refused, report)
    return Outcome(Saved(target or path, draft.changes(), draft.refused), draft.refused, report, warnings)


def making(edits: Sequence[Edit]) -> Callable[[Draft], None]:
    """A `change` that makes edits decided on earlier. Those that no longer fit are refused."""
    return partial(Draft.reset, edits=edits)
