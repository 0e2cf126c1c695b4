"""Checking many files: each alone, on every core, and then against each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path

from paleoannot.checks import check_dataset, completeness, read_back
from paleoannot.checks.between import compare_files
from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.facts import Facts, facts_of
from paleoannot.checks.finding import Finding
from paleoannot.checks.rules import Rule, register
from paleoannot.checks.standards.checklist import Checklist, checklist
from paleoannot.checks.standards.loading import Standard
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from paleoannot.workers import WORTH_WORKERS, for_each_file

UNREADABLE = register(Rule("structure.unreadable", "error", "Files that cannot be opened"))
NOT_MENDED = register(Rule("structure.not-mended", "error", "Files that could not be mended"))
_WORTH_WORKERS_WITH_PYLIPD = 30


@dataclass
class Report:
    path: Path
    findings: list[Finding] = field(default_factory=list)
    filled: int = 0
    applicable: int = 0  # 0 if the file did not open.
    column_names: dict[str, str] = field(default_factory=dict)
    facts: Facts | None = None
    checklists: dict[str, Checklist] = field(default_factory=dict)  # By the standard's name.

    @property
    def is_open(self) -> bool:
        return not any(finding.rule == UNREADABLE.id for finding in self.findings)


@dataclass
class FolderCheck:
    reports: list[Report]  # In the order of the paths, with the findings between files.
    duplicates: list[Duplicate]
    trouble: str = ""  # To be shown: why stored verdicts could not be used.


def check_file(
    path: Path, edits: Sequence[Edit] = (), standards: Sequence[Standard] = (), with_pylipd: bool = False
) -> Report:
    """The file alone, as it would be with the edits."""
    dataset = Draft(read(path), edits).dataset
    findings = [*check_dataset(dataset), *(read_back.findings(dataset) if with_pylipd else ())]
    return Report(
        path,
        findings,
        *completeness(dataset),
        {column.id: column.name for column in dataset.columns},
        facts_of(dataset),
        {standard.name: checklist(dataset, standard, findings) for standard in standards},
    )


def as_report(path: Path, outcome: Report | PaleoannotError) -> Report:
    return (
        outcome
        if isinstance(outcome, Report)
        else Report(path, [UNREADABLE.finding(cause_of(outcome, path))])
    )


def together(reports: Sequence[Report], duplicates: list[Duplicate] | None = None) -> FolderCheck:
    """Add what comparing the files finds. The reports that are given stay as they are."""
    comparison = compare_files({report.path: report.facts for report in reports if report.facts}, duplicates)
    joined = []
    for report in reports:
        if found := comparison.findings.get(report.path):
            checklists = {name: each.with_findings(found) for name, each in report.checklists.items()}
            report = replace(report, findings=[*report.findings, *found], checklists=checklists)
        joined.append(report)
    return FolderCheck(joined, comparison.duplicates, comparison.trouble)


def check_folder(
    paths: Iterable[Path],
    pending: Mapping[Path, Sequence[Edit]] | None = None,
    standards: Sequence[Standard] = (),
    progress: Callable[[Iterable[Report]], Iterable[Report]] | None = None,
    background: bool = False,
    with_pylipd: bool = False,
) -> FolderCheck:
    """`progress` wraps the reports as they come, as a progress bar does."""
    jobs = {path: ((pending or {}).get(path, ()), standards, with_pylipd) for path in paths}
    worth = _WORTH_WORKERS_WITH_PYLIPD if with_pylipd else WORTH_WORKERS
    reports = starmap(as_report, for_each_file(check_file, jobs, background, worth=worth))
    return together(list(progress(reports) if progress else reports))


def cause_of(failure: object, path: Path) -> str:
    return str(failure).removeprefix(f"{path}: ")
