"""Edits written out by hand, with nothing to say what they were made on."""

from paleoannot.editing.edits import Edit
from paleoannot.schema.address import Address
from paleoannot.schema.past import SLOTS, past_terms


def plain_edit(field, value, column="", item=0, adds=(), was=None, anchor=""):
    return Edit(Address(column, field, item), value, adds=adds, was=was, anchor=anchor)


_SAMPLES = {
    "number": "1.25",
    "boolean": "yes",
    "latitude": "-12.5",
    "longitude": "101.25",
    "metres": "-77",
    "doi": "10.1234/swept",
    "people": "Swept, A.; Swept, B.",
}


def sample_value(field):
    """Text that the field takes, that is in no vocabulary, and that reads back as it is."""
    if field.type == "past":
        return next(iter(past_terms(SLOTS[field.key])))
    if field.type == "integer":
        return str(int(field.least) + 6)
    return _SAMPLES.get(field.type, f'swept "δ" ‰ {field.key}')
