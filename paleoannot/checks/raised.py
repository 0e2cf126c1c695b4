"""What a person should hear about unsaved edits before they are saved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from paleoannot import names
from paleoannot.checks import Finding, column_findings, file_findings
from paleoannot.columns.blockers import blocker
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.editing.tables import TABLES
from paleoannot.lipd import Dataset
from paleoannot.lipd.archive import Archive

# Rules on whether the file can be true. A term that is not standard, or a gap, is reported elsewhere.
_KINDS_OF_RULE = ("sense.", "site.")


def cautions(archive: Archive, edits: Sequence[Edit]) -> Iterator[str]:
    """Edits of fields are judged on the first rows of a large table, so that they stay quick."""
    is_sampled = all(edit.address != TABLES for edit in edits)
    draft = Draft(dataset := Dataset(archive, is_sampled))
    for edit in edits:  # Each rename is judged after those before it.
        column = dataset.by_position.get(edit.column)
        if column and edit.field == names.NAME and (found := blocker(column, edit.text)):
            yield f"column {column.id} ({column.name}), renamed {edit.text}: {found.words}"
        with suppress(RefusedEditError):
            draft.apply(edit)
    for finding in _raised_by(draft):
        column = dataset.by_position.get(finding.column)
        place = f"column {column.id} ({column.name}): " if column else ""
        yield f"{place}{finding.message} [{finding.rule}]"


def _raised_by(draft: Draft) -> list[Finding]:
    dataset, edited = draft.dataset, {edit.column for edit in draft.edits}
    # The archive bears on every column.
    places = ["", *(column.id for column in dataset.columns)]
    now = [f for place in places if not edited.isdisjoint(("", place)) for f in _findings(dataset, place)]
    if not now:
        return []
    as_read = Dataset(dataset.archive, dataset.is_sampled)
    known = {finding.column for finding in now} & as_read.by_position.keys() | edited & {""}
    before = {(finding.column, finding.rule) for place in known for finding in _findings(as_read, place)}
    return [finding for finding in now if (finding.column, finding.rule) not in before]


def _findings(dataset: Dataset, column: str) -> list[Finding]:
    found = column_findings(dataset.by_position[column]) if column else file_findings(dataset, bag=False)
    return [finding for finding in found if finding.rule.startswith(_KINDS_OF_RULE)]
