"""The names that geoChronR and PaCTS use for the columns of a dating table, from vocab/chronology.toml."""

import re
from functools import cache
from typing import NamedTuple

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.matches import Match, certain, doubtful
from paleoannot.vocabulary.spelling import key, letters

_ERROR = re.compile(
    r"(?i)(.+?)[ _.]*(?:[12] ?(?:s|sd|sigma)[ _]?)?"
    r"(?:err(?:or)?|unc(?:ertainty)?|sd|std[ _]?dev|sigma|±|\+/-)"
)


class ChronologyName(NamedTuple):
    gloss: str
    spellings: tuple[str, ...] = ()
    replaces: str = ""
    error: str = ""
    text: bool = False
    quantity: str = ""
    treatment: str = ""

    @property
    def is_derived(self) -> bool:
        """Whether a header gives it as another quantity with a word beside it."""
        return bool(self.quantity)


@cache
def chronology_names() -> dict[str, ChronologyName]:
    return {name: ChronologyName(**entry) for name, entry in vocab_table("chronology").items()}


@cache
def _by_spelling() -> dict[str, str]:
    return {
        key(spelling): name
        for name, about in chronology_names().items()
        for spelling in (name, about.replaces, *about.spellings)
        if spelling
    }


def chronology_name(text: str) -> str:
    """The name that a header or a LiPDverse term spells, or nothing."""
    if name := _by_spelling().get(key(text)):
        return name
    error = _ERROR.fullmatch(text[:200])
    of = _by_spelling().get(key(error[1])) if error else None
    return chronology_names()[of].error if of else ""


def chronology_name_of(quantity: str, meanings: list[str], treatment: str, is_error: bool) -> str:
    """For a parsed header. `meanings` are all that its main word may stand for."""
    table = _by_parts()
    wanted = (quantity, *(each for each in meanings if quantity in meanings))
    name = next(
        filter(None, (table.get((each, word)) for word in (*treatment.split(), "") for each in wanted)), ""
    )
    return chronology_names()[name].error if name and is_error else name


@cache
def _by_parts() -> dict[tuple[str, str], str]:
    return {
        (about.quantity or about.replaces or name, about.treatment): name
        for name, about in chronology_names().items()
        if about.treatment != "error"
    }


def search_chronology(text: str) -> list[Match]:
    """The name that the text spells, then those that it is part of."""
    spelled, wanted = chronology_name(text), letters(text)
    partly = (
        name
        for name, about in chronology_names().items()
        if wanted and name != spelled and any(wanted in letters(each) for each in (name, *about.spellings))
    )
    found = [doubtful(name, "contains what you typed", 0.9) for name in partly]
    return [certain(spelled), *found] if spelled else found
