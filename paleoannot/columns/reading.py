"""What one column is, from its header, units, description and values, before its neighbours are looked at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.columns.doubts import Setting, describes, doubts, is_confirmed, is_difference, leading_symbol
from paleoannot.columns.entry import Entry
from paleoannot.columns.mentions import is_vague, mentioned
from paleoannot.columns.quantities import like_units, term_of
from paleoannot.columns.shape import Shape
from paleoannot.columns.units import TableUnits, UnitsBasis
from paleoannot.vocabulary import elements, load_vocabulary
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

_ICE = ("GlacierIce", "GroundIce")
_INLAND = ("LakeSediment", "Wood", "Peat", "Speleothem", "TerrestrialSediment")
_IONS = {"chlorine": "chloride", "fluorine": "fluoride", "bromine": "bromide"}
_NOT_NUMBERS = ("ids", "text", "flags")
# Labels that may also number or qualify a series, as in `site12` and `SST ref`.
_ALSO_SERIES = ("site", "core", "reference", "method", "zone", "region")
_OPENING = re.compile(r";|\. +(?=[A-Z][a-z])")
_LONGEST_OPENING = 90
_NO_HEADER = Header()
_TREE = re.compile(r"[A-Za-z]{2,}\d\d")


class Matrix(NamedTuple):
    """Columns that are one kind of thing, so that one answer holds for all."""

    kind: Literal["taxa", "trees", "members", "series"]
    places: tuple[int, ...]
    group: str = ""  # For taxa, the proxy term, such as pollen.


@dataclass
class ColumnProfile:
    """`name` and `units` are evidence for the ranker. They never copy the column's own field.

    What only the ranker needs is worked out when it is first asked for.
    """

    place: int  # In `table.columns`, from 0.
    entry: Entry
    header: Header
    setting: Setting
    role: Role = "quantity"
    quantity: str = ""  # What it is about in this table, which need not be a term.
    name: str = ""  # The term that it reads as in this table. In a chronology, geoChronR's.
    name_basis: NameBasis = ""
    facts: Mapping[str, str] = field(default_factory=dict)  # To write, where empty, with that name.
    error_of: int | None = None  # The place of the column whose error or bound it is.
    matrix: Matrix | None = None
    claim: str = ""  # The quantity or term that the column's own words give, which `doubts` are about.
    table_units: TableUnits | None = field(default=None, compare=False, repr=False)

    @property
    def described(self) -> Header:
        """The opening of its description, read as a header."""
        return read_header(_opening(self.entry.description)) if self.entry.description else _NO_HEADER

    @property
    def mentions(self) -> tuple[str, ...]:
        """The quantities anywhere in its description."""
        return mentioned(self.entry.description)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """What speaks against `name`: units, values, archive, description or vague."""
        return _doubts(self) if self.claim else ()

    @property
    def units(self) -> str:
        return self.table_units.of(self)[0] if self.table_units else ""

    @property
    def units_basis(self) -> UnitsBasis:
        return self.table_units.of(self)[1] if self.table_units else ""

    @property
    def shape(self) -> Shape:
        return self.entry.shape

    @property
    def is_empty(self) -> bool:
        return self.shape.kind == "empty"

    @property
    def has_units(self) -> bool:
        """False for ids, text and flags."""
        return self.role != "label" and self.shape.kind not in _NOT_NUMBERS


def read_column(entry: Entry, setting: Setting) -> ColumnProfile:
    column = ColumnProfile(0, entry, read_header(entry.header), setting)
    is_told = bool(entry.description) and _is_told_by_description(column)
    source = column.described if is_told else column.header
    is_spread = bool(source.spread) and not describes_quantity(entry.description)
    column.quantity = _meaning(source, entry, setting)
    plain = source.term if is_spread or source.is_abundance else column.quantity
    name = (setting.is_chron and _dated(column.quantity, source, is_spread)) or plain
    if load_vocabulary().is_term(names.NAME, name, setting.is_chron):
        is_as_read = plain == source.term or column.quantity == source.quantity
        fit = "exact" if name == entry.header else source.fit
        column.name, column.name_basis = name, "description" if is_told else fit if is_as_read else "table"
        if not is_told and name == source.term:
            column.facts = _true_facts(source.facts, setting)
        column.claim = plain or name
    elif (name or source.is_abundance) and source.fit != "part" and not is_label(name):
        column.name_basis = "no term"
    column.role = _role(column, is_spread)
    return column


@lru_cache(maxsize=4096)
def _opening(description: str) -> str:
    return _OPENING.split(description, maxsplit=1)[0][:_LONGEST_OPENING]


def _is_told_by_description(column: ColumnProfile) -> bool:
    """Whether the description says more plainly than the header what the column is."""
    header, description = column.header, column.entry.description
    # The `SE` of the tree `TBB013SE` is no standard error, and the `MAT` of `MAT10B` no temperature.
    is_tree = column.setting.archive == "Wood" and _TREE.match(header.subject)
    if header.fit in ("exact", "whole") and (header.spread or len(header.subject) > 2) and not is_tree:
        return bool(header.spread) and describes_quantity(description)
    described = column.described
    is_plain = described.fit in ("exact", "whole")
    is_useful = bool(described.quantity) and not described.spread and not is_label(described.quantity)
    if is_tree and is_useful and is_plain:
        return described.quantity not in header.meanings and role_of(described.quantity) == "quantity"
    if described.spread and describes_auxiliary(description):
        return not header.spread
    if not is_useful or header.spread or (described.quantity == "count" and header.material):
        return False
    if header.quantity and not is_label(header.quantity):
        is_unclear = len(header.subject) < 3 or header.fit == "part"
        return is_plain and is_unclear and described.quantity not in header.meanings
    # In prose, the year of "3-year filter" and the La of "La Niña" are beside the point.
    is_subject = described.quantity in column.mentions[:1] and role_of(described.quantity) == "quantity"
    return is_plain or (is_subject and not header.quantity and "proxy" not in description)


def _meaning(header: Header, entry: Entry, setting: Setting) -> str:
    """What the header stands for, given the units, the description, the values and the table."""
    units, shape = _like_units(header, entry), entry.shape
    name = _chosen(header, entry, units, setting)
    role = role_of(name)
    if shape.kind in _NOT_NUMBERS and header.fit == "part" and role != "label" and not quantity(name).text:
        return ""  # `growth_form` holds words, and so no growth rate.
    if name in _IONS and name not in entry.header.lower():
        is_ion = setting.archive in _ICE or re.search(r"[- ]ion|ide\b", entry.description)
        return _IONS[name] if is_ion else name
    is_open = role == "quantity" and header.fit != "exact" and not (header.spread or header.side)
    if units == "degC" and is_open and not (name and units_suit(name, units)):
        return "temperature"  # `MBT Russell` in degrees is what was inferred from it.
    if is_difference(entry, name, setting.archive):
        return f"Δ{name[1:]}"
    if name in ("age", "year") and not header.spread:
        by_units = {"age": "age", "calendar year": "year"}.get(dimension(units), name)
        return "age14C" if units == "yr 14C BP" else by_units
    if not name and setting.is_chron and "calibrated" in header.treatment.split() and not header.unread:
        return "age" if shape.has_numbers else ""
    is_measured = shape.kind == "numbers" and (name in _ALSO_SERIES and not shape.are_whole)
    if is_measured or (
        role == "label" and name != "notes" and shape.has_numbers and dimension(units) == "length"
    ):
        return next(iter(header.others), "")
    return name


def _chosen(header: Header, entry: Entry, units: str, setting: Setting) -> str:
    """One of the things that the header's main word may stand for."""
    name, shape = header.quantity, entry.shape
    if "accumulation" in header.meanings:
        by_units = {"speed": "sedimentationRate", "mass flux": "MAR"}.get(dimension(units), name)
        return "accumulation" if setting.archive in _ICE else by_units
    symbol = leading_symbol(entry.header) if setting.is_analysis else ""
    if symbol and not header.ratio and (len(symbol) == 1 or name in ("", "count")):
        # Among other elements, `P` and `k count` are elements too.
        element = elements.element(
            elements.NAMES[symbol], load_vocabulary().matcher(names.NAME).lexicon.terms
        )
        if element and units_suit(element.term, units) and set(header.unread) <= {symbol.lower()}:
            is_alone = name in ("", "count") or header.subject == symbol
            return element.term if is_alone and not (symbol == "N" and shape.are_whole) else name
    if name not in header.meanings or len(header.meanings) < 2:
        return name

    def evidence(each: str) -> tuple[bool, ...]:
        is_possible = units_suit(each, units) and (
            each != "sampleCount" or shape.are_whole or not shape.filled
        )
        return is_possible, describes(entry.description, each), is_confirmed(entry, each, units, setting)

    return max((name, *header.meanings), key=evidence)


