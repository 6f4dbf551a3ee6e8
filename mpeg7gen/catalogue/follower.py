"""Keeps the index up to date from a process of its own, so that reading XML never holds up a page."""

import multiprocessing
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from mpeg7gen.catalogue.changes import end_with_parent
from mpeg7gen.catalogue.following import note_progress, update_index
from mpeg7gen.catalogue.index import Index
from mpeg7gen.model.errors import FileError
from mpeg7gen.storage import open_store

_REST_PER_LISTING = 10  # so that looking at a large collection takes no more than a tenth of the time
_RESTART_SECONDS = 5
_NICENESS = 10


@contextmanager
def following(state: Path, location: str, interval: float) -> Iterator[None]:
    """A process that dies, as of too large a file for the memory, is started again."""
    context, stopping, starting = multiprocessing.get_context("spawn"), threading.Event(), threading.Lock()
    running: list[BaseProcess] = []

    def supervise() -> None:
        while True:
            with starting:
                if stopping.is_set():
                    return
                running[:] = [context.Process(target=_follow, args=(state, location, interval))]
                running[0].start()
            running[0].join()
            stopping.wait(_RESTART_SECONDS)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        with starting:
            stopping.set()
            for process in running:
                process.kill()  # SQLite loses nothing that was committed
        supervisor.join()


def _follow(state: Path, location: str, interval: float) -> None:
    end_with_parent()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    store, index = open_store(location), Index(state, location)
    while True:
        began, was_busy = time.monotonic(), False
        try:
            with index.turn(patience=0) as is_ours, suppress(FileError):  # the index holds the reason
                was_busy = is_ours and update_index(index, store).indexed > 0
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                note_progress(index, 0, f"the index cannot be written: {error}")
            index.discard_if_damaged(error)
        time.sleep(interval if was_busy else max(interval, _REST_PER_LISTING * min(time.monotonic() - began, 60)))
