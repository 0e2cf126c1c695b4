"""Calendar dates: those that a spreadsheet made of something else, and true ones as a time axis."""

import calendar
import re
from datetime import datetime, timedelta
from itertools import pairwise

from paleoannot.importing.cleaning.column import NO_VALUE, Column, has_axis, has_text
from paleoannot.importing.words import axis_of, words, words_in
from paleoannot.tables.numbers import looks_like_number
from paleoannot.vocabulary.header import read_header

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"({'|'.join(_MONTHS)})"
_ANY_DATE = re.compile(r"\n(?:\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?[-. ] ?[A-Za-z]{3}\n|[A-Za-z]{3}[- ]\d\d?\n)")
_ISO = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[ T](\d\d):(\d\d)[\d:.]*(?:Z|[-+][\d:]+)?)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_NAMED_MONTH = re.compile(rf"(?i)(?:(\d\d?)[-. ] ?)?{_MONTH}[a-z]*[-. ] ?(\d{{4}})")
_DAY_AND_MONTH = re.compile(rf"(?i)(\d\d?)[-. ] ?{_MONTH}")
_MONTH_AND_YEAR = re.compile(rf"(?i){_MONTH}[- ](\d\d?)")
_RANGE = re.compile(r"\d{1,3}(\.\d+)? ?[-–/] ?\d+(\.\d+)?")
_LONG_INTEGER = re.compile(r"\n(-?\d{10,19})\n")


def undo_false_dates(column: Column) -> None:
    """A spreadsheet takes the depths 1-2 for a day, and only their author knows which way round."""
    cells = column.cells
    if not _ANY_DATE.search("\n".join(["", *cells[:2_000], ""]) if len(cells) > 50_000 else column.text):
        return
    shown = column.table.grid.shown.date_parts
    parts = [shown.get((row, column.number), "dy") for row in column.values.rows]
    readings = [
        _readings(cell, each, column.table.grid.shown.day_zero)
        for cell, each in zip(cells, parts, strict=True)
    ]
    dates = {cell for cell, each in zip(cells, readings, strict=True) if each}
    others = {*cells} - dates
    is_calendar = not words("calendar").isdisjoint(words_in(column.heading))
    is_amiss = any(map(_RANGE.fullmatch, others)) or (
        not is_calendar
        and (
            axis_of(column.heading) == "depth"
            or any(map(looks_like_number, others))
            or (not axis_of(column.heading) and ("d" in parts or bool(read_header(column.heading).units)))
        )
    )
    if not dates or not is_amiss:
        return
    texts = {
        "": "{} may be a range or a number that the spreadsheet took for a date; such cells are left empty",
        "date": "{} is kept as a date",
        "*": "{} and the other dates are written as they were typed",
    }
    if (answer := column.ask(dates, "dates", texts)) != "date":
        column.cells = [
            each.get(answer, "") if each else cell for cell, each in zip(cells, readings, strict=True)
        ]


def _readings(cell: str, shown: str, day_zero: datetime) -> dict[str, str]:
    """What may have been typed, by each answer. Empty for a cell that is no date."""
    if found := _MONTH_AND_YEAR.fullmatch(cell):
        return _without_day(_MONTHS.index(found[1].lower()) + 1, int(found[2]))
    if found := _DAY_AND_MONTH.fullmatch(cell):
        return _without_year(_MONTHS.index(found[2].lower()) + 1, int(found[1]))
    day = _moment(cell, "day-first") or _moment(cell, "month-first")
    if day is None or len(re.findall(r"\d+", cell)) < 3:
        return {}
    # Excel counts a 29 February 1900.
    days = (day - day_zero) / timedelta(1) - (day.year == 1900 and day.month < 3)
    typed = _without_day(day.month, day.year % 100) if shown == "y" else _without_year(day.month, day.day)
    return typed | {"number": f"{days:.10g}"}


