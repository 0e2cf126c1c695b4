"""Going straight to a tab, or to the duplicates, and changing the colours."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import command
from paleoannot.ui.content import line
from paleoannot.ui.dialogs import Chooser, Item, ask_for_path
from paleoannot.ui.workbench.screen import Workbench

if TYPE_CHECKING:
    from paleoannot.ui.workbench.changes import ChangesView


@command("table", "show the columns", "Go to the table of columns, with their suggestions", cli="suggest")
def show_columns(bench: Workbench) -> None:
    bench.show_tab("Columns")


@command("todo", "show the questions", "Go to the open questions", cli="todo")
def show_questions(bench: Workbench) -> None:
    bench.show_tab("Questions")


@command("findings", "show the findings", "Go to what the checks find", cli="check")
def show_findings(bench: Workbench) -> None:
    bench.show_tab("Findings")


@command("duplicates", "find duplicates", "List the pairs of files that hold one record", cli="duplicates")
def show_duplicates(bench: Workbench) -> None:
    """One file is compared with those beside it."""
    files = bench.files
    if not files.is_many:
        beside = sorted(each for each in bench.path.parent.glob("[!.]*") if each.suffix.lower() == ".lpd")
        if not beside[1:]:
            raise PaleoannotError("There is no other file beside this one to compare it with.")
        files.add([each for each in beside if each.name != bench.path.name])
        bench.say(f"Opened the {len(beside) - 1:,} files beside it too.")
    files.standard, files.source = None, ""
    files.set_filter(f"{files.query} about:duplicate")
    bench.show_tab("Findings")


@command("save_elsewhere", "save elsewhere", "Save into a copy, and carry on in that")
async def save_elsewhere(bench: Workbench) -> None:
    await bench.do_save()
    await cast("ChangesView", bench.view).do_save_elsewhere()


@command(
    "open_file", "open or make a file", "Open a LiPD file or a folder, or make one from a table", cli="new"
)
async def open_file(bench: Workbench) -> None:
    async def open_it(path: Path) -> None:
        if not os.path.exists(path):  # noqa: PTH110
            raise PaleoannotError(f"{path}: there is no such file or folder")
        await bench.main.open_paths([path])

    await ask_for_path(bench.main, "Open", "A .lpd file, a folder, or a table to make a file from.", open_it)


@command("theme", "theme", "Change the colours until you quit")
async def choose_theme(bench: Workbench) -> None:
    def use(name: str) -> None:
        bench.app.theme = name

    await bench.app.push_screen(
        Chooser("Theme", [Item(line(n), partial(use, n)) for n in bench.app.available_themes])
    )
