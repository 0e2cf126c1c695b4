"""What a column is for: a depth, a time, a quantity, or something kept beside one."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.spelling import LONGEST

Role = Literal["depth", "time", "error", "label", "auxiliary", "quantity"]
"""An error includes a bound. A label is an id, a note or a flag. A count of samples is auxiliary."""


@cache
def _roles() -> dict[str, Role]:
    table = vocab_table("roles")
    return {
        name: role for part in ("axes", "roles") for role, listed in table[part].items() for name in listed
    }


def role_of(name: str, unread: Iterable[str] = ()) -> Role:
    """For a quantity, which need not be a term, and the words of its header that were not understood."""
    if "ncertainty" in name or name.endswith("Unc"):
        return "error"
    role = _roles().get(name, "quantity")
    # An unasked quantity is a worse mistake than a needless question, and `Tilletia count` is one.
    return "quantity" if name == "count" and any(unread) else role


def is_label(name: str) -> bool:
    return _roles().get(name) == "label"


def role_of_term(term: str) -> Literal["depth", "time", "auxiliary", "quantity"]:
    """As `role_of`, with errors and labels among the auxiliary."""
    role = role_of(term)
    return "auxiliary" if role == "error" or role == "label" else role


@cache
def _pattern(section: str) -> re.Pattern[str]:
    return re.compile("|".join(vocab_table("roles")["descriptions"][section]), re.IGNORECASE)


def describes_auxiliary(description: str) -> bool:
    """Whether the description is of an error or of a count of samples."""
    return bool(description and _pattern("auxiliary").search(description[:LONGEST]))


def describes_quantity(description: str) -> bool:
    """Whether the description is of a quantity whose usual header looks like an error's."""
    return bool(description and _pattern("quantity").search(description[:LONGEST]))
