"""Which cells are one question, and what kind of question that is."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from paleoannot import names
from paleoannot.columns.value_kinds import NO_VALUES
from paleoannot.questions import wording
from paleoannot.questions.cells import LIKELY, Cell, Choice, Member
from paleoannot.questions.options import CHAIN_FIELDS, is_placeholder

QuestionKind = Literal["value", "interpreted", "clash", "supplied"]

# What matters most for reuse comes first. A time axis goes with the archive, and a chronology's names with
# the details. What a standard wants besides comes last, since its options draw on the other answers.
_SECTIONS = {
    names.ARCHIVE: 0,
    **dict.fromkeys((names.NAME, names.UNITS), 1),
    **dict.fromkeys((names.PROXY, names.VARIABLE, names.SEASON, names.DIRECTION), 2),
    names.DETAIL: 3,
    **dict.fromkeys((names.KIND, names.SOURCE, names.SCOPE), 4),
}
# How many times larger than the smallest of its question a column's values may be.
_SPREAD = {names.UNITS: 100, names.NAME: 10_000}


class Key(NamedTuple):
    kind: QuestionKind
    field: str
    shared: Hashable
    band: int = 0  # Which size of values, from the smallest.


@dataclass(frozen=True, eq=False)
class Question:
    key: Key
    cells: dict[Path, list[Cell]]
    is_by_hand: bool = False  # A person chose its columns, so they may have nothing in common.

    @cached_property
    def members(self) -> list[Member]:
        return [Member(path, cell) for path, cells in self.cells.items() for cell in cells]

    @cached_property
    def leader(self) -> Member:
        """The member that is ranked and shown for them all."""
        path = next(iter(self.cells))
        return Member(path, self.cells[path][0])

    @property
    def kind(self) -> QuestionKind:
        return self.key.kind

    @property
    def field(self) -> str:
        return self.key.field

    @property
    def item(self) -> int:
        return self.leader.cell.item

    @cached_property
    def text(self) -> str:
        """What the members hold, if they all hold the same. An error goes by its column."""
        text, every = self.leader.cell.text, (cell for cells in self.cells.values() for cell in cells)
        return text if all(cell.text == text or cell.follows for cell in every) else ""

    @property
    def first(self) -> Choice | None:
        return self.leader.cell.first if self.kind == "value" else None

    @property
    def is_sure(self) -> bool:
        return self.leader.cell.is_sure

    @cached_property
    def count(self) -> int:
        return sum(map(len, self.cells.values()))

    @property
    def file_count(self) -> int:
        return len(self.cells)

    @cached_property
    def title(self) -> str:
        return wording.title(self.kind, self.leader.cell, self.text)

    @cached_property
    def about(self) -> str:
        return wording.about(self.kind, self.members)

    @cached_property
    def section(self) -> int:
        cell = self.leader.cell
        if cell.field == names.NAME and cell.facts.table:
            return _SECTIONS[names.DETAIL]
        is_axis = cell.field in (names.NAME, names.UNITS) and cell.facts.role == "time"
        return 0 if is_axis or cell.given else _SECTIONS.get(cell.field, len(_SECTIONS))

    @cached_property
    def place(self) -> tuple[Path, tuple[int, ...], tuple[int, ...]]:
        """The file, column and field at which it comes if one goes through the files column by column."""
        path, cell = self.leader
        position = (int(part) for part in cell.column.removeprefix("c").split(".") if part.isdigit())
        column = (self.section == len(_SECTIONS) and not cell.column, bool(cell.facts.table), *position)
        field = names.PROXY if self.kind == "interpreted" else cell.field
        if field not in CHAIN_FIELDS:
            return path, column, (True, cell.turn)
        return path, column, (False, cell.item, CHAIN_FIELDS.index(field), self.kind != "interpreted")


def keyed(path: Path, cells: Sequence[Cell], interpreted: Container[str]) -> Iterator[tuple[Key, Cell]]:
    """One file's cells. `interpreted` are the columns that a person has said to be so."""
    undecided: dict[str, dict[str, str]] = defaultdict(dict)  # By table, then column.
    for cell in cells:
        if _is_uninterpreted(cell) and cell.column not in interpreted:
            undecided[cell.table][cell.column] = cell.subject
    subjects = {table: tuple(sorted({*found.values()})) for table, found in undecided.items()}
    units = {cell.column: cell for cell in cells if cell.field == names.UNITS and not cell.sure}
    errors = {c.column: units[c.follows] for c in units.values() if c.follows in units and not c.given}
    for cell in cells:
        if cell.field == names.UNITS and cell.column in errors:
            continue
        is_gated = cell.column in undecided.get(cell.table, ()) and len(subjects[cell.table]) > 1
        if is_gated and _is_uninterpreted(cell):
            yield Key("interpreted", cell.field, (cell.facts.archive, subjects[cell.table])), cell
        elif not (is_gated and cell.waits and not cell.sure and not cell.need):
            yield _key(path, cell), cell
    for column, owner in errors.items():
        yield _key(path, owner), units[column]


