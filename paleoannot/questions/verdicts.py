"""What `decide` is asked and what it answers: plain values, which can be pickled."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from paleoannot.lipd import Column, Dataset
from paleoannot.ranking.terms import KEEP
from paleoannot.vocabulary import Match

__all__ = ["KEEP", "NOTHING", "Answers", "Ask", "Option", "Origin", "Verdict"]

Answers = Mapping[str, str]
NOTHING: Mapping[str, Any] = MappingProxyType({})
Origin = Literal["model", "file", "respelling", "source column", "implied", "learnt"]


class Ask(NamedTuple):
    target: Dataset | Column
    field: str
    item: int = 0
    """Which interpretation."""
    supposing: Answers = NOTHING
    """Answers to earlier fields that the file does not hold yet."""
    around: Mapping[str, Answers] = NOTHING
    """The same for its data set's other columns, by position."""


@dataclass(frozen=True, slots=True)
class Option:
    term: str
    """A term, `NoValue.NONE_APPLIES`, `KEEP`, a source column's position, or a whole chain in words."""
    probability: float = 0.0
    """The model's own odds, whatever put the option where it is. Show them only if it is the origin."""
    origin: Origin = "model"
    match: Match | None = None
    """What the file's text says besides the term. `make_edit` takes it as `typed`."""
    text: str = ""
    """For KEEP, the words to keep. If the field is empty they are the header's units, to be written."""
    answers: tuple[tuple[str, str], ...] = ()
    """For a whole chain, each field and its term."""


@dataclass(frozen=True, slots=True)
class Verdict:
    options: tuple[Option, ...] = ()
    """Best first."""
    sure: bool = False
    """Whether the first option may be preselected, and taken with the other sure ones."""
    blocker: str = ""
    """Why a likely first option is not sure, in words."""
    reason: str = ""
    """Why the first option is first, in words."""

    @property
    def first(self) -> Option | None:
        return self.options[0] if self.options else None

    @property
    def kind(self) -> Literal["respelling", "suggestion"]:
        """Of the edit that takes a sure first option."""
        return "respelling" if self.options and self.options[0].origin == "respelling" else "suggestion"

    @property
    def changes(self) -> bool:
        """Whether it is sure of something that the file does not hold yet."""
        return self.sure and self.options[0].origin != "file"
