"""Asking and answering, for one file or thousands. It knows no terminal."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from paleoannot import names
from paleoannot.columns.roles import applicable_fields, is_stated
from paleoannot.editing.draft import Saved
from paleoannot.editing.edits import Edit, Kind, make_edit
from paleoannot.editing.setting import edits_to_set
from paleoannot.editing.workspace import Step, Workspace
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.questions import authors, copying, jobs, options
from paleoannot.questions.asking import every_field, target_at
from paleoannot.questions.cells import Cell, Choice, Member
from paleoannot.questions.decide import Decider
from paleoannot.questions.decisions import ASK, LEAVE, Decision, Rules, now
from paleoannot.questions.following import Surveys
from paleoannot.questions.grouping import Key, Question
from paleoannot.questions.jobs import Need
from paleoannot.questions.log import Change, EarlierDecisions, Log, adding, read_named_log, without
from paleoannot.questions.offering import (
    ALL,
    LIKELY_ONES,
    choices_for,
    likely_interpreted,
    offer_of,
    own_offer,
)
from paleoannot.questions.options import CHAIN_FIELDS, KEEP, NONE_APPLIES, Offer
from paleoannot.questions.queue import ORDERS, Limit, default_order
from paleoannot.questions.recording import Answer, answer_of, by_hand, decisions_for, setting_aside
from paleoannot.questions.replay import replayed_edits
from paleoannot.questions.sure import Plan, SureGroup, edits_of
from paleoannot.schema.address import Address
from paleoannot.text import counted
from paleoannot.workers import for_each_file

__all__ = ["Need", "Session"]

Place = tuple[Path, str]  # A column's position, or nothing for the data set.
Result = TypeVar("Result")


class _LoggedStep(Step):
    """One that brings its own lines for the log."""


class Session(Surveys):
    def __init__(
        self,
        workspace: Workspace,
        places: Sequence[Path],
        models: Path | None = None,
        decider: Decider | None = None,
    ) -> None:
        """`places` are the folders and files that the user named."""
        super().__init__(workspace, models, decider)
        self.log = Log.of(places, lambda message: workspace.warn(message))
        self.order = default_order(places)
        self._answers: dict[int, Sequence[Answer]] = {}  # Of the steps that stand.
        self._plan: tuple[int, Plan] | None = None
        workspace.before_step.append(self._log_by_hand)
        workspace.stores[EarlierDecisions.NAME] = EarlierDecisions(self.load_log)

    # What is open.

    @property
    def questions(self) -> list[Question]:
        self.catch_up()
        return self.queue.questions(self.order)

    @property
    def sure_count(self) -> int:
        """How many fields are sure now. Taking them can make more so."""
        return sum(question.count for question in self.questions if question.is_sure)

    def limit(
        self, paths: Container[Path] | None = None, columns: Container[Place] | None = None, source: str = ""
    ) -> None:
        if (limit := Limit(paths, columns, source)) != self.queue.limit:
            self.queue.limit_to(limit)
            self.revision += 1

    def cells(self, path: Path) -> list[Cell]:
        self.catch_up()
        return self.queue.cells(path)

    def find(self, question: Question) -> Question | None:
        """The question as it now is, if it is still open."""
        return next((each for each in self.questions if each.key == question.key), None)

    def after(self, question: Question) -> Question | None:
        """What to show next. It wraps round."""
        questions, place = self.questions, ORDERS[self.order]
        start = bisect_left(questions, place(question), key=place)
        if self.order == "columns":  # An answer can open a question that comes earlier in its column.
            own = question.place[:2]
            start = min(start, bisect_left(questions, own, key=place)) if not self.find(question) else start
        rest = (each for each in (*questions[start:], *questions[:start]) if each.key != question.key)
        return next(rest, questions[0] if questions else None)

    def question_about(self, field: str, places: Iterable[Place], item: int = 0) -> Question:
        """For any columns, whether or not the field is open."""
        wanted = defaultdict(list)
        for path, column in places:
            wanted[path].append(Address(column, field, item))
        here = [path for path in wanted if self.workspace.is_open(path) or len(wanted) == 1]
        found = {path: jobs.cells_in(self.workspace.draft(path).dataset, wanted[path]) for path in here}
        found |= self._each(
            jobs.cells_in_file, {path: (wanted[path],) for path in wanted if path not in found}
        )
        key = Key("value" if field in CHAIN_FIELDS else "supplied", field, tuple(map(tuple, wanted.values())))
        return Question(key, {path: found[path] for path in wanted}, is_by_hand=True)

    def fields_of(self, path: Path, column: str) -> list[Address]:
        target = target_at(self.workspace.draft(path).dataset, column)
        return every_field(target) if isinstance(target, Column) else [Address("", names.ARCHIVE)]

    def offer(self, question: Question) -> Offer:
        if own := own_offer(question):
            return own
        path, cell = question.leader
        offer = offer_of(question, options.offer_for(self._target(question.leader), cell, self.decider))
        return offer._replace(sure=False) if cell.address in self.queue.declined.get(path, ()) else offer

    def search(self, question: Question, text: str) -> Offer:
        return options.search(self._target(question.leader), question.leader.cell, text)

    def warnings(
        self, question: Question, choice: Choice, members: Iterable[Member] | None = None
    ) -> dict[Member, str]:
        """What a person should know before these columns are renamed."""
        renames: dict[Path, dict[Member, Edit]] = defaultdict(dict)
        for member, own in choices_for(question, choice, members) if question.field == names.NAME else ():
            if (
                (edits := member.cell.edits(own))
                and edits[0].kind != "kept"
                and member.cell.sure != "respelling"
            ):
                renames[member.path][member] = edits[0]
        found = self._each(jobs.blocked_in_file, {path: ([*own.values()],) for path, own in renames.items()})
        blocked = (
            (member, found[path].get(member.cell.column)) for path in renames for member in renames[path]
        )
        return {member: words for member, words in blocked if words}

    # Answers. Each is one step of undo, and raises PaleoannotError if it would harm an open file.

    def answer(
        self,
        question: Question,
        choice: Choice,
        members: Iterable[Member] | None = None,
        warned: Iterable[Member] = (),
    ) -> Step:
        """For all of its members, or for some. `warned` are those renamed though a person was warned."""
        if question.kind == "interpreted" and choice.value in (ALL, LIKELY_ONES):
            return self.tick(
                question, question.members if choice.value == ALL else likely_interpreted(question)
            )
        if question.leader.cell.is_closed_choice:
            return self._choose(question, choice)
        edits: dict[Path, list[Edit]] = defaultdict(list)
        answers, taught = [], list[tuple[Member, Choice]]()
        for member, own in choices_for(question, choice, members):
            path, cell = member
            is_sure = cell.first is not None and own[0] == cell.first[0] and own.chain == cell.first.chain
            kind: Kind = cell.sure if cell.sure and is_sure else "choice"
            for part, single in cell.parts(own):
                edits[path] += self._edits(Member(path, part), single, kind, question.is_by_hand)
                if part.field in CHAIN_FIELDS and not part.given:
                    answers.append(answer_of(part, single, kind))
                    if kind == "choice" and member == (taught[0][0] if taught else member):
                        taught.append((member, single._replace(label=part.field)))
        if not any(edits.values()) and not question.is_by_hand:
            raise PaleoannotError("That would change nothing: the field is empty.")
        label = f"{question.leader.cell.address.label}: {choice.label or choice.value}"
        step = (Step if question.is_by_hand else _LoggedStep)(
            label, {p: e for p, e in edits.items() if e}, question
        )
        self._teach_with(step, taught)
        if not question.is_by_hand:
            chosen = {(cell.id, cell.item) for cell, _ in answers}
            left_open = [cell for _, cell in question.members if (cell.id, cell.item) not in chosen]
            self._log_with(step, answers, left_open, frozenset(cell.id for _, cell in warned))
        return self._do(step)

    def _choose(self, question: Question, choice: Choice) -> Step:
        """An option that brings its own edits. It holds for no other file, so it is not logged."""
        path, cell = question.leader
        if choice.value == KEEP.value:
            choice = next((each for each in cell.given if each.edits == ()), choice)
        if choice.edits is None:
            raise PaleoannotError("Choose one of its options.")
        edits = {path: [*choice.edits]} if choice.edits else {}
        close = partial(self.close, question.members)
        label = f"{cell.address.label}: {choice.label}"
        return self._do(_LoggedStep(label, edits, question, close, partial(close, False)))

    def tick(self, question: Question, members: Iterable[Member]) -> Step:
        """These columns are interpreted, and the question's others are not."""
        ticked = {(path, cell.column) for path, cell in members}
        others = [each for each in question.members if (each.path, each.cell.column) not in ticked]
        edits: dict[Path, list[Edit]] = defaultdict(list)
        for path, cell in others:
            edits[path] += cell.edits(NONE_APPLIES)

        def mark(is_interpreted: bool) -> None:
            for path, column in ticked:
                (
                    self.queue.interpreted[path].add
                    if is_interpreted
                    else self.queue.interpreted[path].discard
                )(column)
            self.queue.touch(question.cells)
            self.revision += 1

        label = f"{counted(len(ticked), 'column')} interpreted, and {len(others):,} not"
        step = _LoggedStep(label, dict(edits), question, lambda: mark(True), lambda: mark(False))
        left_open = [cell for path, cell in question.members if (path, cell.column) in ticked]
        self._log_with(step, [answer_of(cell, NONE_APPLIES) for _, cell in others], left_open)
        return self._do(step)

    def leave(self, questions: Sequence[Question]) -> Step:
        """They are not asked again. A text is kept as it is written, and an empty field stays empty."""
        edits: dict[Path, list[Edit]] = defaultdict(list)
        answers = []
        if any(question.leader.cell.is_closed_choice for question in questions):
            raise PaleoannotError("Each side of a conflict is an answer, so choose one for each.")
        for path, cell in (member for question in questions for member in question.members):
            if cell.text:
                edits[path] += cell.edits(KEEP)
            answers += (
                [answer_of(cell, KEEP)] if cell.text else [setting_aside(c, LEAVE) for c in _whole(cell)]
            )
        step = _LoggedStep(f"{counted(len(questions), 'question')} left", dict(edits), questions[0])
        self._log_with(step, answers)
        return self._do(step)

    def ask_authors(
        self, question: Question, words: str = "", members: Iterable[Member] | None = None
    ) -> Step:
        chosen = question.members if members is None else [*members]
        answers = [setting_aside(each, ASK, words) for _, cell in chosen for each in _whole(cell)]
        step = _LoggedStep("a question for the authors", {}, question)
        self._log_with(
            step, answers, [member.cell for member in question.members if members and member not in chosen]
        )
        return self._do(step)

    def add_interpretation(self, path: Path, column: str) -> Question:
        target = target_at(self.workspace.draft(path).dataset, column)
        if not isinstance(target, Column) or names.VARIABLE not in applicable_fields(target):
            raise PaleoannotError("Only a measured or inferred quantity has interpretations.")
        count = len(target.interpretations)
        free = next((item for item in range(count) if not is_stated(target, item)), count)
        return self.question_about(names.VARIABLE, [(path, column)], free)

    def remove_interpretation(self, question: Question) -> Step:
        edits: dict[Path, list[Edit]] = defaultdict(list)
        for member in question.members if question.field in names.INTERPRETATION_FIELDS else ():
            if isinstance(column := self._target(member), Column) and member.cell.item < len(
                column.interpretations
            ):
                edits[member.path].append(make_edit(column, names.INTERPRETATION, "", member.cell.item))
        if not edits:
            raise PaleoannotError("There is no interpretation here to remove.")
        return self._do(Step(f"interpretation {question.item + 1}: removed", dict(edits), question))

    def copies(self, source: Place, targets: Iterable[Place] | None = None) -> list[copying.Copy]:
        """What giving one column's answers to others would do. By default, to all that have its header."""
        example = copying.example_of(self.workspace.draft(source[0]).dataset.column(source[1]))
        wanted: dict[Path, set[str]] = defaultdict(set)
        for path, column in targets or ():
            wanted[path].add(column)
        paths = self.paths if targets is None else wanted
        found = self._each(
            copying.copies_in, {path: (example, wanted.get(path)) for path in paths}, strict=False
        )
        return [copy for copies in found.values() for copy in copies]

    def copy(self, copies: Sequence[copying.Copy]) -> Step:
        edits: dict[Path, list[Edit]] = defaultdict(list)
        for copy in filter(lambda copy: copy.edits, copies):
            edits[copy.path] += copy.edits
        return self._do(Step(f"answers copied to {counted(len(copies), 'column')}", dict(edits)))

    def sure(self) -> list[SureGroup]:
        """All that is sure within the limit, and all that then becomes so."""
        return self._planned().groups()

    def take_sure(self, groups: Collection[SureGroup] | None = None) -> Step | None:
        """Take those groups, or all. The others are no longer preselected."""
        plan = self._planned()
        wanted = {(path, cell.address) for group in groups or () for path, cell in group.members}
        listed = ((path, each.cell.address) for path, taken in plan.taken().items() for each in taken)
        declined = set() if groups is None else {*listed} - wanted
        for path, address in declined:
            self.queue.declined[path].add(address)
        self.queue.touch(path for path, _ in declined)
        self.revision += 1
        if not (found := plan.taken()):
            return None
        edits, answers, left_open = {}, [], list[Cell]()
        for path, taken in found.items():
            edits[path] = edits_of(taken)
            if after := plan.after(path, taken):
                self.expect(path, (*self.edits_of(path), *edits[path]), after)
            for cell, _ in taken:
                assert cell.first
                answers += [answer_of(*part, cell.sure or "choice") for part in cell.parts(cell.first)]
        for path, survey in self.queue.surveys.items():
            left_open += (cell for cell in survey.cells if not cell.sure or (path, cell.address) in declined)
        step = _LoggedStep(counted(sum(map(len, found.values())), "sure answer"), edits)
        self._log_with(step, answers, left_open)
        return self._do(step)

    def undo(self) -> Step | None:
        return self.workspace.undo()

    def redo(self) -> Step | None:
        return self.workspace.redo()

    def save(
        self, paths: Iterable[Path] | None = None, target: Path | None = None
    ) -> dict[Path, Saved | PaleoannotError]:
        """A file that fails keeps its changes."""
        outcomes: dict[Path, Saved | PaleoannotError] = {}
        for path in [*(self.workspace.pending if paths is None else paths)]:
            try:
                outcomes[path] = self.workspace.save(path, target)
            except PaleoannotError as error:
                outcomes[path] = error
        return outcomes

    # Others' questions.

    def supply_needs(self, source: str, needs: Mapping[Path, Sequence[Need]]) -> None:
        self.supply(source, self._each(jobs.needs_as_cells, {path: (own,) for path, own in needs.items()}))

    def supply_standard(self, standard: str) -> str:
        """Ask what stands between the files and a standard. Returns the source to `limit` to."""
        self.supply(
            standard, self._each(jobs.needs_in_file, dict.fromkeys(self.paths, (standard,)), strict=False)
        )
        return standard

    # The log.

    def load_log(self) -> None:
        """Raises PaleoannotError if the log can be neither read nor set aside."""
        self.log.load()
        self.queue.follow(self.log.decisions)

    def forget(self, decision: Decision) -> Step:
        index = self.log.decisions.index(decision)
        step = Step("a decision forgotten", {}, on_do=lambda: self._change_log(without([decision])))
        step.on_undo = lambda: self._change_log(lambda logged: [*logged[:index], decision, *logged[index:]])
        return self._do(step)

    def reword(self, decision: Decision, words: str) -> Step:
        """Give a question for the authors the curator's own words."""

        def swap(old: Decision, new: Decision) -> None:
            self._change_log(lambda logged: [new if each == old else each for each in logged])

        new = replace(decision, words=words)
        return self._do(
            Step(
                "the wording of a question",
                {},
                None,
                lambda: swap(decision, new),
                lambda: swap(new, decision),
            )
        )

    def replay(self, log: Path) -> tuple[Step | None, list[str]]:
        """Make another log's decisions here, and log them as the latest. Also returns what was held back."""
        decisions, known, date = read_named_log(log), {*self.log.decisions}, now()
        found = self._each(replayed_edits, dict.fromkeys(self.paths, (Rules(decisions),)), strict=False)
        held_back = [f"{path.name}: {reason}" for path, (_, reasons) in found.items() for reason in reasons]
        step = _LoggedStep(f"the decisions of {log.name}", {path: e for path, (e, _) in found.items() if e})
        new = [replace(decision, date=date) for decision in decisions if decision not in known]
        self._add_lines(step, new)
        return self._do(step) if step.edits or new else None, held_back

    def letter(self) -> str:
        """The questions for the authors, with one part for each paper."""
        kept = authors.kept_questions(self.workspace.warn)
        paths = self.paths if kept else sorted(self.queue.files_for_authors())
        arguments = {path: (self.edits_of(path), Rules(self.log.decisions), kept) for path in paths}
        found = (each for _, each in for_each_file(authors.questions_in, arguments))
        return authors.letter(each for each in found if not isinstance(each, PaleoannotError))

    def _planned(self) -> Plan:
        self.catch_up()
        if not self._plan or self._plan[0] != self.revision:
            self._plan = self.revision, Plan(self.queue, self.afresh, self.stale)
        return self._plan[1]

    def _target(self, member: Member) -> Dataset | Column:
        return target_at(self.workspace.draft(member.path).dataset, member.cell.column)

    def _each(
        self, job: Callable[..., Result], arguments: Mapping[Path, tuple[Any, ...]], strict: bool = True
    ) -> dict[Path, Result]:
        """`job(path, its edits, *its arguments)`. Unless `strict`, a file that fails is left out."""
        results = {}
        for path, found in for_each_file(job, {p: (self.edits_of(p), *own) for p, own in arguments.items()}):
            if not isinstance(found, PaleoannotError):
                results[path] = found
            elif strict:
                raise found
        return results

    def _edits(self, member: Member, choice: Choice, kind: Kind, is_by_hand: bool) -> list[Edit]:
        cell = member.cell
        if cell.field not in CHAIN_FIELDS and choice.value not in (KEEP.value, cell.text):
            return edits_to_set(self._target(member), cell.address, choice.value)
        if is_by_hand and choice.value == cell.text:
            return []
        return cell.edits(choice, kind)

    def _do(self, step: Step) -> Step:
        if step.edits or step.on_do is not Step.on_do:
            self.workspace.do(step)
        return step

    def _teach_with(self, step: Step, taught: Sequence[tuple[Member, Choice]]) -> None:
        """One column teaches for them all."""
        if not taught or not step.edits:
            return
        lessons, learnt = self.workspace.lessons, []

        def learn() -> None:
            for member, choice in taught:
                if member.path in step.edits and isinstance(column := self._target(member), Column):
                    term = KEEP.value if choice.is_own else choice.value
                    learnt.append(lessons.teach(column, choice.label, term, member.cell.item))

        def unlearn() -> None:
            while learnt:
                lessons.withdraw(learnt.pop())

        _also(step, learn, unlearn)

    def _log_with(
        self,
        step: Step,
        answers: Sequence[Answer],
        left_open: Iterable[Cell] = (),
        warned: frozenset[str] = frozenset(),
    ) -> None:
        earlier = (answer for own in self._answers.values() for answer in own)
        self._add_lines(step, decisions_for(answers, left_open, earlier, self.log.decisions, warned))
        _also(
            step, lambda: self._answers.update({id(step): answers}), lambda: self._answers.pop(id(step), ())
        )

    def _add_lines(self, step: Step, made: list[Decision]) -> None:
        """Files that were saved since keep their answers, and so the log keeps its lines."""
        if made:
            step.records += [(EarlierDecisions.NAME, decision.line) for decision in made]
            undo = lambda: self._change_log(without([] if step.is_partly_saved else made))  # noqa: E731
            _also(step, lambda: self._change_log(adding(made)), undo)

    def _log_by_hand(self, step: Step) -> None:
        """For a step from a form, a copy or a selection."""
        if isinstance(step, _LoggedStep):
            return
        made = []
        for path, edits in step.edits.items():
            if path in self.queue.surveys and any(
                edit.field in (*CHAIN_FIELDS, names.INTERPRETATION) for edit in edits
            ):
                cells = self.queue.surveys[path].cells
                name = cells[0].facts.dataSetName if cells else self.workspace.draft(path).dataset.name
                made += by_hand(edits, name, cells, self.log.decisions)
        self._add_lines(step, made)

    def _change_log(self, change: Change) -> None:
        try:
            self.log.change(change)
        finally:
            self.queue.follow(self.log.decisions)
            self.revision += 1


def _whole(cell: Cell) -> list[Cell]:
    """With the fields that are asked with it. Those after a variable are not open without one."""
    others = () if cell.field == names.VARIABLE else cell.also
    return [cell, *(cell._replace(field=field) for field in others)]


def _also(step: Step, on_do: Callable[[], object], on_undo: Callable[[], object]) -> None:
    """Each effect happens even if another fails."""

    def both(earlier: Callable[[], None], later: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            try:
                earlier()
            finally:
                later()

        return run

    step.on_do, step.on_undo = both(step.on_do, on_do), both(step.on_undo, on_undo)
