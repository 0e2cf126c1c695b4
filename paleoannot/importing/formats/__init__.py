"""The formats of source. To add one, write a module with NAME and `read`, and name it in FORMATS.

`read(sheets)` is given the sheets that no earlier format took. It takes one by setting `sheet.format`,
and returns the tables of those that it took.
"""

from typing import Protocol

from paleoannot.importing.formats import noaa, pangaea, spreadsheet, template, tilia, tucson
from paleoannot.importing.source import Sheet, Table


class Format(Protocol):
    NAME: str

    def read(self, sheets: list[Sheet]) -> list[Table]: ...


FORMATS: tuple[Format, ...] = (tilia, pangaea, noaa, tucson, template, spreadsheet)