def _is_uninterpreted(cell: Cell) -> bool:
    return cell.field == names.VARIABLE and not (cell.text or cell.item or cell.sure)


def _key(path: Path, cell: Cell) -> Key:
    field, first = cell.field, cell.first
    if cell.given or (field not in CHAIN_FIELDS and not cell.column):  # No two sites need the same.
        return Key("supplied", field, (path, cell.address, cell.need))
    if field not in (*CHAIN_FIELDS, names.SCOPE):
        return Key("supplied", field, (cell.item, cell.matrix or cell.header, cell.facts.archive, cell.text))
    is_telling = cell.sure or cell.odds >= LIKELY or field not in names.INTERPRETATION_FIELDS
    answer = (first.value, first.chain, cell.sure) if first and is_telling else None
    if cell.sure == "respelling":
        return Key("value", field, (cell.text, answer))
    if cell.rivals and first:
        return Key("clash", field, (first.value, frozenset(cell.rivals)))
    if is_placeholder(cell) and not cell.sure:
        return Key("value", field, cell.text)
    if cell.is_read_so and not cell.matrix:
        return Key("value", field, (cell.facts.table, answer))
    context = dict(cell.topic.context)
    if field == names.SOURCE:
        context = {"name": cell.facts.name, "archive": cell.facts.archive}
    if names.SEASON in cell.also:
        context["hemisphere"] = cell.facts.hemisphere
    if cell.matrix and (field == names.NAME or not cell.text):
        context |= {"name": cell.matrix, "archive": cell.facts.archive}
        is_shared = cell.sure or not cell.text
        return Key("value", field, (*context.items(), cell.also, answer if is_shared else None))
    kind = cell.values.kind if field in _SPREAD else ""
    return Key("value", field, (cell.text, *context.items(), cell.also, cell.apart, kind, answer))


def questions_of(key: Key, cells: dict[Path, list[Cell]]) -> list[Question]:
    """Ages in years and in thousands of years can be labelled alike, so sizes of values are kept apart."""
    if not cells:
        return []
    leader = next(iter(cells.values()))[0]
    has_size = key.kind == "value" and key.field in _SPREAD and leader.values.kind != NO_VALUES
    if not has_size or leader.sure or leader.matrix or leader.is_read_so or is_placeholder(leader):
        return [Question(key, cells)]
    sizes = {path: _sizes(own) for path, own in cells.items()}
    band_of, band, smallest = {}, -1, -1.0
    for size in sorted({size for own in sizes.values() for size in own}):
        if size > smallest * _SPREAD[key.field]:
            band, smallest = band + 1, size
        band_of[size] = band
    bands: list[dict[Path, list[Cell]]] = [defaultdict(list) for _ in range(band + 1)]
    for path, own in cells.items():
        for cell, size in zip(own, sizes[path], strict=True):
            bands[band_of[size]][path].append(cell)
    return [Question(key._replace(band=band), dict(found)) for band, found in enumerate(bands)]


def _sizes(cells: list[Cell]) -> list[float]:
    """An error counts as large as its column."""
    sizes = {cell.column: cell.values.size for cell in cells}
    return [sizes.get(cell.follows, cell.values.size) for cell in cells]
