"""The Questions tab: what the files cannot tell, one question at a time."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Member
from paleoannot.questions.grouping import Question
from paleoannot.schema.address import Address
from paleoannot.text import counted
from paleoannot.ui.content import (
    ACCENT,
    BLANK,
    GOOD,
    MUTED,
    Lines,
    Part,
    abridged,
    fit,
    joined,
    line,
    spread,
    wrapped,
)
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.asking import Asking, member_row
from paleoannot.ui.workbench.view import Pane, Place, View

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

_ORDERS = {
    "columns": "column by column",
    "importance": "what matters most for reuse",
    "size": "the biggest groups",
}


class Row(NamedTuple):
    question: Question
    member: Member | None = None


class QuestionsView(View[Row]):
    introduction = (
        "Each row is one question, for one column or for many that are alike. A number takes that option. "
        "Enter takes an option only if it is sure or you have highlighted it; otherwise it moves on, so it "
        "is safe to hold. Nothing is written until you save.\n\n"
        "Open a group to look at each of its columns, or to answer for some of them. Select several "
        "questions about one field to answer them at once."
    )
    needs_summaries = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.session, self.asking = self.files.session, Asking(bench, self._answered)
        self._asked_for: object = None

    def key(self, row: Row) -> Hashable:
        return (row.question.key, row.member.path, row.member.cell.column) if row.member else row.question.key

    def state(self) -> object:
        return self.session.questions, self.files.words

    def list_rows(self) -> list[Row]:
        rows = []
        for question in self.session.questions:
            if not self.files.words or self.files.is_about(_words_of(question)):
                rows.append(Row(question))
                if question.key in self.unfolded:
                    rows += [Row(question, member) for member in question.members]
        return rows

    def follow(self) -> None:
        super().follow()
        if (chosen := self.rows.chosen) != self._asked_for:
            self._asked_for, questions = chosen, {row.question.key: row.question for row in chosen}
            if not chosen or len({(each.field, each.item) for each in questions.values()}) > 1:
                self.asking.show(None)
            elif len(questions) == 1:
                self.asking.show(chosen[0].question, self._members(chosen))
            else:
                first = chosen[0].question
                self.asking.show_field(first.field, self.chosen_places, first.item)

    @staticmethod
    def _members(rows: Sequence[Row]) -> Sequence[Member]:
        """Of one question."""
        members = [row.member for row in rows if row.member]
        return members if len(members) == len(rows) else rows[0].question.members

    def places_of(self, row: Row) -> list[Place]:
        return [(each.path, each.cell.column) for each in self._members([row])]

    @property
    def is_asking(self) -> bool:
        return True

    def parts(self) -> Sequence[object]:
        return (self.asking,) if self.asking.search else (_Several(self), self.asking, self, self.rows)

    def hints(self) -> Hints:
        row = self.rows.current
        group = {"unfold": "close group" if row.member else ""} if row and row.question.members[1:] else {}
        more = {"undo": "", "save": "", **group, "select": "", "edit": "", "evidence": "", "ask": ""}
        return self.asking.hints() | ({} if self.asking.search else more)

    def nothing(self) -> Part:
        if self.session.stale:
            return "Ranking the options…"
        return ("No question is open" + " in this selection" * self.files.is_narrowed + ".", GOOD)

    def row(self, index: int, width: int) -> Content:
        question, member = self.rows.items[index]
        if member:
            return line("    ", member_row(self.bench, member, width - 4))
        count = f"{question.count:,} × " * (question.count > 1)
        count, room = count.rjust(8 * self.files.is_many), min((width - 15) // 2, 64)
        near = (each.question.about for each in self.rows.around(index))
        about = abridged(question.about, room - len(count) - 1, near)
        start = fit(line((count, MUTED), (about, ACCENT * (index == self.rows.cursor))), room)
        first, written = question.first, question.text * (question.text not in question.about)
        if question.kind in ("interpreted", "clash"):
            return line(start, question.title)
        if first and question.is_sure:
            outcome = line(written, (" → " * bool(written), MUTED), (first.label, GOOD))
        else:
            guess = f"perhaps {first.label}" if first and first.probability else ""
            outcome = joined((written, (guess, MUTED)), ("; ", MUTED))
        row = line(start, fit((_address(question).label, MUTED), 14), " ", outcome)
        return spread(row, (" sure " * question.is_sure, GOOD), min(width, 140))

    def position(self) -> Content:
        keys = f"{self.bench.key_for('previous_column')} {self.bench.key_for('next_column')} "
        return line((keys * bool(self.rows.items), ACCENT), self.rows.position())

    @property
    def is_lit(self) -> bool:
        """The highlight is among the options."""
        return False

    def detail(self, width: int, height: int) -> Pane:
        if self.rows.items and not self.asking.question:
            text = "The selected questions are about different fields, so no one answer serves them."
            keys = [
                self.bench.hint("keep", "leaves them all as they are"),
                self.bench.hint("ask", "asks the authors"),
            ]
            return Pane(
                (counted(len(self.rows.ticked), "question"), "bold"), [*wrapped(text, width), BLANK, *keys]
            )
        if self.rows.items:
            return self.asking.pane(width, height, True)
        return Pane() if self.session.stale else Pane(("What next", "bold"), self._what_next())

    def _what_next(self) -> Lines:
        bench = self.bench
        steps = {
            "save": "review the changes, and save" * bool(bench.main.workspace.pending),
            "close": "look beyond this selection" * bool(self.files.is_narrowed or self.files.source),
            "next_tab": "see what the checks found",
            "checklist": "see what a standard still wants",
            "edit": "edit any other field" * bool(bench.place),
            "command_palette": "deposit, export or report",
        }
        return [bench.hint(action, words) for action, words in steps.items() if words]

    def go_to(self, question: Question | None) -> None:
        self.files.follow()
        self.follow()
        if question:
            self.rows.find(question.key)

    def _answered(self, question: Question, step: Step | None) -> None:
        if step is None:
            self.do_next_column()
            return
        self.rows.selected.clear()
        is_partly = question.key in self.unfolded and self.session.find(question)
        self.go_to(None if is_partly or self.files.words else self.session.after(question))

    def can(self, action: str) -> bool:
        return bool(self.rows.items)

    def do_next_column(self) -> None:
        if self.rows.cursor + 1 == len(self.rows.items):
            self.bench.say(
                f"That was the last question. {self.bench.key_for('first')} goes back to the first."
            )
        self.rows.do_down()

    def do_previous_column(self) -> None:
        self.rows.do_up()

    def do_next_open(self) -> None:
        """The next that is not sure."""
        rows, cursor = self.rows.items, self.rows.cursor
        later = (n % len(rows) for n in range(cursor + 1, cursor + len(rows) + 1))
        self.rows.go(next((n for n in later if not (rows[n].member or rows[n].question.is_sure)), cursor))

    def do_unfold(self) -> None:
        if (row := self.rows.current) and row.question.members[1:]:
            self.toggle(row.question.key)

    def do_order(self) -> None:
        orders = [*_ORDERS]
        self.session.order = orders[(orders.index(self.session.order) + 1) % len(orders)]
        self.follow()
        self.rows.go(0)
        self.bench.say(f"First: {_ORDERS[self.session.order]}.")

    def ask_authors(self, words: str) -> None:
        for key in dict.fromkeys(row.question.key for row in self.rows.chosen):
            rows = [row for row in self.rows.chosen if row.question.key == key]
            self.session.ask_authors(rows[0].question, words, self._members(rows))
        self.rows.selected.clear()


class _Several:
    """What is done to a selection of whole questions, whatever their fields."""

    def __init__(self, view: QuestionsView) -> None:
        self._view = view

    def can(self, action: str) -> bool:
        return bool(self._view.rows.selected) and not self._view.asking.question

    def do_keep(self) -> None:
        view = self._view
        if any(row.member for row in view.rows.ticked):
            raise PaleoannotError("Select whole questions, or the columns of only one.")
        view.bench.report(view.session.leave([row.question for row in view.rows.ticked]))
        view.rows.selected.clear()


def _address(question: Question) -> Address:
    return Address(question.members[0].cell.column, question.field, question.item)


def _words_of(question: Question) -> str:
    state = "written" if question.text else "missing"
    return f"{question.about} {question.field} {_address(question).label} {question.text} {state}"
