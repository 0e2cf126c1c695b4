"""Checksums of a column's values whatever their order, which find exact copies and sorted ones."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from paleoannot.checks.duplicates.candidates import NEIGHBOURS
from paleoannot.checks.duplicates.series import Numbers

_FEWEST_DISTINCT = 15
_FEWEST_GAP_SIZES = 4  # Sample numbers and ranks are evenly spaced, and alike in any record.


class Contents(NamedTuple):
    column: str
    name: str
    size: int
    distinct: int
    in_order: bytes
    as_a_set: bytes
    by_axis: tuple[bytes, ...]  # Of the values in the order of their ages, and of their depths.
    is_sorted: bool
    is_telling: bool  # No other record would hold these values by chance.


def contents_of(column: str, name: str, numbers: Numbers, axes: Sequence[Numbers]) -> Contents | None:
    has_value = numbers == numbers
    if not len(values := numbers[has_value] + 0.0):  # Adding makes -0 and 0 one.
        return None
    ordered = np.sort(values)
    gaps = ordered[1:] - ordered[:-1]
    gaps = gaps[gaps > 0]
    sizes = set(np.rint(gaps[:: len(gaps) // 40 + 1].clip(max=1e100) * 1e9).tolist())
    in_order, as_a_set = _checksum(values), _checksum(ordered)
    along = (axis[has_value] for axis in axes if len(axis) == len(numbers))
    return Contents(
        column,
        name,
        len(values),
        len(gaps) + 1,
        in_order,
        as_a_set,
        tuple(_checksum(_along(values, axis)) for axis in along),
        as_a_set in (in_order, _checksum(values[::-1])),
        len(gaps) + 1 >= _FEWEST_DISTINCT and len(sizes) >= _FEWEST_GAP_SIZES,
    )


def _along(values: Numbers, axis: Numbers) -> Numbers:
    """In the order of the axis, which most tables are in already."""
    if (axis[1:] > axis[:-1]).all():
        return values
    return values[::-1] if (axis[1:] < axis[:-1]).all() else values[np.lexsort((values, axis))]


def reordered(files: Sequence[Sequence[Contents]]) -> dict[tuple[int, int], tuple[Contents, Contents]]:
    """By pair of files: columns with the same values in another order, where sorting explains the order."""
    holders: dict[bytes, dict[int, Contents]] = defaultdict(dict)
    found = {}
    for number, file in enumerate(files):
        for other in (each for each in file if each.is_telling):
            for earlier, one in list(holders[other.as_a_set].items())[-NEIGHBOURS:]:
                is_explained = one.is_sorted != other.is_sorted or (
                    not one.is_sorted and not {*one.by_axis}.isdisjoint(other.by_axis)
                )
                if earlier != number and one.in_order != other.in_order and is_explained:
                    found[earlier, number] = one, other
            holders[other.as_a_set].setdefault(number, other)
    return found


def _checksum(values: Numbers) -> bytes:
    return sha256(values.tobytes()).digest()[:8]
