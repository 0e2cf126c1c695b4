"""A column's line in the template. A slot holds a PaST term or nothing; the rest goes in the last part."""

import re
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.misreading import misreading
from paleoannot.columns.quantities import archive_of, term_of
from paleoannot.columns.roles import AXES, column_role, has_numbers
from paleoannot.exporting.stated import one_line, stated
from paleoannot.lipd import Column, Dataset
from paleoannot.locations import vocab_table
from paleoannot.schema.past import past_term
from paleoannot.vocabulary import load_vocabulary

# What has no slot of its own, by the label that it gets.
_ADDITIONAL = {
    "proxy": names.PROXY,
    "interpretation": names.VARIABLE,
    "interpretation detail": names.DETAIL,
    "direction": names.DIRECTION,
    "inferred material": "inferredMaterial",
    "statistic": "summaryStatistic",
    "analytical error": "uncertaintyAnalytical",
    "calibration method": "calibration.method",
    "calibration equation": "calibration.equation",
    "calibration reference": "calibration.reference",
    "calibration error": "calibration.uncertainty",
    "description": "description",
    "notes": "notes",
}
_AGES = ("yr BP", "yr ka")


class Variable(NamedTuple):
    """In the template's order."""

    what: str
    material: str
    error: str
    units: str
    seasonality: str
    data_type: str
    detail: str
    method: str
    data_format: str
    additional_information: str

    @property
    def text(self) -> str:
        return ",".join(self)


def data_type(dataset: Dataset) -> str:
    return str(vocab_table("noaa")["data_type"].get(archive_of(dataset), ""))


def short_names(columns: list[Column]) -> list[str]:
    """Unique, and without what readers split at or take for a comment or a number."""
    taken: dict[str, str] = {}
    for column in columns:
        base = re.sub(r'[\s,"#]+', "_", one_line(column.name)).strip("_")
        if not re.search(r"[^\W\d_]", base) or base.lower() in ("nan", "na"):
            base = f"column_{base or column.position}"
        name, number = base, column.position
        while name.casefold() in taken:
            name, number = f"{base}_{number}", number + 1
        taken[name.casefold()] = name
    return list(taken.values())


def describe(column: Column, short_name: str) -> Variable:
    name, facts = _meaning(column)
    written_units = stated(column, names.UNITS) or facts.get(names.UNITS, "")
    units_match = load_vocabulary().standard(names.UNITS, written_units) if written_units else None
    facts |= units_match.adds if units_match else {}

    def fact(key: str) -> str:
        return stated(column, key) or facts.get(key, "")

    error = _from_lipd("error", names.NAME, name)
    # An uncertainty's "material" is the quantity that it belongs to.
    quantity = term_of(names.NAME, fact("inferredMaterial") or fact("measurementMaterial")) if error else name
    if error and not quantity and column.source:
        quantity = _meaning(column.source)[0]
    what = _what(column, quantity, fact("inferredMaterial"))
    units = _units(column, units_match.term if units_match else "", fact("datum"), quantity)
    if not units_match:
        units = _own("units", written_units) or past_term("unit", written_units)
    species = _species(column)
    material = _material(column, species, fact("measurementMaterial"), fact("inferredMaterial"))
    material = "" if material == what else material
    written_season, written_method = stated(column, names.SEASON), fact("measurementMethod")
    season = _from_lipd("seasonality", names.SEASON, term_of(names.SEASON, written_season))
    method = past_term("method", written_method) or _own("method", name)

    additional = {
        "name": "" if short_name == column.name else one_line(column.name),
        "units": "" if units else written_units,
        "datum": "" if units.endswith(fact("datum")) else fact("datum"),
        "species": "" if species.casefold() == material.casefold() else species,
        "material": "" if fact("measurementMaterial") == material else fact("measurementMaterial"),
        "season": "" if season else written_season,
        "method": "" if past_term("method", written_method) else written_method,
    }
    # Some writers copy a record's proxy and calibration onto its age and depth.
    keys = ("description", "notes") if column_role(column) in AXES else _ADDITIONAL.values()
    additional |= {label: fact(key) for label, key in _ADDITIONAL.items() if key in keys}
    return Variable(
        what=what,
        material=material,
        error=error,
        units=units,
        seasonality=season,
        data_type=data_type(column.dataset),
        detail=_own("detail", fact("summaryStatistic")) or _own("detail", fact("datum")),
        method=method,
        data_format="C" if column.text_count else "N",
        additional_information="; ".join(
            f"{label}: {text}" for label, text in additional.items() if text
        ).replace(",", ";"),
    )