def _without_year(month: int, day: int) -> dict[str, str]:
    return {"month-day": f"{month}-{day}", "day-month": f"{day}-{month}", "day.month": f"{day}.{month}"}


def _without_day(month: int, year: int) -> dict[str, str]:
    return {"month-day": f"{month}-{year}", "day-month": f"{month}-{year}", "day.month": f"{month}.{year:02}"}


def add_year(columns: list[Column]) -> None:
    """Programs need a number for a time axis. Dates of analysis or of fieldwork are no axis."""
    dated = [each for each in columns if {*words_in(each.heading)} <= words("calendar") and _is_dated(each)]
    if len(dated) != 1 or dated[0].table.is_chron or has_axis(columns, "time"):
        return
    (column,) = dated
    distinct = {*column.cells} - {NO_VALUE}
    orders = [each for each in ("day-first", "month-first") if all(_moment(cell, each) for cell in distinct)]
    if len(distinct) < 2 or not orders:
        return
    if len(orders) > 1 and any(map(_YEAR_LAST.fullmatch, distinct)):
        texts = {
            "": "{} may have its day or its month first; no year is worked out",
            "*": "{} is read as you said",
        }
        orders = [*filter(None, [column.ask(distinct, "order", texts)])]
    years = {cell: _decimal_year(cell, orders[0]) for cell in distinct} if orders else {}
    series = [years[cell] for cell in column.cells if cell in years]
    turns = sum((one < two) != (two < three) for (one, two), (_, three) in pairwise(pairwise(series)))
    if years and (column is columns[0] or (turns == 0 and len(distinct) == len(series))):
        column.remark(distinct, "the decimal years of dates such as {} are added as a time axis")
        about = f"The decimal year of {column.heading or 'the date'}."
        column.derive(
            {"variableName": "year", "units": "yr AD", "description": about},
            [repr(years[cell]) if cell in years else NO_VALUE for cell in column.cells],
        )


def _is_dated(column: Column) -> bool:
    first = next((cell for cell in column.cells if cell != NO_VALUE), "")
    return bool(_moment(first, "day-first") or _moment(first, "month-first"))


def _moment(cell: str, order: str) -> datetime | None:
    if found := _YEAR_LAST.fullmatch(cell):
        parts = [found[3], *(found.group(2, 1) if order == "day-first" else found.group(1, 2))]
    elif found := _NAMED_MONTH.fullmatch(cell):
        parts = [found[3], str(_MONTHS.index(found[2].lower()) + 1), found[1] or "15"]
    elif found := _ISO.fullmatch(cell):
        parts = [found[1], found[2], found[3] or "15", found[4] or "0", found[5] or "0"]
    else:
        return None
    try:
        return datetime(*map(int, parts))  # type: ignore[arg-type]
    except ValueError:
        return None


def _decimal_year(cell: str, order: str) -> float:
    """A day without a time counts from its noon."""
    moment = _moment(cell, order)
    assert moment is not None
    days = (moment - datetime(moment.year, 1, 1)) / timedelta(1) + (0 if ":" in cell else 0.5)
    return round(moment.year + days / (365 + calendar.isleap(moment.year)), 7 if ":" in cell else 4)


def suit_lipdr(column: Column) -> None:
    """lipdR refuses a column that R takes for dates, or for integers of 64 bits."""
    first = next((cell for cell in column.cells if cell != NO_VALUE), "")
    if first.count("-") > 1 and all(map(_ISO.fullmatch, dates := {*column.cells} - {NO_VALUE})):
        column.remark(dates, "dates such as {} are written with slashes, since lipdR cannot read dashes")
        column.change({cell: cell.replace("-", "/", 2).replace("T", " ") for cell in dates})
    elif first.lstrip("-").isdecimal() and "." not in column.text:
        found = _LONG_INTEGER.search(column.text)
        if found and not has_text(column.cells):
            column.remark({found[1]}, "{} gets a decimal point, since lipdR cannot read so long an integer")
            column.change({found[1]: f"{found[1]}.0"})
