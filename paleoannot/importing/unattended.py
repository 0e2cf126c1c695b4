"""Importing without asking, for `paleoannot new --yes` and the Python API."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft
from paleoannot.editing.setting import edits_to_set
from paleoannot.editing.tables import adding
from paleoannot.errors import PaleoannotError
from paleoannot.importing.age_models.runs import without_companions
from paleoannot.importing.doubts import ENCODING, NO, YES, Answers, check_answers
from paleoannot.importing.formats.spreadsheet import table_at
from paleoannot.importing.new_file import NAME, NewFile, ReadTable
from paleoannot.importing.reading import frame_source, read_source, within_limits
from paleoannot.importing.remarks import source_remarks
from paleoannot.importing.source import Remark, Source, Table
from paleoannot.importing.turning import lies_on_its_side, turned
from paleoannot.lipd import read
from paleoannot.schema.address import Address
from paleoannot.schema.values import Value
from paleoannot.tables.grid import Range


@dataclass(frozen=True)
class Options:
    """The answers that can be given beforehand."""

    fields: Mapping[str, Value | Path] = field(default_factory=dict)
    encoding: str | None = None
    comma: str = ""  # What a comma in a number is, where that is in doubt: decimal, thousands or text.
    missing: Sequence[str] = ()
    tables: Sequence[str] = ()  # Sheets, or ranges that start with their header. Nothing else is then read.
    chronology: bool = False
    turn: bool = False  # Each row of the tables is a variable.
    answers: Answers = field(default_factory=dict)  # By the key of each question.
    ensemble: bool = False  # A plain matrix is an ensemble of ages.

    @property
    def all_answers(self) -> dict[str, str]:
        """With those that the other options give. Raises PaleoannotError at one that is no answer."""
        named = {name.partition(".")[0] for name in self.fields} | {*self.fields}
        implied = {
            ENCODING: self.encoding,
            "comma": self.comma,
            "chronology": self.chronology and YES,
            "turn": self.turn and YES,
            "ensemble": self.ensemble and YES,
            "site": "geo.latitude" in named and NO,
            "reference": "pub1" in named and NO,
        }
        answers = {key: answer for key, answer in implied.items() if answer} | {**self.answers}
        check_answers(answers)
        return answers


@dataclass(frozen=True)
class Written:
    path: Path
    name: str  # Empty where the file's name stands in for it.
    tables: list[ReadTable]
    missing: list[str]  # The names of the fields that are still needed.
    remarks: list[tuple[Path, Remark]]  # Each with its source.

    @property
    def is_whole(self) -> bool:
        """Whether every number arrived, and nothing is left open. An old encoding is only shown."""
        return all(each.kind == "note" or each.question == ENCODING for _, each in self.remarks)


def open_source(given: Path | str | Any, options: Options) -> Source:
    """From a path or a data frame."""
    answers = options.all_answers
    source = read_source(Path(given), answers) if isinstance(given, (str, Path)) else frame_source(given)
    found = source.tables
    if options.tables:
        source.tables = [table for wanted in options.tables for table in _chosen(source, wanted)]
        for sheet in source.sheets:
            sheet.explained = {*range(len(sheet.grid.rows))}
    for index, table in enumerate(source.tables):
        if table.model:
            continue
        table.missing += tuple(options.missing)
        table.answers |= answers
        if answers["turn"] == YES if "turn" in answers else table in found and lies_on_its_side(table):
            table = source.tables[index] = turned(source, table)
        table.is_chron = {YES: True, NO: False}.get(answers.get("chronology", ""), table.is_chron)
    within_limits(source)
    return source


def new_from_python(
    given: Iterable[Path | str | Any], target: Path, options: Options, force: bool = False
) -> Written:
    """Paths and data frames, into one new file."""
    run = Run.start("python")
    written = write_new(
        [open_source(each, options) for each in without_companions([*given])], target, options, run, force
    )
    run.finish()
    return written


def write_new(
    sources: list[Source],
    target: Path,
    options: Options,
    run: Run,
    force: bool = False,
    taken: Container[str] = (),
) -> Written:
    """`taken` holds the names of data sets that a proposed name must not repeat."""
    new = gathered(sources)
    new.set_all(options.fields)
    if NAME not in new.fields and new.name in taken:
        new.set(NAME, f"{new.name}.{target.stem}")
    warnings = new.write(target, run, force)
    return Written(
        target,
        new.name,
        new.tables,
        new.missing,
        remarks_of(sources, new, [*new.remarks, *(Remark("", w) for w in warnings)]),
    )


def add_tables(
    sources: list[Source],
    path: Path,
    options: Options,
    run: Run,
    target: Path | None = None,
    force: bool = False,
) -> Written:
    """To a LiPD file that exists. Nothing else that the sources state is written."""
    new, draft = gathered(sources), Draft(read(path))
    for name, value in options.fields.items():
        for edit in edits_to_set(draft.dataset, Address.parse(name), value):
            draft.apply(edit)
    draft.apply(adding(new.tables_for(draft.dataset)))
    saved = run.save(draft, target, force)
    return Written(
        saved.path,
        draft.dataset.name,
        new.tables,
        [],
        remarks_of(sources, new, [Remark("", w) for w in saved.warnings]),
    )


def gathered(sources: list[Source]) -> NewFile:
    new = NewFile(ReadTable(source, table) for source in sources for table in source.kept)
    for source in sources:
        if not any(source.path == each.source.path for each in new.tables):
            if which := next((each for each in source.remarks if each.question == "run"), None):
                raise PaleoannotError(f"{source.path}: {which}; choose one with --answer run=NAME")
            loose = [str(each) for each in source_remarks(source) if each.kind == "problem"]
            raise PaleoannotError(
                f"{source.path}: no table of numbers was found" + "".join(f"; {each}" for each in loose[:3])
            )
    return new


def remarks_of(sources: list[Source], new: NewFile, general: Iterable[Remark]) -> list[tuple[Path, Remark]]:
    return [
        *((source.path, remark) for source in sources for remark in source_remarks(source)),
        *((each.source.path, remark) for each in new.read for remark in each.remarks),
        *((sources[0].path, remark) for remark in general),
    ]


def _chosen(source: Source, wanted: str) -> list[Table]:
    sheets = {sheet.name.strip().casefold(): sheet for sheet in source.sheets}
    if sheet := sheets.get(wanted.strip().casefold()):
        return [table for table in source.tables if table.sheet is sheet]
    name, _, cells = wanted.rpartition("!")
    sheet = sheets.get(name.strip("' ").casefold()) if name or len(sheets) > 1 else source.sheets[0]
    try:
        if not sheet:
            raise ValueError(f"name one of its sheets ({', '.join(each.name for each in source.sheets)})")
        return [table_at(sheet, Range.parse(cells))]
    except ValueError as error:
        raise PaleoannotError(f"{source.path}: it has no table {wanted}: {error}") from None
