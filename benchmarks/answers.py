"""The curators' answers for the test files, and a file as a newcomer would bring it."""

import csv
from collections import defaultdict

from paleoannot import names
from paleoannot.lipd import read

FIELDS = (names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.DETAIL, names.SEASON)


def show_bare(dataset, headers, answers, field, archive):
    """Make the opened file a newcomer's: headers, values, site, titles and the answers before `field`."""
    kept = {"geo": {"geometry": dataset.geo.get("geometry")}, "pub": [{"title": t} for t in dataset.titles]}
    dataset.metadata.clear()
    dataset.metadata.update(kept, archiveType=archive)
    for column, header in headers.items():
        number = column.raw.get("number")
        column.raw.clear()
        column.raw.update(number=number, variableName=header, variableNameOriginal=header)
        for known in FIELDS[: FIELDS.index(field)] if field in FIELDS else ():
            if term := answers.get(column, {}).get(known):
                holder = column.raw.setdefault("interpretation", [{}])[0] if "." in known else column.raw
                holder[known.rpartition(".")[2]] = term


def answered_files(data):
    """Each test file, its archive, and the curators' answers by column."""
    with (data / "answers.csv").open(newline="", encoding="utf-8") as lines:
        files = defaultdict(dict)
        for row in csv.DictReader(lines):
            if row[names.ARCHIVE]:
                files[row["file"]][row["TSid"]] = row
    for file, rows in files.items():
        dataset, archive = read(data / "test" / file), next(iter(rows.values()))[names.ARCHIVE]
        yield dataset, archive, {c: rows[c.tsid] for c in dataset.paleo_columns if c.tsid in rows}
