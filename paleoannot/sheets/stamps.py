"""The `exported` cell: short digests of a row as exported.

They tell the curator's edits from later changes to the file, and show when cells have left their rows.
"""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column
from paleoannot.sheets.cell_text import comparable
from paleoannot.sheets.headings import STAMP, Slot

FORMAT_VERSION = 2
_KEY, _DIGEST = 4, 5
_LAST_SAVE, _NO_SAVE, _SAVES_NOTED = "last save", "none", 4
# Version 2 keys each digest by its heading, so fields can be added. Version 1 went by position.
_FORMS = {
    1: re.compile(r"v1:([a-z2-7]{5})((?:\.(?:[a-z2-7]{5})?){0,600}):"),
    2: re.compile(r"v2:([a-z2-7]{5})\.((?:[a-z2-7]{9})*):"),
}
_ROOT_IN_VERSION_1 = (names.ARCHIVE, names.FIELD_OF_STUDY)
_COLUMN_IN_VERSION_1 = (names.NAME, names.UNITS, names.KIND, names.PROXY, names.SOURCE)
_INTERPRETATION_IN_VERSION_1 = (names.VARIABLE, names.DETAIL, names.SEASON, names.DIRECTION, names.SCOPE)


@lru_cache(maxsize=50_000)
def digest(text: str) -> str:
    plain = comparable(text)
    return (
        base64.b32encode(hashlib.sha256(plain.encode()).digest()[:5])[:_DIGEST].decode().lower()
        if plain
        else ""
    )


class Stamp(NamedTuple):
    anchor: str
    digests: dict[str, str]  # Of the cells that were filled.
    version: int = FORMAT_VERSION

    @classmethod
    def of(cls, column: Column, cells: Mapping[str, str], saves: Sequence[str]) -> "Stamp":
        """`saves` are the file's `save_marks`."""
        earlier = {mark: mark for mark in saves[1:_SAVES_NOTED]}
        return cls(anchor_of(column), {}).also(
            {_LAST_SAVE: saves[0] if saves else _NO_SAVE} | earlier | {**cells}
        )

    def also(self, cells: Mapping[str, str]) -> "Stamp":
        added = {_key(heading): each for heading, text in cells.items() if (each := digest(text))}
        return Stamp(self.anchor, self.digests | added)

    @classmethod
    def parse(cls, text: str) -> "Stamp":
        version = version_of(text)
        if version > FORMAT_VERSION:
            raise PaleoannotError("it was exported by a newer paleoannot")
        if not (found := version and _FORMS[version].fullmatch(text.lower())):
            raise PaleoannotError(f"its {STAMP} cell is damaged, or its cells have shifted")
        anchor, rest = found.groups()
        if version == 1:
            keys = (_key(slot.heading) for slot in slots_of_version_1())
            return cls(anchor, dict(zip(keys, rest.split(".")[1:], strict=False)), version)
        starts = range(0, len(rest), _KEY + _DIGEST)
        return cls(anchor, {rest[at : at + _KEY]: rest[at + _KEY : at + _KEY + _DIGEST] for at in starts})

    def __str__(self) -> str:
        return f"v{FORMAT_VERSION}:{self.anchor}.{''.join(map(''.join, self.digests.items()))}:"

    def without(self, headings: Iterable[str]) -> "Stamp":
        """Or a blank column that someone adds under one of these would clear the field."""
        dropped = set(map(_key, headings))
        return self._replace(digests={key: each for key, each in self.digests.items() if key not in dropped})

    def under(self, heading: str) -> str:
        """The digest of what stood there."""
        return self.digests.get(_key(heading), "")

    def held(self, heading: str, text: str) -> bool:
        return self.under(heading) == digest(text)

    def saves_since_parting(self, saves: Sequence[str]) -> int | None:
        """If it came from a copy with a save that this file lacks, how many of these that copy may lack."""
        if self.under(_LAST_SAVE) in ("", *map(digest, (_NO_SAVE, *saves))):
            return None
        return next((count for count, mark in enumerate(saves) if self.held(mark, mark)), len(saves))


def version_of(text: str) -> int:
    """0 if the text is no stamp."""
    found = re.match(r"[vV](\d{1,9}):", text)
    return int(found[1]) if found else 0


def is_stamp(text: str) -> bool:
    return text[-1:] == ":" and any(form.fullmatch(text) for form in _FORMS.values())


@cache
def slots_of_version_1() -> dict[Slot, None]:
    own = [*(Slot(field, False) for field in _ROOT_IN_VERSION_1), *map(Slot, _COLUMN_IN_VERSION_1)]
    return dict.fromkeys(own + [Slot(f, True, n) for n in range(99) for f in _INTERPRETATION_IN_VERSION_1])


def anchor_of(column: Column, by_tsid: bool = True) -> str:
    """Without `by_tsid`, as it was before the column was given one."""
    return digest(f"column {(by_tsid and column.tsid) or column.header}")


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    return digest(heading)[:_KEY]
