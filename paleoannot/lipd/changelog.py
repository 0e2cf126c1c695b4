"""The changelog entry that goes with a save, in LiPDverse's wording."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal, NamedTuple

from paleoannot.lipd.keys import Node, as_text, keys_for, listed, nodes, text_of, value_of
from paleoannot.schema.address import Address

_VERSION = re.compile(r"v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?", re.IGNORECASE)
_SENTENCE = re.compile(
    r"(?s)(?:(?P<name>.*?) \((?P<tsid>[^()]*)\): )?(?:paleoData_|chronData_)?(?P<key>[\w.]+): "
    r"'(?P<old>.*?)' (?:has been replaced by '(?P<new>.*)'|was added|was removed)"
)
_LONGEST_SENTENCE = 5000  # Matching is quadratic at worst.
_ROOT_CATEGORIES = {"geo": "Geographic", "pub": "Publication", "funding": "Funding"}
_COLUMN_CATEGORIES = {"interpretation": "Interpretation", "calibration": "Calibration"}
VALUES, COLUMN = "values", "column"  # The keys of a change to a column's values, and to the whole of it.
_DATA_KEYS = (VALUES, COLUMN, "paleoData", "chronData")
# Version 0.1.0 did not write it, which is how `check` knows the changes that it made.
SOFTWARE_KEY = "software"
# Starts the note on faults that a rebuilt manifest would otherwise hide.
BAG_FAULT_NOTE = "Before this save, "


@dataclass(frozen=True)
class Change:
    """One value that differs from the file. `key` is like `units` or `interpretation1_variable`."""

    column: str  # Its position; empty for the data set itself.
    name: str
    tsid: str
    key: str
    old: str
    new: str
    kind: Literal["choice", "suggestion", "respelling", "kept", "bookkeeping"] = "choice"
    address: Address | None = None  # The field that was edited; none for a key that only follows one.

    @property
    def is_of_data(self) -> bool:
        return self.key in _DATA_KEYS

    @property
    def category(self) -> str:
        section = "Chron" if (self.column or self.key).startswith("c") else "Paleo"
        if self.is_of_data:
            return f"{section}Data {'values' if self.key == VALUES else 'table'}"
        if not self.column:
            return f"{_ROOT_CATEGORIES.get(self._owner, 'Base')} metadata"
        return f"{section} {_COLUMN_CATEGORIES.get(self._owner, 'Column')} metadata"

    @property
    def sentence(self) -> str:
        replaced = f"{self.key}: '{self.old}' has been replaced by '{self.new}'"
        if self.is_of_data and not (self.old and self.new):
            replaced = f"{self.key}: '{self.old or self.new}' was {'removed' if self.old else 'added'}"
        if not self.column:
            return replaced
        section = "chronData_" if self.column.startswith("c") else "paleoData_"
        prefix = "" if self._owner in _COLUMN_CATEGORIES else section
        return f"{self.name} ({self.tsid or self.column}): {prefix}{replaced}"

    @property
    def _owner(self) -> str:
        return self.key.partition("_")[0].rstrip("0123456789") if "_" in self.key else ""


def with_entry(metadata: Node, changes: Sequence[Change], curator: str, bag_faults: list[str]) -> Node:
    """A shallow copy of the metadata with the changes logged and its version raised."""
    key = next(iter(keys_for(metadata, "changelog")), "changelog")
    history = listed(metadata.get(key))
    # Only this spelling: the LinkedEarth wiki's dataSetVersion is a numbering of its own.
    stated = as_text(metadata.get("datasetVersion")).strip()
    chosen = stated if any(change.key == "datasetVersion" for change in changes) else ""
    stated = "" if chosen else stated
    written = [stated, *(text_of(entry, "version").strip() for entry in nodes(history))]
    last = max(
        (tuple(map(int, m.groups("0"))) for text in written if (m := _VERSION.match(text))), default=None
    )
    entry: Node = {"version": f"{last[0]}.{last[1]}.{last[2] + 1}" if last else "1.0.0"}
    if last and any(change.is_of_data for change in changes):
        entry["version"] = f"{last[0]}.{last[1] + 1}.0"
    if (found := _VERSION.fullmatch(chosen)) and tuple(map(int, found.groups("0"))) > (last or ()):
        entry["version"] = chosen
    if last:
        entry["lastVersion"] = ".".join(map(str, last))
    entry |= {"curator": curator, "timestamp": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC", "changes": {}}
    for change in changes:
        # pylipd keeps only the first letter of a sentence that is not in an array of its own.
        entry["changes"].setdefault(change.category, []).append([change.sentence])
    entry[SOFTWARE_KEY] = "paleoannot"
    if bag_faults:
        entry["notes"] = BAG_FAULT_NOTE + "; ".join(bag_faults)
    version = {"datasetVersion": entry["version"]} if _VERSION.fullmatch(stated) else {}
    return metadata | version | {key: [entry, *history]}


def earlier_bag_faults(metadata: Node) -> list[str]:
    notes = (text_of(entry, "notes") for entry in nodes(value_of(metadata, "changelog")))
    return [note.removeprefix(BAG_FAULT_NOTE) for note in notes if note.startswith(BAG_FAULT_NOTE)]


class LoggedChange(NamedTuple):
    name: str  # The column's; empty for the data set itself.
    tsid: str  # Or the column's position, if it had no TSid.
    key: str
    old: str
    new: str


class LogEntry(NamedTuple):
    version: str
    curator: str
    timestamp: str
    software: str
    changes: list[LoggedChange]  # Those in the usual wording.


def log_entries(metadata: Node) -> list[LogEntry]:
    """In the file's order, which is usually newest first."""
    return [
        LogEntry(
            text_of(entry, "version"),
            text_of(entry, "curator"),
            text_of(entry, "timestamp"),
            text_of(entry, SOFTWARE_KEY),
            [
                LoggedChange(**found.groupdict(""))
                for sentence in _sentences(value_of(entry, "changes"))
                if len(sentence) < _LONGEST_SENTENCE and (found := _SENTENCE.fullmatch(sentence))
            ],
        )
        for entry in nodes(value_of(metadata, "changelog"))
    ]


def save_marks(metadata: Node) -> list[str]:
    """A text for each entry, in the file's order, by which copies of a file know their shared saves."""
    return [
        " ".join([text_of(entry, "timestamp"), *islice(_sentences(value_of(entry, "changes")), 20)])
        for entry in nodes(value_of(metadata, "changelog"))
    ]


def _sentences(changes: Any) -> Iterator[str]:
    if isinstance(changes, str):
        yield changes
    elif isinstance(changes, (dict, list)):
        for each in changes.values() if isinstance(changes, dict) else changes:
            yield from _sentences(each)
