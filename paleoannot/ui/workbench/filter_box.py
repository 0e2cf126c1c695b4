"""The line that says what the tabs are narrowed to, and the typing of a filter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.content import ACCENT, ERROR, MUTED, Lines, joined, line, paragraphs, spread, wrapped
from paleoannot.ui.rows import Rows
from paleoannot.ui.screen import Hints
from paleoannot.ui.textbox import TextBox
from paleoannot.ui.workbench.view import Pane

if TYPE_CHECKING:
    from paleoannot.compilation.filtering import Suggestion
    from paleoannot.ui.workbench.screen import Workbench

_EXAMPLES = "Also: time:6ka  resolution:<50  lat:-30..10  pub.year:>2010  unsaved  or  -term"


class FilterBox:
    introduction = (
        "The filter takes words, and terms such as archive:coral, proxy:d18O, interpretation:temperature, "
        "region:europe, finding:site, time:1850..2000CE, covers:holocene, resolution:<50 and "
        "standard:pages2k. Every term must hold, unless or joins it to its neighbour; a minus sign turns one "
        "round. about:units shows only the questions and findings with that word."
    )

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._box: TextBox | None = None
        self._before = ""
        self._known: list[Suggestion] = []
        self._terms: Rows[Suggestion] = Rows()

    @property
    def is_open(self) -> bool:
        return self._box is not None

    def open(self) -> None:
        files = self._bench.files
        self._before, self._known = files.filter, files.compilation.suggestions()
        self._set(self._before + " " * bool(self._before))

    def _set(self, text: str) -> None:
        self._box = self._bench.box = TextBox(text, "words, or terms such as archive:coral")
        self.text_changed()

    def text_changed(self) -> None:
        text = self._box.text if self._box else ""
        word = text.rpartition(" ")[2].lstrip("-").casefold()
        self._terms = Rows([each for each in self._known if word in each.term.casefold()], cursor=-1)
        self._bench.files.set_filter(text)
        self._bench.view.rows.go(0)

    def hints(self) -> Hints:
        return {"accept": "done", "down": "choose a term", "next_tab": "take it", "close": "cancel"}

    def do_up(self) -> None:
        self._terms.do_up()

    def do_down(self) -> None:
        self._terms.do_down()

    def do_next_tab(self) -> None:
        from paleoannot.compilation.filtering import with_term

        if self._box and self._terms.items:
            typed, _, word = self._box.text.rpartition(" ")
            term = self._terms.items[max(self._terms.cursor, 0)].term
            self._set((f"{typed} -{term}" if word.startswith("-") else with_term(typed, term)).strip() + " ")

    def do_accept(self) -> None:
        """A filter that makes no sense leaves the box open."""
        if self._terms.cursor >= 0:
            self.do_next_tab()
        if problem := self._bench.files.problem:
            raise PaleoannotError(problem)
        self._box = self._bench.box = None

    def do_close(self) -> None:
        self._bench.files.set_filter(self._before)
        self._box = self._bench.box = None

    def lines(self, width: int) -> Lines:
        bench, files = self._bench, self._bench.files
        if self._box:
            return [line((" filter ", ACCENT), self._box.line(width - 9))]
        chosen = files.selected_files
        parts = {
            "filter": files.filter,
            "file": files.label(*chosen) if len(chosen) == 1 else "",
            "selected": counted(len(chosen), "file") * (len(chosen) > 1),
            "and" if chosen else "selected ": counted(len(files.selected_columns), "column")
            * bool(files.selected_columns),
            "standard": files.standard.title if files.standard else "",
            "only": "" if files.standard else files.source,
        }
        said = joined(
            (line((f"{name.strip()} ", MUTED), (text, ACCENT)) for name, text in parts.items() if text), "  "
        )
        if not said.plain:  # Among many files the line stays, so that selecting moves nothing.
            every = line((" all files  ", MUTED), bench.hint("filter"))
            return [every] * files.is_many
        return [line(" ", spread(said, bench.hint("close", "clears"), width - 2))]

    def pane(self, width: int, height: int) -> Pane | None:
        if not self._box:
            return None
        terms, problem = self._terms, self._bench.files.problem
        top = wrapped((problem, ERROR), width, 4) if problem and not terms.items else []
        below = paragraphs([(_EXAMPLES, MUTED)], width, 2)

        def row(index: int, room: int) -> object:
            return spread(terms.items[index].term, (counted(terms.items[index].files, "file"), MUTED), room)

        rows = terms.lines(row, width, max(height - len(top) - len(below), 1))  # type: ignore[arg-type]
        return Pane(("Terms in these files", "bold"), [*top, *rows, *below])
