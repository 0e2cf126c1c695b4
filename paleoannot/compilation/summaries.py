"""What lists and the filter need to know of a file and its columns, small enough to keep for thousands."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.quantities import term_of
from paleoannot.columns.roles import can_be_proxy, column_role
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import Span, column_span, dataset_span, time_axis
from paleoannot.compilation.regions import regions_at
from paleoannot.compilation.stated import keys_of, stated_by, text_in, texts_in
from paleoannot.lipd import Dataset, Table


class ColumnSummary(NamedTuple):
    id: str
    tsid: str
    header: str  # As the author wrote it.
    role: str
    is_series: bool  # It could record the past: it is no axis, error or text, and is not empty.
    span: Span | None
    size: int  # How many values it has.
    range: str
    # These hold standard terms where the file's spelling stands for one. `get` gives it as written.
    name: str
    units: str
    proxy: str
    interpretations: tuple[str, ...]
    seasons: tuple[str, ...]
    compilations: tuple[str, ...]
    stated: str

    @property
    def is_chron(self) -> bool:
        return self.id.startswith("c")

    def get(self, field: str, item: int = 0) -> str:
        return text_in(self.stated, field, item)


# What the filter can list of a column.
COLUMN_TERMS: dict[str, Callable[[ColumnSummary], tuple[str, ...]]] = {
    "proxy": lambda column: (column.proxy,) if column.proxy else (),
    "interpretation": lambda column: column.interpretations,
    "season": lambda column: column.seasons,
    "compilation": lambda column: column.compilations,
    "name": lambda column: (column.name,) if column.name else (),
    "units": lambda column: (column.units,) if column.units else (),
    "role": lambda column: (column.role,),
}


class FileSummary(NamedTuple):
    name: str = ""
    dataset_id: str = ""
    archive: str = ""  # As written.
    site: str = ""
    location: str = ""  # The file's own words for it, and the country.
    latitude: float | None = None
    longitude: float | None = None
    elevation: float | None = None
    span: Span | None = None
    columns: tuple[ColumnSummary, ...] = ()
    # For the filter: its archive, its regions, and all its columns' terms.
    terms: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    headers: str = ""  # One a line, in lower case.
    words: str = ""  # Of its name, archive and site, in lower case.
    stated: str = ""
    keys: str = ""
    problem: str = ""  # Why the file cannot be read.

    @property
    def regions(self) -> tuple[str, ...]:
        return self.terms.get("region", ())

    @property
    def paper(self) -> str:
        """Its first publication, in one line."""
        author = re.split("[;,]", self.get("pub.author"))[0]
        return " ".join(filter(None, (author, self.get("pub.year"), self.get("pub.title"))))

    def get(self, field: str, item: int = 0) -> str:
        return text_in(self.stated, field, item)


class Row(NamedTuple):
    path: Path
    file: FileSummary
    column: ColumnSummary


def summary_of(dataset: Dataset) -> FileSummary:
    columns = tuple(column for table in dataset.tables for column in _columns_of(table))
    archive, (regions, country) = dataset.get(names.ARCHIVE), _where(dataset)
    terms = {
        key: tuple(dict.fromkeys(term for column in columns for term in terms_of(column)))
        for key, terms_of in COLUMN_TERMS.items()
    }
    return FileSummary(
        dataset.name,
        dataset.get("datasetId"),
        archive,
        dataset.site_name,
        f"{dataset.get('geo.location')} {country}".strip(),
        dataset.latitude,
        dataset.longitude,
        dataset.elevation,
        dataset_span(dataset),
        columns,
        {"archive": _terms(names.ARCHIVE, [archive]), "region": regions, **terms},
        "\n".join(dict.fromkeys(text.casefold() for c in columns for text in (c.header, c.name))),
        f"{dataset.name} {archive} {dataset.site_name}".casefold(),
        stated_by(dataset),
        keys_of(dataset),
    )


def _columns_of(table: Table) -> Iterator[ColumnSummary]:
    axis = time_axis(table)
    spans: dict[int | None, Span | None] = {}
    for column in table.columns:
        values, stated, role = summarize(column), stated_by(column), column_role(column)
        # Columns without gaps share one span.
        whole = None if values.missing or values.texts else values.count
        if whole is None or whole not in spans:
            spans[whole] = column_span(column, axis) if axis and values.low is not None else None
        yield ColumnSummary(
            column.id,
            column.tsid,
            column.header,
            role,
            can_be_proxy(column, role),
            spans[whole],
            values.count - values.missing,
            values.range,
            _term(names.NAME, column.name),
            _term(names.UNITS, column.get(names.UNITS)),
            _term(names.PROXY, column.get(names.PROXY)),
            _terms(names.VARIABLE, texts_in(stated, names.VARIABLE)),
            _terms(names.SEASON, texts_in(stated, names.SEASON)),
            tuple(column.compilations),
            stated,
        )


def _term(field: str, text: str) -> str:
    return term_of(field, text) or text


def _terms(field: str, texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_term(field, text) for text in texts if text))


def _where(dataset: Dataset) -> tuple[tuple[str, ...], str]:
    """Its regions and its country. The archive tells land from sea better than a map does on a coast."""
    from paleoannot.checks.archives import setting_of
    from paleoannot.checks.globe import country_at, is_land

    latitude, longitude = dataset.latitude, dataset.longitude
    if latitude is None or longitude is None or not (abs(latitude) <= 90 and abs(longitude) <= 360):
        return (), ""
    setting = setting_of(dataset.get(names.ARCHIVE))
    at_sea = setting == "sea" if setting else not is_land(latitude, longitude)
    return regions_at(latitude, longitude, at_sea), "" if at_sea else country_at(latitude, longitude)
