"""What is open in one file, with a verdict on each field, and all that follows from the sure ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.columns.profile import profile_of
from paleoannot.columns.remarks import seasons_named
from paleoannot.columns.roles import AFTER_VARIABLE
from paleoannot.columns.sources import is_reconstruction
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.lipd import Column, Dataset, read
from paleoannot.packing import Packed, pack
from paleoannot.questions.asking import (
    ARCHIVE,
    is_open,
    is_senseless,
    lacking_after,
    open_fields,
    rival_sources,
    stands_for_nothing,
    takes_units_from,
    target_at,
)
from paleoannot.questions.cells import LIKELY, Cell, cells_at
from paleoannot.questions.decide import Decider, decider_for
from paleoannot.questions.options import KEEP, choices_of
from paleoannot.questions.twins import Known, known_in, record_of
from paleoannot.questions.verdicts import Ask, Verdict
from paleoannot.schema.address import Address

_PLAIN = 0.8
_MOST_ROUNDS = 12


class Taken(NamedTuple):
    cell: Cell  # Its first choice is the answer.
    edits: tuple[Edit, ...]


class Settled(NamedTuple):
    """The sure answers, in order, and the file once it has them."""

    taken: tuple[Taken, ...]
    cells: tuple[Cell, ...]
    known: tuple[Known, ...]

    @property
    def after(self) -> "Survey":
        return Survey(self.cells, self.known, _NOTHING_SURE)


_NOTHING_SURE = pack(Settled((), (), ()), Settled)


class Survey(NamedTuple):
    cells: tuple[Cell, ...] = ()
    known: tuple[Known, ...] = ()
    # None if it has not been worked out. It is most of a survey, and is not needed until it is taken.
    settled: Packed[Settled] | None = None

    @property
    def open(self) -> int:
        return len(self.cells)

    def compacted(self) -> "Survey":
        """Unpacked cells repeat their column's facts and the same few words, which is most of their size."""
        cells = tuple([Cell._make(map(_shared, cell)) for cell in self.cells])
        return Survey(cells, tuple(map(_shared, self.known)), self.settled)


@lru_cache(maxsize=20_000, typed=True)
def _shared(value: Any) -> Any:
    """An equal value that is in use already, if there is one."""
    return tuple.__new__(type(value), map(_shared, value)) if isinstance(value, tuple) else value


def survey(dataset: Dataset, models: Path | None = None) -> Survey:
    """The job for a worker. It leaves the data set as it was."""
    return full_survey(dataset, decider_for(models))


def survey_file(
    path: Path, edits: Sequence[Edit] = (), models: Path | None = None, given: Sequence[Cell] = ()
) -> Survey:
    return full_survey(Draft(read(path), edits).dataset, decider_for(models), given)


def quick_survey(dataset: Dataset, decider: Decider) -> Survey:
    return Survey(open_cells(dataset, decider), known_in(dataset.columns))


def full_survey(dataset: Dataset, decider: Decider, given: Sequence[Cell] = ()) -> Survey:
    """`given` are cells that are sure for another reason. They are taken first."""
    now = quick_survey(dataset, decider)
    if not (sure := list(given) or [cell for cell in now.cells if cell.sure]):
        return now._replace(settled=_NOTHING_SURE)
    draft, cells = Draft(dataset), now.cells
    taken: list[Taken] = []
    refused: set[Address] = set()
    try:
        for _ in range(_MOST_ROUNDS):
            taken += _take(draft, sure, refused)
            cells = open_cells(dataset, decider)
            cells = tuple(cell._replace(sure=None) if cell.address in refused else cell for cell in cells)
            if not (sure := [cell for cell in cells if cell.sure]):
                break
        return now._replace(settled=pack(Settled(tuple(taken), cells, known_in(dataset.columns)), Settled))
    finally:
        draft.reset()


def _take(draft: Draft, sure: Iterable[Cell], refused: set[Address]) -> Iterator[Taken]:
    for cell in sure:
        assert cell.first
        assert cell.sure
        made = len(draft.edits)
        try:
            for part, choice in cell.parts(cell.first):
                # A name can bring its units with it.
                if target_at(draft.dataset, part.column).answer(part.field, part.item) == part.text:
                    for edit in part.edits(choice, cell.sure):
                        draft.apply(edit)
        except RefusedEditError:
            refused.add(cell.address)
        if draft.edits[made:]:
            yield Taken(cell, tuple(draft.edits[made:]))


