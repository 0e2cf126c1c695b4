"""What the tabs share: a list, a pane about its current row, and the evidence beside that."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple

from textual.content import Content

from paleoannot.ui.content import BLANK, Lines, Part
from paleoannot.ui.rows import Row, Rows
from paleoannot.ui.screen import Hints

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

Place = tuple[Path, str]  # A file, and the id of a column; empty for the data set itself.


class Pane(NamedTuple):
    title: Part = ""
    lines: Sequence[Content] = ()
    corner: Part = ""
    foot: Part = ""


class View(Generic[Row]):
    introduction = ""
    needs_summaries = True  # With few files, keys wait until those are up to date.

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.files = bench, bench.files
        self.rows: Rows[Row] = Rows(key=self.key)
        self.unfolded: set[Hashable] = set()
        self._listed_for: object = None

    def key(self, row: Row) -> Hashable:
        raise NotImplementedError

    def state(self) -> object:
        """The rows are listed again when it changes."""
        return self.files.revision

    def list_rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def heading(self, width: int) -> Content:
        return BLANK

    def row(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def nothing(self) -> Part:
        """Shown in place of an empty list."""
        return "Nothing matches." if self.files.is_narrowed else ""

    def detail(self, width: int, height: int) -> Pane:
        raise NotImplementedError

    def places_of(self, row: Row) -> list[Place]:
        raise NotImplementedError

    def evidence(self, width: int, height: int) -> Pane | None:
        """If it is not the usual, about the row's first place."""
        return None

    def position(self) -> Content:
        return self.rows.position()

    def hints(self) -> Hints:
        return {}

    def parts(self) -> Sequence[object]:
        return self, self.rows

    @property
    def is_asking(self) -> bool:
        """Then the lower panes have the room, and the cursor."""
        return False

    @property
    def place(self) -> Place | None:
        return None if (row := self.rows.current) is None else next(iter(self.places_of(row)), None)

    @property
    def chosen_places(self) -> list[Place]:
        return [*dict.fromkeys(place for row in self.rows.chosen for place in self.places_of(row))]

    def follow(self) -> None:
        if (state := (self.state(), *self.unfolded)) != self._listed_for:
            self._listed_for = state
            self.rows.show(self.list_rows())

    def toggle(self, group: Hashable) -> None:
        """Unfold a group or fold it, and go to its row."""
        self.unfolded ^= {group}
        self.follow()
        self.rows.find(group)

    def lines(self, width: int, height: int) -> Lines:
        heading = self.heading(width)
        top = [heading] if heading.plain and height > 2 else []
        return top + self.rows.lines(self.row, width, height - len(top), self.is_lit)

    @property
    def is_lit(self) -> bool:
        return True
