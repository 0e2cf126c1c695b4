"""Which questions apply to a column."""

from typing import NamedTuple

from paleoannot import names
from paleoannot.curation.edits import standard_form
from paleoannot.lipd import Column
from paleoannot.vocabulary import load_vocabulary

AXES = ("depth", "time")
_AFTER_VARIABLE = (names.DETAIL, names.SEASON, names.DIRECTION)

LABELS = {
    names.ARCHIVE: "archive",
    names.FIELD_OF_STUDY: "field of study",
    names.KIND: "kind",
    names.NAME: "name",
    names.SOURCE: "inferred from",
    names.PROXY: "proxy",
    names.UNITS: "units",
    names.VARIABLE: "interpretation",
    names.DETAIL: "detail",
    names.SEASON: "season",
    names.DIRECTION: "direction",
    names.SCOPE: "scope",
}


class Question(NamedTuple):
    column: str  # Its position; empty for the data set itself.
    field: str
    interpretation: int = 0

    @property
    def label(self) -> str:
        return LABELS[self.field] + (f" {self.interpretation + 1}" if self.interpretation else "")


ARCHIVE_QUESTION = Question("", names.ARCHIVE)


def role_of(kind: str, name: str) -> str:
    """depth, time, auxiliary, inferred or measured. Older files call year inferred and depth measured."""
    kind = match.term if (match := standard_form(names.KIND, kind)) else ""
    if kind in AXES:
        return kind
    role = load_vocabulary().role(name)
    return role if role != "quantity" else kind or "measured"


def column_role(column: Column) -> str:
    return role_of(column.get(names.KIND), column.name)


def applicable_fields(column: Column, role: str = "") -> list[str]:
    """The fields that a complete annotation of the column fills, in the order of the chain."""
    role = role or column_role(column)
    is_text = bool(column.text_count) and not any(number == number for number in column.numbers())
    units = [] if is_text else [names.UNITS]
    if column.is_chron:
        return [names.NAME, *units]
    if role in (*AXES, "auxiliary") or is_text:
        return [names.KIND, names.NAME, *units]
    return [names.KIND, names.NAME, names.PROXY, names.UNITS, names.VARIABLE, *_AFTER_VARIABLE]


def source_candidates(column: Column) -> list[Column]:
    """The measured columns that an inferred one may come from, likeliest first."""
    hints = {column.get(key).lower() for key in (names.PROXY, "proxyObservationType")} - {""}

    def likelihood(other: Column) -> tuple[bool, ...]:
        named = {other.name.lower(), other.get(names.PROXY).lower()}
        return other.table is column.table, bool(hints & named), bool(other.get(names.VARIABLE))

    measured = [c for c in column.dataset.paleo_columns if c is not column and column_role(c) == "measured"]
    return sorted(measured, key=likelihood, reverse=True)


def is_stated(column: Column, interpretation: int) -> bool:
    """Files pad their columns with interpretations that hold only a scope."""
    return any(column.get(field, interpretation) for field in (names.VARIABLE, *_AFTER_VARIABLE))


def questions_for(column: Column) -> list[Question]:
    """What to ask now. An interpretation's details wait until it has a variable."""
    role = column_role(column)
    applicable = applicable_fields(column, role)
    fields = [field for field in applicable if field not in names.INTERPRETATION_FIELDS]
    if role == "inferred" and names.PROXY in fields and (column.get(names.SOURCE) or _has_source(column)):
        fields.insert(1, names.SOURCE)
    asked = [Question(column.id, field) for field in fields]
    if names.VARIABLE in applicable:
        stated = [index for index in range(len(column.interpretations)) if is_stated(column, index)]
        for index in stated or [0]:
            asked += [
                Question(column.id, field, index)
                for field in (names.VARIABLE, *_AFTER_VARIABLE)[: 4 if stated else 1]
            ]
    return asked


def _has_source(column: Column) -> bool:
    return any(c is not column and column_role(c) == "measured" for c in column.dataset.paleo_columns)
