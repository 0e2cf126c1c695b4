"""Comparing a sheet's rows with their file, and with what the file held when they were exported."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from paleoannot import names
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import (
    Edit,
    RefusedEditError,
    is_standard,
    make_edit,
    membership_edit,
    refusal,
    standard_form,
)
from paleoannot.editing.outputs import starting_point
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import save_marks
from paleoannot.lipd.compilations import split_names
from paleoannot.schema.fields import Field
from paleoannot.schema.values import no_value, parse_value
from paleoannot.sheets import headings
from paleoannot.sheets.cell_text import BLANKS, comparable, lost_in_encoding, shortened, unguarded, unpadded
from paleoannot.sheets.cells import quoted, says_the_same, typed_value
from paleoannot.sheets.export import is_member, range_text
from paleoannot.sheets.headings import Slot, exported_as, scopes_of
from paleoannot.sheets.history import History
from paleoannot.sheets.reading import DESCRIPTION, Layout, Row
from paleoannot.sheets.stamps import Stamp, anchor_of

_DESCRIPTION_IN_VERSION_1 = 300

# A field of the data set or of a column. An interpretation that is yet to be added keeps its scope.
Place = tuple[Dataset | Column, Slot]


@dataclass
class Plan:
    edits: list[Edit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Each begins with its row.
    moved_on: list[str] = field(default_factory=list)  # Cells that changed in the file and not in the sheet.
    non_standard: list[tuple[str, str]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # Headings over edits that are not read.


def plan_file(
    path: Path, rows: Sequence[Row], layout: Layout, compilation: str, target: Path, force: bool
) -> Plan:
    merge = _Merge(starting_point(path, target, force), layout, compilation)
    for row in rows:
        merge.take(row)
    return merge.finish()


class _Merge:
    def __init__(self, dataset: Dataset, layout: Layout, compilation: str) -> None:
        self.dataset, self.layout, self.plan = dataset, layout, Plan()
        self._compilation = compilation
        self._since_parting: dict[int, History] = {}
        self._members: dict[Column, bool] = {}
        self._wishes: dict[Place, dict[str, tuple[Row, str]]] = defaultdict(dict)
        self._terms = {slot for slot in layout.slots if slot.definition.vocabulary}
        self._of_file: dict[Slot, str] = {}

    @cached_property
    def _history(self) -> History:
        return History(self.dataset)

    @cached_property
    def _saves(self) -> list[str]:
        return save_marks(self.dataset.metadata)

    def _is_theirs_newer(self, cell: str, target: Dataset | Column, place: Slot, stamp: Stamp) -> bool:
        """Whether the row is from a colleague's copy, and only that copy has changed this field."""
        if (saves := stamp.saves_since_parting(self._saves)) is None or not cell or cell.endswith("…"):
            return False
        if saves not in self._since_parting:
            self._since_parting[saves] = History(self.dataset, saves)
        own, where = self._since_parting[saves], (target, place.definition, place.item)
        if place.scope or not own.has_changed(*where):
            return True
        if own.has_replaced(*where, cell):
            return False
        if self.layout.is_trusted:
            return True
        present = target.answer(place.field, place.item)
        raise PaleoannotError(
            f"both copies of the file changed it: this one says {quoted(present)},"
            f" the sheet {quoted(cell)}; --trust-sheet takes the sheet's"
        )

    def take(self, row: Row) -> None:
        stamp = Stamp.parse(row.stamp) if row.stamp else None
        try:
            column = self._column_of(row, stamp)
        except PaleoannotError as error:
            self.plan.problems.append(f"{row.label}: {error}")
            return
        if column is None:
            return
        scopes = scopes_of(column)
        for slot, heading in self.layout.slots.items():
            # Most cells were empty and still are. Terms are looked at, to say where the file is newer.
            if slot not in row.cells and not (stamp and (slot in self._terms or stamp.under(slot.heading))):
                continue
            try:
                place = self._placed(slot, row, column, scopes)
                wish = self._wish(row.cells.get(slot, ""), slot, place, column, scopes, stamp)
            except PaleoannotError as error:
                self._refuse(row, heading, error)
                continue
            if wish is not None:
                self._wishes[column if slot.on_column else self.dataset, place].setdefault(
                    wish, (row, heading)
                )
        self._take_membership(row, column, stamp)
        self._note_unread(row, column)

    def finish(self) -> Plan:
        wanted = {
            place: values for place, values in self._wishes.items() if self._is_one_change(place, values)
        }
        draft = Draft(self.dataset)
        added: dict[tuple[Column, str, int], int] = {}
        for (target, slot), values in sorted(wanted.items(), key=lambda each: _turn(*each[0], *each[1])):
            [(value, (row, heading))] = values.items()
            try:
                if slot.scope and isinstance(target, Column):
                    _add_to_new_interpretation(draft, target, slot, value, added)
                elif (edit := make_edit(target, slot.field, value, slot.item)).text != edit.was:
                    draft.apply(edit)
            except RefusedEditError as error:
                self._refuse(row, heading, error)
        for column, joins in self._members.items():
            draft.apply(membership_edit(column, self._compilation, joins))
        self.plan.edits = draft.edits
        self.plan.non_standard = [
            (e.field, e.text)
            for e in draft.edits
            if e.text and not is_standard(e.field, e.text, e.column[:1] == "c")
        ]
        return self.plan

    def _take_membership(self, row: Row, column: Column, stamp: Stamp | None) -> None:
        cell = unguarded(row.membership)
        if cell in BLANKS or (stamp and stamp.held(headings.MEMBERSHIP, cell)):
            return
        if not self._compilation:
            self.plan.unread.append(f"{headings.MEMBERSHIP} (name the compilation with --compilation)")
            return
        try:
            joins = parse_value(Field("column", "", headings.MEMBERSHIP, type="boolean"), cell)
        except ValueError as error:
            self.plan.problems.append(f"{row.label}: {error}")
            return
        if isinstance(joins, bool) and joins != is_member(column, self._compilation):
            self._members[column] = joins

    def _refuse(self, row: Row, heading: str, error: PaleoannotError) -> None:
        reason = error.reason if isinstance(error, RefusedEditError) else error
        self.plan.problems.append(f"{row.label}: {heading}: {reason}")

    def _is_one_change(self, place: Place, values: dict[str, tuple[Row, str]]) -> bool:
        (value, (row, heading)), *rivals = values.items()
        if rivals:
            other, (rival, _) = rivals[0]
            self.plan.problems.append(
                f"{row.label}: {heading}: it says {quoted(value)}, and row {rival.number} {quoted(other)}"
            )
        target, slot = place
        return not rivals and bool(slot.scope or value != target.answer(slot.field, slot.item))

    def _column_of(self, row: Row, stamp: Stamp | None) -> Column | None:
        """None if it could be any of several, and there is nothing to change."""

        def has_tsid(column: Column) -> bool:
            is_same = comparable(column.tsid) == comparable(row.tsid)
            return is_same or lost_in_encoding(row.tsid, column.tsid, self.layout.encoding)

        column = self.dataset.by_position.get(row.column)
        new_tsid = unguarded(row.cells.get(Slot(headings.TSID), ""))
        if column and new_tsid == column.tsid != "":  # The sheet has been applied before.
            return column
        if row.tsid and not (column and has_tsid(column)):
            found = [other for other in self.dataset.columns if has_tsid(other)]
            if len(found) > 1:
                if any(self._agrees(row, twin) for twin in found):
                    return None
                raise PaleoannotError(
                    f"columns {', '.join(c.id for c in found)} share that TSid; give the column too"
                )
            if column and not found and stamp and stamp.anchor == anchor_of(column):
                raise PaleoannotError(
                    "unknown row: its TSid was edited; to change a TSid, add a column newTSid"
                )
            column = found[0] if found else None
        if column is None:
            raise PaleoannotError(f"unknown row: {self.dataset.path} has no such column")
        if stamp and stamp.anchor not in (anchor_of(column), anchor_of(column, by_tsid=False)):
            raise PaleoannotError(
                "it was exported from another column: the file has changed, or cells have left their rows"
            )
        return column

    def _agrees(self, row: Row, column: Column) -> bool:
        scopes = scopes_of(column)
        return all(
            cell in BLANKS or says_the_same(cell, slot.read(column, scopes), slot.definition, self.layout)
            for slot, cell in row.cells.items()
        )

    def _placed(self, slot: Slot, row: Row, column: Column, scopes: list[str]) -> Slot:
        """The slot by its place among all interpretations; still by scope if that one is not there yet."""
        if not slot.scope:
            return slot
        if scopes and (item := slot.item_in(scopes)) is not None:
            return slot._replace(item=item, scope="")
        if "" in scopes and row.cells.get(slot, "") not in BLANKS:
            # One with no scope is the one meant if it has that variable. Adding another would double it.
            variable = unguarded(row.cells.get(slot._replace(field=names.VARIABLE), ""))
            for item in (item for item, scope in enumerate(scopes) if not scope):
                if says_the_same(
                    variable, column.get(names.VARIABLE, item), Slot(names.VARIABLE).definition, self.layout
                ):
                    return slot._replace(item=item, scope="")
            if variable in BLANKS:
                instead = slot._replace(item=scopes.index(""), scope="").heading
                raise PaleoannotError(f"the column's interpretation has no scope; use a heading {instead}")
        return slot

    def _wish(
        self, cell: str, slot: Slot, place: Slot, column: Column, scopes: list[str], stamp: Stamp | None
    ) -> str | None:
        """The value that the curator asks for in this cell, if any."""
        definition, present = slot.definition, self._present(place, column, scopes)
        # An export shows names and scopes elsewhere, so its stamp says nothing of these cells.
        is_scope_in_heading = slot.field == names.SCOPE and bool(exported_as(place, scopes).scope)
        own = None if stamp and stamp.version > 1 and (definition.unique or is_scope_in_heading) else stamp
        is_unedited = bool(
            own and any(own.held(slot.heading, f) for f in (cell, unguarded(cell), unpadded(cell)))
        )
        if cell in BLANKS and cell != present and not is_unedited:
            cell, is_unedited = "", bool(own and not own.under(slot.heading))
        if not cell and not (own and present):
            return None  # Without a stamp, a blank may only mean that the cell was never filled.
        if slot.field == names.COMPILATIONS and cell and not (is_unedited or no_value(cell)):
            # LiPDverse's sheets show only one of the two lists, so without a stamp the cell only adds.
            cell = _compilations(unguarded(cell), column.compilations, keeps_others=not own)
        no_change = None if own else present  # Unstamped rows must agree, or a second run would swap values.
        if says_the_same(cell, present, definition, self.layout, is_edited=bool(own) and not is_unedited):
            return no_change
        has_moved_on = bool(stamp and not _is_as_exported(present, slot, exported_as(place, scopes), stamp))
        target = column if slot.on_column else self.dataset
        if stamp and has_moved_on and self._is_theirs_newer(unguarded(cell), target, place, stamp):
            has_moved_on = is_unedited = False
        if is_unedited:
            if has_moved_on:
                self.plan.moved_on.append(f"{column.id} {slot.heading}" if slot.on_column else slot.heading)
            return None
        typed = typed_value(
            cell,
            present,
            definition,
            self.layout,
            bool(own and (own.held(slot.heading, present) or own.held(slot.heading, cell))),
        )
        value = make_edit(target, slot.field, typed, place.item).text  # 27.80 and 27°48'N are one wish.
        if value == present:
            return no_change
        if has_moved_on:
            raise PaleoannotError(
                f"the file has changed since the export: it now says {quoted(present)},"
                f" the sheet {quoted(value)}"
            )
        if stamp or not self._may_be_older(unguarded(cell), present, target, place):
            return value
        if (match := standard_form(slot.field, value)) and match.term == present:
            return no_change  # It has only been standardized since.
        raise PaleoannotError(
            f"{quoted(value)} may be out of date, as the file was changed to {quoted(present)}"
            f" and the row has no {headings.STAMP} cell to tell when; --trust-sheet applies it"
        )

    def _may_be_older(self, cell: str, present: str, target: Dataset | Column, place: Slot) -> bool:
        if self.layout.is_trusted or place.scope or place.definition.unique:
            return False
        where = target, place.definition, place.item
        has_been_set = self.layout.has_lost_its_stamps and self._history.has_written(*where, present)
        return has_been_set or self._history.has_replaced(*where, cell)

    def _present(self, place: Slot, column: Column, scopes: list[str]) -> str:
        if place.on_column:
            return place.read(column, scopes)
        if place not in self._of_file:
            self._of_file[place] = place.read(column, scopes)
        return self._of_file[place]

    def _note_unread(self, row: Row, column: Column) -> None:
        """For rows whose stamps do not cover the cells that are only shown."""
        if not row.unread:
            return
        shown = {
            headings.DATASET: self.dataset.name,
            headings.DATASET_ID: self.dataset.get(headings.DATASET_ID),
        }
        if row.stamp or self.layout.has_lost_its_stamps:
            description = column.get("description")[:_DESCRIPTION_IN_VERSION_1]
            shown |= {headings.HEADER: column.header, DESCRIPTION: description}
            shown |= {headings.RANGE: range_text(column)} if headings.RANGE in row.unread else {}
        for heading, text in shown.items():
            cell = unguarded(row.unread.get(heading, ""))
            is_same = comparable(cell) == comparable(text) or lost_in_encoding(
                cell, text, self.layout.encoding
            )
            if cell not in BLANKS and not is_same and (row.file or heading != headings.DATASET):
                self.plan.unread.append(heading)


