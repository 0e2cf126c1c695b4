"""Small screens over the current one: a menu, a page of text, two kinds of list, and prompts."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple

from rich.cells import set_cell_size
from textual.content import Content

from paleoannot.errors import PaleoannotError
from paleoannot.ui.base_app import BaseApp, Then, run
from paleoannot.ui.content import (
    BLANK,
    GOOD,
    MUTED,
    RULE,
    Lines,
    Part,
    framed,
    joined,
    keyed,
    line,
    padded,
    paragraphs,
    rule,
    wrapped,
)
from paleoannot.ui.rows import Row, Rows
from paleoannot.ui.screen import Hints, KeyScreen
from paleoannot.ui.textbox import Completer, TextBox, paths_starting, typed_path


class Dialog(KeyScreen):
    """Its `body` is framed, over the screen below. With no `most_height`, it is as tall as its body."""

    last_hints: tuple[str, ...] = ("close",)
    most_width, most_height = 110, 44

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading
        self._backdrop: tuple[tuple[int, int], list[str]] | None = None

    def position(self) -> Part:
        return ""

    def draw(self, width: int, height: int) -> Lines:
        wide, tall = min(width, self.most_width), min(height, self.most_height or height)
        body = self.body(wide - 4, max(tall - 3, 1))
        foot = self.foot(wide - 4)
        tall = tall if self.most_height else min(len(body) + len(foot) + 3, height)
        inside = [*padded(body, tall - 2 - len(foot)), *foot]
        box = framed(inside, wide, tall, (self.heading, "bold"), foot=("", self.position()), is_active=True)
        left, top = (width - wide) // 2, (height - tall) // 2
        return [
            line((set_cell_size(text, left), RULE), box[y - top], (text[left + wide :], RULE))
            if top <= y < top + tall
            else line((text, RULE))
            for y, text in enumerate(self._behind(width, height))
        ]

    def _behind(self, width: int, height: int) -> list[str]:
        if not self._backdrop or self._backdrop[0] != (width, height):
            below = [each for each in self.app.screen_stack if isinstance(each, KeyScreen)]
            whole = [each for each in below if not isinstance(each, Dialog)]
            lines = whole[-1].body(width, height - 1) if whole else []
            self._backdrop = (width, height), [each.plain for each in padded(lines, height)]
        return self._backdrop[1]

    async def do_close(self, then: Then | None = None) -> None:
        app = self.main
        await app.pop_screen()
        await run(then)
        if len(app.screen_stack) == 1 and not then:  # It was the first screen.
            app.exit()


class Entry(NamedTuple):
    label: str
    then: Then | None


class Menu(Dialog):
    """A question with numbered answers. None is highlighted at first, so holding `enter` decides nothing."""

    most_width, most_height = 78, 0

    def __init__(self, heading: str, texts: Sequence[Part], *entries: Entry) -> None:
        super().__init__(heading)
        self._texts, self.entries = texts, Rows(entries, cursor=-1)

    def parts(self) -> Sequence[object]:
        return self, self.entries

    def hints(self) -> Hints:
        return {"pick": ""} if self.entries.cursor < 0 else {"accept": "choose"}

    def body(self, width: int, height: int) -> Lines:
        entries = self.entries.items
        rows = self.entries.lines(
            lambda n, _: keyed(str((n + 1) % 10), entries[n].label), width, min(len(entries), height)
        )
        texts = [each for text in self._texts for each in (BLANK, *wrapped(text, width, 6))]
        return [*texts[: max(height - len(rows) - 2, 0)], BLANK, *rows][-height:]

    async def do_pick(self, number: int) -> None:
        if 0 < number <= len(self.entries.items):
            await self.do_close(self.entries.items[number - 1].then)

    async def do_accept(self) -> None:
        await self.do_pick(self.entries.cursor + 1)


class Page(Dialog):
    """Text to scroll through. `lines(width)` is asked again when the width changes."""

    def __init__(self, heading: str, lines: Callable[[int], Sequence[Content]]) -> None:
        super().__init__(heading)
        self._make, self._width = lines, 0
        self._lines: Sequence[Content] = ()
        self._tops: Rows[int] = Rows()

    def parts(self) -> Sequence[object]:
        return self, self._tops

    def position(self) -> Part:
        return ("↓ more" if self._tops.cursor + 1 < len(self._tops.items) else "", MUTED)

    def body(self, width: int, height: int) -> Lines:
        if width != self._width:
            self._width, self._lines = width, self._make(width)
        self._tops.show(range(max(len(self._lines) - height, 0) + 1))
        self._tops.page = max(height - 1, 1)
        return list(self._lines[self._tops.cursor : self._tops.cursor + height])


class Proposal(Page):
    """What would be done to the files. It takes the key that saves, so that holding `enter` does nothing."""

    def __init__(self, heading: str, texts: Sequence[Part], make: Then) -> None:
        super().__init__(f"{heading}: what it would do", partial(paragraphs, texts, indent=4))
        self._make_it = make

    def hints(self) -> Hints:
        return {"save": "do it"}

    async def do_save(self) -> None:
        await self.do_close(self._make_it)


class Item(NamedTuple):
    label: Content
    then: Then
    about: str = ""  # Shown under the list, and searched too.


class Chooser(Dialog):
    """A list that narrows as the user types."""

    box: TextBox

    def __init__(self, heading: str, items: Sequence[Item], cursor: int = 0) -> None:
        super().__init__(heading)
        self.box, self.items = TextBox(placeholder="Type to narrow the list"), items
        self.rows = Rows(items, cursor=cursor)

    def parts(self) -> Sequence[object]:
        return self, self.rows

    def hints(self) -> Hints:
        return {"accept": "choose"}

    def position(self) -> Part:
        return self.rows.position()

    def body(self, width: int, height: int) -> Lines:
        item = self.rows.current
        about = item.about or item.label.plain * (item.label.cell_length + 2 > width) if item else ""
        below = [rule(width), *padded(wrapped(about, width, 2), 2)] if height > 8 else []
        room = max(height - 2 - len(below), 1)
        rows = self.rows.lines(lambda index, _: self.rows.items[index].label, width, room)
        return [
            self.box.line(width),
            rule(width),
            *padded(rows or [line(("Nothing matches.", MUTED))], room),
            *below,
        ]

    def text_changed(self) -> None:
        """The earlier the first word stands in a row, the higher the row."""
        words = self.box.value.casefold().split()
        texts = ((f"{item.label.plain} {item.about}".casefold(), item) for item in self.items)
        found = [(text, item) for text, item in texts if all(word in text for word in words)]
        found.sort(key=lambda each: (" ".join(words) not in each[0], each[0].find("".join(words[:1]))))
        self.rows = Rows([item for _, item in found])

    async def do_accept(self) -> None:
        if self.rows.current:
            await self.do_close(self.rows.current.then)


class Picker(Dialog, Generic[Row]):
    """A list to select in. `enter` gives `then` the selected items."""

    def __init__(
        self,
        heading: str,
        items: Sequence[Row],
        row: Callable[[Row, int], Content],
        then: Callable[[list[Row]], object],
        selected: Collection[int] | None = None,
        note: Part = "",
        about: Callable[[Row], Part] | None = None,
        verb: str = "take",
    ) -> None:
        """`selected` are indices, and all if None. `about` is shown under the list for the cursor's item."""
        super().__init__(heading)
        self.items, self._row, self._then = items, row, then
        self.note, self._about, self._verb = note, about, verb
        self.rows = Rows(range(len(items)), key=int)
        self.rows.selected = set(range(len(items)) if selected is None else selected)

    @property
    def chosen(self) -> list[Row]:
        return [self.items[index] for index in self.rows.ticked]

    def parts(self) -> Sequence[object]:
        return self, self.rows

    def hints(self) -> Hints:
        count = f"{self._verb} {len(self.rows.selected):,}" if self.rows.selected else f"{self._verb} none"
        return {"accept": count, "select": "select or let go", "select_all": "all or none"}

    def position(self) -> Part:
        return self.rows.position()

    def body(self, width: int, height: int) -> Lines:
        top = [*wrapped(self.note, width, 2), BLANK] if line(self.note).plain else []
        below = []
        if self.items:
            item = self.items[self.rows.cursor]
            about = self._about(item) if self._about else " ".join(self._row(item, 1000).plain.split())
            below = [rule(width), *padded(wrapped(about, width, 3), 3 if self._about else 2)]
        room = height - len(top) - len(below)
        rows = self.rows.lines(lambda index, wide: self._row(self.items[index], wide), width, room)
        return [*top, *padded(rows, room), *below]

    async def do_accept(self) -> None:
        await self.do_close(partial(self._then, self.chosen))


