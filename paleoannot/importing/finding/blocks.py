"""Cutting a sheet into tables: first from top to bottom, then from left to right, and so on in each part."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from paleoannot.importing.finding.header import around, header_of, heads_with_numbers
from paleoannot.importing.finding.layout import SAMPLE_ROWS, Block, Layout
from paleoannot.importing.finding.side_by_side import side_by_side
from paleoannot.importing.source import MOST_COLUMNS, MOST_TABLES
from paleoannot.importing.words import (
    EMPTY,
    NO_NUMBER,
    TEXT,
    axis_of,
    is_measurement,
    is_summary_row,
    summaries_among,
)
from paleoannot.tables.grid import Grid, Range
from paleoannot.tables.numbers import plain_number

_FEW_ROWS = 5
_MOST_SUMMARIES = 12
_MOST_COMPARED = 20
_FAR = 5  # Times the spread of the values above.


def find_blocks(grid: Grid, rows: range | None = None, only_stacked: bool = False) -> list[Block]:
    """Raises ValueError past a limit."""
    layout = Layout.of(grid, rows or range(len(grid.rows)))
    if layout.area.right > MOST_COLUMNS:
        raise ValueError(f"it is over the limit of {MOST_COLUMNS:,} columns")
    parts = [layout] if only_stacked else _staggered(layout)
    return [block for part in parts for block in _blocks(part, only_stacked)]


def _staggered(layout: Layout) -> list[Layout]:
    """Records side by side whose headers are in different rows have to be parted before rows can be read."""
    used = {column for pattern in {*layout.kinds} for column, kind in enumerate(pattern) if kind != EMPTY}
    starts = sorted(column for column in used if column - 1 not in used)
    cuts: list[int] = []
    header: tuple[int, ...] = ()
    axes: set[str] = set()
    for left, right in pairwise([*starts, layout.area.right]) if len(starts) > 1 else ():
        band = layout.within(layout.area._replace(left=left, right=right))
        if first := next((block for block in _stacked(band) if block.header), None):
            names = [band.heading(first.header, column) for column in first.columns]
            own_axes = {*map(axis_of, names)} - {""}
            has_measurement = any(map(is_measurement, names))
            if own_axes & axes and has_measurement and first.header != header:
                cuts.append(left)
            header, axes = (first.header, own_axes) if own_axes else (header, axes)
    edges = pairwise([0, *cuts, layout.area.right])
    return [layout.within(layout.area._replace(left=left, right=right)) for left, right in edges]


def _blocks(layout: Layout, only_stacked: bool) -> Iterator[Block]:
    for block in _stacked(layout):
        records = side_by_side(layout, block)
        records = [range(records[0].start, records[-1].stop)] if only_stacked else records
        if records == [range(layout.area.left, layout.area.right)]:
            yield from [block] if _is_table(block) else []
            continue
        for columns in records if not block.is_summary else ():
            area = Range(block.above.start, columns.start, block.below.stop, columns.stop)
            parts = [*_blocks(layout.within(area), only_stacked)]
            if parts and not parts[0].header and block.header and block.header[0] < area.top:
                parts[0].header = block.header
            yield from parts


def _is_table(block: Block) -> bool:
    """A few stray numbers are no table."""
    if block.is_summary:
        return False
    if block.header:
        return len(block.rows) > 1 or block.cells.right - block.cells.left > 1
    return len(block.rows) > _FEW_ROWS or (len(block.rows) > 1 and len(block.columns) > 1)


def _stacked(layout: Layout) -> list[Block]:
    blocks: list[Block] = []
    runs = deque(layout.runs())
    while runs:
        last = blocks[-1] if blocks else None
        header, run = _next_run(layout, runs, last)
        block = Block(
            layout.area._replace(top=run.start, bottom=run.stop), header, layout.number_columns(run)
        )
        if last and _goes_on(layout, last, block):
            last.cells = last.cells._replace(bottom=run.stop)
            last.skipped.update(header)
            last.columns |= block.columns
        elif len(blocks) < MOST_TABLES:
            blocks.append(block)
        else:
            raise ValueError(f"it is over the limit of {MOST_TABLES:,} tables")
    start = layout.area.top
    for block, following in zip_longest(blocks, blocks[1:]):
        _set_edges(layout, block, start, following)
        start = block.below.stop
    return blocks


def _next_run(layout: Layout, runs: deque[range], last: Block | None) -> tuple[tuple[int, ...], range]:
    """The next rows of values, and their header if they have their own."""
    run = runs.popleft()
    gap = range(last.cells.bottom if last else layout.area.top, run.start)
    # A header with numbers in it may have a row of units between it and the values.
    is_alone = len(run) == 1 and bool(runs) and runs[0].start - run.stop <= 2
    if is_alone:  # Over a fuller row it is a title, such as `Site | 1234`.
        between = (layout.filled(row) for row in range(run.stop, runs[0].start))
        is_alone = all(len(each) <= len(layout.filled(run.start)) for each in between)
    below = runs[0] if is_alone else run[1:]
    if below and heads_with_numbers(layout, run.start, gap, below, last):
        header = around(layout, run.start, range(gap.start, below.start), layout.number_columns(below))
        return header, runs.popleft() if is_alone else below
    return header_of(layout, gap, run, last), run


def _goes_on(layout: Layout, last: Block, block: Block) -> bool:
    """Whether `block` is more of the table above. If it is not, it may still share that table's header."""
    between = [row for row in range(last.cells.bottom, block.cells.top) if row not in block.header]
    if block.header:  # As at the top of each printed page.
        return not between and [*map(layout.texts, block.header)] == [*map(layout.texts, last.header)]
    filled = [*filter(layout.filled, between)]
    rows = [*map(layout.texts, block.rows[:_MOST_SUMMARIES])]
    is_apart, is_short = len(filled) < len(between), len(block.rows) <= _FEW_ROWS
    fits = len(block.columns & last.columns) * 2 >= min(len(block.columns), len(last.columns))
    is_mostly_summary = len(rows) == len(block.rows) <= summaries_among(rows) * 2
    if is_apart and (is_mostly_summary or (is_short and last.is_summary)):
        block.is_summary = True
        return False
    has_title = not all(layout.is_sample(row, last.columns) for row in filled)
    if has_title and (is_apart or not _runs_on(layout, last, block)):
        block.header = last.header if fits else ()
        return False
    if last.is_summary or not is_apart:
        return not last.is_summary
    has_axis = min(last.columns, default=-1) in block.columns
    pattern = layout.pattern(block.cells.top)
    is_familiar = pattern in map(layout.pattern, last.rows[-500:])
    if not is_familiar and not (fits and (has_axis or not is_short)):
        return False
    if (is_familiar and TEXT in pattern) or _keeps_step(layout, last, block):
        return True
    is_far_down = len(between) - len(filled) > 1
    if _is_unlike(layout, last, block):
        block.kinship = "unlike"
    elif is_far_down and (not is_familiar or _starts_again(layout, last, block)):
        block.kinship = "unclear"
    block.header = last.header if block.kinship else ()
    return not block.kinship


