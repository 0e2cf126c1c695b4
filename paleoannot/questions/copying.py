"""Giving one column's answers to others, in its file or in any."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.columns.quantities import term_of
from paleoannot.columns.remarks import comparable, remarks_of
from paleoannot.columns.respelling import safe_respelling
from paleoannot.columns.roles import applicable_fields, column_role, is_stated
from paleoannot.columns.sources import source_candidates
from paleoannot.columns.value_kinds import NO_VALUES, Values, values_of
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError, make_edit, standard_text
from paleoannot.lipd import Column, read
from paleoannot.schema.address import Address

_SIZE_FACTOR = 10


class Answer(NamedTuple):
    field: str
    item: int
    value: str
    replaced: str  # What the author had written there.
    remarks: str  # What the file says of the column that bears on this field.


class Example(NamedTuple):
    """The column to copy from, as plain values that can be sent to a worker."""

    path: Path
    column: str
    header: str
    is_chron: bool
    archive: str
    values: Values
    answers: list[Answer]


class Copy(NamedTuple):
    """What copying would do to one column."""

    path: Path
    column: str
    label: str
    range: str
    edits: list[Edit]
    kept: list[str]  # What is left as it is, and why.
    doubts: list[str]  # Why a person should look before these edits are made.


def example_of(column: Column) -> Example:
    places = [(field, 0) for field in names.ASKED_FIELDS if field not in names.INTERPRETATION_FIELDS]
    stated = [n for n in range(len(column.interpretations)) if is_stated(column, n)]
    places += [(field, n) for n in stated or [0] for field in names.INTERPRETATION_FIELDS]
    answers = [
        Answer(field, n, value, column.get(f"{field}Original", n), remarks_of(column, field))
        for field, n in places
        if (value := _answer(column, field, n))
    ]
    place = column.dataset.path, column.id
    return Example(*place, column.header, column.is_chron, _archive(column), _values(column), answers)


def copies_in(
    path: Path, pending: Sequence[Edit], example: Example, columns: Container[str] | None = None
) -> list[Copy]:
    """To these columns, or to those with its header. The edits are tried in turn, so each is sure to fit."""
    draft, copies = Draft(read(path), pending), []
    for column in draft.dataset.columns:
        is_wanted = _is_like(column, example) if columns is None else column.id in columns
        if is_wanted and (path, column.id) != (example.path, example.column):
            units, made, doubts = column.get(names.UNITS), len(draft.edits), list[str]()
            label = column.name + (f" [{units}]" if units else "")
            misfit = _misfit(column, example) if columns is None else ""
            kept = [misfit] if misfit else list(_copy(example, column, draft, doubts))
            edits, doubts = draft.edits[made:], list(dict.fromkeys(doubts))
            copies.append(Copy(path, column.id, label, _values(column).range, edits, kept, doubts))
    return copies


def _answer(column: Column, field: str, item: int) -> str:
    """A source goes by its name, which can stand for another column in another table."""
    return column.source.name if field == names.SOURCE and column.source else column.answer(field, item)


def _is_like(column: Column, example: Example) -> bool:
    ours, theirs = column.header, example.header
    # Si is not SI.
    same_header = ours == theirs or (len(ours) > 2 and ours.casefold() == theirs.casefold())
    same_place = (column.is_chron, _archive(column)) == (example.is_chron, example.archive)
    return bool(ours) and same_header and same_place


def _misfit(column: Column, example: Example) -> str:
    ours, theirs = _values(column), example.values
    if NO_VALUES in (ours.kind, theirs.kind):
        return ""
    if ours.kind != theirs.kind and column_role(column) == "time":
        return f"left out: it holds {ours.kind}"
    is_same_size = theirs.size / _SIZE_FACTOR <= ours.size <= theirs.size * _SIZE_FACTOR
    return "" if is_same_size else "left out: its values do not fit"


def _copy(example: Example, column: Column, draft: Draft, doubts: list[str]) -> Iterator[str]:
    """Fills empty fields and respells the same value. Yields what it leaves, and why."""
    disagreeing: set[int] = set()
    for field, item, value, replaced, remarks in example.answers:
        held = _answer(column, field, item)
        # The details of another variable are not this one's.
        if held == value or (field in names.INTERPRETATION_FIELDS and item in disagreeing):
            continue
        if not (held or _can_take(column, field, value)):
            continue
        if held and held != replaced and standard_text(field, held) != value:
            disagreeing.update([item] * (field == names.VARIABLE))
            if standard_text(field, held) != standard_text(field, value):
                yield f"keeps its {Address(column.id, field, item).label} {held}"
            continue
        match = safe_respelling(column, field, item)
        is_respelling, theirs = match is not None and match.term == value, remarks_of(column, field)
        blocked = blocker(column, value) if field == names.NAME else None
        try:
            draft.apply(
                make_edit(column, field, value, item, kind="respelling" if is_respelling else "choice")
            )
        except RefusedEditError as error:
            disagreeing.add(item)
            yield error.reason
            continue
        doubts += [blocked.words] if blocked else []
        if not is_respelling and comparable(theirs) != comparable(remarks):
            doubts.append(
                f"The file says of it: {theirs}" if theirs else f"The file does not say of it: {remarks}"
            )


def _can_take(column: Column, field: str, value: str) -> bool:
    if field == names.SOURCE:
        sources = (each for each in source_candidates(column) if each.table is column.table)
        return sum(source.name == value for source in sources) == 1
    return (names.VARIABLE if field == names.SCOPE else field) in applicable_fields(column)


def _archive(column: Column) -> str:
    return standard_text(names.ARCHIVE, column.dataset.get(names.ARCHIVE))


def _values(column: Column) -> Values:
    return values_of(column, column_role(column), term_of(names.NAME, column.name))
