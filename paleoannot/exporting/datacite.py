"""A data set's metadata in version 4.5 of DataCite's schema."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from paleoannot.checks.standards.needs import needs
from paleoannot.checks.standards.past import stated
from paleoannot.columns.time_span import dataset_span
from paleoannot.exporting.stated import (
    Deposit,
    Publication,
    grants,
    one_line,
    people,
    position,
    publications,
    typed,
    url_in,
)
from paleoannot.field_of_study import FIELD_NAMES
from paleoannot.field_of_study.research_fields import evidence_of, suggest_research_fields
from paleoannot.field_of_study.stored import code_and_name, stored_fields
from paleoannot.lipd import Dataset
from paleoannot.schema.dois import doi_in
from paleoannot.schema.people import is_body, without_et_al

UNAVAILABLE = "(:unav)"  # DataCite's own code, for a value that it requires and that is not known.
Node = dict[str, Any]


@dataclass(frozen=True)
class Publishing:
    """What DataCite asks for, and only the depositor knows."""

    publisher: str = ""
    year: int | None = None
    with_suggested_fields: bool = False


def datacite_deposit(dataset: Dataset, publishing: Publishing) -> Deposit:
    deposit, papers = Deposit(), publications(dataset)
    study_name, name = stated(dataset, "studyName"), one_line(dataset.name)
    titles = [{"title": study_name or name}]
    if study_name and study_name != name:
        titles.append({"title": name, "titleType": "AlternativeTitle"})
    creators = people(dataset, "investigators") or next((p.authors for p in papers if p.is_data), [])
    publisher = one_line(publishing.publisher) or stated(dataset, "publisher")
    year, is_stated = _year(dataset, publishing, papers, deposit)
    identifier, licence = stated(dataset, "datasetId"), stated(dataset, "license")
    subjects = _subjects(dataset, publishing)
    given = {
        "investigators": creators,
        "publisher": publisher,
        "publicationYear": is_stated,
        "fieldOfStudy": subjects,
    }
    deposit.want(dataset, (need for need in needs(dataset, "datacite") if not given.get(need.address.field)))
    record = {
        "schemaVersion": "http://datacite.org/schema/kernel-4",
        "types": {"resourceTypeGeneral": "Dataset"},
        "titles": titles,
        "creators": _creators(creators) or [{"name": UNAVAILABLE}],
        "publisher": {"name": publisher or UNAVAILABLE},
        "publicationYear": year,
        "subjects": subjects,
        **_time_and_descriptions(dataset, deposit),
        "geoLocations": [_site(dataset)],
        "relatedIdentifiers": list(_related_identifiers(dataset, papers)),
        "relatedItems": [
            _related_item(dataset, paper) for paper in papers if paper.title and not paper.is_data
        ],
        "fundingReferences": [
            {"funderName": agency or UNAVAILABLE, "awardNumber": grant} for agency, grant in grants(dataset)
        ],
        "rightsList": [{"rights": licence, "rightsUri": url_in(licence)}],
        "alternateIdentifiers": [
            {"alternateIdentifier": identifier, "alternateIdentifierType": "LiPD datasetId"}
        ]
        if identifier
        else [],
        "version": stated(dataset, "datasetVersion"),
    }
    deposit.texts[".json"] = json.dumps(_without_blanks(record), ensure_ascii=False, indent=2) + "\n"
    return deposit


def _without_blanks(value: Any) -> Any:
    """Also without repeats, which the schema forbids in most lists."""
    if isinstance(value, dict):
        return {
            key: kept for key, each in value.items() if (kept := _without_blanks(each)) not in ("", [], {})
        }
    if isinstance(value, list):
        return [*{json.dumps(kept): kept for each in value if (kept := _without_blanks(each))}.values()]
    return value


def _creators(people: list[str]) -> list[Node]:
    named = filter(None, map(without_et_al, people))
    return [{"name": name, "nameType": "Organizational" if is_body(name) else ""} for name in named]


def _year(
    dataset: Dataset, publishing: Publishing, papers: list[Publication], deposit: Deposit
) -> tuple[str, bool]:
    """And whether it is the data's own. The schema has no code for an unknown year, so one stands in."""
    if year := str(publishing.year or typed(dataset, "publicationYear")):
        return year, True
    for paper in sorted(papers, key=lambda paper: not paper.is_data):
        if year := typed(dataset, f"pub{paper.number}.year"):
            deposit.notes += [] if paper.is_data else [f"the paper's year, {year}, stands in for the data's"]
            return year, paper.is_data
    deposit.notes.append("this year stands in for the year in which the data are published")
    return str(date.today().year), False


