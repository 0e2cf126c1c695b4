"""What keeps the model's first answer from being sure. Training sets the bars with these rules in force."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from paleoannot import names
from paleoannot.columns.quantities import like_units, units_clash, units_suit
from paleoannot.columns.roles import AFTER_VARIABLE
from paleoannot.locations import vocab_table
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.schema.values import NoValue
from paleoannot.vocabulary.roles import role_of
from paleoannot.vocabulary.spelling import MISSING

if TYPE_CHECKING:
    from paleoannot.ranking.clues import Clue
    from paleoannot.ranking.observation import Observation

# Curators disagree on what some columns mean, and the network is then confident of one school's answer.
# So this share of earlier studies must have given it to a like column, unless the column itself names it.
_LEAST_AGREEMENT = {names.PROXY: 0.5, **dict.fromkeys(names.INTERPRETATION_FIELDS, 0.8)}
_NAMING = frozenset(
    ["header names", "header mentions", "name spells", "matrix is", "retired key spells", "statement names"]
)
_USUAL = 0.75  # The same share, from which units that nothing states are the usual ones.
_PLAIN = ("exact", "whole", "no term")
_STATED = ("header", "description", "column", "matrix", "sibling", "no term")
_FROM_SOME_DATE = ("yr BP", "yr 14C BP", "yr AD")


def bar_for(bars: Mapping[str, float], kind: str) -> float:
    """The least probability of a sure answer, from one field's bars."""
    return bars.get(kind, bars.get("any", 2.0))


def is_in_header(seen: Observation, field: str, term: str) -> bool:
    """Such units are read and not guessed, so the model need only find them likely."""
    return field == names.UNITS and seen.profile.units_basis == "header" and term == seen.profile.units


def kind_of_answer(seen: Observation, field: str, term: str, agreement: float) -> str:
    """Each kind has a bar of its own, so that easy columns do not vouch for hard ones."""
    profile = seen.profile
    if field == names.NAME and profile.name_basis in _PLAIN and term == (profile.name or KEEP):
        return "stated"
    if field == names.UNITS and profile.units_basis in _STATED and term == (profile.units or KEEP):
        return "stated"
    if term in (KEEP, NoValue.NONE_APPLIES):
        return "no term"
    if seen.table.is_chron:
        return "chronology"
    if field == names.UNITS and agreement < _USUAL:
        return "unusual"
    return "error" if profile.role == "error" else "other"


def doubt(
    seen: Observation, field: str, term: str, agreement: float, clues: Iterable[Clue], terms: Terms
) -> str:
    """Why a person must judge this answer however likely it is, as a sentence. Empty if none need."""
    written = next(iter(seen.said.written.get(field, ())), "")
    if field == names.ARCHIVE:
        return f"The file says “{written}”." if written and terms.listed(field, written) != term else ""
    if seen.profile.is_empty:
        return "The column holds no values to judge by."
    if field in (names.NAME, names.VARIABLE) and "unreliable" in seen.profile.header.treatment.split():
        return "Its header says that it is not reliable, and the term would hide that."
    if field == names.NAME:
        return _about_name(seen, term, terms)
    if field == names.UNITS:
        return _about_units(seen, term, written, terms)
    if written and (field not in (names.PROXY, names.VARIABLE) or terms.listed(field, written) != term):
        return f"The file says “{written}”, and only a person may replace that."
    if field == names.KIND:
        return ""
    if field in AFTER_VARIABLE and names.VARIABLE not in seen.chain:
        return "It depends on the interpretation, which is still open."
    if seen.interpretation and field != names.PROXY:
        return "Too few studies give a second interpretation to vouch for one."
    if field in (names.PROXY, names.VARIABLE) and (why := seen.why_no_proxy(terms)):
        return "" if term == NoValue.NONE_APPLIES else f"It should have none of its own, as {why}."
    if term == NoValue.NONE_APPLIES:
        return "Only the author can say that a measurement means nothing." if field == names.VARIABLE else ""
    is_named = not written and any(clue[:2] == (field, term) and clue[2] in _NAMING for clue in clues)
    is_disputed = field == names.VARIABLE and not written and term in vocab_table("asking")["disputed"]
    if is_disputed or (agreement < _LEAST_AGREEMENT[field] and not is_named):
        return "Earlier studies do not agree on this for such columns."
    return ""


def _about_name(seen: Observation, term: str, terms: Terms) -> str:
    stated = seen.held_units if seen.held_units.units else seen.profile.header
    units = stated.likely_units or like_units(stated.units)
    is_measured = seen.profile.shape.has_numbers and units not in ("", "unitless")
    if term != KEEP and (units_clash(term, units) or (is_measured and role_of(term) == "label")):
        return f"A column named {term} cannot be in {stated.units}."
    if term == seen.profile.name and "values" in seen.profile.doubts:
        return f"Its values are not those of {term}."
    if term != KEEP and seen.profile.name_basis == "no term" and seen.profile.quantity:
        return f"The header says {seen.profile.quantity}, which has no standard term."
    return ""


def _about_units(seen: Observation, term: str, written: str, terms: Terms) -> str:
    """Other units than the file states would change what every value means."""
    says_something = bool(written) and written.lower() not in (*MISSING, "unknown")
    stated = seen.held_units if says_something else seen.profile.header
    meant = (stated.likely_units or KEEP) if stated.units else ""
    # A bare `yr` does not say from when the years count, nor `BP` that they are radiocarbon years.
    is_refined = (meant == "year" and term in _FROM_SOME_DATE) or (meant, term) == ("yr BP", "yr 14C BP")
    is_meant = (
        term == meant or is_refined or (says_something and terms.standard(names.UNITS, written) == term)
    )
    if (says_something or meant) and not is_meant:
        return f"The file says “{written}”." if says_something else f"The header says “{stated.units}”."
    if term == KEEP:
        return "" if meant else "Its units seem to have no standard term, and the file does not give them."
    name = seen.answers.get(names.NAME) or seen.profile.name
    # `age` and `year` head one another's values too often to say anything against them.
    if name and terms.axis_kind(name) != "time" and not units_suit(name, term):
        return f"A column of {name} cannot be in {term}."
    return ""
