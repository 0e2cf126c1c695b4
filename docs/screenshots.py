"""Draw the manual's screenshots from the real app, on the sample files that come with pylipd.

usage: python docs/screenshots.py
"""

import asyncio
import os
import re
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from paleoannot.ui.app import PaleoannotApp

IMAGES = Path(__file__).with_name("images")


async def draw(name, path, keys):
    app = PaleoannotApp([path])
    async with app.run_test(size=(100, 26)) as pilot:
        await pilot.pause(5)  # The models and files load in the background.
        await pilot.press(*keys)
        await pilot.pause(1)
        picture = app.export_screenshot()
        app.workspace.discard()
    # Without its web fonts, the picture fetches nothing.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (IMAGES / f"{name}.svg").write_text(picture, encoding="utf-8")


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PALEOANNOT_HOME"] = scratch
        samples = Path(scratch, "samples")
        samples.mkdir()
        for sample in Path(find_spec("pylipd").origin).with_name("data").rglob("*.lpd"):
            shutil.copyfile(sample, samples / sample.name)
        to_proxy = ["enter", "c", *"mgca", "enter", "enter", "enter"]
        asyncio.run(draw("stepper", samples / "RC24_08GC.Arbuszewski.2013.lpd", to_proxy))
        asyncio.run(draw("queue", samples, ["b"]))


if __name__ == "__main__":
    main()
