"""Reading a text as a run of months: `6 7 8`, `JJA` and `June-August` are all Jun-Aug."""

import re
from collections.abc import Collection
from functools import cached_property

from paleoannot.vocabulary.matches import Match, best_first, certain, doubtful

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_NUMBERS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in range(3, 10)}
_INITIALS = "".join(name[0] for name in _MONTHS) * 2
_RANGE = re.compile(r"([a-z]+|\d+)\.?(?:-| - | (?:to|through|thru|until) )([a-z]+|\d+)\.?")
_SEASON = r"(?:(?:austral|boreal) )?(?:spring|summer|autumn|fall|winter|(?:wet|dry|warm|growing) season)"
_NAMED = re.compile(rf"{_SEASON} ?\((.+)\)|(.+?) ?\({_SEASON}\)|[(\[](.+)[)\]]")


def _run(first: int, length: int) -> list[int]:
    return [(first - 1 + step) % 12 + 1 for step in range(length)]


def _month(word: str) -> int | None:
    if re.fullmatch(r"-?[0-9]{1,2}", word):
        return int(word) if 1 <= abs(int(word)) <= 12 else None
    return _NUMBERS.get(word.rstrip("."))


def months(text: str) -> list[int] | None:
    """The months that a text lists, in its order; negative for the year before. None if it says more."""
    text = text.lower()
    if named := _NAMED.fullmatch(text):
        text = named[1] or named[2] or named[3]
    if span := _RANGE.fullmatch(text):
        first, last = _month(span[1]), _month(span[2])
        return _run(first, (last - first) % 12 + 1) if first and last and first != last else None
    if 3 <= len(text) <= 12 and text in _INITIALS and text not in _NUMBERS:
        return _run(_INITIALS.index(text) + 1, len(text))
    parts = [part for part in re.split(r"[ ,;/&_]+|(?<=[a-z])-(?=[a-z])", text) if part not in ("", "and")]
    # A spreadsheet turns 6 7 8 into the date 6 7 2008.
    if (
        len(parts) == 3
        and parts[1].isdecimal()
        and len(parts[1]) < 3
        and parts[2] == str(2001 + int(parts[1]))
    ):
        parts[2] = parts[2][2:]
    listed = [month for part in parts if (month := _month(part))]
    return listed if listed and len(listed) == len(parts) else None


def _as_run(listed: list[int]) -> list[int] | None:
    """The months in order, if they follow one another without a gap and end in the current year."""
    if min(listed) < 0:
        steps = sorted(-month - 12 if month < 0 else month for month in listed)
        unbroken = steps == list(range(steps[0], steps[0] + len(steps)))
        return _run(steps[0], len(steps)) if unbroken and steps[-1] > 0 and len(steps) <= 12 else None
    # `1, 12` may well be January to December, so two months must come in order.
    runs = (_run(first, len(listed)) for first in (listed if len(listed) > 2 else listed[:1]))
    return next((run for run in runs if sorted(run) == sorted(listed)), None) if len(listed) <= 12 else None


class SeasonReader:
    def __init__(self, terms: Collection[str]) -> None:
        self._terms = terms

    @cached_property
    def _runs(self) -> dict[tuple[int, ...], str]:
        runs = {tuple(listed): term for term in self._terms if (listed := months(term))}
        return runs | {tuple(_run(1, 12)): "Annual"}

    def __call__(self, text: str) -> list[Match]:
        listed = months(text)
        if not listed:
            return self._in_part(text)
        run = _as_run(listed)
        if run and (term := self._runs.get(tuple(run))):
            return [certain(term)]
        if run:
            return self._nearest(run, "no term has exactly these months")
        return self._nearest(listed, "the months are not one unbroken run that ends in this year")

    def _in_part(self, text: str) -> list[Match]:
        parts = re.findall(r"[A-Za-z]+(?:(?:-| to )[A-Za-z]+)?|\d+", text)
        listed = [month for part in parts for month in months(part) or ()]
        return self._nearest(listed, "it says more than these months") if listed else []

    def _nearest(self, listed: list[int], reason: str) -> list[Match]:
        wanted = {abs(month) for month in listed}
        overlaps = {term: len(wanted & {*run}) / len(wanted | {*run}) for run, term in self._runs.items()}
        return best_first(
            doubtful(term, reason, 0.88 * overlap + (0.01 if term == "Annual" else 0))
            for term, overlap in overlaps.items()
            if overlap >= 0.5
        )[:8]
