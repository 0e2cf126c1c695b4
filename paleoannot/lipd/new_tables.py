"""Adding tables to a file: measurements, and the dates, summary and ensemble of an age model's run."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Literal

from paleoannot.errors import PaleoannotError
from paleoannot.lipd.changelog import Change
from paleoannot.lipd.dataset import Dataset
from paleoannot.lipd.keys import Node, keys_for, listed, nodes, text_of, value_of

TableKind = Literal["measurement", "summary", "ensemble"]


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


def with_tables(dataset: Dataset, tables: list[NewTable]) -> tuple[Node, dict[str, bytes]]:
    """The metadata with the tables in last sections of their own, and the CSVs to put beside it.

    A run that the file already holds is completed where it stands, as after a question about it is answered.
    """
    metadata, members = dict(dataset.metadata), dict[str, bytes]()
    for group in in_sections(tables):
        key = next(iter(keys_for(metadata, group[0].section)), group[0].section)
        metadata[key] = sections = [*listed(metadata.get(key))]
        at = next((at for at, each in enumerate(sections) if _holds_run(dataset, each, group)), len(sections))
        sections[at : at + 1] = [deepcopy(sections[at]) if at < len(sections) else {}]
        for table in group:
            filename = text_of(table.description, "filename")
            if twin := _twin(dataset, sections[at], table):
                _take_units(twin, table.description)
            elif dataset.archive.find(filename) or filename in members:
                raise PaleoannotError(
                    f"{dataset.path}: not saved: it already holds a table called {filename}"
                )
            else:
                put_table(sections[at], table)
                members[filename] = table.csv
    return metadata, members


def _holds_run(dataset: Dataset, section: object, group: list[NewTable]) -> bool:
    if not isinstance(section, dict) or not isinstance(section.get("model"), list):
        return False
    return any(table.kind != "measurement" and _twin(dataset, section, table) for table in group)


def _twin(dataset: Dataset, section: Node, table: NewTable) -> Node | None:
    """The table of that section with the very same values."""
    holders = [section] if table.kind == "measurement" else nodes(section.get("model"))[:1]
    for each in (node for holder in holders for node in nodes(value_of(holder, f"{table.kind}Table"))):
        member = dataset.archive.find(text_of(each, "filename"))
        if (
            member
            and dataset.archive.size(member) == len(table.csv)
            and dataset.archive.read(member) == table.csv
        ):
            return each
    return None


def _take_units(old: Node, new: Node) -> None:
    for column, stated in zip(nodes(old.get("columns")), new["columns"], strict=False):
        if stated.get("units") and not text_of(column, "units"):
            column |= {key: stated[key] for key in ("variableName", "units")}
