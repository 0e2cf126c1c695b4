"""Weighing equal values with site, archive and paper, to say which files hold the same record."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from paleoannot.checks.duplicates.candidates import Candidate, nearby, probed, sharing_keys
from paleoannot.checks.duplicates.contents import Contents, reordered
from paleoannot.checks.duplicates.matching import Overlap, overlap_at
from paleoannot.checks.duplicates.resampling import Resampled, resampled
from paleoannot.checks.duplicates.verdicts import Verdict, pair_key
from paleoannot.checks.facts import Facts
from paleoannot.text import counted

_SAME_SITE_KM = 15
_NEAR_KM = 60
_DISTANT_KM = 500
_MOST_KNOWN = 100_000
_MOST_FILES_A_PAPER = 6  # A paper that more files cite is a compilation's, and says nothing of one record.
# The agreement needed, in bits, if none, one or both of archive and paper are shared.
_LEAST_BITS_AT_ONE_SITE = (30, 16, 10)
_LEAST_BITS_ELSEWHERE = (80, 50, 30)


@dataclass(frozen=True)
class Duplicate:
    first: Path
    second: Path
    first_column: str
    second_column: str
    values: str  # How the values agree, up to the first file's column: "x has the same 9 values as y".
    circumstances: str  # How the copies differ, and what else they share.
    key: str  # Under which a verdict is stored.
    verdict: Verdict = ""

    def told(self, first_is: str) -> str:
        return f"{self.values} {first_is}{self.circumstances}"

    @property
    def reason(self) -> str:
        """Told from the second file's side."""
        return self.told("there")


class Likeness(NamedTuple):
    """A `Duplicate` without its files."""

    first_column: str
    second_column: str
    values: str
    circumstances: str


class _Clues(NamedTuple):
    """Why two files are worth comparing."""

    candidates: list[Candidate]
    is_related: bool  # By place, paper or site name.
    reordered: tuple[Contents, Contents] | None


Known = dict[bytes, Likeness | None]


def find_duplicates(
    files: Mapping[Path, Facts], known: Known | None = None, digests: Sequence[bytes] = ()
) -> list[Duplicate]:
    """In the order of the second files. A record with many copies is paired with only the last few.

    `known` holds what earlier searches found of each pair, by the `digests` of its facts, and is added to.
    """
    if len(files) < 2:
        return []
    paths, facts = list(files), list(files.values())
    keyed = sharing_keys([each.series for each in facts])
    points = [each.site.point if each.site and each.series else None for each in facts]
    related = {*nearby(points, _NEAR_KM), *_sharing_a_name(facts)}
    same_values = reordered([each.contents for each in facts])
    known, found = {} if known is None else known, []
    for one, other in sorted(keyed.keys() | related | same_values.keys(), key=lambda pair: pair[::-1]):
        clues = _Clues(keyed.get((one, other), []), (one, other) in related, same_values.get((one, other)))
        pair = (digests[one], digests[other]) if digests else (one, other)
        tries = [(first.column, second.column, *seed) for first, second, seed in clues.candidates]
        name = sha256(repr((pair, tries, clues[1:])).encode()).digest()[:16]
        # Taken out and put back, so that the pairs longest unused come first.
        known[name] = known.pop(name) if name in known else _likeness(facts[one], facts[other], clues)
        if likeness := known[name]:
            key = pair_key(facts[one].digest, facts[other].digest)
            found.append(Duplicate(paths[one], paths[other], *likeness, key))
    for name in list(known)[:-_MOST_KNOWN]:
        del known[name]
    return found


def _likeness(first: Facts, second: Facts, clues: _Clues) -> Likeness | None:
    overlap: Overlap | Resampled | None = _best(first, second, clues.candidates)
    shared = _shared(first, second)
    if not overlap and clues.is_related and (shared["site"] or shared["paper"]):
        overlap = _best(first, second, probed(first.series, second.series))
    if not overlap and clues.reordered:
        return _sorted_copy(first, second, *clues.reordered)
    if not overlap and shared["site"] and sum(shared.values()) > 1:
        overlap = resampled(first.series, second.series)
    if not overlap or _is_reference(first, second, overlap):
        return None
    return Likeness(overlap.first.column, overlap.second.column, *_reason(first, second, overlap))


