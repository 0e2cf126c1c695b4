"""The one judge of which changes need no person: those that keep the meaning, with the column in view."""

import re
from collections.abc import Iterator

from paleoannot import names
from paleoannot.columns.doubts import Setting, doubts, is_unexplained
from paleoannot.columns.entry import entry_of
from paleoannot.columns.mentions import description_of, is_vague, mentioned
from paleoannot.columns.profile import table_profile
from paleoannot.columns.quantities import Meaning, archive_of, meaning_of, term_of, units_clash
from paleoannot.columns.renaming import name_conflict
from paleoannot.columns.shape import Shape
from paleoannot.columns.time_values import time_values
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import as_text, keys_for
from paleoannot.lipd.places import node_at
from paleoannot.locations import vocab_table
from paleoannot.names import AXIS_NAMES
from paleoannot.schema.fields import label_of
from paleoannot.vocabulary import Match, load_vocabulary
from paleoannot.vocabulary.header_facts import INFERRED, MATERIAL, STATISTIC
from paleoannot.vocabulary.matches import certain
from paleoannot.vocabulary.quantities import archive_suits, quantity
from paleoannot.vocabulary.roles import role_of_term
from paleoannot.vocabulary.spelling import words
from paleoannot.vocabulary.units import dimension

_MOST_KA = 70_000  # Older ages are given in Ma.
_OTHER_EPOCH = re.compile(r"b2k|before (AD )?2000", re.IGNORECASE)


def safe_respelling(target: Dataset | Column, field: str, item: int = 0) -> Match | None:
    """The term to write without a person. None if the field is empty, standard already, or in any doubt."""
    match = spelled_term(field, target.get(field, item))
    return match if match and not doubt_about(target, field, match, item) else None


def non_standard(target: Dataset | Column) -> Iterator[tuple[str, int, str]]:
    """The field, item and text of each value that is not a term. Each is read as it is reached."""
    if isinstance(target, Dataset):
        places = [(names.ARCHIVE, 0)]
    else:
        # The community has no list of names for a chronology.
        own = (names.KIND, *(() if target.is_chron else (names.NAME,)), names.PROXY, names.UNITS)
        places = [(field, 0) for field in own]
        places += [
            (f, item) for item in range(len(target.interpretations)) for f in names.INTERPRETATION_FIELDS
        ]
    for field, item in places:
        if (text := target.get(field, item)) and not load_vocabulary().is_term(field, text):
            yield field, item, text


def spelled_term(field: str, text: str) -> Match | None:
    """The term that a non-standard text stands for by its spelling alone."""
    vocabulary = load_vocabulary()
    if not text or field not in vocabulary.fields or vocabulary.is_term(field, text):
        return None
    return vocabulary.standard(field, text)


def doubt_about(
    target: Dataset | Column, field: str, term: Match | str, item: int = 0, together: bool = False
) -> str:
    """Why writing this term for the field's text needs a person, or nothing. See `name_conflict`."""
    text = target.get(field, item)
    if isinstance(match := term, str):
        spelled = spelled_term(field, text)
        match = spelled if spelled and spelled.term == term else certain(match)
    if match.term == text:
        return ""
    if isinstance(target, Dataset):
        return false_claim(target, field, text, match)
    if field == names.NAME and target.is_chron:
        return name_conflict(target, match.term)
    reason = _held_otherwise(target, match, item) or false_claim(target, field, text, match)
    if field == names.NAME:
        return reason or _name_doubt(target, match) or name_conflict(target, match.term, together)
    if field == names.DIRECTION and _has_other_direction(target, match.term, item):
        return "the interpretation also gives another direction, under an older key"
    return reason or (_units_doubt(target, match) if field == names.UNITS else "")


def false_claim(target: Dataset | Column, field: str, text: str, match: Match) -> str:
    """Why the match says something that `text` does not, and that the file denies or does not support."""
    if isinstance(target, Column) and field == names.NAME:
        return misreading(target, text, match)
    if is_vague(field, text) and not (isinstance(target, Column) and _is_named(target, field, match.term)):
        return f"{match.term} says more than '{text}' does"
    if isinstance(target, Column) and field == names.PROXY:
        archive = archive_of(target.dataset)
        return (
            ""
            if archive_suits(match.term, archive)
            else f"{match.term} is not measured in a {archive} archive"
        )
    return ""


