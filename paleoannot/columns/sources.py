"""Which column another may have been calculated from, and which one the file itself points to."""

import re

from paleoannot import names
from paleoannot.columns.mentions import mentioned
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import like_units, term_of
from paleoannot.columns.roles import can_be_proxy, column_role
from paleoannot.lipd import Column
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.header_facts import INFERRED

_PROXY_KEYS = (names.PROXY, "proxyObservationType")
_PROSE_KEYS = ("calibration.equation", "calibration.method", "description", "longName")
_CONTRAST = re.compile(
    r"\b(not?|independent\w*|compar\w+|unlike|instead|rather|see|used (for|to|in))\b", re.IGNORECASE
)


def is_reconstruction(column: Column) -> bool:
    """Whether it was calculated: the file says so, or it is a temperature or the like and says nothing."""
    kind = term_of(names.KIND, column.get(names.KIND))
    if kind == "inferred":
        return True
    if "measured" in profile_of(column).header.treatment:
        return False
    # Old files call every column measured, so only a borehole's temperatures are taken at that word.
    is_measured = kind == "measured" and "borehole" in column.dataset.get(names.ARCHIVE).lower()
    return _is_climate(column) and not is_measured


def source_candidates(column: Column) -> list[Column]:
    """What a person may pick, likeliest first: never an axis, an error or a fellow reconstruction."""
    named = _named_by(column)
    return sorted(
        (other for other in column.dataset.paleo_columns if _can_be_source(other, column)),
        key=lambda other: (other.table is not column.table, _quantity(other) not in named),
    )


def has_source_candidate(column: Column) -> bool:
    return any(_can_be_source(other, column) for other in column.dataset.paleo_columns)


def supported_source(column: Column) -> Column | None:
    """The one measurement in its table that its proxy, header, calibration or description names."""
    if not (can_be_proxy(column) and is_reconstruction(column) and (named := _named_by(column))):
        return None
    found = [
        other
        for other in column.table.columns
        if _measurement(other) in named and _can_be_source(other, column) and not is_reconstruction(other)
    ]
    if found[1:]:  # As when several species were measured, and the description says which.
        words = column.get("description").replace(",", " ").split()
        found = [other for other in found if other.header in words]
    return found[0] if len(found) == 1 else None


def _can_be_source(other: Column, column: Column) -> bool:
    if other is column or not can_be_proxy(other, role := column_role(other)):
        return False
    if _is_climate(other):
        return not is_reconstruction(other)
    proxy = _proxy(other)
    if proxy and proxy == _proxy(column) and not _quantity(other):
        return term_of(names.KIND, other.get(names.KIND)) == "measured"
    # A calculated step on the way, as seawater δ18O is to salinity, unless the link would be a loop.
    return role != "inferred" or other.source is not column


def _is_climate(column: Column) -> bool:
    is_in_degrees = like_units(column.get(names.UNITS)) == "degC"
    return is_in_degrees or _quantity(column) in vocab_table("roles")["terms"]["reconstructed"]


def _proxy(column: Column) -> str:
    written = next(filter(None, map(column.get, _PROXY_KEYS)), "")
    return term_of(names.PROXY, written) or written


def _quantity(column: Column) -> str:
    """The term that it has, or else the one that it reads as."""
    return column.name if load_vocabulary().is_term(names.NAME, column.name) else profile_of(column).name


def _measurement(column: Column) -> str:
    """The term that it surely holds. Seawater δ18O is itself calculated, often from the temperature."""
    as_written = load_vocabulary().standard(names.NAME, column.header)
    return "" if as_written and INFERRED in as_written.adds else term_of(names.NAME, column.name)


def _named_by(column: Column) -> set[str]:
    """The quantities that the column says it comes from. Its proxy, if it has one, overrules the rest."""
    if proxy := _proxy(column):
        return {term_of(names.NAME, proxy), *vocab_table("roles")["measured_as"].get(proxy, ())} - {""}
    if not _is_climate(column):
        return set()
    header = column.header.replace("-", " ").replace(".", " ")
    prose = (text for text in map(column.get, _PROSE_KEYS) if not _CONTRAST.search(text))
    return {term for text in (header, *prose) for term in mentioned(text)} - {_quantity(column)}
