"""What a legend says of each column: on a sheet of its own, in comments, or in a note on the heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Facts, Sheet, Table
from paleoannot.importing.words import FOOTNOTE, NUMBER, TEXT, is_units, kind_of, meaning, stated
from paleoannot.tables.grid import column_letters
from paleoannot.tables.looks.fonts import RAISED
from paleoannot.vocabulary.header import read_header

_BY_PLACE = re.compile(r"(?i)(?:col(?:umn)?\.? ?(\d{1,2}|[a-z])\b|([a-z]|\d{1,2})(?=:)) *[:.=-] *(.+)")
_BY_NAME = re.compile(r"(?:[-*•] )?(.{1,60}?)(?: *[:=] +| +[:=] *| +[-–—]+ +|\t+| {2,}|[:=](?=[^\W\d]))(.+)")
_FOOTNOTE_LINE = re.compile(rf"(\*+|[†‡§{RAISED}])[ \t:]*([^\W\d].+)")
_LEADING_MARKS = "#%/! \t"
_SIGNATURE = re.compile(
    r"(?s)\A(?:\[Threaded comment\].*?Comment:|(?:[A-Z][\w.'-]* ?){1,4}:\r?\n|\w+:\r?\n|(?i:user|author): )"
)
_BRACKETS = re.compile(r" *[(\[][^)\]]*[)\]]")
_FIELDS = {"description": "description", "longName": "description", "units": "_units", "notes": "notes"}
_FIELDS |= {name: name for name in ("measurementMethod", "measurementMaterial")}
_MOST_ROWS = 3_000
_MOST_WIDTH = 6


class Entry(NamedTuple):
    row: int
    name: str  # A heading, a column's place as `#2` or `#B`, or a footnote's mark as `^*`.
    facts: Facts
    others: tuple[str, ...] = ()  # The cells before the name, which may tell its sheet.


def entries_in(sheet: Sheet, rows: Iterable[int], columns: slice = slice(None)) -> list[Entry]:
    """Whatever could be a line of a legend. Only a heading that it names makes it one."""
    entries: list[Entry] = []
    fields: list[str] = []
    joint = {",": ", ", ";": "; "}.get(sheet.grid.separator, "\t")
    for row in rows:
        cells = [cell.strip() for cell in sheet.grid.rows[row][columns]]
        filled = [*filter(None, cells)]
        if not filled or row in sheet.grid.shown.hidden_rows:
            continue
        if footnote := _FOOTNOTE_LINE.fullmatch(joint.join(filled[: 2 if len(filled[0]) < 4 else 1])):
            entries.append(Entry(row, f"^{footnote[1]}", {"notes": footnote[2]}))
        named = [_FIELDS.get(meaning(cell, "column_labels"), "") for cell in cells]
        if len(filled) > 1 and {"description", "_units"} & {*named[1:]} and max(map(len, filled)) < 30:
            fields = named
            sheet.explained.add(row)
        elif len(filled) == 1 or filled[0][0] in _LEADING_MARKS or _BY_NAME.fullmatch(filled[0]):
            entries += _from_line(row, joint.join(filled).lstrip(_LEADING_MARKS))
        else:
            entries += _from_cells(row, cells, fields)
    return entries


def _from_line(row: int, line: str) -> Iterator[Entry]:
    if placed := _BY_PLACE.fullmatch(line):
        yield Entry(row, f"#{(placed[1] or placed[2]).upper()}", {"description": placed[3]})
    if found := _BY_NAME.fullmatch(line):
        if meaning(found[1], "column_labels") == "units":
            for place, units in enumerate(re.split(r" *[,;\t] *", found[2]), 1):
                yield Entry(row, f"#{place}", {"_units": stated(units)})
        else:
            yield Entry(row, found[1], _told(found[1], [found[2]]))


def _from_cells(row: int, cells: list[str], fields: list[str]) -> Iterator[Entry]:
    """The name may follow a number, a letter or a sheet's name."""
    if not fields and (placed := _BY_PLACE.fullmatch(" ".join(filter(None, cells)))):
        yield Entry(row, f"#{(placed[1] or placed[2]).upper()}", {"description": placed[3]})
    under = dict(zip(reversed(fields), reversed([*cells, *[""] * len(fields)][: len(fields)]), strict=True))
    for index in [index for index, cell in enumerate(cells) if cell][:3]:
        if not fields:
            facts = _told(cells[index], [*filter(None, cells[index + 1 :])])
        elif index < len(fields) and not fields[index]:
            facts = {name: text for name, cell in under.items() if name and (text := stated(cell))}
        else:
            continue
        yield Entry(row, cells[index].rstrip(": "), facts, tuple(cells[:index]))


