"""What other commands may read from a ledger and ask of it, while its watcher runs or not."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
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
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.ingest_status import FileTrouble, IngestStatus
from mpeg7gen.model.text import clean_text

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


def retry_failures(state: Path, destination_location: str, names: Collection[str] = ()) -> list[str] | None:
    """Has these failed files tried again, or else all. Returns their names, or None if there is no ledger."""
    path = ledger_path(state, destination_location)
    if not path.exists():
        return None
    with _opened(path) as database, transaction(database):
        rows = database.execute(f"SELECT source, name FROM files WHERE {_HAS_FAILED} ORDER BY name", FAILURES)
        chosen = [(source, name) for source, name in rows if not names or name in names or clean_text(name) in names]
        database.executemany(
            "UPDATE files SET again = again OR state = ?, state = ? WHERE source = ? AND name = CAST(? AS TEXT)",
            [(State.INCOMPLETE, State.ASKED, source, stored(name)) for source, name in chosen],
        )
    return [name for _, name in chosen]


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
