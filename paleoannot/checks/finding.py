"""What a check reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from paleoannot.editing.edits import Edit
from paleoannot.schema.address import Address

Severity = Literal["error", "warning"]
_QUOTED_LENGTH = 40


class Offer(NamedTuple):
    """Edits that would mend a finding, if a person agrees."""

    label: str  # Such as "Swap latitude and longitude".
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Finding:
    column: str  # Its position; empty for the file.
    severity: Severity
    rule: str
    problem: str  # It does not name the file.
    fix: tuple[Edit, ...] = ()  # Only for faults that need no judgement.
    address: Address | None = None  # The field that mends it, if a field can.
    offers: tuple[Offer, ...] = ()
    other: Path | None = None  # The second file, where the fault lies between two.
    advice: str = ""  # How to mend it.
    dismissal: tuple[Edit, ...] = ()  # For a doubt: stores in the file that a person found all to be right.

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.advice}" if self.advice else self.problem


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _QUOTED_LENGTH else f"'{text[: _QUOTED_LENGTH - 1]}…'"
