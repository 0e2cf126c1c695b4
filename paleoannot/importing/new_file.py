"""A LiPD file that is about to be written: its tables, its fields, and what is still missing."""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from paleoannot.editing.as_read import AsRead
from paleoannot.editing.backups import Run
from paleoannot.editing.citations import read_citations
from paleoannot.editing.edits import standard_form
from paleoannot.editing.placing import Placing
from paleoannot.editing.setting import is_whole_reference, whole_position
from paleoannot.errors import PaleoannotError
from paleoannot.importing.cleaning.column import NO_VALUE, Values, has_text
from paleoannot.importing.describing import Fields, described, missing_from, proposed_name
from paleoannot.importing.headings import column_facts
from paleoannot.importing.remarks import table_remarks
from paleoannot.importing.source import Facts, ModelPart, Remark, Source, Table
from paleoannot.importing.values import values_of
from paleoannot.lipd import Dataset
from paleoannot.lipd.changelog import with_entry
from paleoannot.lipd.create import create, csv_of
from paleoannot.lipd.keys import Node
from paleoannot.lipd.new_tables import NewTable, put_table
from paleoannot.lipd.writer import is_same_file
from paleoannot.names import AXIS_NAMES
from paleoannot.schema.address import Address, split_number
from paleoannot.schema.values import Value, parse_value, value_text
from paleoannot.settings import load_settings

NAME = Address("", "dataSetName")
EMPTY = " (empty)"


@dataclass(eq=False)
class ReadTable:
    source: Source
    table: Table

    @cached_property
    def values(self) -> Values:
        return values_of(self.table)

    @cached_property
    def facts(self) -> dict[int, Facts]:
        return {
            column: column_facts(self.table, column, cells, self.values.facts.get(column, {}))
            for column, cells in self.values.columns.items()
        }

    @cached_property
    def columns(self) -> list[tuple[Facts, list[str]]]:
        """Those of the source, each followed by any that was worked out from it."""
        columns = []
        for number, cells in self.values.columns.items():
            columns.append((self.facts[number], cells))
            for facts, derived in self.values.derived.get(number, ()):
                own = self.facts[number]
                facts = {key: text.replace("{}", own.get(key, "")) for key, text in facts.items()}
                columns.append(({key: text for key, text in facts.items() if text}, derived))
        if len(columns) == 1:
            about = {"variableName": "row", "description": "The number of the row in the source."}
            columns.append((about, [str(row + 1) for row in self.values.rows]))
        return columns

    @cached_property
    def remarks(self) -> list[Remark]:
        return table_remarks(self.table, self.values)

    def as_new(self, filename: str) -> NewTable:
        columns = [_column(facts, cells) for facts, cells in self.columns]
        names = Counter(column["variableName"] for column in columns)
        for column in columns:
            if names[column.get("inferredFrom")] != 1:
                column.pop("inferredFrom", None)
        description = {
            "tableName": self.table.name,
            "filename": filename,
            "missingValue": NO_VALUE,
            "notes": "\n".join(filter(None, (self.table.notes, *self.values.labels))),
            "columns": [
                {"number": number, "TSid": _new_id(), **column} for number, column in enumerate(columns, 1)
            ],
        }
        where = self.source.path.name + (f", {self.table.place}" if self.source.fingerprint else "")
        said = "".join(f"; {remark}" for remark in self.values.remarks)
        new = NewTable(
            {key: value for key, value in description.items() if value},
            csv_of([cells for _, cells in self.columns]),
            self.table.is_chron,
            where + said,
        )
        return self._in_run(new, self.table.model) if self.table.model else new

    def _in_run(self, new: NewTable, part: ModelPart) -> NewTable:
        if part.members:
            if self.table.dropped_columns or len(self.values.rows) != part.csv.count(b"\n"):
                raise PaleoannotError(f"{self.source.path}: an ensemble is taken whole, or left out")
            members = new.description["columns"][1]
            members["number"] = [*range(2, part.members + 2)]
            members.pop("variableNameOriginal", None)
        run = self.source.fingerprint
        return replace(
            new, csv=part.csv or new.csv, is_chron=True, kind=part.kind, run=run, method=part.method
        )


