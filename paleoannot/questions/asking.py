"""Which fields of a column are open, and which of those are worth a question."""

from collections.abc import Iterator

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import term_of, units_suit
from paleoannot.columns.respelling import spelled_term
from paleoannot.columns.roles import AFTER_VARIABLE, applicable_fields, column_role, is_stated
from paleoannot.columns.sources import has_source_candidate, is_reconstruction, source_candidates
from paleoannot.editing.edits import is_standard
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.csv_values import MISSING
from paleoannot.locations import vocab_table
from paleoannot.schema.address import Address
from paleoannot.schema.values import no_value
from paleoannot.vocabulary import is_marker

ARCHIVE = Address("", names.ARCHIVE)


def target_at(dataset: Dataset, column: str) -> Dataset | Column:
    return dataset.column(column) if column else dataset


def is_open(target: Dataset | Column, field: str, item: int = 0) -> bool:
    """Whether it is empty, or holds a text that is no term and that nobody chose to keep."""
    if not (text := target.answer(field, item)):
        return True
    if isinstance(target, Dataset):
        return not (is_standard(field, text) or target.is_kept(field, item))
    is_clear = is_standard(field, text, target.is_chron) and not _leaves_time_unclear(target, field, text)
    return not (is_clear or target.is_kept(field, item))


def open_fields(column: Column) -> Iterator[Address]:
    """In the order of asking, and whether or not they are worth a question."""
    applicable = applicable_fields(column)
    places = [(field, 0, field in applicable) for field in names.OWN_FIELDS]
    stated = [item for item in range(len(column.interpretations)) if is_stated(column, item)]
    for item in range(max(len(column.interpretations), 1)):
        applies = names.VARIABLE in applicable and item in (stated or [0])
        places.append((names.VARIABLE, item, applies))
        has_variable = applies and bool(column.get(names.VARIABLE, item))
        places += [*((field, item, has_variable) for field in AFTER_VARIABLE), (names.SCOPE, item, False)]
    if names.PROXY in applicable and is_reconstruction(column) and has_source_candidate(column):
        places.insert(1, (names.SOURCE, 0, True))
    for field, item, applies in places:
        if (applies or column.get(field, item)) and is_open(column, field, item):
            yield Address(column.id, field, item)


def is_senseless(column: Column, address: Address) -> bool:
    """Such a field is never asked about or filled. If it holds a text, that may still be respelled."""
    profile, field, text = profile_of(column), address.field, column.get(address.field, address.item)
    if profile.is_empty and not column.table.problem:
        return True
    if field == names.NAME:
        return False
    if field == names.UNITS:
        return not profile.has_units
    if field == names.KIND:
        return not text and profile.role not in ("quantity", "depth", "time")
    if field == names.DETAIL and text and not (spelled_term(field, text) or is_stand_in(field, text)):
        return True  # The community has no list of details, so the author's own words are an answer.
    return profile.role != "quantity" or column.is_chron


def is_stand_in(field: str, text: str) -> bool:
    """Whether the text only stands in for a value, as `NA` does. Na is sodium, though."""
    is_blank = text.casefold() in MISSING and field not in (names.NAME, names.PROXY)
    return bool(text) and (is_blank or is_marker(text))


def lacking_after(column: Column, item: int) -> list[str]:
    """The rest of an interpretation. Rainfall or sea ice needs no word on where it is."""
    variable = term_of(names.VARIABLE, column.get(names.VARIABLE, item))
    fields = AFTER_VARIABLE[variable in vocab_table("asking")["placed"] :]
    return [field for field in fields if not column.answer(field, item)]


def takes_units_from(column: Column) -> str:
    """The column that it is the error or bound of, unless it states other units than that does."""
    profile = profile_of(column)
    if profile.error_of is None:
        return ""
    owner = column.table.columns[profile.error_of]
    stated = (column.get(names.UNITS), profile.header.units)
    theirs = ("", owner.get(names.UNITS), profile_of(owner).header.units)
    return owner.id if all(text in theirs or is_stand_in(names.UNITS, text) for text in stated) else ""


def stands_for_nothing(column: Column) -> bool:
    """A measurement that is not interpreted is no proxy of anything."""
    return bool(no_value(column.answer(names.VARIABLE))) and not is_reconstruction(column)


def rival_sources(column: Column) -> list[Column]:
    """Its table's measurements of its own proxy. Without any, the source is not there to be asked for."""
    proxy = term_of(names.PROXY, column.get(names.PROXY))
    near = (each for each in source_candidates(column) if each.table is column.table) if proxy else ()
    return [c for c in near if proxy in (term_of(names.PROXY, c.get(names.PROXY)), profile_of(c).name)]


def every_field(column: Column) -> list[Address]:
    """The column's chain, answered or not."""
    items = [item for item in range(len(column.interpretations)) if is_stated(column, item)] or [0]
    own = [
        Address(column.id, field) for field in names.ASKED_FIELDS if field not in names.INTERPRETATION_FIELDS
    ]
    return own + [Address(column.id, field, item) for item in items for field in names.INTERPRETATION_FIELDS]


def _leaves_time_unclear(column: Column, field: str, text: str) -> bool:
    """Standard terms can still give an axis no epoch, or a name that its units deny."""
    if field == names.UNITS:
        return text == "year" and column_role(column) == "time"
    is_axis = field == names.NAME and text in ("age", "year")
    return is_axis and not units_suit(text, term_of(names.UNITS, column.get(names.UNITS)))
