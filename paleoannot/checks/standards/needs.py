"""What a person can still give so that a record meets a standard, such as the archive that it is going to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from paleoannot.checks import globe
from paleoannot.checks.places import seas_at
from paleoannot.checks.rules import run_rules
from paleoannot.checks.sites import site_of
from paleoannot.checks.standards.checklist import DECIDING_LEVELS, checklist
from paleoannot.checks.standards.loading import (
    Standard,
    bundled_names,
    known_standard,
    load_standard,
    own_standards,
)
from paleoannot.checks.standards.past import meaningful, stated
from paleoannot.checks.standards.record import record_of
from paleoannot.columns.profile import profile_of
from paleoannot.columns.time_span import dataset_span
from paleoannot.editing.edits import current_value, is_standard
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.places import node_at
from paleoannot.schema.address import Address
from paleoannot.schema.dois import doi_in
from paleoannot.schema.fields import LISTS
from paleoannot.schema.values import NoValue

DESTINATION = "destination"
_MOST_NAMED = 4
_LICENCES = ("CC-BY-4.0", "CC0-1.0")
_PUBLISHERS = ("Zenodo", "PANGAEA", "Figshare", "Dryad")


class Need(NamedTuple):
    address: Address
    label: str  # The standard's item, such as "The investigators".
    required: bool
    detail: str  # Whose need it is, such as "NOAA".


def destinations(dataset: Dataset) -> Iterator[Standard]:
    """A file names standards, and never a path. One that this machine does not have asks for nothing."""
    for name in filter(str.strip, re.split("[,;]", dataset.get(DESTINATION))):
        with suppress(PaleoannotError):
            yield from filter(None, [known_standard(name)])


def needs(dataset: Dataset, standard: Standard | str | None = None) -> list[Need]:
    """With no standard, those of the file's `destination`. Each field comes once, in the standard's order."""
    if isinstance(standard, str):
        standard = load_standard(standard)
    found: dict[Address, Need] = {}
    for each in [standard] if standard else destinations(dataset):
        rules = {id for item in each.items for id in item.rules}
        findings = [*run_rules("file", dataset, rules)]
        findings += [finding for column in dataset.columns for finding in run_rules("column", column, rules)]
        for result in checklist(dataset, each, findings).results:
            for address in result.gaps:
                if _is_open(dataset, address) or result.rules:
                    found.setdefault(
                        address, Need(address, result.label, result.level in DECIDING_LEVELS, each.title)
                    )
    return _one_for_a_new_item(dataset, found)


def _target(dataset: Dataset, address: Address) -> Dataset | Column:
    return dataset.by_position[address.column] if address.column else dataset


def _is_open(dataset: Dataset, address: Address) -> bool:
    target = _target(dataset, address)
    if isinstance(answer := target.answer(address.field, address.item), NoValue):
        return False
    if address.definition.type == "past" or not meaningful(answer):
        return True
    if address.definition.type == "doi":
        return not doi_in(answer)
    return not (is_standard(address.field, answer) or target.is_kept(address.field, address.item))


def _one_for_a_new_item(dataset: Dataset, found: dict[Address, Need]) -> list[Need]:
    """Until there is a publication, a grant or an interpretation, only its telling field is asked for."""
    kept, asked = [], set()
    for address, need in found.items():
        owner, target = address.definition.owner, _target(dataset, address)
        top = target.raw if isinstance(target, Column) else target.metadata
        if owner in LISTS:
            if isinstance(current_value(target, owner, address.item), NoValue):
                continue
            if not node_at(top, owner, address.item):
                if (place := (address.column, owner, address.item)) in asked:
                    continue
                asked.add(place)
        kept.append(need)
    return kept


def options_for(dataset: Dataset, address: Address, typed: str = "") -> list[str]:
    """Best first, and none is sure: PaST's terms for a PaST field, or else what the file suggests."""
    if address.definition.type == "past":
        from paleoannot.checks.standards.past_options import past_options

        return past_options(_target(dataset, address), address.field, typed)
    options = dict.fromkeys(filter(None, _suggested(dataset, address.field) if not address.column else ()))
    return [option for option in options if typed.strip().casefold() in option.casefold()]


def _suggested(dataset: Dataset, field: str) -> list[str]:
    def of_papers(key: str) -> list[str]:
        return [stated(dataset, f"pub.{key}", item) for item in range(len(dataset.publications))]

    match field:
        case "destination":
            return [*bundled_names(), *(path.stem for path in own_standards())]
        case "studyName":
            return [*of_papers("title"), _summary(dataset)[0]]
        case "description":
            return [*of_papers("abstract"), _summary(dataset)[1]]
        case "investigators":
            return of_papers("author")
        case "geo.location" if dataset.latitude is not None and dataset.longitude is not None:
            return [globe.country_at(dataset.latitude, dataset.longitude), *_seas(dataset)]
        case "license":
            return [*_LICENCES]
        case "publisher":
            return [*_PUBLISHERS]
        case "publicationYear":
            return [str(date.today().year)]
    return []


def _seas(dataset: Dataset) -> list[str]:
    site = site_of(dataset)
    return seas_at(site.point) if site and site.point.is_in_range and site.setting != "land" else []


def _in_words(term: str) -> str:
    return re.sub(r"(?<=[a-z]{3})[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", term)


def _called(column: Column) -> str:
    profile = profile_of(column)
    if matrix := profile.matrix:
        return f"{len(matrix.places):,} {matrix.group} {matrix.kind}".replace("  ", " ")
    is_plain = profile.name and profile.name_basis != "part" and not (profile.doubts or profile.entry.name)
    return _in_words(profile.name if is_plain else column.name)


def _summary(dataset: Dataset) -> tuple[str, str]:
    """A title and a description that say where, what and when, in the file's own words."""
    record, site = record_of(dataset), stated(dataset, "geo.siteName")
    if not (site and (held := [*dict.fromkeys(map(_called, record.proxies))])):
        return "", ""
    held[_MOST_NAMED:] = ["other series"] if held[_MOST_NAMED:] else []
    what = " and ".join(filter(None, (", ".join(held[:-1]), held[-1])))
    archive = "" if record.archive == "Other" else _in_words(record.archive).lower()
    when = f", {span.text}" if (span := dataset_span(dataset)) else ""
    title = " ".join(filter(None, (site, archive, what)))
    return title + when, f"Records of {what} from {f'{archive} at ' if archive else ''}{site}{when}."
