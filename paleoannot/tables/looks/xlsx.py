"""The looks of an xlsx or xlsm. Its sheets are searched as text, which is ten times as quick as parsing."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from paleoannot.tables.grid import Cell, Grid, Range, cell_name
from paleoannot.tables.looks.fonts import PLAIN, Font, Runs, is_symbol
from paleoannot.tables.looks.number_formats import date_parts, says_something
from paleoannot.tables.looks.sheet import Looks

_BUILT_IN = {"9": "0%", "10": "0%", "14": "m/d/y", "15": "d-m-y", "16": "d-m", "17": "m-y", "22": "m/d/y"}
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_VALUE = re.compile(rb"<v>([^<]+)")
_LINE = re.compile(rb"""<(row|col) (?=[^>]*\b(?:hidden=["'][1t]|(?:ht|width)=["']0["']))([^>]*)>""")
_UNSEEN = (b"hidden=", b'ht="0"', b'width="0"')
_TRUE = ("1", "true")


def looks_of(archive: zipfile.ZipFile, grids: list[Grid]) -> Iterator[Looks]:
    book = _Book(archive)
    return (book.looks(grid) for grid in grids)


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        main = self._linked("", "officeDocument")[0]
        workbook, self._main = fromstring(archive.read(main)), main
        members = self._links(main)
        self._members = {
            sheet.get("name"): members[value][1]
            for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        self._is_1904 = any(each.get("date1904") in _TRUE for each in workbook.iterfind("{*}workbookPr"))

    def looks(self, grid: Grid) -> Looks:
        member = self._members[grid.name]
        xml, looks = _regular(self.archive.read(member)), Looks(counts_from_1904=self._is_1904)
        for kind, tag in _LINE.findall(xml) if any(word in xml for word in _UNSEEN) else ():
            at = dict(_ATTRIBUTE.findall(tag))
            if kind == b"row":
                looks.shown.hidden_rows.add(int(at[b"r"]) - 1)
            else:
                looks.shown.hidden_columns.update(range(int(at[b"min"]) - 1, min(int(at[b"max"]), 20_000)))
        for tag, body in self._notable(xml):
            self._read_cell(looks, dict(_ATTRIBUTE.findall(tag)), body)
        for comments in self._linked(member, "comments"):
            for comment in fromstring(self.archive.read(comments)).iterfind("{*}commentList/{*}comment"):
                text = "".join(each.text or "" for each in comment.iterfind(".//{*}t"))
                looks.shown.notes[_cell(comment.get("ref", ""))] = text
        return looks

    def _notable(self, xml: bytes) -> list[tuple[bytes, bytes]]:
        """Each cell with a style that says something or with rich text: its tag, and what is inside."""
        plain_dates = [
            key for key, (font, code) in self._styles.items() if font == PLAIN and date_parts(code) == "dy"
        ]
        others = self._styles.keys() - plain_dates
        ways = [
            *[rb' s="(?:%s)"' % b"|".join(others)] * bool(others),
            *[rb' s="(?:%s)"[^>]*>\s*(?:<f[^>]*>(?:[^<]*</f>)?)?<v>[-0]' % b"|".join(plain_dates)]
            * bool(plain_dates),
            *[rb' t="s"'] * bool(self._rich),
            *[rb">\s*<is>\s*<r>"] * (b"<r>" in xml),
        ]
        pattern = rb"<c(?= )(?=[^>]*?(?:%s))([^>]*)(?<!/)>(.*?)</c>" % b"|".join(ways)
        return re.findall(pattern, xml, re.DOTALL) if ways else []

    def _read_cell(self, looks: Looks, at: dict[bytes, bytes], body: bytes) -> None:
        font, code = self._styles.get(at.get(b"s", b""), (PLAIN, ""))
        value = found[1] if (found := _VALUE.search(body)) else b""
        rich = self._rich.get(value) if at.get(b"t") == b"s" else None
        if b"<r>" in body:
            rich = fromstring(b"<c>%s</c>" % body).find("is")
        if rich is None and font == PLAIN and not code:
            return
        cell = _cell(at[b"r"].decode())
        if rich is not None:
            looks.runs[cell] = _runs(rich, font)
        elif font != PLAIN:
            looks.fonts[cell] = font
        if code and value and at.get(b"t", b"n") == b"n":
            looks.formats[cell] = code
            if date_parts(code) and float(value) < 1:
                looks.early_days[cell] = float(value)

    @cached_property
    def _styles(self) -> dict[bytes, tuple[Font, str]]:
        """The font and number format of those that say something."""
        found: dict[bytes, tuple[Font, str]] = {}
        for styles in (fromstring(self.archive.read(each)) for each in self._linked(self._main, "styles")):
            fonts = {
                str(index): _font(each) for index, each in enumerate(styles.iterfind("{*}fonts/{*}font"))
            }
            own = {
                each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")
            }
            codes = {key: code for key, code in (_BUILT_IN | own).items() if says_something(code)}
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                font, code = fonts.get(style.get("fontId", ""), PLAIN), codes.get(style.get("numFmtId"), "")
                found |= {b"%d" % index: (font, code)} if code or font != PLAIN else {}
        return found

    @cached_property
    def _rich(self) -> dict[bytes, Element]:
        """The shared strings that have fonts of their own."""
        xml = b"".join(map(self.archive.read, self._linked(self._main, "sharedStrings")))
        strings = fromstring(xml).iterfind("{*}si") if b"rPr>" in xml else ()
        return {b"%d" % index: each for index, each in enumerate(strings) if each.find("{*}r") is not None}

    def _linked(self, member: str, kind: str) -> list[str]:
        return [target for each, target in self._links(member).values() if each == kind]

    def _links(self, member: str) -> dict[str, tuple[str, str]]:
        """The kind and the member of each part that this one refers to."""
        folder, name = posixpath.split(member)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id"): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in (fromstring(self.archive.read(listing)) if listing in self.archive.NameToInfo else ())
        }


def _cell(name: str) -> Cell:
    return Range.parse(name)[:2]


def _font(font: Element) -> Font:
    set_to = {each.tag.rpartition("}")[2]: each.get("val", "1") for each in font}
    return Font(
        set_to.get("vertAlign") == "superscript",
        set_to.get("vertAlign") == "subscript",
        is_symbol(set_to.get("rFont") or set_to.get("name")),
        set_to.get("strike") in _TRUE,
    )


def _runs(text: Element, of_cell: Font) -> Runs:
    runs = [(text.findtext("{*}t", ""), of_cell)]
    for run in text.iterfind("{*}r"):
        font = run.find("{*}rPr")
        runs.append((run.findtext("{*}t", ""), of_cell if font is None else _font(font)))
    return [(re.sub("_x000[AD]_", " ", part), font) for part, font in runs if part]


def _regular(xml: bytes) -> bytes:
    """Some programs give each tag a prefix, or leave out the places of rows and cells."""
    if prefixed := re.search(rb"<(\w+:)worksheet\b", xml[:500]):
        xml = xml.replace(b"<" + prefixed[1], b"<").replace(b"</" + prefixed[1], b"</")
    if not re.search(rb"<(?:c|row)\b(?![^>]* r=)", xml[:100_000]):
        return xml
    row = column = -1

    def placed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = dict(_ATTRIBUTE.findall(tag[2])).get(b"r", b"").decode()
        if tag[1] == b"row":
            row, column = int(given) - 1 if given else row + 1, -1
        else:
            column = _cell(given)[1] if given else column + 1
        place = str(row + 1) if tag[1] == b"row" else cell_name(row, column)
        return tag[0] if given else b'<%s r="%s"%s>' % (tag[1], place.encode(), tag[2])

    return re.sub(rb"<(c|row)\b([^>]*)>", placed, xml)
