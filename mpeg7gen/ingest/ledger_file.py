"""The ledger's SQLite file: where it lies, its tables, and how an older one is brought up to date."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from mpeg7gen.ingest.held_folders import is_held, taking_turns
from mpeg7gen.model.errors import FileError
from mpeg7gen.storage.addresses import Address, is_bucket

WATCHER_PREFIX = "watcher-"

# A ledger's format version is the number of these steps that it has taken. A released step is never changed.
UPGRADES = [
    """
    CREATE TABLE sources (
        id INTEGER PRIMARY KEY, location TEXT NOT NULL UNIQUE, volume TEXT, last_scan REAL,
        passed_over INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE files (
        source INTEGER NOT NULL, name TEXT NOT NULL, state TEXT NOT NULL,
        signature TEXT NOT NULL, terms TEXT NOT NULL, setup TEXT NOT NULL, seen REAL NOT NULL,
        attempts INTEGER NOT NULL, strikes INTEGER NOT NULL, tried REAL NOT NULL, reason TEXT NOT NULL,
        place TEXT NOT NULL, watcher TEXT NOT NULL, interrupted INTEGER NOT NULL, again INTEGER NOT NULL,
        PRIMARY KEY (source, name)
    ) WITHOUT ROWID;
    CREATE INDEX files_by_state ON files (state, tried);
    CREATE TABLE effort (
        setup TEXT PRIMARY KEY, bytes REAL NOT NULL, media_seconds REAL NOT NULL, job_seconds REAL NOT NULL
    );
    CREATE TABLE outbox (id TEXT PRIMARY KEY, body TEXT NOT NULL)
    """,
]


class State(StrEnum):
    WAITING = "waiting"
    ASKED = "asked"  # by `retry`, and no watcher has heard yet
    RUNNING = "running"  # only for as long as its watcher lives
    DONE = "done"
    PASSED_OVER = "passed over"
    RETRYING = "retrying"
    BLOCKED = "blocked"  # by a file that may not be overwritten
    INCOMPLETE = "incomplete"  # published, but an analysis failed
    SET_ASIDE = "set aside"


FAILURES = (State.RETRYING, State.BLOCKED, State.INCOMPLETE, State.SET_ASIDE)


class LedgerTooNew(FileError):
    """A ledger from a later release. It is not damaged, so it is not replaced."""


def ledger_path(state: Path, destination_location: str) -> Path:
    """Every spelling of one destination leads to one ledger."""
    where = destination_location
    location = str(Address.of_folder(where)) if is_bucket(where) else os.path.realpath(where)
    return state / "ledgers" / hashlib.sha256(os.fsencode(location)).hexdigest()[:16] / "ledger.sqlite"


def connect(path: Path) -> sqlite3.Connection:
    """Raises `LedgerTooNew` or `sqlite3.Error`."""
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    database.text_factory = lambda stored: stored.decode(errors="surrogateescape")
    try:
        if _version(database, path) < len(UPGRADES):
            with taking_turns(path.parent):  # of two who change the mode at once, SQLite refuses one with no wait
                database.execute("PRAGMA journal_mode = WAL")
            with transaction(database):
                for version in range(_version(database, path), len(UPGRADES)):
                    for statement in UPGRADES[version].split(";"):
                        database.execute(statement)
                    database.execute(f"PRAGMA user_version = {version + 1}")
        database.execute("PRAGMA synchronous = NORMAL")  # a power cut may cost the last entries, but never the file
    except BaseException:
        database.close()
        raise
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(UPGRADES):
        reason = f"the ledger has format {version}, but this mpeg7gen knows only up to {len(UPGRADES)}"
        raise LedgerTooNew(path, f"{reason}; upgrade mpeg7gen, or give another --state")
    return version


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def stored(text: str) -> bytes:
    """For `CAST(? AS TEXT)`, as a file's name need not be UTF-8."""
    return text.encode(errors="surrogateescape")


def is_damage(error: Exception) -> bool:
    """As opposed to a full disk, a lock or a missing permission, which leave the file whole."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def living_watchers(path: Path) -> set[str]:
    return {folder.name for folder in path.parent.glob(f"{WATCHER_PREFIX}*") if is_held(folder)}
