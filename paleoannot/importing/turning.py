"""A table with a variable in each row is turned round, onto a sheet of its own that the preview can show."""

from dataclasses import replace
from itertools import pairwise, takewhile

from paleoannot.errors import PaleoannotError
from paleoannot.importing.formats import spreadsheet
from paleoannot.importing.source import Facts, Remark, Sheet, Source, Table
from paleoannot.importing.words import NUMBER, TEXT, axis_of, kind_of, plain_label
from paleoannot.tables.grid import Grid, Range
from paleoannot.tables.numbers import plain_number

_FEWEST_SAMPLES = 4
_TILIA_LABELS = ("code", "name", "element", "units", "context", "taphonomy", "group")


def turned(source: Source, table: Table) -> Table:
    """Turning it again gives the table as it was found."""
    if table.upright:
        return replace(table.upright, file=table.file, is_chron=table.is_chron)
    area = table.with_header
    if area.right - area.left < 2:
        raise PaleoannotError(f"{source.path}: {table.place} has only one column, and cannot be turned round")
    grid = table.grid.turned(area, f"{table.sheet.name} {area} turned".strip())
    sheet = Sheet(cells=grid, format=table.sheet.format, study=table.sheet.study, turned_from=table.sheet)
    source.sheets.append(sheet)
    labels = _label_count(table.grid, area)
    header = _names_among(grid, labels)
    text = "this table has a variable in each row, and is turned round"
    declared = _other_labels(grid, labels, header)
    if _is_tilia(table.grid, area):
        declared[0] = {"_short": "depth"}
        text += "; its first row has no label, and is taken for the depths, as in Tilia"
    return Table(
        sheet,
        Range(labels, 0, area.right - area.left, area.bottom - area.top),
        (header,),
        table.name,
        table.notes,
        table.is_chron,
        table.missing,
        declared,
        remarks=[Remark(table.grid.place(area), text)],
        answers={**table.answers},
        file=table.file,
        upright=table,
    )


def lies_on_its_side(table: Table) -> bool:
    """Different names run down its left, and one of its first rows is a depth or time in order."""
    grid, area = table.grid, table.with_header
    if (
        table.sheet.format != spreadsheet.NAME
        or area.bottom - area.top < 2
        or area.right - area.left <= _FEWEST_SAMPLES
    ):
        return False
    first_rows = (row[area.left : area.right] for row in grid.rows[area.top : area.top + 3])
    if any(row and _is_in_order(row[1:]) and axis_of(row[0]) for row in first_rows):
        return _are_names(grid.columns(area._replace(right=area.left + 1))[0])
    return _is_tilia(grid, area)


def _is_tilia(grid: Grid, area: Range) -> bool:
    """Depths with no label along the top, and names down the left. Years there head a table as it stands."""
    labels, top = _label_count(grid, area), grid.rows[area.top][area.left : area.right]
    is_unlabelled = all(plain_label(cell) in ("", *_TILIA_LABELS) for cell in top[:labels])
    if not is_unlabelled or (labels == 1 and any(top[:1])) or not _is_in_order(top[labels:]):
        return False
    is_years = all(cell.isdecimal() and 1700 < int(cell) < 2100 for cell in top[labels:])
    names = grid.columns(Range(area.top + 1, area.left, area.bottom, area.left + labels))
    return not is_years and area.bottom - area.top > 2 and any(map(_are_names, names))


def _label_count(grid: Grid, area: Range) -> int:
    """How many columns at the left hold no numbers. The first always names the rows."""
    right = max(min(area.left + len(_TILIA_LABELS), area.right - 1), area.left + 1)
    columns = grid.columns(
        area._replace(left=area.left + 1, right=right, bottom=min(area.bottom, area.top + 500))
    )
    return 1 + len([*takewhile(lambda cells: NUMBER not in map(kind_of, cells), columns)])


def _names_among(grid: Grid, labels: int) -> int:
    """Of a code, a name and a group, the name is the one that is longest and seldom repeated."""
    return max(range(labels), key=lambda row: sum(map(len, {*grid.rows[row]})))


def _other_labels(grid: Grid, labels: int, header: int) -> dict[int, Facts]:
    declared: dict[int, Facts] = {}
    for row in (grid.rows[each] for each in range(labels) if each != header):
        for column, cell in enumerate(map(str.strip, row[1:]), 1):
            facts = declared.setdefault(column, {})
            if cell and plain_label(row[0]) == "units":
                facts["units"] = cell
            elif cell:
                facts["notes"] = "; ".join(
                    filter(None, (facts.get("notes"), f"{row[0]}: {cell}".lstrip(": ")))
                )
    return {column: facts for column, facts in declared.items() if facts}


def _are_names(cells: list[str]) -> bool:
    names = [*filter(str.strip, cells)]
    return {*map(kind_of, names)} == {TEXT} and len({*names}) >= 0.8 * len(names)


def _is_in_order(cells: list[str]) -> bool:
    numbers = [number for cell in cells if (number := plain_number(cell)) is not None]
    is_one_way = len({one < other for one, other in pairwise(numbers)}) == 1
    return len(numbers) == len(cells) >= _FEWEST_SAMPLES and is_one_way
