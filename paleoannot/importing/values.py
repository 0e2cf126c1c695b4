"""A table's values, column by column. They stay as written, but for the few changes that are remarked on."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, pairwise

from paleoannot.importing.commas import (
    DECIMAL,
    MIXED,
    THOUSANDS,
    comma_style,
    may_be_grouped,
    read_as,
    without_marks,
)
from paleoannot.importing.headings import heading_of
from paleoannot.importing.source import Remark, Table
from paleoannot.importing.words import NUMBER, TEXT, axis_of, is_error, is_missing, kind_of
from paleoannot.tables.grid import column_letters
from paleoannot.tables.numbers import looks_like_number, plain_number

NO_VALUE = "NaN"
MISSING = "missing"

_PLAIN = "0123456789.-"
_PLAIN_BYTES = f"{_PLAIN}\n".encode()
_CODE = re.compile(r"-99+(\.9*0*)?|9999+(\.9*0*)?")
_ACCOUNTING = re.compile(r"\(\d[\d.,]*\)|\d[\d.,]*-")
_WITH_UNITS = re.compile(r"-?\d[\d.,]* ?(%|‰|°.*)|-?\d[\d.,]* [^\W\d]+")
_DIGITS_AND_COMMA = re.compile(r",\d")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d")
_SAMPLE = 300

Changes = dict[str, str]  # What is written for a cell's text.


@dataclass
class Values:
    rows: list[int]  # Where each stands in the sheet.
    columns: dict[int, list[str]]  # By column number in the sheet.
    remarks: list[Remark] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # Rows that held only words, and where they stood.

    def has_text(self, column: int) -> bool:
        return any(cell != NO_VALUE and plain_number(cell) is None for cell in {*self.columns[column]})


def values_of(table: Table) -> Values:
    area, grid = table.cells, table.grid
    written = [_stripped(cells) for cells in grid.columns(area)]
    rows = [*range(area.top, area.bottom)]
    if table.skipped or all("" in cells for cells in written):
        is_kept = [
            any(cells) and row not in table.skipped
            for row, cells in zip(rows, zip(*written, strict=True), strict=True)
        ]
        rows, written = [*compress(rows, is_kept)], [[*compress(cells, is_kept)] for cells in written]
    values = Values(rows, {})
    for column, cells in enumerate(written, area.left):
        is_spacer = not any(cells) and not any(grid.cell(row, column).strip() for row in table.header)
        if column not in table.dropped_columns and not is_spacer:
            values.columns[column] = cells
    _fill_merged(table, values)
    _take_out_labels(table, values)
    _Cleaner(table, values).clean()
    return values


def _stripped(cells: list[str]) -> list[str]:
    joined = "".join(cells)
    return cells if " " not in joined and joined.isprintable() else [*map(str.strip, cells)]


def _fill_merged(table: Table, values: Values) -> None:
    """A label that is merged over several rows belongs to each. A number may not, and stays in the first."""
    places = {row: index for index, row in enumerate(values.rows)} if table.grid.merged else {}
    for span in table.grid.merged:
        label = table.grid.cell(span.top, span.left).strip()
        if span.top in places and span.left in values.columns and kind_of(label) == TEXT:
            for row in range(span.top, min(span.bottom, table.cells.bottom)):
                if row in places:
                    values.columns[span.left][places[row]] = label


def _take_out_labels(table: Table, values: Values) -> None:
    """A row with only `hiatus` or a comment in it is no sample, and would turn the depths into text."""
    if len(values.columns) < 2:
        return
    (column, cells), *others = values.columns.items()
    if not axis_of(heading_of(table, column)) or not "".join(cells).strip(_PLAIN):
        return
    worded = [
        index for index, cell in enumerate(cells) if kind_of(cell) != NUMBER and not is_missing(cell or "-")
    ]
    if (
        not worded
        or any(each[index] for _, each in others for index in worded)
        or len(worded) * 2 > len(cells)
    ):
        return
    for index in worded:
        row = values.rows[index]
        values.labels.append(f"{f'After {cells[index - 1]}' if index else 'At the start'}: {cells[index]}")
        text = f"the row with only '{cells[index][:40]}' in it goes into the table's notes"
        values.remarks.append(Remark(table.place_of(row, column), text, at=(row, column)))
    is_kept = [True] * len(cells)
    for index in worded:
        is_kept[index] = False
    values.rows = [*compress(values.rows, is_kept)]
    values.columns = {number: [*compress(each, is_kept)] for number, each in values.columns.items()}


class _Cleaner:
    def __init__(self, table: Table, values: Values) -> None:
        self.table, self.values = table, values
        self.codes = {number for code in table.missing if (number := plain_number(code)) is not None}
        self.said: set[str] = set()
        self.column = 0

    def clean(self) -> None:
        cleaned = {}
        for column, cells in self.values.columns.items():
            self.column, changes = column, self._plain_changes(cells)
            if changes is None:
                changes = {old: new for old, new in self._changes({*cells}).items() if old != new}
            if changes:
                cleaned[self.column] = [*map(changes.get, cells, cells)]
            if shown := {self.table.grid.cell(row, column) for row in self.table.percentages(column)}:
                text = f"column {column_letters(column)} is shown in percent; its fractions are kept, as {{}}"
                self._remark({cell for cell in cells if cell in shown and looks_like_number(cell)}, text)
        self.values.columns |= cleaned

    def _plain_changes(self, cells: list[str]) -> Changes | None:
        """Most columns hold only ordinary numbers and one word for a gap, which is quick to see."""
        text = "\n".join(["", *cells, ""])
        gap = next((word for word in (*self.table.missing, "NaN", "nan") if word in text), "")
        if (
            self.codes
            or "-99" in text
            or "\n9999" in text
            or "-\n" in text
            or "\n.\n" in text
            or self.style == DECIMAL
        ):
            return None
        if not text.isascii() or text.encode().translate(None, _PLAIN_BYTES) != gap.encode() * text.count(
            gap or "\0"
        ):
            return None
        gaps = [gap] * bool(gap) + [""] * ("\n\n" in text)
        return {each: NO_VALUE for each in gaps if each != NO_VALUE}

    def _changes(self, distinct: set[str]) -> Changes:
        steps = {*filter(self._is_step, distinct.intersection(self.table.missing))}
        self._remark(steps, "the missing-value code {} is in step with its neighbours here, and is kept")
        distinct = distinct - steps
        changes = dict.fromkeys(distinct & {"", *self.table.missing}, NO_VALUE)
        if self.table.declared.get(self.column, {}).get("_format") == "C":  # Declared to be text.
            return changes
        odd = {cell for cell in distinct if cell.strip(_PLAIN) or cell[-1:] in ".-"} - changes.keys()
        kinds = [*map(kind_of, odd)]
        if kinds.count(TEXT) > len(distinct) - len(changes) - len(odd) + kinds.count(NUMBER):
            if all(map(_WITH_UNITS.fullmatch, odd)):
                self._remark(odd, "numbers with their units beside them, such as '{}', are kept as text")
            return changes  # In a column of words, NA may be North America.
        changes |= self._stand_ins(odd) | self._notation(distinct, odd)
        changes |= self._codes(distinct, changes)
        self._remark_on_text({cell for cell in odd - changes.keys() if not looks_like_number(cell)})
        return changes

    def _remark(self, cells: set[str], text: str, like: Remark | None = None) -> None:
        """At the first of `cells`, which `text` names as {}. The same thing is said once for a table."""
        if not cells or text in self.said:
            return
        self.said.add(text)
        rows = zip(self.values.rows, self.values.columns[self.column], strict=True)
        row, cell = next(each for each in rows if each[1] in cells)
        place, text = self.table.place_of(row, self.column), text.replace("{}", cell[:40])
        self.values.remarks.append(
            replace(like or Remark("", ""), place=place, text=text, at=(row, self.column))
        )

    def _ask(self, cells: set[str], text: str, question: str, answer: str) -> None:
        self._remark(cells, text, Remark("", "", "note" if answer else "doubt", question))

    def _stand_ins(self, odd: set[str]) -> Changes:
        missing, errors = {*filter(is_missing, odd)}, {*filter(is_error, odd)}
        self._remark(errors, "the spreadsheet's error {} is written as missing")
        self._remark({cell for cell in missing if "n" not in cell.lower()}, "'{}' is written as missing")
        problem = "the formula {} has no saved value; open the workbook in a spreadsheet program and save it"
        self._remark({cell for cell in odd if cell.startswith("=")}, problem, Remark("", "", "problem"))
        return dict.fromkeys(missing | errors, NO_VALUE)

    def _remark_on_text(self, texts: set[str]) -> None:
        signed = {*filter(_ACCOUNTING.fullmatch, texts)}
        self._remark(signed, "{} may be a negative number or a doubtful one; it is kept as text")
        others = {cell for cell in texts - signed if cell[0] != "=" and not _DATE.match(cell)}
        self._remark(others, "text among numbers, such as '{}', is kept as it is")

    @cached_property
    def style(self) -> str:
        columns = self.values.columns.values()
        samples = [
            cells if len(cells) <= 2 * _SAMPLE else cells[:_SAMPLE] + cells[-_SAMPLE:] for cells in columns
        ]
        if not any(_DIGITS_AND_COMMA.search(text) for cells in samples if "," in (text := "\n".join(cells))):
            return ""
        return comma_style(set().union(*samples))

    def _notation(self, distinct: set[str], odd: set[str]) -> Changes:
        written = {cell for cell in odd if looks_like_number(cell) and plain_number(cell) is None}
        commas = {cell for cell in written if "," in cell}
        changes = {cell: without_marks(cell) for cell in written - commas}
        self._remark({*changes}, "numbers such as {} are written in plain notation")
        if commas:
            changes |= self._commas(commas, comma_style(distinct))
        if self.style == DECIMAL:
            changes |= self._points(
                {cell for cell in distinct if may_be_grouped(cell) or cell.count(".") > 1}
                & {*filter(looks_like_number, distinct)}
            )
        return changes

    def _commas(self, cells: set[str], own_style: str) -> Changes:
        """A column's own numbers settle it, unless the rest of the table is at odds with a decimal comma."""
        style = own_style if own_style == THOUSANDS or not self.style else self.style
        if style in ("", MIXED) or own_style not in ("", style) or any(read_as(style, c) == c for c in cells):
            style = self.table.answers.get("comma", "")
            doubt = "the comma in {} may be a decimal comma or not; such cells are kept as text"
            said = {
                DECIMAL: "the comma in {} is a decimal comma",
                THOUSANDS: "the comma in {} stands between thousands",
            }
            self._ask(cells, said.get(style, doubt), "comma", style)
        else:
            meaning = "a decimal comma" if style == DECIMAL else "a comma between thousands"
            self._remark(cells, f"{{}} is read as having {meaning}, as are the others like it")
        return {cell: read_as(style, cell) for cell in cells}

    def _points(self, cells: set[str]) -> Changes:
        """Beside decimal commas. Only a file with semicolons is sure to be all in one notation."""
        style = self.table.answers.get("comma", DECIMAL if self.table.grid.separator == ";" else "")
        read = "the point in {} stands between thousands, as the table has decimal commas"
        doubt = "the point in {} may stand between thousands, as the table has decimal commas; it is kept"
        self._ask(cells, read if style == DECIMAL else doubt, "comma", style)
        return {cell: read_as(DECIMAL, cell) for cell in cells if style == DECIMAL}

    def _codes(self, distinct: set[str], changes: Changes) -> Changes:
        """Declared codes, and numbers such as -999 that stand far from the rest."""
        nines = {cell for cell in distinct if "99" in cell and _CODE.fullmatch(changes.get(cell, cell))}
        if not nines and not self.codes:
            return {}
        numbers = {cell: n for cell in distinct if (n := plain_number(changes.get(cell, cell))) is not None}
        found = {cell for cell, number in numbers.items() if number in self.codes}
        rest = [number for cell, number in numbers.items() if cell not in found and cell not in nines]
        found |= {cell for cell in sorted(nines - found) if self._is_code(cell, numbers[cell], rest)}
        return dict.fromkeys(found, NO_VALUE)

    def _is_step(self, cell: str) -> bool:
        """Such as the year -999 between -1000 and -998."""
        cells = self.values.columns[self.column]
        if (
            plain_number(cell) is None
            or cells.count(cell) > 1
            or not axis_of(heading_of(self.table, self.column))
        ):
            return False
        start = max(cells.index(cell) - 2, 0)
        near = [n for n in map(plain_number, cells[start : cells.index(cell) + 3]) if n is not None]
        steps = [other - one for one, other in pairwise(near)]
        sizes = [*map(abs, steps)]
        return len(steps) > 1 and min(steps) * max(steps) > 0 and max(sizes) <= 3 * min(sizes)

    def _is_code(self, cell: str, code: float, rest: list[float]) -> bool:
        low, high = min(rest, default=0.0), max(rest, default=0.0)
        distance, cells = max(low - code, code - high), self.values.columns[self.column]
        is_far = distance > max(high - low, abs(code) / 2) * 0.9
        is_frequent = cells.count(cell) > max(2, 5 * len(cells) / (len(rest) or 1))
        is_clear = (code < 0 and is_far) or code > 100 * max(-low, high, 10)
        is_clear |= code <= -999 and distance > 0 and cells.count(cell) > 1
        if not (is_far or is_frequent or is_clear):
            return False  # Such as the year -999.
        question = f"code:{code:g}"
        # A source that declares a code has said what is missing.
        answer = self.table.answers.get(question, MISSING if is_clear and not self.table.missing else "")
        outcomes = {
            MISSING: "is written as missing",
            "": "may stand for a missing value; it is kept as a value",
        }
        self._ask({cell}, f"{code:g} {outcomes.get(answer, 'is kept as a value')}", question, answer)
        return answer == MISSING
