"""What lists and the filter need to know of a file and its columns, small enough to keep for thousands."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from operator import sub
from pathlib import Path
from statistics import median
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.quantities import term_of
from paleoannot.columns.roles import can_be_proxy, column_role
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import Span, dataset_span, dated_ages, span_of, time_axis
from paleoannot.compilation.regions import regions_at
from paleoannot.compilation.stated import keys_of, stated_by, text_in, texts_in
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.age_models import age_models

_EVEN_YEARS = 0.1  # Steps that differ by less are the same at any time.


class ColumnSummary(NamedTuple):
    id: str
    tsid: str
    header: str  # As the author wrote it.
    role: str
    is_series: bool  # It could record the past: it is no axis, error or text, and is not empty.
    span: Span | None
    ages: int | None  # Which of the file's `ages` it has values at. None if they are evenly spaced.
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
    ages: tuple[bytes, ...] = ()  # Each is an array of floats, in years BP and youngest first.
    has_ensemble: bool = False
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

    def resolution_within(self, youngest: float, oldest: float) -> float | None:
        """The median of the steps between its values that reach into that time."""
        span = self.column.span
        if not span or span.oldest < youngest or span.youngest > oldest:
            return None
        if self.column.ages is None or (youngest <= span.youngest and span.oldest <= oldest):
            return span.resolution
        ages = array("f", self.file.ages[self.column.ages])
        within = ages[max(bisect_left(ages, youngest) - 1, 0) : bisect_right(ages, oldest) + 1]
        return round(median(map(sub, within[1:], within)), 2) if within[1:] else span.resolution


def summary_of(dataset: Dataset) -> FileSummary:
    ages: dict[bytes, int] = {}
    columns = tuple(column for table in dataset.tables for column in _columns_of(table, ages))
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
        tuple(ages),
        any(model.ensemble for model in age_models(dataset)),
    )


def _columns_of(table: Table, all_ages: dict[bytes, int]) -> Iterator[ColumnSummary]:
    axis = time_axis(table)

    def dating(column: Column) -> tuple[Span | None, int | None]:
        if not axis or summarize(column).low is None:
            return None, None
        ages = dated_ages(column, axis)
        steps = [*map(sub, ages[1:], ages)]
        is_even = table.is_chron or max(steps, default=0) - min(steps, default=0) < _EVEN_YEARS
        place = None if is_even else all_ages.setdefault(array("f", ages).tobytes(), len(all_ages))
        return span_of(ages, axis.is_radiocarbon), place

    spans: dict[int | None, tuple[Span | None, int | None]] = {}
    for column in table.columns:
        values, stated, role = summarize(column), stated_by(column), column_role(column)
        # Columns without gaps share one span.
        whole = None if values.missing or values.texts else values.count
        if whole is None or whole not in spans:
            spans[whole] = dating(column)
        yield ColumnSummary(
            column.id,
            column.tsid,
            column.header,
            role,
            can_be_proxy(column, role),
            *spans[whole],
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
