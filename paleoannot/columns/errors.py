"""Which column is the error or bound of which."""

import math

from paleoannot.columns.doubts import Setting
from paleoannot.columns.reading import ColumnProfile
from paleoannot.vocabulary.chronology import chronology_names
from paleoannot.vocabulary.spelling import letters, words

_REACH = 24  # Columns, so that the cost does not grow with the square of the table's width.
_FARTHEST_UNNAMED = 4
_PARTS = ("taxon", "material", "treatment", "season", "method", "place", "unread")
_NEVER_UNNAMED = ("latitude", "longitude")


def link_errors(columns: list[ColumnProfile], setting: Setting) -> None:
    for column in columns:
        if _is_extreme(column, columns):
            owner = _owner(column, _near(column, columns, plain=True), setting)
            if owner and _brackets(column, owner):
                column.role, column.name_basis, column.claim = "error", "table", ""
                column.name = f"uncertainty{column.header.side}"
    errors = [column for column in columns if column.role == "error"]
    spelled = (
        {letters(each.header.subject): each for each in columns if each.role != "error"} if errors else {}
    )
    for column in errors:
        if owner := _owner(column, _near(column, columns), setting) or _far(column, spelled):
            column.error_of, column.quantity = owner.place, owner.quantity or column.quantity
            dated = chronology_names().get(owner.name) if setting.is_chron else None
            if dated and dated.error and column.header.is_one_sigma and column.name != dated.error:
                column.name, column.name_basis, column.facts = dated.error, "table", {}


def _is_extreme(column: ColumnProfile, columns: list[ColumnProfile]) -> bool:
    """As `SSTmax` is, and `SunFracMin` after `SunFrac`."""
    header = column.header
    if not header.side or column.role != "quantity" or column.entry.name:
        return False
    stems = (letters(each.header.subject) for each in columns[max(0, column.place - 2) : column.place])
    return not header.unread or any(stem and letters(header.subject).startswith(stem) for stem in stems)


def _brackets(column: ColumnProfile, owner: ColumnProfile) -> bool:
    """Whether `SSTmax` is a bound of the SST beside it, and so no quantity in its own right."""
    is_same = column.quantity == owner.quantity and column.header.season == owner.header.season
    gap = column.shape.median - owner.shape.median
    return (is_same or not column.quantity) and (gap >= 0 if column.header.side == "High" else gap <= 0)


def _near(error: ColumnProfile, columns: list[ColumnProfile], plain: bool = False) -> list[ColumnProfile]:
    """The columns that can have errors. A plain one is no extreme either."""
    return [
        other
        for other in columns[max(0, error.place - _REACH) : error.place + _REACH]
        if other.role != "error" and other.has_units and other.quantity not in ("sampleCount", "count")
        if other is not error and not (other.header.side and (plain or error.header.side))
    ]


def _far(error: ColumnProfile, spelled: dict[str, ColumnProfile]) -> ColumnProfile | None:
    """Some tables put all their errors at the end."""
    stem, _, _ = error.header.subject.replace("_", " ").rpartition(" ")
    owner = spelled.get(letters(stem)) if stem else None
    return owner if owner and owner.has_units else None


def _owner(error: ColumnProfile, others: list[ColumnProfile], setting: Setting) -> ColumnProfile | None:
    """The column that the header names, or else the one that it follows."""
    before = [other for other in others if other.place < error.place]
    previous = before[-1] if before else None
    is_unsure = not error.quantity or error.header.fit == "part"
    named = [other for other in others if _is_like(error, other) or (is_unsure and _spells(error, other))]
    if named:
        return max(named, key=lambda other: _claim(error, other, other is previous))
    if (
        not previous
        or error.place - previous.place > _FARTHEST_UNNAMED
        or previous.quantity in _NEVER_UNNAMED
    ):
        return None
    if error.quantity:
        return previous if error.header.fit == "part" and error.place - previous.place == 1 else None
    # In a table of dates, the error that follows a depth is the age's.
    dates = [other for other in others if other.role == "time"]
    if setting.is_chron and previous.role == "depth" and dates:
        return min(dates, key=lambda date: abs(date.place - error.place))
    # `cal_lower` is no bound of a radiocarbon age.
    if previous.quantity == "age14C" and "calibrated" in error.header.treatment.split():
        return None
    # Columns are often sorted by name, so that an error may follow an axis by chance.
    measured = [other for other in others if other.role == "quantity"]
    is_dating = previous.quantity in ("age", "age14C") and error.shape.median * 2000 > previous.shape.high
    if previous.role in ("time", "depth") and measured and not (setting.is_chron or is_dating):
        return measured[0] if len(measured) == 1 else None
    return previous


def _is_like(error: ColumnProfile, other: ColumnProfile) -> bool:
    """A plain `age error` may be that of a radiocarbon age or of a year."""
    is_calendar = error.header.side or not {"calibrated", "corrected"}.isdisjoint(
        error.header.treatment.split()
    )
    is_any_age = error.quantity == "age" and not (is_calendar and other.quantity == "age14C")
    is_same = error.quantity in (other.quantity, other.header.quantity)
    return bool(error.quantity) and (is_same or (is_any_age and other.role == "time"))


def _spells(error: ColumnProfile, other: ColumnProfile) -> bool:
    own, theirs = error.header.subject, other.header.subject
    spelled, stem = letters(own), letters(theirs)
    is_part = spelled.startswith(stem) or spelled.endswith(stem) or {*words(theirs)} <= {*words(own)}
    return len(stem) > 1 and (
        spelled.startswith(stem) if error.header.fit == "part" and error.quantity else is_part
    )


def _claim(error: ColumnProfile, other: ColumnProfile, is_previous: bool) -> tuple[float, bool, int]:
    own, theirs = error.header, other.header
    agreement = sum(1 if getattr(own, p) == getattr(theirs, p) else -2 for p in _PARTS if getattr(own, p))
    distance = error.place - other.place
    return (
        agreement + is_previous + _spells(error, other) + _closeness(error, other),
        distance > 0,
        -abs(distance),
    )


def _closeness(bound: ColumnProfile, other: ColumnProfile) -> float:
    """Up to 2, for a bound whose values run beside the other's."""
    own, theirs = bound.shape, other.shape
    if not bound.header.side or theirs.high <= theirs.low:
        return 0
    misfit = (abs(own.low - theirs.low) + abs(own.high - theirs.high)) / (theirs.high - theirs.low)
    return 2 * math.exp(-8 * misfit)
