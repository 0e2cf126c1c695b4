"""What is wrong with a file: its structure, its site, its terms, and whether its values make sense."""

from paleoannot import names

# Importing these registers their rules.
from paleoannot.checks import (  # noqa: F401
    age_models,
    ages,
    bags,
    columns,
    harm,
    identifiers,
    publications,
    root,
    sense,
    sites,
    tables,
    terms,
)
from paleoannot.checks.finding import Finding
from paleoannot.checks.rules import run_rules
from paleoannot.columns.roles import AFTER_VARIABLE, applicable_fields
from paleoannot.lipd import Column, Dataset
from paleoannot.schema.values import NoValue
from paleoannot.vocabulary import is_marker

__all__ = ["Finding", "bag_findings", "check_dataset", "column_findings", "completeness", "file_findings"]


def column_findings(column: Column) -> list[Finding]:
    """Findings on the column's metadata as it is now. The cost does not grow with the table's width."""
    return list(run_rules("column", column))


def bag_findings(dataset: Dataset) -> list[Finding]:
    """Unpacks every member once, ensembles too."""
    return list(run_rules("bag", dataset))


def file_findings(dataset: Dataset, bag: bool = True) -> list[Finding]:
    """Findings on the root, the tables and damaged parts; with `bag`, on the checksums too."""
    return [*(bag_findings(dataset) if bag else ()), *run_rules("file", dataset)]


def check_dataset(dataset: Dataset) -> list[Finding]:
    return [*file_findings(dataset), *(f for column in dataset.columns for f in column_findings(column))]


def completeness(dataset: Dataset) -> tuple[int, int]:
    """How many applicable fields are filled, and how many apply.

    A marker fills nothing. A field answered with "none applies" or "not known" is left out of both.
    """
    values = [dataset.answer(names.ARCHIVE), publications.reference_of(dataset)]
    for column in dataset.columns:
        answers = {field: column.answer(field) for field in applicable_fields(column)}
        is_uninterpreted = isinstance(answers.get(names.VARIABLE), NoValue)
        values += [
            value
            for field, value in answers.items()
            if value or not (is_uninterpreted and field in AFTER_VARIABLE)
        ]
    values = [value for value in values if not isinstance(value, NoValue)]
    return sum(bool(value) and not is_marker(value) for value in values), len(values)
