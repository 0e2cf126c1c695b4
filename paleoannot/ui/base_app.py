"""What screens may ask of the app. It knows no screen, so that every screen can import it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from inspect import isawaitable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from textual.app import App

from paleoannot.errors import PaleoannotError
from paleoannot.settings import load_settings, settings_path
from paleoannot.ui.actions import Keymap
from paleoannot.ui.content import ERROR, WARNING
from paleoannot.ui.tuning import keep_loaded

if TYPE_CHECKING:
    from paleoannot.editing.workspace import Workspace
    from paleoannot.field_of_study.classifier import FieldClassifier

Then = Callable[[], Awaitable[object] | object]


async def run(then: Then | None) -> None:
    if then and isawaitable(outcome := then()):
        await outcome


class BaseApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, models: Path | None = None) -> None:
        super().__init__()
        self.settings = load_settings()
        try:
            self.keymap = Keymap(self.settings.keys)
        except PaleoannotError as error:
            raise PaleoannotError(f"{settings_path()}: {error}") from None
        self.farewell: list[str] = []  # Printed once the terminal is given back.
        self.models_folder = models
        self.is_working = False  # On a job that the user is waiting for.
        self._classifier: FieldClassifier | None = None
        self._loading = Lock()

    @cached_property
    def workspace(self) -> Workspace:
        from paleoannot.editing.workspace import Workspace  # The first frame does not wait for it.

        workspace = Workspace()
        workspace.warn = partial(self.say, style=WARNING)
        return workspace

    def say(self, message: str, style: str = "") -> None:
        """Show a message on whichever screen is on top, until the next key."""
        raise NotImplementedError

    def redraw(self) -> None:
        """For work that ends between keys. After a key, the screen is redrawn anyway."""
        raise NotImplementedError

    async def open_paths(self, paths: list[Path]) -> None:
        """Push the workbench or, for tables, the preview of their import."""
        raise NotImplementedError

    async def review(self, then: Then | None = None) -> None:
        """Show the pending changes for saving. `then` runs once all are saved."""
        raise NotImplementedError

    async def do_quit(self) -> None:
        raise NotImplementedError

    def fail(self, error: PaleoannotError) -> None:
        """Leave with a message, when there is no way to go on."""
        self.farewell.append(f"paleoannot: {error}")
        self.exit(return_code=1)

    async def leave_screen(self, error: str) -> None:
        await self.pop_screen()
        self.say(error, ERROR)

    def classifier(self) -> FieldClassifier:
        """Slow the first time: call it from a thread."""
        from paleoannot.field_of_study.classifier import FieldClassifier

        with self._loading:
            if self._classifier is None:
                self._classifier = FieldClassifier.load(self.models_folder)
                keep_loaded()
            return self._classifier