class Prompt(Dialog):
    """Asks for text, typed or pasted. If `then` raises PaleoannotError, the box stays open."""

    most_width, most_height = 72, 0
    box: TextBox

    def __init__(
        self,
        heading: str,
        hint: str,
        then: Callable[[str], object],
        text: str = "",
        optional: bool = False,
        completer: Completer | None = None,
    ) -> None:
        super().__init__(heading)
        self.box = TextBox(text, completer=completer)
        self._hint, self._then, self._is_optional, self._completer = hint, then, optional, completer

    def hints(self) -> Hints:
        return {"accept": "done", **({"next_tab": "complete"} if self._completer else {})}

    def body(self, width: int, height: int) -> Lines:
        lines = [BLANK, *wrapped((self._hint, MUTED), width, 4), BLANK, line("› ", self.box.line(width - 2))]
        if self._completer:
            start = self.box.text.rfind(os.sep) + 1
            names = (each[start:] for each in self.box.completions[:40])
            lines += padded(wrapped(joined(((name, MUTED) for name in names), "  "), width, 2), 2)
        return lines[-height:]

    def do_next_tab(self) -> None:
        """The box has completed all that it can."""

    async def do_accept(self) -> None:
        if (text := self.box.value) or self._is_optional:
            app = self.main
            try:
                await self.do_close(partial(self._then, text))
            except PaleoannotError:
                again = Prompt(self.heading, self._hint, self._then, text, self._is_optional, self._completer)
                await app.push_screen(again)
                raise


async def ask_for_path(
    app: BaseApp, heading: str, hint: str, then: Callable[[Path], object], text: str = ""
) -> None:
    prompt = Prompt(heading, hint, lambda typed: then(typed_path(typed)), text, completer=paths_starting)
    await app.push_screen(prompt)


async def ask_for_new_file(
    app: BaseApp, heading: str, hint: str, name: str, write: Callable[[Path], object]
) -> None:
    async def answer(target: Path) -> None:
        if os.path.lexists(target):
            raise PaleoannotError(f"{target} exists; give a new name.")
        await run(partial(write, target))
        app.say(f"Wrote {target.absolute()}", GOOD)

    await ask_for_path(app, heading, hint, answer, name)


async def show_page(app: BaseApp, heading: str, texts: Sequence[Part]) -> None:
    await app.push_screen(Page(heading, lambda width: paragraphs(texts, width, indent=2)))
