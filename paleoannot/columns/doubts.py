"""What speaks against a header's meaning a term: the column's units, values, description or archive."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.entry import Entry
from paleoannot.columns.mentions import is_vague, mentioned
from paleoannot.columns.quantities import like_units, term_of, units_clash
from paleoannot.columns.renaming import is_plain_spelling
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import Match, elements
from paleoannot.vocabulary.header import read_header
from paleoannot.vocabulary.header_facts import INFERRED, MATERIAL, STATISTIC
from paleoannot.vocabulary.quantities import (
    archive_suits,
    is_particular,
    quantity,
    size_limits,
    units_confirm,
)
from paleoannot.vocabulary.roles import describes_auxiliary, role_of_term
from paleoannot.vocabulary.spelling import MISSING, clean, letters, words

_SHORT = 3  # Letters.
_AVERAGES = {"mean", "median"}
_OPENING_WORDS = 4
_FEW_ARCHIVES = 2
_ELEMENTS_IN_AN_ANALYSIS = 3
_FIRST_WORD = re.compile(r"[_ %]*([A-Za-z]{1,2})(?:$|[ _(\[%]|/?Ca$)")
_CAPITAL_DELTA = re.compile(r"(?<![A-Za-z])D(?:elta)?[ _]?1[38]")


class Setting(NamedTuple):
    """What the rest of the file says about every column of a table."""

    archive: str = ""
    is_chron: bool = False
    is_analysis: bool = False  # It lists several elements, under symbols that mean nothing else.


def is_analysis(headers: Iterable[str]) -> bool:
    return len({*filter(elements.is_plain, map(leading_symbol, headers))}) >= _ELEMENTS_IN_AN_ANALYSIS


def leading_symbol(header: str) -> str:
    """The element whose symbol is the header's first word, in any letter case."""
    symbol = _FIRST_WORD.match(header)
    return symbol[1].title() if symbol and symbol[1].title() in elements.NAMES else ""


def doubts(entry: Entry, match: Match, setting: Setting) -> Iterator[tuple[str, str]]:
    """The gravest first, each as its kind (see `ColumnProfile.doubts`, or unconfirmed) and its words."""
    term, header, description = match.term, entry.header, entry.description
    about, archive = quantity(term), setting.archive
    yield from impossible(entry, term, archive, STATISTIC in match.adds)
    if about.needs and not _says(about.needs, f"{header} {description}"):
        yield "vague", f"{term} says more than the header does"
    if is_difference(entry, term, archive):
        yield "description", "a capital delta is a difference, and another quantity"
    yield from _other_facts(match, description, archive)
    units = like_units(entry.units) or match.adds.get(names.UNITS, "")
    is_clear = _is_clear(header, match)
    if _says(about.denied_by, description) or (
        describes_auxiliary(description) and role_of_term(term) != "auxiliary"
    ):
        yield "description", "its description is of something else"
    elif describes(description, term):
        return
    elif other := _other_quantity(description, term, is_clear or is_particular(units)):
        yield "description", f"its description speaks of {other}"
    elif archive in about.ambiguous_in and not is_plain_spelling(header, term):
        yield "archive", f"in a {archive} archive, {header} usually stands for something else"
    elif not (is_clear or is_confirmed(entry, term, units, setting)):
        yield "unconfirmed", f"{header} has other meanings, and nothing in the file confirms {term}"


def impossible(entry: Entry, term: str, archive: str, is_derived: bool = False) -> Iterator[tuple[str, str]]:
    """An anomaly or the like is derived, and need not lie in its quantity's range."""
    shape = entry.shape
    if shape.has_text and not shape.has_numbers and not quantity(term).text:
        yield "values", "its values are text"
    if units_clash(term, like_units(entry.units)):
        yield "units", f"{term} cannot be in {entry.units}"
    limits = size_limits(term, term_of(names.UNITS, entry.units))
    # The extremes may be codes for a missing value, which say nothing about the quantity.
    if limits and shape.has_numbers and not is_derived and not limits.least <= shape.median <= limits.most:
        yield "values", f"values around {shape.median:.4g} are out of range for {term}"
    if not archive_suits(term, archive):
        yield "archive", f"{term} is not measured in a {archive} archive"


def is_difference(entry: Entry, term: str, archive: str) -> bool:
    """Whether `D13C` stands for Δ13C. People who cannot type δ write that the same way."""
    if term not in ("d13C", "d18O"):
        return False
    if _says(r"^\W*(\S+ ){0,3}(discrimination|enrichment)|^\W*∆ ?1", clean(entry.description[:200])):
        return True
    is_likely = archive == "Wood" if term == "d18O" else entry.shape.median > 8
    return is_likely and bool(_CAPITAL_DELTA.search(entry.header))


