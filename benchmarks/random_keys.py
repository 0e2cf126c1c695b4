"""Drive the app with seeded random keys and resizes: it must not crash, nor save what it did not show.

usage: python benchmarks/random_keys.py FOLDER [--files 300] [--together 1] [--keys 80] [--seed 0] [--tables]

With --tables, each run starts from a CSV file of the LiPD file's first table, as `paleoannot table.csv`.
It ends by listing the screens that were reached.
"""

import argparse
import asyncio
import contextlib
import csv
import os
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from paleoannot.lipd import find_files, read
from paleoannot.questions.review import BOOKKEEPING, CLAIMS, RESPELLINGS
from paleoannot.ui.dialogs import Proposal
from tests.app.driving import press, running

KEYS = [
    *["enter"] * 14,
    *["escape"] * 8,
    *["tab", "down", "right", "space"] * 4,
    *["shift+tab", "up", "left", "pagedown", "pageup", "end", "home", "backspace", "ctrl+s"],
    *"//?::[]<>+δ-!=1112340",
    *"aAAcCdeefFhKmnooOrRsstuuvwxX",
]
SIZES = [(80, 24), (160, 50), (100, 30), (60, 16), (80, 10), (20, 6)]
WAY_OUT = [*["escape"] * 6, "A", "enter", *["escape"] * 2, "s", "enter"]
reached = Counter()


def leaves(node, key=""):
    """Every scalar in a JSON tree, with its key."""
    if not isinstance(node, (dict, list)):
        return {(key, node if node == node else None)}
    children = node.items() if isinstance(node, dict) else (("", child) for child in node)
    return {
        leaf
        for key, child in children
        if key not in ("changelog", "datasetVersion")
        for leaf in leaves(child, key)
    }


def assert_reviewed(before, after, review):
    """Whatever text a save wrote must be among the changes that the Changes tab held."""
    rows = [row for section in (CLAIMS, RESPELLINGS, BOOKKEEPING) for row in review.rows(section)]
    shown = "".join("".join(f"{row.label} {row.old} {row.new}" for row in rows).split())
    known = {value for _, value in before}
    for key, value in after - before:
        is_record = key in ("notApplicable", "notKnown")  # Shown as the answers that they are.
        if key and isinstance(value, str) and value not in known and not is_record:
            assert "".join(value.split()) in shown, f"{key} = {value} was saved but not shown"


async def press_one(pilot, chance, key):
    top = pilot.app.top
    if chance.random() < 0.04:
        await pilot.resize_terminal(*chance.choice(SIZES))
    # No "/" is ever typed into a path, so nothing can be written outside the scratch folder.
    await press(pilot, *[key] * (key != "/" or not top.box))
    reached.update([getattr(top, "tab", type(top).__name__)])


async def mash(path, seed, keys):
    """On a LiPD file or a folder. Returns how many saves were checked."""
    chance, saves = random.Random(seed), 0
    files = {each: each.read_bytes() for each in find_files([path]) if each.stat().st_size}
    held = {each: leaves(read(each).metadata) for each in files}
    async with running(path) as pilot:
        for key in [*chance.choices(KEYS, k=keys), *WAY_OUT]:
            top = pilot.app.top
            stack = [screen for screen in pilot.app.screen_stack if getattr(screen, "tab", "") == "Changes"]
            review = stack[0].view.review if stack else None
            await press_one(pilot, chance, key)
            for each, data in [*files.items()]:
                if each.exists() and each.read_bytes() != data:
                    before, files[each], held[each] = (
                        held[each],
                        each.read_bytes(),
                        leaves(read(each).metadata),
                    )
                    if not isinstance(top, Proposal):
                        assert review and key == "enter", f"{key} saved without a review"
                        assert_reviewed(before, held[each], review)
                    saves += 1
            if pilot.app.return_code is not None:
                break
    assert not pilot.app.return_code, pilot.app.farewell
    return saves


async def mash_table(path, seed, keys):
    """The import of a table. Returns how many files it made, each of which must be readable."""
    chance = random.Random(seed)
    async with running(path) as pilot:
        # Escape leaves the import, so it is rarer here.
        for key in chance.choices([key for key in KEYS if key != "escape"] + ["escape", "ctrl+s"], k=keys):
            await press_one(pilot, chance, key)
            if pilot.app.return_code is not None:
                break
    assert not pilot.app.return_code, pilot.app.farewell
    return len([read(each) for each in find_files([Path.cwd()])])


def as_table(path):
    columns = read(path).tables[0].columns
    table = path.with_suffix(".csv")
    with table.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(zip_longest(*([each.header, *each.cells()] for each in columns)))
    path.unlink()
    return table


def drive(sources, seed, options):
    """The app on a copy of one file, or on a folder of copies."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["PALEOANNOT_HOME"] = str(Path(scratch, ".home"))
        (folder := Path(scratch, "files")).mkdir()
        copies = [Path(shutil.copyfile(source, folder / source.name)) for source in sources]
        if options.tables:
            return asyncio.run(mash_table(as_table(copies[0]), seed, options.keys))
        return asyncio.run(mash(folder if copies[1:] else copies[0], seed, options.keys))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=300)
    parser.add_argument("--together", type=int, default=1, help="files in each run; more make a folder")
    parser.add_argument("--keys", type=int, default=80)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tables", action="store_true", help="start from a table, and not a LiPD file")
    options = parser.parse_args()
    files = [path for path in find_files([options.folder.absolute()]) if path.stat().st_size]
    files = random.Random(options.seed).sample(files, min(options.files, len(files)))
    saves = failures = 0
    for start in range(0, len(files), options.together):
        sources, seed = files[start : start + options.together], options.seed + start
        try:
            saves += drive(sources, seed, options)
        except Exception:
            failures += 1
            print(f"{sources[0]} with seed {seed}:\n{traceback.format_exc(-4)}", flush=True)
    print(f"{len(files)} files, {options.keys} keys a run, {saves} saves checked, {failures} failures")
    print("Screens reached:", ", ".join(f"{name} {count}" for name, count in reached.most_common()))
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
