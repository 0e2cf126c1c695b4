"""The size of a report on thousands of files, and how quickly a browser answers on it.

python benchmarks/report.py FOLDER [--files 7200] [--keep DIR]

The files of FOLDER are copied as often as needed, so there are more duplicates than in a real folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parent.parent))

from paleoannot.lipd import find_files
from tests.report.browser import started as browsing

# Each ends once the page has been laid out again.
ACTIONS = {
    "sort": "await go({sort: 4})",
    "open the first data set": "await go({dataset: rows[0].key})",
    "open another": "await go({dataset: rows[1].key})",
    "search, the first time": "await go({dataset: '', words: 'lake'})",
    "search again": "await go({words: 'coral'})",
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--files", default=7200)
@click.option("--keep", type=click.Path(path_type=Path), help="Copy the report to this folder.")
def main(folder: Path, files: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sources = cycle(path for path in find_files([folder]) if path.stat().st_size)
        for number, source in zip(range(files), sources, strict=False):
            shutil.copyfile(source, Path(scratch, f"{number}-{source.name}"))
        page, home = Path(scratch, "report.html"), {"PALEOANNOT_HOME": str(Path(scratch, ".home"))}
        for turn in ("written", "written again"):
            started = time.perf_counter()
            command = [sys.executable, "-m", "paleoannot", "report", scratch, "-o", page]
            subprocess.run(command, check=True, env=os.environ | home)
            print(f"{turn} in {time.perf_counter() - started:.0f} s, {page.stat().st_size / 1e6:.1f} MB")
        with browsing("chromium") as browser:
            browser.get(page.as_uri())
            loaded = browser.execute_script("return performance.getEntriesByType('navigation')[0].duration")
            print(f"load: {loaded:.0f} ms")
            for name, action in ACTIONS.items():
                script = f"const start = performance.now(); {action}; document.body.offsetHeight;"
                print(f"{name}: {browser.execute_script(script + 'return performance.now() - start'):.0f} ms")
        if keep:
            shutil.copy(page, keep)


if __name__ == "__main__":
    main()
