"""The ranker's speed, its scores on test studies, and what the bundled weights should rank first.

python benchmarks/ranking.py expectations
python benchmarks/ranking.py speed
python benchmarks/ranking.py scores DATA/lipd    (holds test/ and answers.csv)
"""

import argparse
import contextlib
import csv
import importlib
import os
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files, read
from paleoannot.schema.values import no_value

FIELDS = (names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.DETAIL, names.SEASON)
RESAMPLES = 2000


class Case(NamedTuple):
    study: str
    kind: tuple
    rank: int
    """From 1, or 0 when the answer is not offered."""
    confidence: float
    sure: bool


def speed(models):
    from tests.lipd_files import make_lipd

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    importlib.import_module("onnxruntime")
    memory, start = psutil.Process().memory_info().rss, time.process_time()
    ranker = importlib.import_module("paleoannot.ranking.loading").load_ranker(models)
    print(f"load, beyond numpy and onnxruntime: {(time.process_time() - start) * 1000:.0f} ms of CPU")
    noise = random.Random(0)
    shapes = {"3 columns": (3, 300), "41,000 rows": (3, 41_000), "647 columns": (647, 100)}
    for label, (width, rows) in shapes.items():
        headers = ["year", "d18o", *(f"SST Mg/Ca {n}" for n in range(width - 2))]
        columns = [
            {
                "variableName": header,
                "units": "deg C",
                "interpretation": [{"variable": "T"}],
                "values": [round(noise.gauss(20, 2), 2) for _ in range(rows)],
            }
            for header in headers
        ]
        with tempfile.TemporaryDirectory() as folder:
            column = read(make_lipd(Path(folder, "wide.lpd"), columns)).columns[width // 2]
            times = []
            for field in (names.NAME, *FIELDS * 30):
                start = time.process_time()
                ranker.rank(column, field)
                times.append((time.process_time() - start) * 1000)
        print(
            f"{label}: first {times[0]:.0f} ms; then median {statistics.median(times[1:]):.1f} ms, "
            f"95th percentile {np.percentile(times[1:], 95):.1f} ms"
        )
        if width == 3 and rows < 1000:
            print(f"memory, once in use: {(psutil.Process().memory_info().rss - memory) / 1e6:.0f} MB")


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


def case(ranking, field, answer, study, kind):
    offered = [
        option.term for option in ranking.options if not no_value(option.term)
    ]  # As in `suggest --json`.
    offered = offered[: 10 if field == names.PROXY else 5]
    rank = offered.index(answer) + 1 if answer in offered else 0
    return Case(study, (*kind, answer), rank, ranking.options[0].estimate, ranking.options[0].sure)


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


def paleo_cases(ranker, terms, data):
    for dataset, archive, answers in answered_files(data):
        file = str(dataset.path)
        headers = {column: column.header for column in dataset.paleo_columns}
        said = {
            column: {key: column.get(key) for key in ("description", "interpretation.basis")}
            for column in answers
        }
        show_bare(dataset, headers, answers, names.ARCHIVE, "")
        yield names.ARCHIVE, case(ranker.rank_archive(dataset), names.ARCHIVE, archive, file, (file,))
        for field in FIELDS:
            show_bare(dataset, headers, answers, field, archive)
            for column, row in answers.items():
                # A detail counts if it is a spelling of a listed one.
                if answer := terms.listed(field, row[field]) if field == names.DETAIL else row[field]:
                    rest = (field, answer, file, (archive, row["header"].lower()))
                    yield field, (bare := case(ranker.rank_fields(column, [field])[field], *rest))
                    if field in (names.VARIABLE, names.SEASON) and any(said[column].values()):
                        yield f"{field}, described columns, words hidden", bare
                        column.raw["description"] = said[column]["description"]
                        column.raw.setdefault("interpretation", [{}])[0]["basis"] = said[column][
                            "interpretation.basis"
                        ]
                        yield (
                            f"{field}, described columns, words shown",
                            case(ranker.rank_fields(column, [field])[field], *rest),
                        )


def chron_cases(ranker, terms, data):
    """The answers are the files' own names and units, read through the vocabulary."""
    from paleoannot.training.ranking.labels import Labels
    from paleoannot.training.ranking.wording import Writer

    chance = random.Random(0)
    for path in find_files([data / "test"]):
        with contextlib.suppress(PaleoannotError):
            dataset = read(path)
            archive = terms.listed(names.ARCHIVE, dataset.get(names.ARCHIVE))
            headers = {column: column.header for column in dataset.columns if column.is_chron}
            answers = {column: label.answers(0) for column, label in Labels(terms, []).of(dataset).items()}
            respelled = {column: Writer(chance).embellished(header) for column, header in headers.items()}
            for label, field, shown in (
                ("chron name, respelled header", names.NAME, respelled),
                ("chron units", names.UNITS, headers),
            ):
                show_bare(dataset, shown, answers, field, archive)
                for column, header in headers.items():
                    if answer := answers[column].get(field):
                        ranking = ranker.rank_fields(column, [field])[field]
                        yield label, case(ranking, field, answer, path.stem, (archive, header.lower()))


def interval(cases):
    """95% bootstrap interval of the MRR, resampling whole files."""
    studies = defaultdict(list)
    for each in cases:
        studies[each.study].append(1 / each.rank if each.rank else 0)
    sums, counts = np.array([(sum(ranks), len(ranks)) for ranks in studies.values()]).T
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    return np.percentile(sums[drawn].sum(1) / counts[drawn].sum(1), (2.5, 97.5))


def scores(models, data):
    from paleoannot.ranking.loading import load_ranker

    from paleoannot.ranking.terms import Terms
    from paleoannot.training.ranking.validation import calibration_error
    from paleoannot.vocabulary import load_vocabulary

    ranker = load_ranker(models)
    terms = Terms(load_vocabulary())
    found = defaultdict(list)
    for label, each in (*paleo_cases(ranker, terms, data), *chron_cases(ranker, terms, data)):
        found[label].append(each)
    print(
        "| field | view | n | top-1 | HR | MRR | 95% interval | calibration error | sure | sure and right |"
    )
    print("|---" * 10 + "|")
    for label, every in found.items():
        for view, cases in (("distinct", {c.kind: c for c in reversed(every)}.values()), ("all", every)):
            ranks = np.array([each.rank for each in cases])
            confidences = np.array([each.confidence for each in cases])
            sure = np.array([each.sure for each in cases])
            cells = (
                *(f"{np.mean(x):.3f}" for x in (ranks == 1, ranks > 0, (ranks > 0) / np.maximum(ranks, 1))),
                "{:.2f}–{:.2f}".format(*interval(cases)),
                f"{calibration_error(confidences, ranks == 1, np.ones(len(ranks))):.3f}",
                f"{sure.mean():.0%}",
                f"{np.mean(ranks[sure] == 1):.1%}" if sure.any() else "",
            )
            print(f"| {label} | {view} | {len(ranks)} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=Path)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("speed")
    commands.add_parser("expectations")
    commands.add_parser("scores").add_argument("data", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["PALEOANNOT_HOME"] = home  # No learnt choices.
        if arguments.command == "speed":
            speed(arguments.models)
        elif arguments.command == "expectations":
            sys.exit(importlib.import_module("benchmarks.ranking_expectations").unmet(arguments.models) > 0)
        else:
            scores(arguments.models, arguments.data)


if __name__ == "__main__":
    main()
