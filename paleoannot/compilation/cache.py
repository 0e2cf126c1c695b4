"""The index's SQLite file. Whatever goes wrong with it, results are only worked out again."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from paleoannot.locations import cache_folder

FORMAT_VERSION = 1
MOST_BYTES = 500_000_000
_WAIT_SECONDS = 2
_TABLE = "CREATE TABLE IF NOT EXISTS results (place BLOB UNIQUE, inputs BLOB, checksum INTEGER, data BLOB)"
# SQLITE_ERROR here means another table than ours. A busy, full or read-only file is not damaged.
_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Entry(NamedTuple):
    place: bytes  # Which job on which file. A newer result takes the older one's place.
    inputs: bytes  # A digest of everything that the result depends on.
    data: bytes


def cache_path() -> Path:
    return cache_folder() / f"index-{FORMAT_VERSION}.sqlite"


def recall(places: Sequence[bytes]) -> dict[bytes, Entry]:
    """Those that are there and whole."""
    found = {}
    query = "SELECT place, inputs, data, checksum FROM results WHERE place = ?"
    with suppress(sqlite3.Error, OSError), _opened("ro") as database:
        database.execute("BEGIN")
        for place in places:
            match database.execute(query, (place,)).fetchone():
                case (held, bytes(inputs), bytes(data), checksum) if held == place:
                    if checksum == _checksum(entry := Entry(place, inputs, data)):
                        found[place] = entry
    return found


def remember(entries: Sequence[Entry]) -> None:
    rows = [(*entry, _checksum(entry)) for entry in entries if 0 < len(entry.data) <= MOST_BYTES // 10]
    with suppress(sqlite3.Error, OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds what private files say.
        with _opened("rwc") as database:
            database.execute("PRAGMA synchronous = OFF")  # The checksums show what a power cut spoils.
            database.execute("BEGIN IMMEDIATE")
            database.execute(_TABLE)
            for row in rows:
                database.execute(
                    "REPLACE INTO results (place, inputs, data, checksum) VALUES (?, ?, ?, ?)", row
                )
            while _size(database) > MOST_BYTES and _drop_oldest(database):
                pass
            database.execute("COMMIT")


@contextmanager
def _opened(mode: str) -> Iterator[sqlite3.Connection]:
    """A damaged file is removed, so that the next write starts a new one."""
    path = cache_path().absolute()
    address = f"{path.as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as database:
            database.text_factory = bytes
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except (sqlite3.DatabaseError, UnicodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        # To a reader, a file that another process has only just made has no table yet.
        if code in _DAMAGE and (mode, code) != ("ro", sqlite3.SQLITE_ERROR):
            path.unlink(missing_ok=True)
        raise sqlite3.DatabaseError from error


def _checksum(entry: Entry) -> int:
    return crc32(entry.data, crc32(entry.place + entry.inputs))


def _size(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _drop_oldest(database: sqlite3.Connection) -> int:
    quarter = "SELECT rowid FROM results ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM results)"
    return database.execute(f"DELETE FROM results WHERE rowid IN ({quarter})").rowcount