def _told(name: str, parts: list[str]) -> Facts:
    """`Depth: 1200 m` and `Core: A` tell of the site, not of a column."""
    if not parts or meaning(name) or kind_of(parts[0].split()[0]) == NUMBER:
        return {}
    facts = {"_units": read_header(name).units} if _BRACKETS.search(name) else {}
    for part in filter(None, map(stated, parts)):
        bare = part.strip("()[] ")
        if len(bare) < 30 and is_units(bare, _BRACKETS.sub("", name)):
            facts["_units"] = bare
        else:
            facts["description"] = "; ".join(filter(None, (facts.get("description"), part)))
    return facts


def describe(table: Table, sheet: Sheet, entries: list[Entry], other_sheets: Sequence[str] = ()) -> None:
    """With the entries of `sheet` that name its columns. One that is explained in two ways gets neither."""
    columns = range(table.cells.left, table.cells.right)
    said: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.facts and not any(cell in other_sheets for cell in entry.others):
            for key in {entry.name, _key(entry.name)}:
                said.setdefault(key, []).append(entry)
    if not said:
        return
    found: dict[int, list[Entry]] = {}
    for places in ([*map(column_letters, columns)], [str(column + 1) for column in columns]):
        if sheet is table.sheet and all(f"#{place}" in said for place in places):
            found = {column: said[f"#{place}"][-1:] for column, place in zip(columns, places, strict=True)}
    headings = {column: [table.grid.cell(row, column).strip() for row in table.header] for column in columns}
    keys = [_key(" ".join(each)) for each in headings.values()]
    for column, cells in headings.items() if not found else ():
        texts = [text.lstrip("#") for text in (" ".join(filter(None, cells)), *cells) if text]
        loose = [_key(text) for text in texts if keys.count(_key(text)) <= 1]  # CO and Co are two things.
        found[column] = next((said[name] for name in (*texts, *loose) if name in said and name[0] != "#"), [])
    for column, each in found.items():
        if each and all(entry.facts == each[0].facts for entry in each):
            table.declared[column] = each[0].facts | table.declared.get(column, {})
            sheet.explained.update(entry.row for entry in each)
    for column, cells in headings.items():
        text = " ".join(cells)
        for mark in (*re.findall(r"\*+|[†‡§]", text), *"".join(FOOTNOTE.findall(text))):
            if len(footnotes := said.get(f"^{mark}", [])) == 1:
                _add(table, column, footnotes[0].facts["notes"])


def describe_from_beside(table: Table) -> None:
    """A legend to its right, past an empty column, is no part of the table."""
    grid, (_, left, _, right) = table.grid, table.cells
    top = max(table.with_header.top - 2, 0)
    rows = range(top, min(top + right - left + _MOST_WIDTH, len(grid.rows)))
    keys = set()
    for edge in range(left, min(right + 1, left + _MOST_ROWS // 10)):
        keys.add(_key(heading := heading_of(table, edge)))
        if not heading and not any(grid.cell(row, edge) for row in rows):
            columns = slice(edge + 1, edge + 1 + _MOST_WIDTH)
            starts = ({_key(cell.partition(":")[0]) for cell in grid.rows[row][columns]} for row in rows)
            if sum(not keys.isdisjoint(each - {""}) for each in starts) >= max((edge - left) / 2, 2):
                table.cells = table.cells._replace(right=edge)
                describe(table, table.sheet, entries_in(table.sheet, rows, columns))
                return


def describe_by_notes(table: Table) -> None:
    """From the notes on the cells of its header."""
    for (row, column), note in sorted(table.grid.shown.notes.items()):
        if row in table.header and table.cells.left <= column < table.cells.right:
            _add(table, column, note_text(note))


def _add(table: Table, column: int, text: str) -> None:
    facts = table.declared.setdefault(column, {})
    key = "notes" if "description" in facts else "description"
    facts[key] = " ".join(filter(None, (facts.get(key), text)))


def note_text(note: str) -> str:
    """Without the author's name, which a spreadsheet puts first."""
    return " ".join(_SIGNATURE.sub("", note).split())


def is_legend(table: Table, others: list[Table]) -> bool:
    """One with numbers in it, such as each column's precision, was taken for a table."""
    labels = (
        meaning(table.grid.cell(row, c), "column_labels")
        for row in table.header
        for c in range(table.cells.right)
    )
    if table.cells.bottom - table.cells.top > _MOST_ROWS or not {"description", "units", "longName"} & {
        *labels
    }:
        return False
    headings = {
        _key(cell)
        for each in others
        if each is not table
        for row in each.header
        for cell in each.grid.rows[row]
    }
    names = (
        [_key(cell) for cell in cells if kind_of(cell) == TEXT]
        for cells in table.grid.columns(table.cells)[:3]
    )
    return any(1 < sum(name in headings for name in {*each}) * 2 > len(each) > 1 for each in names)


def _key(name: str) -> str:
    return re.sub(r"[\s_\"'`]", "", _BRACKETS.sub("", name).casefold()) or name
