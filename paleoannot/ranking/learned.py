"""The store of the curator's saved choices, kept on this computer."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TypeVar

from paleoannot.errors import PaleoannotError
from paleoannot.locations import state_folder
from paleoannot.ranking.words import plain
from paleoannot.text import printable

_VERSION = 1
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS choices (
        id INTEGER PRIMARY KEY AUTOINCREMENT, likeness TEXT, header TEXT, field TEXT, term TEXT, given TEXT
    );
    CREATE INDEX IF NOT EXISTS by_likeness ON choices (likeness, field);
    PRAGMA user_version = {_VERSION};
    COMMIT;
"""
_NEWEST_CONSIDERED = 200
# SQLITE_ERROR here means that a table or column is missing. A busy or full store is not damaged.
_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Choice:
    header: str
    field: str
    term: str
    given: Mapping[str, str]
    """What else was true of the column. The choice does not apply where one of these differs."""


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Headers that differ only in case, spaces and underscores are alike, but `Si` is not `SI`."""
    compact = "".join(printable(plain(header)).replace("_", " ").split())
    return compact.casefold() if len(compact) > 2 else compact


class LearnedChoices:
    """An SQLite file, so that two apps can learn at once. Only `add` creates it."""

    def __init__(self) -> None:
        self.path: Path = state_folder() / "learned.sqlite"
        self.notice = ""
        """Says so if a damaged store has been set aside."""

    def add(self, choices: Sequence[Choice]) -> None:
        rows = [
            (header_key(c.header), printable(c.header), c.field, printable(c.term), json.dumps(dict(c.given)))
            for c in choices
        ]
        insert = "INSERT INTO choices VALUES (NULL, ?, ?, ?, ?, ?)"
        if rows:
            self._using(lambda store: store.executemany(insert, rows), create=True)

    def clear(self, header: str | None = None) -> int:
        """Forget the choices for one header, or all. Returns how many there were."""
        wanted = {"key": None if header is None else header_key(header)}
        delete = "DELETE FROM choices WHERE :key IS NULL OR likeness = :key"
        return self._using(lambda store: store.execute(delete, wanted).rowcount)

    def all(self) -> list[Choice]:
        """Newest first."""
        return self._select("ORDER BY id DESC")

    def header_keys(self) -> set[str]:
        query = "SELECT DISTINCT likeness FROM choices"
        return (
            self._using(lambda store: {key for (key,) in store.execute(query)})
            if self.path.exists()
            else set()
        )

    def like(self, header: str, field: str) -> list[Choice]:
        """The latest choices for this field under such a header, newest first."""
        if not self.path.exists():
            return []
        query = f"WHERE likeness = ? AND field = ? ORDER BY id DESC LIMIT {_NEWEST_CONSIDERED}"
        return self._select(query, header_key(header), field)

    def _select(self, clauses: str, *values: str) -> list[Choice]:
        query = f"SELECT header, field, term, given FROM choices {clauses}"
        return self._using(lambda store: [_choice(*row) for row in store.execute(query, values)])

    def _using(self, use: Callable[[sqlite3.Connection], _Result], create: bool = False) -> _Result:
        try:
            try:
                return self._connected(use, create)
            except (sqlite3.Error, ValueError, TypeError) as error:
                # An error of our own, or of decoding, has no code. Its low byte is the kind.
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                    raise
                self._set_aside(error)
                return self._connected(use, create)
        except (OSError, sqlite3.Error) as error:
            raise PaleoannotError(f"{self.path}: cannot use the learnt choices ({error})") from error

    def _connected(self, use: Callable[[sqlite3.Connection], _Result], create: bool) -> _Result:
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        # A store that is not there yet reads as an empty one.
        with closing(sqlite3.connect(self.path if create or self.path.exists() else ":memory:")) as store:
            (version,) = store.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise PaleoannotError(f"{self.path}: written by a newer paleoannot, so it is left alone")
            if version < _VERSION:
                store.executescript(_SCHEMA)
            with store:
                return use(store)

    def _set_aside(self, error: Exception) -> None:
        places = (self.path.with_name(f"{self.path.name}.damaged{number or ''}") for number in count())
        aside = self.path.rename(next(place for place in places if not place.exists()))
        self.notice = f"The learnt choices were damaged ({error}), so they were set aside as {aside}."


def _choice(header: str, field: str, term: str, given: str) -> Choice:
    facts = dict(json.loads(given))
    if not all(isinstance(text, str) for text in (header, field, term, *facts.values())):
        raise TypeError("a choice is not text")
    return Choice(header, field, term, facts)
