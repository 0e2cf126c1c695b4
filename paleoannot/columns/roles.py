"""What a column is for, and so which fields apply to it."""

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import term_of
from paleoannot.lipd import Column
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary

AXES = ("depth", "time")
AFTER_VARIABLE = (names.DETAIL, names.SEASON, names.DIRECTION)


def role_of(kind: str, name: str) -> str:
    """depth, time, auxiliary, inferred or measured. Older files call year inferred and depth measured."""
    kind = match.term if (match := load_vocabulary().standard(names.KIND, kind)) else ""
    if kind in AXES:
        return kind
    role = load_vocabulary().role(name)
    return role if role != "quantity" else kind or "measured"


def column_role(column: Column) -> str:
    """As `role_of`, from the table's profile."""
    role = profile_of(column).role
    if (
        role == "auxiliary"
        and column.name in vocab_table("roles")["terms"]["if_interpreted"]
        and is_stated(column, 0)
    ):
        role = "quantity"
    if role == "quantity":
        return term_of(names.KIND, column.get(names.KIND)) or "measured"
    return role if role in AXES else "auxiliary"


def has_numbers(column: Column) -> bool:
    return any(number == number for number in column.number_buffer)


def can_be_proxy(column: Column, role: str = "") -> bool:
    """False for an axis, an error, a count of samples, text, an empty column and a chronology's."""
    if column.is_chron or (role or column_role(column)) in (*AXES, "auxiliary"):
        return False
    # Values that cannot be read say nothing against it.
    return has_numbers(column) or bool(column.table.problem)


def applicable_fields(column: Column, role: str = "") -> list[str]:
    """The fields that a complete annotation of the column fills, in the order of the chain."""
    if can_be_proxy(column, role):
        return [names.KIND, names.NAME, names.PROXY, names.UNITS, names.VARIABLE, *AFTER_VARIABLE]
    if column.text_count and not has_numbers(column):
        return [names.NAME]
    return [names.NAME, names.UNITS] if column.is_chron else [names.KIND, names.NAME, names.UNITS]


def is_stated(column: Column, interpretation: int) -> bool:
    """Files pad their columns with interpretations that hold only a scope."""
    return any(column.get(field, interpretation) for field in (names.VARIABLE, *AFTER_VARIABLE))
