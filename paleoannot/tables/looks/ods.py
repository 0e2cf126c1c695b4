"""The looks of an ods."""

import zipfile
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring, iterparse

from paleoannot.tables.grid import Cell, Grid, Range
from paleoannot.tables.looks.fonts import PLAIN, Font, Runs, is_symbol
from paleoannot.tables.looks.number_formats import says_something
from paleoannot.tables.looks.sheet import Looks

_MOST_PARENTS = 10
_DIGITS = {
    "number": "0",
    "scientific-number": "0",
    "fraction": "0",
    "day": "d",
    "year": "y",
    "text-content": "@",
}


def looks_of(archive: zipfile.ZipFile, grids: list[Grid]) -> Iterator[Looks]:
    styles = _Styles()
    for element in (
        fromstring(archive.read("styles.xml")).iter() if "styles.xml" in archive.NameToInfo else ()
    ):
        styles.add(element)
    sheets = {grid.name: _Sheet(grid, styles) for grid in grids}
    sheet = None
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start":
            sheet = (
                sheets.get(_attributes(element).get("name", "")) if element.tag.endswith("}table") else sheet
            )
        elif sheet is None:
            styles.add(element)
        elif element.tag.endswith("}table-column"):
            sheet.add_columns(_attributes(element))
        elif element.tag.endswith("}table-row"):
            sheet.add_rows(element)
            element.clear()
    return (each.looks for each in sheets.values())


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


class _Styles:
    def __init__(self) -> None:
        self._named: dict[str, Element] = {}
        self._known: dict[tuple[str, Font], tuple[Font, str]] = {}

    def add(self, element: Element) -> None:
        if element.tag.endswith("style") and (name := _attributes(element).get("name")):
            self._named[name] = element

    def of(self, name: str, around: Font = PLAIN) -> tuple[Font, str]:
        """Its font, and its number format if that says something."""
        if (name, around) not in self._known:
            stated = self._stated(name)
            position = stated.get("text-position", "").partition(" ")[0]
            is_lowered, face = (
                position == "sub" or position[:1] == "-",
                stated.get("font-family") or stated.get("font-name"),
            )
            line = stated.get("text-line-through-style")
            font = Font(
                not is_lowered and position != "0%" if position else around.is_raised,
                is_lowered if position else around.is_lowered,
                is_symbol(face.rstrip("0123456789")) if face else around.is_symbol,
                line != "none" if line else around.is_struck,
            )
            code = self._code(stated.get("data-style-name", ""))
            self._known[name, around] = font, code if says_something(code) else ""
        return self._known[name, around]

    def _stated(self, name: str) -> dict[str, str]:
        stated: dict[str, str] = {}
        for _ in range(_MOST_PARENTS):
            if (style := self._named.get(name)) is not None:
                for element in (style, *style.iterfind("{*}text-properties")):
                    stated = _attributes(element) | stated
                name = _attributes(style).get("parent-style-name", "")
        return stated

    def _code(self, name: str) -> str:
        """In Excel's notation."""
        if (style := self._named.get(name)) is None:
            return ""
        sections = []
        for case in map(_attributes, style.iterfind("{*}map")):
            condition = case["condition"].removeprefix("value()").replace("!=", "<>")
            sections.append(f"[{condition}]{_section(self._named[case['apply-style-name']])}")
        return ";".join([*sections, _section(style)])


def _section(style: Element) -> str:
    code = ""
    for part in style:
        code += (
            '"{}"'.format((part.text or "").replace('"', "″"))
            if _tag(part) == "text"
            else _DIGITS.get(_tag(part), "")
        )
        code += "," * _attributes(part).get("display-factor", "").count("000")
    return {"percentage-style": "0%", "time-style": "0", "boolean-style": "0"}.get(_tag(style), code)


class _Sheet:
    def __init__(self, grid: Grid, styles: _Styles) -> None:
        self.looks, self._styles, self._row = Looks(), styles, 0
        self._height, self._width = len(grid.rows), max(map(len, grid.rows), default=0)
        self._column_styles: list[str] = []

    def add_columns(self, at: dict[str, str]) -> None:
        start = len(self._column_styles)
        columns = range(start, min(start + int(at.get("number-columns-repeated", 1)), self._width))
        self._column_styles += [at.get("default-cell-style-name", "")] * len(columns)
        self.looks.shown.hidden_columns.update(
            columns if at.get("visibility", "visible") != "visible" else ()
        )

    def add_rows(self, element: Element) -> None:
        at, column = _attributes(element), 0
        rows = range(self._row, min(self._row + int(at.get("number-rows-repeated", 1)), self._height))
        self._row += len(rows)
        self.looks.shown.hidden_rows.update(rows if at.get("visibility", "visible") != "visible" else ())
        for cell in element if rows else ():
            own = _attributes(cell)
            columns = range(column, min(column + int(own.get("number-columns-repeated", 1)), self._width))
            column += len(columns)
            if columns and (len(cell) or "value-type" in own):
                of_column = "".join(self._column_styles[columns[0] : columns[0] + 1])
                style = own.get("style-name") or at.get("default-cell-style-name") or of_column
                self._add_cells([*product(rows, columns)], cell, own, *self._styles.of(style))

    def _add_cells(
        self, cells: list[Cell], element: Element, at: dict[str, str], font: Font, code: str
    ) -> None:
        looks, (row, column) = self.looks, cells[0]
        height, width = (int(at.get(f"number-{each}-spanned", 1)) for each in ("rows", "columns"))
        looks.merged += [Range(row, column, row + height, column + width)] if height * width > 1 else []
        if at.get("value-type") == "percentage":
            code = "0%"
        if code and at.get("value-type") != "string":
            looks.formats |= dict.fromkeys(cells, code)
        if font != PLAIN:
            looks.fonts |= dict.fromkeys(cells, font)
        if len(element) > 1 or (len(element) and len(element[0])):
            if lines := element.findall("{*}annotation/{*}p"):
                looks.shown.notes |= dict.fromkeys(
                    cells, "\n".join("".join(each.itertext()) for each in lines)
                )
            runs = [
                run for each in element.iterfind("{*}p") for run in (("\n", font), *self._runs(each, font))
            ]
            if at.get("value-type", "string") == "string" and any(each != font for _, each in runs):
                looks.runs |= dict.fromkeys(cells, runs[1:])

    def _runs(self, element: Element, around: Font) -> Runs:
        font = self._styles.of(_attributes(element).get("style-name", ""), around)[0]
        runs = [(" " if _tag(element) in ("s", "tab", "line-break") else element.text or "", font)]
        for child in element:
            runs += [*self._runs(child, font), (child.tail or "", font)]
        return [run for run in runs if run[0]]
