"""What stands beside a number: a footnote's mark, a flag, a hemisphere, a note, or its format's units."""

import re
from decimal import Decimal
from unicodedata import normalize

from paleoannot.importing.cleaning.column import NO_VALUE, Column
from paleoannot.importing.legends import note_text
from paleoannot.importing.words import ANGLE, MARKED, POWER, is_missing, is_units
from paleoannot.tables.grid import column_letters
from paleoannot.tables.looks.number_formats import FRACTION
from paleoannot.tables.numbers import plain_number

_PERCENT = re.compile(r"(?i)%|per ?cent")
_NAMES_A_HEMISPHERE = re.compile(r"[°º(\[_] ?[SW]\b|(?i:\b(deg\w* ?[sw]|south|west)\b)")
_FLAGGED = re.compile(r"([?*#/])([-+]?\d*\.?\d+(?:[eE][-+]?\d+)?)")
_FLAGS = "? is questionable, / is not valid, * is of unknown quality, and # is defined by the author."
_ACCOUNTING = re.compile(r"\(\d+[.,]\d+\)|\d+[.,]\d+-")
_WITH_UNITS = re.compile(r"([-−]?\d[\d.,]*)( ?[%‰]| ?°[CF]| [^\W\dA-Z]\S*| Ma)")
_MOST_NOTES = 200


def take_notes(column: Column) -> None:
    notes = column.table.grid.shown.notes
    for index, row in enumerate(column.values.rows if notes else ()):
        if text := note_text(notes.get((row, column.number), "")):
            column.add_note(index, text)


def take_units_of_formats(column: Column) -> None:
    """A cell that shows 12% holds 0.12, and one that shows 12 cm holds 12."""
    if not (of_cell := column.table.grid.shown.units):
        return
    units = [of_cell.get((row, column.number), "") for row in column.values.rows]
    numbers = [
        (each, cell) for each, cell in zip(units, column.cells, strict=True) if plain_number(cell) is not None
    ]
    shown, cells = {each for each, _ in numbers} - {""}, {cell for each, cell in numbers if each}
    bare, letters = [abs(float(cell)) for each, cell in numbers if not each], column_letters(column.number)
    if FRACTION in shown and (shown - {FRACTION} or max(bare, default=0) > 1):
        column.remark(
            cells,
            f"the fractions in column {letters}, such as {{}}, are written in percent, as shown",
        )
        column.cells = [
            format(Decimal(cell).scaleb(2), "f") if each == FRACTION else cell
            for each, cell in zip(units, column.cells, strict=True)
        ]
        column.facts["units"] = "%"
    elif FRACTION in shown:
        column.remark(cells, f"column {letters} is shown in percent; its fractions are kept, as {{}}")
        column.facts["units"] = "" if bare and _PERCENT.search(column.heading) else FRACTION
    elif len(shown) > 1:
        column.remark(
            cells, f"the cells of column {letters} show different units, and are kept as text", "problem"
        )
        column.cells = [f"{cell} {each}".strip() for each, cell in zip(units, column.cells, strict=True)]
    elif shown:
        column.facts["_units"] = shown.pop()


def part_from_numbers(column: Column) -> None:
    if column.table.sheet.format == "PANGAEA":
        _part_flags(column)
    if not column.text.isascii() or "^" in column.text or "*" in column.text:
        _work_out_powers(column)
        _part_footnotes(column)
        _sign_angles(column)
    if ")\n" in column.text or "-\n" in column.text:
        _sign_accounts(column)
    _part_units(column)


def _part_units(column: Column) -> None:
    """As when cells that showed 12% were saved as text."""
    first = _WITH_UNITS.fullmatch(next(filter(None, column.cells), ""))
    if not first or not is_units(units := first[2].strip(), column.heading or "x"):
        return
    cells = {cell: _WITH_UNITS.fullmatch(cell) for cell in {*column.cells} if cell and not is_missing(cell)}
    numbers = {cell: found[1] for cell, found in cells.items() if found and found[2].strip() == units}
    if len(numbers) == len(cells):
        column.remark(numbers, "the units in cells such as {} become those of the column")
        column.change(numbers)
        column.facts["units"] = units


def _sign_accounts(column: Column) -> None:
    """Accountants write -3.1 as (3.1) or 3.1-, and others bracket what they doubt."""
    signed = {*filter(_ACCOUNTING.fullmatch, column.cells)}
    texts = {
        "negative": "{} is a negative number",
        "*": "{} may be a negative number or a doubtful one; it is kept as text",
    }
    if column.ask(signed, "sign", texts, "text" if "\n-" in column.text else "") == "negative":
        column.change({cell: f"-{cell.strip('()-')}" for cell in signed})


def _part_flags(column: Column) -> None:
    """PANGAEA puts a value's quality before it."""
    flagged = {cell: found for cell in {*column.cells} if (found := _FLAGGED.fullmatch(cell))}
    others = (plain_number(cell) for cell in {*column.cells} - {"", *flagged} if cell[0] not in "<>")
    if not flagged or None in others:
        return
    column.remark(flagged, "the flag of {} goes into a column of its own, and a value flagged / is missing")
    flags = [flagged[cell][1] if cell in flagged else NO_VALUE for cell in column.cells]
    column.derive({"variableName": "{} flag", "description": f"PANGAEA's flag: {_FLAGS}"}, flags)
    column.change({cell: "" if found[1] == "/" else found[2] for cell, found in flagged.items()})


def _work_out_powers(column: Column) -> None:
    """1.2×10³ is a number. A bare 10³ may be that, or 10 with a footnote."""
    powers = {cell: found for cell in {*column.cells} if (found := POWER.fullmatch(cell))}
    bare = {cell for cell, found in powers.items() if not found[1] and found[2][0] not in "⁻⁺^"}
    column.remark(powers.keys() - bare, "numbers such as {} are written in plain notation")
    texts = {
        "": "{} may be a power of ten, or 10 with a footnote; it is kept as text",
        "power": "{} is a power of ten",
        "mark": "{} is 10, with a footnote",
    }
    answer = column.ask(bare, "raised", texts, "power" if len(bare) < len(powers) else "")
    exponents = {
        cell: normalize("NFKC", found[2]).replace("−", "-").lstrip("^") for cell, found in powers.items()
    }
    column.change(
        {
            cell: f"{found[1] or 1}e{exponents[cell]}" if cell not in bare or answer == "power" else "10"
            for cell, found in powers.items()
            if cell not in bare or answer
        }
    )


def _part_footnotes(column: Column) -> None:
    marked = {
        cell: found
        for cell in {*column.cells}
        if (found := MARKED.fullmatch(cell)) and not POWER.fullmatch(cell)
    }
    column.remark(marked, "{} has the mark of a footnote, which goes into the column's notes")
    places = (
        [(index, marked[cell]) for index, cell in enumerate(column.cells) if cell in marked] if marked else []
    )
    column.change({cell: found["number"] for cell, found in marked.items()})
    for index, found in places[:_MOST_NOTES]:
        column.add_note(index, f"the value has the mark {found['before']}{found['after']}".strip())


def _sign_angles(column: Column) -> None:
    angles = {cell: found for cell in {*column.cells} if (found := ANGLE.fullmatch(cell))}
    column.remark(
        angles, "{} is written as a number, counted north or east unless the heading says otherwise"
    )
    negative = "NE" if angles and _NAMES_A_HEMISPHERE.search(column.heading) else "SW"
    column.change({cell: "-" * (found[2] in negative) + found[1] for cell, found in angles.items()})
