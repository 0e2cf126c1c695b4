"""The PaST terms of a column: those that were given, and those that our own terms imply."""

import re
from functools import lru_cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.profile import ColumnProfile, profile_of
from paleoannot.columns.quantities import archive_of, term_of
from paleoannot.columns.roles import AXES, column_role, has_numbers
from paleoannot.columns.time_span import PRESENT, NoCalendarError, counting
from paleoannot.columns.until_edited import until_edited
from paleoannot.lipd import Column, Dataset
from paleoannot.locations import vocab_table
from paleoannot.schema.past import SLOTS, past_species, past_term
from paleoannot.schema.values import NoValue
from paleoannot.text import printable
from paleoannot.vocabulary import is_marker, load_vocabulary
from paleoannot.vocabulary.elements import NAMES as ELEMENTS

# `new` keeps these parts of a NOAA file's line in the description.
_KEPT_PART = re.compile(r"(?:^|; )(error|season|detail): ([^;]+)")
_FACTS = ("datum", "inferredMaterial", "measurementMaterial", "measurementMethod", "summaryStatistic")
_UNITLESS = ("notes", "sample identification", "International Generic Sample Number")
_FACTOR = re.compile(r"([a-zA-Zµμ]+)\^?([23²³]?)")
_POWERS = {"": "", "2": "square ", "²": "square ", "3": "cubic ", "³": "cubic "}


class PastTerms(NamedTuple):
    """Named for the fields that override them. Each is a term or empty."""

    pastWhat: str
    pastMaterial: str
    pastError: str
    pastUnits: str
    pastSeasonality: str
    pastDetail: str
    pastMethod: str


class PastColumn(NamedTuple):
    terms: PastTerms
    facts: dict[str, str]  # What its header and units say besides, by field.
    lacking: tuple[str, ...]  # The fields that NOAA wants of such a column, and that have no term.
    owner: Column | None  # The column whose error it is.


@lru_cache(maxsize=4096)
def meaningful(text: str) -> str:
    """One line, or nothing for the words that files hold where they have no value."""
    text = printable(" ".join(text.split()))
    return "" if text.casefold() in vocab_table("noaa")["placeholders"] or is_marker(text) else text


def stated(target: Dataset | Column, name: str, item: int = 0) -> str:
    return meaningful(target.get(name, item))


def data_type(dataset: Dataset) -> str:
    return past_term("data type", dataset.get("pastDataType")) or _own("data_type", archive_of(dataset))


@until_edited
def past_column(column: Column) -> PastColumn:
    """An error takes from its column what it does not say itself."""
    own = _read(column)
    if not own.owner:
        return own
    of_owner = _read(own.owner)
    what, material = own.terms.pastWhat, own.terms.pastMaterial
    terms = own.terms._replace(
        pastWhat=_given(column, "pastWhat", what or of_owner.terms.pastWhat),
        pastMaterial=_given(column, "pastMaterial", material or of_owner.terms.pastMaterial),
    )
    return own._replace(terms=terms)


@until_edited
def _read(column: Column) -> PastColumn:
    profile = profile_of(column)
    name, facts = _meaning(column, profile)
    written = stated(column, names.UNITS) or facts.get(names.UNITS, "")
    if units_match := load_vocabulary().standard(names.UNITS, written) if written else None:
        facts |= units_match.adds
    facts |= {key: text for key in _FACTS if (text := stated(column, key))} | {names.UNITS: written}
    kept, role = dict(_KEPT_PART.findall(column.get("description"))), column_role(column)
    error = past_term("error", kept.get("error", "")) or from_lipd("error", names.NAME, name)
    is_error = bool(error or column.get("pastError")) or profile.role == "error"
    linked = None if profile.error_of is None else column.table.columns[profile.error_of]
    owner = (column.source or linked) if is_error else None
    inferred, measured = facts.get("inferredMaterial", ""), facts.get("measurementMaterial", "")
    # LiPDverse files the quantity that an uncertainty belongs to as its material.
    filed = "" if past_term("material", inferred or measured) else inferred or measured
    quantity = term_of(names.NAME, filed) if is_error else name
    from_noaa = past_term("what", column.get("longName"))
    what = from_noaa or _what(column, quantity, inferred, is_error)
    # Some writers copy a record's material onto its age and depth.
    material = "" if role in AXES and not from_noaa else _material(column, role, name, facts)
    season, method = stated(column, names.SEASON), facts.get("measurementMethod", "")
    implied = PastTerms(
        what,
        material * (material != what),
        error,
        _units(column, units_match.term if units_match else "", facts),
        from_lipd("seasonality", names.SEASON, term_of(names.SEASON, season))
        or past_term("seasonality", season or kept.get("season", "")),
        _own("detail", facts.get("summaryStatistic", ""))
        or _own("detail", facts.get("datum", ""))
        or past_term("detail", kept.get("detail", "")),
        past_term("method", method, or_synonym=True) or _own("method", name),
    )
    terms = PastTerms(*(_given(column, field, term) for field, term in implied._asdict().items()))
    is_wanted = {
        "pastWhat": not owner,  # One answer serves an error and its column.
        "pastUnits": not terms.pastUnits and terms.pastWhat not in _UNITLESS and has_numbers(column),
        "pastError": is_error,
        "pastMaterial": terms.pastWhat.startswith(("delta ", "Delta ")) and not is_error,
    }
    lacking = [field for field, wanted in is_wanted.items() if wanted and not getattr(terms, field)]
    return PastColumn(terms, facts, tuple(lacking), owner)


def _given(column: Column, field: str, implied: str) -> str:
    """The answer "none applies" takes an implied term away."""
    answer = column.answer(field) if field in column.raw or "notApplicable" in column.raw else ""
    return past_term(SLOTS[field], answer) if answer else implied


