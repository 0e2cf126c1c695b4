"""The rules that compare files: repeated ids, one record in two files, and sites that disagree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.facts import Facts
from paleoannot.checks.finding import Finding, Offer, quoted
from paleoannot.checks.identifiers import is_placeholder, new_id, new_tsid
from paleoannot.checks.rules import Fault, Rule, register
from paleoannot.checks.siblings import sibling_findings
from paleoannot.editing.edits import Edit
from paleoannot.schema.address import Address

DUPLICATE = register(Rule("collection.duplicate", "warning", "Records that stand in two files"))
_REPEATED_ID = register(
    Rule("collection.repeated-dataset-id", "error", "Data sets that share an id", "datasetId")
)
_REPEATED_NAME = register(
    Rule("collection.repeated-dataset-name", "error", "Data sets that share a name", "dataSetName")
)
_REPEATED_TSID = register(Rule("collection.repeated-tsid", "error", "TSids that two files share", "TSid"))
_PLACEHOLDER = register(
    Rule("collection.placeholder-tsid", "warning", "Placeholder TSids that unrelated files share", "TSid")
)
_RECORDS_FOR_PLACEHOLDER = 3  # However it is spelt, a TSid that this many records share names none.


def findings_between(files: Mapping[Path, Facts], copies: list[Duplicate]) -> dict[Path, list[Finding]]:
    findings = defaultdict(list)
    for path, finding in chain(
        ((pair.second, _duplicate_finding(pair)) for pair in copies),
        sibling_findings(files, copies),
        _repeated_ids(files),
        _repeated_tsids(files, copies),
    ):
        findings[path].append(finding)
    return dict(findings)


def _duplicate_finding(pair: Duplicate) -> Finding:
    advice = "you marked them as the same, and " * bool(pair.verdict) + "`paleoannot duplicates` can keep one"
    message = f"{pair.first} holds the same record: {pair.reason}"
    return DUPLICATE.finding(Fault(message, other=pair.first, advice=advice), pair.second_column)


def _repeated_ids(files: Mapping[Path, Facts]) -> Iterator[tuple[Path, Finding]]:
    first_by_id: dict[str, Path] = {}
    first_by_name: dict[str, Path] = {}
    for path, facts in files.items():
        if facts.id and (other := first_by_id.setdefault(facts.id, path)) != path:
            edit = Edit(Address("", "datasetId"), new_id(facts.fingerprint, ""), was=facts.id)
            message = f"{other} also has the datasetId {quoted(facts.id)}"
            advice = "drop one file, or give one a new id"
            offers = (Offer("Give this data set a new id", (edit,)),)
            yield path, _REPEATED_ID.finding(Fault(message, offers=offers, other=other, advice=advice))
        if facts.name and (other := first_by_name.setdefault(facts.name, path)) != path:
            message = f"{other} also has the dataSetName {quoted(facts.name)}"
            yield (
                path,
                _REPEATED_NAME.finding(Fault(message, other=other, advice="drop one file, or rename one")),
            )


def _repeated_tsids(files: Mapping[Path, Facts], copies: list[Duplicate]) -> Iterator[tuple[Path, Finding]]:
    holders: dict[str, dict[Path, None]] = defaultdict(dict)
    for path, facts in files.items():
        for tsid in facts.tsids.values():
            holders[tsid][path] = None
    record = _records(files, copies)
    placeholders = {
        tsid
        for tsid, paths in holders.items()
        if len(paths) > 1
        and (is_placeholder(tsid) or len({record[path] for path in paths}) >= _RECORDS_FOR_PLACEHOLDER)
    }
    for path, facts in files.items():
        for column, tsid in facts.tsids.items():
            other = next(iter(holders[tsid]))
            if tsid in placeholders:
                message = f"the TSid {quoted(tsid)} is a placeholder that other files have too"
                fix = (new_tsid(facts.fingerprint, column, tsid),)
                yield path, _PLACEHOLDER.finding(Fault(message, fix=fix), column)
            elif other != path:
                message = f"{other} also has the TSid {quoted(tsid)}"
                advice = "drop one file, or give one a new TSid"
                offer = Offer("Give this column a new TSid", (new_tsid(facts.fingerprint, column, tsid),))
                yield (
                    path,
                    _REPEATED_TSID.finding(
                        Fault(message, offers=(offer,), other=other, advice=advice), column
                    ),
                )


def _records(files: Mapping[Path, Facts], copies: list[Duplicate]) -> dict[Path, Path]:
    """For each file, one that stands for all the files with its values, its name or its id."""
    leader = {path: path for path in files}

    def top(path: Path) -> Path:
        while leader[path] != path:
            leader[path] = leader[leader[path]]
            path = leader[path]
        return path

    first_with: dict[str, Path] = {}
    alike = [
        (first_with.setdefault(k, p), p) for p, facts in files.items() for k in (facts.name, facts.id) if k
    ]
    for one, other in (*alike, *((pair.first, pair.second) for pair in copies)):
        leader[top(other)] = top(one)
    return {path: top(path) for path in files}
