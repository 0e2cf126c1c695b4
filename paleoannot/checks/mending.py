"""Making the edits that findings carry, where no judgement is needed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from paleoannot.checks.finding import Finding
from paleoannot.checks.rules import dismissing
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.lipd import read

Fix = tuple[Edit, ...]


def fixes_of(findings: Iterable[Finding]) -> list[Fix]:
    """Each once: two rules may want the same placeholder TSid replaced."""
    return list(dict.fromkeys(finding.fix for finding in findings if finding.fix))


def dismissals_of(findings: Iterable[Finding]) -> list[Fix]:
    """One edit for all the doubts on a column or a file, as they share a field."""
    doubts = defaultdict(list)
    for finding in findings:
        for edit in finding.dismissal:
            doubts[edit.column, edit.was or ""].append(finding.rule)
    return [(dismissing(*place, ids),) for place, ids in doubts.items()]


def mend(draft: Draft, fixes: Sequence[Fix]) -> None:
    """A fix is made whole or not at all. One that no longer fits leaves its finding standing."""
    for fix in fixes:
        made = len(draft.edits)
        try:
            for edit in fix:
                draft.apply(edit)
        except RefusedEditError:
            if len(draft.edits) > made:
                draft.reset(draft.edits[:made])


def edits_that_mend(path: Path, pending: Sequence[Edit], fixes: Sequence[Fix]) -> list[Edit]:
    """Those of the fixes that can be made after the pending edits."""
    draft = Draft(read(path), pending)
    made = len(draft.edits)
    mend(draft, fixes)
    return draft.edits[made:]
