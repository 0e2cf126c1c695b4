"""A column's name and units, from its cells in the header and from what the source declares."""

import re

from paleoannot.importing.source import Facts, Table
from paleoannot.importing.words import FOOTNOTE, axis_of, is_missing, is_units, plain_label, words
from paleoannot.tables.grid import Grid, column_letters
from paleoannot.tables.numbers import plain_number
from paleoannot.vocabulary.epochs import present_in
from paleoannot.vocabulary.header import read_header

_COMMENT_MARK = re.compile(r"^(?:[#%] |#(?=[A-Za-z]{3}))")
_ANY_COMMENT_MARK = re.compile(r"^[#%] ?")
_WIDE_BRACKETS = str.maketrans("（）", "()")
_BARE_YEARS = re.compile(r"(?i)(k?a|k?yrs?|years?)?")
_COUNTS_BACK = re.compile(r"(?i)b\.?p|before|present|yb_|^age\W*(k?a|k?yrs?|years?)?$")


def heading_of(table: Table, column: int) -> str:
    """As written, with the rows of the header joined."""
    return " ".join(part for part, _ in _parts(table, column))


def has_heading(table: Table, column: int) -> bool:
    return column in table.typed or column in table.declared or bool(_parts(table, column))


def column_facts(table: Table, column: int, values: list[str], of_cells: Facts) -> Facts:
    """`of_cells` is what its cells tell. Their `units` outweigh the heading's, and their `_units` do not."""
    facts = dict(table.declared.get(column, {}))
    heading = heading_of(table, column) or facts.get("_name") or facts.get("description", "")
    if column in table.typed:
        name, units = _without_units(table.typed[column])
        units = units or facts.get("units", "")
    elif "_short" in facts:  # The format has parted the name from its units already.
        name, units = facts["_short"] or heading, facts.get("units", "")
    else:
        name, units, heading = _name_and_units(table, column, heading)
        is_legend = "_name" not in facts and "description" in facts
        units = facts.get("units") or units or of_cells.get("_units") or facts.get("_units", "")
        units = units or (read_header(facts["description"]).units if is_legend else "")
        name = FOOTNOTE.sub("", name).strip() or name
    if cut := of_cells.get("_cut"):  # That part now heads a column of its own.
        name, heading = (re.sub(r" ?\(\)", "", each.replace(cut, "")) for each in (name, heading))
    if not table.is_chron and axis_of(name) == "time" and _BARE_YEARS.fullmatch(units):
        units = _stated_time_unit(table, values) or units
    units = units if column in table.typed else of_cells.get("units", units)
    facts["notes"] = "\n".join(filter(None, (facts.get("notes"), of_cells.get("notes"))))
    said = (units, table.typed.get(column, heading), facts.get("description", ""))
    is_age = axis_of(name) == "time" and _COUNTS_BACK.search(f"{name} {units}".strip())
    zero = next(filter(None, map(present_in, (*said, *[table.notes] * bool(is_age)))), None)
    if zero and "datum" not in facts and (is_age or present_in(units)) and "2k" not in units.lower():
        facts["datum"] = str(zero)
    if facts.get("description") in (heading, name, f"{name} ({units})"):
        del facts["description"]
    facts |= {"variableName": name or f"column {column_letters(column)}", "units": units}
    if heading != name:
        facts["variableNameOriginal"] = heading
    return {key: text for key, text in facts.items() if text and not key.startswith("_")}


def _name_and_units(table: Table, column: int, heading: str) -> tuple[str, str, str]:
    """And the heading as written, which a cell that holds only the units is no part of."""
    parts = _parts(table, column)
    for index, (part, _) in enumerate(parts[1:], 1):
        is_labelled = index + 1 == len(parts) and _is_units_row(table)
        if units := _as_units(part, " ".join(text for text, _ in parts[:index]), is_labelled):
            rest = parts[:index] + parts[index + 1 :]
            return _stripped(_name(rest), units), units, " ".join(text for text, _ in rest)
    return *_without_units(_name(parts) or heading), heading


def _name(parts: list[tuple[str, bool]]) -> str:
    """A group's name stays out of it, unless the rest says too little, as `95` under `SST` does."""
    own = " ".join(part for part, is_group in parts if not is_group)
    says_enough = any(map(str.isalpha, own)) and plain_label(own) not in words("summaries")
    return own if says_enough else " ".join(part for part, _ in parts)


def _without_units(heading: str) -> tuple[str, str]:
    units = read_header(heading.translate(_WIDE_BRACKETS)).units
    return _stripped(heading, units), units


def _stripped(name: str, units: str) -> str:
    """Brackets come off cleanly. A suffix, as in age_calBP, stays part of the name."""
    bracketed = rf" *[(\[（]{re.escape(units)}[)\]）]"
    bare = re.sub(bracketed, "", re.sub(rf"{bracketed}(?=\w)", " ", name)).strip(" _/,")
    return bare if units and bare else name


def _parts(table: Table, column: int) -> list[tuple[str, bool]]:
    """Each header cell, and whether it names a group of columns."""
    area, grid = table.cells, table.grid
    groups, marks = _group_rows(grid, table.header, area.left, area.right), _COMMENT_MARK
    if len(table.header) > 1 and len({grid.cell(row, area.left)[:1] for row in table.header}) == 1:
        marks = _ANY_COMMENT_MARK
    parts: list[tuple[str, bool]] = []
    for row in table.header:
        span = next((each for each in grid.merged if each.holds(row, column)), None)
        width = span.right - span.left if span else 1
        text = " ".join(grid.cell(*(span[:2] if span else (row, column))).split())
        text = marks.sub("", text) if column == area.left else text
        is_filler = row != table.header[0] and (is_missing(text) or plain_label(text) in ("unit", "units"))
        is_title = width >= max(area.right - area.left, 3)
        if text and not is_filler and not is_title and text not in (part for part, _ in parts):
            parts.append((text, width > 1 or row in groups))
    return parts


def _group_rows(grid: Grid, header: tuple[int, ...], left: int, right: int) -> list[int]:
    """Those above the fullest row that have few cells."""
    if len(header) < 2:
        return []
    counts = [len(cells := grid.rows[row][left:right]) - cells.count("") for row in header]
    main = counts.index(max(counts))
    return [row for row, count in zip(header[:main], counts, strict=False) if count * 2 <= counts[main]]


def _is_units_row(table: Table) -> bool:
    return plain_label(table.grid.cell(table.header[-1], table.cells.left)) in ("unit", "units")


def _as_units(cell: str, above: str, is_labelled: bool) -> str:
    bare = cell[1:-1].strip() if cell[0] + cell[-1] in ("()", "[]") and cell.count(cell[0]) == 1 else cell
    if is_labelled:
        return bare
    if bare.count("(") != bare.count(")") or plain_label(bare) in words("summaries"):
        return ""
    return bare if is_units(bare, above) else ""


def _stated_time_unit(table: Table, values: list[str]) -> str:
    """NOAA's Time_Unit is that of the first and last year, so it holds for a column between just those."""
    facts = table.sheet.study.facts
    ends = [plain_number(facts.get(name, "")) for name in ("_firstYear", "_lastYear")]
    years = [number for end in ends if (number := end) is not None]
    if len(years) < 2 or not (numbers := [n for cell in values if (n := plain_number(cell)) is not None]):
        return ""
    slack = max(1.0, abs(years[0] - years[1]) / 100)
    is_same = abs(min(numbers) - min(years)) <= slack and abs(max(numbers) - max(years)) <= slack
    return facts.get("_timeUnit", "") if is_same else ""
