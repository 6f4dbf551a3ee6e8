"""What other commands may read from a ledger and ask of it, while its watcher runs or not."""

import os
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mpeg7gen.ingest.ledger_file import (
    FAILURES,
    State,
    connect,
    is_damage,
    ledger_path,
    living_watchers,
    stored,
    transaction,
)
from mpeg7gen.ingest.locations import open_destination
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.ingest_status import FileTrouble, IngestStatus
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage.addresses import is_bucket

_HAS_FAILED = f"state IN ({', '.join('?' * len(FAILURES))})"


def read_status(state: Path, destination_location: str, *, troubles: int | None = None) -> IngestStatus | None:
    """None if no watcher has served this destination. `troubles` limits their number. Raises `FileError`."""
    path = ledger_path(state, destination_location)
    if not path.exists():
        return None
    with _opened(path) as database:
        database.execute("BEGIN")  # so that the counts are of one moment
        counts = Counter(dict(database.execute("SELECT state, count(*) FROM files GROUP BY state")))
        owners = database.execute("SELECT watcher FROM files WHERE state = ?", [State.RUNNING]).fetchall()
        living = living_watchers(path)
        running = sum(watcher in living for (watcher,) in owners)
        by_name, last_scan = database.execute("SELECT total(passed_over), max(last_scan) FROM sources").fetchone()
        rows = database.execute(
            f"SELECT name, reason, attempts, tried, state FROM files WHERE {_HAS_FAILED} ORDER BY tried DESC LIMIT ?",
            [*FAILURES, -1 if troubles is None else troubles],
        )
        return IngestStatus(
            waiting=counts[State.WAITING] + counts[State.ASKED] + counts[State.RUNNING] - running,
            running=running,
            done=counts[State.DONE],
            passed_over=counts[State.PASSED_OVER] + int(by_name),
            failed=sum(counts[failure] for failure in FAILURES),
            troubles=tuple(
                FileTrouble(clean_text(name), clean_text(reason), attempts, _time(tried), failure != State.RETRYING)
                for name, reason, attempts, tried, failure in rows
            ),
            last_scan=_time(last_scan) if last_scan else None,
            watchers=len(living),
            undelivered=database.execute("SELECT count(*) FROM outbox").fetchone()[0],
        )


@dataclass(frozen=True, slots=True)
class Retry:
    names: list[str]  # relative to their source
    unmatched: list[str]  # as they were given


def ask_to_retry(state: Path, destination_location: str, wanted: Collection[str] = ()) -> Retry | None:
    """Has these files tried again, or else all that have failed. None if there is no ledger.

    Each is a name as `status` shows it, or a master's path. One that is done counts if its description has gone.
    """
    path = ledger_path(state, destination_location)
    if not path.exists():
        return None
    spellings = {spelling: each for each in wanted for spelling in (each, _location_of(each))}
    states = (*FAILURES, State.DONE) if wanted else FAILURES
    query = f"""SELECT source, location, name, state, place FROM files JOIN sources ON source = id
        WHERE state IN ({", ".join("?" * len(states))}) ORDER BY name"""
    chosen, matched = [], set()
    with _opened(path) as database:
        for source, location, name, was, place in database.execute(query, states).fetchall():
            master = f"{location.rstrip('/')}/{name}"
            given = {spellings[each] for each in (name, clean_text(name), master) if each in spellings}
            if wanted and not given:
                continue
            if was != State.DONE or not open_destination(destination_location).holds(place):
                chosen.append((source, name, was))
                matched |= given
        with transaction(database):  # a file that a watcher has taken up meanwhile is left to it
            database.executemany(
                "UPDATE files SET again = again OR ?, state = ? "
                "WHERE source = ? AND name = CAST(? AS TEXT) AND state = ?",
                [(was == State.INCOMPLETE, State.ASKED, source, stored(name), was) for source, name, was in chosen],
            )
    return Retry([name for _, name, _ in chosen], sorted(set(wanted) - matched))


def _location_of(master: str) -> str:
    """As its source would give it: a master that is a link goes by its own name."""
    folder, name = os.path.split(master)
    return master if is_bucket(master) else str(Path(os.path.realpath(folder), name))


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(path)) as database:
            yield database
    except sqlite3.Error as error:
        reason = f"is damaged ({error}); `watch` rebuilds it" if is_damage(error) else f"cannot be used ({error})"
        raise FileError(path, f"the ledger {reason}") from error


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
