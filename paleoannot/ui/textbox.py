"""A line of typed text, with completion.

Textual's Input is not used: its letters and its editing keys travel through different queues, and
overtake each other when they are typed ahead.
"""

import os
import re
from collections.abc import Callable, Sequence
from glob import escape, glob
from pathlib import Path

from rich.cells import cell_len
from textual import events
from textual.content import Content

from paleoannot.locations import user_path
from paleoannot.ui.content import MUTED, line

Completer = Callable[[str], Sequence[str]]  # The whole texts that the typed one could become.


def typed_path(text: str) -> Path:
    """Quotes are dropped, as terminals add them to a file that is dragged in."""
    return user_path(text.strip("'\""))


def paths_starting(typed: str) -> list[str]:
    whole = os.path.expanduser(typed)  # noqa: PTH111
    found = sorted(glob(f"{escape(whole)}*"), key=str.casefold) if "\0" not in typed else []  # noqa: PTH207
    return [typed + path[len(whole) :] + os.sep * os.path.isdir(path) for path in found]  # noqa: PTH112


def starting_among(known: Callable[[], Sequence[str]]) -> Completer:
    return lambda typed: [text for text in known() if text.casefold().startswith(typed.casefold())]


class TextBox:
    def __init__(self, text: str = "", placeholder: str = "", completer: Completer | None = None) -> None:
        self.text, self.cursor = text, len(text)  # With any line breaks that were pasted.
        self._placeholder, self._completer = placeholder, completer
        self._completed: tuple[str, Sequence[str]] | None = None
        self._is_touched = False

    @property
    def value(self) -> str:
        return re.sub(r"\s*[\r\n\t]\s*", " ", self.text).strip()

    @property
    def completions(self) -> Sequence[str]:
        if self._completer and (self._completed is None or self._completed[0] != self.text):
            self._completed = self.text, self._completer(self.text)
        return self._completed[1] if self._completed else ()

    @property
    def _ghost(self) -> str:
        """Not before anything is typed, or `yr` would look like `yr AD`."""
        first = self.completions[0] if self._is_touched and self.text and self.completions else ""
        return first[len(self.text) :] if first.casefold().startswith(self.text.casefold()) else ""

    def take(self, event: events.Event) -> bool:
        """False if it is not for the box. An empty box leaves its editing keys to the screen."""
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        key = event.key if isinstance(event, events.Key) else ""
        word = re.sub(r"[^\s/\\]*[\s/\\]*$", "", before, count=1)
        if isinstance(event, events.Paste):
            before += event.text.strip()
        elif isinstance(event, events.Key) and event.is_printable and event.character:
            before += event.character
        elif key == "right" and not after and self._ghost:
            before = self.completions[0]
        elif key == "tab" and (longer := self._longer()):
            before, after = longer, ""
        elif self.text and key in (edits := _edits(before, word, after)):
            before, after = edits[key]
        else:
            return False
        self.text, self.cursor, self._is_touched = before + after, len(before), True
        return True

    def _longer(self) -> str:
        """As a shell does: as far as the completions agree."""
        found = self.completions if self._is_touched or self._completer is paths_starting else ()
        shared = os.path.commonprefix([text.casefold() for text in found])  # noqa: RUF071
        return found[0][: len(shared)] if found and len(shared) > len(self.text) else ""

    def line(self, width: int) -> Content:
        start = max(self.cursor - width + 1, 0)
        while start < self.cursor and cell_len(self.text[start : self.cursor]) >= width:
            start += 1
        after = self.text[self.cursor : self.cursor + width]
        rest, style = (after, "") if after else (self._ghost if self.text else self._placeholder, MUTED)
        return line(self.text[start : self.cursor], (rest[:1] or " ", "reverse"), (rest[1:], style))


def _edits(before: str, word: str, after: str) -> dict[str, tuple[str, str]]:
    """What each key leaves on the two sides of the cursor."""
    by_keys = {
        "left": (before[:-1], before[-1:] + after),
        "right": (before + after[:1], after[1:]),
        "home ctrl+a": ("", before + after),
        "end ctrl+e": (before + after, ""),
        "ctrl+left": (word, before[len(word) :] + after),
        "backspace ctrl+h": (before[:-1], after),
        "delete ctrl+d": (before, after[1:]),
        "ctrl+w": (word, after),
        "ctrl+u": ("", after),
        "ctrl+k": (before, ""),
    }
    return {key: sides for keys, sides in by_keys.items() for key in keys.split()}
