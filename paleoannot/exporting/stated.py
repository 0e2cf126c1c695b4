"""What a file states, read for an archive, and what the archive would still want."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from paleoannot.checks.standards.needs import Need
from paleoannot.checks.standards.past import meaningful, stated
from paleoannot.lipd import Dataset
from paleoannot.lipd.keys import text_of
from paleoannot.schema.address import Address
from paleoannot.schema.dois import doi_in
from paleoannot.schema.people import parse_people
from paleoannot.schema.values import parse_value, value_text
from paleoannot.text import printable

_PLAIN_PARTS = ("title", "year", "journal", "volume", "issue", "pages", "abstract", "citation")
_URL = re.compile(r"(?:https?|ftp)://[\w-]+(?:\.[\w-]+)+(?:[:/?]\S*)?")


class Want(NamedTuple):
    message: str
    address: Address  # The field that would supply it.


@dataclass
class Deposit:
    texts: dict[str, str] = field(default_factory=dict)  # By what follows the file's name, such as `.txt`.
    wants: list[Want] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # Data that could not be written.
    notes: list[str] = field(default_factory=list)  # What was left out or stands in, which no field can mend.

    def want(self, dataset: Dataset, needs: Iterable[Need]) -> None:
        for address, label, *_ in needs:
            column = f"{one_line(dataset.by_position[address.column].name)}: " if address.column else ""
            self.wants.append(Want(column + label[:1].lower() + label[1:], address))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def typed(dataset: Dataset, name: str) -> str:
    """Nothing unless the field holds a value of its type and range."""
    try:
        return meaningful(value_text(parse_value(Address.parse(name).definition, stated(dataset, name))))
    except ValueError:
        return ""


def people(dataset: Dataset, name: str) -> list[str]:
    """A list of names that cannot be split with certainty stays one text."""
    text = stated(dataset, name)
    try:
        return [*filter(None, map(meaningful, parse_people(text)))] if text else []
    except ValueError:
        return [text]


def url_in(text: str) -> str:
    return found[0] if (found := _URL.fullmatch(text)) else ""


def position(dataset: Dataset) -> tuple[float, float] | None:
    """Latitude and longitude, the second brought from 0 to 360 into -180 to 180."""
    latitude, longitude = dataset.latitude, dataset.longitude
    if latitude is None or longitude is None or abs(latitude) > 90 or not -180 <= longitude <= 360:
        return None
    return latitude, round(longitude - 360, 8) if longitude > 180 else longitude


class Publication(NamedTuple):
    number: int  # From 1, as in `pub2`.
    authors: list[str]
    doi: str
    url: str
    is_data: bool  # It cites the data where they were archived, and is no paper.
    title: str
    year: str
    journal: str
    volume: str
    issue: str
    pages: str
    abstract: str
    citation: str


def publications(dataset: Dataset) -> list[Publication]:
    """Those that say enough to be found."""
    found = []
    for number, node in enumerate(dataset.publications, 1):
        said = {key: stated(dataset, f"pub.{key}", number - 1) for key in _PLAIN_PARTS}
        authors, written = people(dataset, f"pub{number}.author"), stated(dataset, "pub.doi", number - 1)
        doi = doi_in(written)
        url = url_in(text_of(node, "url").strip()) or ("" if doi else url_in(written))
        if authors or doi or said["title"] or said["citation"]:
            found.append(
                Publication(number, authors, doi, url, text_of(node, "type") == "dataCitation", **said)
            )
    return found


def grants(dataset: Dataset) -> list[tuple[str, str]]:
    """Each agency and grant, of which one may be empty."""
    pairs = (
        (stated(dataset, "funding.agency", item), stated(dataset, "funding.grant", item))
        for item in range(len(dataset.grants))
    )
    return [*dict.fromkeys(filter(any, pairs))]
