"""What one column is, from its header, units, description and values, before its neighbours are looked at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.columns.doubts import Setting, describes, doubts, is_confirmed, is_difference
from paleoannot.columns.entry import Entry
from paleoannot.columns.mentions import is_vague, mentioned
from paleoannot.columns.quantities import like_units, term_of
from paleoannot.columns.shape import Shape
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.chronology import chronology_name_of, chronology_names
from paleoannot.vocabulary.header import Header, read_header
from paleoannot.vocabulary.header_facts import INFERRED, is_sampled
from paleoannot.vocabulary.matches import certain
from paleoannot.vocabulary.quantities import quantity, units_suit
from paleoannot.vocabulary.roles import Role, describes_auxiliary, describes_quantity, is_label, role_of
from paleoannot.vocabulary.spelling import letters
from paleoannot.vocabulary.units import dimension

NameBasis = Literal["exact", "whole", "part", "description", "table", "no term", ""]
"""The header's fit; or the description; or the rest of the table; or a known thing with no term."""

UnitsBasis = Literal["header", "description", "column", "matrix", "sibling", "values", "usual", "no term", ""]
"""Where they are stated; an error's column; its matrix; a like column; the values' size; custom."""

_ICE = ("GlacierIce", "GroundIce")
_IONS = {"chlorine": "chloride", "fluorine": "fluoride", "bromine": "bromide"}
_OPENING = re.compile(r";|\. +(?=[A-Z][a-z])")
_LONGEST_OPENING = 90


class Matrix(NamedTuple):
    """Columns that are one kind of thing, so that one answer holds for all."""

    kind: Literal["taxa", "trees", "members", "series"]
    places: tuple[int, ...]
    group: str = ""  # For taxa, the proxy term, such as pollen.


@dataclass
class ColumnProfile:
    """`name` and `units` are evidence for the ranker. They never copy the column's own field."""

    place: int  # In `table.columns`, from 0.
    entry: Entry
    header: Header
    described: Header  # The opening of its description, read as a header.
    mentions: tuple[str, ...] = ()  # The quantities anywhere in its description.
    role: Role = "quantity"
    quantity: str = ""  # What it is about in this table, which need not be a term.
    name: str = ""  # The term that it reads as in this table. In a chronology, geoChronR's.
    name_basis: NameBasis = ""
    units: str = ""
    units_basis: UnitsBasis = ""
    doubts: tuple[str, ...] = ()  # What speaks against `name`: units, values, archive, description, vague.
    facts: Mapping[str, str] = field(default_factory=dict)  # To write, where empty, with that name.
    error_of: int | None = None  # The place of the column whose error or bound it is.
    matrix: Matrix | None = None

    @property
    def shape(self) -> Shape:
        return self.entry.shape

    @property
    def is_empty(self) -> bool:
        return self.shape.kind == "empty"

    @property
    def has_units(self) -> bool:
        """False for ids, text and flags."""
        return self.role != "label" and self.shape.kind not in ("ids", "text", "flags")


def read_column(entry: Entry, setting: Setting) -> ColumnProfile:
    header = read_header(entry.header)
    opening = _OPENING.split(entry.description, maxsplit=1)[0][:_LONGEST_OPENING]
    described = read_header(opening) if opening else Header()
    column = ColumnProfile(0, entry, header, described, mentioned(entry.description))
    is_told = _is_told_by_description(header, described, entry.description)
    source = described if is_told else header
    column.quantity = _meaning(source, entry, setting)
    is_spread = bool(source.spread) and not describes_quantity(entry.description)
    column.name = source.term if is_spread else column.quantity
    dated = ""
    if setting.is_chron and (source.is_one_sigma or not is_spread):
        meanings = [*source.meanings] if column.quantity == source.quantity else []
        dated = chronology_name_of(column.quantity, meanings, source.treatment, is_spread)
    column.name = dated or (source.term if source.is_abundance else column.name)
    if load_vocabulary().is_term(names.NAME, column.name, setting.is_chron):
        is_as_read = column.name == source.term or (dated and column.quantity == source.quantity)
        column.name_basis = "description" if is_told else source.fit if is_as_read else "table"
        if not is_told and column.name == source.term:
            column.facts = _true_facts(source.facts, setting)
        column.doubts = _doubts(column, source, entry._replace(header=opening) if is_told else entry, setting)
    else:
        is_known = (column.name or source.is_abundance) and source.fit != "part" and not is_label(column.name)
        column.name, column.name_basis = "", "no term" if is_known else ""
    column.role = _role(column, is_spread)
    return column