def _keeps_step(layout: Layout, last: Block, block: Block) -> bool:
    """Whether the first column goes on as it did above."""
    rows = (*last.rows[-_FEW_ROWS:], block.cells.top)
    *steps, step = 0.0, *(b - a for a, b in pairwise(_numbers(layout, rows, min(last.columns, default=0))))
    return any(0 < step / each <= 2 for each in steps if each) and min(steps) * max(steps) == 0


def _is_unlike(layout: Layout, last: Block, block: Block) -> bool:
    """Whether half of the measurements lie far outside all above them, as errors of dates under δ18O do."""
    are_far = []
    for column in sorted(last.columns & block.columns)[1:_MOST_COMPARED]:
        above, below = (_numbers(layout, each, column) for each in (last.rows[-500:], block.rows[:500]))
        if len({*above}) > 2 and len({*below}) > 1 and not axis_of(layout.heading(last.header, column)):
            distance = max(min(below) - max(above), min(above) - max(below))
            are_far.append(distance > max(_FAR * (max(above) - min(above)), *map(abs, above)))
    return sum(are_far) * 2 >= len(are_far) > 0


def _starts_again(layout: Layout, last: Block, block: Block) -> bool:
    above, below = (
        _numbers(layout, rows, min(last.columns, default=0)) for rows in (last.rows[-500:], block.rows[:2])
    )
    return (
        len(above) > 2
        and len(below) > 1
        and above == sorted(above)
        and below[0] < below[1]
        and below[0] < above[-1]
    )


def _numbers(layout: Layout, rows: Iterable[int], column: int) -> list[float]:
    cells = (layout.text(row, column) for row in rows)
    return [
        n for cell in cells if "-99" not in cell and (n := plain_number(cell.replace(",", "."))) is not None
    ]


def _runs_on(layout: Layout, last: Block, block: Block) -> bool:
    """Whether the first column rises across a remark such as `core break`, and does not start again."""
    column = min(last.columns, default=0)
    rows = (last.cells.top, last.cells.bottom - 1, block.cells.top)
    values = [number for row in rows if (number := plain_number(layout.text(row, column))) is not None]
    return len(values) == len(rows) and values[0] < values[1] < values[2]


def _set_edges(layout: Layout, block: Block, start: int, following: Block | None) -> None:
    """Take in the samples without numbers at each end, leave out totals, and share out the rows between."""
    top, bottom = block.cells.top, block.cells.bottom
    has_own_header = bool(block.header) and block.header[0] >= start
    for row in reversed(range(block.header[-1] + 1 if has_own_header else start, top)):
        if layout.is_sample(row, block.columns) and (
            not layout.stands_alone(row) if has_own_header else NO_NUMBER in layout.pattern(row)
        ):
            top = row
        elif layout.filled(row) or not has_own_header:
            break
    end = layout.area.bottom
    if following:
        end = min(row for row in (*following.header, following.cells.top) if row >= bottom)
    while bottom < end and layout.is_sample(bottom, block.columns):
        bottom += 1
    bottom = _without_totals(layout, top, bottom)
    block.cells = block.cells._replace(top=top, bottom=bottom)
    # The rows down to the first empty one are this table's footnotes, and the rest head the next.
    split = next((row for row in range(bottom, end) if not layout.filled(row)), bottom) if following else end
    block.above, block.below = range(start, top), range(bottom, split)


def _without_totals(layout: Layout, top: int, bottom: int) -> int:
    starts = range(max(top + 2, bottom - _MOST_SUMMARIES), bottom)
    rows = [*map(layout.texts, starts)]
    totals = next((row for row in starts if summaries_among(rows[row - bottom :]) == bottom - row), bottom)
    is_usual = any(is_summary_row(layout.texts(row)) for row in range(top, totals)[:SAMPLE_ROWS])
    return bottom if is_usual else totals
