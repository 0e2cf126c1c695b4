"""Choosing series for an analysis: those that a filter picks, each record once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from paleoannot.checks.duplicates.copies import copies
from paleoannot.checks.duplicates.series import FEWEST_VALUES
from paleoannot.checks.duplicates.verdicts import Verdict, load_verdicts, pair_key
from paleoannot.checks.facts import Facts
from paleoannot.checks.identifiers import is_placeholder
from paleoannot.compilation.compilation import Compilation
from paleoannot.compilation.filtering import Filter
from paleoannot.compilation.findings import duplicates_among
from paleoannot.compilation.index import Pending, keep, recalled
from paleoannot.compilation.summaries import Row
from paleoannot.compilation.values import VALUES, Points, code_in, points_of, why_undated
from paleoannot.packing import Packed, digest_of, pack
from paleoannot.text import counted

Progress = Callable[[Iterable[Path]], Iterable[Path]]

_SAME_LENGTH = 0.8


class LeftOut(NamedTuple):
    row: Row
    reason: str
    instead: Row | None = None  # The copy that was chosen.


@dataclass
class Selection:
    rows: list[Row]
    left_out: list[LeftOut]
    compilation: Compilation
    trouble: str = ""  # To be shown: why stored verdicts could not be used.
    codes: Sequence[tuple[Row, float]] = ()  # Numbers that were taken for missing values.

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(row.path for row in self.rows))

    @cached_property
    def ids(self) -> list[str]:
        """Each row's TSid, where that tells it from the others, or else its file and position."""
        counts, labels = Counter(row.column.tsid for row in self.rows), self.compilation.labels
        return [
            column.tsid
            if column.tsid and counts[column.tsid] == 1 and not is_placeholder(column.tsid)
            else f"{Path(labels[path]).as_posix()}:{column.id}"
            for path, _, column in self.rows
        ]

    @property
    def text(self) -> str:
        twice = sum(bool(each.instead) for each in self.left_out)
        undated = len(self.left_out) - twice
        left = [counted(twice, "duplicate")] * bool(twice) + [f"{undated:,} with no calendar years"] * bool(
            undated
        )
        files = f"{len(self.paths):,} of {counted(len(self.compilation.files), 'file')}"
        return f"{len(self.rows):,} series in {files}" + (f"; left out {' and '.join(left)}" if left else "")

    @property
    def left_out_lines(self) -> list[str]:
        """A file's columns that are left out for one reason share a line."""
        columns = defaultdict(list)
        for (path, _, column), reason, _ in self.left_out:
            columns[path, reason].append(f"{column.id} ({column.header})")
        lines = [f"{path}: left out {', '.join(own)}: {reason}" for (path, reason), own in columns.items()]
        return [*lines, *self.code_lines]

    @property
    def code_lines(self) -> list[str]:
        return [
            f"{path}: left out the rows where {column.id} ({column.header}) is {code:g}, a missing-value code"
            for (path, _, column), code in self.codes
        ]

    def points(self) -> Iterator[Points]:
        """For each row. The selection must have been made with `dated`."""
        held, path = self.compilation.results(VALUES), None
        for row in self.rows:
            if row.path != path:
                path, tables = row.path, held[row.path].value
            yield points_of(tables, row.column.id)


def select(
    paths: Iterable[Path],
    where: str = "",
    dated: bool = False,
    pending: Pending | None = None,
    only: Container[tuple[Path, str]] | None = None,
    with_duplicates: bool = False,
    progress: Progress = iter,
) -> Selection:
    """With `dated`, only series that can be given in calendar years. Raises FilterError."""
    compilation = Compilation(paths, pending, checks=False, also=[VALUES] * dated)
    chosen = _filter(compilation, where, progress)
    rows = [row for row in _series(chosen) if only is None or (row.path, row.column.id) in only]
    left_out, tables = [], lru_cache(1)(lambda path: compilation.results(VALUES)[path].value)
    if dated:
        reasons = [why_undated(tables(row.path), row.column.id) for row in rows]
        left_out = [LeftOut(row, reason) for row, reason in zip(rows, reasons, strict=True) if reason]
        rows = [row for row, reason in zip(rows, reasons, strict=True) if not reason]
    verdicts, trouble = load_verdicts()
    instead = {} if with_duplicates else _chosen_instead(rows, compilation.facts, verdicts)
    left_out += [
        LeftOut(rows[n], f"a copy of {rows[m].column.id} in {rows[m].path}", rows[m])
        for n, m in sorted(instead.items())
    ]
    rows = [row for n, row in enumerate(rows) if n not in instead]
    codes = [(row, code) for row in rows if dated and (code := code_in(tables(row.path), row.column.id))]
    return Selection(rows, left_out, compilation, trouble, codes)


