"""Version 4.0 of the template. NOAA takes one data table a file, so each table gets the whole header."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest

from paleoannot import names
from paleoannot.checks.standards.needs import needs
from paleoannot.checks.standards.past import data_type, species_of, stated
from paleoannot.columns.entry import column_shape
from paleoannot.columns.time_span import table_span
from paleoannot.exporting.noaa.variables import Variable, describe, short_names
from paleoannot.exporting.stated import (
    Deposit,
    Publication,
    grants,
    one_line,
    people,
    position,
    publications,
    url_in,
)
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import listed, text_of, value_of

MISSING = "NaN"
_RULE = "#--------------------"
_PLAIN_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NOT_PLAIN = re.compile(r"[^-+.0-9eENAna]")
_TREE_CODE = re.compile("[A-Z]{4}")


def noaa_deposit(dataset: Dataset) -> Deposit:
    deposit = Deposit()
    for lost in (table for table in dataset.tables if table.problem):
        if lost.is_chron:  # Some real files describe dates that they do not hold.
            deposit.notes.append(f"the chronology table {lost.id} is left out: {lost.problem}")
        else:
            deposit.failures.append(f"table {lost.id} is left out: {lost.problem}")
    tables = [table for table in dataset.tables if table.columns and not table.problem]
    data, dating = [t for t in tables if not t.is_chron], [t for t in tables if t.is_chron]
    for empty in [t for t in dating if not any(column_shape(column).filled for column in t.columns)]:
        deposit.notes.append(f"the chronology table {empty.id} is left out: it holds no values")
        dating.remove(empty)
    if deposit.failures and not data:
        return deposit
    study, chronology = list(_study(dataset)), list(_chronology(dating))
    for number, table in enumerate(data or [None], 1):
        lines = [*study, *_collection(dataset, table, deposit), *chronology, *_data(dataset, table, deposit)]
        deposit.texts[".txt" if number == 1 else f"-table{number}.txt"] = "\n".join(lines) + "\n"
    deposit.want(dataset, needs(dataset, "noaa"))
    if not data:
        deposit.notes.append("the file has no table of data")
    if not dating and data_type(dataset) in ("paleolimnology", "paleoceanography", "speleothems"):
        deposit.notes.append("the file has no table of dates; add one if the record has any")
    if any(value_of(each, "model") for _, each in dataset.sections if isinstance(each, dict)):
        deposit.notes.append(
            "the template has no place for the file's models and ensembles, so send them beside it"
        )
    return deposit


def _section(title: str, **values: object) -> Iterator[str]:
    yield f"# {title}"
    yield from (f"#   {key}: {value}".rstrip() for key, value in values.items())
    yield _RULE


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _study(dataset: Dataset) -> Iterator[str]:
    title, kind = stated(dataset, "studyName"), data_type(dataset)
    yield f"# {title or one_line(dataset.name)}"
    yield from (
        _RULE,
        "#   World Data Service for Paleoclimatology, Boulder",
        "#   NOAA Paleoclimatology Program",
        _RULE,
    )
    yield from ("# Template Version 4.0", "# Encoding: UTF-8", "#")
    yield f"# Original_Source_URL: {url_in(stated(dataset, 'originalDataUrl'))}".rstrip()
    yield from (
        "#",
        f"# Data_Type: {kind}".rstrip(),
        "#",
        "# Dataset_DOI:",
        "#",
        "# Science_Keywords:",
        _RULE,
    )
    yield from _section("Contribution_Date", Date="")
    yield from _section("Title", Study_Name=title)
    yield from _section("Investigators", Investigators="; ".join(people(dataset, "investigators")))
    yield from _section("Description_Notes_and_Keywords", Description=stated(dataset, "description"))
    for publication in (papers := publications(dataset)):
        yield from _publication(publication)
    if not papers:
        yield from _section("Publication", Authors="", Published_Date_or_Year="", Published_Title="", DOI="")
    for agency, grant in grants(dataset) or [("", "")]:
        yield from _section("Funding_Agency", Funding_Agency_Name=agency, Grant=grant)
    latitude, longitude = map(_number, position(dataset) or (None, None))
    regions = (stated(dataset, f"geo.{key}") for key in ("location", "countryOcean", "country", "ocean"))
    yield from _section(
        "Site_Information",
        Site_Name=stated(dataset, "geo.siteName"),
        Location=next(filter(None, regions), ""),
        Northernmost_Latitude=latitude,
        Southernmost_Latitude=latitude,
        Easternmost_Longitude=longitude,
        Westernmost_Longitude=longitude,
        Elevation_m=_number(dataset.elevation),
    )


def _publication(paper: Publication) -> Iterator[str]:
    return _section(
        "Publication",
        Authors="; ".join(paper.authors),
        Published_Date_or_Year=paper.year,
        Published_Title=paper.title,
        Journal_Name=paper.journal,
        Volume=paper.volume,
        Edition="",
        Issue=paper.issue,
        Pages=paper.pages,
        Report_Number="",
        DOI=paper.doi,
        Online_Resource=paper.url,
        Full_Citation=paper.citation,
        Abstract=paper.abstract,
    )


def _collection(dataset: Dataset, table: Table | None, deposit: Deposit) -> Iterator[str]:
    oldest = youngest = unit = ""
    if span := table and table_span(table):
        in_years_ce = span.text.endswith("CE")
        limits = (span.first_year, span.last_year) if in_years_ce else (span.oldest, span.youngest)
        oldest, youngest = (
            str(math.floor(limit + 1e-6) if in_years_ce else round(limit)) for limit in limits
        )
        unit = "CE" if in_years_ce else "14C yr BP" if span.is_radiocarbon else "cal yr BP"
    elif table:
        deposit.notes.append(f"table {table.id} has no time span, as no column has ages in known units")
    yield from _section(
        "Data_Collection",
        Collection_Name=one_line(dataset.name),
        First_Year=oldest,
        Last_Year=youngest,
        Time_Unit=unit,
        Core_Length_m="",
        Parameter_Keywords="",
        Notes=stated(dataset, "notes"),
    )
    if table and data_type(dataset) == "tree ring":
        species = dict.fromkeys(map(species_of, table.columns))
        for name in filter(None, species):
            code = name if _TREE_CODE.fullmatch(name) else ""
            yield from _section(
                "Species", Species_Name="" if code else name, Common_Name="", Tree_Species_Code=code
            )


def _chronology(tables: list[Table]) -> Iterator[str]:
    """The template leaves its layout free. As in NOAA's own files, the units stand in the headings."""
    yield from ("# Chronology_Information", "#   Chronology:", "#")
    for number, table in enumerate(tables, 1):
        headings, units = (
            short_names(table.columns),
            [stated(column, names.UNITS) for column in table.columns],
        )
        yield f"# Table {number}. {one_line(table.name) or 'Dates'}"
        for heading, column in zip(headings, table.columns, strict=True):
            told = [
                f"datum {datum}" if (datum := stated(column, "datum")) else "",
                stated(column, "description"),
            ]
            if any(told := [*told, stated(column, "notes")]):
                yield f"# - {heading} = {'; '.join(filter(None, told))}"
        yield "#"
        headings = [f"{name} ({unit})" if unit else name for name, unit in zip(headings, units, strict=True)]
        yield from (f"# {row}" for row in _rows(table, headings))
        yield "#"
    yield _RULE


