"""What makes a name unsafe to write, however sure its meaning is. R finds columns by their names."""

from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from paleoannot.columns.profile import profile_of, table_profile
from paleoannot.columns.renaming import is_plain_spelling, link_conflict, positions_named
from paleoannot.lipd import Column, Dataset
from paleoannot.names import AXIS_NAMES
from paleoannot.vocabulary.chronology import chronology_name, chronology_names

# The columns that geoChronR looks for in a chronology.
_DATES = ("labID", "age14C", "age14CUnc", "age", "ageUnc", "depth")
_ALIKE = (("age14C", "age", "year"), ("age14CUnc", "ageUnc"))


class Blocker(NamedTuple):
    name: Literal["second axis", "which axis", "drops axis", "takes name", "hides date", "moves link"]
    words: str  # A sentence for a person.
    rivals: tuple[str, ...] = ()  # The ids of the columns that claim the name, this one included.


def blocker(column: Column, name: str) -> Blocker | None:
    """Why a person must decide before the column takes this name. Columns may share any other name."""
    if not name or name == column.name:
        return None
    found = _shared_axis(column, name) or _taken(column, name) or _lost(column, name)
    if not found and (reason := link_conflict(column, name)):
        return Blocker("moves link", f"{reason[0].upper()}{reason[1:]}.")
    return found


def _shared_axis(column: Column, name: str) -> Blocker | None:
    if name not in (_DATES if column.is_chron else ()) and name not in AXIS_NAMES:
        return None
    if holders := positions_named(column.table, name):
        words = f"Column {holders[0]} is already the {name}, and a table can have only one."
        return Blocker("second axis", words, (*holders, column.id))
    profiles = zip(column.table.columns, table_profile(column.table).columns, strict=True)
    rivals = [
        other
        for other, read in profiles
        if other is column or (read.name == name and not read.entry.name and not read.is_empty)
    ]
    plain = [other for other in rivals if is_plain_spelling(profile_of(other).header.subject, name)]
    if len(rivals) == 1 or plain == [column]:
        return None
    other = next(each for each in (*plain, *rivals) if each is not column)
    words = f"Column {other.id} ({other.name}) could also be the {name}, and a table can have only one."
    return Blocker("which axis", words, tuple(each.id for each in rivals))


def _taken(column: Column, name: str) -> Blocker | None:
    """R gives a name to the first column that has it, and numbers the others."""
    holders = [column.dataset.by_position[each] for each in positions_named(column.table, name)]
    if holders and holders[0].position > column.position and _had(holders[0], name):
        words = f"R would find this column as {name}, in place of column {holders[0].id}."
        return Blocker("takes name", words, (column.id, holders[0].id))
    return None


_as_read: WeakKeyDictionary[Dataset, set[tuple[str, str]]] = WeakKeyDictionary()


def _had(column: Column, name: str) -> bool:
    """Whether it had the name when the file was opened, so that a script may rely on it."""
    dataset = column.dataset
    if not dataset.revision or column.header == name:
        return True
    if dataset not in _as_read:
        _as_read[dataset] = {(each.id, each.name) for each in Dataset(dataset.archive).columns}
    return (column.id, name) in _as_read[dataset]


def _lost(column: Column, name: str) -> Blocker | None:
    old = column.name
    if column.is_chron and (old in _DATES or chronology_name(old) in _DATES):
        is_date = name in chronology_names() or name in AXIS_NAMES
        is_swap = any({old, name} <= {*alike} for alike in _ALIKE)
        if is_date and (old not in _DATES or is_swap or name == profile_of(column).name):
            return None
        return Blocker("hides date", f"geoChronR finds dates by name, and would no longer find {old}.")
    is_only = len(positions_named(column.table, old)) == 1
    if old in AXIS_NAMES and is_only and {old, name} != {"age", "year"}:
        return Blocker("drops axis", f"The table would have no column named {old}, which R scripts expect.")
    return None
