"""What the checks find in each file and between files, as the index keeps it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot.checks import check_dataset, completeness
from paleoannot.checks.between import findings_between
from paleoannot.checks.duplicates.pairs import Duplicate, Known, find_duplicates
from paleoannot.checks.duplicates.verdicts import load_verdicts
from paleoannot.checks.facts import Facts, facts_of
from paleoannot.checks.finding import Finding
from paleoannot.checks.folder import FolderCheck, Report, unreadable
from paleoannot.checks.standards.checklist import Checklist, checklist
from paleoannot.checks.standards.loading import Standard
from paleoannot.compilation.index import Part, Pending, Result, keep, look_up, recalled
from paleoannot.compilation.tallies import RuleFindings, Tally, by_rule
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset
from paleoannot.packing import Packed, digest_of, pack
from paleoannot.workers import WORTH_WORKERS

_WORTH_WORKERS_WITH_PYLIPD = 30
_checklist_parts: dict[str, Part[Checklist]] = {}


class Checked(NamedTuple):
    tally: Tally
    findings: Packed[list[Finding]]
    column_names: Packed[dict[str, str]]


class Between(NamedTuple):
    """What comparing the files finds in one of them."""

    rules: tuple[RuleFindings, ...]
    findings: Packed[list[Finding]]
    has_copy: bool  # Also true of the first of a pair, which gets no finding.


class Compared(NamedTuple):
    files: list[Between | None]  # In the order given.
    duplicates: Packed[list[Duplicate]]


def checked(dataset: Dataset) -> Checked:
    findings = check_dataset(dataset)
    return Checked(
        Tally(by_rule(findings), *completeness(dataset)),
        pack(findings, list[Finding]),
        pack({column.id: column.name for column in dataset.columns}, dict[str, str]),
    )


def checklist_part(standard: Standard) -> Part[Checklist]:
    """Lists ask for each of thousands of files, and naming a part means reading the whole standard."""
    if (held := _checklist_parts.get(standard.name)) is None or held.arguments[0] is not standard:
        held = _checklist_parts[standard.name] = Part(_own_checklist, standard)
    return held


def _own_checklist(dataset: Dataset, standard: Standard) -> Checklist:
    """Still to be given the findings, some of which come from other files."""
    return checklist(dataset, standard, findings=())


def _read_back(dataset: Dataset) -> list[Finding]:
    from paleoannot.checks import read_back

    return list(read_back.findings(dataset))


CHECKS, FACTS, _READ_BACK = Part(checked), Part(facts_of), Part(_read_back)


def check_folder(
    paths: Iterable[Path],
    pending: Pending | None = None,
    standards: Sequence[Standard] = (),
    progress: Callable[[Iterable[Report]], Iterable[Report]] = iter,
    with_pylipd: bool = False,
    also: tuple[Part[Result], dict[Path, Result]] | None = None,
) -> FolderCheck:
    """Each file alone, and then against the others. `progress` wraps the reports as a progress bar does.

    `also` is a part to work out in the same reading, and the dictionary that takes its results.
    """
    lists = {standard.name: checklist_part(standard) for standard in standards}
    parts: list[Part[Any]] = [CHECKS, FACTS, *lists.values(), *[_READ_BACK] * with_pylipd, *(also or ())[:1]]
    facts: dict[Path, Packed[Facts]] = {}

    def reports() -> Iterable[Report]:
        worth = _WORTH_WORKERS_WITH_PYLIPD if with_pylipd else WORTH_WORKERS
        for path, results in look_up(parts, paths, pending, worth=worth):
            if isinstance(results, PaleoannotError):
                yield unreadable(path, results)
                continue
            found = dict(zip(parts, results, strict=True))
            report, facts[path] = report_of(path, found[CHECKS].value), found[FACTS]
            report.checklists = {name: found[part].value for name, part in lists.items()}
            report.findings += found[_READ_BACK].value if with_pylipd else []
            if also:
                also[1][path] = found[also[0]].value
            yield report

    by_path = {report.path: report for report in progress(reports())}
    compared, trouble = compare(facts)
    for path, between in zip(facts, compared.files, strict=True):
        report = by_path[path]
        report.findings += between.findings.value if between else []
        report.checklists = {
            name: own.with_findings(report.findings) for name, own in report.checklists.items()
        }
    return FolderCheck(list(by_path.values()), compared.duplicates.value, trouble)


def report_of(path: Path, own: Checked) -> Report:
    return Report(
        path, list(own.findings.value), own.tally.filled, own.tally.applicable, own.column_names.value
    )


def compare(facts: Mapping[Path, Packed[Facts]]) -> tuple[Compared, str]:
    """The findings between files, and why stored verdicts could not be used, if they could not."""
    verdicts, trouble = load_verdicts()
    place = digest_of("between", *map(str, facts))
    inputs = digest_of(sorted(verdicts.items()), *(each.digest for each in facts.values()))
    if earlier := recalled(place, inputs, Compared):
        return earlier.value, trouble
    files = {path: each.value for path, each in facts.items()}
    pairs = [replace(pair, verdict=verdicts.get(pair.key, "")) for pair in duplicates_among(facts, files)]
    copies = [pair for pair in pairs if pair.verdict != "different"]
    copied = {path for pair in copies for path in (pair.first, pair.second)}
    found = {path: list[Finding]() for path in copied} | findings_between(files, copies)
    between = [
        Between(by_rule(found[path]), pack(found[path], list[Finding]), path in copied)
        if path in found
        else None
        for path in facts
    ]
    compared = Compared(between, pack(pairs, list[Duplicate]))
    if len(facts) > 1:
        keep(place, inputs, pack(compared, Compared))
    return compared, trouble


def duplicates_among(facts: Mapping[Path, Packed[Facts]], files: Mapping[Path, Facts]) -> list[Duplicate]:
    """Only the pairs in which a file has changed are compared again."""
    if len(facts) < 2:
        return []
    place = digest_of("pairs")
    earlier = recalled(place, b"", Known)
    known: Known = earlier.value if earlier else {}
    before = set(known)
    duplicates = find_duplicates(files, known, [each.digest for each in facts.values()])
    if known.keys() != before:
        keep(place, b"", pack(known, Known))
    return duplicates
