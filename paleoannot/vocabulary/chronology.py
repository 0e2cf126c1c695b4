"""The names that geoChronR and PaCTS use for the columns of a dating table, from vocab/chronology.toml."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.header import read_header
from paleoannot.vocabulary.matches import Match, certain, doubtful
from paleoannot.vocabulary.spelling import key, letters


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
    header = read_header(text)
    is_error = header.is_one_sigma and header.fit != "part"
    return chronology_name_of(header.quantity, header.meanings, header.treatment, True) if is_error else ""


def chronology_name_of(quantity: str, meanings: Sequence[str], treatment: str, is_error: bool) -> str:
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
