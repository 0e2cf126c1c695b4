"""The one verdict on a field: its options in order, and whether the first is sure."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot import names
from paleoannot.annotate.choices import default_for
from paleoannot.columns.roles import AFTER_VARIABLE
from paleoannot.columns.sources import source_candidates, supported_source
from paleoannot.lipd import Column, Dataset
from paleoannot.locations import bundled
from paleoannot.questions.verdicts import KEEP, NOTHING, Answers, Ask, Option, Verdict
from paleoannot.ranking.lessons import Lessons
from paleoannot.schema.address import Address
from paleoannot.schema.values import NoValue, no_value

if TYPE_CHECKING:
    from paleoannot.ranking.ranker import Ranker

FIELDS = (names.KIND, names.NAME, names.PROXY, names.UNITS, names.VARIABLE, *AFTER_VARIABLE)


def option_count(field: str) -> int:
    return 10 if field == names.PROXY else 5


class Decider:
    """Cheap to make: the model loads when it is first needed, or on `load`."""

    def __init__(self, models: Path | str | None = None, lessons: Lessons | None = None) -> None:
        self._models = models
        self.lessons = lessons or Lessons()

    @cached_property
    def _ranker(self) -> Ranker:
        from paleoannot.ranking.loading import load_ranker

        return load_ranker(self._models, self.lessons)

    def load(self) -> None:
        """Raises PaleoannotError if the model is not usable."""
        _ = self._ranker

    @property
    def depends_on(self) -> list[Path]:
        """The files, besides the data set, the vocabulary and the code, that a verdict rests on."""
        folder = Path(self._models or bundled("bundled_models")) / "recommender"
        return [*sorted(folder.glob("model.*")), self.lessons.path]

    def decide(
        self,
        target: Dataset | Column,
        field: str,
        item: int = 0,
        supposing: Answers = NOTHING,
        limit: int = 0,
    ) -> Verdict:
        return self.decide_many([Ask(target, field, item, supposing)], limit, explain=True)[0]

    def decide_many(self, asks: Sequence[Ask], limit: int = 0, explain: bool = False) -> list[Verdict]:
        """Much quicker than one at a time. Without `explain`, a reason may be left out."""
        return [self._verdict(ask, limit or option_count(ask.field)) for ask in asks]

    def settle(
        self, dataset: Dataset, columns: Iterable[Column] | None = None, skip: Container[Address] = ()
    ) -> dict[Address, Verdict]:
        """The archive, then each column's fields in order, each supposing the sure answers before it."""
        found = {Address("", names.ARCHIVE): self.decide(dataset, names.ARCHIVE)}
        for column in dataset.columns if columns is None else columns:
            supposed: dict[str, str] = {}
            for field in FIELDS:
                variable = supposed.get(names.VARIABLE) or column.get(names.VARIABLE)
                if field in AFTER_VARIABLE and (not variable or no_value(variable)):
                    break
                if (address := Address(column.id, field)) not in skip:
                    found[address] = verdict = self.decide(column, field, 0, dict(supposed))
                    if verdict.changes:
                        supposed[field] = verdict.options[0].term
        return found

    def chains(self, asks: Sequence[Ask], limit: int = 5) -> list[Verdict]:
        """Whole interpretations as options, with none-applies among them. The asks' fields are ignored."""
        return [self._chains(ask, limit) for ask in asks]

    def interpreted(self, asks: Sequence[Ask]) -> list[float]:
        """The odds that each column has an interpretation at all."""
        verdicts = self.decide_many([ask._replace(field=names.VARIABLE) for ask in asks])
        return [1 - sum(o.probability for o in v.options if no_value(o.term)) for v in verdicts]

    def _chains(self, ask: Ask, limit: int) -> Verdict:
        first, options = self._verdict(ask._replace(field=names.VARIABLE), limit), []
        for option in first.options:
            answers, odds = {names.VARIABLE: option.term}, option.probability
            for field in () if no_value(option.term) else AFTER_VARIABLE:
                best = self._verdict(Ask(ask.target, field, ask.item, {**ask.supposing, **answers}), 1)
                answers[field], odds = best.options[0].term, odds * best.options[0].probability
            options.append(Option(" · ".join(answers.values()), odds, answers=tuple(answers.items())))
        return Verdict(tuple(sorted(options, key=lambda option: -option.probability)), reason=first.reason)

    def _verdict(self, ask: Ask, limit: int) -> Verdict:
        target, field, item, supposing = ask
        if isinstance(target, Dataset):
            ranking = self._ranker.rank_archive(target, limit)
        elif field == names.SOURCE:
            source = supported_source(target)
            sources = dict.fromkeys(filter(None, [source, *source_candidates(target)[:8]]))
            options = [Option(each.id, origin="source column") for each in sources]
            return Verdict((*options, Option(NoValue.NONE_APPLIES)), bool(source))
        else:
            ranking = self._ranker.rank(target, field, item, limit, supposing)
        written = target.get(field, item)
        options = [
            Option(each.term, each.estimate, each.origin, text=written if each.term == KEEP else "")
            for each in ranking.options
        ]
        address = Address("" if isinstance(target, Dataset) else target.id, field, item)
        if default := default_for(target, address, lambda: ranking, supposing):
            odds = next((each.probability for each in options if each.term == default.choice.value), 0.0)
            origin = "respelling" if default.kind == "respelling" else "model"
            first = Option(default.choice.value, odds, origin, default.choice.match)  # type: ignore[arg-type]
            options = [first, *(each for each in options if each.term != first.term)]
        elif field == names.NAME and options[0].term == written:
            options[0] = Option(written, options[0].probability, "file")
        held = options[0].origin == "file" and options[0].term == target.answer(field, item)
        return Verdict(tuple(options[:limit]), bool(default) or held, reason=ranking.reason)


@cache
def _bundled() -> Decider:
    return Decider()


def decide(
    target: Dataset | Column, field: str, item: int = 0, supposing: Answers = NOTHING, limit: int = 0
) -> Verdict:
    """With the bundled model and the saved lessons."""
    return _bundled().decide(target, field, item, supposing, limit)
