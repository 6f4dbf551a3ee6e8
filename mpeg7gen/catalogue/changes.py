"""Reading the descriptions that are new or have changed, on several cores if they are many."""

import hashlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from mpeg7gen.catalogue.entries import Rows, rows_of
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.catalogue.records import read_description
from mpeg7gen.formats.mpeg7.parsing import MAX_BYTES
from mpeg7gen.media.cores import usable_cores
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage import Entry, Store

_FILES_PER_WORKER = 100  # fewer are read before a process has started
_MOST_WORKERS = 8
_FILES_AT_A_TIME = 4


@dataclass(frozen=True, slots=True)
class Change:
    name: str
    marker: str | None = None  # None: the file has gone
    digest: str | None = None
    rows: Rows | None = None
    refusal: str | None = None
    only_touched: bool = False


def marker_of(entry: Entry) -> str:
    return f"{entry.size} {entry.change_marker}"


def read_changes(
    store: Store, entries: Sequence[Entry], last_digests: Sequence[str | None]
) -> Generator[Change | FileError, None, None]:
    """In the order of `entries`. An error stands for a file that could not be fetched, whatever it may hold."""
    workers = min(usable_cores(), _MOST_WORKERS, len(entries) // _FILES_PER_WORKER)
    if workers < 2:
        yield from map(partial(_read, store), entries, last_digests)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=end_with_parent)
    try:
        yield from pool.map(partial(_read, store), entries, last_digests, chunksize=_FILES_AT_A_TIME)
    except BrokenExecutor:
        yield FileError("indexing", "a process was killed, perhaps for lack of memory")
    finally:
        pool.shutdown(cancel_futures=True)


def end_with_parent() -> None:
    """For a process of ours to call as it starts. It then leaves Ctrl-C to its parent, and never outlives it."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _read(store: Store, entry: Entry, last_digest: str | None) -> Change | FileError:
    name, marker = entry.name, marker_of(entry)
    if entry.size > MAX_BYTES:
        return Change(name, marker, refusal=f"larger than the limit of {MAX_BYTES >> 20} MiB for a description")
    try:
        content = store.read(name)
    except FileError as error:
        return FileError(name, without_paths(error.reason))
    digest = hashlib.sha256(content).hexdigest()
    if digest == last_digest:
        return Change(name, marker, digest, only_touched=True)
    try:
        return Change(name, marker, digest, rows_of(name, read_description(name, content)))
    except Exception as error:  # one file must not keep the rest out of the catalogue
        reason = error.reason if isinstance(error, FileError) else f"cannot be indexed ({error!r})"
        return Change(name, marker, digest, refusal=clean_text(without_paths(reason)))
