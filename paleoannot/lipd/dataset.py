"""An opened LiPD file."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from paleoannot.errors import PaleoannotError
from paleoannot.lipd import json_text, limits
from paleoannot.lipd.archive import Archive
from paleoannot.lipd.keys import Node, as_number, keys_for, listed, nodes, text_of, value_of
from paleoannot.lipd.places import answer_at, is_kept_at, items_of, node_at, text_at
from paleoannot.lipd.table import Column, Table, column_entries
from paleoannot.text import decode_with_encoding

_SECTIONS = {"paleoData": "", "chronData": "c"}
_SAMPLED_BYTES = 2 * limits.MEGABYTE


def read(path: Path | str) -> "Dataset":
    """Open a file, or raise PaleoannotError. Tables are read when their values are first needed."""
    try:
        return Dataset(Archive(Path(path)))
    except MemoryError:
        raise PaleoannotError(f"{path}: there is not enough memory to open it") from None


class Dataset:
    def __init__(self, archive: Archive, is_sampled: bool = False) -> None:
        """Of a large table, a sampled data set has only the first rows. It is never to be saved."""
        self.archive, self.is_sampled = archive, is_sampled
        self.path = archive.path
        try:
            self.text, self.encoding = decode_with_encoding(archive.read(archive.metadata_name))
            metadata = json_text.parse(self.text)
        except ValueError as error:
            raise PaleoannotError(
                f"{self.path}: {archive.metadata_name} is not usable JSON: {error}"
            ) from error
        if not isinstance(metadata, dict):
            raise PaleoannotError(f"{self.path}: not a LiPD file: its metadata is not a JSON object")
        self.metadata: Node = metadata
        self.revision = 0  # Raised by every edit, so that what is worked out from the metadata can be kept.
        self.staged: dict[str, bytes] = {}  # The CSVs that unsaved edits made, by their tables' filenames.
        # The ids of columns, tables and models that go with the save. Until then, the rest keep theirs.
        self.removed: set[str] = set()
        self.find_tables()

    def find_tables(self) -> None:
        """Call it again when a table or its values have changed."""
        # Every place that should hold a table, by id, whatever it does hold.
        self.table_entries = dict(self._table_entries())
        tables = {id: raw for id, raw in self.table_entries.items() if isinstance(raw, dict)}
        if len(tables) + sum(len(column_entries(raw)) for raw in tables.values()) > limits.COLUMNS:
            raise PaleoannotError(f"{self.path}: too large: over the limit of {limits.COLUMNS:,} columns")
        every = [Table(self, id, raw) for id, raw in tables.items()]
        self.tables = [table for table in every if table.id not in self.removed]
        self.columns = [column for table in self.tables for column in table.columns]
        self.paleo_columns = [column for column in self.columns if not column.is_chron]
        self.by_position = {column.id: column for table in every for column in table.described}
        vars(self).pop("tsid_counts", None)

    def has_csv(self, filename: str) -> bool:
        return filename in self.staged or bool(self.archive.find(filename))

    def csv(self, filename: str) -> bytes:
        """With any unsaved edits. Raises PaleoannotError."""
        if filename in self.staged:
            return self.staged[filename]
        if not (member := self.archive.find(filename)):
            raise PaleoannotError(f"{self.path}: {filename} is not in the file")
        if self.is_sampled and self.archive.size(member) > _SAMPLED_BYTES:
            return next(self.archive.chunks(member)).rpartition(b"\n")[0]
        if self.archive.size(member) > limits.TABLE_BYTES:
            limit = f"{limits.TABLE_BYTES:,} bytes for a table"
            raise PaleoannotError(f"{self.path}: {filename} is over the limit of {limit}")
        return self.archive.read(member)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}, {len(self.columns)} columns>"

    def get(self, field: str, item: int = 0) -> str:
        """A public field, such as `pub2.doi`, or any key of the root, as text; empty if it is not set."""
        return text_at(self.metadata, field, item, on_column=False)

    def answer(self, field: str, item: int = 0) -> str:
        """As `get`, but a NoValue where that is the answer."""
        return answer_at(self.metadata, field, item, "")

    def is_kept(self, field: str, item: int = 0) -> bool:
        """Whether a person chose to keep the text that the field now has."""
        return is_kept_at(self.metadata, field, item, "")

    def column(self, id_or_tsid: str) -> Column:
        if column := self.by_position.get(id_or_tsid):
            return column
        found = [column for column in self.columns if id_or_tsid and column.tsid == id_or_tsid]
        if len(found) > 1:
            positions = ", ".join(column.id for column in found)
            raise PaleoannotError(
                f"{self.path}: columns {positions} share the TSid {id_or_tsid}; give a position"
            )
        if not found:
            raise PaleoannotError(f"{self.path}: no column has the TSid or position {id_or_tsid}")
        return found[0]

    @cached_property
    def tsid_counts(self) -> Counter[str]:
        """How many columns have each TSid. Whoever changes a TSid keeps this up to date."""
        return Counter(column.tsid for column in self.columns)

    @property
    def sections(self) -> Iterator[tuple[str, Any]]:
        """What each place in paleoData and chronData holds, by ids such as `1` and `c1`."""
        for key, prefix in _SECTIONS.items():
            for number, section in enumerate(listed(value_of(self.metadata, key)), 1):
                yield f"{prefix}{number}", section

    @property
    def models(self) -> dict[str, Node]:
        """By ids such as `c1.m1`."""
        return {
            f"{id}.m{number}": model
            for id, section in self.sections
            if isinstance(section, dict)
            for number, model in enumerate(nodes(value_of(section, "model")), 1)
            if f"{id}.m{number}" not in self.removed
        }

    @property
    def name(self) -> str:
        return self.get("dataSetName") or self.path.stem

    @property
    def publications(self) -> list[Node]:
        return items_of(self.metadata, "pub")

    @property
    def grants(self) -> list[Node]:
        return items_of(self.metadata, "funding")

    @property
    def titles(self) -> list[str]:
        return [title for publication in self.publications if (title := text_of(publication, "title"))]

    @property
    def geo(self) -> Node:
        return node_at(self.metadata, "geo") or {}

    @property
    def site_name(self) -> str:
        return self.get("geo.siteName")

    @property
    def longitude(self) -> float | None:
        return as_number(self.get("geo.longitude"))

    @property
    def latitude(self) -> float | None:
        return as_number(self.get("geo.latitude"))

    @property
    def elevation(self) -> float | None:
        return as_number(self.get("geo.elevation"))

    def _table_entries(self) -> Iterator[tuple[str, Any]]:
        for id, section in self.sections:
            # Before LiPD 1.2 a section was itself a table.
            if not isinstance(section, dict) or keys_for(section, "columns"):
                tables = [section]
            else:
                tables = [t for key in keys_for(section, "measurementTable") for t in listed(section[key])]
            yield from ((f"{id}.{index}", table) for index, table in enumerate(tables, 1))
