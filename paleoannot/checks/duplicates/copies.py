"""Which series of two files that hold one record are copies of each other."""

from collections.abc import Container, Iterator
from itertools import product
from typing import NamedTuple

from paleoannot import names
from paleoannot.checks.duplicates.candidates import probed
from paleoannot.checks.duplicates.contents import Contents
from paleoannot.checks.duplicates.matching import overlap_at
from paleoannot.checks.duplicates.resampling import resampled
from paleoannot.checks.duplicates.series import FEWEST_VALUES, Series
from paleoannot.checks.facts import Facts
from paleoannot.columns.quantities import term_of

_LEAST_BITS = 10
_LEAST_SHARE, _LEAST_SHARE_OF_NAMESAKES = 0.5, 0.25  # One corrected value ends a run.
_MOST_PAIRS_TRIED = 60


class Copy(NamedTuple):
    first: Contents
    second: Contents
    has_same_scale: bool  # So what one says of its name and units is true of the other.


def copies(first: Facts, second: Facts, ones: Container[str], others: Container[str]) -> Iterator[Copy]:
    """Among the columns at these positions, each at most once."""
    ours = {each.column: each for each in first.contents if each.column in ones}
    theirs = {each.column: each for each in second.contents if each.column in others}
    by_values: dict[bytes, list[Contents]] = {}
    for other in theirs.values():
        by_values.setdefault(other.as_a_set, []).append(other)
    for needs_name in (True, False):
        for one in [each for each in ours.values() if needs_name or each.distinct >= FEWEST_VALUES]:
            equal = (each for each in by_values.get(one.as_a_set, ()) if each.column in theirs)
            if same := next((e for e in equal if not needs_name or _name(e) == _name(one)), None):
                yield Copy(ours.pop(one.column), theirs.pop(same.column), True)
    tries = product(
        (each for each in first.series if each.column in ours),
        [each for each in second.series if each.column in theirs],
    )
    for a, b in sorted(tries, key=lambda pair: _name(pair[0]) != _name(pair[1]))[:_MOST_PAIRS_TRIED]:
        if a.column in ours and b.column in theirs and (same_scale := _likeness(a, b)) is not None:
            yield Copy(ours.pop(a.column), theirs.pop(b.column), same_scale)
    # A series that a later release worked out again keeps its name and its TSid.
    by_tsid = {(second.tsids.get(id), _name(each)): id for id, each in theirs.items() if id in second.tsids}
    for one in ours.values():
        if id := by_tsid.pop((first.tsids.get(one.column), _name(one)), None):
            yield Copy(one, theirs[id], False)


def _likeness(one: Series, other: Series) -> bool | None:
    """Whether the copy has the same scale; None if it is no copy."""
    is_namesake = _name(one) == _name(other)
    least_share = _LEAST_SHARE_OF_NAMESAKES if is_namesake else _LEAST_SHARE
    for candidate in probed([one], [other]):
        overlap = overlap_at(*candidate)
        if overlap and overlap.bits >= _LEAST_BITS and overlap.share >= least_share:
            # A temperature is often a proxy rescaled, and yet another series.
            is_derived = not is_namesake and all(term_of(names.NAME, each.name) for each in (one, other))
            return overlap.has_same_scale or (None if is_derived else False)
    return True if resampled([one], [other]) else None


def _name(column: Series | Contents) -> str:
    return term_of(names.NAME, column.name) or column.name.casefold()
