"""Which series are worth comparing. Comparing every pair would grow with the square of the files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import cos, log, radians, sin

import numpy as np
from numpy.typing import NDArray

from paleoannot.checks.duplicates.matching import Seed
from paleoannot.checks.duplicates.series import WINDOW, Series, Values, windows_of
from paleoannot.checks.globe import Point

Candidate = tuple[Series, Series, Seed]

# A file is compared with only so many earlier ones that share a key, a place or a paper.
NEIGHBOURS = 8
_TRIES = 4  # For one pair of files.
_PROBED_SERIES = 12
_PROBE_LENGTH = 32
_MOST_SEARCHED = 60_000
_LEAST_CORRELATION = 0.9
_WORTH_FOURIER = 120  # Multiplications for each value searched.
_EARTH_KM = 6371


def sharing_keys(files: Sequence[Sequence[Series]]) -> dict[tuple[int, int], list[Candidate]]:
    """By pair of files: the series that have a window of the same shape, likeliest first."""
    series = [each for file in files for each in file]
    if not series:
        return {}
    file_of = np.repeat(np.arange(len(files), dtype=np.int32), [len(file) for file in files])
    keys = np.concatenate([each.keys for each in series])
    order = np.argsort(keys, kind="stable")
    owners = np.repeat(np.arange(len(series), dtype=np.int32), [len(each.keys) for each in series])[order]
    keys, rows = keys[order], np.concatenate([each.key_rows for each in series])[order]
    # A file that repeats a column must not crowd out the others.
    is_first = np.r_[True, (keys[1:] != keys[:-1]) | (np.diff(file_of[owners]) != 0)][: len(keys)]
    keys, rows, owners = keys[is_first], rows[is_first], owners[is_first]
    hits: dict[tuple[int, int], tuple[int, Seed]] = {}
    for distance in range(1, NEIGHBOURS + 1):
        here = np.flatnonzero(keys[:-distance] == keys[distance:])
        pairs = owners[here].astype(np.int64) * len(series) + owners[here + distance]
        _, firsts, counts = np.unique(pairs, return_index=True, return_counts=True)
        for at, count in zip(here[firsts].tolist(), counts.tolist(), strict=True):
            pair = int(owners[at]), int(owners[at + distance])
            length = min(WINDOW, *(len(series[each].scores) for each in pair))
            seed = Seed(int(rows[at]), int(rows[at + distance]), length)
            hits[pair] = (hits[pair][0] + count, hits[pair][1]) if pair in hits else (count, seed)
    found: dict[tuple[int, int], list[Candidate]] = defaultdict(list)
    for (one, other), (_, seed) in sorted(hits.items(), key=lambda hit: -hit[1][0]):
        if len(tries := found[int(file_of[one]), int(file_of[other])]) < _TRIES:
            tries.append((series[one], series[other], seed))
    return found


def nearby(points: Sequence[Point | None], km: float) -> Iterator[tuple[int, int]]:
    """Each point with the nearest of the earlier ones that lie within `km`."""
    cubes: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for number, point in enumerate(points):
        if point is None:
            continue
        north, east = map(radians, point)
        cube = [
            int(_EARTH_KM * x // km) for x in (cos(north) * cos(east), cos(north) * sin(east), sin(north))
        ]
        around = product(*((x - 1, x, x + 1) for x in cube))
        others = [other for each in around for other in cubes.get(each, [])[-4 * NEIGHBOURS :]]
        distances = sorted((point.km_to(points[other] or point), -other) for other in others)
        yield from ((-other, number) for distance, other in distances[:NEIGHBOURS] if distance <= km)
        cubes[tuple(cube)].append(number)


def probed(first: Sequence[Series], second: Sequence[Series]) -> list[Candidate]:
    """Slide stretches of each file along the other. It is slow, but finds short or coarse copies."""
    found = [
        *_slid(first, second),
        *(
            (fit, (one, other, Seed(seed.second, seed.first, seed.length)))
            for fit, (other, one, seed) in _slid(second, first)
        ),
    ]
    return [candidate for _, candidate in sorted(found, key=lambda each: -each[0])[: 2 * _TRIES]]


def _slid(probing: Sequence[Series], searched: Sequence[Series]) -> Iterator[tuple[float, Candidate]]:
    """Each probe's best place. The whole series is one probe, and its ends and middle are three more."""
    sizes = [len(each.scores) for each in searched]
    joined = np.concatenate([each.scores for each in searched])[:_MOST_SEARCHED]
    by_length: dict[int, list[tuple[Series, int]]] = defaultdict(list)
    for each in probing[:_PROBED_SERIES]:
        by_length[len(each.scores)].append((each, 0))
        if (spare := len(each.scores) - _PROBE_LENGTH) > 0:
            by_length[_PROBE_LENGTH] += [(each, start) for start in (0, spare // 2, spare)]
    ends = np.cumsum(sizes)
    room = ends.repeat(sizes)[: len(joined)].clip(max=len(joined)) - np.arange(len(joined))  # In its series.
    sums, squares = np.zeros((2, len(joined) + 1))
    sums[1:], squares[1:] = joined.cumsum(dtype=float), np.square(joined, dtype=float).cumsum()
    for length, stretches in by_length.items():
        if not len(starts := np.flatnonzero(room >= length)):
            continue
        probes = np.array([each.scores[start : start + length] for each, start in stretches], float)
        probes -= probes.sum(axis=1, keepdims=True) / length
        probes /= np.sqrt(np.square(probes).sum(axis=1, keepdims=True)) + 1e-9
        stops = starts + length
        variation = squares[stops] - squares[starts] - (sums[stops] - sums[starts]) ** 2 / length
        fits = _either_way(probes.astype(np.float32), joined, starts) * (
            (variation > 1e-6) / np.sqrt(np.abs(variation) + 1e-12)
        )
        best = zip(stretches, fits.max(axis=1).tolist(), starts[fits.argmax(axis=1)].tolist(), strict=True)
        for (each, start), fit, at in best:
            if fit >= _LEAST_CORRELATION:
                owner = int(ends.searchsorted(at, "right"))
                seed = Seed(start, at - int(ends[owner]) + sizes[owner], length)
                # A short stretch fits well by chance, so length counts too.
                closeness = -log(max(1 - fit, 1e-6))
                yield (min(length, 2 * _PROBE_LENGTH) - 3) * closeness, (each, searched[owner], seed)


def _either_way(probes: Values, values: Values, starts: NDArray[np.intp]) -> Values:
    """The larger of each probe's products, forwards and backwards, with the stretch at each start."""
    both, length = np.concatenate([probes, probes[:, ::-1]]), probes.shape[1]
    if len(starts) * length < _WORTH_FOURIER * len(values):
        products = both @ windows_of(values, length)[starts].T
    else:
        size = 1 << len(values).bit_length()
        products = np.fft.irfft(np.fft.rfft(both, size) * np.fft.rfft(values, size))[:, starts + length - 1]
    larger: Values = np.abs(products).reshape(2, len(probes), -1).max(axis=0)
    return larger
