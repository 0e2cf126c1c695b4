"""Whether a column can hold a quantity, given its units, values and archive."""

from functools import lru_cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.quantities import (
    archive_suits,
    quantity,
    size_limits,
    size_suits,
    units_confirm,
    units_suit,
)
from paleoannot.vocabulary.roles import role_of_term
from paleoannot.vocabulary.units import dimension

__all__ = [
    "Meaning",
    "archive_of",
    "archive_suits",
    "like_units",
    "meaning_of",
    "quantity",
    "size_limits",
    "size_suits",
    "term_of",
    "units_clash",
    "units_confirm",
    "units_suit",
]

# A doubtful match this good is the same kind of thing on another scale, as kelvin is to degC.
_SAME_DIMENSION = 0.85


class Meaning(NamedTuple):
    """A column in standard terms. Each is empty where its text does not stand for a term."""

    name: str
    units: str
    is_derived: bool  # An anomaly, a spread or the like, which need not lie in the variable's own range.


def term_of(field: str, text: str) -> str:
    """The term that the text spells, or nothing."""
    match = load_vocabulary().standard(field, text) if text else None
    return match.term if match else ""


def archive_of(dataset: Dataset) -> str:
    return term_of(names.ARCHIVE, dataset.get(names.ARCHIVE))


def meaning_of(column: Column) -> Meaning:
    name = load_vocabulary().standard(names.NAME, column.name)
    is_derived = bool(column.get("summaryStatistic") or (name and "summaryStatistic" in name.adds))
    return Meaning(name.term if name else "", term_of(names.UNITS, column.get(names.UNITS)), is_derived)


def like_units(text: str) -> str:
    """Units of the same dimension as the text, for `units_suit`: degC for kelvin. Empty if it is unknown."""
    return term_of(names.UNITS, text) or _like_units(text)


@lru_cache(maxsize=1024)
def _like_units(text: str) -> str:
    found = load_vocabulary().matcher(names.UNITS).understand(text) if text else []
    measures = dimension(text) if len(text) > 1 else ""
    close = [
        m.term for m in found if m.score >= _SAME_DIMENSION or (measures and dimension(m.term) == measures)
    ]
    return close[0] if len({dimension(term) for term in close}) == 1 else ""


def units_clash(term: str, units: str) -> bool:
    """As `not units_suit`, but a note or a flag may repeat the units of what it is about."""
    return not units_suit(term, units) and bool(quantity(term).units or role_of_term(term) == "quantity")
