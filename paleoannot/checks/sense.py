"""Rules on whether a column's name, units and values can be true together. These only ever warn."""

from collections.abc import Iterator

from paleoannot import names
from paleoannot.checks.ages import relabelling
from paleoannot.checks.finding import quoted
from paleoannot.checks.rules import Fault, rule
from paleoannot.columns.quantities import archive_of, meaning_of, quantity, size_limits, term_of, units_clash
from paleoannot.columns.roles import column_role
from paleoannot.columns.series import short_number, summarize
from paleoannot.lipd import Column
from paleoannot.names import AXIS_NAMES
from paleoannot.vocabulary.units import dimension

_FEWEST_FOR_CONSTANT = 5
_OTHER_TIME_NAME = {("age", "calendar year"): "year", ("year", "age"): "age"}


@rule("column", "sense.units", "warning", "Units that do not suit the quantity", field=names.UNITS)
def unsuitable_units(column: Column) -> Iterator[Fault]:
    name, units, _ = meaning_of(column)
    if units == "permil" and "mass" in quantity(name).units and (summarize(column).low or 0) >= 0:
        return  # A content in parts per thousand. Negative values would be an isotope ratio.
    # Chronologies are filled in from a template, which gives years as the units of anything.
    if units_clash(name, units) and (quantity(name).units or not column.is_chron):
        other = _OTHER_TIME_NAME.get((name, dimension(units)))
        advice = f"name it {other}" if other else "correct the name"
        offers = relabelling(column, other, units) if other else ()
        yield Fault(
            f"{name} cannot be in {quoted(column.get(names.UNITS))}",
            advice=f"{advice} or change the units",
            offers=tuple(offer for offer in offers if offer.edits[0].field == names.NAME),
        )


@rule("column", "sense.range", "warning", "Values that nature does not allow", field=names.UNITS)
def out_of_range(column: Column) -> Iterator[Fault]:
    (name, units, is_derived), summary = meaning_of(column), summarize(column)
    limits = size_limits(name, units)
    if not limits or is_derived or name == "year" or summary.low is None or summary.high is None:
        return
    archive = archive_of(column.dataset)
    for each, where in ((limits, ""), (quantity(name).sizes_in.get(archive), f" in {archive}")):
        if each and not each.least <= summary.low <= summary.high <= each.most:
            value = (
                f"{short_number(summary.low if summary.low < each.least else summary.high)} {units}".strip()
            )
            advice = f"check for {each.cause} or a missing-value code"
            yield Fault(f"{value} is out of range{where}", advice=advice)
            return


@rule("column", "sense.text", "warning", "Text among numbers")
def text_among_numbers(column: Column) -> Iterator[Fault]:
    if column.is_chron or not column.text_count or column.name.lower() in AXIS_NAMES:
        return
    # A whole column of intervals such as 10-12 is usual; one of 1,234 could be read two ways.
    is_numeric = summarize(column).low is not None or column.first_text.replace(",", "").lstrip("-").isdigit()
    if is_numeric and term_of(names.UNITS, column.get(names.UNITS)) not in ("", "unitless"):
        advice = "in the CSV, write it with a decimal point and no commas, or as NaN"
        yield Fault(f"{quoted(column.first_text)} is not a plain number", advice=advice)


# In a chronology, unused columns and one correction for all dates are usual.
@rule("column", "sense.empty", "warning", "Columns with no values")
def no_values(column: Column) -> Iterator[Fault]:
    if not column.is_chron and (summary := summarize(column)).count and summary.missing == summary.count:
        yield Fault("every value is missing", advice="restore the values or remove the column")


@rule("column", "sense.constant", "warning", "Columns whose values never change")
def constant(column: Column) -> Iterator[Fault]:
    summary = summarize(column)
    if (
        summary.low is not None
        and summary.low == summary.high
        and summary.count - summary.missing >= _FEWEST_FOR_CONSTANT
        and not (column.text_count or column.is_chron)
        and column_role(column) != "auxiliary"
    ):
        yield Fault(f"every value is {summary.range}", advice="check it against the source")
