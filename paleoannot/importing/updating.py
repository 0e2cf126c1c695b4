"""Taking a revised source into the file that was made from it, and keeping all that was said of it since."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from functools import cache
from statistics import median
from typing import Any

from paleoannot import names
from paleoannot.editing.edits import Edit, copy_edit, make_edit, refusal, standard_form
from paleoannot.editing.pairing import Pairing
from paleoannot.editing.rows import Cell, Rows, agreement, changed_cells, is_in_place, line_up, values_of
from paleoannot.editing.tables import adding, removal, revising
from paleoannot.importing.age_models.runs import without_companions
from paleoannot.importing.doubts import ENCODING, KEEP, ONLY_TABLES, Answers
from paleoannot.importing.new_file import EMPTY, NewFile, ReadTable
from paleoannot.importing.source import Remark
from paleoannot.importing.unattended import Options, gathered, open_source, remarks_of
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.text import counted

REMOVE, ALL, NEW = "remove", "all", "new"
_ORIGINAL = "variableNameOriginal"
_UNHEADED = re.compile(r"column [A-Z]+")
_SAME_COLUMN = 0.8  # The share of its cells that a column must keep to be known without its header.
_SAME_RECORD = 0.2  # With no column that keeps this share of its values, it may be another record.
_RENAMES_OFFERED = 6


class Update:
    """`edits` is empty while there are `questions`. An answer can raise another question."""

    def __init__(self, dataset: Dataset, tables: Sequence[ReadTable], answers: Answers) -> None:
        self.dataset, self.answers = dataset, answers
        self.questions: list[Remark] = []
        self.notes = [
            f"{path.name} holds an age model, which `new --add-to` attaches"
            for path in dict.fromkeys(each.source.path for each in tables if each.table.model)
        ]
        file = NewFile(each for each in tables if not each.table.model)
        incoming = {
            Table(dataset, f"{'c' * new.is_chron}new.{number}", new.description, new.csv): (new, read)
            for number, (new, read) in enumerate(zip(file.tables_for(dataset), file.tables, strict=True))
        }
        paired = Pairing(dataset.tables, incoming)
        paired.best_first(_likeness(cache(_distinct_in)))
        if not paired.pairs:
            sources = ", ".join(dict.fromkeys(each.source.path.name for each in tables))
            raise refusal(
                dataset, f"no table of {sources} is like one of its own; `new --add-to` adds tables"
            )
        self.notes += [f"{table.label} is not in the source, and stays as it is" for table in paired.old]
        edits, added = [], [incoming[table][0] for table in paired.new]
        for old, new in paired.pairs.items():
            if self._is_same_record(old, new):
                edits += self._revision(old, new, incoming[new][1].source.path.name)
            else:
                added.append(incoming[new][0])
        self.edits: list[Edit] = [] if self.questions else [*edits, *([adding(added)] if added else [])]

    def _ask(self, topic: str, about: Column | Table, text: str, choices: dict[str, str]) -> str:
        """The answer, or nothing while it is open. One without an id holds for all of its topic."""
        key, place = f"{topic}:{about.id}", _label(about)
        answer = self.answers.get(key, self.answers.get(topic, ""))
        if answer and choices and answer not in choices:
            raise refusal(self.dataset, f"{answer} is no answer to {key}; give one of {', '.join(choices)}")
        if not answer:
            self.questions.append(Remark(place, text, "doubt", key, tuple(choices.items())))
        return answer

    def _is_same_record(self, old: Table, new: Table) -> bool:
        known, now = (_distinct(column) for column in old.columns), _distinct_in(new)
        if old.problem or any(each and len(each & now) >= _SAME_RECORD * len(each) for each in known):
            return True
        choices = {"replace": "It is this table, revised", "add": "It is another table: add it"}
        return (
            self._ask("table", old, "the source has its headers, but hardly any of its values", choices)
            == "replace"
        )

    def _revision(self, old: Table, new: Table, source: str) -> list[Edit]:
        paired = _paired_columns(old, new)
        rows = line_up(old, new, [*paired.pairs.items()])
        gone = {column: self._what_became_of(column, paired, rows) for column in [*paired.old]}
        taken, added = [*paired.pairs.items()], [*paired.new]
        changed = [pair for pair in taken if changed_cells(*pair, rows)]
        edits = []
        if not is_in_place(rows, old):
            edits.append(revising(old, source, rows, taken, added))
        elif changed or added:
            edits.append(revising(old, source, None, changed, added))
        if edits and old.is_chron:
            models = (id for id in self.dataset.models if id.startswith(f"{old.id.partition('.')[0]}."))
            self.notes += [f"the age model {id} was made from the earlier dates, and stays" for id in models]
        for column, revised in taken:
            edits += [*self._units(column, revised, rows), *self._name(column, revised)]
        for column in (column for column, answer in gone.items() if answer in (REMOVE, ALL)):
            edit, label, links = removal(self.dataset, column.id)
            edits.append(edit)
            self.notes += [f"{label}: {link}" for link in links]
        return edits

    def _what_became_of(self, column: Column, paired: Pairing[Column], rows: Rows) -> str:
        if f"gone:{column.id}" not in self.answers and any(
            key.startswith("gone") and answer == ALL for key, answer in self.answers.items()
        ):
            return REMOVE
        values = values_of(column)
        lost = sum(values[row] is not None for row in {*range(len(values))} - {*rows} if row is not None)
        choices = {
            KEEP: "Keep it" + f", but for its {counted(lost, 'value')} in rows that are gone" * bool(lost),
            REMOVE: "Remove it",
        }
        alike = sorted(paired.new, key=lambda each: -agreement(column, each, rows))[:_RENAMES_OFFERED]
        now = {str(each.position): each for each in alike if len(column.csv_numbers) == 1}
        choices |= {
            place: f"It is now the source's column {place}, {each.header}" for place, each in now.items()
        }
        if len(paired.old) > 1 or ALL in self.answers.values():
            choices[ALL] = "Remove it, and all others that are gone"
        answer = self._ask("gone", column, "it is not in the source", choices)
        if answer in now:
            paired.add(column, now[answer])
        return answer

    def _units(self, old: Column, new: Column, rows: Rows) -> Iterator[Edit]:
        held, units = old.get(names.UNITS), new.get(names.UNITS)
        if units and not held and not old.get("formerUnits"):
            yield make_edit(old, names.UNITS, units)
        elif units and not _has_units(old, new):
            choices = {
                NEW: f"Its values are now in {units}",
                KEEP: f"They are in {held or 'no units'} all the same",
            }
            answer = self._ask(
                "units", old, f"its units were {held}, and the source now says {units}", choices
            )
            if answer == NEW:
                yield from self._new_units(old, units, new.get("datum"))
            elif answer:  # Noted as what the source says, so that the next update does not ask.
                yield copy_edit(old, "unitsOriginal", units)
        elif held and (factor := _power_of_ten(old, new, rows)):
            text = f"its values are {factor:g} times what they were in {held}; in which units are they now?"
            if (answer := self._ask("scale", old, text, {})) and answer != held:
                yield from self._new_units(old, answer, "")

    def _new_units(self, old: Column, units: str, datum: str) -> Iterator[Edit]:
        was, match = standard_form(names.UNITS, old.get("unitsOriginal")), standard_form(names.UNITS, units)
        datum = datum or (match.adds.get("datum", "") if match else "")
        if datum != old.get("datum") and (datum or (was and "datum" in was.adds)):
            yield make_edit(old, "datum", datum)
        term = match.term if match else units
        yield make_edit(old, names.UNITS, term, typed=match)
        yield copy_edit(old, "unitsOriginal", None if term == units else units)
        for field in ("uncertaintyAnalytical", "uncertaintyReproducibility", "calibration.uncertainty"):
            if stated := old.get(field):
                self.notes.append(f"{_label(old)}: its {field}, {stated}, is still in the earlier units")

    def _name(self, old: Column, new: Column) -> Iterator[Edit]:
        """Another header is only noted, unless nobody has named the column or it names another quantity."""
        if old.header == new.header:
            if old.name == new.name + EMPTY:  # It has values now.
                yield make_edit(old, names.NAME, new.name)
            return
        was, held, term = (
            match.term if (match := standard_form(names.NAME, text)) else ""
            for text in (_without_units(old.header), old.name, new.name)
        )
        name = old.name
        if held and term and term not in (held, was):
            choices = {NEW: f"It holds {term}", KEEP: f"It holds {old.name} all the same"}
            if self._ask("name", old, f"the source now heads it {new.header}", choices) == NEW:
                name = term
        elif not held and _bare(old.name) == _bare(old.header) and not old.is_kept(names.NAME):
            name = new.name
        if name != old.name:
            yield make_edit(old, names.NAME, name)
        yield copy_edit(old, _ORIGINAL, None if name == new.header else new.header)


def update_from(dataset: Dataset, given: Iterable[Any], options: Options, force: bool = False) -> Update:
    """From paths or data frames. What is in doubt about reading them is asked first.

    Numbers that were not read hold it up too, unless it is forced.
    """
    reading = replace(options, answers={**ONLY_TABLES, **options.answers})
    sources = [open_source(each, reading) for each in without_companions([*given])]
    new = gathered(sources)
    update, doubts = Update(dataset, new.tables, options.answers), []
    for path, each in remarks_of(sources, new, []):
        remark = replace(each, place=", ".join(filter(None, (path.name, each.place))))
        if each.kind == "note" or each.question == ENCODING or (force and not each.question):
            update.notes.append(str(remark))
        else:
            doubts.append(remark)
    if doubts:
        update.questions, update.edits = doubts, []
    return update


def _label(about: Column | Table) -> str:
    return about.label if isinstance(about, Table) else f"column {about.id} ({about.name})"


def _without_units(header: str) -> str:
    return re.sub(r"\s*[(\[].*?[)\]]", "", header)


def _bare(header: str) -> str:
    return "".join(filter(str.isalnum, _without_units(header).lower()))


def _distinct(column: Column) -> set[Cell]:
    return {*values_of(column)} - {None}


def _distinct_in(table: Table) -> set[Cell]:
    return {cell for column in table.columns for cell in _distinct(column)}


def _likeness(distinct: Callable[[Table], set[Cell]]) -> Callable[[Table, Table], float]:
    """Sheets for several cores have the same headers, so the values and the names tell them apart."""

    def score(old: Table, new: Table) -> float:
        headers = _share(*({_bare(column.header) for column in table.columns} for table in (old, new)))
        values = _share(distinct(old), distinct(new))
        if headers < 0.5 and values < 0.5:
            return 0
        return headers + values + ((old.name == new.name) + (old.is_chron == new.is_chron)) / 4

    return score


def _share(one: AbstractSet[object], other: AbstractSet[object]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1) if one and other else 0


def _paired_columns(old: Table, new: Table) -> Pairing[Column]:
    paired = Pairing(old.columns, new.columns)

    def header(column: Column) -> str:
        is_telling = len(column.csv_numbers) == 1 and not _UNHEADED.fullmatch(column.header)
        return column.header if is_telling else ""

    paired.by(header)
    paired.by(
        lambda column: (
            header(column) and (column.header, column.get("unitsOriginal") or column.get(names.UNITS))
        )
    )
    distinct = cache(_distinct)

    def overlap(one: Column, other: Column) -> float:
        return _share(distinct(one), distinct(other)) if len(one.csv_numbers) == 1 else 0

    candidates = Pairing(paired.old, paired.new)
    candidates.best_first(overlap)
    rows = line_up(old, new, [*paired.pairs.items(), *candidates.pairs.items()])

    def sameness(one: Column, other: Column) -> float:
        is_telling = overlap(one, other) and (len(distinct(one)) > 2 or header(one) == header(other))
        return share if is_telling and (share := agreement(one, other, rows)) >= _SAME_COLUMN else 0

    paired.by(lambda column: _bare(header(column)))
    paired.best_first(sameness)
    # Of several with one header, it is unknown which has gone.
    counts = [Counter(column.header for column in side) for side in (paired.old, paired.new)]
    paired.by(
        lambda c: len(c.csv_numbers) == 1 and counts[0][c.header] == counts[1][c.header] and c.header,
        in_order=True,
    )
    return paired


def _has_units(old: Column, new: Column) -> bool:
    """Whether the source says what it said before, or what the file says."""
    units, said = new.get(names.UNITS), old.get("unitsOriginal") or old.get("formerUnits")
    if units in (said, old.get(names.UNITS)):
        return True
    match, held = standard_form(names.UNITS, units), standard_form(names.UNITS, old.get(names.UNITS))
    if not (match and held and match.term == held.term):
        return False
    datum = old.get("datum") or held.adds.get("datum", "")
    return not datum or (new.get("datum") or match.adds.get("datum", datum)) == datum


def _power_of_ten(old: Column, new: Column, rows: Rows) -> float:
    """The factor by which all values have changed, as from ka to years; or 0."""
    was, now = old.numbers(), new.numbers()
    pairs = (
        (was[row], number)
        for row, number in zip(rows, now, strict=False)
        if row is not None and row < len(was)
    )
    ratios = [b / a for a, b in pairs if a and b and math.isfinite(b / a)]
    if len(ratios) < 2 or (usual := median(ratios)) <= 0 or not (power := round(math.log10(usual))):
        return 0
    factor = 10.0**power
    return (
        factor if sum(abs(ratio / factor - 1) < 0.25 for ratio in ratios) >= _SAME_COLUMN * len(ratios) else 0
    )
