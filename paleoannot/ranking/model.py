"""A trained model on disk, and the arrays that its network takes and gives."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paleoannot.errors import PaleoannotError
from paleoannot.onnx_session import open_session
from paleoannot.ranking import layout
from paleoannot.ranking.clues import Clue
from paleoannot.ranking.features import Features
from paleoannot.ranking.observation import Answers
from paleoannot.ranking.precedents import Precedents
from paleoannot.ranking.terms import Terms

NETWORK_FILE = "model.onnx"
CONTENTS_FILE = "model.json"

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

_GROUPS = {group: number for number, group in enumerate(layout.GROUPS)}


@dataclass(frozen=True)
class Contents:
    """What the network's inputs and outputs stand for, and how its scores become verdicts."""

    features: dict[str, list[str]]
    """By group, in the order of the embedding table."""
    terms: dict[str, list[str]]
    """By field, the terms met often enough to have a row of their own. All others share one."""
    ways: list[str]
    """In which a clue can point at a term."""
    precedents: dict[str, Any] = field(default_factory=dict)
    blend: dict[str, list[float]] = field(default_factory=dict)
    """By field, the weights that take the place of ranker.UNFITTED."""
    sure_from: dict[str, dict[str, float]] = field(default_factory=dict)
    """By field and kind of answer, the least probability of a sure option. Without one, nothing is sure."""
    training: dict[str, Any] = field(default_factory=dict)
    """The data, seed and validation scores, for the record."""
    version: int = layout.FEATURE_VERSION

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), separators=(",", ":"))
        (folder / CONTENTS_FILE).write_text(text + "\n", encoding="utf-8")


class Encoded(NamedTuple):
    """One observation, in numbers."""

    features: NDArray[np.int32]
    chain: list[int]
    """For each step, the answer before it."""
    clues: Floats
    """[clue, 4]: the candidate, the step and way, the group, and the strength."""


class Batch(NamedTuple):
    """Observations side by side. A bag is one group of one observation."""

    features: Integers
    sizes: Integers
    """Of each bag."""
    chain: Integers
    clue_candidates: Integers
    """Places in the flattened [observation, candidate]."""
    clue_ways: Integers
    """Places in the flattened [observation, step, way]."""
    clue_strengths: Floats


