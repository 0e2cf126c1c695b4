"""The parts of a column's header, as in `G. ruber d18O 1σ [per mil PDB] (250-355 µm)`."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.vocabulary.heading import is_taxon_alone, read_heading
from paleoannot.vocabulary.vocabulary import load_vocabulary

Fit = Literal["exact", "whole", "part", ""]
"""A respelling of the term; every word understood; some words left over; no quantity found."""


class Header(NamedTuple):
    """Each part is empty if the header does not give it."""

    subject: str = ""  # The header without its units and bracketed remarks.
    remarks: str = ""
    term: str = ""  # The variableName for the column: uncertainty1s for `s.d. d18O`.
    quantity: str = ""  # What it is about, which need not be a term: d18O there, or CO2, or U/Ca.
    fit: Fit = ""
    others: tuple[str, ...] = ()  # Further quantities, such as the Mg/Ca of `Mg/Ca SST`.
    taxon: str = ""  # As written.
    taxon_group: str = ""  # The proxy term for it, such as pollen, diatom or foraminifera.
    material: str = ""
    place: str = ""  # Of an inferred quantity: sea surface, bottom water, seawater.
    statistic: str = ""
    season: str = ""
    method: str = ""
    treatment: str = ""  # Such as detrended, corrected, flux or unreliable.
    spread: Literal["error", "bound", ""] = ""
    side: Literal["High", "Low", ""] = ""
    units: str = ""  # As written.
    units_term: str = ""  # The term that they safely spell.
    likely_units: str = ""  # That term, or the one that they nearly always mean: yr ka for `kyr`.
    datum: str = ""
    ratio: tuple[str, ...] = ()  # The symbols above and below the line.
    unread: tuple[str, ...] = ()
    facts: Mapping[str, str] = {}  # By field: what must be written when the column takes `term`.

    @property
    def is_abundance(self) -> bool:
        """Whether the column is how much of a taxon there is, and not something measured on it."""
        return bool(self.taxon) and self.quantity == self.taxon


@lru_cache(maxsize=16384)
def read_header(text: str) -> Header:
    old, matcher = read_heading(text), load_vocabulary().matcher(names.NAME)
    found = matcher.understand(text) or matcher.understand(old.subject)
    term, adds = (found[0].term, found[0].adds) if found else ("", {})
    is_error = "ncertainty" in term
    quantity = next((match.term for match in found if "ncertainty" not in match.term), "")
    if is_taxon_alone(old):
        term, quantity = "", old.taxon
    return Header(
        old.subject,
        old.remarks,
        term,
        quantity or "/".join(old.ratio),
        "" if not term else "exact" if found[0].safe else "part",
        taxon=old.taxon,
        material=adds.get("measurementMaterial", ""),
        place=adds.get("inferredMaterial", ""),
        statistic=old.statistic,
        spread="error" if is_error else "",
        units=old.units,
        units_term=old.term,
        likely_units=old.likely_term,
        datum=adds.get("datum", ""),
        ratio=old.ratio,
        facts={key: fact for key, fact in adds.items() if key != names.UNITS},
    )
