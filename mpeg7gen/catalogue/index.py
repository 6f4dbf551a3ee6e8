"""The index of one destination: an SQLite file that can always be made again from the descriptions."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mpeg7gen.model.errors import FileError
from mpeg7gen.model.version import TOOL_VERSION

# Raised when the tables or their contents change. Each release makes its own index too, as it may read more.
LAYOUT = 4

_BUSY_SECONDS = 30
_TABLES = """
-- Names are bytes, as on the disk. A file that was never readable has no datestamp.
CREATE TABLE IF NOT EXISTS records (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, name BLOB NOT NULL, folder BLOB NOT NULL,
    marker TEXT, digest TEXT, refusal TEXT, datestamp INTEGER, deleted INTEGER NOT NULL DEFAULT 1);
CREATE INDEX IF NOT EXISTS refused ON records (name) WHERE refusal IS NOT NULL;
CREATE TABLE IF NOT EXISTS programmes (record INTEGER PRIMARY KEY, title TEXT, duration REAL);
CREATE TABLE IF NOT EXISTS pages (
    record INTEGER PRIMARY KEY, card TEXT, assets BLOB, playback TEXT, programme BLOB);
CREATE TABLE IF NOT EXISTS facets (
    facet TEXT, value TEXT, record INTEGER, PRIMARY KEY (facet, value, record)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS facets_of_record ON facets (record);
CREATE TABLE IF NOT EXISTS moments (
    id INTEGER PRIMARY KEY, start REAL, end REAL, picture TEXT, text TEXT, tokens TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (tokens, content='', columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS seams USING fts5 (tokens, content='', columnsize=0, tokenize=ascii);
CREATE TABLE IF NOT EXISTS sequences (
    machine TEXT, record INTEGER, start REAL, end REAL, shots INTEGER,
    speech REAL, music REAL, camera REAL, motion REAL, cutting REAL, repetition REAL, pictures TEXT,
    PRIMARY KEY (machine, record, start, end)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mounts (path BLOB PRIMARY KEY, has_dropped INTEGER);
CREATE TABLE IF NOT EXISTS progress (generation INTEGER, waiting INTEGER, problem TEXT, made INTEGER);
INSERT INTO progress SELECT 0, 0, NULL, CAST(strftime('%s') AS INTEGER) WHERE NOT EXISTS (SELECT * FROM progress);
"""


def key_of(name: str) -> str:
    """What stands for a description in addresses. It outlasts the index."""
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:20]


class Index:
    """Any thread or process may read while one writes."""

    def __init__(self, state: Path, location: str) -> None:
        self._stem = key_of(location)
        self.path = state / "catalogue" / f"{self._stem}-{TOOL_VERSION}-{LAYOUT}.sqlite"
        self._local = threading.local()
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # it holds every transcript
        try:
            try:
                self._prepare()
            except sqlite3.DatabaseError as error:
                if not self.discard_if_damaged(error):
                    raise
                self._prepare()
        except sqlite3.Error as error:
            raise self.fault(error) from error

    def fault(self, error: sqlite3.Error) -> FileError:
        if self.discard_if_damaged(error):
            return FileError(self.path, "the index was damaged; run the command again to have it rebuilt")
        return FileError(self.path, f"the index cannot be used ({error})")

    def _prepare(self) -> None:
        if self.value("PRAGMA user_version") != LAYOUT:
            self.rows("PRAGMA journal_mode = WAL")
            self.connection.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {LAYOUT}; COMMIT")
            for other in self.path.parent.glob(f"{self._stem}-*"):
                if not other.name.startswith(self.path.name):
                    other.unlink(missing_ok=True)
        self.rows("SELECT * FROM progress")

    def discard_if_damaged(self, error: sqlite3.Error) -> bool:
        """So that the next start makes it again."""
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        self.close()
        for ending in ("", "-wal", "-shm"):
            Path(f"{self.path}{ending}").unlink(missing_ok=True)
        return True

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's."""
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
            self._local.connection = connection
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 67108864")
        return connection

    def close(self) -> None:
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def rows(self, sql: str, parameters: Iterable[object] = ()) -> list[sqlite3.Row]:
        return self.connection.execute(sql, tuple(parameters)).fetchall()

    def column(self, sql: str, parameters: Iterable[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Iterable[object] = ()) -> Any:
        return next(iter(self.column(sql, parameters)), None)

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """All that is read within it comes from one state of the index."""
        with self.connection as connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection

    @contextmanager
    def turn(self, *, patience: float) -> Iterator[bool]:
        """Whether this process may bring the index up to date. A process that is killed gives up its turn."""
        deadline = time.monotonic() + patience
        with closing(sqlite3.connect(f"{self.path}-turn", timeout=0, isolation_level=None)) as lock:
            while not (is_ours := _take(lock)) and time.monotonic() < deadline:
                time.sleep(0.05)  # SQLite's own waiting would not hear Ctrl-C
            yield is_ours


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
