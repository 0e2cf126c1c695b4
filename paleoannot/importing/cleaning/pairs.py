"""Two numbers in one cell: a value with its error, or a range of depths."""

import re

from paleoannot.importing.cleaning.column import NO_VALUE, Column
from paleoannot.importing.words import axis_of
from paleoannot.tables.numbers import plain_number

_WITH_ERROR = re.compile(r"([-−]?\d[\d.,]*) *(?:±|\+/?-) *(\d[\d.,]*)")
_ERROR_IN_HEADING = re.compile(r"(?<=..)[ _]*(?:±|\+/-)(?:[ _]*\d?[ _]?(?i:σ|sigma|s\.?[de]?\b\.?|error))?")
_RANGE = re.compile(r"(\d+(?:\.\d+)?) ?[-–] ?(\d+(?:\.\d+)?)")


def part_errors(column: Column) -> None:
    """`1200 ± 30` would make text of a whole column of dates."""
    if "±" not in column.text and "+" not in column.text:
        return
    pairs = [*map(_WITH_ERROR.fullmatch, column.cells)]
    errors = [found[2] if found else NO_VALUE for found in pairs]
    is_usual = sum(map(bool, pairs)) * 2 > sum(map(bool, column.cells))
    if is_usual and not any("," in error for error in errors):
        values = {found[0]: found[1] for found in pairs if found}
        column.remark(values, "the error in cells such as {} goes into a column of its own")
        kind = _ERROR_IN_HEADING.search(column.heading)
        column.facts["_cut"] = kind[0] if kind else ""
        name = kind[0].replace("_", " ").strip() if kind and re.search(r"[^\W_]", kind[0]) else "uncertainty"
        column.derive({"variableName": f"{{}} {name}", "units": "{}"}, errors)
        column.change(values)


def add_depths_of_ranges(column: Column) -> None:
    """Programs need numbers for a depth."""
    if not _RANGE.search(column.text) or axis_of(column.heading) != "depth":
        return
    ends = {cell: _ends(cell) for cell in {*column.cells} - {NO_VALUE}}
    if ranges := all(ends.values()) and {cell for cell in ends if _RANGE.fullmatch(cell)}:
        column.remark(ranges, "the tops and bottoms of ranges such as {} are added as numbers")
        for side, name in enumerate(("depthTop", "depthBottom")):
            cells = [ends[cell][side] if cell in ends else NO_VALUE for cell in column.cells]
            column.derive({"variableName": name, "units": "{}"}, cells)


def _ends(cell: str) -> tuple[str, ...]:
    if found := _RANGE.fullmatch(cell):
        return found.groups() if float(found[1]) < float(found[2]) else ()
    return () if plain_number(cell) is None else (cell, cell)
