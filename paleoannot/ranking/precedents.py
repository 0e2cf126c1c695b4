"""What the training studies answered after the same earlier answers, everywhere and near the site.

Where the evidence says little, a network reads too much into it. These counts pull it back.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paleoannot.names import ARCHIVE, DETAIL, DIRECTION, NAME, PROXY, SEASON, UNITS, VARIABLE
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.terms import Terms

Floats = NDArray[np.float64]

FIELDS = (ARCHIVE, NAME, PROXY, UNITS, VARIABLE, DETAIL, SEASON, DIRECTION)
# Field -> the earlier answers that it is counted by, ever more of them. The first two make a like column.
_CONTEXTS = {
    PROXY: (NAME, ARCHIVE),
    UNITS: (NAME, ARCHIVE, PROXY),
    VARIABLE: (NAME, ARCHIVE, PROXY, UNITS),
    DETAIL: (VARIABLE, ARCHIVE, PROXY, NAME),
    SEASON: (ARCHIVE, VARIABLE, PROXY, DETAIL),
    DIRECTION: (NAME, VARIABLE, ARCHIVE, PROXY),
}
# A wider context counts as this many studies of a narrower one.
_WIDER = 3
_NEAR_KM = 700
_EARTH_KM = 6371


def tabulate(columns: Iterable[tuple[str, Observation]]) -> dict[str, Any]:
    """What `Precedents` reads, from pairs of a study and one of its columns."""
    places: dict[str, list[float]] = {}
    chains = set()
    for study, seen in columns:
        if NAME in seen.answers:
            chains.add((study, *(seen.answers.get(field, "") for field in FIELDS)))
            if seen.site.latitude is not None and seen.site.longitude is not None:
                places[study] = [round(seen.site.latitude, 1), round(seen.site.longitude, 1)]
    studies = _numbered(study for study, *_ in chains)
    terms = _numbered(["", *(term for _, *chain in chains for term in chain)])
    rows = ((studies[study], *(terms[term] for term in chain)) for study, *chain in sorted(chains))
    return {
        "terms": list(terms),
        "places": [places.get(study, []) for study in studies],
        "rows": [number for row in rows for number in row],
    }


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(names)))}


def _on_globe(degrees: Floats) -> Floats:
    """From [..., latitude and longitude] to [..., x y z]."""
    north, east = np.radians(degrees).T
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


class Precedents:
    def __init__(self, table: Mapping[str, Any], terms: Terms) -> None:
        self._terms = terms
        self._numbers = {term: number for number, term in enumerate(table["terms"])}
        study, *answers = np.array(table["rows"], dtype=np.int64).reshape(-1, len(FIELDS) + 1).T
        self._study, self._answers = study, dict(zip(FIELDS, answers, strict=True))
        # A study with no place lies far from everywhere.
        places = np.array([place or (np.nan, np.nan) for place in table["places"]]).reshape(-1, 2)
        self._places = np.nan_to_num(_on_globe(places), nan=9)
        self._candidates = lru_cache(None)(self._read_candidates)
        self._shares = lru_cache(4096)(self._count)
        self._nearness = lru_cache(64)(self._measure)
        self._signals = lru_cache(1024)(self._weigh)

    def signals(self, seen: Observation, field: str) -> Floats:
        """[2, candidate]: the logarithm of each one's share, and of how nearby studies change it."""
        context = tuple([seen.answers.get(earlier, "") for earlier in _CONTEXTS.get(field, ())])
        if not any(context[:1]):
            return self._signals(field, (), None, None)
        return self._signals(field, context, seen.site.latitude, seen.site.longitude)

    def _weigh(self, field: str, context: tuple[str, ...], north: float | None, east: float | None) -> Floats:
        signals = np.zeros((2, len(self._terms.places(field))))
        if context:
            shares, like = self._shares(field, context)
            signals[0, :-1] = np.log(shares)
            signals[0, -1] = np.log(
                shares.max()
            )  # No study says "none of these", which is nothing against it.
            if north is not None and east is not None:
                nearness = self._nearness(north, east)[self._study[like]]
                signals[1, :-1] = np.log(self._tempered(field, shares, like, nearness) / shares)
        return signals

    def _read_candidates(self, field: str) -> NDArray[np.int64]:
        return np.array([self._numbers.get(term, 0) for term in self._terms.all(field)])

    def _count(self, field: str, context: tuple[str, ...]) -> tuple[Floats, NDArray[np.intp]]:
        """Each term's share, and the rows of like columns."""
        if not context:
            rows, count = np.flatnonzero(self._answers[field]), len(self._terms.all(field))
            return self._tempered(field, np.full(count, 1 / count), rows), rows
        shares, like = self._shares(field, context[:-1])
        if not context[-1]:
            return shares, like
        rows = like
        for earlier, answer in zip(_CONTEXTS[field], context, strict=False):
            rows = rows[self._answers[earlier][rows] == self._numbers.get(answer, -1)] if answer else rows
        return self._tempered(field, shares, rows), rows if len(context) <= 2 else like

    def _measure(self, north: float, east: float) -> Floats:
        apart = np.linalg.norm(self._places - _on_globe(np.array([north, east])), axis=1)
        return np.asarray(np.exp(-apart * _EARTH_KM / _NEAR_KM))

    def _tempered(self, field: str, shares: Floats, rows: NDArray[np.intp], weights: Any = None) -> Floats:
        counts = np.bincount(self._answers[field][rows], weights, len(self._numbers))[self._candidates(field)]
        return np.asarray((counts + _WIDER * shares) / (counts.sum() + _WIDER))
