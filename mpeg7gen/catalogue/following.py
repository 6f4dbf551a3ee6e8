"""Brings the index up to date with the descriptions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from mpeg7gen.catalogue.changes import Change, marker_of, read_changes
from mpeg7gen.catalogue.entries import add_rows, remove_rows
from mpeg7gen.catalogue.index import Index, key_of
from mpeg7gen.catalogue.mounts import out_of_reach
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.formats.exports.own_files import without_exports
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage.store import Store

_BATCH_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Update:
    indexed: int = 0
    deleted: int = 0
    refused: tuple[FileError, ...] = ()  # met this time, and not tried again until they change
    problem: str | None = None  # why the index may be behind; it names no storage path


def update_index(index: Index, store: Store, progress: Callable[[float], None] = lambda share: None) -> Update:
    """The caller has the index's turn. Raises `FileError` if the destination cannot be listed."""
    try:
        entries = {entry.name: entry for entry in store.entries(".xml", XML_SUFFIX)}
    except FileError as error:
        note_progress(index, 0, f"the destination cannot be reached: {without_paths(error.reason)}")
        raise
    listed = {name: entries[name] for name in without_exports(entries)}
    rows = index.rows("SELECT name, marker, digest FROM records WHERE marker IS NOT NULL")
    known = {os.fsdecode(row["name"]): row for row in rows}
    held = out_of_reach(index, store.location, listed=listed, known=known)
    gone = [Change(name) for name in known if name not in listed and name not in held]
    due = [entry for name, entry in listed.items() if name not in known or known[name]["marker"] != marker_of(entry)]
    due.sort(key=lambda entry: entry.modified)
    problem = "the destination, or a part of it, looks like a mount that has dropped" if held else None
    note_progress(index, len(due), problem)
    if gone:
        _write(index, gone)

    done, indexed, refused, unread = 0, 0, list[FileError](), list[FileError]()
    digests = [known[entry.name]["digest"] if entry.name in known else None for entry in due]
    with closing(read_changes(store, due, digests)) as outcomes:
        for batch in _batches(outcomes):
            unread += [each for each in batch if isinstance(each, FileError)]  # tried again next time
            if changes := [each for each in batch if isinstance(each, Change)]:
                _write(index, changes)
            done += len(batch)
            indexed += sum(change.rows is not None for change in changes)
            refused += [FileError(change.name, change.refusal) for change in changes if change.refusal]
            note_progress(index, len(due) - done, problem)
            progress(done / len(due))
    if unread and not problem:
        problem = clean_text(f"{unread[0]}" + (f" (and {len(unread) - 1} more)" if unread[1:] else ""))
    note_progress(index, 0, problem)
    return Update(indexed, len(gone), tuple(refused), problem)


def _batches(changes: Iterable[Change | FileError]) -> Iterator[list[Change | FileError]]:
    batch, began = [], time.monotonic()
    for change in changes:
        batch.append(change)
        if time.monotonic() - began >= _BATCH_SECONDS:
            yield batch
            batch, began = [], time.monotonic()
    if batch:
        yield batch


def _write(index: Index, changes: list[Change]) -> None:
    with index.transaction(writing=True) as tables:
        added, stamped = {}, []
        for change in changes:
            record, was_shown = _enter(tables, change)
            if change.only_touched:
                continue
            remove_rows(tables, record)
            tables.execute(
                "UPDATE records SET refusal = ?, deleted = ? WHERE id = ?", (change.refusal, not change.rows, record)
            )
            if change.rows:
                added[record] = change.rows
            if change.rows or was_shown:
                stamped.append(record)
        add_rows(tables, added)
        tables.execute("UPDATE progress SET generation = generation + 1")
        datestamp = _stamp(tables, stamped)
    # A harvester that came in a later second, but before the commit, would never ask for that datestamp again.
    if int(time.time()) > datestamp:
        with index.transaction(writing=True) as tables:
            _stamp(tables, stamped)


def _enter(tables: sqlite3.Connection, change: Change) -> tuple[int, bool]:
    name = os.fsencode(change.name)
    [(record, deleted)] = tables.execute(
        "INSERT INTO records (key, name, folder, marker, digest) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (key) DO UPDATE SET marker = excluded.marker, digest = excluded.digest RETURNING id, deleted",
        (key_of(change.name), name, name.rpartition(b"/")[0], change.marker, change.digest),
    )
    return record, not deleted


def _stamp(tables: sqlite3.Connection, records: list[int]) -> int:
    now = int(time.time())
    tables.executemany("UPDATE records SET datestamp = ? WHERE id = ?", [(now, record) for record in records])
    return now


def note_progress(index: Index, waiting: int, problem: str | None) -> None:
    sql = "UPDATE progress SET waiting = ?, problem = ? WHERE waiting != ? OR problem IS NOT ?"
    index.rows(sql, [waiting, problem] * 2)