def files_where(paths: Iterable[Path], where: str, progress: Progress = iter) -> list[Path]:
    """The files of the series that it picks, with every copy. Raises FilterError."""
    chosen = _filter(Compilation(paths, checks=False), where, progress)
    return (
        [*dict.fromkeys(row.path for row in _series(chosen))] if chosen.is_about_columns else chosen.files()
    )


def _series(chosen: Filter) -> list[Row]:
    """Axes, errors and text come only with a term that asks for a role."""
    return [row for row in chosen.rows() if row.column.is_series or "role" in chosen.keys]


def _filter(compilation: Compilation, where: str, progress: Progress) -> Filter:
    compilation.read_all(progress)
    Filter(where, compilation, is_finished=True)  # A term such as a standard asks for more of each file.
    compilation.read_all(progress)
    return Filter(where, compilation, is_finished=True)


def _merit(row: Row) -> tuple[bool, bool, bool, int, int]:
    column = row.column
    return (
        bool(column.span and not column.span.is_radiocarbon),
        column.get("QCCertification") not in ("", "NA"),
        column.get("primaryTimeseries").lower() in ("yes", "true", "1"),
        column.size,
        len(column.stated),
    )


def _chosen_instead(
    rows: Sequence[Row], facts: Mapping[Path, Packed[Facts]], verdicts: Mapping[str, Verdict]
) -> dict[int, int]:
    """For each row that repeats a better one, that one. Rows are given by their numbers."""
    best_first = sorted(range(len(rows)), key=lambda number: _merit(rows[number]), reverse=True)
    alike, overlapping = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for one, other in _links(rows, {row.path: facts[row.path] for row in rows}, verdicts):
        shorter, longer = sorted(rows[each].column.size for each in (one, other))
        links = alike if shorter >= _SAME_LENGTH * longer else overlapping
        links[one].append(other)
        links[other].append(one)
    instead: dict[int, int] = {}
    for number in best_first:
        if number in instead:
            continue
        instead[number], same = number, [number]
        # A copy of a whole copy is one too, but two parts of a longer series are not each other's.
        for member in same:
            same += (new := [other for other in alike[member] if other not in instead])
            instead |= dict.fromkeys(new, number)
        instead |= {other: number for member in same for other in overlapping[member] if other not in instead}
    return {number: kept for number, kept in instead.items() if number != kept}


def _links(
    rows: Sequence[Row], facts: Mapping[Path, Packed[Facts]], verdicts: Mapping[str, Verdict]
) -> list[tuple[int, int]]:
    columns: dict[Path, dict[str, int]] = defaultdict(dict)
    for number, row in enumerate(rows):
        columns[row.path][row.column.id] = number
    place = digest_of("series", [(str(path), ids) for path, ids in columns.items()])
    inputs = digest_of(sorted(verdicts.items()), *(each.digest for each in facts.values()))
    if earlier := recalled(place, inputs, list[tuple[int, int]]):
        links: list[tuple[int, int]] = earlier.value
        return links
    files, links = {path: each.value for path, each in facts.items()}, []
    for pair in duplicates_among(facts, files):
        if verdicts.get(pair.key) != "different":
            ours, theirs = columns[pair.first], columns[pair.second]
            found = copies(files[pair.first], files[pair.second], ours, theirs)
            links += [(ours[copy.first.column], theirs[copy.second.column]) for copy in found]
    # A column that one file repeats, or that only rises and so makes no two files a pair.
    first_with: dict[object, tuple[Facts, int]] = {}
    for path, file in files.items():
        for each in (c for c in file.contents if c.column in columns[path] and c.distinct >= FEWEST_VALUES):
            here = columns[path][each.column]
            same = each.in_order, each.by_axis, each.name, file.site.point if file.site else path
            other, there = first_with.setdefault(same, (file, here))
            if here != there and verdicts.get(pair_key(file.digest, other.digest)) != "different":
                links.append((there, here))
    keep(place, inputs, pack(links, list[tuple[int, int]]))
    return links
