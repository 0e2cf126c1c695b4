"""The questions of many files without the app: what is sure, and what is left to do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot.editing.edits import Edit
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Cell
from paleoannot.questions.grouping import Question
from paleoannot.questions.jobs import needs_in_file, offers_in_file
from paleoannot.questions.log import Log, read_log
from paleoannot.questions.offering import offer_of, own_offer
from paleoannot.questions.options import Offer
from paleoannot.questions.queue import Limit, Queue, default_order
from paleoannot.questions.sure import Plan, edits_of
from paleoannot.questions.survey import Survey, survey_file
from paleoannot.workers import for_each_file

Pending = Mapping[Path, Sequence[Edit]]


class OpenQuestion(NamedTuple):
    question: Question
    offer: Offer

    def to_json(self) -> dict[str, Any]:
        question, offer = self
        return {
            "field": question.field,
            "options": [choice.label for choice in offer.options],
            "columns": [{"file": str(path), "column": cell.column} for path, cell in question.members],
            "question": question.title,
            "about": question.about,
            "text": question.text,
            "interpretation": question.item + 1,
            "sure": offer.sure,
            "probabilities": [choice.probability for choice in offer.options],
            "blocker": offer.blocker,
            "need": question.leader.cell.need,
        }


class Unattended:
    def __init__(
        self,
        places: Sequence[Path],
        surveys: Iterable[tuple[Path, Survey | PaleoannotError]],
        models: Path | None = None,
        pending: Pending | None = None,
    ) -> None:
        """As in the app, what the log of these `places` leaves or keeps for the authors is not open."""
        self.queue, self.failures = Queue(), dict[Path, PaleoannotError]()
        self._order, self._models = default_order(places), models
        self._pending = defaultdict(list, {path: [*edits] for path, edits in (pending or {}).items()})
        if (log := Log.of(places)).find():
            self.queue.follow(read_log(log.path))
        for path, found in self._noting_failures(surveys):
            self.queue.file(path, found.compacted())

    def take_sure(self) -> dict[Path, list[Edit]]:
        """The edits for each file. Another round is needed where they reach a twin."""
        edits: dict[Path, list[Edit]] = defaultdict(list)
        while found := (plan := Plan(self.queue, self._afresh)).taken():
            for path, taken in found.items():
                edits[path] += edits_of(taken)
                self._pending[path] += edits_of(taken)
                self.queue.file(path, plan.after(path, taken) or Survey())
        return dict(edits)

    def todo(self, standard: str = "") -> list[OpenQuestion]:
        """With a standard, only what stands between the files and it."""
        if standard:
            jobs = {path: (self._pending[path], standard) for path in self.queue.surveys}
            for path, cells in self._noting_failures(for_each_file(needs_in_file, jobs)):
                self.queue.supplied[path][standard] = cells
            self.queue.touch(jobs)
            self.queue.limit_to(Limit(source=standard))
        questions = self.queue.questions(self._order)
        led_in = defaultdict(list)
        for question in filter(lambda question: not own_offer(question), questions):
            led_in[question.leader.path].append(question)
        asks = {
            p: (self._pending[p], [q.leader.cell for q in own], self._models) for p, own in led_in.items()
        }
        offers: dict[Question, Offer] = {}
        for path, found in self._noting_failures(for_each_file(offers_in_file, asks)):
            offers |= zip(led_in[path], found, strict=True)
        return [OpenQuestion(q, own_offer(q) or offer_of(q, offers.get(q, Offer()))) for q in questions]

    def _afresh(self, given: Mapping[Path, Sequence[Cell]]) -> Iterator[tuple[Path, Survey]]:
        jobs = {path: (self._pending[path], self._models, cells) for path, cells in given.items()}
        return self._noting_failures(for_each_file(survey_file, jobs))

    def _noting_failures(self, results: Iterable[tuple[Path, Any]]) -> Iterator[tuple[Path, Any]]:
        for path, found in results:
            if isinstance(found, PaleoannotError):
                self.failures[path] = found
            else:
                yield path, found
