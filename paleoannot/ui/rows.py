"""A list with a cursor and a selection, of which only the rows in view are drawn. Every list is one."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from textual.content import Content

from paleoannot.ui.content import ACCENT, MUTED, Lines, highlighted, line

Row = TypeVar("Row")


class Rows(Generic[Row]):
    def __init__(
        self,
        items: Sequence[Row] = (),
        key: Callable[[Row], Hashable] | None = None,
        cursor: int = 0,
    ) -> None:
        """Rows can be selected if they have a `key`, which also keeps the cursor on its row."""
        self.items, self.key, self.cursor = items, key, cursor
        self.selected: set[Any] = set()
        self._top, self.page = 0, 1

    @property
    def current(self) -> Row | None:
        return self.items[self.cursor] if self.items else None

    @property
    def ticked(self) -> list[Row]:
        key = self.key
        return [row for row in self.items if key(row) in self.selected] if key and self.selected else []

    @property
    def chosen(self) -> list[Row]:
        """What an action works on: the selected rows, or else the cursor's."""
        return self.ticked or list(self.items[self.cursor : self.cursor + 1])

    @property
    def near(self) -> Sequence[Row]:
        return self.items[max(self.cursor - self.page, 0) : self.cursor + self.page]

    def around(self, index: int) -> Sequence[Row]:
        return self.items[max(index - 1, 0) : index + 2]

    def show(self, items: Sequence[Row]) -> None:
        """The cursor stays on its row or, if that has gone, in its place."""
        before, self.items = self.current, items
        self.go(self.cursor)
        if self.key and before is not None and items and self.key(items[self.cursor]) != self.key(before):
            self.find(self.key(before))

    def go(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))

    def find(self, wanted: Hashable) -> bool:
        key = self.key
        found = next((n for n, row in enumerate(self.items) if key and key(row) == wanted), None)
        self.go(self.cursor if found is None else found)
        return found is not None

    def can(self, action: str) -> bool:
        return bool(self.key and self.items) or not action.startswith("select")

    def do_up(self) -> None:
        self.go(self.cursor - 1)

    def do_down(self) -> None:
        self.go(self.cursor + 1)

    def do_page_up(self) -> None:
        self.go(self.cursor - self.page)

    def do_page_down(self) -> None:
        self.go(self.cursor + self.page)

    def do_first(self) -> None:
        self.go(0)

    def do_last(self) -> None:
        self.go(len(self.items))

    def do_select(self) -> None:
        if self.key:
            self.selected ^= {self.key(self.items[self.cursor])}
            self.do_down()

    def do_select_all(self) -> None:
        every = set(map(self.key, self.items)) if self.key else set()
        (self.selected.difference_update if every <= self.selected else self.selected.update)(every)

    def position(self) -> Content:
        selected = f"{len(self.selected):,} selected  " if self.selected else ""
        place = f"{self.cursor + 1:,} of {len(self.items):,}" if self.items else ""
        return line((selected, ACCENT), (place, MUTED))

    def lines(
        self, draw: Callable[[int, int], Content], width: int, height: int, is_lit: bool = True
    ) -> Lines:
        """`draw(index, width)` is asked only for the rows in view."""
        margin, self.page = min(2, (height - 1) // 2), max(height - 1, 1)
        self._top = min(max(self._top, self.cursor + margin + 1 - height), self.cursor - margin)
        self._top = max(0, min(self._top, len(self.items) - height))
        lines = []
        for index in range(self._top, min(self._top + height, len(self.items))):
            is_selected = bool(self.key and self.selected and self.key(self.items[index]) in self.selected)
            marks = ("▸" if index == self.cursor else " ") + ("✓" if is_selected else " ")
            row = line((marks + " " * bool(self.key), ACCENT), draw(index, width - 2 - bool(self.key)))
            lines.append(highlighted(row, width) if index == self.cursor and is_lit else row)
        return lines
