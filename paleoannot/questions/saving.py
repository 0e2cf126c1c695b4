"""Changing and saving one file of many. These run in workers, so each reads its own file."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.edits import Edit
from paleoannot.editing.outputs import refuse_to_replace
from paleoannot.lipd import Dataset, read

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
) -> Outcome[Report]:
    """Without a run, nothing is written. `with_caution`, nor is a file with edits to be warned of."""
    draft = Draft(read(path))
    if target and not force:
        refuse_to_replace(target, path)
    report = change(draft)
    cautions = tuple(_cautions(draft)) if with_caution and draft.edits else ()
    if run and not cautions:
        return Outcome(run.save(draft, target, force=True), draft.refused, report)
    return Outcome(Saved(target or path, draft.changes(), draft.refused), draft.refused, report, cautions)


def _cautions(draft: Draft) -> Iterator[str]:
    from paleoannot.checks.raised import raised_by

    if any(edit.field == names.NAME for edit in draft.edits):
        again = Draft(Dataset(draft.dataset.archive))  # Each rename is judged after those before it.
        for edit in draft.edits:
            renamed = again.dataset.by_position[edit.column] if edit.field == names.NAME else None
            if renamed and (found := blocker(renamed, edit.text)):
                yield f"column {renamed.id} ({renamed.name}), renamed {edit.text}: {found.words}"
            again.apply(edit)
    for finding in raised_by(draft):
        column = draft.dataset.by_position.get(finding.column)
        place = f"column {column.id} ({column.name}): " if column else ""
        yield f"{place}{finding.message} [{finding.rule}]"


def making(edits: Sequence[Edit]) -> Callable[[Draft], None]:
    """A `change` that makes edits decided on earlier. Those that no longer fit are refused."""
    return partial(Draft.reset, edits=edits)
