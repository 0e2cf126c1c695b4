"""Adding tables to a file: measurements, and the dates, summary and ensemble of an age model's run."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from paleoannot.errors import PaleoannotError
from paleoannot.lipd.changelog import Change
from paleoannot.lipd.dataset import Dataset
from paleoannot.lipd.keys import Node, keys_for, listed, nodes, text_of, value_of

TableKind = Literal["measurement", "summary", "ensemble", "distribution"]
Touch = Callable[[Node], object]  # Told of each object before it is changed.


@dataclass(frozen=True)
class NewTable:
    description: Node  # The table's metadata, with its filename and columns.
    csv: bytes
    is_chron: bool
    source: str  # Where it came from, for the changelog.
    kind: TableKind = "measurement"
    run: str = ""  # Shared by the tables of one run, which make one chronology.
    method: Node = field(default_factory=dict)

    @property
    def section(self) -> str:
        return "chronData" if self.is_chron else "paleoData"

    @property
    def change(self) -> Change:
        return Change("", "", "", self.section, "", f"{self.description['filename']}, from {self.source}")


def in_sections(tables: Iterable[NewTable]) -> list[list[NewTable]]:
    sections: dict[object, list[NewTable]] = {}
    for number, table in enumerate(tables):
        sections.setdefault(table.run or number, []).append(table)
    return [*sections.values()]


def put_table(section: Node, table: NewTable) -> None:
    holder = section if table.kind == "measurement" else section.setdefault("model", [{}])[0]
    holder.setdefault(f"{table.kind}Table", []).append(table.description)
    if table.method:
        holder["method"] = table.method


def add_tables(dataset: Dataset, tables: list[NewTable], touch: Touch, into: str = "") -> None:
    """Put them in the section with the id `into`, or else in last sections of their own.

    A run that the file already holds is completed where it stands, as after a question about it is answered.
    """
    for group in in_sections(tables):
        sections = {id: each for id, each in dataset.sections if isinstance(each, dict)}
        run = next((each for each in sections.values() if _holds_run(dataset, each, group)), None)
        fresh: Node = {}
        for table in group:
            if run and (twin := _twin(dataset, run, table)):
                _take_units(twin, table.description, touch)
            else:
                table.description["filename"] = name = free_name(dataset, table.description["filename"])
                dataset.staged[name] = table.csv
                put_table(fresh, table)
        if run and "model" in fresh:
            _extend(nodes(run["model"])[0], fresh.pop("model")[0], touch)
        section = run or sections.get(into)
        if section and not keys_for(section, "columns"):
            _extend(section, fresh, touch)
        else:
            _extend(dataset.metadata, {group[0].section: [fresh]}, touch)


def free_name(dataset: Dataset, filename: str) -> str:
    """One that no CSV of the file has, and that leads into no folder."""
    name = re.sub(r"(?i)\.csv$|.*[/\\]", "", filename) or "table"
    names = (f"{name}{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return next(name for name in names if not dataset.has_csv(name))


def _extend(node: Node, more: Node, touch: Touch) -> None:
    touch(node)
    for name, items in more.items():
        key = next(iter(keys_for(node, name)), name)
        node[key] = [*listed(node.get(key)), *items] if isinstance(items, list) else items


def _holds_run(dataset: Dataset, section: object, group: list[NewTable]) -> bool:
    if not isinstance(section, dict) or not isinstance(section.get("model"), list):
        return False
    return any(table.kind != "measurement" and _twin(dataset, section, table) for table in group)


def _twin(dataset: Dataset, section: Node, table: NewTable) -> Node | None:
    """The table of that section with the very same values."""
    holders = [section] if table.kind == "measurement" else nodes(section.get("model"))[:1]
    for each in (node for holder in holders for node in nodes(value_of(holder, f"{table.kind}Table"))):
        with suppress(PaleoannotError):
            if dataset.csv(text_of(each, "filename")) == table.csv:
                return each
    return None


def _take_units(old: Node, new: Node, touch: Touch) -> None:
    for column, stated in zip(nodes(old.get("columns")), new["columns"], strict=False):
        if stated.get("units") and not text_of(column, "units"):
            touch(column)
            column |= {key: stated[key] for key in ("variableName", "units")}
