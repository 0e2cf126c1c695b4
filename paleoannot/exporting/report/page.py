"""Putting the page together. Users' text reaches it only through Jinja's escaping, or as data."""

import base64
import gzip
import hashlib
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from paleoannot import __version__
from paleoannot.checks.folder import FolderCheck, Report
from paleoannot.checks.rules import RULES
from paleoannot.checks.standards.checklist import DECIDING_LEVELS, Checklist
from paleoannot.checks.summary import by_rule, gravity
from paleoannot.exporting.report import coverage, site_map
from paleoannot.exporting.report.overview import Overview, short
from paleoannot.exporting.report.plots import STEPS
from paleoannot.text import counted, printable

_COLOURS = 9  # The commonest archives get one each, and the others share the next.
_COMMONEST_CHANGES = 25
_SCRIPTS = ("elements.js", "list.js", "record.js", "map.js", "address.js")


@dataclass(frozen=True)
class Row:
    number: int
    file: str  # Relative to the folder, since the page is for others to read.
    check: Report
    overview: Overview | None  # None if the file did not open.
    colour: int
    key: str  # In the address: its name, or its file if an earlier one has that name.

    @property
    def name(self) -> str:
        return self.overview.name if self.overview else self.file

    @property
    def site(self) -> tuple[float, float] | None:
        north, east = (self.overview.latitude, self.overview.longitude) if self.overview else (None, None)
        return None if north is None or east is None or abs(north) > 90 or abs(east) > 180 else (north, east)

    @property
    def rules(self) -> list[str]:
        return sorted({finding.rule for finding in self.check.findings})

    @property
    def verdicts(self) -> list[str]:
        return [f"{name}:{each.verdict}" for name, each in self.check.checklists.items() if each.verdict]

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.check.findings)


def render(
    title: str, where: str, subject: str, checked: FolderCheck, overviews: Mapping[Path, Overview]
) -> str:
    """`subject` lets a later report know whether it is on the same files."""
    counts = Counter(overview.archive for overview in overviews.values())
    colours = {archive: place for place, (archive, _) in enumerate(counts.most_common(_COLOURS))}
    files = _relative_names([report.path for report in checked.reports])
    by_path: dict[Path, Row] = {}
    keys = {""}
    for number, report in enumerate(checked.reports):
        overview, file = overviews.get(report.path), printable(files[report.path])
        key = overview.name if overview and overview.name not in keys else file
        colour = colours.get(overview.archive, _COLOURS) if overview else _COLOURS
        by_path[report.path] = Row(number, file, report, overview, colour, key)
        keys.add(key)
    rows = [*by_path.values()]
    spans = [(row.colour, row.overview.span) for row in rows if row.overview and row.overview.span]
    pairs = [(by_path[p.second], by_path[p.first], p) for p in checked.duplicates if p.verdict != "different"]
    twins = defaultdict(list)
    for one, other, pair in pairs:
        twins[one.number].append((other.number, short(pair.reason)))
        twins[other.number].append((one.number, short(pair.reason)))
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "counted": counted,
        "thousands": "{:,}".format,
        "quoted": lambda text: quote(text, safe=""),
    }
    script = "\n".join(environment.get_template(name).render(steps=STEPS) for name in _SCRIPTS)
    return environment.get_template("report.html").render(
        title=title,
        where=where,
        subject=subject,
        version=__version__,
        today=date.today(),
        rows=rows,
        archives=[
            (archive, count, colours.get(archive, _COLOURS)) for archive, count in counts.most_common()
        ],
        map=site_map.SiteMap.around([row.site for row in rows if row.site]),
        map_size=(site_map.WIDTH, site_map.HEIGHT),
        charts=[*coverage.charts(spans)],
        dated=len(spans),
        rules=by_rule(checked.reports),
        pairs=pairs,
        standards=_readiness(checked.reports),
        curators=_curation(overviews.values()),
        details=_packed([_details(row, files, twins[row.number]) for row in rows]),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _relative_names(paths: Sequence[Path]) -> dict[Path, str]:
    parts = {path: path.absolute().parts for path in paths}
    shared = len(os.path.commonprefix([each[:-1] for each in parts.values()]))  # noqa: RUF071
    return {path: "/".join(each[max(shared, 1) :]) for path, each in parts.items()}


def _readiness(reports: Sequence[Report]) -> list[dict[str, Any]]:
    by_standard = defaultdict(list)
    for report in reports:
        for name, checklist in report.checklists.items():
            by_standard[name].append(checklist)
    return [
        {
            "name": name,
            "title": checklists[0].standard,
            "files": len(checklists),
            "verdicts": Counter(each.verdict for each in checklists if each.verdict),
            "statuses": Counter(result.status for each in checklists for result in each.results),
            "gaps": [
                (weighty, label, count)
                for weighty in (True, False)
                for label, count in Counter(
                    g for each in checklists for g in _gaps(each, weighty)
                ).most_common()
            ],
        }
        for name, checklists in by_standard.items()
    ]


def _gaps(checklist: Checklist, weighty: bool) -> list[str]:
    unmet = (each for each in checklist.results if each.status == "not met")
    return [*dict.fromkeys(each.label for each in unmet if (each.level in DECIDING_LEVELS) == weighty)]


def _curation(overviews: Iterable[Overview]) -> list[dict[str, Any]]:
    changes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    files: Counter[str] = Counter()
    latest: dict[str, str] = {}
    for overview in overviews:
        latest |= {name: max(when, latest.get(name, "")) for name, when in overview.last_change.items()}
        files.update({curator for (curator, *_), _ in overview.changes})
        for (curator, key, old, new), count in overview.changes:
            changes[curator][re.sub(r"\d+_", "_", key).replace("_", " "), old, new] += count
    return [
        {
            "name": name,
            "files": files[name],
            "total": made.total(),
            "commonest": made.most_common(_COMMONEST_CHANGES),
        }
        for name, made in sorted(changes.items(), key=lambda each: latest[each[0]], reverse=True)
    ]


def _details(row: Row, files: Mapping[Path, str], twins: list[tuple[int, str]]) -> str:
    """What the file says of itself, and what was found in it, as JSON."""
    messages = defaultdict(list)
    for finding in row.check.findings:
        message = finding.message
        for path in filter(None, (finding.other, row.check.path)):
            message = message.replace(str(path), files.get(path, path.name))
        messages[finding.severity, finding.rule].append(
            f"{finding.column}: " * bool(finding.column) + short(message)
        )
    found = {
        "file": row.file,
        "twins": twins,
        "findings": [
            [severity, RULES[rule].title, messages[severity, rule]]
            for severity, rule in sorted(messages, key=lambda each: gravity(each[1]))
        ],
        "readiness": [
            [each.standard, each.summary, _gaps(each, True), _gaps(each, False)]
            for each in row.check.checklists.values()
        ],
    }
    return f"[{row.overview.details if row.overview else {}},{json.dumps(found, separators=(',', ':'))}]"


def _packed(details: list[str]) -> str:
    return base64.b64encode(gzip.compress(f"[{','.join(details)}]".encode(), 4, mtime=0)).decode()
