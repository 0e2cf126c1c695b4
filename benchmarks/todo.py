"""How many questions are left after `standardize --sure`, and how quickly questions come.

python benchmarks/todo.py mixed DATA/lipd/test [--seed N] [--keep DIR]
python benchmarks/todo.py sheets DATA/imports/sheets [--keep DIR]
python benchmarks/todo.py speed DATA/lipd/test [--copies N]
python benchmarks/todo.py sample FOLDER [--seed N]

`mixed` draws 150 files from four compilations, and `sheets` makes files with `new --yes`. `sample` draws 100
sure answers and 50 open questions to be read; `--keep` leaves a folder for it in DIR/before.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from paleoannot.compilation.index import Part, indexed, ranking_inputs
from paleoannot.compilation.surveys import surveyed
from paleoannot.editing.workspace import Workspace
from paleoannot.lipd import find_files, read
from paleoannot.questions.decide import decider_for
from paleoannot.questions.session import Session
from paleoannot.questions.sure import Plan
from paleoannot.questions.survey import Survey, survey
from tests.lipd_files import make_lipd

MIXED = {"wiki": 38, "temp12k": 38, "iso2k-current": 37, "pages2k-current": 37}
SHEETS = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")
WIDE = ("d18O", "Mg/Ca (mmol/mol)", "SST (°C)", "TOC (%)", "Ti cps", "clay %", "C/N", "MS", "dD wax", "foo")


def command(*arguments):
    line = [sys.executable, "-m", "paleoannot", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False).stdout


def left_after_sure(scratch):
    command("standardize", "--sure", scratch / "before", "--out", scratch / "after")
    lines = command("todo", scratch / "after", "--json")
    (scratch / "todo.jsonl").write_text(lines, encoding="utf-8")
    questions = [*map(json.loads, lines.splitlines())]
    files = [*find_files([scratch / "after"])]
    columns = sum(len(read(path).columns) for path in files)
    share = len(questions) / columns
    print(f"{len(files)} files, {columns:,} columns: {len(questions)} questions, {share:.2f} a column")
    print("by field:", dict(Counter(each["field"] for each in questions).most_common()))
    return questions, columns


def mixed(options, scratch):
    draw = random.Random(options.seed)
    for name, count in MIXED.items():
        files = [path for path in sorted((options.folder / name).glob("*.lpd")) if path.stat().st_size]
        (scratch / "before" / name).mkdir(parents=True)
        for path in draw.sample(files, count):
            shutil.copyfile(path, scratch / "before" / name / path.name)
    left_after_sure(scratch)


def sheets(options, scratch):
    for project in sorted(options.folder.iterdir()):
        sources = [path for path in sorted(project.rglob("*")) if path.suffix.lower() in SHEETS]
        command("new", "--yes", *sources, "--out", scratch / "before" / project.name)
    questions, columns = left_after_sure(scratch)
    # An author has one file open, and gains nothing from a question that spans several.
    alone = sum(len({each["file"] for each in question["columns"]}) for question in questions)
    print(f"each file by itself: {alone} questions, {alone / columns:.2f} a column")


def cpu():
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (own, *own.children(recursive=True)))


def timed(label, action):
    start, wall = cpu(), time.perf_counter()
    result = action()
    memory = psutil.Process().memory_info().rss / 1e6
    print(
        f"{label}: {cpu() - start:.1f} s of CPU, {time.perf_counter() - wall:.1f} s, {memory:.0f} MB",
        flush=True,
    )
    return result


def opened(folder):
    """As the app does it, without the screen."""
    session, files = Session(Workspace(), [folder]), [*find_files([folder])]
    session.add(files)
    for path, found in indexed(Part(survey, None, reads=ranking_inputs()), files):
        session.take(path, found if isinstance(found, Survey) else None)
    print(f"{len(files):,} files, {len(session.questions):,} questions")
    return session


def take_sure(session):
    session.sure()
    step = session.take_sure()
    print(f"{step.label}; {len(session.questions):,} questions are left")


def speed(options, scratch):
    for copy in range(options.copies):
        shutil.copytree(options.folder, scratch / "folder" / str(copy), copy_function=shutil.copyfile)
    timed("ranked for the first time", lambda: opened(scratch / "folder") and None)
    session = timed("opened again", lambda: opened(scratch / "folder"))
    timed("A", lambda: take_sure(session))
    noise = random.Random(0)
    columns = [
        {
            "variableName": f"{WIDE[n % len(WIDE)]} {n // len(WIDE)}",
            "values": [noise.random() for _ in range(100)],
        }
        for n in range(500)
    ]
    wide = read(make_lipd(scratch / "wide.lpd", columns, archiveType="MarineSediment"))
    decider_for(None).load()
    timed("500 columns, until no more is sure", lambda: survey(wide))


def sample(options, _):
    draw, asking = random.Random(options.seed), surveyed([options.folder], find_files([options.folder]), None)
    distinct = {}  # Repeats count once, or tree rings would fill the sample.
    for path, taken in Plan(asking.queue, lambda _: ()).taken().items():
        for cell, _ in taken:
            case = cell.facts.archive, cell.facts.table, cell.header, cell.field, cell.text, cell.first.label
            distinct.setdefault(case, (path, cell))
    for path, cell in draw.sample([*distinct.values()], min(100, len(distinct))):
        show(path, cell, f"{cell.address.label} “{cell.text}” → {cell.first.label}", *cell.first.adds)
    asking.take_sure()
    for question, offer in draw.sample(found := asking.todo(), min(50, len(found))):
        options = (f"| {each.label} {each.probability or 0:.0%}" for each in offer.options[:3])
        show(*question.leader, question.title, question.about, f"({question.count})", *options, offer.blocker)


def show(path, cell, *words):
    evidence = cell.facts.archive, cell.column, cell.header, cell.label, cell.values.range, cell.remarks[:90]
    print(" | ".join((path.stem, *evidence)), "\n   ", *words)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["mixed", "sheets", "speed", "sample"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALEOANNOT_HOME"] = f"{scratch}/home"
        globals()[options.what](options, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
