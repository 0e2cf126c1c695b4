"""Workbooks (xlsx, xls, ods), through calamine."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, time
from typing import TYPE_CHECKING, Any

from paleoannot.tables.grid import MOST_CELLS, MOST_UNPACKED_BYTES, Grid, Range

if TYPE_CHECKING:
    from collections.abc import Iterator

    from paleoannot.tables.looks.sheet import Looks

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TOO_MANY = f"it is over the limit of {MOST_CELLS:,} cells"
# A program that writes formulas without working them out leaves no value, which calamine reads as empty.
_NO_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3}[1-9]\d{0,6})"[^<>/]*><(?:v|is|f)\b')
_END_BYTES = 5_000
_FORMULA_CELL = re.compile(rb'<c (r="\w+")([^<>]*)><f[^<>]*>([^<>]*)' + _NO_VALUE.pattern)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def shown_grids(data: bytes) -> list[Grid]:
    """Each cell with the text that its font and number format give it. Raises ValueError with the reason."""
    grids = workbook_grids(data)
    try:
        looks = [*_looks(data, grids)]
    except Exception:  # As with any xlsb. The importer then asks before it takes the bare values.
        for grid in grids:
            grid.shown.is_known = False
        return grids
    for grid, each in zip(grids, looks, strict=True):
        each.apply_to(grid)
    return grids


def _looks(data: bytes, grids: list[Grid]) -> "Iterator[Looks]":
    if data.startswith(_OLD_EXCEL):
        from paleoannot.tables.looks import xls

        return xls.looks_of(data, grids)
    from paleoannot.tables.looks import ods, xlsx

    archive = zipfile.ZipFile(io.BytesIO(data))
    return (ods.looks_of if "content.xml" in archive.NameToInfo else xlsx.looks_of)(archive, grids)


def workbook_grids(data: bytes) -> list[Grid]:
    """As stored. Formulas give their saved value, or else their text. Raises ValueError with the reason."""
    import python_calamine as calamine

    grids, cells = [], 0
    try:
        book = calamine.load_workbook(io.BytesIO(_with_formulas_shown(data) if data[:4] == _ZIP else data))
        is_ods = data[:4] == _ZIP and "content.xml" in zipfile.ZipFile(io.BytesIO(data)).NameToInfo
        for about in book.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            bottom, right = sheet.end or (0, 0)
            if (cells := cells + (bottom + 1) * (right + 1)) > MOST_CELLS:
                raise ValueError(_TOO_MANY)
            rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            for index, row in enumerate(rows):
                rows[index] = [cell if type(cell) is str else as_text(cell) for cell in row]
            corners = [] if is_ods else sheet.merged_cell_ranges
            merged = [Range(top, left, low + 1, far + 1) for (top, left), (low, far) in corners]
            is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
            grids.append(Grid(rows, about.name, merged, is_hidden))
    except calamine.PasswordError:
        raise ValueError("it is protected by a password; save a copy without one") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        problem = _TOO_MANY if "Cell limit" in str(error) else f"it is not a usable workbook ({error})"
        raise ValueError(problem) from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported.
            raise
        raise ValueError(f"it is a damaged workbook ({error})") from error
    return grids


def as_text(value: object) -> str:
    """A number with all of its digits, and a date in ISO notation."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(float(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(getattr(value, "value", value) if _is_error(value) else value)


def _is_error(value: object) -> bool:
    return type(value).__name__ == "CellError"


def _with_formulas_shown(data: bytes) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise ValueError(f"it is over the limit of {MOST_UNPACKED_BYTES:,} bytes unpacked")
    shown = {}
    for name in archive.namelist():
        xml = archive.read(name) if name.startswith("xl/worksheets/") else b""
        if _stated_cells(xml) > MOST_CELLS:  # Refused before calamine makes room for them all.
            raise ValueError(_TOO_MANY)
        if _NO_VALUE.search(xml):
            shown[name] = _FORMULA_CELL.sub(_formula_as_text, xml)
    if not shown:
        return data
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, shown.get(name) or archive.read(name))
    return stream.getvalue()


def _stated_cells(xml: bytes) -> int:
    """The rows down to the last value, times the widest of the first and last few. It is never too many."""
    last = xml.rfind(b"</c>")
    ends = xml[:_END_BYTES] + xml[max(last - _END_BYTES, 0) : last + 4]
    places = [Range.parse(name.decode()) for name in _FILLED_CELL.findall(ends)]
    return max((each.bottom for each in places), default=0) * max((each.right for each in places), default=0)


def _formula_as_text(cell: re.Match[bytes]) -> bytes:
    if b't="str"' in cell[2]:  # It was worked out, and gave empty text.
        return cell[0]
    return b'<c %s t="inlineStr"><is><t>=%s</t></is></c>' % (cell[1], cell[3])
