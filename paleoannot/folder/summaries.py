"""What the overview and the queue need to know of a file, small enough to keep for thousands."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.checks import Finding, column_findings, completeness, file_findings
from paleoannot.checks.archives import setting_of
from paleoannot.checks.facts import Facts, facts_of
from paleoannot.checks.globe import country_at, is_land
from paleoannot.columns.time_span import Span, dataset_span
from paleoannot.compilation.regions import regions_at
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.folder.cells import Cell, Topic, cells_of, term_or_text
from paleoannot.lipd import Dataset, read

_OF_FORM = ("structure.", "vocabulary.")


class RuleFindings(NamedTuple):
    """One rule's findings in one file."""

    rule: str
    severity: str
    number: int
    first: str  # What the first one says is wrong.


class FileSummary(NamedTuple):
    name: str = ""
    dataset_id: str = ""
    archive: str = ""  # As written.
    columns: int = 0
    filled: int = 0
    applicable: int = 0
    open: int = 0  # Fields that are missing or not standard.
    findings: tuple[RuleFindings, ...] = ()
    errors: int = 0
    warnings: int = 0
    rules: tuple[str, ...] = ()  # The severities and the rules of its findings, for the filter.
    site: str = ""
    location: str = ""  # The file's own words for it, and the country.
    latitude: float | None = None
    longitude: float | None = None
    elevation: float | None = None
    span: Span | None = None
    # For the filter. These four hold standard terms where there are any.
    archives: tuple[str, ...] = ()
    proxies: tuple[str, ...] = ()
    interpretations: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    headers: str = ""  # One a line, in lower case.
    words: str = ""  # Of its name, archive and site, in lower case.
    problem: str = ""  # Why the file cannot be read.

    @property
    def completeness(self) -> float:
        return self.filled / self.applicable if self.applicable else 0.0

    def with_findings(self, findings: Iterable[RuleFindings]) -> "FileSummary":
        """Errors come first, then what could make the science wrong, then spellings and structure."""
        found = sorted(findings, key=lambda each: (each.severity != "error", each.rule.startswith(_OF_FORM)))
        errors = sum(each.number for each in found if each.severity == "error")
        return self._replace(
            findings=tuple(found),
            errors=errors,
            warnings=sum(each.number for each in found) - errors,
            rules=(*{each.severity: None for each in found}, *(each.rule for each in found)),
        )


class Survey(NamedTuple):
    summary: FileSummary
    cells: dict[Topic, list[Cell]]
    facts: Facts | None = None  # For the rules that compare files.


def survey(path: Path, edits: Sequence[Edit]) -> Survey:
    """The file as it would be with its pending edits."""
    dataset = Draft(read(path), edits).dataset
    cells = defaultdict(list)
    for topic, cell in cells_of(dataset):
        cells[topic].append(cell)
    findings = file_findings(dataset, bag=False) + [f for c in dataset.columns for f in column_findings(c)]
    headers = dict.fromkeys(text.casefold() for c in dataset.columns for text in (c.header, c.name))
    archive, columns = dataset.get(names.ARCHIVE), dataset.paleo_columns
    regions, country = _where(dataset)
    summary = FileSummary(
        dataset.name,
        dataset.get("datasetId"),
        archive,
        len(dataset.columns),
        *completeness(dataset),
        open=sum(map(len, cells.values())),
        site=dataset.site_name,
        location=f"{dataset.get('geo.location')} {country}",
        latitude=dataset.latitude,
        longitude=dataset.longitude,
        elevation=dataset.elevation,
        span=dataset_span(dataset),
        archives=_terms(names.ARCHIVE, [archive]),
        proxies=_terms(names.PROXY, (column.get(names.PROXY) for column in columns)),
        interpretations=_terms(
            names.VARIABLE, (c.get(names.VARIABLE, n) for c in columns for n in range(len(c.interpretations)))
        ),
        regions=regions,
        headers="\n".join(headers),
        words=f"{dataset.name} {archive} {dataset.site_name}".casefold(),
    )
    return Survey(summary.with_findings(by_rule(findings)), dict(cells), facts_of(dataset))


def findings_between(facts: Mapping[Path, Facts]) -> dict[Path, tuple[RuleFindings, ...]]:
    """Both files of a duplicate get its finding, so that a filter shows the pair."""
    from paleoannot.checks.between import DUPLICATE, compare_files

    found = defaultdict(list, compare_files(facts).findings)
    for path, finding in [(path, each) for path, own in found.items() for each in own]:
        if finding.rule == DUPLICATE.id and finding.other:
            found[finding.other].append(DUPLICATE.finding(f"{path.name} holds the same record"))
    return {path: by_rule(findings) for path, findings in found.items()}


def problem_of(finding: Finding) -> str:
    """With any other file given by its name alone, without the folders above it."""
    other = finding.other
    return finding.problem.replace(str(other), other.name) if other else finding.problem


def by_rule(findings: Iterable[Finding]) -> tuple[RuleFindings, ...]:
    same = defaultdict(list)
    for finding in findings:
        same[finding.rule, finding.severity].append(finding)
    found = []
    for (rule, severity), (first, *rest) in same.items():
        place = f"column {first.column}: " if first.column else ""
        found.append(RuleFindings(rule, severity, len(rest) + 1, place + problem_of(first)))
    return tuple(found)


def _terms(field: str, texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sys.intern(term_or_text(field, text)) for text in texts if text))


def _where(dataset: Dataset) -> tuple[tuple[str, ...], str]:
    """Its regions and its country. The archive tells land from sea better than a map does on a coast."""
    latitude, longitude = dataset.latitude, dataset.longitude
    if latitude is None or longitude is None or not (abs(latitude) <= 90 and abs(longitude) <= 360):
        return (), ""
    setting = setting_of(dataset.get(names.ARCHIVE))
    at_sea = setting == "sea" if setting else not is_land(latitude, longitude)
    return regions_at(latitude, longitude, at_sea), "" if at_sea else country_at(latitude, longitude)
