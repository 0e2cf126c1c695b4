"""The form: its sections down the side, and the fields of one of them beside."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.content import Content

from paleoannot.editing.citations import looks_like_citation
from paleoannot.errors import PaleoannotError
from paleoannot.schema.address import Address
from paleoannot.schema.fields import LISTS, Owner, fields_of
from paleoannot.schema.values import NoValue
from paleoannot.ui.content import (
    ACCENT,
    ERROR,
    GOOD,
    MUTED,
    RULE,
    Lines,
    Part,
    beside,
    fit,
    line,
    padded,
    paragraphs,
    rule,
)
from paleoannot.ui.dialogs import Dialog
from paleoannot.ui.rows import Rows
from paleoannot.ui.screen import Hints
from paleoannot.ui.textbox import Completer, TextBox, paths_starting, starting_among
from paleoannot.vocabulary import load_vocabulary

_TITLES = {
    "dataset": "Data set",
    "geo": "Site",
    "column": "Column",
    "calibration": "Calibration",
    "physicalSample": "Sample",
}
_SIDE_WIDTH, _LABEL_WIDTH, _ABOUT_HEIGHT = 20, 22, 4
_CITING = "Paste a reference, BibTeX or RIS, or type the path of a file that holds it, to fill the fields."


class Section(NamedTuple):
    title: str
    addresses: tuple[Address, ...]
    item: Address | None = None  # The publication, grant or interpretation that it shows.
    is_new: bool = False  # Filling any of its fields adds the item.


def sections_of(owner: Owner, column: str = "", count: int = 0) -> list[Section]:
    """From the declared fields. `count` is how many items of a list there are."""
    fields = fields_of(owner)
    if owner not in LISTS:
        return [
            Section(
                name or _TITLES[owner], tuple(Address(column, f.name) for f in fields if f.section == name)
            )
            for name in dict.fromkeys(field.section for field in fields)
        ]
    sections = []
    for index in range(count + 1):
        item = Address(column, owner, index)
        addresses = (*[item] * (owner == "pub"), *(Address(column, field.name, index) for field in fields))
        title = item.label.capitalize() if index < count else f"New {LISTS[owner]}"
        sections.append(Section(title, addresses, item, index == count))
    return sections


class Form(Dialog):
    """Subclasses say what the sections are, and read and set the fields."""

    most_height = 32

    def __init__(self, heading: str, start: Address) -> None:
        super().__init__(heading)
        self.sections, self.fields = Rows(self.list_sections()), Rows[Address]()
        self._shown = ""  # The text that the box was given, to tell whether the user has changed it.
        self.go_to(start)

    def list_sections(self) -> list[Section]:
        raise NotImplementedError

    def value(self, address: Address) -> str:
        raise NotImplementedError

    def set_value(self, address: Address, text: str) -> None:
        """Raises PaleoannotError if it is refused. A whole publication is set from a citation."""
        raise NotImplementedError

    def label(self, address: Address) -> Part:
        return "from a reference" if address.is_whole_item else address.definition.label

    def about(self, address: Address) -> Sequence[Part]:
        if address.is_whole_item:
            return [_CITING]
        return [line(address.definition.help, (f"  {address.name}", MUTED))]

    def known(self, address: Address) -> Sequence[str]:
        """The texts that the field completes to."""
        is_listed = address.definition.vocabulary
        return sorted(load_vocabulary().terms(address.field), key=len) if is_listed else []

    def completer(self, address: Address) -> Completer:
        if address.is_whole_item:
            return paths_starting
        return starting_among(lambda: [*self.known(address), *NoValue])

    @property
    def section(self) -> Section:
        return self.sections.items[self.sections.cursor]

    @property
    def address(self) -> Address:
        return self.fields.items[self.fields.cursor]

    def go_to(self, address: Address) -> None:
        """Into the field's box; or else to the first section of its column, or of the data set."""
        sections = self.list_sections()
        holding = [n for n, each in enumerate(sections) if address in each.addresses]
        nearest = (n for n, each in enumerate(sections) if each.addresses[0].column == address.column)
        place = holding[0] if holding else next(nearest, 0)
        self.show(place, sections[place].addresses.index(address) if holding else 0, bool(holding))

    def show(self, section: int, row: int, is_typing: bool) -> None:
        self.sections.show(self.list_sections())
        self.sections.go(section)
        self.fields.show(self.section.addresses)
        self.fields.go(row)
        self._shown = "" if self.address.is_whole_item else self.value(self.address)
        self.box = TextBox(self._shown, completer=self.completer(self.address)) if is_typing else None

    def commit(self) -> bool:
        """Set the field to what the box holds. False, with the reason shown, if that is refused."""
        if self.box is None or self.box.text == self._shown:
            return True
        try:
            self.set_value(self.address, self.box.text if self.address.is_whole_item else self.box.value)
        except PaleoannotError as error:
            self.say(f"Not changed: {str(getattr(error, 'reason', error)).rstrip('.')}.", ERROR)
            return False
        self._shown = self.box.text
        return True

    async def take_input(self, event: events.Event) -> None:
        if isinstance(event, events.Paste) and looks_like_citation(event.text):
            if self.address.is_whole_item or self.commit():
                self.cite(event.text)
                self.say("Filled the publication.", GOOD)
        else:
            await super().take_input(event)

    def cite(self, text: str) -> None:
        raise NotImplementedError

    def hints(self) -> Hints:
        if self.box:
            return {"accept": "next field", "previous_tab": "previous", "close": "stop typing"}
        return {"accept": "type here", "next_column": "section", "clear": "", "remove": "", "save": ""}

    def _step(self, step: int) -> None:
        if self.commit():
            section, row = self.sections.cursor, self.fields.cursor + step
            if row not in range(len(self.fields.items)) and section + step in range(len(self.sections.items)):
                section, row = section + step, 0 if step > 0 else 1_000
            self.show(section, row, self.box is not None)

    def _turn(self, step: int) -> None:
        if self.commit():
            self.show(self.sections.cursor + step, 0, self.box is not None)

    def do_up(self) -> None:
        self._step(-1)

    def do_down(self) -> None:
        self._step(1)

    def do_page_up(self) -> None:
        self._turn(-1)

    def do_page_down(self) -> None:
        self._turn(1)

    do_previous_tab, do_next_tab = do_up, do_down
    do_previous_column, do_next_column = do_page_up, do_page_down

    async def do_accept(self) -> None:
        if self.box:
            self._step(1)
        else:
            self.do_edit()

    def do_edit(self) -> None:
        self.show(self.sections.cursor, self.fields.cursor, True)

    def do_clear(self) -> None:
        if not (self.box or self.address.is_whole_item):
            self.set_value(self.address, "")

    async def do_close(self, then: object = None) -> None:
        """What was refused is dropped, so that there is always a way out."""
        if self.box and not then:
            self.commit()
            self.show(self.sections.cursor, self.fields.cursor, False)
        else:
            await super().do_close(then if callable(then) else None)

    def body(self, width: int, height: int) -> Lines:
        room, side = height - _ABOUT_HEIGHT - 1, min(_SIDE_WIDTH, width // 3)
        sections = padded(self.sections.lines(self._section_line, side, room, is_lit=False), room)
        fields = self.fields.lines(self._field_line, width - side - 1, room, is_lit=self.box is None)
        texts = [*self.about(self.address)]
        text = self.box.value if self.box else self._shown
        if len(text) > width - side - _LABEL_WIDTH - 4:
            texts = [text]
        elif self.box and (self.box.text != self._shown or not text) and self.box.completions[2:]:
            texts.append((", ".join(self.box.completions[:60]), MUTED))
        return [*beside(sections, fields, side, ("│", RULE)), rule(width), *paragraphs(texts, width)]

    def _section_line(self, index: int, _width: int) -> Content:
        section = self.sections.items[index]
        return line((section.title, ACCENT if index == self.sections.cursor else MUTED * section.is_new))

    def _field_line(self, index: int, width: int) -> Content:
        address = self.fields.items[index]
        label = fit(self.label(address), min(_LABEL_WIDTH, width // 2))
        if self.box and index == self.fields.cursor:
            return line((label.plain, ACCENT), self.box.line(width - label.cell_length))
        value = "" if address.is_whole_item else self.value(address)
        return line(label if label.spans else (label.plain, MUTED), value[:width])
