"""Why the first option is first: the evidence whose removal costs it most."""

import math
from collections.abc import Mapping, Sequence

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.clues import Clue
from paleoannot.ranking.observation import Observation

# Each is hidden in turn. To a reader, the profile is part of the header.
TRIALS = {
    "header": ("header", "profile"),
    "held": ("held",),
    "statements": ("statements",),
    "values": ("values",),
    "siblings": ("siblings",),
    "site": ("site",),
    "titles": ("titles",),
}
_GENERAL = {
    "header": "header suggests it",
    "held": "its other metadata fits",
    "statements": "its description or basis suggests it",
    "values": "values fit",
    "siblings": "other columns fit",
    "site": "usual near this site",
    "titles": "publication suggests it",
}
# In order of preference, when the evidence points straight at the term.
_POINTED = {
    "holds": "the file says so",
    "holds a spelling": "the file says so",
    "holds a listed synonym": "LiPDverse reads the file's value so",
    "holds something like": "close to the file's value",
    "retired key spells": "an older key says so",
    "other field spells": "follows from its other fields",
    "holds no term": "the file's units have no other term",
    "notes mention": "its notes mention it",
    "statement mentions": "its description or basis mentions it",
    "header states nearly": "the header states the units",
    "units by: column": "as the column whose error it is",
    "units by: description": "its description states the units",
    "reads as: no term": "the vocabulary has no term for it",
    "reads as: description": "its description says so",
    "reads as: table": "follows from the rest of the table",
    "chronology spells": "the usual name in a chronology",
    "header spells": "header matches",
    "header is the term": "header matches",
    "reads as: whole": "header matches",
    "header is listed": "LiPDverse reads this header so",
    "name spells": "name matches",
    "header names": "header names it",
    "header mentions": "header mentions it",
    "header resembles most": "header resembles it",
    "header resembles nothing": "no term resembles the header",
    "units by: values": "the size of its values fits",
    "units by: usual": "usual for this quantity",
    "its column has": "as the column whose error it is",
    "title mentions": "publication mentions it",
    "twin has": "a like column has it",
    "sibling spells": "another column measures it",
    "sibling mentions": "another header mentions it",
}
_LEAST_SUPPORT = 0.7  # In log-odds: without that evidence the odds would halve.
_MOST_REASONS = 2


def reason_for(
    term: str,
    field: str,
    seen: Observation,
    clues: Sequence[Clue],
    probability: float,
    without: Mapping[str, float],
) -> str:
    """`without` is the term's probability in each of TRIALS."""
    support = {trial: _log_odds(probability) - _log_odds(lessened) for trial, lessened in without.items()}
    telling = sorted((t for t in support if support[t] >= _LEAST_SUPPORT), key=lambda trial: -support[trial])
    phrases = [_phrase(trial, field, term, clues) for trial in telling[:_MOST_REASONS]]
    return ", ".join(phrases) or _usual(field, seen)


def _phrase(trial: str, field: str, term: str, clues: Sequence[Clue]) -> str:
    pointing = (clue[2:4] for clue in clues if clue[:2] == (field, term))
    ways = {way for way, group in pointing if layout.KIND_OF_GROUP[group] in TRIALS[trial]}
    return next((phrase for way, phrase in _POINTED.items() if way in ways), _GENERAL[trial])


def _usual(field: str, seen: Observation) -> str:
    before = layout.CHAIN[: layout.CHAIN.index(field)]
    telling = (names.ARCHIVE, names.NAME, names.PROXY, names.VARIABLE)
    given = dict.fromkeys(seen.answers[each] for each in telling if each in before and each in seen.answers)
    return f"usual for {', '.join(list(given)[-2:])}" if given else "common in other files"


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(bounded / (1 - bounded))