def _meaning(column: Column, profile: ColumnProfile) -> tuple[str, dict[str, str]]:
    """The standard name, if the column leaves no doubt of it, and what its header says besides."""
    if load_vocabulary().is_term(names.NAME, column.name):
        return column.name, {}
    is_plain = profile.name_basis == "exact" or (
        profile.name_basis == "whole" and not profile.header.treatment
    )
    if is_plain and not (profile.doubts or profile.entry.name):
        return profile.name, dict(profile.facts)
    return "", {}


def _own(table: str, text: str) -> str:
    return str(vocab_table("noaa")[table].get(text, "")) if text else ""


def from_lipd(slot: str, field: str, term: str) -> str:
    """The PaST term for one of ours."""
    if not term:
        return ""
    table = "units" if slot == "unit" else slot
    if term in vocab_table("noaa").get(table, ()):
        return _own(table, term)
    in_words = "/".join(ELEMENTS.get(symbol, "?") for symbol in term.split("/"))
    spellings = (load_vocabulary().describe(field, term).past_name, term, in_words * (slot != "unit"))
    return next(filter(None, (past_term(slot, each) for each in spellings)), "")


def _what(column: Column, name: str, inferred_material: str, is_error: bool) -> str:
    if name == "temperature":
        is_of_itself = term_of(names.VARIABLE, column.get(names.VARIABLE)) == name
        place = inferred_material or (term_of(names.DETAIL, column.get(names.DETAIL)) if is_of_itself else "")
        if exact := _own("temperature", place):
            return exact
    if (term := from_lipd("what", names.NAME, name)) or is_error or name in vocab_table("noaa")["what"]:
        return term
    written = " ".join(column.name.replace("_", " ").split())
    if "/" in written:
        return past_term("what", "/".join(ELEMENTS.get(part, part) for part in written.split("/")))
    profile = profile_of(column)
    is_telling = len(written) > 2 and not (name or profile.doubts)
    return past_term("what", written, or_synonym=is_telling) or _taxon(profile, data_type(column.dataset))


def _taxon(profile: ColumnProfile, kind: str) -> str:
    """PaST lacks most taxa. NOAA then gives the group, and the name goes beside it."""
    if not profile.header.is_abundance:
        return ""
    group = profile.header.taxon_group or (profile.matrix.group if profile.matrix else "")
    taxon = profile.header.taxon
    return past_term("what", taxon) or past_species("what", taxon, kind) or _own("taxa", group)


def _units(column: Column, units: str, facts: dict[str, str]) -> str:
    written, datum = facts[names.UNITS], facts.get("datum", "")
    if isinstance(answer := column.answer(names.UNITS), NoValue) and has_numbers(column):
        return _own("units", answer)
    if in_time := _time_units(column):
        return in_time
    former = column.get("unitsOriginal")
    if units and term_of(names.UNITS, former) == units and (term := past_term("unit", former)):
        return term
    return (
        _own("units", f"{units} {datum}")
        or past_term("unit", written)
        or from_lipd("unit", names.UNITS, units)
        or _own("units", written)
        or spelled_out(units or written)
    )


def _time_units(column: Column) -> str:
    """Ages that do not count back from 1950 are only so many years to PaST. Their datum goes beside them."""
    try:
        count = counting(column) if column_role(column) == "time" else None
    except NoCalendarError:
        units = term_of(names.UNITS, column.get(names.UNITS))
        return {"yr BP": "year", "yr ka": "kiloyear"}.get(units, "") if column.get("datum") else ""
    if not count:
        return ""
    if count.years > 1000:
        return "million years ago"
    if count.era == "CE" and count.years == 1:
        return "year Common Era"
    clock = "radiocarbon" if count.is_radiocarbon else "calendar"
    unit = "kiloyear" if count.years > 1 else "year"
    return f"{clock} {unit}" + " before present" * (count.present == PRESENT)


def spelled_out(units: str) -> str:
    """The term for units such as `ug/cm2/yr`."""
    symbols, words = vocab_table("noaa")["symbols"], []
    for factor in units.replace(" ", "").split("/"):
        if not (found := _FACTOR.fullmatch(factor)) or found[1] not in symbols:
            return ""
        words.append(_POWERS[found[2]] + symbols[found[1]])
    return past_term("unit", " per ".join(words))


def species_of(column: Column) -> str:
    genus, species = stated(column, "sensorGenus"), stated(column, "sensorSpecies")
    if genus and not species:
        return f"{genus} sp."
    return f"{genus} {species}" if genus and species[:1].islower() else species


def _material(column: Column, role: str, name: str, facts: dict[str, str]) -> str:
    """What was measured or, as NOAA asks of a reconstruction, the proxy that it was made from."""
    inferred, measured = facts.get("inferredMaterial", ""), facts.get("measurementMaterial", "")
    species = species_of(column) or facts.get("sensorSpecies", "")
    is_reconstruction = role == "inferred" or name in ("temperature", "precipitation")
    proxy = term_of(names.PROXY, column.get(names.PROXY)) if is_reconstruction else ""
    if term := from_lipd("material", names.PROXY, proxy):
        return term
    # The d18O of sea water is not that of the coral from which it was calculated.
    is_of_another = inferred and name != "temperature" and role != "measured"
    for text in filter(None, [inferred] if is_of_another else [species, measured]):
        found = (
            _own("material", text.lower()),
            past_term("material", text, or_synonym=True),
            past_term("material", text.removesuffix("s")),
            past_species("material", text, data_type(column.dataset)),
        )
        if any(found):
            return next(filter(None, found))
    return ""
