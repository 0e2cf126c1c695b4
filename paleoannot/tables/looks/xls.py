"""The looks of an xls, through xlrd."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from paleoannot.tables.grid import Grid
from paleoannot.tables.looks.fonts import PLAIN, Font, is_symbol
from paleoannot.tables.looks.number_formats import date_parts, says_something
from paleoannot.tables.looks.sheet import Looks


def looks_of(data: bytes, grids: list[Grid]) -> Iterator[Looks]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        logfile=io.StringIO(),
        ignore_workbook_corruption=True,
    )
    fonts = [
        Font(each.escapement == 1, each.escapement == 2, is_symbol(each.name), bool(each.struck_out))
        for each in book.font_list
    ]
    codes = {
        key: each.format_str for key, each in book.format_map.items() if says_something(each.format_str or "")
    }
    styles = [(fonts[each.font_index], codes.get(each.format_key, "")) for each in book.xf_list]
    return (_looks(book.sheet_by_name(grid.name), fonts, styles) for grid in grids)


def _looks(sheet: Any, fonts: list[Font], styles: list[tuple[Font, str]]) -> Looks:
    looks = Looks(counts_from_1904=bool(sheet.book.datemode))
    looks.shown.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    looks.shown.hidden_columns = {
        at for at, info in sheet.colinfo_map.items() if info.hidden or not info.width
    }
    looks.shown.notes = {cell: note.text for cell, note in sheet.cell_note_map.items()}
    for row in range(sheet.nrows):
        for column, value in enumerate(sheet.row_values(row)):
            font, code = styles[sheet.cell_xf_index(row, column)] if value != "" else (PLAIN, "")
            if font != PLAIN:
                looks.fonts[row, column] = font
            if code and isinstance(value, float):
                looks.formats[row, column] = code
                looks.early_days |= {(row, column): value} if value < 1 and date_parts(code) else {}
    for cell, changes in sheet.rich_text_runlist_map.items():
        text = sheet.cell_value(*cell)
        starts = [
            (0, looks.fonts.get(cell, PLAIN)),
            *((at, fonts[index]) for at, index in changes),
            (len(text), PLAIN),
        ]
        looks.runs[cell] = [
            (text[start:end], font) for (start, font), (end, _) in pairwise(starts) if end > start
        ]
    return looks