def _subjects(dataset: Dataset, publishing: Publishing) -> list[Node]:
    labels = [one_line(label) for label in stored_fields(dataset)]
    if publishing.with_suggested_fields:
        labels += [field.label for field in suggest_research_fields(evidence_of(dataset))]
    subjects = []
    for label in labels:
        code, name = code_and_name(label)
        scheme = "ANZSRC 2020 Fields of Research" if code else ""
        if label in FIELD_NAMES:
            scheme = "ANZSRC 2008 divisions, as merged by Weber et al."
        subjects.append({"subject": name, "subjectScheme": scheme, "classificationCode": code})
    return subjects


def _time_and_descriptions(dataset: Dataset, deposit: Deposit) -> Node:
    description, span = stated(dataset, "description"), dataset_span(dataset)
    descriptions = [{"description": description, "descriptionType": "Abstract"}] if description else []
    if not span:
        deposit.notes.append("there is no time span, as no column has ages in known units")
        return {"descriptions": descriptions}
    sentence = f"The record spans {span.text}."
    descriptions.append({"description": sentence, "descriptionType": "TechnicalInfo"})
    if span.is_radiocarbon:  # These are not calendar years.
        return {"descriptions": descriptions}
    # ISO 8601 has a year 0, as the span does. Version 4.5 has no type of date for what data cover.
    years = (math.floor(year + 1e-6) for year in (span.first_year, span.last_year))
    covered = "/".join(f"{year:05d}" if year < 0 else f"{year:04d}" for year in years)
    return {
        "dates": [{"date": covered, "dateType": "Other", "dateInformation": sentence}],
        "descriptions": descriptions,
    }


def _site(dataset: Dataset) -> Node:
    place = ", ".join(filter(None, (stated(dataset, "geo.siteName"), stated(dataset, "geo.location"))))
    if not (point := position(dataset)):
        return {"geoLocationPlace": place}
    return {
        "geoLocationPlace": place,
        "geoLocationPoint": {"pointLatitude": point[0], "pointLongitude": point[1]},
    }


def _related_identifiers(dataset: Dataset, papers: list[Publication]) -> Iterator[Node]:
    source = stated(dataset, "originalDataUrl")
    links = [
        *((paper.doi, paper.url, "IsDerivedFrom" if paper.is_data else "IsDescribedBy") for paper in papers),
        (doi_in(source), url_in(source), "IsDerivedFrom"),
    ]
    for doi, url, relation in links:
        if doi or url:
            yield {
                "relatedIdentifier": doi or url,
                "relatedIdentifierType": "DOI" if doi else "URL",
                "relationType": relation,
            }


def _related_item(dataset: Dataset, paper: Publication) -> Node:
    identifier = {"relatedItemIdentifier": paper.doi, "relatedItemIdentifierType": "DOI"}
    return {
        "relationType": "IsDescribedBy",
        "relatedItemType": "Text",
        "relatedItemIdentifier": identifier if paper.doi else {},
        "titles": [{"title": paper.title}],
        "creators": _creators(paper.authors),
        "publicationYear": typed(dataset, f"pub{paper.number}.year"),
        "volume": paper.volume,
        "issue": paper.issue,
    }
