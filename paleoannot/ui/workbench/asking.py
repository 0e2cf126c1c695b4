"""A question with its ranked options, and the keys that answer it. Questions and Columns both show one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.content import Content

from paleoannot import names
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Choice, Member
from paleoannot.questions.grouping import Question
from paleoannot.questions.options import CLEAR, KEEP, NONE_APPLIES, NOT_KNOWN, Offer
from paleoannot.schema.address import Address
from paleoannot.text import counted
from paleoannot.ui.content import (
    ACCENT,
    BLANK,
    GOOD,
    INK,
    MUTED,
    WARNING,
    Lines,
    abridged,
    bar,
    fit,
    highlighted,
    joined,
    line,
    padded,
    percent,
    rule,
    spread,
    wrapped,
)
from paleoannot.ui.dialogs import Entry, Menu, Picker
from paleoannot.ui.screen import Hints
from paleoannot.ui.textbox import TextBox
from paleoannot.ui.workbench.evidence import facts
from paleoannot.ui.workbench.view import Pane, Place
from paleoannot.vocabulary import load_vocabulary

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

_BAR_WIDTH = 6
_SAMPLE = 6
_PAUSE_SECONDS = 0.03
_WHILE_SEARCHING = ("accept", "up", "down", "close")


class Asking:
    def __init__(self, bench: Workbench, then: Callable[[Question, Step | None], object]) -> None:
        """`then` is told of each answer, and of a question that was passed over with no step."""
        self._bench, self._session, self._then = bench, bench.files.session, then
        self.question: Question | None = None
        self.members: Sequence[Member] = ()  # Those that the answer is for.
        self.search: TextBox | None = None
        self._offer: Offer | None = None  # Until it is needed.
        self._moved_to: int | None = None
        self._turn = 0  # Rises whenever the options must be found again.
        self._places: Sequence[Place] = ()  # All that the answer is for, if the question holds only some.

    def show(self, question: Question | None, members: Sequence[Member] = ()) -> None:
        is_same = question and self.question and question.key == self.question.key
        is_kept = question is self.question or (is_same and (self.search or self._moved_to is not None))
        self.question, self.members = question, members or (question.members if question else ())
        self._places = ()
        if not is_kept:  # Files that are read meanwhile must not disturb a choice.
            self.do_close()

    def show_field(self, field: str, places: Sequence[Place], item: int) -> None:
        """Of any columns. A few stand for many until they are answered, so that looking reads few files."""
        self.show(self._session.question_about(field, places[:_SAMPLE], item))
        self._places = places if places[_SAMPLE:] else ()

    async def _whole(self) -> Question | None:
        if self.question and self._places:
            await self._bench.announce(f"Reading {len(self._places):,} columns")
            self.show(self._session.question_about(self.question.field, self._places, self.question.item))
        return self.question

    @property
    def offer(self) -> Offer:
        if self._offer is None:
            typed, question = self.search.value if self.search else "", self.question
            self._offer = Offer()  # If the file cannot be read, that is said once.
            if question:
                self._offer = (
                    self._session.search(question, typed) if typed else self._session.offer(question)
                )
        return self._offer

    @property
    def cursor(self) -> int | None:
        """Nothing is highlighted unless it is sure, or a person has put the highlight there."""
        if self._moved_to is not None:
            return self._moved_to
        return 0 if self.offer.options and self.offer.sure else None

    def text_changed(self) -> None:
        self._offer = self._moved_to = None
        self._turn += 1

    def hints(self) -> Hints:
        if self.search:
            return {"accept": "take", "down": "another", "close": "stop searching"}
        is_taken = self.cursor is not None if self._offer else self.question and self.question.is_sure
        if self._offer and not self._offer.options:
            return {"accept": "type the answer", "next_column": "skip"}
        return {"accept": "take" if is_taken else "skip", "pick": ""}

    def can(self, action: str) -> bool:
        if self.search:
            return action in _WHILE_SEARCHING
        if action == "search" and self.question and self.question.leader.cell.is_closed_choice:
            return False
        if action == "select":
            return bool(self.question and self.question.kind == "interpreted")
        return self.question is not None and action != "close"

    def do_up(self) -> None:
        self._moved_to = max((self.cursor or 0) - 1, 0) if self.offer.options else None

    def do_down(self) -> None:
        below = 0 if self.cursor is None else self.cursor + 1
        self._moved_to = min(below, len(self.offer.options) - 1) if self.offer.options else None

    def do_search(self) -> None:
        self.search = self._bench.box = TextBox(placeholder="a term, a synonym or your own words")

    def do_close(self) -> None:
        if self.search and self._bench.box is self.search:
            self._bench.box = None
        self.search = None
        self.text_changed()

    async def do_accept(self) -> None:
        if self.cursor is not None:
            await self.answer(self.offer.options[self.cursor])
        elif not (self.search or self.offer.options):
            self.do_search()
        elif self.question:
            self.do_close()
            self._then(self.question, None)

    async def do_pick(self, number: int) -> None:
        if number <= len(self.offer.options):
            await self.answer(self.offer.options[number - 1])

    async def do_none_applies(self) -> None:
        await self.answer(NONE_APPLIES)

    async def do_not_known(self) -> None:
        await self.answer(NOT_KNOWN)

    async def do_keep(self) -> None:
        await self.answer(KEEP)

    async def do_clear(self) -> None:
        await self.answer(CLEAR)

    async def do_remove(self) -> None:
        if not ((question := await self._whole()) and question.field in names.INTERPRETATION_FIELDS):
            raise PaleoannotError("Go to a field of the interpretation. The commands remove a column.")
        self._done(question, self._session.remove_interpretation(question))

    async def do_select(self) -> None:
        """Say which columns are interpreted, one by one."""
        if question := self.question:
            await self._bench.app.push_screen(
                Picker(
                    question.title,
                    question.members,
                    partial(member_row, self._bench),
                    lambda chosen: self._done(question, self._session.tick(question, chosen)),
                    selected=(),
                    note="Select those that record something of the past. The rest have no interpretation.",
                    verb="interpret",
                )
            )

    async def answer(self, option: Choice) -> None:
        """A rename with a consequence is made only for the columns that the user then selects."""
        if not (question := await self._whole()):
            return
        members = self.members
        warnings = self._session.warnings(question, option, members)

        def make(warned: Sequence[Member] = ()) -> None:
            chosen = [each for each in members if each not in warnings or each in warned]
            if not chosen:
                raise PaleoannotError("No column was renamed.")
            some = None if len(chosen) == len(question.members) else chosen
            self._done(question, self._session.answer(question, option, some, warned))

        if not warnings:
            make()
        elif len(members) == 1:
            entries = Entry("Go back", None), Entry(f"Rename it {option.label}", partial(make, members))
            await self._bench.app.push_screen(Menu("Before you rename it", [*warnings.values()], *entries))
        else:
            safe = len(members) - len(warnings)
            note = f"These keep their names unless you select them. {counted(safe, 'other')} will be renamed."
            row, heading = partial(member_row, self._bench), "Renames that change what other programs find"
            await self._bench.app.push_screen(
                Picker(heading, [*warnings], row, make, (), note, lambda each: warnings[each], "rename")
            )

    def _done(self, question: Question, step: Step) -> None:
        self.do_close()
        self._bench.report(step)
        self._then(question, step)

    def pane(self, width: int, height: int, is_active: bool) -> Pane:
        if not (question := self.question):
            return Pane()
        if self._offer is None and self._bench.files.is_many and not self.search:
            # Running down the list opens no file on the way.
            self._bench.later("offer", (question, self._turn), _PAUSE_SECONDS, self._rank)
            return Pane((question.title, "bold"), [self._subject(question, width)])
        gap = [BLANK] * (height > len(self.offer.options) + 6)
        top = (
            [line(("/ ", ACCENT), self.search.line(width - 2))]
            if self.search
            else [self._subject(question, width)]
        )
        rows = self._options(width, max(height - 2, 1), is_active)
        said = wrapped(self._meaning(question), width, min(max(height - len(rows) - 1 - 2 * len(gap), 1), 3))
        lines = [*top, *gap, *rows, *gap, *said]
        if (room := height - len(lines)) > 5:
            lines = [*padded(lines, len(lines) + 3 - len(said)), *self._context(question, width, room - 3)]
        keys = (
            ["none_applies", "not_known", "keep"]
            if not question.leader.cell.address.definition.required
            else ["keep"]
        )
        keys = [key for key in keys if key != "keep" or question.text]
        keys = ["select"] if question.kind == "interpreted" else [*keys, "search"]
        keys = [] if question.leader.cell.is_closed_choice else keys
        labels = {"keep": "keep", "search": "type", "select": "choose column by column"}
        foot = joined((self._bench.hint(key, labels.get(key, "")) for key in keys), "  ")
        return Pane((question.title, "bold"), lines, foot="" if self.search else foot)

    async def _rank(self) -> Offer:
        return self.offer

    def _subject(self, question: Question, width: int) -> Content:
        paths = [path for path, _ in self._places or self.members]
        files, count = {*paths}, len(paths)
        reach = f"{count:,} columns" * (count > 1) + f" in {len(files):,} files" * (len(files) > 1)
        written = line((", written ", MUTED), question.text) if question.text not in question.about else ""
        return spread(line((question.about, ACCENT), written), (reach, WARNING), width)

    def _options(self, width: int, height: int, is_active: bool) -> Lines:
        """A long label takes more lines if there is room, since its end may tell it from the next."""
        options, is_sure = self.offer.options, self.offer.sure and not self.search
        labels = [option.label for option in options]
        longest = max(map(cell_len, labels), default=0)
        odds = 5 * any(option.probability for option in options)
        bars = (_BAR_WIDTH + 1) * bool(odds and longest + odds + _BAR_WIDTH + 9 <= width)
        room = max(min(longest, width - 3 - odds - bars - 5 * is_sure), 4)
        rows, first = [], 0
        for index, option in enumerate(options):
            is_here, share = index == self.cursor and is_active, option.probability
            most = max(min(height // len(options), 5), 1)
            start, *rest = wrapped(abridged(option.label, most * (room - 3) + 3, labels), room, most) or [
                BLANK
            ]
            row = line(
                ("▸" if is_here else " ", ACCENT),
                ("" if self.search else f"{(index + 1) % 10}" if index < 10 else " ", ACCENT),
                " ",
                fit(start, room),
                (f" {bar(share or 0, _BAR_WIDTH)}" * bool(bars), INK),
                (f" {percent(share)}" if share else " " * odds, MUTED * (index > 0)),
                (" sure" * (is_sure and not index), f"bold {GOOD}"),
            )
            if option.note and (option.warns or row.cell_length + len(option.note) < width):
                row = line(row, (f" {option.note}", WARNING if option.warns else MUTED))
            own = [row, *(line("     ", each) for each in rest)]
            rows += [highlighted(each, width) for each in own] if is_here else own
            first = max(len(rows) - height, 0) if is_here else first
        return rows[first : first + height]

    def _meaning(self, question: Question) -> Content:
        """Of the highlighted option, or else why none is sure."""
        offer, vocabulary = self.offer, load_vocabulary()
        if self.cursor is None:
            if offer.blocker:
                return line((f"Not sure: {offer.blocker}", WARNING))
            advice = (
                "Press a number to choose." if offer.options else "Press enter, and then type the answer."
            )
            need = question.leader.cell.need.removesuffix(
                "."
            )  # A standard's is a sentence; a merge's is not.
            return joined([(need, MUTED), (advice * (not self.search), MUTED)], ". ")
        option, gloss, past = offer.options[self.cursor], "", ""
        if question.field in vocabulary.fields and vocabulary.is_term(question.field, option.value):
            described = vocabulary.describe(question.field, option.value)
            gloss, past = (
                described.gloss.rstrip("."),
                f"PaST: {described.past_name}" * bool(described.past_id),
            )
        why = option.note or ("" if self.cursor else offer.blocker or offer.reason)
        parts = (why, gloss, past) if option.warns else (gloss, why, past)
        return joined((part, WARNING if option.warns else MUTED) for part in parts)

    def _context(self, question: Question, width: int, height: int) -> Lines:
        """A group's members, or all that one column says so far."""
        if self.members[1:]:
            shown = self.members[:: max(len(self.members) // height, 1)][:height]
            return [
                rule(width, ("The answer is for", MUTED)),
                *(member_row(self._bench, m, width) for m in shown),
            ]
        dataset = self._bench.files.peek(self.members[0].path)
        if not (column := dataset.by_position.get(self.members[0].cell.column) if dataset else None):
            return []
        addresses = [
            Address(column.id, field, question.item * ("." in field)) for field in names.ASKED_FIELDS
        ]
        told = ((each.label, column.answer(each.field, each.item)) for each in addresses)
        return [rule(width, ("The column so far", MUTED)), *facts(told, width, 1, 16)]


def member_row(bench: Workbench, member: Member, width: int) -> Content:
    files, cell = bench.files, member.cell
    room = min(width * 3 // 10, 36)
    place = fit((abridged(files.label(member.path), room - 1), MUTED), room) if files.is_many else ""
    values = fit((cell.values.range if cell.column else "", MUTED), 18)
    return line(place, fit(cell.label, room), " ", values, (cell.remarks, "italic"))
