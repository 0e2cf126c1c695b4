"""Converting files for an archive, and the list of what the archive would still want."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot.editing.backups import Run
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.actions import command
from paleoannot.ui.content import ERROR, GOOD, MUTED, WARNING, line
from paleoannot.ui.dialogs import Chooser, Entry, Item, Menu, Prompt, ask_for_path
from paleoannot.ui.file_jobs import Results, run_on_files
from paleoannot.ui.workbench.screen import Workbench

if TYPE_CHECKING:
    from paleoannot.exporting.converting import Converted, Converting


@command(
    "convert",
    "convert",
    "Write these files for NOAA or DataCite",
    cli="convert",
    when=lambda bench: bench.paths,
)
async def convert(bench: Workbench) -> None:
    paths, conversion = bench.paths, Conversion(bench)
    what = paths[0].name if len(paths) == 1 else counted(len(paths), "file")
    about = [f"Write {what} for an archive. The LiPD files stay as they are."]
    if any(path in bench.main.workspace.pending for path in paths):
        about.append("Your unsaved answers are included.")
    noaa = Entry("NOAA's text template, with the data", partial(conversion.ask_for_folder, "noaa"))
    datacite = Entry("DataCite metadata, for other repositories", conversion.ask_for_publisher)
    await bench.app.push_screen(Menu("Convert", about, noaa, datacite))


def _destination(bench: Workbench) -> str:
    file = bench.files.compilation.files[bench.paths[0]] if len(bench.paths) == 1 else None
    return to if file and (to := file.get("destination").lower()) in ("noaa", "datacite") else ""


@command("deposit", "write the deposit", "Convert this file for its destination", when=_destination)
async def deposit(bench: Workbench) -> None:
    await Conversion(bench).ask_for_folder(_destination(bench))


class Conversion:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._app = bench, bench.main
        self._whole = {path: Path(os.path.abspath(path)) for path in bench.paths}  # noqa: PTH100  Links stay.
        try:
            self._root = Path(os.path.commonpath([path.parent for path in self._whole.values()]))
        except ValueError:  # They are on different drives.
            self._root = self._whole[bench.paths[0]].parent
        self._names: dict[Path, Path] = {}
        self._results: dict[Path, Converted | PaleoannotError] = {}

    async def ask_for_publisher(self) -> None:
        hint = "Which repository will publish the data? Leave it empty if the files say, or you do not know."
        then = partial(self.ask_for_folder, "datacite")
        await self._app.push_screen(Prompt("Publisher", hint, then, optional=True))

    async def ask_for_folder(self, to: str, publisher: str = "") -> None:
        from paleoannot.exporting.converting import ARCHIVES, Converting
        from paleoannot.exporting.datacite import Publishing

        how, usual = Converting(to, Run.start("convert"), publishing=Publishing(publisher)), self._root / to
        shown = usual.relative_to(Path.cwd()) if usual.is_relative_to(Path.cwd()) else usual
        hint = "In which folder? It is made if it is not there."
        await ask_for_path(
            self._app, f"Convert for {ARCHIVES[to]}", hint, partial(self._start, how), str(shown)
        )

    async def _start(self, how: Converting, folder: Path) -> None:
        from paleoannot.exporting.converting import plan_names

        places = (
            (path, whole.relative_to(self._root if whole.is_relative_to(self._root) else whole.parent))
            for path, whole in self._whole.items()
        )
        self._names = plan_names(places, folder)
        await self._write(how, list(self._names))

    async def _write(self, how: Converting, paths: list[Path]) -> None:
        from paleoannot.exporting.converting import convert_file

        jobs = {path: (self._names[path], how, self._app.workspace.pending.get(path, [])) for path in paths}
        await run_on_files(
            self._app, "Converting", convert_file, jobs, partial(self._finish, how), writes=True
        )

    async def _finish(self, how: Converting, results: Results[Converted]) -> None:
        self._results.update(results)
        blocked = {
            path: each.in_the_way
            for path, each in results
            if not isinstance(each, PaleoannotError) and each.in_the_way
        }
        if not blocked:
            return await self._show(how)
        first, *rest = (target for targets in blocked.values() for target in targets)
        subject = f"{first} and {counted(len(rest), 'other file')} are" if rest else f"{first} is"
        text = f"{subject} already there, and may hold work that is not in the LiPD file."
        again = partial(self._write, how._replace(force=True), list(blocked))
        entries = (
            Entry("Keep what is there", partial(self._show, how)),
            Entry("Replace it; restore undoes that", again),
        )
        return await self._app.push_screen(Menu("Replace?", [text], *entries))

    async def _show(self, how: Converting) -> None:
        from paleoannot.exporting.converting import ARCHIVES

        how.run.finish()
        trouble: list[Item] = []
        items: list[Item] = []
        done = wants = 0
        for path, result in self._results.items():
            if isinstance(result, PaleoannotError):
                trouble.append(Item(line((str(result), ERROR)), tuple))
                continue
            trouble += [Item(line((failure, ERROR)), tuple) for failure in result.failures]
            trouble += [Item(line(("Kept ", WARNING), str(target)), tuple) for target in result.in_the_way]
            items += [Item(line(("Wrote ", GOOD), str(target)), tuple) for target in result.written]
            items += [Item(line((f"  {note}", MUTED)), tuple) for note in result.notes]
            items += [
                Item(line(("  wanted: ", MUTED), message), partial(self._bench.edit, path, address or ""))
                for message, address in result.wants
            ]
            done, wants = done + bool(result.written), wants + len(result.wants)
        heading = f"Converted {done:,} of {counted(len(self._names), 'file')}"
        heading += f". {ARCHIVES[how.to]} would still want {counted(wants, 'thing')}" * bool(wants)
        if done and not wants:
            items.append(Item(line((f"Nothing that {ARCHIVES[how.to]} asks for is missing.", GOOD)), tuple))
        await self._app.push_screen(Chooser(heading, [*trouble, *items]))
