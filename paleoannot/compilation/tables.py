"""Chosen series as analysis takes them: metadata under LiPD's flat names, and a row for each value."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO

from paleoannot import names
from paleoannot.atomic import replacing
from paleoannot.compilation.selecting import Selection
from paleoannot.compilation.stated import entries_in
from paleoannot.compilation.summaries import Row
from paleoannot.compilation.values import Numbers, Points
from paleoannot.editing.backups import Run
from paleoannot.editing.edits import standard_form
from paleoannot.editing.outputs import fingerprint_at, is_unchanged_output, note_output, refuse_to_replace
from paleoannot.lipd import read
from paleoannot.lipd.keys import as_number
from paleoannot.schema.fields import Field, field_or_plain
from paleoannot.text import printable

Record = dict[str, str | float | None]

# Always there, and first, since analysis tools look for them.
FIRST = (
    *("series", "dataSetName", "datasetId", "archiveType", "geo_siteName"),
    *("geo_meanLat", "geo_meanLon", "geo_meanElev", "paleoData_TSid", "paleoData_variableName"),
    *("paleoData_units", "paleoData_proxy"),
    *(f"interpretation_{key}" for key in ("variable", "variableDetail", "seasonality", "direction")),
    *("minYear", "maxYear", "resolution", "depthUnits", "file", "column"),
)
_OF_SITE = {"latitude": "meanLat", "longitude": "meanLon", "elevation": "meanElev"}
NUMBERS = frozenset(("minYear", "maxYear", "resolution", *(f"geo_{key}" for key in _OF_SITE.values())))
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def records_of(selection: Selection) -> Iterator[tuple[Record, Points]]:
    of_file = cache(lambda stated: dict(_flattened(stated, on_column=False)))
    for id, row, points in zip(selection.ids, selection.rows, selection.points(), strict=True):
        record: Record = {name: None if name in NUMBERS else "" for name in FIRST}
        record |= of_file(row.file.stated) | dict(_flattened(row.column.stated, on_column=True))
        yield record | _worked_out(id, row, points), points


def _worked_out(id: str, row: Row, points: Points) -> Record:
    path, file, column = row
    return {
        "series": id,
        "dataSetName": file.name,
        "geo_meanLat": file.latitude,
        "geo_meanLon": file.longitude,
        "geo_meanElev": file.elevation,
        "minYear": float(points.year.min()),
        "maxYear": float(points.year.max()),
        "resolution": column.span.resolution if column.span else None,
        "depthUnits": points.depth_units,
        "file": str(path),
        "column": column.id,
        "paleoData_variableNameOriginal": column.header,
    }


def _flattened(stated: str, on_column: bool) -> Iterator[tuple[str, str | float]]:
    """A plain spelling of a term is given as the term, and what else it said goes to its own field."""
    texts = {(name, item): text for name, item, text in entries_in(stated)}
    for (name, item), text in list(texts.items()):
        if field_or_plain(name, on_column).vocabulary and (match := standard_form(name, text)):
            texts[name, item] = match.term
            for added, fact in match.adds.items():
                texts.setdefault((added, item if name.startswith(names.INTERPRETATION) else 0), fact)
    # Files pad their columns with interpretations that hold only a scope, or no variable.
    items = {item for name, item in texts if name.startswith(names.INTERPRETATION) and name != names.SCOPE}
    said = sorted(items, key=lambda item: ((names.VARIABLE, item) not in texts, item))
    for (name, item), text in texts.items():
        field = field_or_plain(name, on_column)
        if field.owner == names.INTERPRETATION and item not in said:
            continue
        number = as_number(text) if field.type in ("number", "integer") else None
        place = said.index(item) if field.owner == names.INTERPRETATION else item
        if field.key != "abstract":
            yield _flat_name(field, place), text if number is None else number


@lru_cache(maxsize=1024)
def _flat_name(field: Field, item: int) -> str:
    match field.owner:
        case "dataset":
            return field.key
        case "column":
            return f"paleoData_{field.key}"
        case "pub" | "funding":
            return f"{field.owner}{item + 1}_{field.key}"
    return f"{field.owner}{item + 1 if item else ''}_{_OF_SITE.get(field.key, field.key)}"


def headings_of(records: Iterable[Record]) -> list[str]:
    return [*FIRST, *sorted({name for record in records for name in record} - {*FIRST})]


def refuse_to_lose_tables(folder: Path, how_to_force: str = "--force") -> None:
    for name in ("series.csv", "values.csv"):
        if not is_unchanged_output(folder / name):
            refuse_to_replace(folder / name, None, how_to_force)


def write_tables(selection: Selection, folder: Path, run: Run) -> list[str]:
    """Call `refuse_to_lose_tables` first. Returns warnings."""
    records: list[Record] = []

    def write_values(stream: BinaryIO) -> None:
        stream.write(b"series,year,age,depth,value\n")
        for record, points in records_of(selection):
            records.append(record)
            id = '"{}",'.format(_as_text(str(record["series"])).replace('"', '""'))
            columns = map(_as_digits, (points.year, points.age, points.depth, points.value))
            stream.write((id + f"\n{id}".join(map(",".join, zip(*columns, strict=True))) + "\n").encode())

    def write_series(stream: BinaryIO) -> None:
        # With no byte-order mark, which R would take into the first heading.
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        text.write(",".join(headings := headings_of(records)) + "\n")
        writer.writerows([_cell(record.get(name)) for name in headings] for record in records)
        text.detach()

    warnings = []
    for name, write in (("values.csv", write_values), ("series.csv", write_series)):
        with run.writing(target := folder / name, force=True) as found, replacing(target) as stream:
            write(stream)
        note_output(target, target, fingerprint_at(target))
        warnings += found
    return warnings


def copy_file(path: Path, target: Path, run: Run, force: bool) -> list[str]:
    """Returns warnings."""
    data = read(path).archive.data
    with run.writing(target, path, force) as warnings, replacing(target, like=path) as stream:
        stream.write(data)
    return warnings


def _as_digits(numbers: Numbers) -> list[str]:
    written = f"{str((numbers + 0.0).tolist())[1:-1]}, "
    return written.replace(".0, ", ", ").replace("nan", "").split(", ")[:-1]


def _cell(value: str | float | None) -> str | float:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return _as_text(value or "")


def _as_text(text: str) -> str:
    """A spreadsheet must not take it for a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) and as_number(text) is None else text
