"""Adding tables and age models to a file, and looking at its age model."""

import asyncio

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import command
from paleoannot.ui.content import Lines, line
from paleoannot.ui.dialogs import Page
from paleoannot.ui.workbench.screen import Workbench


def _has_a_file(bench: Workbench) -> object:
    return bench.place


@command(
    "add_table", "add a table", "Add a spreadsheet's or text file's tables to this file", when=_has_a_file
)
async def add_a_table(bench: Workbench) -> None:
    from paleoannot.ui.importing.opening import add_table

    await add_table(bench.main, bench.path)


@command(
    "attach_age_model", "attach an age model", "Add a run's ensemble and dates to this file", when=_has_a_file
)
async def attach_age_model(bench: Workbench) -> None:
    from paleoannot.ui.importing.opening import add_table

    await add_table(bench.main, bench.path, is_age_model=True)


@command(
    "age_model",
    "show the age model",
    "Plot age against depth, with the dates and the 95% band",
    when=_has_a_file,
)
async def show_age_model(bench: Workbench) -> None:
    from paleoannot.ui.workbench.age_model import age_depth_plot, curves_of

    dataset = bench.main.workspace.draft(bench.path).dataset
    if not (curves := await asyncio.to_thread(curves_of, dataset)):
        raise PaleoannotError(f"{bench.path.name} has no age model.")

    def lines(width: int) -> Lines:
        height = min(bench.size.height, Page.most_height) - 4
        return [
            each
            for title, curve in curves
            for each in (line((title, "bold")), *age_depth_plot(curve, width, height))
        ]

    await bench.app.push_screen(Page(dataset.name, lines))
