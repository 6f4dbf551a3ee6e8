"""What came of each file so far. It only spares work: the descriptions are the record.

A watcher works from a copy in memory, so a ledger that is damaged, deleted or on a full disk stops nothing.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.held_folders import HeldFolder
from mpeg7gen.ingest.ledger_file import (
    WATCHER_PREFIX,
    State,
    connect,
    is_damage,
    living_watchers,
    stored,
    transaction,
)
from mpeg7gen.ingest.result import Reporter
from mpeg7gen.model.errors import FileError
from mpeg7gen.storage import is_bucket


class Entry(NamedTuple):
    name: str  # relative to the source
    state: State
    signature: str  # of the file and its sidecars, as the source listed them
    terms: str  # the identifier, title and exports that were asked for
    setup: str  # the release and settings that gave this state; empty if not known
    seen: float  # when it arrived; the latest go first
    attempts: int = 0
    strikes: int = 0  # the attempts whose failure may be the file's own fault
    tried: float = 0
    reason: str = ""
    place: str = ""
    watcher: str = ""  # that runs it
    interrupted: bool = False  # an attempt may have published it, or a part, without our hearing of it
    again: bool = False  # analyse it even though its description fits


@dataclass(frozen=True, slots=True)
class Effort:
    """What the analyses of one setup have cost so far."""

    bytes: float
    media_seconds: float
    job_seconds: float


_TEXT = "CAST(? AS TEXT)"
_OF_SOURCE = f"source = (SELECT id FROM sources WHERE location = {_TEXT})"
_SELECT = f"SELECT {', '.join(Entry._fields)} FROM files WHERE {_OF_SOURCE}"
_NAMED = f" AND name = {_TEXT}"
_ASKED = " AND name IN (SELECT name FROM files WHERE state = ?2) AND state = ?2"  # by the index, not row by row
_VALUES = ", ".join(_TEXT if field in ("name", "reason", "place") else "?" for field in Entry._fields)
_SAVE = f"REPLACE INTO files (source, {', '.join(Entry._fields)}) VALUES (?, {_VALUES})"
_FAULTS = (sqlite3.Error, ValueError)  # the latter for a state that is none of ours
_SECONDS_BETWEEN_TRIES = 5


def peek(path: Path, source: str, setup: str) -> tuple[dict[str, Entry], Effort | None]:
    """The entries and the effort, with no ledger made or mended."""
    if path.exists():
        with suppress(*_FAULTS), closing(connect(path)) as database:
            query = "SELECT bytes, media_seconds, job_seconds FROM effort WHERE setup = ?"
            effort = database.execute(query, [setup]).fetchone()
            return {entry.name: entry for entry in _select(database, source)}, effort and Effort(*effort)
    return {}, None


def _select(database: sqlite3.Connection, source: str, condition: str = "", *values: object) -> list[Entry]:
    rows = database.execute(_SELECT + condition, [stored(source), *values])
    return [Entry(name, State(state), *rest) for name, state, *rest in rows]


class Ledger:
    """One source's part of a destination's ledger. Changes reach the disk together, at `save`."""

    def __init__(self, path: Path, source: str, conditions: Conditions, reporter: Reporter) -> None:
        self.entries: dict[str, Entry] = {}
        self.outbox: dict[str, str] = {}  # the bodies of webhook calls, by their id
        self.volume: str | None = None
        self._path, self._source = path, source
        self._conditions, self._reporter = conditions, reporter
        self._unsaved: set[str] = set()
        self._statements: list[tuple[str, list[Any]]] = []
        self._next_try = 0.0
        self._database: sqlite3.Connection | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._presence = HeldFolder(path.parent, WATCHER_PREFIX)
        except OSError as error:
            advice = "give a folder on a local disk with --state"
            raise FileError(path.parent, f"cannot hold the ledger ({error.strerror}); {advice}") from error
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def _load(self) -> None:
        try:
            database = self._open()
            if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            self.entries = {entry.name: entry for entry in _select(database, self._source)}
            self.outbox = dict(database.execute("SELECT id, body FROM outbox ORDER BY rowid"))
            (self.volume,) = database.execute("SELECT volume FROM sources WHERE id = ?", [self._source_id]).fetchone()
            self._forget_moved_sources(database)
        except _FAULTS as error:
            if not is_damage(error):
                raise FileError(self._path, f"the ledger cannot be opened ({error})") from error
            self._discard(error)
            self.save()

    def _forget_moved_sources(self, database: sqlite3.Connection) -> None:
        """Or `status` would count a tree under its old path too, with failures that no watcher can ever clear."""
        sources = [] if self.other_watchers() else database.execute("SELECT id, location FROM sources").fetchall()
        for source, location in sources:
            if location != self._source and not is_bucket(location) and not os.path.lexists(location):
                self._statements.append(("DELETE FROM files WHERE source = ?", [source]))
                self._statements.append(("DELETE FROM sources WHERE id = ?", [source]))

    def close(self) -> None:
        self._disconnect()
        self._presence.close()

    def put(self, entry: Entry) -> None:
        self.entries[entry.name] = entry
        self._unsaved.add(entry.name)

    def forget(self, name: str) -> None:
        del self.entries[name]
        self._unsaved.add(name)

    def note_scan(self, volume: str | None, passed_over: int) -> None:
        self.volume = volume
        update = f"UPDATE sources SET volume = ?, last_scan = ?, passed_over = ? WHERE location = {_TEXT}"
        self._statements.append((update, [volume, time.time(), passed_over, stored(self._source)]))

    def add_effort(self, setup: str, effort: Effort) -> None:
        sums = "bytes = bytes + ?2, media_seconds = media_seconds + ?3, job_seconds = job_seconds + ?4"
        insert = f"INSERT INTO effort VALUES (?1, ?2, ?3, ?4) ON CONFLICT (setup) DO UPDATE SET {sums}"
        self._statements.append((insert, [setup, effort.bytes, effort.media_seconds, effort.job_seconds]))

    def post(self, call: str, body: str) -> None:
        self.outbox[call] = body
        self._statements.append(("INSERT OR IGNORE INTO outbox VALUES (?, ?)", [call, body]))

    def note_delivery(self, call: str) -> None:
        self.outbox.pop(call, None)
        self._statements.append(("DELETE FROM outbox WHERE id = ?", [call]))

    def other_watchers(self) -> set[str]:
        return living_watchers(self._path) - {self._presence.path.name}

    def refresh(self, name: str) -> Entry | None:
        """The entry as another watcher may have left it since we read it."""
        if name not in self._unsaved:
            for entry in self._read(_NAMED, stored(name)):
                self.entries[name] = entry
        return self.entries.get(name)

    def asked(self) -> list[Entry]:
        """What `retry` has asked for."""
        return [entry for entry in self._read(_ASKED, State.ASKED) if entry.name not in self._unsaved]

    def claim(self, entry: Entry, known: Entry | None) -> bool:
        """Marks the file as running, unless another watcher has changed its entry from `known`."""
        self.save()
        running = entry._replace(state=State.RUNNING, watcher=self._presence.path.name, interrupted=True)
        if self._database and not self._unsaved:
            with self._surviving(), transaction(self._database):
                if _select(self._database, self._source, _NAMED, stored(entry.name)) not in ([], [known]):
                    return False
                self._write(self._database, [running])
                self.entries[entry.name] = running
                return True
        self.put(running)
        return True

    def save(self) -> None:
        if time.monotonic() < self._next_try:
            return
        with self._surviving():
            if self._database and self._identity != self._identity_now():
                self._disconnect()
                self._reporter.note(f"{self._path}: the ledger has gone or was replaced; it is written again")
                self._rewrite_all()
            if self._database and not (self._unsaved or self._statements):
                return
            database = self._database or self._open()
            with transaction(database):
                self._write(database, (self.entries[name] for name in sorted(self._unsaved) if name in self.entries))
                gone = ((self._source_id, stored(name)) for name in self._unsaved if name not in self.entries)
                database.executemany(f"DELETE FROM files WHERE source = ? AND name = {_TEXT}", gone)
                for statement in self._statements:
                    database.execute(*statement)
            self._unsaved.clear()
            self._statements.clear()
            self._conditions.set("ledger")

    def _read(self, condition: str, value: object) -> list[Entry]:
        with self._surviving():
            return _select(self._database, self._source, condition, value) if self._database else []
        return []

    def _write(self, database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
        source = self._source_id
        rows = ((source, stored(e.name), *e[1:9], stored(e.reason), stored(e.place), *e[11:]) for e in entries)
        database.executemany(_SAVE, rows)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (*_FAULTS, OSError) as error:
            if not isinstance(error, OSError) and is_damage(error):
                self._discard(error)
            else:
                self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
                self._conditions.set("ledger", [f"{self._path}: the ledger cannot be written ({error}); work goes on"])

    def _open(self) -> sqlite3.Connection:
        if not self._presence.path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._presence, lost = HeldFolder(self._path.parent, WATCHER_PREFIX), self._presence
            lost.close()
        database, source = connect(self._path), [stored(self._source)]
        try:
            database.execute(f"INSERT OR IGNORE INTO sources (location) VALUES ({_TEXT})", source)
            (self._source_id,) = database.execute(f"SELECT id FROM sources WHERE location = {_TEXT}", source).fetchone()
        except BaseException:
            database.close()
            raise
        self._database, self._identity = database, self._identity_now()
        return database

    def _identity_now(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._path.stat().st_ino
        return None

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _discard(self, damage: Exception) -> None:
        self._disconnect()
        kept = self._path.with_suffix(".damaged")
        with suppress(OSError):
            self._path.replace(kept)
            for ending in ("-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
        self._reporter.note(f"{self._path}: the ledger is damaged ({damage}); it is rebuilt, and kept as {kept.name}")
        self._rewrite_all()

    def _rewrite_all(self) -> None:
        self._unsaved.update(self.entries)
        for call, body in list(self.outbox.items()):
            self.post(call, body)
