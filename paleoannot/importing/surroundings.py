"""What stands around the tables of anyone's own source: the site, the paper, legends and notes."""

import re

from paleoannot.importing.doubts import KEEP, YES
from paleoannot.importing.legends import describe, entries_in
from paleoannot.importing.prose import Offer, study_in
from paleoannot.importing.source import Remark, Sheet, Table
from paleoannot.importing.words import meaning
from paleoannot.tables.grid import Range

_MISSING = re.compile(
    r"(?i)\b(?:missing|no[ -]data)\b[^\d\n-]{0,40}(?<![\w.])(-?9[9.]{2,}0*)\b"
    r"|(?<![\w.])(-?9[9.]{2,}0*)\W{0,4}(?:[a-z]+ ){0,3}(?:missing|no data)\b"
)
_OFFERS = {
    "site": "'{}' may be the site, or some other place; the site is left empty",
    "reference": "'{}' may be this record's paper, or only cited; it is not taken as the publication",
}
_SITE = ("_north", "_east", "geo.elevation", "geo.siteName")
_MOST_ROWS = 3_000
_LONGEST_NOTES = 4_000

Prose = dict[tuple[Sheet, int], str]  # Each line, by its sheet and row.


def read_surroundings(sheets: list[Sheet], tables: list[Table]) -> None:
    """What a sheet of notes states holds for every sheet of data."""
    own = {sheet: [table for table in tables if table.sheet is sheet] for sheet in sheets}
    prose = {sheet: _prose(sheet, own[sheet]) for sheet in sheets}
    notes = [
        each
        for each in sheets
        if not own[each] and (not each.grid.is_hidden or each.answers.get("hidden") == KEEP)
    ]
    for sheet in notes:
        entries = entries_in(sheet, (row for _, row in prose[sheet]))
        for table in tables:
            describe(
                table, sheet, entries, [each.name for each in sheets if each is not table.sheet and own[each]]
            )
    shared = {place: line for sheet in notes for place, line in prose[sheet].items()}
    asked: set[str] = set()
    for sheet in filter(own.get, sheets):
        lines = prose[sheet] | shared
        sheet.study, offers = study_in(
            [*lines.values(), *(line for each in own[sheet] for line in _site_in(each))]
        )
        for offer in offers:
            _settle(offer, sheet, lines, asked)
        sheet.study.facts["notes"] = _notes(shared) or sheet.study.facts.get("notes", "")
        codes = {
            (found[1] or found[2]).rstrip("."): None for found in _MISSING.finditer("\n".join(lines.values()))
        }
        for table in own[sheet]:
            table.missing = tuple(codes)


def _prose(sheet: Sheet, tables: list[Table]) -> Prose:
    """The rows that are in no table."""
    unread = {row for table in tables for row in table.header} | sheet.grid.shown.hidden_rows
    outside: list[int] = []
    start, end = 0, len(sheet.grid.rows)
    for top, _, bottom, _ in (*sorted(table.cells for table in tables), (end, 0, end, 0)):
        outside += [row for row in range(start, top)[:_MOST_ROWS] if row not in unread]
        start = max(start, bottom)
    return {(sheet, row): _line(sheet, row) for row in outside}


def _line(sheet: Sheet, row: int) -> str:
    """A comma in a CSV parts a label from its value, or is a comma in a sentence."""
    grid, units = sheet.grid, sheet.grid.shown.units
    cells = [
        f"{cell}\t{units[row, at]}" if (row, at) in units else cell for at, cell in enumerate(grid.rows[row])
    ]
    first, second, *_ = *filter(None, cells), "", ""
    is_labelled = meaning(first) and ":" not in first.rstrip(": ") and re.match(r" *[-+−]?\d", second)
    joint = "," if grid.separator == "," and not is_labelled else "\t"
    return re.sub(r"^([^,]*:),", r"\1 ", joint.join(cells).strip(joint))


def _site_in(table: Table) -> list[str]:
    """Columns of latitude and longitude that never change, as lines."""
    lines: dict[str, str] = {}
    for column in range(table.cells.left, table.cells.right) if table.header else ():
        heading = " ".join(filter(None, (table.grid.cell(row, column).strip() for row in table.header)))
        if (name := meaning(heading)) in _SITE:
            cells = {*table.grid.columns(table.cells._replace(left=column, right=column + 1))[0]} - {""}
            lines |= {name: f"{heading}: {cells.pop()}"} if len(cells) == 1 else {}
    return [*lines.values()] if {"_north", "_east"} <= lines.keys() else []


def _settle(offer: Offer, sheet: Sheet, lines: Prose, asked: set[str]) -> None:
    answer = sheet.answers.get(offer.question)
    if answer == YES:
        sheet.study.facts = offer.study.facts | sheet.study.facts
        sheet.study.publications += offer.study.publications
    elif not answer and offer.quoted not in asked:
        asked.add(offer.quoted)
        start = " ".join(offer.quoted.split()[:3])
        where, row = next(
            (at for at, line in lines.items() if start in " ".join(line.split())), next(iter(lines))
        )
        text = _OFFERS[offer.question].format(offer.quoted[:120].replace(";", ","))
        place = where.grid.place(Range(row, 0, row + 1, 1))
        where.remarks.append(Remark(place, text, "doubt", offer.question, at=(row, 0)))


def _notes(lines: Prose) -> str:
    """All that the sheets of notes say beside their legends. A whole read-me file is too much."""
    said = (
        line for (sheet, row), line in lines.items() if row not in sheet.explained and re.search(r"\w", line)
    )
    text = "\n".join(re.sub(r":?\t+", ": ", line.strip(), count=1).replace("\t", " ") for line in said)
    return text if len(text) <= _LONGEST_NOTES else ""
