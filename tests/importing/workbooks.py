"""The same sheet as xlsx, xls and ods, with fonts, number formats, notes and hidden lines."""

import re
import zipfile
from datetime import date, timedelta
from typing import NamedTuple
from xml.sax.saxutils import escape

import xlsxwriter
import xlwt

KINDS = ("xlsx", "xls", "ods")


class Shown(NamedTuple):
    """A number under a format."""

    value: float
    code: str


class Rich(tuple):
    """Runs of text. One that starts with `^`, `@` or `~` is raised, in Symbol or struck through."""

    def runs(self):
        return [(run[1:], run[0]) if run[0] in "^@~" else (run, "") for run in self]


def rich(*runs):
    return Rich(runs)


def book(folder, kind, rows, hidden_rows=(), hidden_columns=()):
    path = folder / f"core.{kind}"
    cells = [(r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell is not None]
    {"xlsx": _xlsx, "xls": _xls, "ods": _ods}[kind](path, cells, hidden_rows, hidden_columns)
    return path


def _xlsx(path, cells, hidden_rows, hidden_columns):
    fonts = {"": {}, "^": {"font_script": 1}, "@": {"font_name": "Symbol"}, "~": {"font_strikeout": 1}}
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Data")
        for row, column, cell in cells:
            if isinstance(cell, Shown):
                sheet.write(row, column, cell.value, workbook.add_format({"num_format": cell.code}))
            elif isinstance(cell, Rich):
                parts = [
                    part for text, font in cell.runs() for part in (workbook.add_format(fonts[font]), text)
                ]
                if len(cell) > 1:
                    sheet.write_rich_string(row, column, *parts)
                else:
                    sheet.write(row, column, parts[1], parts[0])
            else:
                sheet.write(row, column, cell)
        for row in hidden_rows:
            sheet.set_row(row, options={"hidden": True})
        for column in hidden_columns:
            sheet.set_column(column, column, options={"hidden": True})


def _xls(path, cells, hidden_rows, hidden_columns):
    fonts = {"": "", "^": "escapement superscript", "@": "name Symbol", "~": "struck_out on"}
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for row, column, cell in cells:
        if isinstance(cell, Shown):
            sheet.write(row, column, cell.value, xlwt.easyxf(num_format_str=cell.code))
        elif isinstance(cell, Rich):
            sheet.write_rich_text(
                row, column, [(text, xlwt.easyfont(fonts[font])) for text, font in cell.runs()]
            )
        else:
            sheet.write(row, column, cell)
    for row in hidden_rows:
        sheet.row(row).hidden = True
    for column in hidden_columns:
        sheet.col(column).hidden = True
    workbook.save(path)


_ODS_FONTS = {"^": 'style:text-position="super 58%"', "@": 'style:font-name="Symbol"'}
_ODS_FONTS["~"] = 'style:text-line-through-style="solid"'


def _ods(path, cells, hidden_rows, hidden_columns):
    styles = [
        f'<style:style style:name="T{ord(key)}"><style:text-properties {font}/></style:style>'
        for key, font in _ODS_FONTS.items()
    ]
    written = {(row, column): _ods_cell(cell, styles) for row, column, cell in cells}
    height, width = (max(axis) + 1 for axis in zip(*written, strict=True))

    def seen(is_hidden):
        return ' table:visibility="collapse"' * is_hidden

    table = "".join(f"<table:table-column{seen(column in hidden_columns)}/>" for column in range(width))
    for row in range(height):
        line = "".join(written.get((row, column), "<table:table-cell/>") for column in range(width))
        table += f"<table:table-row{seen(row in hidden_rows)}>{line}</table:table-row>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name.replace("number", "datastyle")}:1.0"'
        for name in ("office", "table", "text", "style", "number")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>{''.join(styles)}"
            '</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def _ods_cell(cell, styles):
    if isinstance(cell, (str, Rich)):
        runs = cell.runs() if isinstance(cell, Rich) else [(cell, "")]
        text = "".join(
            f'<text:span text:style-name="T{ord(font)}">{escape(text)}</text:span>' if font else escape(text)
            for text, font in runs
        )
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    value, code = cell if isinstance(cell, Shown) else (cell, "0")
    name, sections = f"N{len(styles)}", code.split(";")
    stored = f'"{"percentage" if code.endswith("%") else "float"}" office:value="{value}"'
    if "d" in re.sub('".*?"', "", code):
        stored = f'"date" office:date-value="{date(1899, 12, 30) + timedelta(value)}"'
    for index, section in enumerate(sections):
        tags = {"d": "day", "y": "year", "m": "month", "0": "number"}
        parts = "".join(
            f"<number:text>{escape(text)}</number:text>" if text else f"<number:{tags[letter]}/>"
            for text, letter in re.findall(r'"(.+?)"|([dym0])[dym0.]*', section)
        )
        case = f'<style:map style:condition="value()&gt;=0" style:apply-style-name="{name}P0"/>' * index
        styles.append(f'<number:number-style style:name="{name}P{index}">{parts}{case}</number:number-style>')
    styles.append(f'<style:style style:name="{name}" style:data-style-name="{name}P{len(sections) - 1}"/>')
    return f'<table:table-cell table:style-name="{name}" office:value-type={stored}/>'
