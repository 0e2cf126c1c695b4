"""LiPDverse's index of columns: curators' terms for many more data sets, without their values."""

import csv
import gzip
import io
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from paleoannot import names
from paleoannot.columns import profile
from paleoannot.errors import PaleoannotError
from paleoannot.ranking.observation import MOST_SIBLINGS, Answers, Observation, Sibling, Site
from paleoannot.ranking.terms import Terms
from paleoannot.text import decode
from paleoannot.training.ranking.examples import Taught
from paleoannot.training.ranking.teaching import as_taught, curated_term

_COLUMNS = {
    names.ARCHIVE: "archiveType",
    names.NAME: "paleoData_variableName",
    names.PROXY: "paleoData_proxy",
    names.UNITS: "paleoData_units",
    names.VARIABLE: "interp_Vars",
    names.DETAIL: "interp_Details",
    names.SEASON: "interpretation1_seasonality",
}
_PLACE = ("geo_latitude", "geo_longitude", "geo_elevation", "medianResolution")


@dataclass(frozen=True, slots=True)
class Entry:
    tsid: str
    dataset: str
    header: str
    answers: Answers
    place: tuple[float | None, ...]
    """Latitude, longitude, elevation and time step."""


def read_catalogue(path: Path, terms: Terms) -> dict[str, list[Entry]]:
    """The entries of each data set, in standard terms."""
    datasets = defaultdict(list)
    for row in catalogue_rows(path):
        found = {field: curated_term(terms, field, text) for field, text in row.answers.items()}
        found[names.KIND] = terms.axis_kind(found[names.NAME])
        datasets[row.dataset].append(replace(row, answers={f: term for f, term in found.items() if term}))
    return datasets


def catalogue_rows(path: Path) -> Iterator[Entry]:
    """As written, from a CSV that may be gzipped."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for row in csv.DictReader(io.StringIO(decode(data), newline=""), restval=""):
            # Several interpretations are joined by bars.
            written = {field: row[key].split("|")[0] for field, key in _COLUMNS.items()}
            place = tuple(_number(row.get(key, "")) for key in _PLACE)
            yield Entry(row["paleoData_TSid"], row["dataSetName"], row[_COLUMNS[names.NAME]], written, place)
    except KeyError as error:
        raise PaleoannotError(f"{path}: not a LiPDverse catalogue: it has no column {error}") from error
    except (OSError, EOFError, zlib.error, csv.Error, UnicodeError) as error:
        raise PaleoannotError(f"{path}: cannot read the catalogue ({error})") from error


def observe_entries(
    wanted: list[Entry], dataset: list[Entry], terms: Terms
) -> Iterator[tuple[Observation, Taught]]:
    """The index does not keep a table's order, so each is read on its own."""
    for entry in wanted:
        others = [*{other.header: other for other in dataset if other is not entry}.values()][:MOST_SIBLINGS]
        archive = entry.answers.get(names.ARCHIVE, "")
        table, *beside = (
            profile.read_table([profile.Entry(each.header)], archive) for each in (entry, *others)
        )
        siblings = [
            Sibling(read.columns[0], other.answers, 0) for read, other in zip(beside, others, strict=True)
        ]
        *place, time_step = entry.place
        seen = Observation(
            table, table.columns[0], entry.answers, siblings, Site((), "", *place), time_step=time_step or 0.0
        )
        yield seen, as_taught(seen, entry.answers, terms)


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if abs(number) < 1e9 else None
