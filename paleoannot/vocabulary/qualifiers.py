"""The words of a header: vocab/spellings.toml names quantities, and qualifiers.toml qualifies them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, TypeVar

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.chronology import chronology_names
from paleoannot.vocabulary.seasons import months
from paleoannot.vocabulary.spelling import key
from paleoannot.vocabulary.units import datum

_T = TypeVar("_T")
# Chain lengths start above C14, which is radiocarbon, and C13, which is an isotope.
CHAIN = re.compile(r"(?i)n?-?c ?(1[6-9]|[23]\d)(?::\d)?")
_SIZE = re.compile(r"[<>] ?[\d.]+(?: ?[um]m)?|[\d.]+(?: ?um)? ?- ?[\d.]+ ?[um]m")
_NUMBERED_COLUMN = re.compile(r"(?i)\d[_.]s[dt]")  # In `SST2_sd` the 2 may number the column.
_NUMBER = re.compile(r"-?\d+|\d+\.\d+|\d+ ?- ?\d+")
_PERCENTILE = re.compile(r"([1-9][05])th")
_DATUM_END = ("db", "ow", "dt", "ap")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Qualifier(NamedTuple):
    role: str  # A section of qualifiers.toml, or taxon, datum, size or number.
    value: str


def qualifier(text: str) -> Qualifier | None:
    if (found := _look_up(_qualifiers(), text)) and not _NUMBERED_COLUMN.match(text):
        is_literal = found.role in ("material", "vague material", "method")
        return Qualifier(found.role, text.replace("_", " ")) if is_literal and not found.value else found
    if CHAIN.fullmatch(text):
        return Qualifier("material", text)
    if ordinal := _PERCENTILE.fullmatch(text):
        half = "Low" if int(ordinal[1]) < 50 else "High"
        return Qualifier("statistic", "median") if ordinal[1] == "50" else Qualifier("level", half)
    if _NUMBER.fullmatch(text):
        return Qualifier("number", text)
    if text[0] in "<>0123456789" and _SIZE.fullmatch(text.replace("_", " ")):
        return Qualifier("size", text)
    if text[-2:].lower() in _DATUM_END and (standard := datum(text.replace("_", " "))):
        return Qualifier("datum", standard)
    return season(text) if text[0] in "JFMASONDjfmasond" and text.replace("-", "").isalpha() else None


def season(text: str) -> Qualifier | None:
    if not (run := months(text)):
        return None
    ends = dict.fromkeys(_MONTHS[abs(month) - 1] for month in (run[0], run[-1]))
    return Qualifier("season", "Annual" if len(run) == 12 else "-".join(ends))


def quantities_spelled(text: str) -> list[str]:
    """The usual meaning first."""
    return _look_up(_spellings(), text) or []


def expansion(text: str) -> str:
    return _look_up(_abbreviations(), text) or ""


def _look_up(table: Mapping[str, _T], text: str) -> _T | None:
    spelling = key(text)
    return (
        table.get(text)
        or table.get(spelling)
        or table.get(spelling[:1] + spelling[1:-1].replace("-", "") + spelling[1:][-1:])
    )


@cache
def _qualifiers() -> dict[str, Qualifier]:
    return {
        word: Qualifier(role, value)
        for role, values in vocab_table("qualifiers").items()
        for value, words in values.items()
        for word in words.split()
    }


@cache
def _spellings() -> dict[str, list[str]]:
    table, spellings = vocab_table("spellings"), defaultdict(list)
    for name, about in chronology_names().items():
        for spelling in (name, *about.spellings) if not about.is_derived else ():
            spellings[key(spelling)].append(about.replaces or name)
    for name, words in (*table["terms"].items(), *table["without_term"].items()):
        for word in words.split():
            spellings[word].append(name)
    return dict(spellings)


@cache
def _abbreviations() -> dict[str, str]:
    table = vocab_table("spellings")["abbreviations"]
    return {word: phrase for phrase, words in table.items() for word in words.split()}
