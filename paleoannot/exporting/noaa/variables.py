"""A column's line in the template. A slot holds a PaST term or nothing; the rest goes in the last part."""

import re
from typing import NamedTuple

from paleoannot import names
from paleoannot.checks.standards.past import past_column, species_of, stated
from paleoannot.columns.roles import AXES, column_role
from paleoannot.exporting.stated import one_line
from paleoannot.lipd import Column
from paleoannot.schema.past import past_term

# What has no slot of its own, by the label that it gets.
_ADDITIONAL = {
    "proxy": names.PROXY,
    "inferred material": "inferredMaterial",
    "statistic": "summaryStatistic",
    "analytical error": "uncertaintyAnalytical",
    "calibration method": "calibration.method",
    "calibration equation": "calibration.equation",
    "calibration reference": "calibration.reference",
    "calibration error": "calibration.uncertainty",
    "long name": "longName",
    "description": "description",
    "notes": "notes",
}
_OF_AN_INTERPRETATION = {
    "interpretation": names.VARIABLE,
    "interpretation detail": names.DETAIL,
    "season": names.SEASON,
    "direction": names.DIRECTION,
}
_OF_AN_AXIS = ("description", "notes")  # Some writers copy a record's proxy onto its age and depth.
_WITHOUT_DATUM = ("calendar year", "calendar kiloyear", "radiocarbon year", "radiocarbon kiloyear", "year")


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


def describe(column: Column, short_name: str, data_type: str) -> Variable:
    (what, material, error, units, season, detail, method), facts, *_ = past_column(column)
    species, measured = species_of(column), facts.get("measurementMaterial", "")
    datum, written_method = facts.get("datum", ""), facts.get("measurementMethod", "")
    is_told = units and not (units in _WITHOUT_DATUM or column.get("pastUnits"))
    additional = {
        "name": "" if short_name == column.name else one_line(column.name),
        "units": "" if is_told or facts[names.UNITS] == units else facts[names.UNITS],
        "datum": "" if units.endswith(datum) else datum,
        "species": "" if species.casefold() == material.casefold() else species,
        "material": "" if measured == material else measured,
        "method": "" if past_term("method", written_method) else written_method,
    }
    is_axis = column_role(column) in AXES
    for item in range(0 if is_axis else len(column.interpretations)):
        number = f" {item + 1}" if item else ""
        additional |= {
            label + number: stated(column, key, item) for label, key in _OF_AN_INTERPRETATION.items()
        }
    if season:
        additional.pop("season", "")
    for label, key in _ADDITIONAL.items():
        if not is_axis or key in _OF_AN_AXIS:
            additional[label] = facts.get(key) or stated(column, key)
    if past_term("what", additional.get("long name", "")) == what != "":
        del additional["long name"]
    rest = "; ".join(f"{label}: {text}" for label, text in additional.items() if text).replace(",", ";")
    data_format = "C" if column.text_count else "N"
    return Variable(what, material, error, units, season, data_type, detail, method, data_format, rest)