def _compilations(cell: str, held: list[str], keeps_others: bool) -> str:
    named = {name.casefold(): name for name in split_names(cell)}
    staying = [name for name in held if named.pop(name.casefold(), None) or keeps_others]
    return "; ".join([*staying, *named.values()])


def _is_as_exported(present: str, slot: Slot, shown_as: Slot, stamp: Stamp) -> bool:
    """Whether the file still holds what it did, or the stamp cannot tell."""
    if slot.definition.unique:
        return not present or stamp.held(slot.field, present)
    if slot.field == names.SCOPE and shown_as.scope and stamp.version > 1:
        return True
    return any(
        stamp.held(s.heading, text) for s in (slot, shown_as) for text in (present, shortened(present))
    )


def _add_to_new_interpretation(
    draft: Draft, column: Column, slot: Slot, value: str, added: dict[tuple[Column, str, int], int]
) -> None:
    scopes = scopes_of(column)
    item = added.get((column, slot.scope, slot.item), len(scopes))
    is_new = item == len(scopes)
    if is_new and slot.field == names.SCOPE:
        return
    if is_new and scopes.count(slot.scope) < slot.item:
        raise refusal(column, f"it has no {slot.scope} interpretation {slot.item} to add one after")
    if (edit := make_edit(column, slot.field, value, item)).text == edit.was:
        return
    draft.apply(edit)
    if is_new and value and not no_value(value):
        added[column, slot.scope, slot.item] = item
        draft.apply(make_edit(column, names.SCOPE, slot.scope, item))


def _turn(target: Dataset | Column, slot: Slot, value: str) -> tuple[object, ...]:
    """An item is added after the one before it, and an emptied one goes from the end.

    Renames come first, as `inferredFrom` may use the new name.
    """
    is_late = slot.field != names.NAME
    is_added_last = bool(slot.scope and isinstance(target, Column) and target.interpretations)
    return not value, is_added_last, slot.item if value else -slot.item, is_late, headings.order_of(slot)
