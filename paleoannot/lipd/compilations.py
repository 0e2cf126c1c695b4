"""The compilations that a column is in. LiPDverse has written them as text, and as a list with versions."""

import re
from typing import Any

from paleoannot.lipd.keys import Node, as_text, keys_for, listed

LIST_KEY = "inCompilationBeta"
_PARTING = re.compile(r"\s*[|;,]\s*")
_VERSION = re.compile(r"_v\d[\d._]*$")


def split_names(text: str) -> list[str]:
    return [*dict.fromkeys(map(_name, _entries(text)))]


def compilations_of(column: Node) -> list[str]:
    """Their names, without versions."""
    entries = (entry for key in keys_for(column, "inCompilation") for entry in _entries(column[key]))
    names: dict[str, str] = {}
    for name in map(_name, entries):
        names.setdefault(name.casefold(), name)
    return [name for name in names.values() if name not in ("", "NA")]


def with_compilations(column: Node, names: list[str]) -> Node:
    """The keys that must change for the column to be in just these. None marks a key to remove."""
    wanted, held = {name.casefold() for name in names}, {name.casefold() for name in compilations_of(column)}
    changed: Node = {}
    for key in keys_for(column, "inCompilation"):
        entries = _entries(column[key])
        staying = [entry for entry in entries if _name(entry).casefold() not in held - wanted]
        if len(staying) < len(entries):
            changed[key] = (" | ".join(staying) if isinstance(column[key], str) else staying) or None
    if added := [{"compilationName": name} for name in names if name.casefold() not in held]:
        key = next(iter(keys_for(column, LIST_KEY)), LIST_KEY)
        others = _entries(changed.get(key, column.get(key)))
        listing = (each if isinstance(each, dict) else {"compilationName": each} for each in others)
        changed[key] = [*filter(_name, listing), *added]
    return changed


def _entries(value: Any) -> list[Any]:
    return (
        [*filter(None, _PARTING.split(as_text(value).strip()))] if isinstance(value, str) else listed(value)
    )


def _name(entry: Any) -> str:
    return _VERSION.sub("", as_text(entry))
