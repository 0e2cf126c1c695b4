"""The one verdict on a field: its options in order, and whether the first is sure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.columns.respelling import doubt_about, safe_respelling
from paleoannot.columns.sources import source_candidates, supported_source
from paleoannot.editing.edits import is_standard
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.locations import bundled
from paleoannot.questions import chains
from paleoannot.questions.doubts import bar_for, doubt, is_in_header, kind_of_answer
from paleoannot.questions.verdicts import KEEP, NOTHING, Answers, Ask, Option, Verdict
from paleoannot.ranking.layout import CHAIN
from paleoannot.ranking.lessons import Lessons
from paleoannot.ranking.terms import Terms
from paleoannot.schema.address import Address
from paleoannot.schema.values import NoValue, no_value
from paleoannot.vocabulary import load_vocabulary

if TYPE_CHECKING:
    from paleoannot.ranking.observation import Observation
    from paleoannot.ranking.ranker import Odds, Ranker

FIELDS = CHAIN[1:]
# The fields of one round say little about each other, so one run of the network serves them.
_ROUNDS = (FIELDS[:2], FIELDS[2:4], *((field,) for field in FIELDS[4:]))
_TIMES_TO_BE_SURE = 3  # A choice made this many times running for like columns is sure.
_COLUMNS_FOR_ARCHIVE = 8
_SOURCES_SHOWN = 8
_ENOUGH_IF_READ = 0.8
_LIKELY = 0.9  # An answer this likely is owed a reason for not being sure.


def option_count(field: str) -> int:
    return 10 if field == names.PROXY else 5


class Decider:
    """Cheap to make: the model loads when it is first needed, or on `load`."""

    def __init__(self, models: Path | str | None = None, lessons: Lessons | None = None) -> None:
        self._folder = Path(models or bundled("bundled_models")) / "recommender"
        self.lessons = lessons or Lessons()

    @cached_property
    def ranker(self) -> Ranker:
        from paleoannot.ranking.ranker import Ranker

        return Ranker(self._folder, Terms(load_vocabulary()))

    def load(self) -> None:
        """Raises PaleoannotError if the model is not usable."""
        _ = self.ranker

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
        ranked = self._odds(asks, limit or max((option_count(ask.field) for ask in asks), default=1))
        taught, verdicts = self.lessons.taught(), []
        for ask, (seen, odds) in zip(asks, ranked, strict=True):
            if seen is None or odds is None:
                verdicts.append(_unranked(ask))
                continue
            count = limit or option_count(ask.field)
            verdict = self._by_model(ask, seen, odds, count)
            known = _from_file(ask, seen, odds)
            if isinstance(ask.target, Column) and taught(ask.target.header):
                known = self._learnt(ask, ask.target, odds, known) or known
            if known:
                verdict = _led_by(known, verdict, count)
            elif explain and not verdict.reason:
                reason = self.ranker.reason(seen, ask.field, odds)
                verdict = Verdict(verdict.options, verdict.sure, verdict.blocker, reason)
            verdicts.append(verdict)
        return verdicts

    def settle(
        self, dataset: Dataset, columns: Iterable[Column] | None = None, skip: Container[Address] = ()
    ) -> dict[Address, Verdict]:
        """The archive, then each column's fields in order, each supposing the sure answers before it."""
        columns, archive = dataset.columns if columns is None else list(columns), Address("", names.ARCHIVE)
        found = {} if archive in skip else {archive: self.decide_many([Ask(dataset, names.ARCHIVE)])[0]}
        given = {at.field: verdict.options[0].term for at, verdict in found.items() if verdict.changes}
        supposed = {column.id: dict(given) for column in columns}
        for fields in _ROUNDS:
            asks = {
                address: Ask(column, field, 0, supposed[column.id], supposed)
                for column in columns
                for field in fields
                if (address := Address(column.id, field)) not in skip
                and (field not in FIELDS[5:] or _has_variable(column, supposed[column.id]))
            }
            for address, verdict in zip(asks, self.decide_many([*asks.values()]), strict=True):
                found[address] = verdict
                if verdict.changes:
                    supposed[address.column][address.field] = verdict.options[0].term
        order = (archive, *(Address(column.id, field) for column in columns for field in FIELDS))
        return {address: found[address] for address in order if address in found}

    def chains(self, asks: Sequence[Ask], limit: int = 5) -> list[Verdict]:
        """Whole interpretations as options, with none-applies among them. The asks' fields are ignored."""
        return chains.likeliest(self.decide_many, asks, limit)

    def interpreted(self, asks: Sequence[Ask]) -> list[float]:
        """The odds that each column has an interpretation at all."""
        verdicts = self.decide_many([ask._replace(field=names.VARIABLE) for ask in asks])
        return [chains.odds_of_any(verdict) for verdict in verdicts]

    def _odds(self, asks: Sequence[Ask], limit: int) -> list[tuple[Observation | None, Odds | None]]:
        """Each column is observed and scored once for all the fields that are asked of it."""
        from paleoannot.ranking.observation import Observer

        observers: dict[Hashable, Observer] = {}
        views: dict[Hashable, Observation] = {}
        fields: dict[Hashable, list[str]] = defaultdict(list)
        keys: list[list[Hashable]] = []
        for target, field, item, supposing, around in asks:
            keys.append([])
            if field not in CHAIN:
                continue
            dataset = target if isinstance(target, Dataset) else target.dataset
            if not (observer := observers.get((dataset, id(around)))):
                observer = observers[dataset, id(around)] = Observer(dataset, self.ranker.terms, around)
            columns = dataset.paleo_columns[:_COLUMNS_FOR_ARCHIVE] if target is dataset else [target]
            for column in columns or [dataset]:
                if (key := (observer, column, item, *supposing.items())) not in views:
                    views[key] = (
                        observer.observe(column, item, supposing)
                        if isinstance(column, Column)
                        else observer.without_columns()
                    )
                fields[key].append(field)
                keys[-1].append(key)
        asked = [(seen, fields[key]) for key, seen in views.items()]
        scored = dict(zip(views, self.ranker.odds(asked, limit), strict=True)) if asked else {}
        return [
            (views[own[0]], self.ranker.mean(ask.field, [scored[key][ask.field] for key in own], limit))
            if own
            else (None, None)
            for ask, own in zip(asks, keys, strict=True)
        ]

    def _by_model(self, ask: Ask, seen: Observation, odds: Odds, limit: int) -> Verdict:
        target, field, terms = ask.target, ask.field, self.ranker.terms
        best = _without_axes(odds) if field == names.NAME and seen.profile.shape.has_text else odds.best
        (term, probability), written = best[0], target.get(field, ask.item)
        kept = written or (seen.profile.header.units if field == names.UNITS else "")
        options = tuple([Option(t, p, "model", None, kept if t == KEEP else "") for t, p in best[:limit]])
        why = seen.why_no_proxy(terms) if term == NoValue.NONE_APPLIES else ""
        kind = kind_of_answer(seen, field, term, odds.agreement)
        bar = bar_for(self.ranker.model.contents.sure_from.get(field, {}), kind)
        bar = min(bar, _ENOUGH_IF_READ) if is_in_header(seen, field, term) else bar
        if probability < min(bar, _LIKELY) and not why:
            return Verdict(options)
        words = doubt(seen, field, term, odds.agreement, odds.clues, terms) or _unsafe(ask, term)
        if not words and not why and probability < bar:
            words = "Such answers proved wrong too often."
        return Verdict(options, not words, words, why)

    def _learnt(self, ask: Ask, column: Column, odds: Odds, known: Verdict | None) -> Verdict | None:
        if not (recalled := self.lessons.recall(column, ask.field, ask.item, ask.supposing)):
            return None
        (term, times), written = recalled, column.get(ask.field, ask.item)
        is_held = known is not None and known.options[0].origin in ("file", "respelling")
        if known and is_held and known.options[0].term == term:
            return None
        # Only a person replaces what a file says.
        is_open = not is_held and (not written or ask.field == names.NAME)
        words = _unsafe(ask, term) if is_open else f"The file says “{written}”." if written else ""
        first = Option(term, odds.of(term), "learnt", text=written if term == KEEP else "")
        sure = is_open and times >= _TIMES_TO_BE_SURE and not words
        return Verdict((first,), sure, words, "you chose it for this header")


