"""Going straight to a tab, or to the duplicates, and changing the colours."""

from functools import partial
from typing import TYPE_CHECKING, cast

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import command
from paleoannot.ui.content import line
from paleoannot.ui.dialogs import Chooser, Item
from paleoannot.ui.workbench.screen import Workbench

if TYPE_CHECKING:
    from paleoannot.ui.workbench.changes import ChangesView


@command("table", "show the columns", "Go to the table of columns")
def show_columns(bench: Workbench) -> None:
    bench.show_tab("Columns")


@command("findings", "check", "Go to what the checks find")
def show_findings(bench: Workbench) -> None:
    bench.show_tab("Findings")


@command("duplicates", "find duplicates", "List the pairs of files that hold one record")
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


@command("theme", "theme", "Change the colours until you quit")
async def choose_theme(bench: Workbench) -> None:
    def use(name: str) -> None:
        bench.app.theme = name

    await bench.app.push_screen(
        Chooser("Theme", [Item(line(n), partial(use, n)) for n in bench.app.available_themes])
    )
