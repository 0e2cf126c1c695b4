"""One file in Python: making it, and editing it until it is saved."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakSet

from paleoannot import names
from paleoannot.api.classifying import classify
from paleoannot.editing.backups import save_from_python
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.edits import Edit, RefusedEditError, refusal
from paleoannot.editing.setting import citation_edits, edits_to_set
from paleoannot.editing.tables import adding, ids_to_remove, removal
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset, read
from paleoannot.lipd.changelog import Change
from paleoannot.locations import user_path
from paleoannot.schema.address import Address
from paleoannot.schema.values import Value

if TYPE_CHECKING:
    from paleoannot.field_of_study.classifier import Classification
    from paleoannot.importing.source import Remark
    from paleoannot.questions.unattended import Unattended


class Option(NamedTuple):
    term: str
    sure: bool  # Only a first option can be.
    probability: float | None  # None for what the file holds, or the curator taught.


class LipdFile:
    """A LiPD file and its unsaved edits. A column is given by its position, TSid or `Column`."""

    def __init__(self, path: Path | str) -> None:
        self._draft = Draft(read(user_path(path)))
        # As it was before each save, for as long as the caller holds its columns.
        self._earlier: WeakSet[Dataset] = WeakSet()

    def __repr__(self) -> str:
        return f"<LipdFile {self.dataset.path}, {len(self.changes())} unsaved changes>"

    @property
    def dataset(self) -> Dataset:
        return self._draft.dataset

    @property
    def columns(self) -> list[Column]:
        return self.dataset.columns

    def get(self, field: str, column: Column | str | None = None, interpretation: int = 0) -> str:
        """A field's text, with the edits so far. Empty if it is not set."""
        target, address = self._place(field, column, interpretation)
        return target.get(address.field, address.item)

    def suggest(
        self, field: str, column: Column | str | None = None, interpretation: int = 0, limit: int = 5
    ) -> list[Option]:
        """Ranked options for a field, given what the file and the edits so far say."""
        target, address = self._place(field, column, interpretation)
        if not address.definition.ranked:
            raise ValueError(f"{field} is not ranked")
        from paleoannot.questions.decide import decide

        verdict = decide(target, address.field, address.item, limit=limit)
        return [
            Option(
                each.term, verdict.sure and not place, each.probability if each.origin == "model" else None
            )
            for place, each in enumerate(verdict.options)
        ]

    def standardize(self, sure: bool = False) -> list[Change]:
        """Make the respellings and, with `sure`, take the sure answers. Gives all unsaved changes."""
        from paleoannot.questions.standardize import standardize

        standardize(self._draft, self._asking().take_sure().get(self.dataset.path, ()) if sure else ())
        return self.changes()

    def todo(self, standard: str = "") -> list[dict[str, Any]]:
        """The open questions, as `todo --json` gives them."""
        return [each.to_json() for each in self._asking().todo(standard)]

    def edit(
        self, field: str, value: Any, column: Column | str | None = None, interpretation: int = 0
    ) -> None:
        """Set a field; empty text clears it. Raises PaleoannotError if that would harm the file."""
        target, address = self._place(field, column, interpretation)
        if field == names.SOURCE and isinstance(value, Column):
            value = self._own(value).id
        self._apply(edits_to_set(target, address, _as_value(self.dataset.path, field, value)))

    def add_publication(self, citation: Path | str) -> None:
        """From BibTeX or RIS, or a file of either. A paper that is already listed is filled in."""
        self._apply(citation_edits(self.dataset, citation))

    def add_table(self, source: Any, chronology: bool = False, **reading: Any) -> None:
        """The tables of a file, a data frame, or an age model's run."""
        from paleoannot.importing.new_file import NewFile, ReadTable
        from paleoannot.importing.unattended import Options, open_source

        opened = open_source(_sources(source)[0], Options(chronology=chronology, **reading))
        if not (tables := [ReadTable(opened, table) for table in opened.kept]):
            raise PaleoannotError(f"{opened.path}: no table of numbers was found")
        self._apply([adding(NewFile(tables).tables_for(self.dataset))])
        _warn((opened.path, remark) for table in tables for remark in table.remarks)

    def update(self, sources: Any, force: bool = False, **reading: Any) -> list[str]:
        """Take what differs in a revised source, and say what that was. An open question is an error."""
        from paleoannot.importing.unattended import Options
        from paleoannot.importing.updating import update_from

        plan = update_from(self.dataset, _sources(sources), Options(**reading), force)
        if plan.questions:
            asked = "; ".join(f"{each} ({_how_to_answer(each)})" for each in plan.questions)
            raise PaleoannotError(f"{self.dataset.path}: not updated: {asked}")
        self._apply(plan.edits)
        return plan.notes

    def remove(self, table: str | None = None, column: Column | str | None = None) -> list[str]:
        """Take out a table, an age model or a column, and say what linked to it."""
        columns = [] if column is None else [self._own(column).id]
        if not (ids := ids_to_remove(self.dataset, [] if table is None else [table], columns)):
            raise refusal(self.dataset, "give a table or a column to remove")
        removals = [removal(self.dataset, id) for id in ids]
        self._apply(each.edit for each in removals)
        return [link for each in removals for link in each.links]

    def changes(self) -> list[Change]:
        return self._draft.changes()

    def save(self, path: Path | str | None = None, force: bool = False) -> Saved:
        """Save in place, to a file or into a folder, and carry on with the saved file."""
        target = user_path(path) if path else None
        if target and (str(path).endswith(("/", os.sep)) or os.path.isdir(target)):  # noqa: PTH112
            target /= self.dataset.path.name
        saved = save_from_python(self._draft, target, force)
        if saved.path == self.dataset.path and saved.edits:
            from paleoannot.questions.recording import amend_logs

            amend_logs(saved.path, saved.name, saved.edits)
        self._earlier.add(self.dataset)
        self._draft = Draft(read(saved.path))
        return saved

    def classify(self, use: str = "assistant") -> Classification:
        from paleoannot.field_of_study.payload import dataset_payload

        return classify(dataset_payload(self.dataset), use)

    def _asking(self) -> Unattended:
        from paleoannot.questions.survey import survey
        from paleoannot.questions.unattended import Unattended

        path = self.dataset.path
        return Unattended([path], [(path, survey(self.dataset))], pending={path: self._draft.edits})

    def _apply(self, edits: Iterable[Edit]) -> None:
        """All of them, or none."""
        before = [*self._draft.edits]
        try:
            for edit in edits:
                self._draft.apply(edit)
        except RefusedEditError:
            self._draft.reset(before)
            raise

    def _place(self, field: str, column: Column | str | None, item: int) -> tuple[Dataset | Column, Address]:
        found = None if column is None else self._own(column)
        try:
            address = Address.parse(str(field), found.id if found else "", item)
        except PaleoannotError as error:
            raise refusal(self.dataset, error) from None
        return found or self.dataset, address

    def _own(self, column: Column | str) -> Column:
        if not isinstance(column, Column):
            return self.dataset.column(str(column))
        if column.dataset is not self.dataset and column.dataset not in self._earlier:
            raise refusal(
                self.dataset, f"column {column.id} ({column.name}) belongs to {column.dataset.path}"
            )
        return self.dataset.column(column.id)


