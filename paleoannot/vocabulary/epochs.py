"""Units of time that count from an epoch: the scale, the epoch and the clock must all agree."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.matches import Match, certain, doubtful

PRESENT = 1950
_WORDS = vocab_table("unit_words")["years"]
_WORD = re.compile("|".join(f"(?P<{name}>{spellings})" for name, spellings in _WORDS.items()))
_EPOCHS = {"bp": "yr BP", "ad": "yr AD", "b2k": "yr b2k"}
_YEAR = r"(?:(?:the )?year |A\.?D\.? ?|C\.?E\.? ?)*(1[89]\d\d|20\d\d)(?:\.\d{1,2})?"
_YEAR += r"(?![-–\d]|\.\d| ?(?:to |y|cal|B\.?P|are |were |ha[sv]))(?: ?(?:A\.?D|C\.?E)\b\.?)?"
_PRESENT = r"(?:B\.?P\.?|(?:before )?[\"']?present[\"']?(?: day)?|datum|year zero|zero year)"
_IS = r"[ (\[_]*(?:[=:,]|is|i\.e\.,?|(?:is )?(?:defined|taken|set) (?:as|to|at)|(?:relative|refers) to)?[ (]*"
_ZERO_YEAR = re.compile(
    rf"(?i)(?<![a-z]){_PRESENT}{_IS}{_YEAR}"
    rf"|(?:(?<=year)|(?<=years)|(?<=yr)|(?<=yrs)|(?<=\ba)|(?<=ka)|(?<=age)|^)[ ._(]*"
    rf"(?:before|prior to|relative to|b\.?)[ _]?{_YEAR}"
    rf"|(?<![a-z])y?b_?{_YEAR}"
    rf"|(?<!\d){_YEAR} ?(?:=|as) ?(?:{_PRESENT}|0\b|zero)"
    r"|(?:(?<![a-z])|(?<=yr)|(?<=ka))b(?:efore)? ?2k(?![a-z])"
)
_CONVERTED = re.compile(r"(?i)convert|subtract|originally|corrected (?:to|from)|shifted")
_LONGEST_TEXT = 600


class Count(NamedTuple):
    """How a unit of time counts."""

    years: int  # In one unit.
    era: Literal["before", "CE", "BCE", ""]  # Empty if the text does not say.
    present: int | None  # The year CE that `before` counts back from, if the text says.
    is_radiocarbon: bool


@lru_cache(maxsize=2048)
def present_in(text: str) -> int | None:
    """The year CE that a header or a comment says ages count back from, as `BP = 2000` does."""
    text = " ".join(text[:_LONGEST_TEXT].split())
    years = {int(found[found.lastindex]) if found.lastindex else 2000 for found in _ZERO_YEAR.finditer(text)}
    return years.pop() if len(years) == 1 and not _CONVERTED.search(text) else None


def _squashed(text: str) -> str:
    return (
        re.sub(r"[ _.,;()\[\]-]|where|with", "", text.lower()).replace("ad/ce", "ad").replace("ce/ad", "ad")
    )


def _said(text: str) -> set[str]:
    """The kinds of word in a text made of nothing but words about years."""
    found = list(_WORD.finditer(squashed := _squashed(text).replace("/", "")))
    is_whole = "".join(word[0] for word in found) == squashed and not text.endswith("-")
    return {word.lastgroup or "" for word in found} if is_whole else set()


def _without_present(text: str) -> str:
    return _ZERO_YEAR.sub(" BP ", " ".join(text.split())) if present_in(text) else text


@lru_cache(maxsize=1024)
def count_of(units: str) -> Count | None:
    """None unless the units are of time."""
    said = _said(_without_present(units))
    counts_back = bool(said & {"bp", "b2k", "ago"})
    is_of_era = bool(said & {"ad", "bc"})
    if not said or (counts_back and is_of_era) or ("/" in units and not (counts_back or is_of_era)):
        return None
    if {"radiocarbon", "calendar"} <= said:
        return None
    years = 1_000_000 if "mega" in said else 1000 if "kilo" in said else 1
    if is_of_era:  # Under BC/AD, the years BC are the negative ones.
        return Count(years, "CE" if "ad" in said else "BCE", None, False)
    is_dated = "bp" in said or "mega" in said or _squashed(units) in ("ka", "calka", "yrka")
    present = present_in(units) or (2000 if "b2k" in said else PRESENT if is_dated else None)
    return Count(years, "before" if present or counts_back else "", present, "radiocarbon" in said)


def read_epoch(text: str) -> list[Match]:
    """Matches for a text made of nothing but words about years."""
    present = present_in(text)
    said, squashed = _said(rest := _without_present(text)), _squashed(rest)
    if present == 2000 and said:
        said = said - {"bp"} | {"b2k"}
    epochs = [term for name, term in _EPOCHS.items() if name in said]
    if not said or ("/" in squashed and not (epochs or "bc" in said)):
        return []
    term, trouble = _term(said, epochs, squashed)
    if "/" in squashed or text.startswith("-"):
        trouble = trouble or "the sign or slash is unclear"
    if present not in (None, PRESENT, 2000):
        trouble = f"it counts from {present}, and other tools take {term} to count from {PRESENT}"
    if not trouble:
        return [certain(term)]
    others = [other for other in ("yr BP", "yr AD", "yr ka", "year") if other != term]
    return [doubtful(term, trouble, 0.9), *(doubtful(other, trouble, 0.6) for other in others)]


def _term(said: set[str], epochs: list[str], squashed: str) -> tuple[str, str]:
    """The nearest term, and what keeps it from being the same."""
    if "mega" in said:
        return "yr ka", "millions of years: the values are on another scale"
    if "bc" in said:
        return "yr AD", "years BC count backwards"
    if len(epochs) > 1:
        return epochs[0], "it names two epochs"
    if "radiocarbon" in said:
        if "calendar" in said:
            return "yr BP", "calibrated or radiocarbon years?"
        if "kilo" in said:
            return "yr 14C BP", "thousands of radiocarbon years: the values are on another scale"
        return "yr 14C BP", "" if epochs == ["yr BP"] else "it does not say before present"
    if "ago" in said:
        return "yr ka" if "kilo" in said else "yr BP", "years ago need not count from 1950"
    if "kilo" in said:
        if epochs == ["yr BP"] or (not epochs and squashed in ("ka", "calka")):
            return "yr ka", ""
        return "yr ka", "thousands of years, but yr ka counts back from 1950"
    if epochs:
        return epochs[0], ""
    if squashed in ("year", "years", "yr", "yrs"):
        return "year", ""
    return "yr BP" if "calendar" in said else "year", "it names no epoch"
