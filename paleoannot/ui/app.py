"""The Textual app: it opens the screens, and hands keys to them in order."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from textual import events

from paleoannot.errors import PaleoannotError
from paleoannot.settings import settings_path
from paleoannot.ui.base_app import BaseApp, Then
from paleoannot.ui.content import ERROR
from paleoannot.ui.screen import KeyScreen
from paleoannot.ui.tuning import quick_thread_switching
from paleoannot.ui.workbench.screen import Workbench


class PaleoannotApp(BaseApp, inherit_bindings=False):
    TITLE = "paleoannot"

    def __init__(
        self,
        paths: list[Path],
        models: Path | None = None,
        opening: Callable[[BaseApp], Awaitable[object]] | None = None,
    ) -> None:
        """With no paths it shows the file picker, unless `opening` pushes some other first screen."""
        super().__init__(models)
        if self.settings.theme not in self.available_themes:
            themes = ", ".join(self.available_themes)
            raise PaleoannotError(
                f"{settings_path()}: unknown theme {self.settings.theme}; the themes are {themes}"
            )
        self.theme = self.settings.theme
        self._paths, self._opening = paths, opening

    @property
    def top(self) -> KeyScreen | None:
        return self.screen if self.screen_stack and isinstance(self.screen, KeyScreen) else None

    async def on_mount(self) -> None:
        if self._opening:
            await self._opening(self)
        elif self._paths:
            await self.open_paths(self._paths)
        else:
            from paleoannot.ui.file_picker import FilePicker

            await self.push_screen(FilePicker(Path.cwd()))

    def run(self, **options: Any) -> None:
        with quick_thread_switching():
            super().run(**options)

    def on_unmount(self) -> None:
        if "workspace" in vars(self):
            self.farewell += self.workspace.close()

    async def open_paths(self, paths: list[Path]) -> None:
        if not any(path.suffix.lower() == ".lpd" or os.path.isdir(path) for path in paths):  # noqa: PTH112
            from paleoannot.tables.reading import is_table

            if all(map(is_table, paths)):
                from paleoannot.ui.importing.opening import open_import

                return await open_import(self, paths)
        return await self.push_screen(Workbench(paths))

    def say(self, message: str, style: str = "") -> None:
        if self.top:
            self.top.say(message, style)

    def redraw(self) -> None:
        if self.top:
            self.top.redraw()

    async def review(self, then: Then | None = None) -> None:
        """In the workbench, which is opened for the purpose if it has been left."""
        if not any(isinstance(each, Workbench) for each in self.screen_stack):
            await self.push_screen(Workbench([*self.workspace.pending]))
        while not isinstance(self.screen, Workbench):
            await self.pop_screen()
        await (bench := self.screen).ready()
        await bench.do_save(then)

    async def on_event(self, event: events.Event) -> None:
        if not (isinstance(event, (events.Key, events.Paste)) and self.top):
            return await super().on_event(event)
        await self.top.ready()
        self.say("")
        try:
            if self.top and self.return_code is None:
                await self.top.take_input(event)
        except PaleoannotError as error:
            self.say(str(error), ERROR)
        return self.redraw()

    def can(self, action: str) -> bool:
        return action != "help" or bool(self.top and self.top.introduction)

    async def do_help(self) -> None:
        from paleoannot.ui.help import help_page

        if self.top:
            await self.push_screen(help_page(self.top))

    async def do_command_palette(self) -> None:
        from paleoannot.ui.help import palette

        if self.top and self.top.introduction:
            await self.push_screen(palette(self.top))

    async def do_quit(self) -> None:
        from paleoannot.ui.leaving import confirm_quit

        await confirm_quit(self)
