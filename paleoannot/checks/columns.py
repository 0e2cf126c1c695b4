"""What LiPD readers ask of one column."""

from collections.abc import Iterator

from paleoannot import names
from paleoannot.checks.finding import Offer, quoted
from paleoannot.checks.rules import Fault, rule
from paleoannot.editing.edits import make_edit, standard_form
from paleoannot.lipd import Column
from paleoannot.lipd.keys import as_number, as_text, interpretation_keys, keys_for, listed, value_of
from paleoannot.names import AXIS_NAMES


@rule("column", "structure.missing-name", "error", "Columns without a name", names.NAME)
def _missing_name(column: Column) -> Iterator[Fault]:
    if not column.name:
        yield Fault("there is no variableName", advice="set one, such as depth or d18O")


@rule("column", "structure.not-numeric", "error", "Depths, ages and years that hold text", names.NAME)
def _not_numeric(column: Column) -> Iterator[Fault]:
    if (name := column.name).lower() in AXIS_NAMES and column.text_count:
        yield Fault(
            f"{name} must be numeric but holds {quoted(column.first_text)}",
            advice="rename it or mend the CSV",
        )


@rule("column", "structure.missing-number", "error", "Columns that do not say where their values are")
def _missing_number(column: Column) -> Iterator[Fault]:
    numbers = [as_number(number) for number in listed(value_of(column.raw, "number"))]
    is_usable = numbers and all(number and number >= 1 and number.is_integer() for number in numbers)
    if not is_usable and column.table.filename:
        yield Fault(
            f"`number` is missing or unusable, so CSV column {column.csv_numbers[0]} is read",
            advice="correct it in the metadata",
        )


@rule("column", "structure.damaged-interpretation", "error", "Interpretations that are bare text")
def _damaged_interpretation(column: Column) -> Iterator[Fault]:
    entries = [entry for key in interpretation_keys(column.raw) for entry in listed(column.raw[key])]
    if bare := [text for entry in entries if not isinstance(entry, dict) and (text := as_text(entry))]:
        yield Fault(
            f"the interpretation {quoted(bare[0])} is not an object", advice="rewrite it in the metadata"
        )


@rule("column", "structure.two-directions", "warning", "Interpretations with two directions", names.DIRECTION)
def _two_directions(column: Column) -> Iterator[Fault]:
    for item, node in enumerate(column.interpretations):
        if len(keys := keys_for(node, "direction")) < 2:
            continue
        terms = {
            key: match.term for key in keys if (match := standard_form(names.DIRECTION, as_text(node[key])))
        }
        if len(set(terms.values())) > 1:
            offers = tuple(
                Offer(
                    f"Make both {term}",
                    tuple(
                        make_edit(column, f"interpretation.{key}", term, item)
                        for key in terms
                        if terms[key] != term
                    ),
                )
                for term in sorted(set(terms.values()))
            )
            message = "direction and interpDirection contradict each other"
            yield Fault(message, item=item, offers=offers, advice="choose the right one")
