"""Changing a file's tables, and taking in a colleague's work. All of it is reviewed before it is saved."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Choice
from paleoannot.questions.session import Need
from paleoannot.text import counted
from paleoannot.ui.actions import command, has_a_file
from paleoannot.ui.content import MUTED, WARNING, Lines, Part, line
from paleoannot.ui.dialogs import Chooser, Entry, Item, Menu, Page, Prompt, ask_for_path, show_page
from paleoannot.ui.textbox import paths_starting, typed_path
from paleoannot.ui.workbench.screen import Workbench

if TYPE_CHECKING:
    from paleoannot.compilation.comparing.fields import Conflict

_LINES_SHOWN = 2000
_CONFLICTS = "the conflicts"


@command(
    "add_table", "add a table", "Add a spreadsheet's or text file's tables", "", "new --add-to", has_a_file
)
async def add_a_table(bench: Workbench) -> None:
    from paleoannot.ui.importing.opening import add_table

    await add_table(bench.main, bench.path)


@command(
    "attach_age_model",
    "attach an age model",
    "Add a run's ensemble and dates",
    "",
    "new --add-to",
    has_a_file,
)
async def attach_age_model(bench: Workbench) -> None:
    from paleoannot.ui.importing.opening import add_table

    await add_table(bench.main, bench.path, is_age_model=True)


@command(
    "age_model", "show the age model", "Plot age against depth, with dates and 95% band", when=has_a_file
)
async def show_age_model(bench: Workbench) -> None:
    from paleoannot.ui.workbench.age_model import age_depth_plot, curves_of

    dataset = bench.main.workspace.draft(bench.path).dataset
    if not (curves := await bench.wait_for("Reading", partial(curves_of, dataset))):
        raise PaleoannotError(f"{bench.path.name} has no age model.")

    def lines(width: int) -> Lines:
        height = min(bench.size.height, Page.most_height) - 4
        plots = ([line((title, "bold")), *age_depth_plot(curve, width, height)] for title, curve in curves)
        return [each for plot in plots for each in plot]

    await bench.app.push_screen(Page(dataset.name, lines))


@command(
    "update",
    "update from the source",
    "Take a revised sheet's values; keep all else",
    "",
    "update",
    has_a_file,
)
async def update(bench: Workbench) -> None:
    from paleoannot.ui.importing.opening import update_file

    await update_file(bench.main, bench.path)


@command("remove_part", "remove a table or column", "Take it out of this file", "", "remove", has_a_file)
async def remove_part(bench: Workbench) -> None:
    from paleoannot.editing.tables import removable, removal

    path, column = bench.place or (bench.path, "")
    dataset = bench.main.workspace.draft(path).dataset

    async def confirm(id: str) -> None:
        edit, label, links = removal(dataset, id)
        remove = Entry("Remove it", partial(bench.do, Step(f"{label}: removed", {path: [edit]})))
        texts: list[Part] = [*((f"{link}.", WARNING) for link in links)] or ["Nothing links to it."]
        await bench.app.push_screen(Menu(f"Remove {label}?", texts, Entry("Keep it", None), remove))

    parts = removable(dataset) | {each.id: f"column {each.id} ({each.header})" for each in dataset.columns}
    items = [Item(line(label), partial(confirm, id)) for id, label in parts.items()]
    await bench.app.push_screen(
        Chooser("Remove what?", items, [*parts].index(column) if column in parts else 0)
    )


@command("diff", "compare with a copy", "Show what differs from another file or folder", cli="diff")
async def compare(bench: Workbench) -> None:
    from paleoannot.compilation.comparing.diffs import diff

    ours, paths = bench.paths[0] if len(bench.paths) == 1 else bench.places[0], {*bench.paths}

    async def show(other: Path) -> None:
        found = await bench.wait_for("Comparing", lambda: [*diff(other, ours, bench.main.workspace.pending)])
        if found and all(isinstance(each, PaleoannotError) for each in found):
            raise PaleoannotError(str(found[0]))
        texts: list[Part] = [
            (str(each), WARNING)
            if isinstance(each, PaleoannotError)
            else line((f"{each.file.stem} " * (len(paths) > 1), MUTED), each.sentence)
            for each in found
            if isinstance(each, PaleoannotError) or each.file in paths or not bench.files.is_narrowed
        ]
        heading = f"{counted(len(texts), 'difference')}, from {other.name} to yours"
        await show_page(bench.main, heading, texts[:_LINES_SHOWN])

    await ask_for_path(bench.main, "Compare", "The other copy: a file or a folder.", show)


@command("merge", "merge a colleague's work", "Take in their edits; each conflict is a question", cli="merge")
async def merge(bench: Workbench) -> None:
    async def ask_for_base(theirs: Path) -> None:
        if not theirs.exists():
            raise PaleoannotError(f"{theirs}: there is no such file or folder")
        hint = "The copy that you both started from. Without one, only your gaps are filled."
        then = lambda typed: _merge(bench, theirs, typed_path(typed) if typed else None)  # noqa: E731
        await bench.app.push_screen(
            Prompt("Merge: the base", hint, then, optional=True, completer=paths_starting)
        )

    await ask_for_path(bench.main, "Merge", "Their copy: a file or a folder.", ask_for_base)


async def _merge(bench: Workbench, theirs: Path, base: Path | None) -> None:
    from paleoannot.compilation.comparing.merging import Merge, merges

    pending = bench.main.workspace.pending
    found = await bench.wait_for("Merging", lambda: [*merges(bench.paths, theirs, base, pending)])
    failures = [(str(each), WARNING) for each in found if not isinstance(each, Merge)]
    if not (merged := [each for each in found if isinstance(each, Merge)]):
        raise PaleoannotError(failures[0][0] if failures else f"{theirs}: it holds no copy of these files")
    edits = {each.path: each.edits for each in merged if each.edits}
    needs = {each.path: [*map(_as_question, each.conflicts)] for each in merged if each.conflicts}
    report = f"Took {counted(sum(map(len, edits.values())), 'edit')} in {counted(len(edits), 'file')}."
    if edits:
        bench.do(Step(f"the merge of {theirs.name}", edits))
    if needs:
        bench.files.session.supply_needs(_CONFLICTS, needs)
        bench.files.standard, bench.files.source = None, _CONFLICTS
        report += (
            f" Yours stays in {counted(sum(map(len, needs.values())), 'conflict')} unless you choose theirs."
        )
    bench.show_tab("Questions" if needs else "Changes")
    bench.say(report)
    if failures:
        await show_page(bench.main, "Merged, but not everything", [report, *failures[:_LINES_SHOWN]])


def _as_question(conflict: "Conflict") -> Need:
    sides = ("mine", conflict.mine, ()), ("theirs", conflict.theirs, tuple(conflict.edits))
    options = (Choice(text, f"{side}: {text or 'nothing'}", edits=edits) for side, text, edits in sides)
    return Need(conflict.address, conflict.why, tuple(options))