def resurvey(dataset: Dataset, decider: Decider, earlier: Survey, edits: Sequence[Edit]) -> Survey:
    """After these edits were made or undone. Only the columns that they bear on are ranked again."""
    if any(edit.field in (names.ARCHIVE, "tables") for edit in edits):
        return quick_survey(dataset, decider)
    touched = {edit.column for edit in edits}
    for table in {column.table for each in touched if (column := dataset.by_position.get(each))}:
        for column in table.columns:
            if (of := profile_of(column).error_of) is not None and table.columns[of].id in touched:
                touched.add(column.id)
    if any(edit.field == names.NAME for edit in edits):
        touched |= {cell.column for cell in earlier.cells if cell.rivals or cell.field == names.SOURCE}
    columns = [column for column in dataset.columns if column.id in touched]
    kept = [cell for cell in earlier.cells if cell.column and cell.column not in touched and not cell.need]
    records = {record_of(column) for column in columns}
    known = (*(each for each in earlier.known if each.record not in records), *known_in(columns))
    order = {column.id: place for place, column in enumerate(dataset.columns)}
    cells = (*kept, *open_cells(dataset, decider, columns))
    return Survey(tuple(sorted(cells, key=lambda c: (bool(c.need), order.get(c.column, -1)))), known)


def open_cells(
    dataset: Dataset, decider: Decider, columns: Sequence[Column] | None = None
) -> tuple[Cell, ...]:
    wanted: dict[Dataset | Column, list[Address]] = {dataset: [ARCHIVE] * is_open(dataset, names.ARCHIVE)}
    for column in dataset.columns if columns is None else columns:
        fields = open_fields(column)
        wanted[column] = [a for a in fields if column.get(*a[1:]) or not is_senseless(column, a)]
    verdicts = _verdicts(dataset, decider, {target: own for target, own in wanted.items() if own})
    cells = [cell for target, own in wanted.items() if own for cell in _judged(target, own, verdicts)]
    return (*_as_one_where_a_matrix(cells), *needed_cells(dataset))


def needed_cells(dataset: Dataset, standard: str = "") -> list[Cell]:
    """What stands between the file and a standard: by default, the one that it names as its destination."""
    if not (standard or dataset.get("destination")):
        return []
    from paleoannot.checks.standards.loading import load_standard
    from paleoannot.checks.standards.needs import needs

    return [
        cell._replace(need=f"{need.detail} asks for {_in_a_sentence(need.label)}.", turn=turn)
        for turn, need in enumerate(needs(dataset, load_standard(standard) if standard else None))
        for cell in cells_at(target_at(dataset, need.address.column), [need.address])
    ]


def _in_a_sentence(label: str) -> str:
    return label if label[1:2].isupper() or label.startswith("PaST") else label[:1].lower() + label[1:]


class _AllBut(frozenset[Address]):
    def __contains__(self, address: object) -> bool:
        return not super().__contains__(address)


def _verdicts(
    dataset: Dataset, decider: Decider, wanted: dict[Dataset | Column, list[Address]]
) -> dict[Address, Verdict]:
    if not wanted:
        return {}
    columns = [target for target in wanted if isinstance(target, Column)]
    found = decider.settle(dataset, columns, _AllBut(each for own in wanted.values() for each in own))
    rest = {
        each: Ask(target, *each[1:]) for target, own in wanted.items() for each in own if each not in found
    }
    return found | dict(zip(rest, decider.decide_many([*rest.values()]), strict=True))


def _judged(
    target: Dataset | Column, addresses: list[Address], verdicts: dict[Address, Verdict]
) -> list[Cell]:
    cells: list[Cell] = []
    for cell in cells_at(target, addresses):
        verdict = verdicts[cell.address]
        first = next(iter(choices_of(verdict, target, cell)), None)
        is_sure = verdict.changes and first is not None and first.value != cell.text
        cell = cell._replace(first=first, sure=verdict.kind if is_sure else None)
        if isinstance(target, Dataset):
            cells.append(cell)
        elif _is_worth_it(target, cell):
            cells.append(_in_context(target, cell))
    return _chained(cells)