def _data(dataset: Dataset, table: Table | None, deposit: Deposit) -> Iterator[str]:
    columns = table.columns if table else []
    headings, kind = short_names(columns), data_type(dataset)
    yield from ("# Variables", "#")
    yield f"# Variables format: Short_name <tab> {','.join(Variable._fields)}"
    yield "#"
    for heading, column in zip(headings, columns, strict=True):
        yield f"## {heading}\t{describe(column, heading, kind).text}"
        if len(column.csv_numbers) > 1 or any(
            isinstance(row, list) and len(row) > 1 for row in listed(column.raw.get("values"))
        ):
            deposit.notes.append(f"only the first member of the ensemble {heading} is written")
    yield from ("#", _RULE, "# Data:", "# Data lines follow (have no #)")
    yield "# Data line format - tab-delimited text, variable short name as header"
    yield f"# Missing_Values: {MISSING}"
    if table:
        yield from _rows(table, headings)


def _rows(table: Table, headings: list[str]) -> Iterator[str]:
    yield "\t".join(headings)
    yield from map("\t".join, zip_longest(*map(_cells, table.columns), fillvalue=MISSING))


def _cells(column: Column) -> list[str]:
    """A number keeps the digits that it was written with. Among words, `NA` may be a code, and stays."""
    cells, numbers = column.cells(), column.number_buffer
    if column.text_count:
        missing = (
            "nan",
            "_nan_",
            (column.get("missingValue") or text_of(column.table.raw, "missingValue")).lower(),
        )
        return [MISSING if cell.lower() in missing else _text_cell(cell) for cell in cells]
    if column.table.sheet.decimal_comma or _NOT_PLAIN.search("".join(cells)):
        cells = [
            cell if _PLAIN_NUMBER.fullmatch(cell) else repr(n) for cell, n in zip(cells, numbers, strict=True)
        ]
        cells = [cell if float(cell) == n else repr(n) for cell, n in zip(cells, numbers, strict=True)]
    return [cell if number == number else MISSING for cell, number in zip(cells, numbers, strict=True)]


def _text_cell(cell: str) -> str:
    """Readers take a line that starts with # for a comment, and a leading " for the start of a quotation."""
    text = one_line(cell)
    if text.startswith('"'):
        return text.replace('"', "'")
    return f"'{text}'" if text.startswith("#") else text or MISSING