def _without_axes(odds: Odds) -> list[tuple[str, float]]:
    """A column of text may not take an axis's name, so one that means an axis keeps its own."""
    kept = (KEEP, *names.AXIS_NAMES)
    others = (each for each in odds.best if each[0] not in kept)
    return sorted([(KEEP, sum(map(odds.of, kept))), *others], key=lambda each: -each[1])


def _from_file(ask: Ask, seen: Observation, odds: Odds) -> Verdict | None:
    """What the file holds, spells or implies outranks any estimate."""
    target, field, item, *_ = ask
    written = target.answer(field, item)
    if written and target.is_kept(field, item):
        return Verdict((Option(KEEP, odds.of(KEEP), "file", text=written),), True, reason="kept as written")
    if written and is_standard(field, written, seen.table.is_chron):
        # Nobody has vouched for a header, even one that spells a term.
        if field == names.NAME and written == seen.header and written != odds.best[0][0]:
            return None
        # Older files call a year "inferred" and a depth "measured". That means the same.
        meant = seen.answers.get(field, written) if field == names.KIND else written
        first = Option(no_value(written) or written, odds.of(meant), "file")
        return Verdict((first,), True, reason="already in the file")
    if written and (match := safe_respelling(target, field, item)):
        first = Option(match.term, odds.of(match.term), "respelling", match)
        return Verdict((first,), True, reason="standard form of the file's value")
    if term := seen.said.inherited.get(field):
        first = Option(term, odds.of(term), "source column")
        return Verdict((first,), field == names.PROXY, reason="as its source column")
    profile = seen.profile
    says_measured = profile.role == "quantity" and "measured" in profile.header.treatment.split()
    if field == names.KIND and not written and says_measured:
        return Verdict(
            (Option("measured", odds.of("measured"), "implied"),), True, reason="its header says so"
        )
    name = seen.answers.get(names.NAME)
    if field == names.DIRECTION and not written and name and name == seen.answers.get(names.VARIABLE):
        first = Option("positive", odds.of("positive"), "implied")
        return Verdict((first,), True, reason="the column is that very quantity")
    return None


