"""A program's table of dates, under the names by which geoChronR finds them."""

from collections.abc import Iterator

from paleoannot.importing.age_models.runs import date_columns
from paleoannot.importing.formats.given import Given
from paleoannot.importing.source import Facts
from paleoannot.importing.words import is_missing

RADIOCARBON = "yr 14C BP"
_CALENDAR_CURVES = ("0", "normal", "none")


def date_columns_of(
    rows: list[list[str]], depth_units: str, age_units: str, is_radiocarbon: bool | None
) -> Iterator[Given]:
    """`is_radiocarbon` holds for dates that name no curve. None if nothing says."""
    header, *body = rows
    places = date_columns(header)
    columns = [[row[at].strip() if at < len(row) else "" for row in body] for at in range(len(header))]
    kinds = [
        _is_radiocarbon({part: columns[at][n] for part, at in places.items()}, is_radiocarbon)
        for n in range(len(body))
    ]
    parts = {at: part for part, at in places.items()}
    for at, (heading, cells) in enumerate(zip(map(str.strip, header), columns, strict=True)):
        part = parts.get(at, "")
        if not any(cells) or (not heading and not at):  # R's row names.
            continue
        if part not in ("age", "error"):
            yield Given(heading, _facts(part, depth_units, age_units), cells)
            continue
        ending = "Unc" if part == "error" else ""
        meanings = {True: (f"age14C{ending}", RADIOCARBON), False: (f"age{ending}", age_units)}
        for kind in sorted({*kinds}, key=str, reverse=True):
            name, units = (f"date{ending}", "") if kind is None else meanings[kind]
            own = [cell if each is kind else "" for cell, each in zip(cells, kinds, strict=True)]
            yield from [Given(heading, {"variableName": name, "units": units}, own)] * any(own)


def _is_radiocarbon(date: dict[str, str], usually: bool | None) -> bool | None:
    if "age14C" in date:
        return not is_missing(date["age14C"] or "-")
    if date.get("type"):
        return "14c" in date["type"].lower()
    return date["curve"].lower() not in _CALENDAR_CURVES if date.get("curve") else usually


def _facts(part: str, depth_units: str, age_units: str) -> Facts:
    if part.startswith("depth") or part == "thickness":
        return {"variableName": part, "units": depth_units}
    if part.startswith(("age14C", "deltaR", "reservoir")):
        return {"variableName": part, "units": RADIOCARBON}
    return {
        "labID": {"variableName": "labID", "_format": "C"},
        "calendar": {"variableName": "age", "units": age_units},
        "type": {"variableName": "ageType"},
        "curve": {"description": "The calibration curve"},
    }.get(part, {})
