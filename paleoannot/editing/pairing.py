"""Pairing off the files, columns or papers of two versions of something."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Pairing(Generic[Item]):
    """Each rule pairs only what the rules before it have left."""

    def __init__(self, old: Iterable[Item], new: Iterable[Item]) -> None:
        self.pairs: dict[Item, Item] = {}
        self.old, self.new = dict.fromkeys(old), dict.fromkeys(new)  # Those without a partner, in order.

    def add(self, old: Item, new: Item) -> None:
        self.pairs[old] = new
        del self.old[old], self.new[new]

    def by(self, key: Callable[[Item], Hashable], in_order: bool = False) -> None:
        """An empty key pairs nothing. Nor does one that several have, unless they may go `in_order`."""
        groups: dict[Hashable, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((self.old, self.new) if self.old and self.new else ()):
            for item in items:
                if found := key(item):
                    groups[found][side].append(item)
        for old, new in groups.values():
            if in_order or len(old) == len(new) == 1:
                for pair in zip(old, new, strict=False):
                    self.add(*pair)

    def best_first(self, score: Callable[[Item, Item], float]) -> None:
        """A score of 0 pairs nothing."""
        scored = [(found, old, new) for old in self.old for new in self.new if (found := score(old, new)) > 0]
        for _, old, new in sorted(scored, key=lambda each: -each[0]):
            if old in self.old and new in self.new:
                self.add(old, new)
