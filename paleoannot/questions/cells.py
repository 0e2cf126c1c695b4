"""One field of one column, as plain values: small enough to keep for thousands of files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.quantities import term_of
from paleoannot.columns.remarks import comparable, remarks_of, without_own_name
from paleoannot.columns.roles import AXES, column_role
from paleoannot.columns.series import summarize
from paleoannot.columns.value_kinds import NO_VALUES, Values, values_of
from paleoannot.editing.edits import KEEP, Edit, Kind, standard_form
from paleoannot.lipd import Column, Dataset
from paleoannot.schema.address import Address

Pairs = tuple[tuple[str, str], ...]

# The context of a respelling that was judged safe in its own column.
SAFE: Pairs = (("match", "safe"),)
# In the context of a matrix, this names its table in place of a column's name.
LIKE = "like"
# What else must agree for a logged decision to fit a column. Logs hold these, so they must not change.
_FOR_WRITTEN = {
    names.KIND: ("role",),
    names.NAME: ("table",),
    names.PROXY: ("archive",),
    names.UNITS: ("quantity",),
    names.SEASON: ("hemisphere",),
}
_FOR_MISSING = {
    names.KIND: ("name",),
    names.PROXY: ("archive", "name", "observed"),
    names.UNITS: ("name", "table"),
    names.VARIABLE: ("archive", "name", "proxy"),
    names.DETAIL: ("archive", "name", "variable"),
    names.SEASON: ("archive", "hemisphere", "name", "variable"),
    names.DIRECTION: ("archive", "name", "variable"),
}
LIKELY = 0.5  # From these odds on, a first choice says something of its column.
_NAMES_SHOWN = 8
_FEWEST_IN_OLD_SET = 8


class Choice(NamedTuple):
    """An answer that can be given."""

    value: str  # A term, a NoValue, KEEP, or any text. Empty text clears the field.
    label: str = ""
    probability: float | None = None
    note: str = ""
    warns: bool = False  # The note is a reason to think twice.
    adds: Pairs = ()  # Facts written with it, into empty keys only.
    chain: Pairs = ()  # Each field and its value, if it answers several, or another than was asked.
    is_own: bool = False  # It is no term, and is meant as it stands.
    edits: tuple[Edit, ...] | None = None  # All that it does, for an option of another part of the program.


class Facts(NamedTuple):
    """What is known of a column, in standard terms where there are any. Logs use these names."""

    dataSetName: str
    column: str = ""
    name: str = ""
    role: str = ""
    quantity: str = ""
    table: str = ""
    archive: str = ""
    proxy: str = ""
    observed: str = ""
    variable: str = ""
    hemisphere: str = ""


class Topic(NamedTuple):
    """What a logged decision is about."""

    field: str
    text: str  # Empty where the field is missing, and for the names of a matrix.
    context: Pairs


class Cell(NamedTuple):
    field: str
    item: int
    text: str
    facts: Facts
    label: str
    header: str = ""
    anchor: str = ""
    values: Values = Values(NO_VALUES)
    remarks: str = ""  # What the file says about the column.
    matrix: str = ""  # What the matrix that it is in holds.
    is_label: bool = False  # Its header may say which one it is, such as a taxon, and not what is measured.
    # The rest is what a survey adds.
    first: Choice | None = None
    sure: Kind | None = None  # The kind of the edit that takes a sure first choice.
    also: tuple[str, ...] = ()  # The interpretation's other open fields, which are asked with it.
    apart: str = ""  # What else the file says that could change the answer.
    rivals: tuple[str, ...] = ()  # The headers that claim its first choice as their name.
    follows: str = ""  # The column whose error it is, and whose units it shares.
    is_read_so: bool = False  # Its table's profile bears out its first choice of name.
    waits: bool = False  # It is only a question if the column is interpreted.
    record: str = ""  # The same for its twins in other files.
    need: str = ""  # Why a standard or a merge asks for it.
    turn: int = 0  # Its place among their questions.
    given: tuple[Choice, ...] = ()  # Their own options.

    @property
    def column(self) -> str:
        return self.facts.column

    @property
    def address(self) -> Address:
        return Address(self.facts.column, self.field, self.item)

    @property
    def is_sure(self) -> bool:
        return self.sure is not None

    @property
    def odds(self) -> float:
        """Of its first choice. One that the model did not propose comes from the file or a person."""
        return 0 if not self.first else 1 if self.first.probability is None else self.first.probability

    @property
    def is_closed_choice(self) -> bool:
        """Whether only its own options will do, as with the two sides of a merge."""
        return any(choice.edits is not None for choice in self.given)

    @property
    def subject(self) -> str:
        return f"the {self.matrix} matrix" if self.matrix else self.facts.name

    @property
    def table(self) -> str:
        return self.facts.column.rpartition(".")[0]

    @property
    def id(self) -> str:
        """Names its column wherever the file is moved to."""
        return member_id(self.facts.dataSetName, self.facts.column)

    @property
    def topic(self) -> Topic:
        facts, field = self.facts, self.field
        keys = (
            _FOR_WRITTEN.get(field, ()) if self.text else _FOR_MISSING.get(field, ("column", "dataSetName"))
        )
        return Topic(field, self.text, tuple((key, fact) for key in keys if (fact := getattr(facts, key))))

    @property
    def matrix_topic(self) -> Topic | None:
        """For a field that depends on the name, where the name only says which of many columns this is."""
        if not self.is_label or (self.text and self.field != names.NAME):
            return None
        facts = {key: fact for key, fact in self.topic.context if key != "name"}
        facts |= {LIKE: self.table, "dataSetName": self.facts.dataSetName}
        return Topic(self.field, "", tuple(sorted(facts.items())))

    def described(self, topic: Topic) -> str:
        """The remarks, ready to compare with those of a decision on this topic."""
        if LIKE not in dict(topic.context):
            return comparable(self.remarks)
        return "" if self.field == names.NAME else without_own_name(self.remarks, self.header)

    def parts(self, choice: Choice) -> list[tuple["Cell", Choice]]:
        """A chain as its single answers, each with the cell that it would then have been asked in."""
        if not choice.chain:
            return [(self, choice)]
        variable = dict(choice.chain).get(names.VARIABLE) or self.facts.variable
        later = self._replace(text="", facts=self.facts._replace(variable=variable))
        return [
            (self if field == self.field else later._replace(field=field), Choice(value))
            for field, value in choice.chain
            if field == self.field or field in self.also
        ]

    def edits(self, choice: Choice, kind: Kind = "choice") -> list[Edit]:
        """For a single answer. They need no open file, and are refused if it has moved on."""
        value = self.text if choice.value == KEEP else choice.value
        kept = [Edit(self.address, value, "kept", was=value, anchor=self.anchor)] * bool(value)
        if value == self.text:
            return kept
        match = standard_form(self.field, self.text) if self.column else None
        adds = dict(match.adds if match and match.term == value and match.kind == "adds" else {})
        edit = Edit(
            self.address, value, kind, tuple((adds | dict(choice.adds)).items()), self.text, self.anchor
        )
        return [edit, *kept] if choice.is_own else [edit]


class Member(NamedTuple):
    path: Path
    cell: Cell

    @property
    def dataset(self) -> str:
        return self.cell.facts.dataSetName


def member_id(dataset_name: str, column: str) -> str:
    return f"{dataset_name} {column}".strip()


def term_or_text(field: str, text: str) -> str:
    return term_of(field, text) or text


def cells_at(target: Dataset | Column, addresses: Iterable[Address]) -> list[Cell]:
    """These fields of one column or data set, as they are now."""
    if not (addresses := list(addresses)):
        return []
    if isinstance(target, Dataset):
        quantities = (c for c in target.paleo_columns if column_role(c) in ("measured", "inferred"))
        label = ", ".join(sorted({term_or_text(names.NAME, c.name) for c in quantities})[:_NAMES_SHOWN])
        return [Cell(f, item, target.answer(f, item), Facts(target.name), label) for _, f, item in addresses]
    facts, units, matrix = _facts(target), target.get(names.UNITS), profile_of(target).matrix
    label = target.name + (f" [{units}]" if units else "")
    values = values_of(target, facts.role, term_or_text(names.NAME, target.name))
    shared = label, target.header, target.tsid or target.header, values
    held = (matrix.group or matrix.kind) if matrix else ""
    is_label = bool(matrix) or _was_in_a_set(target, facts.role)
    cells = []
    for _, field, item in addresses:
        is_about_one = field in names.INTERPRETATION_FIELDS
        variable = term_or_text(names.VARIABLE, target.get(names.VARIABLE, item)) if is_about_one else ""
        own = facts._replace(variable=variable) if variable else facts
        remarks = remarks_of(target, field)
        cells.append(Cell(field, item, target.answer(field, item), own, *shared, remarks, held, is_label))
    return cells


def _facts(column: Column) -> Facts:
    dataset, role, term = column.dataset, column_role(column), term_of(names.NAME, column.name)
    latitude = dataset.latitude
    return Facts(
        dataset.name,
        column.id,
        column.header
        if role == "auxiliary"
        else term or column.name,  # An error's header says what it is of.
        role,
        term or f"other {role} columns",
        "chronData" if column.is_chron else "",
        term_or_text(names.ARCHIVE, dataset.get(names.ARCHIVE)),
        term_or_text(names.PROXY, column.get(names.PROXY)),
        term_or_text(names.PROXY, column.get("proxyObservationType") or column.get(names.SOURCE)),
        "",
        "" if latitude is None else "south" if latitude < 0 else "north",
    )


def _was_in_a_set(column: Column, role: str) -> bool:
    """Logs of version 2 took the unnamed columns of any wide table for a matrix."""
    if column.is_chron or len(column.table.columns) < _FEWEST_IN_OLD_SET or role in (*AXES, "auxiliary"):
        return False
    return not term_of(names.NAME, column.name) and (summarize(column).low or 0) >= 0
