"""What a column is for: a depth, a time, a quantity, or something kept beside one."""

import re
from typing import Literal

from paleoannot import names
from paleoannot.vocabulary.header_facts import BOUND_OR_EXTREME
from paleoannot.vocabulary.matcher import LONGEST
from paleoannot.vocabulary.matches import Match
from paleoannot.vocabulary.spelling import words

Role = Literal["depth", "time", "auxiliary", "quantity"]

CURATED = {
    ("depth", names.NAME): ("depth", "depthTop", "depthBottom"),
    ("depth", names.UNITS): ("cm", "m", "mm"),
    ("time", names.NAME): ("year", "age", "age14C"),
    ("time", names.UNITS): ("yr AD", "yr BP", "yr ka", "yr 14C BP", "yr b2k", "year"),
}
_AUXILIARY_TERMS = re.compile(
    r".*[Uu]ncertainty.*|EPS|RBAR|correlationCoefficient|segmentLength|sampleCount|siteCount|count|sampleID"
    r"|notes|core|hole|section|site|sequence|material|latitude|longitude|elevation|duration|correction"
    r"|hasGap|hasHiatus|isReliable|interpretationApplies|rejected|reservoir|volume"
)
_AUXILIARY_WORDS = re.compile(
    r"err(or)?s?|unc|uncert\w*|sd|stdev|stddev|std|sem|sigma|precision|rmsep?|ids?|labels?|notes?|comments?"
    r"|remarks?|flags?|names?|codes?|references?|reliable|replicates?|type|material|species|lab|laboratory"
)
_WATER_WORDS = frozenset(["water", "lake", "snow", "thermocline", "mixed", "table", "paleo"])
_DEPTH_WORDS = frozenset(["depth", "depths", "mbsf", "cmbsf", "mcd", "mblf", "cmblf"])
_TIME_WORDS = frozenset(["age", "ages", "year", "years", "yr", "date", "time", "ka", "kyr", "bp", "ad", "ce"])


def _of_term(term: str) -> Role:
    if term in CURATED["depth", names.NAME]:
        return "depth"
    if term in CURATED["time", names.NAME] or term == "JulianDay":
        return "time"
    return "auxiliary" if _AUXILIARY_TERMS.fullmatch(term) else "quantity"


def role(header: str, understood: list[Match]) -> Role:
    best = understood[0] if understood else None
    if best and best.safe:
        return _of_term(best.term)
    said = set(words(header[:LONGEST]))
    if any(_AUXILIARY_WORDS.fullmatch(word) for word in said):
        return "auxiliary"
    if best and best.score > 0.95:
        return _of_term(best.term)
    guess = _of_term(best.term) if best else None
    if guess == "depth" or (guess is None and said & _DEPTH_WORDS):
        return "quantity" if said & _WATER_WORDS else "depth"
    if guess == "time" or (guess is None and said & _TIME_WORDS):
        return "time"
    # An unasked quantity is a worse mistake than a needless question, and Tmax or `Pinus count` is one.
    if best and guess == "auxiliary" and best.score > 0.75 and best.reason != BOUND_OR_EXTREME:
        return "auxiliary"
    return "quantity"
