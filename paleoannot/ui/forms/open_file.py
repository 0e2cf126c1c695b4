"""The form of an open file: a column's fields, then its data set's. Each field is a step of undo."""

from collections.abc import Callable, Sequence
from pathlib import Path

from paleoannot import names
from paleoannot.checks.standards.needs import options_for
from paleoannot.columns.blockers import blocker
from paleoannot.editing.edits import Edit, current_value, is_standard, make_edit
from paleoannot.editing.setting import citation_edits, edits_to_set
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.places import items_of
from paleoannot.schema.address import Address
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, LISTS
from paleoannot.ui.content import WARNING
from paleoannot.ui.forms.form import Form, Section, sections_of


class FileForm(Form):
    introduction = (
        "A field is changed when you leave it, and nothing is written until you save. Empty a field to clear "
        'it, or type "none applies" or "not known" to say why it is empty.\n\n'
        "The right arrow takes the faint completion, which comes from the standard terms or the open files. "
        "BibTeX or RIS that is pasted anywhere in the form fills a publication."
    )

    def __init__(self, path: Path, start: Address, used: Callable[[Address], Sequence[str]]) -> None:
        """`used` gives what the open files say in a field."""
        self.path, self._column, self._used = path, start.column, used
        self._warned: tuple[Address, str] | None = None  # A rename whose consequence has been shown.
        super().__init__("", start)
        column = self.dataset.by_position.get(start.column)
        self.heading = (
            f"{column.name}, column {column.id} of {self.dataset.name}" if column else self.dataset.name
        )

    @property
    def dataset(self) -> Dataset:
        return self.main.workspace.draft(self.path).dataset

    def _target(self, address: Address) -> Dataset | Column:
        return self.dataset.by_position.get(address.column, self.dataset)

    def list_sections(self) -> list[Section]:
        column = self.dataset.by_position.get(self._column)
        owners = [(owner, column.id, column.raw) for owner in COLUMN_OWNERS] if column else []
        owners += [(owner, "", self.dataset.metadata) for owner in DATASET_OWNERS]
        return [
            section
            for owner, id, top in owners
            for section in sections_of(owner, id, len(items_of(top, owner)) if owner in LISTS else 0)
        ]

    def value(self, address: Address) -> str:
        return current_value(self._target(address), address.field, address.item)

    def known(self, address: Address) -> Sequence[str]:
        if address.field == names.SOURCE:
            return [column.name for column in self.dataset.paleo_columns]
        if address.definition.type == "past" or address.field == "destination":
            return options_for(self.dataset, address)
        return super().known(address) or ([] if address.definition.unique else self._used(address))

    def set_value(self, address: Address, text: str) -> None:
        if address.is_whole_item:
            return self.cite(text) if text.strip() else None
        target = self._target(address)
        # The box holds the whole list of compilations, where `set` would only add to it.
        is_list = address.field == "inCompilation"
        edits = [make_edit(target, address.field, text)] if is_list else edits_to_set(target, address, text)
        is_rename = address.field == names.NAME and self._warned != (address, text)
        if is_rename and isinstance(target, Column) and (found := blocker(target, edits[0].text)):
            self._warned = address, text
            raise PaleoannotError(f"{found.words} To rename it all the same, press enter again")
        self._do(f"{address.label}: {text or 'cleared'}", edits)
        if text and not is_standard(address.field, self.value(address), address.column.startswith("c")):
            self.say(f"“{text}” is not a standard term.", WARNING)
        return None

    def cite(self, text: str) -> None:
        item = self.section.item
        edits = citation_edits(self.dataset, text, near=item.item if item and item.field == "pub" else None)
        self._do("publication: filled from a reference", edits)
        self.go_to(Address("", "pub", edits[0].address.item))
        self.box = None

    def can(self, action: str) -> bool:
        if action in ("remove", "move_earlier", "move_later"):
            return bool(self.section.item) and not self.section.is_new
        return True

    def do_remove(self) -> None:
        self._change_item("", "removed", 0)
        self.say(f"Removed. {self.key_for('undo')} brings it back.")

    def do_move_earlier(self) -> None:
        if self.section.item and self.section.item.item:
            self._change_item(self.section.item.item - 1, "moved", -1)

    def do_move_later(self) -> None:
        if self.section.item and not self.sections.items[self.sections.cursor + 1].is_new:
            self._change_item(self.section.item.item + 1, "moved", 1)

    def do_undo(self) -> None:
        self._retrace("Undid", self.main.workspace.undo())

    def do_redo(self) -> None:
        self._retrace("Redid", self.main.workspace.redo())

    async def do_save(self) -> None:
        if self.commit():
            await self.do_close(self.main.review)

    def _change_item(self, value: int | str, verb: str, step: int) -> None:
        if item := self.section.item:
            self._do(f"{item.label}: {verb}", [make_edit(self._target(item), item.field, value, item.item)])
            self.show(self.sections.cursor + step, 0, False)

    def _retrace(self, verb: str, step: Step | None) -> None:
        self.show(self.sections.cursor, self.fields.cursor, False)
        self.say(f"{verb} {step.label}" if step else "There is nothing more.")

    def _do(self, label: str, edits: list[Edit]) -> None:
        self.main.workspace.do(Step(label, {self.path: edits}))
        self.sections.show(self.list_sections())
