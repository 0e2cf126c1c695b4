"""Whole interpretations as single options, found by following the likeliest answers down the chain."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from paleoannot import names
from paleoannot.questions.verdicts import Ask, Option, Verdict
from paleoannot.schema.values import NoValue, no_value

_FIELDS = (names.VARIABLE, names.DETAIL, names.SEASON, names.DIRECTION)
_TAUGHT = 0.9  # What a source column or an earlier choice says counts as at least this likely.

DecideMany = Callable[[Sequence[Ask]], list[Verdict]]


class _Chain(NamedTuple):
    answers: tuple[tuple[str, str], ...] = ()
    odds: float = 1.0
    sure: bool = True
    reason: str = ""
    blocker: str = ""

    @property
    def is_ended(self) -> bool:
        return any(no_value(term) for _, term in self.answers)


def likeliest(decide_many: DecideMany, asks: Sequence[Ask], limit: int) -> list[Verdict]:
    """A field that the file holds or that is supposed is taken as given."""
    beams = [[_Chain()] for _ in asks]
    for field in _FIELDS:
        open_ = [
            n
            for n, ask in enumerate(asks)
            if not (ask.supposing.get(field) or ask.target.answer(field, ask.item))
        ]
        going = [(n, chain) for n in open_ for chain in beams[n] if not chain.is_ended]
        steps = [
            asks[n]._replace(field=field, supposing={**asks[n].supposing, **dict(chain.answers)})
            for n, chain in going
        ]
        longer = {n: [chain for chain in beams[n] if chain.is_ended] for n in open_}
        for (n, chain), verdict in zip(going, decide_many(steps), strict=True):
            longer[n] += _continued(chain, field, verdict)
        for n, found in longer.items():
            beams[n] = _best(found, limit)
    return [_verdict(beam) for beam in beams]


def odds_of_any(variable: Verdict) -> float:
    """That a column has an interpretation, from the verdict on its variable."""
    if variable.first and variable.first.origin != "model":
        return float(variable.first.term != NoValue.NONE_APPLIES)
    return 1 - sum(option.probability for option in variable.options if option.term == NoValue.NONE_APPLIES)


def _continued(chain: _Chain, field: str, verdict: Verdict) -> list[_Chain]:
    options = verdict.options[: 1 if verdict.sure and field != names.VARIABLE else None]
    odds = [option.probability for option in options]
    if options and options[0].origin != "model":
        first = max(odds[0], _TAUGHT)
        odds = [first, *(each * (1 - first) / max(1 - odds[0], 1e-9) for each in odds[1:])]
    return [
        _Chain(
            (*chain.answers, (field, option.term)),
            chain.odds * share,
            chain.sure and verdict.sure and not place,
            chain.reason if chain.answers or place else verdict.reason,
            chain.blocker or ("" if place else verdict.blocker),
        )
        for place, (option, share) in enumerate(zip(options, odds, strict=True))
    ]


def _best(found: list[_Chain], limit: int) -> list[_Chain]:
    """That none applies is always among them."""
    ordered = sorted(found, key=lambda chain: -chain.odds)
    ended = [chain for chain in ordered[limit:] if chain.is_ended][: limit > 1]
    return ordered[: limit - len(ended)] + ended


def _verdict(beam: list[_Chain]) -> Verdict:
    if not beam or not beam[0].answers:
        return Verdict()
    options = tuple(
        Option(
            no_value(words := " · ".join(term for _, term in chain.answers)) or words,
            chain.odds,
            answers=chain.answers,
        )
        for chain in beam
    )
    return Verdict(options, beam[0].sure, beam[0].blocker, beam[0].reason)
