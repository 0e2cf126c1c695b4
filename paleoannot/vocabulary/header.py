"""The parts of a column's header, as in `G. ruber d18O 1σ [per mil PDB] (250-355 µm)`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.vocabulary.matches import Match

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
    meanings: tuple[str, ...] = ()  # All that its main word may stand for: P is precipitation or phosphorus.
    matches: tuple[Match, ...] = ()

    @property
    def is_abundance(self) -> bool:
        """Whether the column is how much of a taxon there is, and not something measured on it."""
        return bool(self.taxon) and self.quantity == self.taxon

    @property
    def is_one_sigma(self) -> bool:
        """Whether it is an error of the width that geoChronR takes a date's to have."""
        return self.spread == "error" and self.term in ("uncertainty", "uncertainty1s")


def read_header(text: str) -> Header:
    # Imported here, since the vocabulary's matching is built on this parser.
    from paleoannot.vocabulary.vocabulary import load_vocabulary

    return load_vocabulary().matcher(names.NAME).header(text)
