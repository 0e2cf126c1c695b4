"""Whether an ensemble can date the data. geoChronR and Pyleoclim map it by depth, and look at no units."""

from collections.abc import Iterator

from paleoannot.checks.rules import Fault, rule
from paleoannot.columns.age_depth import METRES, depth_of, depth_scale, depth_units
from paleoannot.columns.series import short_number, summarize
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.age_models import age_models

_SLACK = 0.01  # Of the data's range: a model often starts at the middle of the first sample.


def _pairs(dataset: Dataset) -> Iterator[tuple[Column, list[Column]]]:
    """The depths of each table of data, and those of the ensembles."""
    tables = [model.ensemble for model in age_models(dataset) if model.ensemble]
    if modelled := [*filter(None, map(depth_of, tables))]:
        for table in dataset.tables:
            if not table.is_chron and (depth := depth_of(table)):
                yield depth, modelled


@rule("file", "sense.ensemble-units", "warning", "Ensembles whose depths are in other units than the data's")
def other_units(dataset: Dataset) -> Iterator[Fault]:
    for depth, modelled in _pairs(dataset):
        own, others = depth_units(depth), [*map(depth_units, modelled)]
        if own in METRES and own not in others and others[-1] in METRES:
            yield Fault(
                f"these depths are in {own}, but the age ensemble's are in {others[-1]}",
                column=depth.id,
                advice="convert one of them before mapping the ensemble",
            )


@rule("file", "sense.ensemble-depths", "warning", "Ensembles that do not cover the data's depths")
def not_covered(dataset: Dataset) -> Iterator[Fault]:
    for depth, modelled in _pairs(dataset):
        low, high = _range(depth, depth)
        ranges, slack = [_range(each, depth) for each in modelled], (high - low) * _SLACK
        if not any(top - slack <= low and high <= bottom + slack for top, bottom in ranges):
            data, model = (" to ".join(map(short_number, each)) for each in ((low, high), ranges[-1]))
            yield Fault(
                f"the data's depths are {data}, but the age ensemble covers {model}",
                column=depth.id,
                advice="the rows outside it get no ages from it",
            )


def _range(column: Column, like: Column) -> tuple[float, float]:
    summary, scale = summarize(column), depth_scale(column, like) or 1.0
    return (summary.low or 0) * scale, (summary.high or 0) * scale
