"""Which rows head a run of numbers."""

import re
from itertools import islice, pairwise

from paleoannot.importing.finding.layout import LONGEST_LABEL, SAMPLE_ROWS, Block, Layout
from paleoannot.importing.words import NUMBER, TEXT, axis_of, is_units, meaning

_MOST_ROWS = 4
_FARTHEST = 12
_LONGEST_HEADING = 200
_WORD = re.compile(r"[\w%‰°]")
_CITED = re.compile(r"\bet al\b|\((19|20)\d\d\)|^(Table|Fig(ure|\.)) ?S?\d")
_NUMBER_WITH_MARK = re.compile(r"[-\d.,]+ ?\S{0,2}")  # Such as 12a or 3?, which are values.


def header_of(layout: Layout, gap: range, run: range, last: Block | None) -> tuple[int, ...]:
    """The nearest row of `gap` with words over the numbers of `run`, and the rows that go with it.

    `last` is the table above, of which the gap may be a part.
    """
    columns = layout.number_columns(run)
    worded = (row for row in reversed(gap) if not layout.where(TEXT, row).isdisjoint(columns))
    full = (row for row in islice(worded, _FARTHEST) if _is_full(layout, row, columns, run, last))
    main = next(full, None)
    return (
        () if main is None or _ends_a_list(layout, main, gap, columns) else around(layout, main, gap, columns)
    )


def heads_with_numbers(layout: Layout, row: int, gap: range, run: range, last: Block | None) -> bool:
    """Whether a row that holds numbers is the header of `run` all the same, as `Age | 5 | 50 | 95` is."""
    columns = layout.number_columns(run)
    headings = {
        column for column in layout.where(TEXT, row) & columns if _is_heading(layout, row, column, run)
    }
    if not headings:
        return not last and _is_row_of_labels(layout, row, gap, run)
    is_one_remark = len(headings) > 1 and len({*layout.texts(row, headings)}) == 1  # `0 | dry | dry`
    if len(headings) * 2 > len(columns) and not is_one_remark:
        return True
    above = header_of(layout, gap, run, None)
    covered = set().union(*map(layout.filled, above))
    if len(covered & columns) * 4 >= len(columns) * 3:
        return False  # It has a header, so this is a sample with a remark.
    first = min(columns)
    return len(headings) > 1 or (first in headings and (not last or bool(axis_of(layout.text(row, first)))))


def around(layout: Layout, main: int, gap: range, columns: set[int]) -> tuple[int, ...]:
    """With the units below it, and the names of groups above."""
    top = bottom = main
    while bottom + 1 in gap and bottom - main < _MOST_ROWS and _goes_on_below(layout, bottom + 1, columns):
        bottom += 1
    while top - 1 in gap and bottom - top + 1 < _MOST_ROWS and _goes_on_above(layout, top - 1):
        top -= 1
    return tuple(range(top, bottom + 1))


def _is_row_of_labels(layout: Layout, row: int, gap: range, run: range) -> bool:
    """Rising whole numbers over decimals, as in `site | 1990 | 1991 | 1992`, or `5 | 50 | 95` under `SST`."""
    numbers = layout.where(NUMBER, row)
    texts = layout.texts(row, numbers)
    if len(texts) < 3 or not all(map(str.isdecimal, texts)) or min(numbers) == min(layout.filled(run.start)):
        return False
    is_like = _is_year if all(map(_is_year, texts)) else str.isdecimal
    is_rising = all(int(one[:9]) < int(other[:9]) for one, other in pairwise(texts))
    is_alone = not any(all(map(is_like, layout.texts(each, numbers))) for each in run[:SAMPLE_ROWS])
    above = {layout.text(row - 1, column) for column in numbers} - {""} if gap else set()
    is_named = len(above) == len(numbers) or (not above and header_of(layout, gap, run, None))
    return is_rising and is_alone and not is_named


def _is_year(text: str) -> bool:
    return re.fullmatch(r"(1[89]|20)\d\d", text) is not None


