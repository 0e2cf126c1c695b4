"""Rules on whether the values of an age or year column fit its units."""

from collections.abc import Iterator
from contextlib import suppress

from paleoannot import names
from paleoannot.checks.archives import is_banded
from paleoannot.checks.finding import Offer
from paleoannot.checks.rules import Fault, rule
from paleoannot.columns.profile import table_profile
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.renaming import positions_named
from paleoannot.columns.series import axes_of, short_number, summarize
from paleoannot.columns.time_span import PRESENT, NoCalendarError, counting
from paleoannot.columns.time_values import CALENDAR, PROOFS, time_values
from paleoannot.editing.edits import make_edit
from paleoannot.lipd import Column, Dataset
from paleoannot.vocabulary.epochs import count_of

_DOUBT = "check the units against the source"


def relabelling(column: Column, name: str, units: str) -> tuple[Offer, ...]:
    """An offer of this name and these units. The name stays where readers could lose a column by it."""
    is_free = not (column.is_chron or column.text_count or positions_named(column.table, name))
    wanted = {names.NAME: name if is_free else column.name, names.UNITS: units}
    edits = tuple(
        make_edit(column, field, value) for field, value in wanted.items() if column.get(field) != value
    )
    return (Offer(f"Label it {wanted[names.NAME]} in {units}", edits),) if edits else ()


@rule("column", "sense.future-year", "warning", "Years that lie in the future", field=names.UNITS)
def future_year(column: Column) -> Iterator[Fault]:
    if (values := time_values(column)) and values.lies_in_future:
        yield Fault(
            f"the year {short_number(values.high)} is in the future",
            advice="if these are ages, use age in yr BP; if years BC, give yr BCE as the units",
            offers=relabelling(column, "age", "yr BP"),
        )


@rule("column", "sense.calendar-years", "warning", "Ages that look like calendar years", field=names.UNITS)
def calendar_years(column: Column) -> Iterator[Fault]:
    if (values := time_values(column)) and (sign := values.calendar_sign):
        yield Fault(
            f"ages of {summarize(column).range} look like calendar years ({sign})",
            advice="use year in yr AD" if sign in PROOFS else _DOUBT,
            offers=relabelling(column, "year", CALENDAR) if sign in PROOFS else (),
        )


@rule("column", "sense.age-scale", "warning", "Ages that look a thousand times off", field=names.UNITS)
def age_scale(column: Column) -> Iterator[Fault]:
    if (values := time_values(column)) and (sign := values.scale_sign):
        seems, units = ("years", "yr BP") if values.in_ka else ("thousands of years", "yr ka")
        offer = Offer(f"Set the units to {units}", (make_edit(column, names.UNITS, units),))
        yield Fault(
            f"values of {summarize(column).range} look like {seems} ({sign})",
            advice=f"use {units}" if sign in PROOFS else _DOUBT,
            offers=(offer,) if sign in PROOFS else (),
        )


@rule("column", "sense.datum", "warning", "Ages in yr BP that count from 2000", field=names.UNITS)
def other_datum(column: Column) -> Iterator[Fault]:
    """For other years there are no units to advise."""
    if count_of(column.get(names.UNITS)) != (1, "before", PRESENT, False):
        return
    with suppress(NoCalendarError):
        if counting(column).present == 2000:
            yield Fault(
                f"these ages count from 2000, but other tools take yr BP to count from {PRESENT}",
                advice="use yr b2k",
                offers=(Offer("Set the units to yr b2k", (make_edit(column, names.UNITS, "yr b2k"),)),),
            )


@rule("file", "sense.dates-without-depth", "warning", "Dates that have no depth")
def dates_without_depth(dataset: Dataset) -> Iterator[Fault]:
    """Counted bands need none."""
    for table in dataset.tables:
        if not table.is_chron or is_banded(archive_of(dataset)) or not any(axes_of(table, ("time",))):
            continue
        profile = table_profile(table)
        if all(profile.columns[place].is_empty for place in profile.depths):
            yield Fault(
                f"the dates of table {table.id} have no depth, so no age model can be built on them",
                advice="name their column of depths depth, or add one",
            )
