"""Writing rows as CSV or xlsx, so that text stays text and numbers are numbers."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from paleoannot.atomic import replacing
from paleoannot.sheets.cell_text import exportable, guarded, padded

SUFFIXES = (".csv", ".tsv", ".xlsx")
_WIDEST = 34
_ROWS_MEASURED = 200
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})(\.\d+)?")


class Heading(NamedTuple):
    text: str
    is_numeric: bool = False
    choices: tuple[str, ...] = ()  # For a drop-down list.


def write_rows(path: Path, headings: Sequence[Heading], rows: Iterable[Sequence[str]]) -> None:
    texts = ([cell and exportable(cell) for cell in row] for row in rows)
    with replacing(path) as stream:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(stream, headings, texts)
            return
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        # Quoted throughout, so that a spreadsheet that also splits at ; finds no cell inside a cell.
        writer = csv.writer(
            text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", quoting=csv.QUOTE_ALL
        )
        writer.writerow(heading.text for heading in headings)
        writer.writerows(
            [
                padded(cell) if heading.is_numeric and _NUMBER.fullmatch(cell) else cell and guarded(cell)
                for heading, cell in zip(headings, row, strict=True)
            ]
            for row in texts
        )
        text.detach()


def _write_workbook(stream: BinaryIO, headings: Sequence[Heading], rows: Iterable[list[str]]) -> None:
    from xlsxwriter import Workbook

    rows = iter(rows)
    first = [[heading.text for heading in headings], *islice(rows, _ROWS_MEASURED)]
    with Workbook(stream, {"constant_memory": True}) as book:
        sheet, terms = book.add_worksheet("QC"), book.add_worksheet("Terms")
        as_text = book.add_format({"num_format": "@"})
        for index, (heading, cells) in enumerate(zip(headings, zip(*first, strict=True), strict=True)):
            # Empty cells take the column's format, so what is typed there stays text too.
            width = min(max(map(len, cells)) + 3, _WIDEST)
            sheet.set_column(index, index, width, None if heading.is_numeric else as_text)
        sheet.freeze_panes(1, 2)
        sheet.write_row(0, 0, first[0], book.add_format({"bold": True}))
        last = 0
        for last, row in enumerate(chain(first[1:], rows), 1):
            for index, cell in enumerate(row):
                if not cell:
                    continue
                if headings[index].is_numeric and _NUMBER.fullmatch(cell) and _survives_as_number(cell):
                    sheet.write_number(last, index, float(cell))
                elif cell.startswith("<r>"):  # The library would take it for its own markup.
                    sheet.write_rich_string(last, index, *cell[:2], cell[2:])
                else:
                    sheet.write_string(last, index, cell)
        sheet.autofilter(0, 0, last, len(headings) - 1)
        terms.hide()
        lists: dict[tuple[str, ...], str] = {}
        written = 0
        for index, (_, _, choices) in enumerate(headings):
            if choices and choices not in lists:
                lists[choices] = f"=Terms!$A${written + 1}:$A${written + len(choices)}"
                for choice in choices:
                    terms.write_string(written, 0, choice)
                    written += 1
            if choices:  # Any other text may still be typed.
                rule = {"validate": "list", "source": lists[choices], "show_error": False}
                sheet.data_validation(1, index, max(last, 1), index, rule)


def _survives_as_number(text: str) -> bool:
    return f"{float(text):.15g}" == text