def _is_heading(layout: Layout, row: int, column: int, run: range) -> bool:
    is_only_word = all(layout.kinds[other][column : column + 1] != TEXT for other in run[:SAMPLE_ROWS])
    text = layout.text(row, column)
    return is_only_word and any(map(str.isalpha, text)) and not _NUMBER_WITH_MARK.fullmatch(text)


def _is_full(layout: Layout, row: int, columns: set[int], run: range, last: Block | None) -> bool:
    filled, texts = layout.filled(row), layout.where(TEXT, row)
    headings = layout.texts(row, texts & columns)
    if not any(map(_WORD.search, headings)) or min(map(len, headings)) > _LONGEST_HEADING:
        return False
    if row in layout.remarks and len(texts) <= 3:
        return False
    if len(filled) == 1:  # A title, unless the table is that narrow or its first column has no heading.
        under = layout.filled(run.start)
        is_narrow = len(under) == 1 or (len(columns) <= 2 and min(filled) > min(under) and not last)
        return is_narrow and run.start - row <= 2 and not (last and row == last.cells.bottom)
    if last and _could_be_sample(layout, row, headings, len(columns), last):
        return False
    return len(filled & columns) * 2 >= len(columns) or len(headings) >= 8


def _could_be_sample(layout: Layout, row: int, headings: list[str], numeric: int, last: Block) -> bool:
    """Such as `A7 | lost | lost`."""
    if any(layout.texts(row) == layout.texts(each) for each in last.header):
        return False
    if row == last.cells.bottom and len({*headings}) < len(headings) and not any(map(axis_of, headings)):
        return True
    is_one_remark = len({*headings}) == 1 and (numeric > 1 or row == last.cells.bottom)
    return is_one_remark and (len(headings) < len(layout.filled(row)) or len(headings) < numeric)


def _ends_a_list(layout: Layout, row: int, gap: range, columns: set[int]) -> bool:
    """Lines of `key, value` above a table that has no header."""
    is_listed = len(layout.filled(row)) == 2 and all(
        each in gap and layout.pattern(each) == layout.pattern(row) for each in range(row - _MOST_ROWS, row)
    )
    return is_listed and (len(columns) > 2 or row + 1 in gap) and not axis_of(" ".join(layout.texts(row)))


def _goes_on_below(layout: Layout, row: int, columns: set[int]) -> bool:
    texts = layout.texts(row, layout.where(TEXT, row) & columns)
    is_title = (
        layout.filled(row) == {layout.area.left}
        and len(columns) > 1
        and not "".join(texts).startswith(("(", "["))
    )
    if is_title and (label := "".join(texts)):
        return len(label) <= 6 and is_units(label, layout.text(row - 1, min(columns)))
    return any(map(_WORD.search, texts))


def _goes_on_above(layout: Layout, row: int) -> bool:
    filled, under, texts = layout.filled(row), layout.filled(row + 1), layout.texts(row)
    if row in layout.remarks or not any(map(_WORD.search, texts)) or max(map(len, texts)) > _LONGEST_HEADING:
        return False
    if len(filled) == 1:  # At the left it is a title.
        return min(filled) > min(under) and len(texts[0]) <= LONGEST_LABEL
    if any(value.strip() and meaning(label) for label, _, value in (text.partition(":") for text in texts)):
        return False  # Such as `Core A | Lat: 10.5 | Lon: 20.5`.
    is_labelled = (meaning(texts[0]) and not axis_of(texts[0]) and filled != under) or ":" in texts[0]
    if len(filled) == 2 and (is_labelled or (meaning(texts[0]) and axis_of(layout.texts(row + 1)[0]))):
        return False
    if _CITED.search(texts[0]) and layout.grid.separator == ",":
        return False
    is_prose = len(texts[0].split()) > 5 or texts[0][0] in "#%"
    is_split_title = layout.grid.separator == "," and filled == {*range(len(filled))}
    return len(filled) >= len(under) or not (is_prose or is_split_title)
