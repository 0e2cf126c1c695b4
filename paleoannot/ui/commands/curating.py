"""What a curator does with a selection: record a decision on it, and hand it to an analysis."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot import names
from paleoannot.editing.edits import Edit
from paleoannot.editing.setting import edits_for_columns
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.schema.address import Address
from paleoannot.schema.fields import Field, all_fields
from paleoannot.text import counted
from paleoannot.ui.actions import command, has_a_file
from paleoannot.ui.content import MUTED, fit, line
from paleoannot.ui.dialogs import Chooser, Entry, Item, Menu, Prompt, ask_for_path, show_page
from paleoannot.ui.file_jobs import Results, run_on_files
from paleoannot.ui.textbox import starting_among
from paleoannot.ui.workbench.screen import Workbench
from paleoannot.ui.workbench.view import Place

if TYPE_CHECKING:
    from paleoannot.compilation.selecting import Selection

_JOINING = "The compilation's name. To take the series out of it, type: not NAME"


async def _selection(bench: Workbench, paths: list[Path], dated: bool = False) -> Selection:
    from paleoannot.compilation.selecting import select

    files = bench.files
    choose = partial(
        select, paths, files.query, dated, files.workspace.pending, files.selected_columns or None
    )
    return await bench.wait_for("Choosing the series", choose)


async def _series(bench: Workbench) -> tuple[list[Place], str]:
    """The selected columns; or else the series that are shown, each record once; or else the cursor's."""
    if not bench.files.selected_columns and (bench.files.is_narrowed or not bench.columns):
        chosen = await _selection(bench, bench.paths if bench.files.is_narrowed else [bench.path])
        if not chosen.rows:
            raise PaleoannotError("There is no series here.")
        return [(row.path, row.column.id) for row in chosen.rows], chosen.text
    places = sorted(bench.files.selected_columns) or bench.columns
    return places, counted(len(places), "column") if places[1:] else bench.files.header(*places[0])


@command("certify", "certify", "Certify the selection, or put it in a compilation", "C", "set", has_a_file)
async def certify(bench: Workbench) -> None:
    places, text = await _series(bench)
    entries = (
        Entry(f"{field.label[0].upper()}{field.label[1:]}…", partial(_ask, bench, field, places))
        for field in all_fields()
        if field.section == "Curation"
    )
    await bench.app.push_screen(Menu("Record a decision", [f"For {text}."], *entries))


@command(
    "set",
    "set a field",
    "Give the selected files or series one value, in any field",
    cli="set",
    when=has_a_file,
)
async def set_a_field(bench: Workbench) -> None:
    async def ask(field: Field) -> None:
        await _ask(
            bench, field, (await _series(bench))[0] if field.on_column else [(p, "") for p in bench.paths]
        )

    fields = (each for each in all_fields() if not each.unique and each.name not in names.ASKED_FIELDS)
    items = [Item(line(fit(f.label, 28), (f.name, MUTED)), partial(ask, f), f.help) for f in fields]
    await bench.app.push_screen(Chooser("Set which field?", items))


async def _ask(bench: Workbench, field: Field, places: list[Place]) -> None:
    by_file = defaultdict(list)
    for path, column in places:
        by_file[path].append(column)
    what = counted(len(places), "column" if field.on_column else "file")

    def finish(text: str, results: Results[list[Edit]]) -> None:
        for _, result in results:
            if isinstance(result, PaleoannotError):
                raise result
        if not (edits := {path: own for path, own in results if isinstance(own, list) and own}):
            raise PaleoannotError("They say that already.")
        bench.do(Step(f"{field.label}: {text}", edits), f"Set for {what}. {bench.key_for('save')} saves it.")

    async def set_to(text: str) -> None:
        pending = bench.main.workspace.pending
        jobs = {path: (pending.get(path, []), own, field.name, text) for path, own in by_file.items()}
        await run_on_files(bench.main, "Setting", edits_for_columns, jobs, partial(finish, text))

    is_mine = field.key == "QCCertification" and bench.main.settings.curator != "paleoannot"
    usual = bench.main.settings.curator if is_mine else "yes" * (field.type == "boolean")
    hint = _JOINING if field.name == names.COMPILATIONS else field.help
    used = starting_among(partial(bench.files.used, Address(places[0][1], field.name)))
    await bench.app.push_screen(Prompt(f"{what}: {field.label}", hint, set_to, usual, completer=used))


@command(
    "tables",
    "write the series as tables",
    "For analysis: each record once, on one time axis",
    cli="select --tables",
)
async def write_series(bench: Workbench) -> None:
    from paleoannot.compilation.tables import refuse_to_lose_tables, write_tables

    chosen = await _selection(bench, bench.paths, dated=True)

    async def write(folder: Path) -> None:
        refuse_to_lose_tables(folder, "`paleoannot select --force`")
        warnings = await bench.wait_for(
            "Writing", partial(write_tables, chosen, folder, bench.main.workspace.run)
        )
        texts = [
            f"Wrote series.csv and values.csv in {folder}: {chosen.text}.",
            *warnings,
            *chosen.left_out_lines,
        ]
        await show_page(bench.main, "The series", texts)

    await ask_for_path(bench.main, "Write the series", f"{chosen.text}. In which folder?", write, "series")
