"""Tucson's decadal files of tree rings: measured widths (.rwl) and site chronologies (.crn)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from paleoannot.importing.formats.given import Given, table_of
from paleoannot.importing.formats.tucson_header import study_in_header
from paleoannot.importing.source import Remark, Sheet, Table
from paleoannot.tables.grid import MOST_CELLS

NAME = "Tucson"

_DECIMALS = {999: 2, -9999: 3}  # The mark that ends a series gives its scale, in decimals of a millimetre.
_NO_INDEX = 9990
_MOST_HEADER_LINES = 3
_WHOLE = re.compile(r" *-?\d+")
_CHRONOLOGY_LINE = re.compile(r"(.{6})([ \d-]{3}\d)((?:[ \d]{3}\d[ \d]{2}\d){1,10})( +[A-Za-z].*|\s*)")
_STATISTICS = re.compile(r".{6}[ \d.-]*\.\d[ \d.-]*")  # ARSTAN's last line.
_INDEX_NAMES = {"res": "residualChronology", "ars": "ARSTAN"}
_MEASURED = {"variableType": "measured", "proxy": "ring width"}


class _Line(NamedTuple):
    number: int
    id: str
    year: int
    values: list[int]

    @property
    def next_year(self) -> int:
        return self.year + len(self.values)


@dataclass
class _Series:
    id: str
    cells: dict[int, str] = field(default_factory=dict)  # By year.


def read(sheets: list[Sheet]) -> list[Table]:
    return [table for sheet in sheets if sheet.text is not None and (table := _table(sheet))]


def _table(sheet: Sheet) -> Table | None:
    start = sheet.start.split("\n", 40)[:40]
    if sheet.suffix == ".crn" or _steps_by_decades(map(_index_line, range(40), start), 2):
        reader = _chronologies
    elif sheet.suffix == ".rwl" or _steps_by_decades(map(_fixed_line, range(40), start), 1):
        reader = _widths
    else:
        return None
    sheet.format = NAME
    lines = [(n, line.rstrip()) for n, line in enumerate(sheet.lines, 1) if line.strip() and line[0] != "#"]
    parse = _width_line if reader is _widths else _index_line
    top = next((at for at, line in enumerate(lines[: _MOST_HEADER_LINES + 1]) if parse(*line)), None)
    if top is None:
        raise (
            _damaged(*lines[min(len(lines) - 1, _MOST_HEADER_LINES)]) if lines else ValueError("it is empty")
        )
    sheet.study, species, remarks = study_in_header([line for _, line in lines[:top]])
    columns = reader(lines[top:], remarks)
    years = [year for _, series in columns for year in series.cells]
    if not years:
        raise ValueError("it holds no measured ring")
    span = range(min(years), max(years) + 1)
    if len(span) * len(columns) > MOST_CELLS:
        raise ValueError(f"it is over the limit of {MOST_CELLS:,} cells")
    given = [Given("year", {"units": "yr AD", "variableType": "time"}, [*map(str, span)])]
    for facts, series in columns:
        of_trees = species if "variableType" in facts else {}
        given.append(Given(series.id, facts | of_trees, [series.cells.get(year, "") for year in span]))
    table = table_of(sheet, given)
    table.remarks += remarks
    return table


def _steps_by_decades(parsed: Iterator[_Line | None], numbers_a_year: int) -> bool:
    """No ordinary table has a year that steps by ten beside ten years of values."""
    full = (
        one.id == other.id and other.year - one.year == 10 == len(one.values) / numbers_a_year
        for one, other in pairwise(parsed)
        if one and other and other.year % 10 == 0
    )
    lines = [*full]
    return sum(lines) >= max(2, len(lines) / 2)


def _damaged(number: int, line: str, cause: str = "is not an id, a year and its values") -> ValueError:
    return ValueError(f"line {number} {cause}: {line.strip()[:72]}")


def _fixed_line(number: int, line: str) -> _Line | None:
    """An id may hold spaces, or run into its year. Past the tenth width a line may name its site."""
    cells = [line[at : at + 6] for at in range(12, min(len(line.rstrip()), 72), 6)]
    while cells and not cells[-1].strip():
        cells.pop()
    is_whole = all(len(cell) == 6 and _WHOLE.fullmatch(cell) for cell in cells) and not line[72:73].isdigit()
    if cells and is_whole and line[:8].strip() and _WHOLE.fullmatch(line[8:12]):
        return _Line(number, line[:8].strip(), int(line[8:12]), [*map(int, cells)])
    return None


def _width_line(number: int, line: str) -> _Line | None:
    if fixed := _fixed_line(number, line):
        return fixed
    id, *numbers = re.split(r"[\s,;]+", line.strip(" \t,;"))
    if 2 <= len(numbers) <= 12 and all(map(_WHOLE.fullmatch, numbers)) and len(numbers[0]) <= 5:
        return _Line(number, id, int(numbers[0]), [*map(int, numbers[1:])])
    return None


def _with_long_years(lines: list[_Line]) -> list[_Line]:
    """A year before -999 puts its sign in the id's last place, which shows as years that run backwards."""
    signed = {
        a.id for a, b in pairwise(lines) if a.id == b.id and a.id[-1] == "-" and 0 < a.year - b.year <= 10
    }
    signed |= {a.id for a, b in pairwise(lines) if a.id == f"{b.id:7}-" and b.year < 0}
    return [
        line._replace(id=line.id[:-1].strip(), year=-line.year) if line.id in signed else line
        for line in lines
    ]


