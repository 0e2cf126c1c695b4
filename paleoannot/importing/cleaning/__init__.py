"""The few changes that a column's cells undergo. Each is remarked on, and what is in doubt is asked."""

from paleoannot.importing.cleaning import dates, gaps, marks, notation, pairs
from paleoannot.importing.cleaning.column import Column, Values, has_axis
from paleoannot.importing.source import Table


def clean(table: Table, values: Values) -> None:
    style, said = notation.style_of_table(values), set[str]()
    columns = [Column(table, values, number, said) for number in values.columns]
    for column in columns:
        marks.take_notes(column)
        marks.take_units_of_formats(column)
        dates.undo_false_dates(column)
        if style == notation.DECIMAL or not gaps.fill_if_plain(column):
            marks.part_from_numbers(column)
            pairs.part_errors(column)
            if gaps.fill(column):
                notation.make_plain(column, style)
                gaps.fill_codes(column)
    dates.add_year(columns)
    has_depths = has_axis(columns, "depth")
    for column in columns:
        dates.suit_lipdr(column)
        if not has_depths:
            pairs.add_depths_of_ranges(column)