def _is_worth_it(column: Column, cell: Cell) -> bool:
    if cell.text:
        return cell.sure == "respelling" or not is_senseless(column, cell.address)
    if cell.is_sure:
        return True
    if cell.field in AFTER_VARIABLE:
        return cell.field in lacking_after(column, cell.item) and not is_open(
            column, names.VARIABLE, cell.item
        )
    if cell.field == names.SOURCE:
        return bool(rival_sources(column))
    return cell.field != names.PROXY or not stands_for_nothing(column)


def _in_context(column: Column, cell: Cell) -> Cell:
    """With what decides which question it joins."""
    field, profile = cell.field, profile_of(column)
    cell = cell._replace(record=record_of(column))
    if cell.sure:
        return cell._replace(also=(*lacking_after(column, cell.item),)) if _opens_chain(cell) else cell
    if field == names.NAME:
        is_read_so = bool(cell.first and cell.first.value == profile.name) and cell.odds >= LIKELY
        return _claiming(column, cell._replace(apart=_joined(profile.mentions), is_read_so=is_read_so))
    if field == names.UNITS:
        return cell._replace(follows=takes_units_from(column))
    if field == names.SOURCE:
        return cell._replace(apart=_joined(each.name for each in rival_sources(column)))
    if field == names.PROXY:
        return cell._replace(
            waits=not (cell.text or column.answer(names.VARIABLE) or is_reconstruction(column))
        )
    if field in names.INTERPRETATION_FIELDS and not cell.text:
        also = lacking_after(column, cell.item) if _opens_chain(cell) else ()
        return cell._replace(apart=_joined(seasons_named(cell.remarks)), also=tuple(also))
    return cell


def _opens_chain(cell: Cell) -> bool:
    return cell.field == names.VARIABLE and not cell.text


def _joined(texts: Iterable[str]) -> str:
    return ", ".join(sorted(texts))


def _claiming(column: Column, cell: Cell) -> Cell:
    """For a column that is an age, say, in a table that can have only one of that name."""
    found = blocker(column, cell.first.value) if cell.first and cell.first.value != KEEP.value else None
    if not found or not cell.first or cell.odds < LIKELY:
        return cell
    if found.name == "second axis" and cell.odds >= _PLAIN:  # Then keeping its own is all that is left.
        note = f"column {found.rivals[0]} is already the {cell.first.value}"
        return cell._replace(first=KEEP._replace(note=note), sure="suggestion")
    if found.name == "which axis":
        return cell._replace(rivals=tuple(column.dataset.by_position[each].name for each in found.rivals))
    return cell._replace(is_read_so=False)


def _chained(cells: list[Cell]) -> list[Cell]:
    """What an interpretation lacks is asked at once."""
    leaders: dict[int, int] = {}
    chained: list[Cell] = []
    for cell in cells:
        is_lacking = cell.field in AFTER_VARIABLE and not (cell.text or cell.sure)
        place = leaders.setdefault(cell.item, len(chained)) if is_lacking else len(chained)
        if place == len(chained):
            chained.append(cell)
        else:
            chained[place] = chained[place]._replace(also=(*chained[place].also, cell.field))
    return chained


def _as_one_where_a_matrix(cells: list[Cell]) -> list[Cell]:
    """One answer holds for a whole matrix, so it is sure for all of its columns or for none."""
    places = defaultdict(list)
    for place, cell in enumerate(cells):
        if cell.matrix and not cell.text and cell.field != names.SOURCE:
            places[cell.table, cell.matrix, cell.field, cell.item, cell.facts.variable, cell.also].append(
                place
            )
    for same in places.values():
        firsts = Counter(first.value for place in same if (first := cells[place].first))
        sure = Counter(first.value for place in same if cells[place].sure and (first := cells[place].first))
        is_sure = len(sure) == 1 and sure.total() * 2 > len(same)
        for value, _ in (sure if is_sure else firsts).most_common(1):
            first = next(each for place in same if (each := cells[place].first) and each.value == value)
            for place in same:
                cells[place] = cells[place]._replace(first=first, sure="suggestion" if is_sure else None)
    return cells
