"""`paleoannot check`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.changing import force_option
from paleoannot.cli.options import out_option, paths_argument
from paleoannot.cli.output import json_option, progress, say, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.checks.finding import Finding
    from paleoannot.checks.folder import Report
    from paleoannot.checks.mending import Fix


@click.command()
@paths_argument
@click.option(
    "--rule",
    "rule_names",
    multiple=True,
    metavar="RULE",
    help="List every finding of this rule, or of a family such as site, and no others.",
)
@click.option("--all", "list_all", is_flag=True, help="List every finding file by file, with no summary.")
@click.option("--errors-only", is_flag=True, help="Leave out warnings and each file's completeness.")
@click.option(
    "--standard",
    "standard_names",
    multiple=True,
    metavar="NAME",
    help="Show readiness for noaa, datacite, lipdverse, pacts, temp12k, pages2k, iso2k or another standard.",
)
@json_option
@click.option("--read-back", is_flag=True, help="Also load each file with pylipd.")
@click.option(
    "--mend",
    is_flag=True,
    help="First mend what needs no judgement, such as ids, author lists and an earlier version's harm.",
)
@click.option(
    "--dismiss",
    "dismiss_names",
    multiple=True,
    metavar="RULE",
    help="First store in each file that the doubts of this rule were checked, and that all is right.",
)
@click.option("--column", metavar="ID", help="Dismiss only the doubts on this column: a position or TSid.")
@out_option
@force_option
def check(
    paths: tuple[Path, ...],
    rule_names: tuple[str, ...],
    list_all: bool,
    errors_only: bool,
    standard_names: tuple[str, ...],
    as_json: bool,
    read_back: bool,
    mend: bool,
    dismiss_names: tuple[str, ...],
    column: str | None,
    out: Path | None,
    force: bool,
) -> None:
    """Say what is wrong with each file, and how to mend it.

    Checks the structure, the site, the vocabulary and whether names, units and values fit together,
    and looks for one record in two files. A folder gets a summary by rule, worst first.
    Only errors make the exit status 1.
    """
    from paleoannot.checks.mending import dismissals_of, fixes_of
    from paleoannot.checks.rules import RULES
    from paleoannot.checks.standards.loading import load_standard
    from paleoannot.cli import check_output as output
    from paleoannot.compilation.findings import check_folder
    from paleoannot.editing.outputs import plan_outputs
    from paleoannot.lipd import read

    if (out or force) and not (mend or dismiss_names):
        raise click.UsageError(f"{'--out' if out else '--force'} needs --mend or --dismiss")
    if column and not dismiss_names:
        raise click.UsageError("--column needs --dismiss")
    rules, dismissed = _rules(rule_names), _rules(dismiss_names)
    if dismissed and not any(RULES[id].can_be_dismissed for id in dismissed):
        raise click.UsageError("only the doubts of the rules under sense and site can be dismissed")
    standards = [load_standard(name) for name in dict.fromkeys(standard_names)]
    targets = plan_outputs(paths, out)
    bar = partial(progress, unit="files", total=len(targets))
    failures: dict[Path, Finding | None] = {}
    if mend or dismissed:
        found = check_folder(targets, progress=bar).reports
        fixes = {each.path: fixes_of(each.findings) if mend else [] for each in _narrowed(found, rules)}
        for each in _narrowed(found, dismissed) if dismissed else ():
            place = read(each.path).column(column).id if column and each.is_open else None
            doubts = (finding for finding in each.findings if place in (None, finding.column))
            fixes[each.path] += dismissals_of(doubts)
        failures = _mend(found, fixes, targets, force)
    checked = [path if path in failures else target for path, target in targets.items()]
    result = check_folder(checked, standards=standards, progress=bar, with_pylipd=read_back)
    if result.trouble:
        tell(f"paleoannot: {result.trouble}")
    reports = _narrowed(result.reports, rules)
    for path, report in zip(targets, reports, strict=True):
        report.path = path
        report.findings[:0] = filter(None, [failures.get(path)])
    totals = Counter[str](finding.severity for report in reports for finding in report.findings)
    reports = _narrowed(reports, rules, errors_only)
    is_whole = not (errors_only or rules)
    if as_json:
        output.print_json(reports, with_completeness=is_whole)
    elif standards:
        output.print_readiness(reports, standards, list_all)
    elif list_all or (rules and len(reports) == 1):
        output.print_findings(reports, with_completeness=is_whole)
    elif len(reports) == 1:
        output.print_file(reports[0], with_completeness=is_whole)
    else:
        output.print_rules(reports, in_full=bool(rules))
    counts = ", ".join(counted(totals[severity], severity) for severity in ("error", "warning"))
    line = f"{counted(len(reports), 'file')}: {counts}"
    applicable = sum(report.applicable for report in reports)
    if applicable and not rules:
        line += f"; {output.filled_text(sum(report.filled for report in reports), applicable)}"
    (tell if as_json or not applicable else say)(line)
    raise SystemExit(int(totals["error"] > 0))


def _rules(names: Iterable[str]) -> set[str]:
    from paleoannot.checks.summary import rules_named

    try:
        return {id for given in names for name in given.split(",") for id in rules_named(name)}
    except PaleoannotError as error:
        raise click.UsageError(str(error)) from None


def _narrowed(reports: Iterable[Report], rules: set[str], errors_only: bool = False) -> list[Report]:
    """A file that could not be checked is never hidden."""
    from paleoannot.checks.folder import UNREADABLE

    def is_wanted(finding: Finding) -> bool:
        is_named = not rules or finding.rule in rules or finding.rule == UNREADABLE.id
        return is_named and (finding.severity == "error" or not errors_only)

    return [replace(report, findings=[*filter(is_wanted, report.findings)]) for report in reports]


def _mend(
    reports: Sequence[Report], edits: Mapping[Path, Sequence[Fix]], targets: Mapping[Path, Path], force: bool
) -> dict[Path, Finding | None]:
    """The files that were not written, with the reason, unless it is that they cannot be opened."""
    from paleoannot.checks.folder import NOT_MENDED, cause_of
    from paleoannot.checks.mending import mend
    from paleoannot.editing.backups import Run
    from paleoannot.questions.saving import change_file
    from paleoannot.settings import load_settings
    from paleoannot.workers import for_each_file

    load_settings()  # A fault there is reported once, not for every file.
    failures: dict[Path, Finding | None] = {report.path: None for report in reports if not report.is_open}
    run, jobs, changed = Run.start("mend"), {}, []
    for report in reports:
        fixes, target = edits[report.path], targets[report.path]
        if report.is_open and (fixes or target != report.path):
            jobs[report.path] = partial(mend, fixes=fixes), target, run, force
    for path, outcome in progress(for_each_file(change_file, jobs), "files", len(jobs)):
        if isinstance(outcome, PaleoannotError):
            failures[path] = NOT_MENDED.finding(cause_of(outcome, path))
            continue
        changed += [outcome.saved] if outcome.saved.changes else []
        for warning in outcome.saved.warnings:
            tell(warning)
    for change in changed[0].changes if changed and len(reports) == 1 else ():
        tell(f"{changed[0].path}: {change.sentence}")
    changes = counted(sum(len(saved.changes) for saved in changed), "change")
    tell(f"Made {changes} in {len(changed):,} of {counted(len(reports), 'file')}.")
    if run.finish():
        tell("The originals are kept: `paleoannot restore` puts them back.")
    return failures
