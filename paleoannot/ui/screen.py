"""What every screen shares: it draws itself as lines, takes keys by the registry, and has a key bar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from paleoannot.ui.actions import ACTIONS
from paleoannot.ui.base_app import BaseApp, run
from paleoannot.ui.content import BLANK, Lines, joined, keyed, line, padded, spread, wrapped
from paleoannot.ui.panel import Panel
from paleoannot.ui.textbox import TextBox

Hints = dict[str, str]  # Actions for the key bar, most useful first, each with its label if not the usual.
FEW_FILES = 20  # So few are done before a dialog could be read. Keys wait for them, and none is lost.
_MESSAGE_LINES = 5


class KeyScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    introduction = ""  # Paragraphs for the help page.
    last_hints: tuple[str, ...] = ("help",)  # They keep their place in the key bar, however narrow.

    def __init__(self) -> None:
        super().__init__()
        self.message = BLANK
        self.box: TextBox | None = None  # While there is one, letters are text and not actions.
        self._panel = Panel(self.draw)

    @property
    def main(self) -> BaseApp:
        return cast(BaseApp, self.app)

    def compose(self) -> ComposeResult:
        yield self._panel

    def body(self, width: int, height: int) -> Lines:
        raise NotImplementedError

    def parts(self) -> Sequence[object]:
        """Whose `do_NAME` methods are the actions. The first that has one, and `can(NAME)`, does it."""
        return [self]

    def hints(self) -> Hints:
        return {}

    async def ready(self) -> None:
        """Keys wait for this, so that none typed early is lost or misread."""

    def text_changed(self) -> None:
        """A key or a paste has changed the text of the box."""

    def draw(self, width: int, height: int) -> Lines:
        body = padded(self.body(width, height - 1), height - 1)
        foot = [line(" ", each) for each in self.foot(width - 2)]
        return [*body[: max(height - len(foot), 0)], *foot]

    def redraw(self) -> None:
        """Called after every key."""
        self._panel.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def say(self, message: str, style: str = "") -> None:
        """Shown in the key bar until the next key."""
        self.message = line((message, style))

    def key_for(self, action: str) -> str:
        """While letters are text, one that is no letter."""
        keys = self.main.keymap.shown(action)
        if action == "pick":
            return "1,2…"
        return next((key for key in keys if not (self.box and len(key) == 1 and key.isalpha())), ":")

    def hint(self, action: str, label: str = "") -> Content:
        return keyed(self.key_for(action), label or ACTIONS[action].label)

    def handler(self, action: str) -> Callable[..., Any] | None:
        """What does the action now, if anything can."""
        for part in (*self.parts(), self.app):
            if (method := getattr(part, f"do_{action}", None)) and getattr(part, "can", bool)(action):
                return cast("Callable[..., Any]", method)
        return None

    async def take_input(self, event: events.Event) -> None:
        before = self.box.text if self.box else ""
        if self.box and self.box.take(event):
            if self.box.text != before:
                self.text_changed()
        elif isinstance(event, events.Key):
            for action in self.main.keymap.actions(event.key, event.character):
                if method := self.handler(action):
                    if action == "pick":
                        keys = self.main.keymap.keys(action)
                        method = partial(
                            method, keys.index(event.key if event.key in keys else str(event.character)) + 1
                        )
                    await run(method)
                    return

    def foot(self, width: int) -> Lines:
        if self.message.cell_length > width:
            return wrapped(self.message, width, _MESSAGE_LINES)
        hints = self.hints()
        last = [action for action in self.last_hints if not self.box or action == "close"]
        hints |= {action: hints.pop(action, "") for action in last}
        shown = [self.hint(action, label) for action, label in hints.items() if self.handler(action)]
        room = width - self.message.cell_length if self.message.plain else width + 2
        while shown and sum(each.cell_length + 2 for each in shown) > room:
            del shown[-len(last) - 1 if len(shown) > len(last) else 0]
        keys = joined(shown, "  ")
        return [spread(self.message, keys, width) if self.message.plain else keys]