def new(
    sources: Any,
    path: Path | str,
    fields: Mapping[str, Any] | None = None,
    force: bool = False,
    **reading: Any,
) -> LipdFile:
    """Write a LiPD file from a spreadsheet, an archive's file or a data frame, or a list of them."""
    from paleoannot.importing.unattended import Options, new_from_python

    target = user_path(path)
    values = {name: _as_value(target, name, value) for name, value in (fields or {}).items()}
    written = new_from_python(_sources(sources), target, Options(values, **reading), force)
    _warn(written.remarks)
    if written.missing:
        warnings.warn(f"{written.path}: still missing: {', '.join(written.missing)}", stacklevel=3)
    return LipdFile(written.path)


def _sources(given: Any) -> list[Any]:
    each = given if isinstance(given, (list, tuple)) else [given]
    return [user_path(source) if isinstance(source, (str, Path)) else source for source in each]


def _how_to_answer(remark: Remark) -> str:
    values = " or ".join(repr(value) for value, _ in remark.choices) or "VALUE"
    return (
        f"give answers={{{remark.question!r}: {values}}}" if remark.question else "give force=True to go on"
    )


def _warn(remarks: Iterable[tuple[Path, Remark]]) -> None:
    for path, remark in remarks:
        if remark.kind != "note":
            warnings.warn(
                f"{path}: {remark}" + f"; {_how_to_answer(remark)}" * bool(remark.question), stacklevel=3
            )


def _as_value(path: Path, field: str, given: Any) -> Value | Path:
    """A gap in a data frame must not clear a field unasked, so None and NaN are refused."""
    value = given.item() if getattr(given, "ndim", None) == 0 else given  # One of numpy's numbers.
    if isinstance(value, (list, tuple)) and all(isinstance(each, str) for each in value):
        return tuple(value)
    if isinstance(value, (str, int, float, Path)) and value == value:
        return value
    raise RefusedEditError(
        str(path), f'{field} cannot be {given!r}; give text or a number, or "" to clear it'
    )
