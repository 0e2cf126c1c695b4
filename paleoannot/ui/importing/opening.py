"""The ways into an import: from sources to new files, and from a file to more tables."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from paleoannot.editing.tables import adding
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.importing.choices import Choices
from paleoannot.importing.doubts import ONLY_TABLES
from paleoannot.importing.new_file import NewFile
from paleoannot.importing.source import Source
from paleoannot.importing.unattended import Options, open_source
from paleoannot.importing.updating import Update
from paleoannot.ui.base_app import BaseApp
from paleoannot.ui.content import GOOD, WARNING
from paleoannot.ui.dialogs import ask_for_path
from paleoannot.ui.forms.new_file import NewFileForm
from paleoannot.ui.importing.preview import PreviewScreen
from paleoannot.ui.importing.questions import ask, ask_question


async def open_import(app: BaseApp, paths: list[Path]) -> None:
    await preview_sources(app, [open_source(path, Options()) for path in paths], Options())


async def preview_sources(
    app: BaseApp,
    sources: list[Source],
    options: Options,
    output: Path | None = None,
    folder: Path | None = None,
) -> None:
    """The files go to `output`, or into `folder`, or else beside their sources."""
    choices = Choices(sources, options, as_one=output is not None)
    await _preview(app, choices, _Writing(app, choices, output, folder).start)


async def _preview(
    app: BaseApp, choices: Choices, then: Callable[[], Awaitable[object]], to: str = ""
) -> None:
    """A folder of several runs has no cells to show until one is chosen."""
    if choices.sheets:
        await app.push_screen(PreviewScreen(choices, then, adding_to=to))
        return
    if not (doubt := next((each for each in choices.remarks() if each[2].kind == "doubt"), None)):
        raise PaleoannotError(f"{choices.sources[0].path}: it holds no table")
    await ask_question(app, choices, *doubt, choices.answer, partial(_preview, app, choices, then, to))


class _Writing:
    """Takes the user through the details of each new file, and then opens them."""

    def __init__(self, app: BaseApp, choices: Choices, output: Path | None, folder: Path | None) -> None:
        self.app, self.choices, self.output, self.folder = app, choices, output, folder
        self.files: list[NewFile] = []
        self.written: dict[Path, None] = {}
        self.last: NewFile | None = None

    async def start(self) -> None:
        self.files = self.choices.files()
        await self._ask(0)

    async def _ask(self, index: int) -> None:
        new, count = self.files[index], len(self.files)
        new.set_all(self.choices.options.fields)
        if self.last:
            new.take_answers(self.last)
        self.last = new
        source = new.tables[0].source.path
        target = self.output or (self.folder or source.parent) / f"{source.stem}.lpd"
        is_repeat = index and (
            self.output or any(each.tables[0].source.path == source for each in self.files[:index])
        )
        target = target.with_stem(f"{target.stem}-{index + 1}") if is_repeat else target
        part = (
            f", file {index + 1} of {count}: {new.tables[0].table.name or new.tables[0].table.place}"
            if count > 1
            else ""
        )
        then = partial(self._written, index)
        await self.app.push_screen(
            NewFileForm(new, f"About the record{part}", target, self.output is not None, then)
        )

    async def _written(self, index: int, path: Path) -> None:
        self.written[path] = None
        self.app.farewell.append(f"Wrote {path}")
        # So that going back to the preview does not write them again.
        with self.choices.changing(*(tables := [each.table for each in self.files[index].tables])):
            for table in tables:
                table.is_dropped = True
        if index + 1 < len(self.files):
            await self._ask(index + 1)
        else:
            await self.app.pop_screen()
            await self.app.open_paths([*self.written])
        self.app.say(f"Wrote {path.name}.", GOOD)


async def add_table(app: BaseApp, path: Path, is_age_model: bool = False) -> None:
    heading, hint = "a table", "The path of a spreadsheet or text table. You will see its cells first."
    if is_age_model:
        heading = "an age model"
        hint = "The folder or a file of a Bacon, clam, Bchron or Undatable run, or a matrix of ages by depth."
    options = Options(ensemble=is_age_model, answers=ONLY_TABLES)
    preview = lambda given: preview_addition(app, path, [_source(given, path, options)], options)  # noqa: E731
    await ask_for_path(app, f"Add {heading} to {path.name}", hint, preview)


async def preview_addition(app: BaseApp, path: Path, sources: list[Source], options: Options) -> None:
    choices = Choices(sources, options, as_one=True)

    async def add() -> None:
        edit = adding(choices.files()[0].tables_for(app.workspace.draft(path).dataset))
        await _make(app, Step(edit.text, {path: [edit]}))

    await _preview(app, choices, add, f"added to {path.name}")


async def update_file(app: BaseApp, path: Path) -> None:
    options = Options(answers=ONLY_TABLES)

    async def preview(given: Path) -> None:
        choices = Choices([_source(given, path, options)], options, as_one=True)
        await _preview(app, choices, partial(go_on, choices, {}), f"to update {path.name}")

    async def go_on(choices: Choices, answers: dict[str, str]) -> None:
        update = Update(app.workspace.draft(path).dataset, choices.files()[0].tables, answers)
        if update.questions:
            question = update.questions[0]
            await ask(app, question, lambda answer: go_on(choices, answers | {question.question: answer}))
        elif update.edits:
            await _make(app, Step(f"the update from {choices.sources[0].path.name}", {path: update.edits}))
            app.say(" ".join(f"Note: {note}." for note in update.notes), WARNING)
        else:
            raise PaleoannotError(f"{path.name} already holds these values.")

    hint = "The revised spreadsheet or text table. Ids and annotations are kept."
    await ask_for_path(app, f"Update {path.name}", hint, preview)


def _source(given: Path, path: Path, options: Options) -> Source:
    """It is also looked for beside the LiPD file."""
    beside = path.parent / given
    return open_source(given if given.exists() or not beside.exists() else beside, options)


async def _make(app: BaseApp, step: Step) -> None:
    app.workspace.do(step)
    await app.pop_screen()
    await app.review()
