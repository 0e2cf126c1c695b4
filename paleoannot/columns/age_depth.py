"""An age model as ages against depth: to plot it, to check it, and to give a series its ensemble."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from paleoannot import names
from paleoannot.columns.series import summarize
from paleoannot.columns.time_span import PRESENT, NoCalendarError, counting
from paleoannot.lipd import Column, Table
from paleoannot.lipd.age_models import AgeModel, age_models, member_values
from paleoannot.vocabulary import load_vocabulary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_CENTRAL = re.compile(r"(?i)(age|year|median|mean|best)([._ ]?(age|median|mean))?")
_LOW, _HIGH = re.compile(r"(?i)low|min|young"), re.compile(r"(?i)high|upper|max|old")


class Date(NamedTuple):
    depth: float
    age: float
    error: float
    is_radiocarbon: bool  # Uncalibrated, so it need not lie on the curve.


class AgeDepth(NamedTuple):
    """In the model's own units, to which the dates are converted."""

    depth_units: str
    age_units: str
    depths: list[float]
    ages: list[float]
    low: list[float]  # The 95% band of the ensemble, or else the summary's range; empty without either.
    high: list[float]
    dates: list[Date]


def depth_of(table: Table) -> Column | None:
    """As geoChronR finds it."""
    return _named(table, "depth")


def depth_units(column: Column) -> str:
    written = column.get(names.UNITS)
    return match.term if (match := load_vocabulary().standard(names.UNITS, written)) else written


def depth_scale(column: Column, wanted: Column) -> float | None:
    """What turns the one's depths into the other's units, if both are known."""
    own, other = depth_units(column), depth_units(wanted)
    return METRES[own] / METRES[other] if own in METRES and other in METRES else 1.0 if own == other else None


def _named(table: Table, *wanted: str) -> Column | None:
    found = (c for name in wanted for c in table.columns if c.name.lower() == name.lower())
    return next((column for column in found if summarize(column).low is not None), None)


def _to_bp(column: Column) -> tuple[float, float]:
    """The offset and the step. Raises NoCalendarError."""
    count = counting(column)
    return PRESENT - (
        count.present or int(count.era == "BCE")
    ), -count.years if count.era == "CE" else count.years


def age_depth(model: AgeModel) -> AgeDepth | None:
    """None if the model has no depths with ages. Raises PaleoannotError if its ensemble cannot be read."""
    import numpy as np

    if model.ensemble and (ages := model.members) and (depth := depth_of(model.ensemble)):
        rows = (row[np.isfinite(row)] for row in member_values(ages))
        lines = np.array(
            [np.percentile(row, (50, 2.5, 97.5)) if len(row) else [np.nan] * 3 for row in rows]
        ).T.tolist()
    elif model.summary and (depth := depth_of(model.summary)):
        others = [c for c in model.summary.columns if re.match(r"(?i)age|year|min|max|me|best", c.name)]
        if not (ages := next((c for c in others if _CENTRAL.fullmatch(c.name)), None)):
            return None
        bounds = (next((c.numbers() for c in others if side.search(c.name)), []) for side in (_LOW, _HIGH))
        lines = [ages.numbers(), *bounds]
    else:
        return None
    dates = [date for table in model.dates for date in _dates(table, depth, ages)]
    return AgeDepth(
        depth_units(depth), ages.get(names.UNITS), depth.numbers(), lines[0], lines[1], lines[2], dates
    )


def _dates(table: Table, depths: Column, ages: Column) -> list[Date]:
    depth, bottom = depth_of(table), None
    if not depth:
        depth, bottom = _named(table, "depthTop"), _named(table, "depthBottom")
    if not depth or not (scale := depth_scale(depth, depths)):
        return []
    places = [
        (top + end) / 2 * scale
        for top, end in zip(depth.numbers(), (bottom or depth).numbers(), strict=False)
    ]
    found: dict[int, Date] = {}
    for name in ("age14C", "age"):  # A calendar age replaces its radiocarbon age.
        if not (column := _named(table, name)):
            continue
        try:
            (zero, step), (own_zero, own_step) = _to_bp(column), _to_bp(ages)
        except NoCalendarError:
            if column.get(names.UNITS) != ages.get(names.UNITS):
                continue
            zero, step, own_zero, own_step = 0, 1, 0, 1
        error = _named(table, f"{name}Unc", f"{name}Uncertainty")
        errors = error.numbers() if error else [0.0] * len(places)
        for row, (place, age, spread) in enumerate(zip(places, column.numbers(), errors, strict=False)):
            if place == place and age == age:
                size = abs(spread * step / own_step) if spread == spread else 0.0
                found[row] = Date(place, (zero + step * age - own_zero) / own_step, size, name == "age14C")
    return [*found.values()]


def ensemble_of(column: Column) -> NDArray[np.float64] | None:
    """Years before 1950 for each of the column's rows and each member, from the last ensemble that fits.

    Rows outside the ensemble's depths are NaN. None if depths or a datum do not allow it.
    """
    import numpy as np

    wanted = depth_of(column.table)
    for model in reversed(age_models(column.dataset)):
        if not (
            wanted and model.ensemble and (ages := model.members) and (depth := depth_of(model.ensemble))
        ):
            continue
        try:
            zero, step = _to_bp(ages)
        except NoCalendarError:
            continue
        if (scale := depth_scale(depth, wanted)) and depth_units(depth) and not counting(ages).is_radiocarbon:
            depths = np.round(np.array(depth.numbers()) * scale, 9)
            order = np.argsort(depths)[: np.isfinite(depths).sum()]
            members, rows = (zero + step * member_values(ages))[order].T, wanted.numbers()
            return np.column_stack([np.interp(rows, depths[order], each, np.nan, np.nan) for each in members])
    return None