class Numbering:
    """Features and terms as numbers. The candidates are every field's terms, each then "none of these"."""

    def __init__(self, contents: Contents, terms: Terms) -> None:
        self.features: dict[str, dict[str, int]] = {}
        self.feature_count = 0
        for group in layout.GROUPS:
            features = contents.features.get(group, [])
            self.features[group] = {name: n for n, name in enumerate(features, self.feature_count)}
            self.feature_count += len(features)
        self._group_of = np.repeat(np.arange(len(_GROUPS)), list(map(len, self.features.values())))
        self.ways = {way: number for number, way in enumerate(contents.ways)}
        # A field's rows are its own terms, then "none of these", then the one that all other terms share.
        self.row_counts = [len(contents.terms[name]) + 2 for name in layout.CHAIN]
        self.candidates: dict[str, dict[str, int]] = {}
        self.spans: dict[str, slice] = {}
        rows: list[int] = []
        for step, name in enumerate(layout.CHAIN):
            own = {term: n for n, term in enumerate(contents.terms[name], sum(self.row_counts[:step]))}
            shared = sum(self.row_counts[: step + 1]) - 1
            self.candidates[name] = {term: len(rows) + place for term, place in terms.places(name).items()}
            self.spans[name] = slice(len(rows), len(rows) + len(self.candidates[name]))
            rows += [*(own.get(term, shared) for term in terms.all(name)), shared - 1]
        self.rows = np.array(rows)
        self._rows = rows
        # Chain items are the rows, then "no answer" for each step.
        self.unanswered = [sum(self.row_counts) + step for step in range(len(layout.CHAIN))]
        self._first_ways = {name: step * len(self.ways) for step, name in enumerate(layout.CHAIN)}

    def item(self, field: str, term: str, otherwise: int = 0) -> int:
        return (
            self._rows[self.candidates[field][term]] if term and term in self.candidates[field] else otherwise
        )

    def encode(self, features: Features, clues: Iterable[Clue], answers: Answers) -> Encoded:
        numbers: list[int] = []
        for group, table in self.features.items():
            numbers += [table[name] for name in features.get(group, ()) if name in table]
        before = zip(layout.CHAIN, self.unanswered[1:], strict=False)
        pointed: list[float] = []
        for name, term, way, group, strength in clues:
            if way in self.ways and (candidate := self.candidates[name].get(term)) is not None:
                pointed += (candidate, self._first_ways[name] + self.ways[way], _GROUPS[group], strength)
        return Encoded(
            np.array(numbers, np.int32),
            [self.unanswered[0], *(self.item(name, answers.get(name, ""), none) for name, none in before)],
            np.array(pointed, np.float32).reshape(-1, 4),
        )

    def batch(self, encoded: Sequence[Encoded], shown: Flags, kept: Flags | None = None) -> Batch:
        """`shown` is [observation, group]; `kept` has a flag for each of their features."""
        each = np.arange(len(encoded))
        numbers = np.concatenate([one.features for one in encoded])
        bags = (
            np.repeat(each * len(_GROUPS), [len(one.features) for one in encoded]) + self._group_of[numbers]
        )
        used = shown.ravel()[bags] if kept is None else shown.ravel()[bags] & kept
        clues = np.concatenate([one.clues for one in encoded])
        owners = np.repeat(each, [len(one.clues) for one in encoded])
        candidates, ways, groups = clues[:, :3].astype(np.int64).T
        return Batch(
            numbers[used].astype(np.int64),
            np.bincount(bags[used], minlength=shown.size),
            np.array([one.chain for one in encoded]),
            owners * len(self.rows) + candidates,
            owners * len(layout.CHAIN) * len(self.ways) + ways,
            clues[:, 3] * shown[owners, groups],
        )

    @property
    def sizes(self) -> str:
        """What the two files of a model must agree on."""
        return f"{self.feature_count} {sum(self.row_counts)} {len(self.ways)}"


class RankingModel:
    def __init__(self, folder: Path, terms: Terms) -> None:
        path = folder / CONTENTS_FILE
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] != layout.FEATURE_VERSION:
                raise PaleoannotError(f"{path}: made for another version of paleoannot; train it again")
            self.contents = Contents(**stored)
            self.numbering = Numbering(self.contents, terms)
            self.precedents = Precedents(self.contents.precedents, terms)
        except OSError as error:
            raise PaleoannotError(f"{path}: no ranking model here ({error.strerror})") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise PaleoannotError(f"{path}: not part of a ranking model ({error})") from error
        self._session = open_session(folder / NETWORK_FILE)
        if self._session.get_modelmeta().custom_metadata_map.get("sizes") != self.numbering.sizes:
            raise PaleoannotError(f"{folder}: {NETWORK_FILE} and {CONTENTS_FILE} are from different models")

    def logits(self, encoded: Sequence[Encoded], shown: Flags) -> Floats:
        """[observation, candidate]"""
        batch = self.numbering.batch(encoded, shown)
        rows, clue_weights = self._session.run(None, network_inputs(batch))
        logits: Floats = rows.take(self.numbering.rows, axis=1)
        votes = clue_weights.ravel()[batch.clue_ways] * batch.clue_strengths
        np.add.at(logits.ravel(), batch.clue_candidates, votes)
        return logits


def network_inputs(batch: Batch) -> dict[str, Any]:
    """A bag is a difference of running sums, which start from one spare feature."""
    ends = batch.sizes.cumsum().reshape(len(batch.chain), -1)
    return {
        "features": np.concatenate([[0], batch.features]),
        "starts": ends - batch.sizes.reshape(ends.shape),
        "ends": ends,
        "chain": batch.chain,
    }