class NewFile:
    def __init__(self, tables: Iterable[ReadTable]) -> None:
        self.read = _without_repeats([*tables])  # With those of which nothing is left to write.
        self.tables = [each for each in self.read if each.values.rows and each.values.columns]
        studies = {id(each.table.sheet.study): each.table.sheet.study for each in self.tables}
        self.fields, self.remarks = described([*studies.values()])
        self._stated = {*self.fields}

    @property
    def missing(self) -> list[str]:
        return missing_from(self.fields)

    @property
    def name(self) -> str:
        """Empty if none was given and none can be proposed."""
        return str(self.fields.get(NAME, "")) or proposed_name(self.fields)

    def set_all(self, given: Mapping[str, Value | Path]) -> None:
        for name, value in given.items():
            self.set(Address.parse(name), value)

    def set(self, address: Address, given: Value | Path) -> None:
        """Raises PaleoannotError if the field cannot hold it. A whole publication takes BibTeX or RIS."""
        if address.is_whole_item:
            self._cite(address, given if isinstance(given, Path) else value_text(given))
            return
        if is_whole_reference(address, given):
            self._cite(Address("", "pub", address.item), str(given))
            return
        if position := whole_position(address, given):
            self.set_all(position)
            return
        try:
            value = parse_value(address.definition, str(given) if isinstance(given, Path) else given)
        except ValueError as error:
            raise PaleoannotError(str(error)) from None
        if address.definition.vocabulary and (match := standard_form(address.field, value_text(value))):
            value = match.term
        self.fields[address] = value

    def take_answers(self, other: "NewFile") -> None:
        """The archive and the paper that a person gave for another part of the same source."""
        if other.tables[0].source is self.tables[0].source:
            has_paper = any(address.definition.owner == "pub" for address in self.fields)
            for address in other.fields.keys() - other._stated - self.fields.keys():
                if address.field == "archiveType" or (address.definition.owner == "pub" and not has_paper):
                    self.fields[address] = other.fields[address]

    def _cite(self, address: Address, given: str | Path) -> None:
        if address.field != "pub":
            raise PaleoannotError(f"{address.name} is not one field; set {address.name}.agency, for example")
        citations = read_citations(given) if given else []
        replaced = range(address.item, address.item + max(len(citations), 1))
        self.fields = {
            a: v for a, v in self.fields.items() if a.definition.owner != "pub" or a.item not in replaced
        }
        for item, citation in enumerate(citations, address.item):
            self.fields |= {Address("", name, item): value for name, value in citation.items()}

    def write(self, path: Path, run: Run, force: bool = False) -> list[str]:
        """Returns any warnings. An existing file is replaced only if forced, and a source never."""
        if any(each.source.fingerprint and is_same_file(path, each.source.path) for each in self.tables):
            raise PaleoannotError(f"{path}: that is the source; choose another name")
        name = self.name or path.stem
        tables = _named(self.tables, name, Counter())
        metadata: Node = {
            "dataSetName": name,
            "datasetId": _new_id(),
            "lipdVersion": 1.3,
            "createdBy": "paleoannot",
        }
        _put_all(metadata, {address: value for address, value in self.fields.items() if address != NAME})
        sections: dict[tuple[str, str], Node] = {}
        for table in tables:
            put_table(sections.setdefault((table.section, table.run), {}), table)
        for (key, _), section in sections.items():
            metadata.setdefault(key, []).append(section)
        metadata = with_entry(metadata, [table.change for table in tables], load_settings().curator, [])
        sources = {each.source: None for each in self.tables}
        origins = (
            source.path.name + (f" (SHA-256 {source.fingerprint})" if source.fingerprint else "")
            for source in sources
        )
        metadata["changelog"][0]["notes"] = f"Made from {' and '.join(origins)}"
        with run.writing(path, force=force) as warnings:
            create(path, metadata, {table.description["filename"]: table.csv for table in tables}, force)
        return warnings

    def tables_for(self, dataset: Dataset, *_: object) -> list[NewTable]:
        """To add to a file that exists."""
        counts = Counter("chron" if id.startswith("c") else "paleo" for id, _ in dataset.sections)
        return _named(self.tables, dataset.name, counts)


def file_name(name: str) -> str:
    """One that every system takes."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "_", name).strip(". ")[:100] or "data"


def _named(tables: list[ReadTable], name: str, sections: Counter[str]) -> list[NewTable]:
    stem = re.sub(r"[^A-Za-z0-9.-]+", "_", name).strip("._")[:60] or "data"
    counts, named = Counter[str](), []
    for each in tables:
        kind = "chron" if each.table.is_chron else "paleo"
        part = each.table.model.kind if each.table.model else "measurement"
        start = f"{kind}{sections[kind] + 1}{'' if part == 'measurement' else 'model1'}{part}"
        counts[start] += 1
        named.append(each.as_new(f"{stem}.{start}{counts[start]}.csv"))
    return named


def _without_repeats(tables: list[ReadTable]) -> list[ReadTable]:
    """NOAA's files for one study each repeat its dates."""
    dates = [each for each in tables if each.table.is_chron and not each.table.model]
    repeats = {
        later
        for index, later in enumerate(dates)
        for earlier in dates[:index]
        if later.source is not earlier.source
        and (later.values.columns, later.facts) == (earlier.values.columns, earlier.facts)
    }
    return [each for each in tables if each not in repeats]


def _column(facts: Facts, cells: list[str]) -> Node:
    name = facts["variableName"]
    column: Node = {key: facts[key] for key in ("variableName", "variableNameOriginal") if key in facts}
    # lipdR refuses anything but numbers under these, and takes an empty column for logical.
    if name.lower() in AXIS_NAMES and ((is_empty := {*cells} <= {NO_VALUE}) or has_text(cells)):
        column = {
            "variableName": name + (EMPTY if is_empty else " (text)"),
            "variableNameOriginal": column.get("variableNameOriginal", name),
        }
    fields: Fields = {}
    for key, text in facts.items():
        address = Address("column", *split_number(key))
        with suppress(ValueError):
            if key not in column:
                fields[address] = parse_value(address.definition, text)
                continue
        if key not in column:  # Such as words where a number belongs.
            notes = Address("column", "notes")
            fields[notes] = f"{fields.get(notes, facts.get('notes', ''))} {address.label}: {text}".strip()
    _put_all(column, fields)
    return column


def _put_all(node: Node, fields: Fields) -> None:
    placing = Placing(AsRead(), node, [node])
    filled = {address: value for address, value in fields.items() if value != ""}
    for address, value in sorted(filled.items(), key=lambda each: each[0].item):
        # Items are counted afresh, as one that is empty leaves no gap.
        earlier = {
            a.item for a in filled if a.definition.owner == address.definition.owner and a.item < address.item
        }
        placing.put(address._replace(item=len(earlier)), value, None)


def _new_id() -> str:
    return "PA" + secrets.token_hex(9)
