"""What the report says about one file. It runs in a worker."""

import json
from collections import Counter
from dataclasses import dataclass

from paleoannot import names
from paleoannot.checks.globe import country_at
from paleoannot.columns.roles import can_be_proxy
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import Span, dataset_span
from paleoannot.editing.edits import standard_form
from paleoannot.exporting.report.plots import plots_of
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import LoggedChange, log_entries
from paleoannot.schema.address import Address
from paleoannot.schema.values import parse_value
from paleoannot.text import printable

_LONGEST_TEXT = 3_000


@dataclass(frozen=True)
class Overview:
    name: str
    archive: str
    site: str
    latitude: float | None
    longitude: float | None
    span: Span | None
    proxies: list[str]
    interpretations: list[str]
    changes: list[tuple[tuple[str, str, str, str], int]]  # Counted by curator, key, old text and new text.
    last_change: dict[str, str]  # The time of each curator's last entry.
    details: str  # A JSON object for the page's script.


def overview_of(dataset: Dataset, points: int) -> Overview:
    """Its plots share `points` between them."""
    records = [column for column in dataset.paleo_columns if can_be_proxy(column)]
    entries = log_entries(dataset.metadata)
    changes = Counter(
        (short(entry.curator), short(change.key), short(change.old), short(change.new))
        for entry in entries
        for change in entry.changes
        if not (change.key.endswith("Original") or "former" in change.key)
    )
    details = {
        "place": _place(dataset),
        "papers": [_paper(dataset, item) for item in range(len(dataset.publications))],
        "columns": [*map(_column_row, dataset.columns)],
        "plots": plots_of(records, points),
        "history": [[*map(short, entry[:3]), [*map(_sentence, entry.changes)]] for entry in entries],
    }
    return Overview(
        short(dataset.name),
        _term(names.ARCHIVE, dataset.get(names.ARCHIVE)),
        short(dataset.site_name),
        dataset.latitude,
        dataset.longitude,
        dataset_span(dataset),
        _terms(names.PROXY, [column.get(names.PROXY) for column in records]),
        _terms(names.VARIABLE, [column.get(names.VARIABLE) for column in records]),
        [*changes.items()],
        {short(entry.curator): entry.timestamp for entry in sorted(entries, key=lambda each: each.timestamp)},
        json.dumps(details, separators=(",", ":")),
    )


def short(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")


def _term(field: str, text: str) -> str:
    """Spellings of one term are counted together."""
    return match.term if (match := standard_form(field, text)) else short(text)


def _terms(field: str, texts: list[str]) -> list[str]:
    return [*dict.fromkeys(_term(field, text) for text in dict.fromkeys(texts) if text)]


def _place(dataset: Dataset) -> str:
    parts = [short(dataset.site_name), short(dataset.get("geo.location"))]
    if (north := dataset.latitude) is not None and (east := dataset.longitude) is not None:
        country = country_at(north, east) if abs(north) <= 90 else ""
        parts += [country] * (country not in " ".join(parts))
        parts.append(f"{abs(north):g}°{'S' if north < 0 else 'N'} {abs(east):g}°{'W' if east < 0 else 'E'}")
    if dataset.elevation is not None:
        parts.append(f"{dataset.elevation:g} m")
    return ", ".join(filter(None, parts))


def _paper(dataset: Dataset, item: int) -> list[str]:
    author, year, title, journal, doi = (
        dataset.get(f"pub.{key}", item) for key in ("author", "year", "title", "journal", "doi")
    )
    parts = [f"{author} ({year})".strip() if year else author, title, journal]
    if not title and (citation := dataset.get("pub.citation", item)):
        parts = [citation]
    try:
        doi = str(parse_value(Address("", "pub.doi").definition, doi))
    except ValueError:
        doi = ""
    return [". ".join(short(part).rstrip(".") for part in parts if part), short(doi)]


def _sentence(change: LoggedChange) -> str:
    return short(f"{change.name} {change.key}: {change.old or 'empty'} → {change.new or 'empty'}".strip())


def _column_row(column: Column) -> list[str]:
    meaning = (column.get(field) for field in (names.VARIABLE, names.DETAIL, names.SEASON, names.DIRECTION))
    texts = (column.name, column.get(names.UNITS), column.get(names.PROXY), ", ".join(filter(None, meaning)))
    return [column.id, *map(short, texts), summarize(column).range]
