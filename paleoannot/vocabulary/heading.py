"""The earlier names of a header's parts, while their users move to header.py."""

from typing import NamedTuple

from paleoannot.vocabulary.header import read_header


class Heading(NamedTuple):
    subject: str
    units: str = ""
    term: str = ""
    likely_term: str = ""
    remarks: str = ""
    taxon: str = ""
    statistic: str = ""
    ratio: tuple[str, ...] = ()


def read_heading(text: str) -> Heading:
    h = read_header(text)
    return Heading(h.subject, h.units, h.units_term, h.likely_units, h.remarks, h.taxon, h.statistic, h.ratio)


def is_taxon_alone(heading: Heading) -> bool:
    return read_header(heading.subject).is_abundance