def misreading(column: Column, header: str, match: Match) -> str:
    """Why this header may not mean the match in this column, or nothing."""
    table, entry = table_profile(column.table), entry_of(column)._replace(header=header)
    if match.adds and (detail := column.get(names.DETAIL)):
        entry = entry._replace(description=f"{entry.description}; {detail}".strip("; "))
    if column.get(STATISTIC) and entry.shape.has_numbers:  # An anomaly need not lie in the usual range.
        entry = entry._replace(shape=Shape())
    proxy = term_of(names.PROXY, column.get(names.PROXY))
    is_its_proxy = proxy and term_of(names.NAME, proxy) == match.term
    found = doubts(entry, match, Setting(table.archive, table.is_chron, table.is_analysis))
    return next((words for kind, words in found if not (is_its_proxy and kind == "unconfirmed")), "")


def _is_named(column: Column, field: str, term: str) -> bool:
    """Whether the column's name or description also gives the term."""
    named = {term_of(names.NAME, column.name), *mentioned(description_of(column))} - {""}
    return any(each == term or term_of(field, each) == term for each in named)


def _held_otherwise(column: Column, match: Match, item: int) -> str:
    for key, fact in match.adds.items():
        held = column.get(key, item if key.startswith("interpretation.") else 0)
        standard = spelled_term(key, held)
        if held and (standard.term if standard else held).casefold() != fact.casefold():
            return f"it implies {fact} as the {label_of(key)}, but the column has {held}"
    return ""


def _has_other_direction(column: Column, term: str, item: int) -> bool:
    """Setting a direction sets every key that holds one."""
    node = node_at(column.raw, names.INTERPRETATION, item) or {}
    written = {as_text(node[key]) for key in keys_for(node, "direction")}
    others = written - {"", column.get(names.DIRECTION, item)}
    return any(term_of(names.DIRECTION, text) != term for text in others)


def _name_doubt(column: Column, match: Match) -> str:
    term = match.term
    if term in AXIS_NAMES and column.text_count:
        return f"a column named {term} must be numeric, and this one holds text"
    if "ncertainty" in term and _names_a_subject(match):
        return f"the name {term} would no longer say what it is the uncertainty of"
    if is_unexplained(entry_of(column)._replace(header=column.name), term):
        return f"its description does not confirm {term}"
    if role_of_term(term) == "time":
        units = term_of(names.UNITS, column.get(names.UNITS)) or match.adds.get(names.UNITS, "")
        if term == "age" and units == "yr 14C BP":
            return "its units are radiocarbon years"
        values = time_values(column, Meaning(term, units, False))
        if values and values.calendar_sign:
            return "its values look like calendar years"
        is_vast = values and values.in_ka and values.high > _MOST_KA
        if values and names.UNITS in match.adds and (values.scale_sign or is_vast):
            return f"its values do not look like {units}"
    return ""


def _names_a_subject(match: Match) -> bool:
    """LiPDverse files the subject of `d18O_error` as its material, which a reader would not look for."""
    return (
        INFERRED in match.adds
        or STATISTIC in match.adds
        or bool(any(term_of(names.NAME, word) for word in match.adds.get(MATERIAL, "").split()))
    )


def _units_doubt(column: Column, match: Match) -> str:
    meaning, units = meaning_of(column), match.term
    if units == "count" and words(column.name)[-1:] in (("number",), ("no",), ("id",)):
        return "the column may number things rather than count them"
    if units in vocab_table("time_units"):
        if units != "yr b2k" and dimension(units) == "age" and _OTHER_EPOCH.search(description_of(column)):
            return "its description counts from 2000, and not from 1950"
        # Where the name and the units disagree, as in `age [AD]`, the values say whether the units are true.
        if values := time_values(column, meaning._replace(units=units)):
            is_doubtful = values.lies_in_future or values.calendar_sign or values.scale_sign
            return f"its values do not look like {units}" if is_doubtful else ""
    if units_clash(meaning.name, units) and not (column.is_chron and not quantity(meaning.name).units):
        return f"{meaning.name} cannot be in {units}"
    datum, datums = match.adds.get("datum"), quantity(meaning.name).datums
    return (
        f"{meaning.name} is not reported against {datum}" if datum and datums and datum not in datums else ""
    )