def needs_units(column: Column) -> bool:
    return has_numbers(column) and term_of(names.NAME, column.name) not in ("sampleID", "notes")


def _meaning(column: Column) -> tuple[str, dict[str, str]]:
    """The standard name, if the column leaves no doubt of it, and what its header says besides."""
    vocabulary = load_vocabulary()
    if vocabulary.is_term(names.NAME, column.name):
        return column.name, {}
    match = vocabulary.standard(names.NAME, column.name)
    return (
        (match.term, dict(match.adds)) if match and not misreading(column, column.name, match) else ("", {})
    )


def _own(table: str, text: str) -> str:
    return str(vocab_table("noaa")[table].get(text, ""))


def _from_lipd(slot: str, field: str, term: str) -> str:
    if not term:
        return ""
    return past_term(slot, load_vocabulary().describe(field, term).past_name) or past_term(slot, term)


def _what(column: Column, name: str, inferred_material: str) -> str:
    if name == "temperature":
        is_of_itself = term_of(names.VARIABLE, column.get(names.VARIABLE)) == name
        place = inferred_material or (term_of(names.DETAIL, column.get(names.DETAIL)) if is_of_itself else "")
        if exact := _own("temperature", place):
            return exact
    if name in vocab_table("noaa")["what"]:
        return _own("what", name)
    return _from_lipd("what", names.NAME, name) if name else past_term("what", one_line(column.name))


def _units(column: Column, units: str, datum: str, quantity: str) -> str:
    if units in _AGES:
        says = f"{column.name} {column.get(names.UNITS)}".lower()
        is_calendar = bool(re.search(r"(?<![a-z])cal", says))
        if not is_calendar and (quantity == "age14C" or re.search("14c|c14|radiocarbon", says)):
            return _own("radiocarbon_units", units)
        # A dating table's "age" is as often radiocarbon as calendar, and PaST has no term for either.
        if (column.is_chron and not is_calendar) or datum not in ("", "1950", "abs"):
            return ""
    return _own("units", f"{units} {datum}") or _own("units", units) or _from_lipd("unit", names.UNITS, units)


def _species(column: Column) -> str:
    genus, species = stated(column, "sensorGenus"), stated(column, "sensorSpecies")
    if genus and not species:
        return f"{genus} sp."
    return f"{genus} {species}" if genus and species[:1].islower() else species


def _material(column: Column, species: str, measured: str, inferred: str) -> str:
    """What was measured or, as NOAA asks of a reconstruction, the proxy that it was made from."""
    role = column_role(column)
    if role in AXES:
        return ""
    if role == "inferred" or term_of(names.NAME, column.name) in ("temperature", "precipitation"):
        proxy = term_of(names.PROXY, column.get(names.PROXY))
        if term := _own("material", proxy) or _from_lipd("material", names.PROXY, proxy):
            return term
    # The d18O of sea water is not that of the coral from which it was calculated.
    is_of_another = inferred and term_of(names.NAME, column.name) != "temperature" and role != "measured"
    for text in [inferred] if is_of_another else [species, measured]:
        found = (
            _own("material", text.lower()),
            past_term("material", text),
            past_term("material", text[:-1]) if text.endswith("s") else "",
        )
        if any(found):
            return next(filter(None, found))
    return ""
