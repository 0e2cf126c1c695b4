"""The filter's grammar: which files and columns `archive:coral,wood -proxy:none resolution:<50` picks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from paleoannot.compilation.summaries import FileSummary, Row
from paleoannot.compilation.terms import NONE, FilterError, Terms, Test
from paleoannot.locations import vocab_table

if TYPE_CHECKING:
    from paleoannot.compilation.compilation import Compilation

__all__ = ["Filter", "FilterError", "Suggestion", "suggestions", "with_term"]

_TERM = re.compile(r'(?:"[^"]*"?|[^\s"|])+|\|')
_UNREAD = FileSummary()
_SUGGESTED = ("archive", "proxy", "interpretation", "season", "compilation", "region", "finding")


class Suggestion(NamedTuple):
    key: str
    value: str
    files: int  # How many it would pick.

    @property
    def term(self) -> str:
        return (
            f'{self.key}:"{self.value}"' if re.search(r"[\s,|]", self.value) else f"{self.key}:{self.value}"
        )


class Filter:
    """Every term must hold, unless `or` joins it to a neighbour. Raises FilterError for a bad one.

    Unless the query `is_finished`, a key whose value is still to be typed is passed over.
    """

    def __init__(self, query: str, compilation: "Compilation", is_finished: bool = False) -> None:
        self._compilation = compilation
        terms = Terms(compilation)
        typed = ([t for t in clause if is_finished or not t.endswith(":")] for clause in _clauses(query))
        self._clauses = [[*map(terms.test, clause)] for clause in typed if clause]
        self.keys = terms.used
        self.is_about_columns = any(test.column for clause in self._clauses for test in clause)
        times = [test.time for test, *others in self._clauses if test.time and not others]
        self._time = terms.time = times[0] if len(times) == 1 else terms.time

    def files(self) -> list[Path]:
        """A term about columns holds for a file if it holds for any column, each term by itself."""
        return self._files(self._clauses)

    def rows(self) -> list[Row]:
        """The columns for which every term holds. A term about a file holds for all its columns."""
        of_columns = [clause for clause in self._clauses if any(test.column for test in clause)]
        # A file that has no column for a term need not be searched.
        paths = self._files([c for c in self._clauses if not any(test.is_of_some_columns for test in c)])
        files = self._compilation.files
        rows = [Row(path, file, column) for path in paths if (file := files[path]) for column in file.columns]
        for clause in of_columns:
            tests = [test.of_row for test in clause]
            rows = [*filter(tests[0] if len(tests) == 1 else lambda row: any(t(row) for t in tests), rows)]  # noqa: B023
        return [*map(self._as_measured, rows)] if "resolution" in self.keys else rows

    def _as_measured(self, row: Row) -> Row:
        """Its resolution is shown as the filter measured it."""
        span, resolution = row.column.span, row.resolution_within(*self._time)
        if not span or resolution == span.resolution:
            return row
        return row._replace(column=row.column._replace(span=replace(span, resolution=resolution)))

    def _files(self, clauses: list[list[Test]]) -> list[Path]:
        files, paths = self._compilation.files, list(self._compilation.files)
        for clause in clauses:
            paths = [p for p in paths if any(test.file(p, files[p] or _UNREAD) for test in clause)]
        return paths


def suggestions(compilation: "Compilation", paths: Iterable[Path]) -> list[Suggestion]:
    """What these files can be filtered by, commonest first under each key."""
    read = {path: summary for path in paths if (summary := compilation.files[path]) and not summary.problem}
    terms, found = Terms(compilation), []
    for key in _SUGGESTED:
        counts = Counter(
            value for path, file in read.items() for value in terms.of_file(key, path, file) or [NONE]
        )
        if counts.keys() != {NONE}:
            found += [Suggestion(key, value, count) for value, count in counts.most_common()]
    for period in vocab_table("periods"):
        test = terms.test(Suggestion("time", period, 0).term).file
        found.append(Suggestion("time", period, sum(test(*each) for each in read.items())))
    return [suggestion for suggestion in found if suggestion.files]


def with_term(query: str, term: str) -> str:
    """Another value for a key that the query has widens it; a new key narrows it."""
    clauses = [whole for clause in _clauses(query) if (whole := [t for t in clause if not t.endswith(":")])]
    key = term.partition(":")[0]
    same_key = next((each for each in clauses if all(other.startswith(f"{key}:") for other in each)), None)
    if same_key is None:
        clauses.append([term])
    elif term not in same_key:
        same_key.append(term)
    return " ".join(" or ".join(clause) for clause in clauses)


def _clauses(query: str) -> Iterator[list[str]]:
    clause: list[str] = []
    joined = False
    for term in _TERM.findall(query):
        if term.casefold() in ("or", "|"):
            joined = True
        elif term.casefold() != "and":
            if clause and not joined:
                yield clause
                clause = []
            clause.append(term)
            joined = False
    if clause:
        yield clause