def _doubts(column: ColumnProfile, source: Header, entry: Entry, setting: Setting) -> tuple[str, ...]:
    """A header must be far plainer to be respelled than to be understood, so vagueness is judged here."""
    name, units = column.name, _like_units(column.header, entry)
    found = doubts(entry, certain(name, {**column.facts, names.UNITS: units}), setting)
    kinds = [kind for kind, _ in found if kind != "unconfirmed"]
    is_short = len(letters(source.subject)) < 3 and not is_sampled(name)
    is_unclear = is_short or is_vague(names.NAME, source.subject) or len(source.meanings) > 1
    if is_unclear and role_of(name) in ("quantity", "auxiliary"):
        is_borne_out = describes(entry.description, name) or is_confirmed(entry, name, units, setting)
        kinds += [] if is_borne_out or (name == "accumulation" and setting.archive in _ICE) else ["vague"]
    return tuple(dict.fromkeys(kinds))


def _like_units(header: Header, entry: Entry) -> str:
    return like_units(entry.units) or header.likely_units or like_units(header.units)


def _is_told_by_description(header: Header, described: Header, description: str) -> bool:
    if header.fit in ("exact", "whole") and (header.spread or len(header.subject) > 2):
        return bool(header.spread) and describes_quantity(description)
    if described.spread and describes_auxiliary(description):
        return not header.spread
    is_short = len(header.subject) < 3 and described.quantity not in header.meanings
    is_useful = bool(described.quantity) and not described.spread and not is_label(described.quantity)
    if header.quantity and not is_label(header.quantity):
        return (
            is_useful
            and (is_short or (header.fit == "part" and described.quantity not in header.meanings))
            and described.fit != "part"
        )
    return is_useful and not header.spread and (not header.quantity or described.fit != "part")


def _meaning(header: Header, entry: Entry, setting: Setting) -> str:
    """Of what the header may stand for, the one that the units, the description or the table points to."""
    name, shape = header.quantity, entry.shape
    units = _like_units(header, entry)
    if "accumulation" in header.meanings and setting.archive in _ICE:
        return "accumulation"
    if name in header.meanings and len(header.meanings) > 1:

        def evidence(each: str) -> tuple[bool, ...]:
            is_possible = units_suit(each, units) and (
                each != "sampleCount" or shape.are_whole or not shape.filled
            )
            return is_possible, describes(entry.description, each), is_confirmed(entry, each, units, setting)

        name = max((name, *header.meanings), key=evidence)
    if name in _IONS and name not in entry.header.lower():
        return (
            _IONS[name] if setting.archive in _ICE or re.search(r"[- ]ion|ide\b", entry.description) else name
        )
    if (
        units == "degC"
        and not units_suit(name, units)
        and role_of(name) == "quantity"
        and header.fit != "exact"
    ):
        return "temperature"  # `MBT Russell` in degrees is what was inferred from it.
    if is_difference(entry, name, setting.archive):
        return f"Δ{name[1:]}"
    if name in ("age", "year") and not header.spread:
        if units == "yr 14C BP":
            return "age14C"
        return {"age": "age", "calendar year": "year"}.get(dimension(units), name)
    if (
        not name
        and setting.is_chron
        and "calibrated" in header.treatment
        and not header.unread
        and shape.has_numbers
    ):
        return "age"
    if (
        name in ("site", "core", "reference", "method", "zone", "region")
        and shape.kind == "numbers"
        and not shape.are_whole
    ):
        return next(iter(header.others), "")  # `site12` and `SST ref` hold measurements.
    return name


def _true_facts(facts: Mapping[str, str], setting: Setting) -> Mapping[str, str]:
    """Away from the sea, `sw` may be soil or source water, and `SST` a lake's."""
    is_inland = setting.archive in ("LakeSediment", "Wood", "Peat", "Speleothem", "TerrestrialSediment")
    return {
        key: fact
        for key, fact in facts.items()
        if not (is_inland and key == INFERRED and fact.startswith("sea"))
    }


def _role(column: ColumnProfile, is_spread: bool) -> Role:
    """A name that a person gave outweighs the header."""
    entry = column.entry
    if (kind := term_of(names.KIND, entry.kind)) in ("depth", "time"):
        return "depth" if kind == "depth" else "time"
    if entry.name and (
        held := entry.name if entry.name in chronology_names() else term_of(names.NAME, entry.name)
    ):
        role = role_of(held)
    elif is_spread:
        return "error"
    elif (
        column.shape.kind in ("ids", "text", "flags")
        and not quantity(column.name).text
        and column.name != "depth"
    ):
        role = "label" if role_of(column.quantity) in ("quantity", "auxiliary") else role_of(column.quantity)
    else:
        role = role_of(column.name or column.quantity, column.header.unread)
    if role == "label" and column.header.units and column.shape.has_numbers:
        return "auxiliary"
    if role == "quantity" and describes_auxiliary(entry.description):
        return "auxiliary" if re.match(r"(?i)\W*(number|count|no\.)", entry.description) else "error"
    return role
