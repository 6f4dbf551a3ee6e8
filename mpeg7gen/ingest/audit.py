"""Finds the files whose description or exports have gone, or been replaced, since the ledger last heard of them."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.destination import Destination
from mpeg7gen.ingest.export_files import present_exports
from mpeg7gen.ingest.job import Order
from mpeg7gen.ingest.ledger import Entry
from mpeg7gen.ingest.ledger_file import State
from mpeg7gen.ingest.mounts import require_mounted
from mpeg7gen.model.errors import ChangedMedia
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage import is_bucket, open_store
from mpeg7gen.storage.folder_shelf import FolderShelf

_CHEAPER_TO_ASK_FOR_EACH = 50


def in_doubt(entries: Collection[Entry], order: Order) -> list[str]:
    """A description that was touched since may have come back from a backup. In a bucket, no export is looked for."""
    described = [entry for entry in entries if entry.state in (State.DONE, State.INCOMPLETE)]
    location = order.destination.location
    touched_at = _times_in_bucket(order.destination, len(described)) if is_bucket(location) else _time_in_folder
    exports = () if is_bucket(location) else order.exports
    doubted, gone = [], 0
    for entry in described:
        touched = touched_at(entry.place)
        gone += touched is None
        if touched is None or touched > entry.tried or (exports and not _has_exports(entry, exports)):
            doubted.append(entry.name)
    if gone and gone == len(described) and not is_bucket(location):
        require_mounted(Path(location))  # or a whole archive would be described again, on the wrong disk
    return doubted


def _time_in_folder(place: str) -> float | None:
    try:
        return os.lstat(place).st_ctime
    except OSError:
        return None


def _times_in_bucket(destination: Destination, wanted: int) -> Callable[[str], float | None]:
    files = open_store(destination.location).entries(XML_SUFFIX) if wanted > _CHEAPER_TO_ASK_FOR_EACH else ()
    listed = {f"{destination.location}/{file.name}": file.modified for file in files}

    def time_of(place: str) -> float | None:
        try:
            return listed.get(place) or destination.confirmed_ns(place) / 1e9
        except ChangedMedia:
            return None

    return time_of


def _has_exports(entry: Entry, exports: Collection[str]) -> bool:
    master_name = clean_text(entry.name.rpartition("/")[2])
    return set(exports) <= set(present_exports(FolderShelf(Path(entry.place)), master_name))
