"""Draw the manual's screenshots from the real app, on the sample files that come with pylipd.

usage: python -m docs.screenshots [NAME...]
"""

import asyncio
import contextlib
import os
import re
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from paleoannot.cli.main import cli
from paleoannot.importing.sample_workbook import write_sample_workbook
from paleoannot.lipd import read
from tests.app.driving import press, running

IMAGES = Path(__file__).absolute().with_name("images")
RECORD, FOLDER, WORKBOOK = "samples/RC24_08GC.Arbuszewski.2013.lpd", "samples", "core.xlsx"
TAKE_THE_SURE = ["A", "enter"]
# The steps of first-use.md, each going on from the one before. tests/test_docs.py presses them too.
FIRST_USE = {
    "import": [],
    "details": ["enter", *"mar", "enter", *"-746", "enter", *"core.bib", "enter", *"noaa", "enter"],
    "first-question": ["enter", *TAKE_THE_SURE],
    "convert": [
        *"/tex86",
        "enter",
        "1",
        *"/subsurface",
        "enter",
        "s",
        "enter",
        *":deposit",
        "enter",
        "enter",
    ],
}
# What to open, and the keys to press.
PICTURES = {
    "table": (RECORD, [*TAKE_THE_SURE, "shift+tab"]),
    "stepper": (RECORD, [*TAKE_THE_SURE, "1"]),
    "review": (RECORD, [*TAKE_THE_SURE, "s"]),
    "form": (RECORD, ["shift+tab", "shift+tab", "e"]),
}


async def draw(path, steps):
    async with running(Path(path), size=(110, 30)) as pilot:
        app = pilot.app
        for name, keys in steps.items():
            await press(pilot, *keys)
            await pilot.pause(2)  # For the field of study.
            # Without its web fonts, the picture fetches nothing.
            picture = re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(), flags=re.DOTALL)
            picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
            (IMAGES / f"{name}.svg").write_text(picture, encoding="utf-8")
        app.workspace.discard()


def draw_report():
    """It needs Chromium and chromedriver."""
    from tests.report.browser import started

    cli.main(["report", FOLDER, "-o", "report.html", "--title", "Sample records"], standalone_mode=False)
    with started("chromium") as browser:
        browser.get(Path("report.html").absolute().as_uri())
        browser.set_window_size(1200, 1380)
        browser.save_screenshot(IMAGES / "report.png")


def main():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["PALEOANNOT_HOME"] = str(Path(scratch, "home"))
        Path(FOLDER).mkdir()
        for sample in Path(find_spec("pylipd").origin).with_name("data").rglob("*.lpd"):
            shutil.copyfile(sample, Path(FOLDER, sample.name))
        write_sample_workbook(read(Path(FOLDER, "MD03-2601.Kim.2012.lpd")), Path(WORKBOOK))
        runs = {name: (path, {name: keys}) for name, (path, keys) in PICTURES.items()}
        runs["first-use"] = WORKBOOK, FIRST_USE
        for name in sys.argv[1:] or ["report", *runs]:
            draw_report() if name == "report" else asyncio.run(draw(*runs[name]))


if __name__ == "__main__":
    main()
