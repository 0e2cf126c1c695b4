"""The curator's choices, as lessons for like columns.

A lesson counts at once but is stored only when its file is saved, so it can never outlive a discarded answer.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from paleoannot import names
from paleoannot.columns.remarks import comparable, remarks_of, seasons_named
from paleoannot.columns.value_kinds import NO_VALUES, YEARS_OR_AGES, values_of
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column
from paleoannot.ranking.learned import Choice, LearnedChoices, header_key
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.schema.values import NoValue, no_value
from paleoannot.vocabulary import is_marker, load_vocabulary

_HELD = "held"
_REMARKS = "described as"
# A header's name is the same everywhere, but its proxy and meaning depend on the archive.
_DEPENDS_ON = {
    names.KIND: (),
    names.NAME: (),
    names.PROXY: (names.ARCHIVE, names.NAME),
    names.UNITS: (names.NAME,),
    **dict.fromkeys(names.INTERPRETATION_FIELDS, (names.ARCHIVE, names.VARIABLE)),
    names.VARIABLE: (names.ARCHIVE, names.NAME),
}


@dataclass(frozen=True, eq=False)
class Lesson:
    column: Column
    interpretation: int
    choice: Choice
    answer: str
    """What the field held when it was taught."""

    @property
    def path(self) -> Path:
        return self.column.dataset.path

    @property
    def place(self) -> tuple[object, ...]:
        return self.path, self.column.id, self.choice.field, self.interpretation

    @property
    def holds(self) -> bool:
        """False once the field has been cleared or changed in some other way."""
        return self.column.answer(self.choice.field, self.interpretation) in (self.answer, self.choice.term)


class Lessons:
    """Cheap to make: it reads nothing until it is asked."""

    def __init__(self) -> None:
        self._store = LearnedChoices()
        self._unsaved: list[Lesson] = []
        self._failure = ""
        self.path = self._store.path

    @property
    def problem(self) -> str:
        """What went wrong with the stored choices, for the user. Ranking goes on without them."""
        return self._failure or self._store.notice

    def teach(self, column: Column, field: str, term: str, interpretation: int = 0) -> Lesson | None:
        """Call it once a person's own choice has been applied to the column. `withdraw` takes the result."""
        unteachable = not term.strip() or is_marker(term) or term == NoValue.NOT_KNOWN
        if field not in _DEPENDS_ON or not column.header or unteachable:
            return None
        facts = self._facts(column, field, interpretation, {})
        # It applies where the file already says this term, nothing, or what the curator overruled here.
        overruled = self._held(column, field, interpretation)
        facts[_HELD] = next((held for held in overruled if held not in ("", term)), str(term))
        choice = Choice(column.header, field, str(term), facts)
        self._unsaved.append(Lesson(column, interpretation, choice, column.answer(field, interpretation)))
        return self._unsaved[-1]

    def withdraw(self, lesson: Lesson | None) -> None:
        """For an answer that was undone."""
        self._unsaved = [each for each in self._unsaved if each is not lesson]

    def discard(self, path: Path) -> None:
        """For a file whose unsaved answers were thrown away."""
        self._unsaved = [lesson for lesson in self._unsaved if lesson.path != path]

    def save(self, path: Path) -> None:
        """Store the lessons of a file that has been saved. A failure is left in `problem`."""
        choices = [lesson.choice for lesson in self._standing() if lesson.path == path and lesson.holds]
        self.discard(path)
        try:
            self._store.add(choices)
        except PaleoannotError as error:
            self._failure = str(error)

    def taught(self) -> Callable[[str], bool]:
        """A quick test of whether anything has been taught for a header, as of now."""
        keys = {header_key(lesson.choice.header) for lesson in self._unsaved}
        try:
            keys |= self._store.header_keys()
        except PaleoannotError as error:
            self._failure = str(error)
        return lambda header: bool(keys) and header_key(header) in keys

    def recall(
        self, column: Column, field: str, interpretation: int = 0, supposing: Mapping[str, str] | None = None
    ) -> tuple[str, int] | None:
        """The term last chosen for a like column, and how many times running."""
        if field not in _DEPENDS_ON or not (choices := self._choices(column.header, field)):
            return None
        facts = self._facts(column, field, interpretation, supposing or {})
        if held := next(self._held(column, field, interpretation), ""):
            facts[_HELD] = held  # `cm` in this file outweighs `m` chosen for another that gave no units.
        remarks = facts.pop(_REMARKS, "")
        fitting = [
            choice
            for choice in choices
            if all(facts.get(key, fact) == fact for key, fact in choice.given.items())
        ]
        if not fitting:
            return None
        term = fitting[0].term
        running = takewhile(lambda choice: choice.term == term, fitting)
        # A choice for a column that is described otherwise is a hint, however often it was made.
        times = sum(choice.given.get(_REMARKS, "") == remarks for choice in running)
        return no_value(term) or term, 1 if term == KEEP else max(times, 1)

    def _standing(self) -> list[Lesson]:
        """The unsaved lessons, oldest first, less those that a later answer in the same place replaced."""
        latest = {lesson.place: lesson for lesson in self._unsaved}
        return [lesson for lesson in self._unsaved if latest.get(lesson.place) is lesson]

    def _choices(self, header: str, field: str) -> list[Choice]:
        """Newest first."""
        key = header_key(header)
        unsaved = (lesson for lesson in reversed(self._standing()) if lesson.choice.field == field)
        choices = [each.choice for each in unsaved if header_key(each.choice.header) == key and each.holds]
        try:
            return choices + self._store.like(header, field)
        except PaleoannotError as error:
            self._failure = str(error)
            return choices

    @cached_property
    def _terms(self) -> Terms:
        return Terms(load_vocabulary())

    def _held(self, column: Column, field: str, interpretation: int) -> Iterator[str]:
        texts = (column.get(key, interpretation) for key in (field, f"{field}Original"))
        written = (text for text in texts if text and (field != names.NAME or text != column.header))
        return (self._terms.standard(field, text) for text in written)

    def _facts(
        self, column: Column, field: str, interpretation: int, supposing: Mapping[str, str]
    ) -> dict[str, str]:
        facts = {}
        for other in _DEPENDS_ON[field]:
            text = column.dataset.get(other) if other == names.ARCHIVE else column.get(other, interpretation)
            if term := supposing.get(other) or self._terms.standard(other, text):
                facts[other] = term
        facts["table"] = "chron" if column.is_chron else "paleo"
        if field in (names.NAME, names.UNITS):
            name = facts.get(names.NAME) or self._terms.standard(names.NAME, column.header)
            kind = values_of(column, self._terms.axis_kind(name or column.header), name).kind
            facts |= {} if kind in (NO_VALUES, YEARS_OR_AGES) else {"values": kind}
        elif remarks := comparable(remarks_of(column, field)):
            facts[_REMARKS] = remarks
            if field == names.SEASON and (seasons := seasons_named(remarks)):
                facts["season named"] = ", ".join(sorted(seasons))
        if field in names.INTERPRETATION_FIELDS:
            facts["interpretation"] = str(interpretation + 1)
        return facts