def _widths(texts: list[tuple[int, str]], remarks: list[Remark]) -> list[tuple[dict[str, str], _Series]]:
    if bad := next((each for each in texts if not _width_line(*each)), None):
        raise _damaged(*bad)
    lines = _with_long_years([line for each in texts if (line := _width_line(*each))])
    found: list[_Series] = []
    latest: dict[str, _Series] = {}
    for run in _runs(lines):
        first, (*widths, mark) = run[0], [width for line in run for width in line.values]
        decimals = _DECIMALS[mark]
        cells = {
            year: f"{width / 10**decimals:.{decimals}f}"
            for year, width in enumerate(widths, first.year)
            if width >= 0 and width != mark
        }
        if len(cells) < len(widths) and not any("gaps" in remark.text for remark in remarks):
            remarks.append(
                Remark(f"line {first.number}", f"the marks for gaps, as in {first.id}, are missing values")
            )
        series = latest.get(first.id)
        if series and not series.cells.keys().isdisjoint(cells):
            text = f"a second series is called {first.id}; it has a column of its own"
            remarks.append(Remark(f"line {first.number}", text))
            series = None
        if not series:
            found.append(series := _Series(first.id))
        latest[first.id] = series
        series.cells |= cells
    facts = {"variableName": "ringWidth", "units": "mm", **_MEASURED}
    return [(facts | {"physicalSample.name": series.id}, series) for series in found]


def _runs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """The lines of each series, up to its end mark. A 999 that the next line continues is no end."""
    run: list[_Line] = []
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        run.append(line)
        is_same = after is not None and after.id == line.id
        if after and is_same and after.year == line.next_year and line.values[-1] != -9999:
            continue
        if line.values[-1] in _DECIMALS:
            yield run
            run = []
        elif after and is_same:
            raise ValueError(
                f"line {after.number}: {line.id} goes on at {after.year}, but the line before leads to "
                f"{line.next_year}; a line or a width is missing or repeated"
            )
        else:
            raise ValueError(
                f"line {line.number}: {line.id} does not end in 999 or -9999, which gives its scale"
            )


def _index_line(number: int, line: str) -> _Line | None:
    if not (found := _CHRONOLOGY_LINE.fullmatch(line)) or not _WHOLE.fullmatch(found[2]):
        return None
    pairs = [found[3][at : at + 7] for at in range(0, len(found[3]), 7)]
    cells = [part for pair in pairs for part in (pair[:4], pair[4:])]
    if not all(map(_WHOLE.fullmatch, cells)):
        return None
    return _Line(number, f"{found[1].strip()} {found[4].strip()}".strip(), int(found[2]), [*map(int, cells)])


def _chronologies(
    texts: list[tuple[int, str]], remarks: list[Remark]
) -> list[tuple[dict[str, str], _Series]]:
    found: list[tuple[_Series, _Series]] = []
    expected = None
    for number, text in texts:
        if not (line := _index_line(number, text)):
            if _STATISTICS.fullmatch(text) or re.match(r".{6} [123] ", text):  # A further chronology follows.
                expected = None
                continue
            raise _damaged(number, text)
        # The first line is padded to the start of its decade, but gives the year of the first ring.
        year = line.year // 10 * 10 if line.values[0] == _NO_INDEX else line.year
        if expected is None or line.id != found[-1][0].id or year < min(found[-1][0].cells, default=year) + 1:
            found.append((_Series(line.id), _Series(f"{line.id} samples")))
        elif year != expected:
            raise _damaged(number, text, f"is of {year}, but the line before leads to {expected}")
        expected = year + len(line.values) // 2
        for at, (index, count) in enumerate(zip(line.values[::2], line.values[1::2], strict=True), year):
            if index != _NO_INDEX:
                found[-1][0].cells[at], found[-1][1].cells[at] = f"{index / 1000:.3f}", str(count)
    columns = []
    for indices, counts in found:
        name = _INDEX_NAMES.get(indices.id[-3:].lower(), "trsgi")
        columns.append(({"variableName": name, "units": "unitless", "variableType": "measured"}, indices))
        columns.append(({"variableName": "sampleCount", "units": "count"}, counts))
    return columns
