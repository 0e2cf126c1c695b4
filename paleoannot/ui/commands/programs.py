"""Commands that work on the saved files. The palette runs the command itself, and shows its words."""

import asyncio
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import command
from paleoannot.ui.base_app import Then
from paleoannot.ui.content import ERROR, Lines, paragraphs
from paleoannot.ui.dialogs import Page, Prompt, ask_for_path
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.screen import Workbench

_LINES_SHOWN = 2000


async def run_command(
    bench: Workbench, heading: str, arguments: Sequence[object], changes: bool = False
) -> None:
    """One that `changes` the files is tried with --dry-run, and made only when that has been seen."""
    bench.say(f"{heading}…")
    bench.redraw()
    line = [sys.executable, "-m", "paleoannot", *map(str, arguments), *["--dry-run"] * changes]
    try:
        done = await asyncio.to_thread(
            lambda: subprocess.run(line, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, check=False)
        )
    except OSError as error:
        raise PaleoannotError(f"{heading}: {error.strerror}") from None
    finally:
        bench.say("")
    said = done.stdout.decode(errors="replace").splitlines()[-_LINES_SHOWN:] or ["Done."]
    if (
        done.returncode
        and said[-1].startswith(("paleoannot:", "Error:"))
        and (done.returncode > 1 or not said[1:])
    ):
        raise PaleoannotError(said[-1].partition(": ")[2])
    lines = partial(paragraphs, [(text, ERROR * text.startswith("paleoannot:")) for text in said], indent=2)

    async def make() -> None:
        await run_command(bench, heading, arguments)
        bench.main.workspace.settle(bench.files.compilation.files)

    await bench.app.push_screen(_Proposal(heading, lines, make) if changes else Page(heading, lines))


class _Proposal(Page):
    def __init__(self, heading: str, lines: Callable[[int], Lines], make: Then) -> None:
        super().__init__(f"{heading}: what it would do", lines)
        self._make_it = make

    def hints(self) -> Hints:
        return {"save": "do it"}

    async def do_save(self) -> None:
        await self.do_close(self._make_it)


def saved_files(bench: Workbench) -> list[Path]:
    if bench.main.workspace.pending:
        raise PaleoannotError(
            f"This works on the saved files. {bench.key_for('save')} saves your changes first."
        )
    is_all = len(bench.paths) == len(bench.files.compilation.files) > 1 and bench.places[0].is_dir()
    return [path.absolute() for path in (bench.places if is_all else bench.paths)]


@command("export", "export a sheet", "Write a spreadsheet with a row for each column, to edit elsewhere")
async def export(bench: Workbench) -> None:
    files = saved_files(bench)
    run = lambda sheet: run_command(bench, "Export", ["export", *files, "-o", sheet.absolute()])  # noqa: E731
    await ask_for_path(bench.main, "Export a sheet", "A .xlsx, .csv or .tsv file.", run, "sheet.xlsx")


@command("apply", "apply a sheet", "Write the edits of an exported or LiPDverse sheet into the files")
async def apply(bench: Workbench) -> None:
    files = saved_files(bench)
    run = lambda sheet: run_command(bench, "Apply", ["apply", sheet.absolute(), *files], changes=True)  # noqa: E731
    await ask_for_path(bench.main, "Apply a sheet", "You see what it would change first.", run)


@command("report", "report", "Write one web page about these files")
async def report(bench: Workbench) -> None:
    files = saved_files(bench)
    run = lambda page: run_command(bench, "Report", ["report", *files, "-o", page.absolute()])  # noqa: E731
    await ask_for_path(bench.main, "Report", "The page to write.", run, "report.html")


@command("restore", "restore", "Put these files back as they were before the last save")
async def restore(bench: Workbench) -> None:
    await run_command(bench, "Restore", ["restore", *saved_files(bench)], changes=True)


async def _ask_and_run(name: str, hint: str, bench: Workbench) -> None:
    async def run(typed: str) -> None:
        try:
            words = shlex.split(typed, posix=sys.platform != "win32")
        except ValueError as error:
            raise PaleoannotError(f"{error}.") from None
        await run_command(bench, f"paleoannot {name}", [name, *words])

    await bench.app.push_screen(Prompt(f"paleoannot {name}", f"{hint} --help says more.", run, optional=True))


for _name, _label, _help, _hint in (
    (
        "match",
        "match a spelling",
        "Find the terms that a text may stand for",
        "A field and a text: units 'per mil'.",
    ),
    ("vocab", "vocabulary", "List the terms, or add your own", "What to do, such as: list units."),
    (
        "learned",
        "learnt choices",
        "See or forget what the ranking has learnt from you",
        "What to do: show, or clear.",
    ),
):
    command(_name, _label, _help)(partial(_ask_and_run, _name, _hint))
