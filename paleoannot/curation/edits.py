"""The one kind of change that the app and every command make."""

from dataclasses import dataclass

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.vocabulary import Match, load_vocabulary

# As a field, with an empty value, this removes a whole interpretation.
INTERPRETATION = "interpretation"


class RefusedEditError(PaleoannotError):
    """The edit would harm the file, or no longer fits it."""


@dataclass(frozen=True, slots=True)
class Edit:
    field: str
    value: str  # Empty clears the field.
    column: str = ""  # Its position; empty for the data set itself.
    interpretation: int = 0
    adds: tuple[tuple[str, str], ...] = ()  # Facts written with the value, into empty keys only.
    # What the edit was made on. If either differs when it is applied, the file has moved on.
    was: str | None = None
    anchor: str = ""


def current_value(target: Dataset | Column, field: str, interpretation: int = 0) -> str:
    if isinstance(target, Dataset):
        return target.get(field)
    return target.get(names.VARIABLE if field == INTERPRETATION else field, interpretation)


def standard_form(field: str, text: str) -> Match | None:
    """The term that `text` safely stands for, if its field has a vocabulary."""
    vocabulary = load_vocabulary()
    return vocabulary.standard(field, text) if text and field in vocabulary.fields else None


def is_standard(field: str, text: str) -> bool:
    vocabulary = load_vocabulary()
    return field not in vocabulary.fields or vocabulary.is_term(field, text)


def make_edit(
    target: Dataset | Column, field: str, value: str, interpretation: int = 0, typed: Match | None = None
) -> Edit:
    """Set `field` to `value`, keeping what the replaced text, or the `typed` one, said besides."""
    was, value = current_value(target, field, interpretation), value.strip()
    adds: dict[str, str] = {}
    for match in (standard_form(field, was), typed):
        if match and match.term == value and match.kind == "adds":
            adds |= match.adds
    if isinstance(target, Dataset):
        return Edit(field, value, was=was)
    return Edit(
        field, value, target.id, interpretation, tuple(adds.items()), was, target.tsid or target.header
    )
