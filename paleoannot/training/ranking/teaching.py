"""What real files teach: slips are dropped, gaps are filled, and dates follow one convention."""

import fnmatch
import re
from collections.abc import Iterator, Mapping
from functools import cache

from paleoannot import names
from paleoannot.columns.profile import ColumnProfile, profile_of
from paleoannot.lipd import Column
from paleoannot.locations import vocab_table
from paleoannot.ranking.observation import Answers, Observation, units_in
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.training.ranking.examples import NO_MEANING, NONE, Taught
from paleoannot.vocabulary.chronology import chronology_names
from paleoannot.vocabulary.header_facts import is_isotope
from paleoannot.vocabulary.quantities import quantity, units_suit

_YEARS = ("year", "yr BP", "yr 14C BP")
_RADIOCARBON = (
    "age14C",
    "age14CUnc",
    "reservoirAge14C",
    "reservoirAge14CUncertainty",
    "deltaR",
    "deltaRUncertainty",
)
_CALENDAR = ("age", "ageUnc", "ageUncorrected")
_MEASURES_OF_NOTHING = ("ratio", "fraction")


def curated_term(terms: Terms, field: str, text: str) -> str:
    """The term that LiPDverse reads the text as."""
    term = terms.listed(field, text)
    # Its synonyms of units can change the scale (kelvin for degC), unless there is no scale (NA).
    return terms.standard(field, text) if field == names.UNITS and term != "unitless" else term


def corrected(held: Mapping[Column, Answers], terms: Terms) -> Iterator[tuple[Column, Answers]]:
    own = {column: _of_column(column, answers, terms) for column, answers in held.items()}
    for column, answers in own.items():
        if (place := profile_of(column).error_of) is not None:
            _follow(answers, own[column.table.columns[place]], column.is_chron)
        yield column, {field: term for field, term in answers.items() if term}


def as_taught(seen: Observation, answers: Answers, terms: Terms) -> Taught:
    """Some compilations give errors and ages their record's proxy. None applies, and that term comes next."""
    if not seen.why_no_proxy(terms):
        return answers
    return {**answers, **{f: ";".join(dict.fromkeys((NONE, answers.get(f, NONE)))) for f in NO_MEANING}}


def _of_column(column: Column, held: Answers, terms: Terms) -> dict[str, str]:
    profile, answers = profile_of(column), dict(held)
    name = answers.get(names.NAME) or _model_labelled(column.header, column.is_chron)
    # Some releases dealt a table's labels out in another order, so that `TEX86` is named as a species.
    if profile.name_basis == "exact" and profile.role == "quantity" and not profile.doubts:
        name = name if name == profile.name or column.is_chron else ""
    is_taxon = profile.header.is_abundance and profile.name_basis == "no term"
    answers[names.NAME] = name = name or (KEEP if is_taxon else "")
    # A compilation may copy its record's proxy to every column, as d18O to a column of d2H.
    own, proxy = terms.standard(names.PROXY, name), answers.get(names.PROXY, "")
    if own and proxy != own and is_isotope(proxy):
        answers[names.PROXY] = ""
    units = answers.get(names.UNITS) or _written_units(column, profile)
    if column.is_chron and units in _YEARS:
        units = "yr 14C BP" if name in _RADIOCARBON else "yr BP" if name in _CALENDAR else units
    needs_units = profile.role in ("time", "depth") or (profile.role == "error" and column.is_chron)
    needs_units |= bool(quantity(name).usual) or quantity(name).units in (("permil",), ("temperature",))
    is_slip = (units == "unitless" and needs_units) or (
        name != "age" and name != KEEP and not units_suit(name, units)
    )
    answers[names.UNITS] = "" if is_slip else units
    answers[names.KIND] = terms.axis_kind(name) or answers.get(names.KIND, "")
    return answers


def _written_units(column: Column, profile: ColumnProfile) -> str:
    written = column.get(names.UNITS)
    return units_in(profile, written).likely_units if written else ""


def _follow(error: dict[str, str], of: Answers, is_chron: bool) -> None:
    """An error of a date has a name of its own, and the date's units."""
    about = chronology_names().get(of.get(names.NAME, "")) if is_chron else None
    if about and about.error and error[names.NAME] in ("uncertainty", "uncertainty1s", "ageUnc"):
        error[names.NAME] = about.error
    if is_chron and error[names.UNITS] in _YEARS and of.get(names.UNITS) in _YEARS:
        error[names.UNITS] = of[names.UNITS]
    elif error[names.UNITS] == "unitless" and of.get(names.UNITS) not in (
        "",
        "unitless",
        *_MEASURES_OF_NOTHING,
    ):
        error[names.UNITS] = ""


def _model_labelled(header: str, is_chron: bool) -> str:
    return next((name for name, pattern in _patterns(is_chron) if pattern.match(header)), "")


@cache
def _patterns(is_chron: bool) -> list[tuple[str, re.Pattern[str]]]:
    listed = vocab_table("generated/labels")["chronologies" if is_chron else "measurements"]
    return [
        (
            name,
            re.compile("|".join(fnmatch.translate(each.strip()) for each in text.split("|")), re.IGNORECASE),
        )
        for name, text in listed.items()
    ]
