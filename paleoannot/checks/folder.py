"""What checking many files gives. `compilation.findings` does it, on the index."""

from dataclasses import dataclass, field
from pathlib import Path

import paleoannot.checks.between  # noqa: F401  It registers the rules between files.
from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.finding import Finding
from paleoannot.checks.rules import Rule, register
from paleoannot.checks.standards.checklist import Checklist

UNREADABLE = register(
    Rule(
        "structure.unreadable",
        "error",
        "Files that cannot be opened",
        advice="get the file again from its source",
    )
)
NOT_MENDED = register(
    Rule(
        "structure.not-mended",
        "error",
        "Files that could not be mended",
        advice="put that right, and mend again",
    )
)


@dataclass
class Report:
    path: Path
    findings: list[Finding] = field(default_factory=list)
    filled: int = 0
    applicable: int = 0  # 0 if the file did not open.
    column_names: dict[str, str] = field(default_factory=dict)
    checklists: dict[str, Checklist] = field(default_factory=dict)  # By the standard's name.

    @property
    def is_open(self) -> bool:
        return not any(finding.rule == UNREADABLE.id for finding in self.findings)


@dataclass
class FolderCheck:
    reports: list[Report]  # In the order of the paths, with the findings between files.
    duplicates: list[Duplicate]
    trouble: str = ""  # To be shown: why stored verdicts could not be used.


def unreadable(path: Path, cause: object) -> Report:
    return Report(path, [UNREADABLE.finding(cause_of(cause, path))])


def cause_of(failure: object, path: Path) -> str:
    return str(failure).removeprefix(f"{path}: ")
