"""Convert real LiPD files for NOAA and DataCite, and read the results back.

    pip install pyleotups
    python benchmarks/deposits.py FOLDER [STEP]

Every STEP-th file is used (default: all). `paleoannot new --yes` reads each NOAA text, and every column must
come back with the same numbers. PyleoTUPS reads a tenth of them. DataCite's own package judges the JSON.
"""

import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pandas
from click.testing import CliRunner
from datacite import schema45
from pyleotups.utils.Parser.StandardParser import ParsingError, StandardParser

from paleoannot.cli.main import cli
from paleoannot.errors import PaleoannotError
from paleoannot.exporting.noaa.variables import Variable
from paleoannot.lipd import find_files, read


class LocalParser(StandardParser):
    def _fetch_file(self):
        self.lines = self.url.read_text(encoding="utf-8").splitlines()


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def numbers(values):
    """Without the missing values at the end, which a short column gains."""
    found = [None if value != value else value for value in values]
    while found and found[-1] is None:
        found.pop()
    return found


def same_numbers(table, columns):
    """`new` numbers the rows of a table that has one column."""
    wanted = [numbers(column.numbers()) for column in table.columns]
    found = [numbers(values) for values in columns]
    return found == wanted or (len(wanted) == 1 and wanted[0] in found)


def read_back(text, tables):
    """Why `new` does not give these tables back, or nothing."""
    result = run("new", "--yes", text, "-o", text.with_suffix(".lpd"))
    if result.exit_code:
        return result.stderr.strip().splitlines()[0]
    back = read(text.with_suffix(".lpd")).tables
    if len(back) != len(tables):
        return f"{len(back)} tables, not {len(tables)}"
    for table, again in zip(tables, back, strict=True):
        if table.is_chron != again.is_chron or not same_numbers(table, (c.numbers() for c in again.columns)):
            return f"table {table.id} differs"
    return ""


def read_by_pyleotups(text, table):
    try:
        frame = LocalParser(text).parse()
    except ParsingError as error:
        return str(error)
    found = [numbers(pandas.to_numeric(frame[name], errors="coerce").round(6)) for name in frame]
    wanted = [numbers(pandas.Series(column.numbers()).round(6)) for column in table.columns]
    return "" if found == wanted else "its numbers differ"


def has_values(table):
    return any(cell.lower() not in ("", "nan", "na") for column in table.columns for cell in column.cells())


def outcomes(path, dataset, scratch, is_sampled, slots):
    run("convert", "--to", "datacite", path, "--out", scratch)
    record = json.loads((scratch / f"{path.stem}.json").read_bytes())
    yield (
        "DataCite's schema accepts",
        next((error.message for error in schema45.validator.iter_errors(record)), ""),
    )

    result = run("convert", "--to", "noaa", "--json", path, "--out", scratch)
    yield "Files converted whole", result.stderr.splitlines()[0] if result.exit_code else ""
    tables = [table for table in dataset.tables if table.columns and not table.problem]
    dating = [table for table in tables if table.is_chron and has_values(table)]
    texts = map(Path, json.loads(result.stdout)["written"] if result.stdout else [])
    for text, table in zip(texts, [table for table in tables if not table.is_chron], strict=False):
        if any(column.cells() for column in table.columns):
            yield "Texts that `new` reads back", read_back(text, [table, *dating])
            if is_sampled:
                yield "Texts that PyleoTUPS reads", read_by_pyleotups(text, table)
        for line in text.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                variable = Variable(*line.split("\t")[1].split(","))
                slots.update(slot for slot, term in variable._asdict().items() if term)


def main(folder, step=1):
    tried, failed, slots = Counter(), Counter(), Counter()
    for number, path in enumerate(list(find_files([folder]))[:: int(step)]):
        try:
            dataset = read(path)
        except PaleoannotError:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["PALEOANNOT_HOME"] = scratch
            for test, fault in outcomes(path, dataset, Path(scratch, "out"), number % 10 == 0, slots):
                tried[test] += 1
                if fault:
                    failed[test] += 1
                    print(f"{test}: not {path}: {fault[-200:]}", file=sys.stderr, flush=True)
    for test, count in tried.items():
        print(f"{test}: {count - failed[test]:,} of {count:,}")
    columns = slots["data_format"]
    shares = (f"{slot} {slots[slot] / columns:.0%}" for slot in ("what", "material", "units", "seasonality"))
    print(f"Of {columns:,} columns, these have a PaST term: {', '.join(shares)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
