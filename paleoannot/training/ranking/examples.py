"""One column to learn from: what the ranker sees of it, and the right answers."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.clues import Clue, clues_for
from paleoannot.ranking.features import Features, features_of
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.terms import Terms
from paleoannot.schema.values import NoValue

FOLDS = 5
NONE = NoValue.NONE_APPLIES.value
NO_MEANING = dict.fromkeys((names.PROXY, names.VARIABLE), NONE)

Taught = Mapping[str, str]
"""By field, a term, KEEP or NONE. Semicolons part several that are right, the best first."""


class Source(NamedTuple):
    weight: float
    fields: Sequence[str] = layout.CHAIN
    is_real: bool = True
    has_peers: bool = False
    """Whether its siblings hold only what a file held, so that their answers are fair evidence."""


SOURCES = {
    "curated": Source(1.0),  # Shown as a newcomer's file, with curators' terms as the answers.
    "uncurated": Source(0.5),  # The same, with its author's own terms.
    "found": Source(0.3, has_peers=True),  # With all that its file holds.
    "chron": Source(0.7, (names.KIND, names.NAME, names.UNITS), has_peers=True),  # The same, less the units.
    "later": Source(0.4, names.INTERPRETATION_FIELDS, has_peers=True),  # A second or third interpretation.
    "catalogue": Source(0.5),
    "described": Source(0.15, (names.VARIABLE, names.SEASON), is_real=False),
    "written": Source(0.5, is_real=False),
    "generated": Source(0.08, is_real=False),
}


@dataclass(frozen=True, slots=True)
class Example:
    study: str
    source: str
    seen: Observation
    taught: Taught
    features: Features
    clues: list[Clue]
    author: str = ""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.study.encode(errors="replace")) % FOLDS

    def right(self, field: str) -> list[str]:
        return self.taught[field].split(";")

    def case(self, field: str) -> tuple[str, ...]:
        """Examples of one case count once in the scores."""
        archive = self.seen.answers.get(names.ARCHIVE, "")
        if field == names.ARCHIVE:
            return archive, self.study
        return archive, self.seen.header.lower(), self.taught[field]


def example(
    seen: Observation, taught: Taught, study: str, source: str, terms: Terms, author: str = ""
) -> Example:
    about = SOURCES[source]
    asked = {field: taught[field] for field in about.fields if taught.get(field)}
    clues = [
        clue
        for clue in clues_for(seen, terms)
        if clue[0] in asked and (about.has_peers or clue[3] != "peers")
    ]
    return Example(study, source, seen, asked, features_of(seen, terms), clues, author)