def _sorted_copy(first: Facts, second: Facts, there: Contents, here: Contents) -> Likeness | None:
    ours, theirs = ({each.as_a_set for each in file.contents} for file in (first, second))
    if _is_distant(first, second) and len(ours & theirs) == 1 < min(len(ours), len(theirs)):
        return None  # A curve to compare with, as in `_is_reference`.
    values = f"{here.name} has the same {counted(here.size, 'value')} as {there.name}"
    return Likeness(there.column, here.column, values, _circumstances(first, second, ["sorted another way"]))


def _sharing_a_name(facts: Sequence[Facts]) -> Iterable[tuple[int, int]]:
    """Files with one paper or one site name, whose coordinates may be missing or wrong."""
    groups = defaultdict(list)
    for number, each in enumerate(facts):
        for name in (*each.papers, each.site_name) if each.series else ():
            groups[name].append(number)
    for name, numbers in groups.items():
        if name and len(numbers) <= _MOST_FILES_A_PAPER:
            yield from ((one, other) for one in numbers for other in numbers if one < other)


def _km_apart(first: Facts, second: Facts) -> float | None:
    return first.site.point.km_to(second.site.point) if first.site and second.site else None


def _shared(first: Facts, second: Facts) -> dict[str, bool]:
    km = _km_apart(first, second)
    has_one_name = bool(first.site_name) and first.site_name == second.site_name
    return {
        "site": has_one_name or (km is not None and km <= _SAME_SITE_KM),
        "archive": bool(first.archive) and first.archive == second.archive,
        "paper": any(paper in second.papers for paper in first.papers),
    }


def _best(first: Facts, second: Facts, candidates: Iterable[Candidate]) -> Overlap | None:
    shared = _shared(first, second)
    least = (_LEAST_BITS_AT_ONE_SITE if shared["site"] else _LEAST_BITS_ELSEWHERE)[
        shared["archive"] + shared["paper"]
    ]
    for candidate in candidates:
        if (overlap := overlap_at(*candidate)) and overlap.bits >= least:
            return overlap
    return None


def _is_distant(first: Facts, second: Facts) -> bool:
    return (_km_apart(first, second) or 0) >= _DISTANT_KM and not _shared(first, second)["site"]


def _is_reference(first: Facts, second: Facts, overlap: Overlap | Resampled) -> bool:
    """Distant records may each be filed with one curve to compare with, such as insolation or a stack."""
    if not _is_distant(first, second):
        return False
    ours = [each for each in first.series if each is not overlap.first]
    theirs = [each for each in second.series if each is not overlap.second]
    if not (ours and theirs):
        return False
    others = (overlap_at(*candidate) for candidate in probed(ours, theirs))
    return not any(each and each.bits >= min(_LEAST_BITS_AT_ONE_SITE) for each in others)


def _reason(first: Facts, second: Facts, overlap: Overlap | Resampled) -> tuple[str, str]:
    here, there = overlap.second, overlap.first
    if isinstance(overlap, Resampled) and overlap.is_thinned:
        values = f"{here.name} shares {overlap.length:,} values with {there.name}"
    elif isinstance(overlap, Resampled):
        values = f"at {overlap.length:,} ages, {here.name} has the values of {there.name}"
    elif overlap.length == len(here.scores) == len(there.scores):
        values = f"{here.name} has the same {counted(overlap.length, 'value')} as {there.name}"
    else:
        one, other = (f"{each.name} ({len(each.scores):,} values)" for each in (here, there))
        values = f"{one} shares a run of {overlap.length:,} with {other}"
    if isinstance(overlap, Overlap):
        differences = overlap.differences()
    else:
        differences = ["with rows left out of one" if overlap.is_thinned else "resampled"]
    return values, _circumstances(first, second, differences)


def _circumstances(first: Facts, second: Facts, differences: Sequence[str]) -> str:
    shared = [name for name, is_shared in _shared(first, second).items() if is_shared]
    context = [f"same {_listed(shared)}"] if shared else []
    if (km := _km_apart(first, second)) and km > _SAME_SITE_KM:
        context = [each.replace("site", "site name") for each in context] + [f"but {km:,.0f} km apart"]
    how = f", {_listed(differences)}" if differences else ""
    return how + (f"; {', '.join(context)}" if context else "")


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
