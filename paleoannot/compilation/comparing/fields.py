"""Merging what another copy says of a data set or a column, field by field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.compilation.comparing.statements import (
    Part,
    Statement,
    Target,
    owners_of,
    pair_parts,
    parts_of,
    shown,
    top_of,
)
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError, copy_edit, current_value, make_edit
from paleoannot.editing.links import sources_of
from paleoannot.editing.table_edits import STATISTICS
from paleoannot.lipd import Column
from paleoannot.lipd.keys import Node
from paleoannot.lipd.places import items_of
from paleoannot.schema.address import Address
from paleoannot.schema.fields import LISTS, find_field
from paleoannot.schema.values import no_value, value_text
from paleoannot.text import printable

# A key that only says something about another: the text that it replaced, or that a person kept.
_FOLLOWER = re.compile(r"(?:former|kept)?(.+?)(?:original)?")
_SETS = {names.COMPILATIONS.lower(): "; ", "dismissed": ", "}
_OF_THE_VALUES = {name.lower() for name in STATISTICS}
_IDS = {"datasetname", "datasetid", "tsid", "lipdverselink"}


class Conflict(NamedTuple):
    address: Address
    why: str
    mine: str
    theirs: str
    edits: tuple[Edit, ...]  # They take theirs. To keep mine needs none.
    name: str = ""  # The column's.

    @property
    def sentence(self) -> str:
        place = f"column {self.address.column} ({self.name}): " if self.address.column else ""
        return f"{place}{self.address.name}: mine {shown(self.mine)}, theirs {shown(self.theirs)}; {self.why}"

    def to_json(self) -> dict[str, Any]:
        place = {"column": self.address.column or None, "field": self.address.name}
        return place | {"conflict": self.why, "mine": self.mine, "theirs": self.theirs}


class Copies(NamedTuple):
    """One data set, or one column, as each has it. Only with a `base` can a change be told from a gap."""

    mine: Target
    theirs: Target
    base: Target | None = None


class FieldMerge:
    def __init__(self, draft: Draft, own_ids: Mapping[Column, str], takes_ids: bool = True) -> None:
        """`own_ids` has my position for each column of the other copies that I have too."""
        self.draft, self.own_ids, self.takes_ids = draft, own_ids, takes_ids
        self.conflicts: list[Conflict] = []

    def merge(self, copies: Iterable[Copies]) -> None:
        # All is read first, since an edit of one column can respell another.
        read = [
            (
                each,
                [
                    [self._parts(target, owner) if target else None for target in each]
                    for owner in owners_of(each.mine)
                ],
            )
            for each in copies
            if top_of(each.theirs) not in (top_of(each.mine), each.base and top_of(each.base))
        ]
        for each, owners in read:
            for owner, (mine, theirs, base) in zip(owners_of(each.mine), owners, strict=True):
                if owner in LISTS:
                    self._merge_list(each.mine, owner, mine or [], theirs or [], base)
                elif mine and theirs:
                    self._merge_part(each.mine, mine[0], theirs[0], base[0] if base else None)

    def _parts(self, target: Target, owner: str) -> list[Part]:
        """A link is known by the column that it leads to, whatever each copy calls that."""
        parts = parts_of(target, owner)
        for part in parts:
            skipped = _OF_THE_VALUES if self.takes_ids else _OF_THE_VALUES | _IDS
            part.said = {name: each for name, each in part.said.items() if name not in skipped}
        if isinstance(target, Column) and owner == "column" and len(sources := sources_of(target)) == 1:
            is_mine, name = target.dataset is self.draft.dataset, names.SOURCE.lower()
            if (id := sources[0].id if is_mine else self.own_ids.get(sources[0])) and name in parts[0].said:
                parts[0].said[name] = parts[0].said[name]._replace(text=id)
        return parts

    def _merge_part(self, target: Target, mine: Part, theirs: Part, base: Part | None) -> None:
        in_dispute: set[str] = set()
        for name in sorted(mine.said | theirs.said, key=lambda name: _leader(name) != name):
            ours, other = mine.said.get(name), theirs.said.get(name)
            if name in _SETS:
                other = _joined(_SETS[name], ours, other, base.said.get(name) if base else None)
                verdict: bool | None = _form(ours) != _form(other)
            elif (verdict := is_taken(name, mine, theirs, base)) is None and _is_minor(name, ours or other):
                verdict = False
            if _leader(name) in in_dispute:
                continue
            if verdict:
                self._take(target, mine.item, ours, other)
            elif verdict is None:
                self._dispute(target, mine.item, ours, other, why_in_dispute(base))
            if not verdict and mine.meaning(name) != theirs.meaning(name):
                in_dispute.add(name)

    def _merge_list(
        self, target: Target, owner: str, mine: list[Part], theirs: list[Part], base: list[Part] | None
    ) -> None:
        to_mine, to_theirs = pair_parts(base or [], mine), pair_parts(base or [], theirs)
        fresh = pair_parts([*to_mine.new], [*to_theirs.new])
        trios: list[tuple[Part | None, Part | None, Part | None]] = [
            *((to_mine.pairs.get(old), to_theirs.pairs.get(old), old) for old in base or ()),
            *((ours, other, None) for ours, other in fresh.pairs.items()),
            *((None, other, None) for other in fresh.new),
        ]
        nodes = [*items_of(top_of(target), owner)]
        dropped: list[Node] = []
        # These come last, since their edits must find the items where the others leave them.
        disputes: list[tuple[Part | None, Part | None]] = []
        places: dict[int, int] = {}  # Their place for each of my items, by its identity.
        for ours, other, old in trios:
            is_changed = [old is None or (part.forms if part else {}) != old.forms for part in (ours, other)]
            if not (is_changed[1] and (ours or other)):
                pass
            elif all(is_changed) and (_is_other_claim(ours, other) if ours and other else old):
                disputes.append((ours, other))
            elif ours and other:
                self._merge_part(target, ours, other, old)
            elif ours and ours.item < len(nodes):
                dropped.append(nodes[ours.item])
            elif ours:
                self._merge_part(target, ours, Part(owner, 0), old)
            elif other and any(part.item == len(nodes) for part, _ in disputes if part):
                disputes.append((None, other))  # Mine says that there is no such item.
            elif other:
                ours = Part(owner, len(items_of(top_of(target), owner)))
                self._merge_part(target, ours, other, None)
            if ours and other and ours.item < len(now := items_of(top_of(target), owner)):
                places[id(now[ours.item])] = other.item
        for node in dropped:
            if (item := _place_of(target, owner, node)) is not None:
                self.draft.apply(make_edit(target, owner, "", item))
        kept = [to_mine.pairs[old].item for old in base or () if old in to_mine.pairs]
        if base is not None and kept == sorted(kept):
            self._order(target, owner, places)
        for ours, other in disputes:
            held = nodes[ours.item] if ours and ours.item < len(nodes) else None
            self._dispute_item(target, owner, held, ours, other, why_in_dispute(base))

    def _order(self, target: Target, owner: str, places: dict[int, int]) -> None:
        """Items that only I have stay where they are."""
        items = items_of(top_of(target), owner)
        theirs = iter(
            sorted((node for node in items if id(node) in places), key=lambda node: places[id(node)])
        )
        for place, node in enumerate([next(theirs) if id(node) in places else node for node in items]):
            if (item := _place_of(target, owner, node)) not in (None, place):
                self.draft.apply(make_edit(target, owner, place, item or 0))

    def _take(self, target: Target, item: int, ours: Statement | None, other: Statement | None) -> None:
        try:
            edit = _edit(target, item, ours, other)
            if edit.data or edit.text != current_value(target, edit.field, item):
                self.draft.apply(edit)
        except RefusedEditError as error:
            self._dispute(target, item, ours, other, f"theirs cannot be taken: {error.reason}")

    def _dispute(
        self, target: Target, item: int, ours: Statement | None, other: Statement | None, why: str
    ) -> None:
        edit = _edit(target, item, ours, other)
        mine = current_value(target, edit.field, item) or (ours.text if ours else "")
        self.conflicts.append(
            Conflict(
                edit.address, why, mine, edit.text or (other.text if other else ""), (edit,), _name(target)
            )
        )

    def _dispute_item(
        self, target: Target, owner: str, node: Node | None, ours: Part | None, other: Part | None, why: str
    ) -> None:
        """Half of one interpretation and half of another would be a claim that nobody made."""
        item = None if node is None else _place_of(target, owner, node)
        item = len(items_of(top_of(target), owner)) if item is None else item
        if other is None and node is not None:
            edits = [make_edit(target, owner, "", item)]
        else:
            was, now = (part.said if part else {} for part in (ours, other))
            edits = [_edit(target, item, was.get(name), now.get(name)) for name in now | was]
            edits[1:] = [replace(edit, was=None) for edit in edits[1:]]
        address = Address(target.id if isinstance(target, Column) else "", owner, item)
        self.conflicts.append(
            Conflict(address, why, _in_words(ours), _in_words(other), tuple(edits), _name(target))
        )


def why_in_dispute(base: object) -> str:
    return "the copies differ" if base is None else "both have changed it"


def _name(target: Target) -> str:
    return target.name if isinstance(target, Column) else ""


def _form(statement: Statement | None) -> object:
    return statement.form if statement else ""


def is_taken(name: str, mine: Part, theirs: Part, base: Part | None) -> bool | None:
    """None if a person must choose."""
    ours, other = _form(mine.said.get(name)), _form(theirs.said.get(name))
    old = _form(base.said.get(name)) if base else ""
    if other in (ours, old):
        return False
    if base and ours == old:
        return True
    if mine.meaning(name) == theirs.meaning(name):
        return False
    if base and base.meaning(name):
        return None
    return None if mine.meaning(name) and theirs.meaning(name) else not mine.meaning(name)


def _leader(name: str) -> str:
    owner, dot, key = name.rpartition(".")
    found = _FOLLOWER.fullmatch(key)
    return owner + dot + ("proxy" if key == "proxygeneral" else found[1] if found else key)


def _is_minor(name: str, statement: Statement | None) -> bool:
    """Nobody need be asked about it."""
    return _leader(name) != name or name == "lipdverselink" or bool(statement and statement.field.bookkeeping)


def _is_other_claim(ours: Part, theirs: Part) -> bool:
    variables = {ours.meaning(names.VARIABLE), theirs.meaning(names.VARIABLE)}
    return len(variables - {""}) == 2


def _joined(
    joint: str, ours: Statement | None, other: Statement | None, old: Statement | None
) -> Statement | None:
    """Of a list of names, with what they added and without what they took out."""
    mine, theirs, base = (
        {name.strip().casefold(): name.strip() for name in each.text.split(joint.strip())} if each else {}
        for each in (ours, other, old)
    )
    wanted = {key: name for key, name in mine.items() if key in theirs or key not in base}
    wanted |= {key: name for key, name in theirs.items() if key not in mine and key not in base}
    any_one = ours or other
    return Statement(any_one.field, joint.join(wanted.values())) if any_one and wanted else None


def _edit(target: Target, item: int, ours: Statement | None, other: Statement | None) -> Edit:
    """An ordinary edit if that writes just what they have, so that links and originals follow as ever."""
    about = other or ours
    assert about
    name, text = about.field.name, other.text if other else ""
    if find_field(name, isinstance(target, Column)) and printable(text) == text:
        try:
            edit = make_edit(target, name, text, item)
            is_link = name == names.SOURCE and not (
                text and edit.text == text and other and other.raw != text
            )
            is_plain = (
                other is None
                or other.raw is None
                or no_value(text)
                or about.field.type != "text"
                or isinstance(other.raw, str)
            )
            if is_link or (
                is_plain and (about.field.type not in ("prose", "people") or value_text(edit.value) == text)
            ):
                return replace(edit, adds=())
        except RefusedEditError:
            pass
    return copy_edit(target, name, other.raw if other else None, item)


def _place_of(target: Target, owner: str, node: Node) -> int | None:
    return next((place for place, each in enumerate(items_of(top_of(target), owner)) if each is node), None)


def _in_words(part: Part | None) -> str:
    claims = (
        each
        for each in (part.said.values() if part else ())
        if find_field(each.field.name, each.field.on_column)
    )
    return " · ".join(each.text[:60] for each in claims if not each.field.bookkeeping)
