"""Choosing a file or folder when no path was given."""

import os
from functools import partial
from pathlib import Path

from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files
from paleoannot.locations import user_path
from paleoannot.tables.reading import is_table
from paleoannot.ui.base_app import Then, run
from paleoannot.ui.content import ACCENT, MUTED, Part, line
from paleoannot.ui.dialogs import Chooser, Item
from paleoannot.ui.screen import Hints
from paleoannot.ui.textbox import TextBox, paths_starting


class FilePicker(Chooser):
    def __init__(self, folder: Path) -> None:
        super().__init__("Open a LiPD file, or a table to make one from", [])
        self._folder = folder
        self._enter(folder)

    def hints(self) -> Hints:
        return {"accept": "open", "previous_column": "folder above", "close": "quit"}

    def position(self) -> Part:
        return str(self._folder)[-60:], MUTED

    def do_previous_column(self) -> None:
        self._enter(self._folder.parent)

    async def do_close(self, then: Then | None = None) -> None:
        """The picker stays underneath, so that a file that fails to open is no dead end."""
        await run(then or self.main.do_quit)

    async def do_accept(self) -> None:
        typed = self._folder / user_path(self.box.value)
        if self.rows.items:
            await super().do_accept()
        elif os.path.isdir(typed):  # noqa: PTH112
            self._enter(typed.resolve())
        elif os.path.exists(typed):  # noqa: PTH110
            await self.main.open_paths([typed])
        else:
            raise PaleoannotError(f"{typed}: there is no such file or folder")

    def _completions(self, typed: str) -> list[str]:
        start = "" if user_path(typed).is_absolute() else f"{self._folder}{os.sep}"
        return [path.removeprefix(start) for path in paths_starting(start + typed)]

    def _enter(self, folder: Path) -> None:
        try:
            children = sorted(
                (p for p in folder.iterdir() if p.name[0] != "."), key=lambda p: p.name.casefold()
            )
        except OSError as error:
            self.say(f"{folder}: cannot be listed ({error.strerror})")
            return
        folders = [path for path in children if os.path.isdir(path)]  # noqa: PTH112
        files = [path for path in children if path.suffix.lower() == ".lpd" and path not in folders]
        tables = [path for path in children if is_table(path) and path not in folders]
        self.items = [
            *(Item(line(path.name), partial(self.main.open_paths, [path])) for path in files),
            *(
                Item(line(path.name, ("  a table", MUTED)), partial(self.main.open_paths, [path]))
                for path in tables
            ),
            *(Item(line((f"{path.name}/", ACCENT)), partial(self._enter, path)) for path in folders),
            Item(line(("../", ACCENT), ("  the folder above", MUTED)), self.do_previous_column),
            Item(line(("./", ACCENT), ("   curate every file here and below", MUTED)), self._open_all),
        ]
        self._folder = folder
        self.box = TextBox(placeholder="Type a name or a path; tab completes it", completer=self._completions)
        self.text_changed()
        if not (files or tables):
            self.say(
                "No LiPD files or tables here. Type a path, or try `paleoannot demo` for samples.", MUTED
            )

    async def _open_all(self) -> None:
        if not any(find_files([self._folder])):
            raise PaleoannotError(f"{self._folder}: no .lpd files there")
        await self.main.open_paths([self._folder])