def _unsafe(ask: Ask, term: str) -> str:
    """Why writing the term could harm the file, however sure its meaning is."""
    target, field, item, *_ = ask
    written = target.get(field, item)
    if not isinstance(target, Column) or not written or term == written:
        return ""
    if field == names.NAME and is_standard(field, written, target.is_chron):
        return f"{written} is a standard name already."
    if term == KEEP:
        return ""
    if field == names.NAME:
        return found.words if (found := blocker(target, term)) else ""
    return f"{reason[0].upper()}{reason[1:]}." if (reason := doubt_about(target, field, term, item)) else ""


def _led_by(known: Verdict, modelled: Verdict, limit: int) -> Verdict:
    """It stays sure if the model was sure of it."""
    (first,), agrees = known.options, modelled.options[0].term == known.options[0].term
    options = (first, *(option for option in modelled.options if option.term != first.term))
    sure = known.sure or (agrees and modelled.sure and not known.blocker)
    words = "" if sure else known.blocker or (modelled.blocker if agrees else "")
    return Verdict(options[:limit], sure, words, known.reason)


def _unranked(ask: Ask) -> Verdict:
    """The source and the scope follow from the file alone."""
    target, field, item, *_ = ask
    if field not in (names.SOURCE, names.SCOPE) or not isinstance(target, Column):
        raise PaleoannotError(f"{field} is not a field that can be ranked")
    written = target.answer(field, item)
    if field == names.SCOPE:
        others, match = list(load_vocabulary().terms(field)), safe_respelling(target, field, item)
        first = Option(match.term, origin="respelling", match=match) if match else None
        first = first or (Option(written, origin="file") if written and is_standard(field, written) else None)
    else:
        others = [*(source.id for source in source_candidates(target)[:_SOURCES_SHOWN]), NoValue.NONE_APPLIES]
        source = target.source if written else supported_source(target)
        term = source.id if source else no_value(written)
        first = Option(term, origin="file" if written else "implied") if term else None
    rest = tuple(Option(term, origin="implied") for term in others if not first or term != first.term)
    return Verdict((first, *rest), True) if first else Verdict(rest)


def _has_variable(column: Column, supposed: Answers) -> bool:
    variable = supposed.get(names.VARIABLE) or column.get(names.VARIABLE)
    return bool(variable) and not no_value(variable)


@cache
def decider_for(models: Path | None) -> Decider:
    """One for each process, with the saved lessons."""
    return Decider(models)


def decide(
    target: Dataset | Column, field: str, item: int = 0, supposing: Answers = NOTHING, limit: int = 0
) -> Verdict:
    """With the bundled model and the saved lessons."""
    return decider_for(None).decide(target, field, item, supposing, limit)