def describes(description: str, term: str) -> bool:
    return bool(description) and (
        term in mentioned(description)
        or _says(quantity(term).confirmed_by, description)
        or (len(letters(term)) > _SHORT and letters(term) in letters(description[:400]))
    )


def is_confirmed(entry: Entry, term: str, units: str, setting: Setting) -> bool:
    is_common = len(letters(entry.header)) == 1 and units in vocab_table("respelling")["common_units"]
    archives = quantity(term).archives
    if (units_confirm(term, units) and not is_common) or (
        len(archives) <= _FEW_ARCHIVES and setting.archive in archives
    ):
        return True
    has_unknown_units = not units and letters(entry.units) not in MISSING
    return elements.is_element(term) and not has_unknown_units and setting.is_analysis


def is_unexplained(entry: Entry, term: str) -> bool:
    """Whether a very short or vague header has a description that does not bear the term out."""
    return (
        (len(letters(entry.header)) < _SHORT or is_vague(names.NAME, entry.header))
        and bool(entry.description)
        and not describes(entry.description, term)
        and not (is_particular(units := like_units(entry.units)) or units == "permil")
    )


def _says(pattern: str, text: str) -> bool:
    return bool(pattern and text and re.search(pattern, text, re.IGNORECASE))


def _other_quantity(description: str, term: str, is_clear: bool) -> str:
    """A clear header is doubted only if the description opens with a rival: `Temp` may be "from Mg/Ca"."""

    def sort_of(each: str) -> str:
        return (
            "reconstructed" if each in vocab_table("roles")["terms"]["reconstructed"] else role_of_term(each)
        )

    sort = sort_of(term)
    if not description or (is_clear and sort not in ("quantity", "reconstructed")):
        return ""
    if is_clear:
        description = " ".join(description.split(";")[0].split()[:_OPENING_WORDS])
    others = (each for each in mentioned(description) if each not in vocab_table("respelling")["incidental"])
    if is_clear:
        return next((each for each in others if sort_of(each) == sort and _is_rival(each, term)), "")
    return next((each for each in others if sort_of(each) != sort or sort not in ("depth", "auxiliary")), "")


def _is_rival(other: str, term: str) -> bool:
    """Not the element in a ratio or a compound, nor a fossil in which the term was measured."""
    return bool(quantity(other).units) and (elements.is_element(term) or not elements.is_element(other))


def _other_facts(match: Match, description: str, archive: str) -> Iterator[tuple[str, str]]:
    marine = vocab_table("respelling")["marine"]
    if (material := match.adds.get(MATERIAL)) in vocab_table("respelling")["not_materials"]:
        yield "vague", f"{material} is no material"
    is_checkable = "ncertainty" not in match.term and not {STATISTIC, INFERRED, "datum"}.isdisjoint(
        match.adds
    )
    clauses = description.split(";")[:3] if is_checkable else []
    said = [read_header(clause) for clause in clauses if clause]
    for key, fact in match.adds.items():
        if key == STATISTIC:  # A mean may also be annual or an anomaly, but it is no median.
            stated = [word for each in said for word in each.statistic.split() if {word, fact} <= _AVERAGES]
        else:
            stated = [
                value for each in said if (value := {INFERRED: each.place, "datum": each.datum}.get(key))
            ]
        if stated and not any(value.removeprefix("V") in fact for value in stated):
            yield "description", f"it implies {fact}, but the file says {stated[0]}"
        is_marine = any(each in fact for each in marine["facts"])
        if (
            is_marine
            and archive not in (*marine["archives"], "")
            and not _says(r"\bsea(?!son)|ocean|marine", description)
        ):
            yield "archive", f"it implies {fact}, in a {archive} archive"


def _is_clear(header: str, match: Match) -> bool:
    """Whether the header spells out its quantity, so that it needs no evidence."""
    spelling, term = letters(header), match.term
    if is_vague(names.NAME, header):
        return False
    if match.adds and ("ncertainty" in term or letters(term) in words(header)):
        return True
    if len(spelling) <= _SHORT:
        # `Age`, `c/n` and `NO3` are clear. `Mar` and `ms` are not.
        is_word = term.islower() or "/" in term
        return not spelling.isalpha() or (is_word and is_plain_spelling(header, term))
    if not match.adds or (len(term) >= _SHORT and letters(term) in spelling):
        return True
    parts = (*words(header), *re.split(r"[\s_.]+", clean(header)))
    return any(
        len(part) > _SHORT and not is_vague(names.NAME, part) and term_of(names.NAME, part) == term
        for part in parts
        if part.lower() != header.lower()
    )
