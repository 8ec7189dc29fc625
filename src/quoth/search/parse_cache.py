"""Parsed and indexed files, kept so that a second question starts at once.

It holds users' text, so only its owner can read it. It is only ever a short cut: whatever goes
wrong with it, the file is parsed again.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quoth.documents import PARSER_VERSION
from quoth.search.index import INDEX_VERSION, Indexed, Packed
from quoth.storage import cache_folder, file_stamp

MOST_BYTES = 1 << 30
_SETTLED_NS = 50_000_000
"""A file changed this recently could change again within one tick of the file system's clock."""
_DAY = 86_400
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_FULL")

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, used INTEGER, size INTEGER,
    checksum INTEGER, notes BLOB, summary BLOB, postings BLOB, body BLOB)
"""
_FIND = """
SELECT used, checksum, notes, summary, postings, body FROM files WHERE path = ? AND stamp = ?
"""
_EVICT = """
DELETE FROM files WHERE rowid IN (SELECT id FROM (
    SELECT rowid AS id, SUM(size) OVER (ORDER BY used DESC, rowid DESC) AS held FROM files
) WHERE held > ?)
"""


def documents_folder() -> Path:
    """Where the parse cache is kept."""
    return cache_folder() / "quoth-parsed"


def stamp_of(path: Path) -> str | None:
    """What changes whenever the file does; None where it must not be cached."""
    try:
        stat = path.stat()
    except OSError:
        return None
    coarse = stat.st_ctime_ns % 1_000_000_000 == 0  # FAT and some shares count in seconds
    age = time.time_ns() - stat.st_ctime_ns
    if not path.is_file() or abs(age) < _SETTLED_NS * (50 if coarse else 1):
        return None
    return f"{PARSER_VERSION} {INDEX_VERSION} {file_stamp(stat)}"


def _checksum(parts: tuple[bytes, ...]) -> int:
    return sum(map(zlib.crc32, parts))


class ParseCache:
    """An open cache, to be closed after use."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._file = documents_folder() / "parsed.sqlite"
        self._database: sqlite3.Connection | None = None
        self._pending: list[tuple[object, ...]] = []
        self._used: list[tuple[int, bytes]] = []
        self._saved = time.monotonic()
        with self._forgiving():
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
            self._database = sqlite3.connect(self._file)
            self._database.execute("PRAGMA synchronous = OFF")  # each row has its own checksum
            if not self._database.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._database.executescript(_SCHEMA)

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, MemoryError) as error:
            if self._database:
                self._database.close()
            self._database = None
            if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
                with suppress(OSError):
                    self._file.unlink()

    def get(self, path: Path, stamp: str) -> tuple[Packed, list[str]] | None:
        """The file as it was cached, and the warnings that it gave, if it has not changed since."""
        key = os.fsencode(path.absolute())
        with self._forgiving():
            row = self._database and self._database.execute(_FIND, (key, stamp)).fetchone()
            if (
                row
                and all(isinstance(part, bytes) for part in row[2:])
                and _checksum(row[2:]) == row[1]
            ):
                if (now := int(time.time())) - row[0] > _DAY:
                    self._used.append((now, key))
                return Packed(str(path), *row[3:]), json.loads(row[2])
        return None

    def put(self, path: Path, stamp: str, indexed: Indexed, notes: list[str]) -> None:
        """Keep a file. Writes are gathered, and saved every few seconds."""
        parts = json.dumps(notes).encode(), *indexed.pack()
        size = sum(map(len, parts))
        key = os.fsencode(path.absolute())
        self._pending.append((key, stamp, int(time.time()), size, _checksum(parts), *parts))
        if time.monotonic() - self._saved > 3:
            self._save()

    def _save(self) -> None:
        with self._forgiving():
            if self._database and (self._pending or self._used):
                with self._database as database:
                    database.executemany("UPDATE files SET used = ? WHERE path = ?", self._used)
                    database.executemany(
                        "REPLACE INTO files VALUES (?,?,?,?,?,?,?,?,?)", self._pending
                    )
                if self._file.stat().st_size > self._most_bytes:
                    with self._database as database:
                        database.execute(_EVICT, (self._most_bytes * 0.8,))
        self._pending, self._used, self._saved = [], [], time.monotonic()

    def close(self) -> None:
        """Save what is pending, and drop the least recently used files beyond the size bound."""
        self._save()
        if self._database:
            self._database.close()
