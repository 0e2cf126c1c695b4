"""The metadata as it was read. Edits change objects in place, and replace lists rather than change them."""

from typing import Literal, NamedTuple

from paleoannot.lipd.keys import Node


class Mark(NamedTuple):
    """Why a key was written. A key with no mark only followed from another."""

    field: str
    kind: Literal["choice", "suggestion", "respelling", "kept", "bookkeeping"]


class AsRead:
    def __init__(self) -> None:
        # Each object that was touched, by identity, with its entries as they were. Touch its parents too.
        self._entries: dict[int, tuple[Node, Node]] = {}
        self.marks: dict[tuple[int, str], Mark] = {}

    def __contains__(self, node: Node) -> bool:
        return id(node) in self._entries

    def before(self, node: Node) -> Node:
        return self._entries[id(node)][1] if node in self else node

    def touch(self, node: Node) -> Node:
        """Call before changing `node`. Returns its entries as they were read."""
        if node not in self:
            self._entries[id(node)] = (node, dict(node))
        return self._entries[id(node)][1]

    def restore(self) -> None:
        for node, entries in self._entries.values():
            node.clear()
            node.update(entries)
        self._entries.clear()
        self.marks.clear()
