"""What `paleoannot check` prints: for scripts every line, and for people the worst first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from paleoannot.checks.finding import Finding
from paleoannot.checks.folder import Report
from paleoannot.checks.standards.checklist import Checklist, Result, in_order
from paleoannot.checks.standards.loading import Standard
from paleoannot.checks.summary import Found, RuleCount, by_rule, folded, gravity
from paleoannot.cli.output import say, say_json
from paleoannot.text import counted

_LINES_A_RULE = 3
_LINES_A_GRAVE_RULE = 10
_GRAVE = ("collection.duplicate", "site.")
_COMMONEST_GAPS = 12
_FEWEST_TO_SHARE_ADVICE = 3


def filled_text(filled: int, applicable: int) -> str:
    return f"{filled:,} of {applicable:,} applicable fields filled ({100 * filled // applicable}%)"


def _site_offers(finding: Finding) -> list[str]:
    """Other findings say in their message what they offer."""
    is_of_site = finding.address and finding.address.field.startswith("geo.")
    return [offer.label for offer in finding.offers] if is_of_site else []


def print_json(reports: Sequence[Report], with_completeness: bool) -> None:
    def line(path: Path, column: str, severity: str, rule: str, message: str, **more: object) -> None:
        fixed = {"column": column, "severity": severity, "rule": rule, "message": message}
        say_json({"file": str(path), **fixed, **more})

    for report in reports:
        path = report.path
        for finding in report.findings:
            other: dict[str, object] = {"other": str(finding.other)} if finding.other else {}
            other |= {"offers": offers} if (offers := _site_offers(finding)) else {}
            other |= {"dismissible": True} if finding.dismissal else {}
            line(path, finding.column, finding.severity, finding.rule, finding.message, **other)
        for name, checklist in report.checklists.items():
            for each in checklist.results:
                column, field = (each.address.column, each.address.name) if each.address else ("", "")
                about = {"item": each.label, "group": each.group, "level": each.level, "field": field}
                message = f"{each.label}: {each.status}" + (f" ({each.detail})" if each.detail else "")
                line(
                    path, column, "info", "standard.item", message, standard=name, status=each.status, **about
                )
            line(path, "", "info", "standard", checklist.summary, standard=name, verdict=checklist.verdict)
        if report.applicable and with_completeness:
            counts = {"filled": report.filled, "applicable": report.applicable}
            line(path, "", "info", "completeness", filled_text(**counts), **counts)


def print_file(report: Report, with_completeness: bool) -> None:
    """For a person: the path once, repeats folded, and advice that many findings share given once."""
    counts = by_rule([report])
    if counts:
        say(f"{report.path}:")
    for count in counts:
        by_advice = defaultdict(list)
        for group in folded(count.found):
            by_advice[group[0].finding.advice].append(group)
        for advice, groups in by_advice.items():
            is_shared = advice and len(groups) >= _FEWEST_TO_SHARE_ADVICE
            for first, *rest in groups:
                finding, more = first.finding, f" and {counted(len(rest), 'more column')}" if rest else ""
                column = f"{first.column}{more}: " if first.column else ""
                said = finding.problem if is_shared else finding.message
                say(f"  {column}{finding.severity}: {said} [{finding.rule}]")
                for offer in _site_offers(finding):
                    say(f"      The app offers: {offer}")
            if is_shared:
                say(f"      For each of the last {len(groups):,}: {advice}")
    if report.applicable and with_completeness:
        say(f"{report.path}: {filled_text(report.filled, report.applicable)}")
    _print_mendable(counts)


def print_findings(reports: Sequence[Report], with_completeness: bool) -> None:
    """Each line stands alone, so that it can be searched for."""
    for report in reports:
        for finding in sorted(report.findings, key=lambda each: gravity(each.rule)):
            column = f" {Found(report, finding).column}:" if finding.column else ""
            say(f"{report.path}:{column} {finding.severity}: {finding.message} [{finding.rule}]")
            for offer in _site_offers(finding):
                say(f"    The app offers: {offer}")
        if report.applicable and with_completeness:
            say(f"{report.path}: {filled_text(report.filled, report.applicable)}")
    if len(reports) == 1:
        _print_mendable(by_rule(reports))


def print_rules(reports: Sequence[Report], in_full: bool) -> None:
    if not (counts := by_rule(reports)):
        return
    width = max(len(count.rule.id) for count in counts)
    say(f"{'':7} {'rule':{width}} findings  files")
    for count in counts:
        rule = count.rule
        say(f"{rule.severity:7} {rule.id:{width}} {count.findings:8,} {count.files:6,}  {rule.title}")
    for count in counts:
        say()
        say(f"{count.rule.title} [{count.rule.id}]")
        _print_rule(count, in_full)
    say()
    if not in_full:
        say("`--rule RULE` lists every finding of a rule, and `--all` lists them all, file by file.")
    _print_mendable(counts)


def _print_rule(count: RuleCount, in_full: bool) -> None:
    groups = folded(count.found)
    is_grave = count.rule.id.startswith(_GRAVE)
    shown = groups if in_full else groups[: _LINES_A_GRAVE_RULE if is_grave else _LINES_A_RULE]
    for first, *rest in shown:
        files = len({each.report.path for each in (first, *rest)})
        if files == 1 and not (in_full and rest):
            more = f" and {len(rest):,} more" if rest else ""
            say(f"  {_place(first)}{more}: {first.finding.message}")
        elif in_full and first.finding.other:
            for each in (first, *rest):
                say(f"  {_place(each)}: {each.finding.message}")
        elif in_full:
            say(f"  {first.finding.message}")
            for each in (first, *rest):
                say(f"      {_place(each)}")
        else:
            say(f"  {len(rest) + 1:,} times in {files:,} files: {first.finding.message}")
        for offer in _site_offers(first.finding):
            say(f"      The app offers: {offer}")
    if hidden := sum(map(len, groups[len(shown) :])):
        say(f"  and {hidden:,} more")


def _place(found: Found) -> str:
    return f"{found.report.path} {found.column}".rstrip()


def _print_mendable(counts: Sequence[RuleCount]) -> None:
    if mendable := sum(count.mendable for count in counts):
        say(f"`--mend` mends what needs no judgement: {counted(mendable, 'finding')}.")
    if doubt := next((count for count in counts if count.rule.can_be_dismissed), None):
        say(
            f"If you have checked a doubt and all is right, dismiss it for good: `--dismiss {doubt.rule.id}`."
        )


def print_readiness(reports: Sequence[Report], standards: Sequence[Standard], list_all: bool) -> None:
    """Errors are listed too, as they set the exit status."""
    for standard in standards:
        lists = {r.path: r.checklists[standard.name] for r in reports if standard.name in r.checklists}
        if len(reports) > 1 and not list_all:
            _print_folder_readiness(standard, lists)
        else:
            for path, checklist in lists.items():
                _print_checklist(path, checklist, list_all)
    for count in by_rule(reports):
        if count.rule.severity == "error":
            say(f"error: {count.rule.title} [{count.rule.id}]")
            _print_rule(count, in_full=list_all)


def _print_checklist(path: Path, checklist: Checklist, list_all: bool) -> None:
    say(f"{path}: {checklist.standard}: {checklist.summary}")
    if checklist.series:
        say(f"  Judged on column {checklist.series}.")
    # PaCTS has dozens of properties that LiPD has no place for.
    hidden = [] if list_all or checklist.gives_verdict else [r for r in checklist.results if r.needs_person]
    group, width = "", max((len(each.level) for each in checklist.results), default=0)
    for each in (each for each in checklist.results if each not in hidden):
        if each.group != group:
            say(f"  {(group := each.group) or checklist.standard}")
        detail = f": {each.detail}" if each.detail else ""
        say(f"    {each.status:11}  {each.level:{width}}  {each.label}{detail}{_where_to_mend(each)}")
    if hidden:
        say(f"  Only a person can check {len(hidden):,} more; `--all` lists them.")
    say()


def _where_to_mend(result: Result) -> str:
    if result.status == "met" or not (address := result.address):
        return ""
    return f" [{address.name}{f' of column {address.column}' if address.column else ''}]"


def _print_folder_readiness(standard: Standard, lists: dict[Path, Checklist]) -> None:
    verdicts = Counter[str](checklist.verdict for checklist in lists.values())
    words = {"meets": "meet it", "falls short": "fall short", "cannot tell": "cannot be told"}
    totals = ", ".join(f"{verdicts[verdict]:,} {said}" for verdict, said in words.items())
    say(
        f"{standard.title}: of {counted(len(lists), 'file')}, {totals}"
        if standard.gives_verdict
        else standard.title
    )
    results = [each for checklist in lists.values() for each in checklist.results if not each.needs_person]
    counts = Counter[tuple[str, ...]]((each.level, each.label, each.status) for each in results)
    levels = in_order(item.level for item in standard.items)
    items = sorted(
        {(each.level, each.label) for each in results if each.status != "met"},
        key=lambda item: (levels.index(item[0]), -counts[*item, "not met"], item[1]),
    )
    if items:
        say("      met  not met  cannot tell")
    for level, label in items[:_COMMONEST_GAPS]:
        met, unmet, untold = (counts[level, label, each] for each in ("met", "not met", "cannot tell"))
        say(f"  {met:7,} {unmet:8,} {untold:12,}  {label} ({level})")
    if len(items) > _COMMONEST_GAPS:
        say(
            f"  and {counted(len(items) - _COMMONEST_GAPS, 'more item')}; `--all` shows each file's checklist"
        )
    say()
    order = ("meets", "cannot tell", "falls short", "")
    for path, checklist in sorted(lists.items(), key=lambda each: order.index(each[1].verdict)):
        say(f"  {path}: {checklist.summary}")
    say()
