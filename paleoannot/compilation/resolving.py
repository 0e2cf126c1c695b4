"""Resolving duplicates: keep one file, fill its gaps from the other, and set the other aside."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from paleoannot.atomic import replacing
from paleoannot.checks.duplicates.copies import Copy, copies
from paleoannot.checks.duplicates.pairs import Duplicate
from paleoannot.checks.facts import Facts
from paleoannot.checks.globe import Point
from paleoannot.columns.time_span import Span
from paleoannot.compilation.comparing.merging import gap_edits
from paleoannot.compilation.compilation import Compilation
from paleoannot.compilation.summaries import FileSummary
from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.outputs import fingerprint_at
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, find_files, read
from paleoannot.text import first_few

COMMAND = "duplicates"
ASIDE = ".duplicate"  # Added to a file's name, so that no program takes it for LiPD.
_NAMES_SHOWN = 4
_SAME_SITE_KM = 15
_SLACK_YEARS, _SLACK_SHARE = 1.01, 0.002


class Resolution(NamedTuple):
    keep: Path
    other: Path
    columns: dict[str, str]  # The other's position for each kept series that has its values, to scale.
    losses: tuple[str, ...]  # What only the other has, besides metadata.
    is_clear: bool  # Nothing would be lost, or a person said which to keep.
    fingerprints: tuple[str, str]


class Resolved(NamedTuple):
    saved: Saved
    aside: Path | None  # None in a dry run.


def files_under(places: Iterable[Path], files: Iterable[Path]) -> set[Path]:
    """Raises PaleoannotError for a place that holds none of the files."""
    real, found = {os.path.realpath(path): path for path in files}, set()
    for place in places:
        if not (own := {real[each] for each in map(os.path.realpath, find_files([place])) if each in real}):
            raise PaleoannotError(f"{place}: it is to be kept, but is not among the files compared")
        found |= own
    return found


def plan(
    compilation: Compilation, pairs: Iterable[Duplicate], keep: Container[Path] = ()
) -> list[Resolution]:
    """Files in `keep` come first, then those with the most values, and then the most metadata."""
    different = {frozenset((p.first, p.second)) for p in compilation.duplicates if p.verdict == "different"}
    linked = defaultdict(list)
    for pair in (pair for pair in pairs if pair.verdict != "different"):
        linked[pair.first].append(pair.second)
        linked[pair.second].append(pair.first)
    facts = cache(lambda path: compilation.facts[path].value)
    files = {path: summary for path, summary in compilation.files.items() if summary and path in linked}

    def merit(path: Path) -> tuple[bool, int, int, bool, int]:
        columns = files[path].columns
        distinct = sum(each.distinct for each in facts(path).contents)
        is_certified = any(column.get("QCCertification") not in ("", "NA") for column in columns)
        return (
            path in keep,
            distinct,
            _has_chronology(files[path]) + files[path].has_ensemble,
            is_certified,
            compilation.tally(path).filled,
        )

    waiting = dict.fromkeys(sorted(files, key=merit, reverse=True))
    clear, unclear = [], dict[Path, Resolution]()
    for kept in list(waiting):
        if waiting.pop(kept, False) is False:
            continue
        # A record with many copies is paired with only a few, so a copy's copies are tried too.
        others = list(linked[kept])
        for other in others:
            if other not in waiting or frozenset((kept, other)) in different:
                continue
            ours, theirs = facts(kept), facts(other)
            found = list(copies(ours, theirs, *({c.column for c in f.contents} for f in (ours, theirs))))
            if not (found or other in linked[kept]):
                continue
            losses = tuple(_losses(files[kept], files[other], theirs, found))
            columns = {each.first.column: each.second.column for each in found if each.has_same_scale}
            is_clear = not losses or (kept in keep and other not in keep and other in linked[kept])
            resolution = Resolution(
                kept, other, columns, losses, is_clear, (ours.fingerprint, theirs.fingerprint)
            )
            if is_clear:
                del waiting[other]
                unclear.pop(other, None)
                clear.append(resolution)
                others += [each for each in linked[other] if each in waiting and each not in others]
            elif other in linked[kept]:
                unclear.setdefault(other, resolution)
    return [*clear, *unclear.values()]


def _losses(kept: FileSummary, other: FileSummary, facts: Facts, found: Sequence[Copy]) -> Iterator[str]:
    matched = {each.second.column for each in found}
    ours, theirs = ({column.id: column for column in file.columns} for file in (kept, other))
    kinds = {
        "": [each.name for each in facts.contents if each.column not in matched],
        "more values of ": [each.second.name for each in found if each.second.size > each.first.size],
        "other values of ": [each.second.name for each in found if not each.has_same_scale],
        "other ages for ": [
            each.second.name
            for each in found
            if _has_other_ages(ours[each.first.column].span, theirs[each.second.column].span)
        ],
    }
    for words, names in kinds.items():
        if distinct := list(dict.fromkeys(names)):
            yield words + first_few(distinct, _NAMES_SHOWN)
    if _has_chronology(other) and not _has_chronology(kept):
        yield "a chronology"
    if other.has_ensemble and not kept.has_ensemble:
        yield "an age ensemble"
    if (km := _km_apart(kept, other)) > _SAME_SITE_KM:
        yield f"a site {km:,.0f} km away"


def _km_apart(one: FileSummary, other: FileSummary) -> float:
    points = [
        Point(file.latitude, file.longitude)
        for file in (one, other)
        if file.latitude is not None and file.longitude is not None
    ]
    return points[0].km_to(points[1]) if len(points) == 2 else 0


def _has_other_ages(ours: Span | None, theirs: Span | None) -> bool:
    """A shorter copy only has to lie within the kept one."""
    if not (ours and theirs):
        return bool(theirs)
    slack = _SLACK_YEARS + _SLACK_SHARE * abs(ours.years)
    beyond = theirs.oldest - ours.oldest, ours.youngest - theirs.youngest
    is_off = max(map(abs, beyond) if theirs.count == ours.count else beyond) > slack
    return is_off or ours.is_radiocarbon > theirs.is_radiocarbon


def _has_chronology(file: FileSummary) -> bool:
    return any(column.is_chron and column.size for column in file.columns)


def resolve(
    resolutions: Iterable[Resolution], run: Run | None
) -> Iterator[tuple[Resolution, Resolved | PaleoannotError]]:
    """Without a run, nothing is written. A file is set aside only once the kept one is safely saved."""
    saved_as: dict[Path, str] = {}
    for each in resolutions:
        try:
            ours, theirs = read(each.keep), read(each.other)
            expected = saved_as.get(each.keep, each.fingerprints[0]), each.fingerprints[1]
            for dataset, fingerprint in zip((ours, theirs), expected, strict=True):
                if dataset.archive.fingerprint != fingerprint:
                    raise PaleoannotError(f"{dataset.path}: it has changed since the files were compared")
            draft = Draft(ours, gap_edits(ours, theirs, each.columns))
            if not run:
                yield each, Resolved(Saved(each.keep, draft.changes(), []), None)
                continue
            saved = run.save(draft)
            saved_as[each.keep] = fingerprint_at(each.keep)
            yield each, Resolved(saved, _set_aside(theirs, run))
        except PaleoannotError as error:
            yield each, error


def _set_aside(dataset: Dataset, run: Run) -> Path:
    path = dataset.path
    if path.is_symlink():  # `restore` would bring back the file that it points to, and not the link.
        raise PaleoannotError(f"{path}: not set aside, as it is a link; remove the link yourself")
    names = (path.with_name(f"{path.name}{ASIDE}{number or ''}") for number in count())
    aside = next(name for name in names if not (name.exists() or name.is_symlink()))
    run.keep(path, None, "")
    with run.writing(aside), replacing(aside, like=path) as stream:
        stream.write(dataset.archive.data)
    try:
        path.unlink()
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be set aside ({error.strerror})") from error
    return aside
