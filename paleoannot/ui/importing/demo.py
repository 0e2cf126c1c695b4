"""The first screen of `paleoannot demo`."""

from functools import partial
from pathlib import Path

from paleoannot.ui.base_app import BaseApp, Then, run
from paleoannot.ui.dialogs import Entry, Menu
from paleoannot.ui.screen import Hints


class DemoMenu(Menu):
    def hints(self) -> Hints:
        return {**super().hints(), "close": "quit"}

    async def do_close(self, then: Then | None = None) -> None:
        """It stays underneath, so that leaving the preview or a file comes back here."""
        await run(then or self.main.do_quit)


async def offer_samples(app: BaseApp, folder: Path, record: Path, raw: Path, workbook: Path) -> None:
    """`workbook` is made from the file `raw` when it is asked for."""

    async def import_workbook() -> None:
        from paleoannot.importing.sample_workbook import write_sample_workbook
        from paleoannot.lipd import read
        from paleoannot.ui.importing.opening import open_import

        if not workbook.exists():
            write_sample_workbook(read(raw), workbook)
        await open_import(app, [workbook])

    count = len([*folder.glob("*.lpd")])
    menu = DemoMenu(
        "paleoannot demo",
        ["These are scratch copies of real records, so you can try anything."],
        Entry("Make a LiPD file from a raw workbook, as an author", import_workbook),
        Entry("Annotate one file, column by column", partial(app.open_paths, [record])),
        Entry(f"Curate a folder of {count} files", partial(app.open_paths, [folder])),
    )
    await app.push_screen(menu)
