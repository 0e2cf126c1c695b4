"""The form of a file that is about to be written. It asks first for what the source does not state."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from paleoannot import names
from paleoannot.checks.standards.loading import bundled_names
from paleoannot.errors import PaleoannotError
from paleoannot.importing.describing import NEEDED
from paleoannot.importing.new_file import NAME, NewFile, file_name
from paleoannot.locations import user_path
from paleoannot.schema.address import Address
from paleoannot.schema.fields import DATASET_OWNERS
from paleoannot.schema.values import value_text
from paleoannot.text import counted
from paleoannot.ui.content import MUTED, WARNING, Part, line
from paleoannot.ui.dialogs import Entry, Menu
from paleoannot.ui.forms.form import Form, Section, sections_of
from paleoannot.ui.screen import Hints
from paleoannot.ui.textbox import Completer, paths_starting
from paleoannot.vocabulary import load_vocabulary

_CITATION, _FILE, _DESTINATION = (Address("", name) for name in ("pub", "file", "destination"))
_ESSENTIALS = (
    *map(Address.parse, (names.ARCHIVE, "geo.siteName", "geo.latitude", "geo.longitude", "geo.elevation")),
    _CITATION,
    *map(Address.parse, ("pub1.author", "pub1.year", "pub1.title", "pub1.journal", "pub1.doi")),
    _DESTINATION,
    NAME,
    _FILE,
)


class NewFileForm(Form):
    introduction = (
        "What the source states is filled in. Leave a field empty if you do not know it: every field can be "
        "set later. The file is written when you press enter on its name, or ctrl+s anywhere."
    )

    def __init__(
        self, new: NewFile, heading: str, target: Path, is_named: bool, then: Callable[[Path], object]
    ) -> None:
        """Unless `is_named`, the file is named after the data set, in `target`'s folder."""
        self.new, self._target, self._is_named, self._then = new, target, is_named, then
        folder = new.tables[0].source.path.parent
        self._beside = {path.name: path for end in ("bib", "ris") for path in sorted(folder.glob(f"*.{end}"))}
        super().__init__(heading, self._next_empty(-1))

    @property
    def path(self) -> Path:
        is_fixed = self._is_named or not self.new.name
        return self._target if is_fixed else self._target.with_name(f"{file_name(self.new.name)}.lpd")

    def list_sections(self) -> list[Section]:
        counts = {address.definition.owner: address.item + 1 for address in sorted(self.new.fields)}
        rest = (each for owner in DATASET_OWNERS for each in sections_of(owner, "", counts.get(owner, 0)))
        return [Section("Essentials", _ESSENTIALS), *rest]

    def value(self, address: Address) -> str:
        if address == _FILE:
            return str(
                self.path.relative_to(Path.cwd()) if self.path.is_relative_to(Path.cwd()) else self.path
            )
        return self.new.name if address == NAME else value_text(self.new.fields.get(address, ""))

    def label(self, address: Address) -> Part:
        if address.name in NEEDED and not self.value(address):
            return line(super().label(address), (" needed", WARNING))
        return super().label(address)

    def about(self, address: Address) -> Sequence[Part]:
        texts = [*super().about(address)]
        if address == _FILE:
            columns = counted(sum(len(each.values.columns) for each in self.new.tables), "column")
            texts = [f"Enter writes {counted(len(self.new.tables), 'table')} of {columns} to this file."]
        return [*texts, *((f"Note: {remark}.", MUTED) for remark in self.new.remarks)]

    def known(self, address: Address) -> Sequence[str]:
        return bundled_names() if address == _DESTINATION else super().known(address)

    def completer(self, address: Address) -> Completer:
        if address.is_whole_item:
            return lambda typed: (
                [name for name in self._beside if name.startswith(typed)] or paths_starting(typed)
            )
        return paths_starting if address == _FILE else super().completer(address)

    def set_value(self, address: Address, text: str) -> None:
        if address != _FILE:
            given = self._archive(text) if address.field == names.ARCHIVE else text
            self.new.set(address, self._beside.get(text, text) if address.is_whole_item else given)
        elif text:
            path = user_path(text)
            self._is_named = not path.is_dir()
            named = path if path.suffix.lower() == ".lpd" else Path(f"{path}.lpd")
            self._target = named if self._is_named else path / self._target.name

    def cite(self, text: str) -> None:
        item = self.section.item
        self.new.set(item if item and item.field == "pub" else _CITATION, text)
        self.go_to(self._next_empty(self.fields.cursor) if self.address == _CITATION else self.address)

    def hints(self) -> Hints:
        if self.box and self.address == _FILE:
            return {"accept": "write the file", "previous_tab": "previous"}
        return {"accept": "", "save": "write the file"} | super().hints() | {"save": "write the file"}

    async def do_accept(self) -> None:
        if self.box and self.address == _FILE:
            await self.do_save()
        elif self.box and not self.sections.cursor:
            if self.commit():
                self.go_to(self._next_empty(self.fields.cursor))
        else:
            await super().do_accept()

    async def do_save(self) -> None:
        if not self.commit():
            return
        if not self.path.exists():
            await self._write(False)
            return
        text = f"{self.path} is already there. If you replace it, `paleoannot restore` can bring it back."
        rename = Entry("Choose another name", partial(self.go_to, _FILE))
        replace = Entry("Replace it", partial(self._write, True))
        await self.app.push_screen(Menu("Replace it?", [text], rename, replace))

    async def _write(self, force: bool) -> None:
        path = self.path
        self.main.farewell += self.new.write(path, self.main.workspace.run, force)
        self.main.workspace.settle([path])
        await self.do_close(partial(self._then, path))

    def _next_empty(self, after: int) -> Address:
        """What is filled in is passed over, and so is the paper if it is whole."""
        has_paper = not any(name.startswith("pub") for name in self.new.missing)
        later = (
            each for each in _ESSENTIALS[after + 1 :] if not (has_paper and each.field.startswith("pub"))
        )
        return next((each for each in later if each == _CITATION or not self.value(each)), _FILE)

    @staticmethod
    def _archive(text: str) -> str:
        """The start of a term is enough."""
        vocabulary, wanted = load_vocabulary(), text.casefold().replace(" ", "")
        if not text or vocabulary.standard(names.ARCHIVE, text):
            return text
        terms = vocabulary.terms(names.ARCHIVE)
        found = [term for term in terms if term.casefold().startswith(wanted)]
        if len(found := found or [term for term in terms if wanted in term.casefold()]) != 1:
            raise PaleoannotError(f"'{text}' is not one archive; choose among {', '.join(found or terms)}")
        return found[0]