def _dated(name: str, header: Header, is_spread: bool) -> str:
    """geoChronR's name for it. That of an error says one sigma."""
    if is_spread and not header.is_one_sigma:
        return ""
    meanings = header.meanings if name == header.quantity else ()
    return chronology_name_of(name, meanings, header.treatment, is_spread)


def _like_units(header: Header, entry: Entry) -> str:
    return like_units(entry.units) or header.likely_units or like_units(header.units)


def _doubts(column: ColumnProfile) -> tuple[str, ...]:
    """A header must be far plainer to be respelled than to be understood, so vagueness is judged here."""
    name, source, entry, setting = column.claim, column.header, column.entry, column.setting
    if column.name_basis == "description":
        source, entry = column.described, entry._replace(header=_opening(entry.description))
    units = _like_units(column.header, entry)
    found = doubts(entry, certain(name, {**column.facts, names.UNITS: units}), setting)
    kinds = [kind for kind, _ in found if kind != "unconfirmed"]
    is_short = len(letters(source.subject)) < 3 and not is_sampled(name)
    is_unclear = is_short or is_vague(names.NAME, source.subject) or len(source.meanings) > 1
    if is_unclear and role_of(name) in ("quantity", "auxiliary") and not elements.is_plain(source.subject):
        is_borne_out = describes(entry.description, name) or is_confirmed(entry, name, units, setting)
        kinds += [] if is_borne_out or (name == "accumulation" and setting.archive in _ICE) else ["vague"]
    return tuple(dict.fromkeys(kinds))


