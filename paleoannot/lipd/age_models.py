"""The age models in a file's chronologies. Their values are read only when they are asked for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from paleoannot.errors import PaleoannotError
from paleoannot.lipd.csv_values import read_sheet, to_numbers
from paleoannot.lipd.keys import Node, nodes, text_of, value_of
from paleoannot.lipd.table import Column, Table
from paleoannot.text import decode

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from paleoannot.lipd.dataset import Dataset


@dataclass(frozen=True)
class AgeModel:
    id: str  # Such as c1.m1.
    method: str
    dates: list[Table]  # The measurement tables of its chronology.
    summary: Table | None
    ensemble: Table | None

    @property
    def members(self) -> Column | None:
        """The ensemble's one entry that stands for many columns."""
        return (
            next((c for c in self.ensemble.columns if len(c.csv_numbers) > 1), None)
            if self.ensemble
            else None
        )


def age_models(dataset: Dataset) -> list[AgeModel]:
    models = []
    for id, model in dataset.models.items():
        if id.startswith("c"):
            dates = [table for table in dataset.tables if table.id.startswith(id.partition("m")[0])]
            summary, ensemble = (_table(dataset, id, model, kind) for kind in ("summary", "ensemble"))
            models.append(AgeModel(id, method_of(model), dates, summary, ensemble))
    return models


def method_of(model: Node) -> str:
    methods = nodes(value_of(model, "method") or value_of(model, "methods"))
    return next((text_of(each, "algorithm") or text_of(each, "name") for each in methods), "")


def _table(dataset: Dataset, id: str, model: Node, kind: str) -> Table | None:
    found = nodes(value_of(model, f"{kind}Table"))
    return Table(dataset, f"{id}.{kind}", found[0]) if found else None


def member_values(column: Column) -> NDArray[np.float64]:
    """A row for each depth and a column for each member. Raises PaleoannotError."""
    import numpy as np

    table, dataset = column.table, column.dataset
    if table.problem:
        raise PaleoannotError(f"{dataset.path}: its ensemble cannot be read: {table.problem}")
    text, numbers = decode(dataset.csv(table.filename)), column.csv_numbers
    try:
        return np.loadtxt(
            text.splitlines(), delimiter=",", quotechar='"', usecols=[n - 1 for n in numbers], ndmin=2
        )
    except ValueError:  # Such as NA for a gap.
        sheet = read_sheet(text, numbers, table.width)
        return np.array([to_numbers(sheet.cells(n), "", sheet.decimal_comma) for n in numbers], dtype=float).T
