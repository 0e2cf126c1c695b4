"""Commands that work on the saved files. The palette runs the command itself, and shows its words."""

import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from subprocess import PIPE, STDOUT

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import command
from paleoannot.ui.content import ERROR
from paleoannot.ui.dialogs import Prompt, Proposal, ask_for_path, show_page
from paleoannot.ui.workbench.screen import Workbench

_LINES_SHOWN = 2000
# Thousands of paths do not fit on a command line.
_MAIN = "import json, sys; sys.path, sys.argv = json.load(sys.stdin); import paleoannot.__main__"


async def run_command(
    bench: Workbench, heading: str, arguments: Sequence[object], changes: bool = False
) -> None:
    """One that `changes` the files is tried with --dry-run, and made only when that has been seen."""
    given = json.dumps([sys.path, ["paleoannot", *map(str, arguments), *["--dry-run"] * changes]]).encode()
    program = [sys.executable, "-P", "-X", "utf8", "-c", _MAIN]
    done = await bench.wait_for(
        heading, lambda: subprocess.run(program, input=given, stdout=PIPE, stderr=STDOUT, check=False)
    )
    said = done.stdout.decode(errors="replace").splitlines()[-_LINES_SHOWN:] or ["Done."]
    is_refusal = said[-1].startswith(("paleoannot:", "Error:")) and (done.returncode > 1 or not said[1:])
    if done.returncode and is_refusal:
        raise PaleoannotError(said[-1].partition(": ")[2])
    texts = [(text, ERROR * text.startswith("paleoannot:")) for text in said]

    async def make() -> None:
        await run_command(bench, heading, arguments)
        bench.main.workspace.settle(bench.files.compilation.files)
        await bench.background.find_files(bench.places)

    if changes:
        await bench.app.push_screen(Proposal(heading, texts, make))
    else:
        await show_page(bench.main, heading, texts)


def _saved_files(bench: Workbench, takes_filter: bool = False) -> list[object]:
    """The selection, as a command's arguments."""
    files = bench.files
    if files.workspace.pending:
        raise PaleoannotError(f"This works on the saved files. {bench.key_for('save')} saves your changes.")
    where = ["--where", files.query] if takes_filter and files.query else []
    is_whole = not (files.selected_files or files.selected_columns) and bool(where or not files.query)
    paths = bench.places if is_whole and bench.places[0].is_dir() else bench.paths
    return [*map(Path.absolute, paths), *where]


async def _with_a_path(bench: Workbench, heading: str, hint: str, usual: str, *arguments: object) -> None:
    """The path is the last argument."""
    await ask_for_path(
        bench.main,
        heading,
        hint,
        lambda path: run_command(bench, heading, [*arguments, path.absolute()]),
        usual,
    )


@command("report", "write a report", "One web page about these files, to read or to mail", cli="report")
async def report(bench: Workbench) -> None:
    files = _saved_files(bench, takes_filter=True)
    await _with_a_path(bench, "Report", "The page to write.", "report.html", "report", *files, "-o")


@command(
    "copy_files", "copy the selection", "Copy the files of these series, each record once", cli="select --out"
)
async def copy_files(bench: Workbench) -> None:
    files = _saved_files(bench, takes_filter=True)
    await _with_a_path(bench, "Copy", "Into which folder?", "selection", "select", *files, "--out")


@command("export", "export a sheet", "A spreadsheet with a row for each column, to edit", cli="export")
async def export(bench: Workbench) -> None:
    files = _saved_files(bench)
    await _with_a_path(bench, "Export", "A .xlsx, .csv or .tsv file.", "sheet.xlsx", "export", *files, "-o")


@command("apply", "apply a sheet", "Take the edits of an exported or LiPDverse sheet", cli="apply")
async def apply(bench: Workbench) -> None:
    files = _saved_files(bench)
    run = lambda sheet: run_command(bench, "Apply", ["apply", sheet.absolute(), *files], changes=True)  # noqa: E731
    await ask_for_path(bench.main, "Apply a sheet", "You see what it would change first.", run)


@command("restore", "restore", "Put these files back as they were before the last save", cli="restore")
async def restore(bench: Workbench) -> None:
    await run_command(bench, "Restore", ["restore", *_saved_files(bench)], changes=True)


async def _ask_and_run(name: str, example: str, bench: Workbench) -> None:
    async def run(typed: str) -> None:
        try:
            words = shlex.split(typed, posix=sys.platform != "win32")
        except ValueError as error:
            raise PaleoannotError(f"{error}.") from None
        await run_command(bench, f"paleoannot {name}", [name, *words])

    hint = f"Its arguments, such as: {example}. Type --help for more."
    await bench.app.push_screen(Prompt(f"paleoannot {name}", hint, run, optional=True))


for _name, _label, _help, _example in (
    ("match", "match a spelling", "Find the terms that a text may stand for", "units 'per mil'"),
    ("vocab", "vocabulary", "List the terms, or add your own", "list units"),
    ("learned", "learnt choices", "See or forget what the ranking has learnt from you", "show"),
    ("train", "train a model", "Learn from your own compilation", "FOLDER --out models"),
    ("evaluate", "evaluate a model", "Score a model on annotated files", "FOLDER"),
):
    command(_name, _label, _help, cli=_name)(partial(_ask_and_run, _name, _example))
