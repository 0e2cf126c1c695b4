"""A column as plain values, so that a table can be read whether or not it is in a LiPD file."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from paleoannot import names
from paleoannot.columns.mentions import description_of
from paleoannot.columns.shape import Shape, shape_of
from paleoannot.lipd import Column
from paleoannot.lipd.csv_values import MISSING


class Entry(NamedTuple):
    header: str
    units: str = ""  # Its units field, as written.
    description: str = ""
    shape: Shape = Shape()
    name: str = ""  # Its variableName now, if that is no longer the header.
    kind: str = ""  # Its variableType.


def entry_of(column: Column) -> Entry:
    header, name = column.header, column.name
    units, kind = column.get(names.UNITS), column.get(names.KIND)
    return Entry(
        header, units, description_of(column), column_shape(column), name if name != header else "", kind
    )


_shapes: WeakKeyDictionary[Column, Shape] = WeakKeyDictionary()


def column_shape(column: Column) -> Shape:
    if column not in _shapes:
        numbers = column.numbers()
        cells = zip(column.cells(), numbers, strict=True) if column.text_count else ()
        texts = [cell for cell, number in cells if number != number and cell.lower() not in MISSING]
        _shapes[column] = Shape() if column.table.problem else shape_of(numbers, texts)
    return _shapes[column]