def _true_facts(facts: Mapping[str, str], setting: Setting) -> Mapping[str, str]:
    """Away from the sea, `sw` may be soil or source water, and `SST` a lake's."""
    if setting.archive in _INLAND and facts.get(INFERRED, "").startswith("sea"):
        return {key: fact for key, fact in facts.items() if key != INFERRED}
    return facts


def _role(column: ColumnProfile, is_spread: bool) -> Role:
    """A name that a person gave outweighs the header."""
    entry, shape = column.entry, column.shape
    if (kind := term_of(names.KIND, entry.kind)) in ("depth", "time"):
        return "depth" if kind == "depth" else "time"
    if held := entry.name if entry.name in chronology_names() else term_of(names.NAME, entry.name):
        role = role_of(held)
    elif is_spread:
        return "error"
    elif column.quantity == "height" and (column.setting.is_chron or shape.trend):
        return "depth"
    else:
        role = role_of(column.name or column.quantity, column.header.unread)
        if shape.kind == "row numbers" and not column.quantity and not like_units(entry.units):
            return "label"
        may_be_words = quantity(column.name).text and shape.kind != "ids"
        if shape.kind in _NOT_NUMBERS and role in ("quantity", "auxiliary") and not may_be_words:
            return "label"
    if role == "label" and column.header.units and shape.has_numbers:
        return "auxiliary"
    if role == "quantity" and describes_auxiliary(entry.description):
        return "auxiliary" if re.match(r"(?i)\W*(number|count|no\.)", entry.description) else "error"
    return role
