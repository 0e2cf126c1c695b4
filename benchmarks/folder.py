"""How fast a whole folder is read, the first time and from the index.

    python benchmarks/folder.py app DATA [--files 720] [--copies 10] [--ranked]
    python benchmarks/folder.py check DATA      `check`, twice
    python benchmarks/folder.py select DATA     a frame of every series, beside pylipd's
    python benchmarks/folder.py files DATA      reading and standardizing single files, beside pylipd

DATA is a folder of LiPD files. They are copied to a scratch folder, and never changed.
"""

import argparse
import asyncio
import contextlib
import io
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from threading import Thread

import psutil

OURS = """
import sys, warnings, paleoannot
warnings.simplefilter("ignore")
print(len(paleoannot.open(sys.argv[1]).frame()), "series")
"""
PYLIPDS = """
import contextlib, io, pathlib, sys
from pylipd.lipd import LiPD
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    library = LiPD()
    for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.lpd")):
        with contextlib.suppress(Exception):  # One file that it fails on would stop a whole folder.
            library.load(str(path))
    frame = library.get_timeseries_essentials()
print(len(frame), "series")
"""


def copies(files, folder):
    folder.mkdir(parents=True)
    return [Path(shutil.copyfile(file, folder / f"{n:05}-{file.name}")) for n, file in enumerate(files)]


def our_read(path):
    from paleoannot.lipd import read

    return sum(len(column.numbers()) for column in read(path).columns)


def our_standardize(path):
    from paleoannot.editing.backups import Run
    from paleoannot.questions.saving import change_file
    from paleoannot.questions.standardize import standardize

    change_file(path, standardize, None, Run(path.parent / "originals"))


def pylipd_load(path):
    from pylipd.lipd import LiPD

    library = LiPD()
    library.load(str(path))
    return library, library.get_all_dataset_names()[0]


def pylipd_load_and_save(path):
    library, name = pylipd_load(path)
    library.create_lipd(name, str(path.with_suffix(".saved")))


def cpu_seconds(path, job):
    started = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        job(path)
    return time.process_time() - started


def beside_pylipd(files, scratch):
    """All four jobs go through the same joblib workers, warmed up on other copies."""
    from paleoannot.workers import for_each_file

    spent, wall = {}, {}
    for job in (our_read, pylipd_load, our_standardize, pylipd_load_and_save):
        warm_up = copies([min(files, key=os.path.getsize)] * 8, scratch / f"warm-{job.__name__}")
        list(for_each_file(cpu_seconds, dict.fromkeys(warm_up, (job,)), background=True))
        jobs = dict.fromkeys(copies(files, scratch / job.__name__), (job,))
        started = time.perf_counter()
        spent[job] = [seconds for _, seconds in for_each_file(cpu_seconds, jobs, background=True)]
        wall[job] = time.perf_counter() - started
    for ours, theirs in ((our_read, pylipd_load), (our_standardize, pylipd_load_and_save)):
        both = [
            pair for pair in zip(spent[ours], spent[theirs], strict=True) if {*map(type, pair)} == {float}
        ]
        our_cpu, their_cpu = map(sum, zip(*both, strict=True))
        print(
            f"{ours.__name__} against {theirs.__name__}, {len(both)} of {len(files)} files: "
            f"CPU {our_cpu:.2f} s against {their_cpu:.1f} s ({their_cpu / our_cpu:.0f}x; "
            f"median file {statistics.median(b / a for a, b in both):.0f}x), "
            f"wall {wall[ours]:.2f} s against {wall[theirs]:.1f} s ({wall[theirs] / wall[ours]:.0f}x)"
        )


def watched(title, *command, shows_lines=True):
    """Run Python. Each line that it prints gets the time and peak memory so far, with its workers."""
    started, peak, cpu = time.perf_counter(), 0, {}

    def tell(line):
        cost = f"{time.perf_counter() - started:6.2f} s, CPU {sum(cpu.values()):5.1f} s, {peak / 1e6:4.0f} MB"
        print(f"{cost}  {title}: {line.strip()}", flush=True)

    output, line = (
        subprocess.PIPE if shows_lines else subprocess.DEVNULL,
        [sys.executable, *map(str, command)],
    )
    process = subprocess.Popen(line, stdout=output, stderr=subprocess.STDOUT, text=True)
    reader = Thread(target=lambda: [*map(tell, process.stdout or ())])
    reader.start()
    while True:
        with contextlib.suppress(psutil.Error):
            family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
            break
    reader.join()
    tell("ended")


async def drive(folder, until_ranked):
    """Use the app while it loads, and time each key from when it was due until the screen is redrawn."""
    from paleoannot.ui.tuning import starting_up

    with starting_up():
        from textual import events

        from paleoannot.ui.app import PaleoannotApp

    async def key(name):
        due = time.perf_counter() + 0.1
        await asyncio.sleep(0.1)
        await app.on_event(events.Key(name, name if len(name) == 1 else " " if name == "space" else None))
        await app.screen.wait_for_refresh()
        return round((time.perf_counter() - due) * 1000)

    def report(label, timings):
        spread = "/".join(str(sorted(timings)[n]) for n in (len(timings) // 2, len(timings) * 95 // 100, -1))
        print(f"{label}; keys took {spread} ms (median/95%/slowest of {len(timings)})", flush=True)

    async def moving(label, is_done):
        timings = []
        while not (timings and is_done()):
            timings.append(await key(next(moves)))
        report(label, timings)

    app, moves = PaleoannotApp([folder]), cycle(["down", "down", "pagedown", "up"])
    async with app.run_test(size=(80, 24)):
        await app.screen.ready()
        compilation, background = app.screen.files.compilation, app.screen.background
        while not any(compilation.files.values()):
            await asyncio.sleep(0.005)
        print("first rows", flush=True)
        await moving("all read", lambda: compilation.is_summarized)
        await moving("compared", lambda: any(map(compilation.has_copy, compilation.files)))
        if until_ranked:
            await moving("ranked", lambda: not background.is_behind)
        query = "interpretation:temperature time:0..2000CE resolution:<50"
        typed = ["slash", *("space" if letter == " " else letter for letter in query), "escape"]
        report("filtered", [await key(name) for name in typed])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("app", "check", "select", "files", "drive"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, help="how many to take, at random")
    parser.add_argument("--copies", type=int, default=1, help="of each file")
    parser.add_argument("--ranked", action="store_true", help="wait until the app has ranked every file")
    given = parser.parse_args()
    if given.measure == "drive":
        return asyncio.run(drive(given.data, given.ranked))
    from paleoannot.lipd import find_files

    files = [file for file in find_files([given.data]) if file.stat().st_size]
    files = random.Random(0).sample(files, given.files or len(files))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALEOANNOT_HOME"] = str(Path(scratch, "home"))
        if given.measure == "files":
            return beside_pylipd(files, Path(scratch))
        print(len(copies(files * given.copies, folder := Path(scratch, "files"))), "files")
        for turn in ("first", "again"):
            if given.measure == "app":
                watched(turn, __file__, "drive", folder, *["--ranked"] * given.ranked)
            elif given.measure == "check":
                watched(turn, "-m", "paleoannot", "check", folder, shows_lines=False)
            else:
                watched(turn, "-c", OURS, folder)
        if given.measure == "select":
            watched("pylipd", "-c", PYLIPDS, folder)
    return None


if __name__ == "__main__":
    main()
