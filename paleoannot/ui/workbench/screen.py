"""The workbench's screen: a title, the list of the current tab, and two panes under it."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from textual import events
from textual.content import Content

from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.actions import ACTIONS
from paleoannot.ui.base_app import Then, run
from paleoannot.ui.content import (
    CURSOR,
    ERROR,
    GOOD,
    MUTED,
    WARNING,
    Lines,
    beside,
    framed,
    joined,
    line,
    padded,
    spread,
)
from paleoannot.ui.screen import FEW_FILES, Hints, KeyScreen
from paleoannot.ui.workbench.filter_box import FilterBox
from paleoannot.ui.workbench.view import Pane, Place, View

if TYPE_CHECKING:
    from paleoannot.editing.workspace import Step
    from paleoannot.lipd import Dataset
    from paleoannot.schema.address import Address
    from paleoannot.ui.workbench.background import Background
    from paleoannot.ui.workbench.changes import ChangesView
    from paleoannot.ui.workbench.open_files import OpenFiles
    from paleoannot.ui.workbench.questions import QuestionsView
    from paleoannot.ui.workbench.study import Study

TABS = ("Files", "Columns", "Questions", "Findings", "Changes")
Result = TypeVar("Result")
_WIDTH_FOR_TWO = 64
_PEEK_SECONDS, _NEEDS_SECONDS = 0.03, 0.2


class Workbench(KeyScreen):
    last_hints = ("next_tab", "command_palette", "help")
    files: OpenFiles
    background: Background
    study: Study

    def __init__(self, places: list[Path]) -> None:
        """`places` are files and folders."""
        super().__init__()
        self.places, self.filtering = places, FilterBox(self)
        self._is_one = len(places) == 1 and not os.path.isdir(places[0])  # noqa: PTH112
        self.tab = self.tab_before = "Questions" if self._is_one else "Files"
        self.is_loaded = False
        self._started = asyncio.Event()
        self._views: dict[str, View[Any]] = {}
        self._later: dict[str, object] = {}
        self._age_model: tuple[object, Callable[[int, int], Pane]] | None = None
        self._most_rows: dict[str, int] = {}

    # What commands use.

    @property
    def view(self) -> View[Any]:
        return self.view_of(self.tab)

    def view_of(self, tab: str) -> View[Any]:
        """A tab's code is imported when it is first shown."""
        name = "Checklist" if tab == "Findings" and self.files.standard else tab
        if name not in self._views:
            module = import_module(f"paleoannot.ui.workbench.{name.lower()}")
            self._views[name] = getattr(module, f"{name}View")(self)
        return self._views[name]

    @property
    def paths(self) -> list[Path]:
        """The files that a command for many works on: those selected, or else all that are shown."""
        return self.files.paths

    @property
    def place(self) -> Place | None:
        """The file and column of the cursor's row, or the only file."""
        return self.view.place or ((self.paths[0], "") if len(self.paths) == 1 else None)

    @property
    def path(self) -> Path:
        if not self.place:
            raise PaleoannotError("Go to a file first.")
        return self.place[0]

    @property
    def columns(self) -> list[Place]:
        """The columns of the selected rows, or else of the cursor's."""
        return [place for place in self.view.chosen_places if place[1]]

    def do(self, step: Step, message: str = "") -> None:
        self.main.workspace.do(step)
        self.report(step, message)

    async def announce(self, doing: str) -> None:
        """Before work that keys will wait for."""
        if len(self.files.compilation.files) > FEW_FILES:
            await self.wait_for(doing, partial(time.sleep, _PEEK_SECONDS))

    async def wait_for(self, doing: str, work: Callable[[], Result]) -> Result:
        """In a thread, so that the screen can say what the keys are waiting for."""
        self.say(f"{doing}…", WARNING)
        self.redraw()
        self.main.is_working = True
        try:
            return await asyncio.to_thread(work)
        finally:
            self.main.is_working = False
            self.say("")

    def report(self, step: Step, message: str = "") -> None:
        if not self.message.plain:  # Or a warning would be lost.
            files = f" in {counted(len(step.edits), 'file')}" if len(step.edits) > 1 else ""
            self.say(message or f"{step.label}{files}", GOOD)

    def show_tab(self, tab: str) -> None:
        if self.tab != "Changes":
            self.tab_before = self.tab
        self.tab = tab
        if tab == "Changes":
            cast("ChangesView", self.view).enter()
        self.follow()

    def work_on(self, path: Path) -> None:
        self.files.selected_columns.clear()
        self.files.selected_files.clear()
        self.files.selected_files.update([path] * self.files.is_many)
        self.follow()
        self.view_of("Files").rows.find(path)
        if self.tab == "Files":
            self.show_tab("Columns" if self.files.open_in(path) == 0 else "Questions")
        self.view.rows.go(0)

    async def edit(self, path: Path, where: Address | str) -> None:
        """Open the form at a field, or at a column's id."""
        from paleoannot.schema.address import Address
        from paleoannot.ui.forms.open_file import FileForm

        start = Address(where, "") if isinstance(where, str) else where
        await self.app.push_screen(FileForm(path, start, self.files.used))

    def later(self, name: str, state: object, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        """Do `work` and redraw, once `state` has stayed the same for so long."""

        async def after_a_pause() -> None:
            await asyncio.sleep(seconds)
            await self._started.wait()
            try:
                await work()
            except PaleoannotError as error:
                self.say(str(error), ERROR)
            self.main.redraw()

        if self._later.get(name) != state:
            self._later[name] = state
            self.run_worker(after_a_pause, group=name, exclusive=True)  # type: ignore[arg-type]

    # Loading. The first frame is painted before any of it.

    def on_mount(self) -> None:
        self.call_after_refresh(self.run_worker, self._load)

    def on_unmount(self) -> None:
        if self.is_loaded:
            self.files.close()
        self._started.set()

    async def _load(self) -> None:
        try:
            opening = await asyncio.to_thread(import_module, "paleoannot.ui.workbench.opening")
            await opening.open_files(self, self._is_one)
        except PaleoannotError as error:
            if len(self.app.screen_stack) <= 2:
                self.main.fail(error)
            else:
                self.app.call_later(self.main.leave_screen, str(error))
        finally:
            self._started.set()

    async def ready(self) -> None:
        await self._started.wait()
        if self.is_loaded:
            self.background.key_at = time.monotonic()
            if (self.view.needs_summaries or self.files.is_many) and len(
                self.files.compilation.files
            ) <= FEW_FILES:
                await self.background.caught_up()
            self.follow()
            if self.tab == "Changes":
                await cast("ChangesView", self.view).ready()
                self.view.follow()

    def near_cursor(self) -> Iterable[Path]:
        rows = self.view.rows.near if self.tab == "Files" else []
        return [*[*self.files.selected_files][:FEW_FILES], *rows]

    def follow(self) -> None:
        self.files.follow()
        self.view.follow()
        self.background.wake()
        if self.files.standard and not self.files.is_many:  # An answer can settle other needs, or raise some.
            self.later("needs", (self.files.source, self.files.edits), _NEEDS_SECONDS, self._ask_for_needs)

    async def _ask_for_needs(self) -> None:
        if self.files.standard:
            self.files.session.supply_standard(self.files.source)

    # Drawing.

    @property
    def introduction(self) -> str:  # type: ignore[override]
        return f"{self.view.introduction}\n\n{FilterBox.introduction}"

    def body(self, width: int, height: int) -> Lines:
        if not self.is_loaded:
            waiting = [line((" Reading…", MUTED))]
            return [self._title(width), *framed(waiting, width, height - 1, self._tabs({}, width), margin="")]
        self.follow()
        view, top = self.view, [self._title(width), *self.filtering.lines(width)]
        record = self._record(width) if height > 17 and self.tab != "Files" else []
        room = height - len(top) - len(record)
        upper = self._list_height(room)
        rows = view.lines(width - 2, upper - 2) if view.rows.items else [line("  ", view.nothing())]
        foot = (self.background.status(), WARNING), view.position()
        tabs, is_active = self._tabs(self.files.counts(), width), not view.is_asking
        lines = [
            *top,
            *framed(rows, width, upper, tabs, "", foot, is_active, margin=""),
            *self._panes(width, room - upper),
            *record,
        ]
        if wanted := frozenset(self.files.wanted):
            self.files.wanted.clear()
            self.later("peek", (wanted, self.files.edits), _PEEK_SECONDS, partial(self._peek, wanted))
        return lines

    def _record(self, width: int) -> Lines:
        from paleoannot.ui.workbench.evidence import record

        dataset = self.files.peek(place[0]) if (place := self.place) else None
        return padded(record(dataset, width) if dataset else [], 2)

    async def _peek(self, paths: Iterable[Path]) -> None:
        for path in paths:
            await asyncio.to_thread(self.files.read_wanted, path)
        self._later.pop("peek", None)

    def _list_height(self, room: int) -> int:
        """A short list leaves its room to the panes. It never shrinks, so that they keep still."""
        count = self._most_rows[self.tab] = max(len(self.view.rows.items), self._most_rows.get(self.tab, 0))
        below = (
            max(room * 3 // 5, min(14, room - 4))
            if self.view.is_asking
            else max(room * 9 // 20, min(10, room // 2))
        )
        return max(min(count + 3, room - below), min(5, room - below), 3)

    def _panes(self, width: int, height: int) -> Lines:
        if height < 3:
            return []
        left = width if width < _WIDTH_FOR_TWO else max(min(width * 3 // 5, 48), width * 9 // 20)
        pane = self.filtering.pane(left - 4, height - 2) or self.view.detail(left - 4, height - 2)
        lines = _framed(pane, left, height, self.view.is_asking)
        if left == width:
            return lines
        right, place = width - left, self.place
        study = self.study.pane(place[0], right - 4) if place and self.view.is_asking and height > 9 else None
        tall = height - 3 * bool(study)
        beside_it = _framed(self._evidence(right - 4, tall - 2), right, tall)
        return beside(lines, beside_it + (_framed(study, right, 3) if study else []), left)

    def _evidence(self, width: int, height: int) -> Pane:
        if self.filtering.is_open:
            from paleoannot.ui.workbench.files import whereabouts

            return whereabouts(self.files, None, width, height)
        if pane := self.view.evidence(width, height):
            return pane
        from paleoannot.ui.workbench.evidence import evidence

        if not ((place := self.place) and (dataset := self.files.peek(place[0]))):
            return Pane()
        column = dataset.by_position.get(place[1])
        if dataset.models and (not column or (column.is_chron and column.name in ("age", "depth"))):
            state = dataset, *dataset.models
            self.later("age model", state, _PEEK_SECONDS, partial(self._read_age_model, dataset, state))
            if self._age_model and self._age_model[0] == state:
                return self._age_model[1](width, height)
        is_read = self.files.compilation.files.get(place[0]) is not None
        pane = evidence(dataset, place[1], self.files.findings_in(place[0]) if is_read else [], width, height)
        return pane._replace(foot=(self.files.label(place[0]), MUTED)) if self.files.is_many else pane

    async def _read_age_model(self, dataset: Dataset, state: object) -> None:
        from paleoannot.ui.workbench.age_model import age_depth_plot, curves_of

        if curves := await asyncio.to_thread(curves_of, dataset):
            title, curve = curves[0]
            self._age_model = (
                state,
                cache(lambda *size: Pane((title, "bold"), age_depth_plot(curve, *size))),
            )

    def _tabs(self, counts: dict[str, int], width: int) -> Content:
        tabs = []
        for tab in TABS:
            count = counts.get(tab) if width > 70 or tab == self.tab else 0
            text = f" {tab} {count:,} " if count and (count > 1 or tab != "Files") else f" {tab} "
            tabs.append((text, CURSOR if tab == self.tab else WARNING if tab == "Changes" and count else ""))
        return line(*tabs) if line(*tabs).cell_length < width - 5 else line(tabs[TABS.index(self.tab)])

    def _title(self, width: int) -> Content:
        places = self.places
        if self.is_loaded and not self.files.is_many:
            places = [*self.files.compilation.files]
        name = ", ".join(path.absolute().name + "/" * (path.suffix.lower() != ".lpd") for path in places[:5])
        steps = self.next_steps() if self.is_loaded else []
        while steps[1:] and joined(steps, "   ").cell_length > width - min(len(name), 22) - 5:
            steps.pop()
        return line(" ", spread((name, "bold"), line("  ", joined(steps, "   ")), width - 2))

    def next_steps(self) -> list[Content]:
        """What is left to do, the most useful first."""
        (sure, left), is_asking = self.files.to_answer(), self.tab == "Questions"
        steps = [self.hint("accept_all", f"take {counted(sure, 'sure answer')}")] if sure else []
        if left and is_asking and not sure:
            steps.append(line(f"{counted(left, 'question')} left"))
        elif left:
            steps.append(self.hint("next_open", f"answer {counted(left, 'question')}"))
        if self.main.workspace.pending:
            key, verb = ("accept", "save") if self.tab == "Changes" else ("save", "review and save")
            steps.insert(0 if self.tab == "Changes" else 2, self.hint(key, verb))
        return steps or [line(("" if self.files.session.stale else "No question is open", GOOD))]

    # Keys.

    def parts(self) -> Sequence[object]:
        if self.filtering.is_open:
            return (self.filtering,)
        return self.view.parts() if self.box else (*self.view.parts(), self)

    def handler(self, action: str) -> Callable[..., Any] | None:
        if not self.is_loaded:
            return None
        if found := super().handler(action):
            return found
        command = ACTIONS.get(action)
        if command and command.run and not self.box and (not command.when or command.when(self)):
            return partial(command.run, self)
        return None

    def hints(self) -> Hints:
        if not self.is_loaded:
            return {}
        return self.filtering.hints() if self.filtering.is_open else self.view.hints()

    async def take_input(self, event: events.Event) -> None:
        if isinstance(event, events.Paste) and self.view.is_asking and not self.box:
            await run(self.handler("search"))
        await super().take_input(event)

    def text_changed(self) -> None:
        (self.filtering if self.filtering.is_open else cast("QuestionsView", self.view).asking).text_changed()

    def can(self, action: str) -> bool:
        if action in ("next_file", "previous_file"):
            return self.files.is_many
        return self.place is not None if action in ("edit", "add") else True

    def do_next_tab(self) -> None:
        self.show_tab(TABS[(TABS.index(self.tab) + 1) % len(TABS)])

    def do_previous_tab(self) -> None:
        self.show_tab(TABS[TABS.index(self.tab) - 1])

    def do_filter(self) -> None:
        self.filtering.open()

    do_search = do_filter

    async def do_close(self) -> None:
        files = self.files
        if self.tab == "Changes":
            self.show_tab(self.tab_before)
        elif selected := self.view.rows.selected or files.selected_columns:
            selected.clear()
        elif files.standard or files.source:
            files.standard, files.source = None, ""
        elif files.selected_files:
            files.selected_files.clear()
            self.show_tab("Files")
        elif files.filter:
            files.set_filter("")
        elif len(self.app.screen_stack) > 2:  # The picker, or the demo's menu.
            await self.app.pop_screen()

    def do_next_open(self) -> None:
        self.show_tab("Questions")
        view = cast("QuestionsView", self.view)
        if view.rows.current and view.rows.current.question.is_sure:
            view.do_next_open()
        elif not view.rows.items and self.files.selected_files:
            self._turn(1, only_open=True)

    def do_next_file(self) -> None:
        self._turn(1)

    def do_previous_file(self) -> None:
        self._turn(-1)

    def _turn(self, step: int, only_open: bool = False) -> None:
        (view := self.view_of("Files")).follow()
        paths = view.rows.items[::step]
        here = next(iter(self.files.selected_files), None)
        later = paths[paths.index(here) + 1 :] if here in paths else paths
        if not (path := next((each for each in later if not only_open or self.files.open_in(each)), None)):
            raise PaleoannotError(
                "No later file has an open question." if only_open else "There is no file beyond."
            )
        self.work_on(path)

    async def do_edit(self) -> None:
        if place := self.place:
            await self.edit(*place)

    async def do_add(self) -> None:
        from paleoannot.ui.importing.opening import add_table

        if not (self.place and self.place[1]):
            await add_table(self.main, self.path)
            return
        question = self.files.session.add_interpretation(*self.place)
        await self.background.caught_up() if not self.files.is_many else None
        self.show_tab("Columns")
        cast(Any, self.view).open(question)

    async def do_mend(self) -> None:
        if not self.files.is_many:
            await self.background.caught_up()
        view = self._views.get("Findings") or import_module("paleoannot.ui.workbench.findings").FindingsView(
            self
        )
        await cast(Any, view).make(((path, each.fix) for path, each in self.files.findings()), "Mended")

    def do_undo(self) -> None:
        self._retrace("Undid", self.files.session.undo(), "Nothing to undo.")

    def do_redo(self) -> None:
        self._retrace("Redid", self.files.session.redo(), "Nothing to redo.")

    def _retrace(self, verb: str, step: Step | None, otherwise: str) -> None:
        self.say(f"{verb} {step.label}" if step else otherwise)
        if step and self.tab == "Questions" and hasattr(step.place, "key"):
            cast("QuestionsView", self.view).go_to(step.place)

    async def do_save(self, then: Then | None = None) -> None:
        if not self.main.workspace.pending:
            raise PaleoannotError("Nothing to save.")
        self.show_tab("Changes")
        cast("ChangesView", self.view).then = then


def _framed(pane: Pane, width: int, height: int, is_active: bool = False) -> Lines:
    return framed(pane.lines, width, height, pane.title, pane.corner, (pane.foot, ""), is_active)
