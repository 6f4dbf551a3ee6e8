"""Finds the files whose description or exports have gone since the ledger last heard of them."""

import os
from collections.abc import Collection
from pathlib import Path

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.export_files import present_exports
from mpeg7gen.ingest.job import Order
from mpeg7gen.ingest.ledger import Entry
from mpeg7gen.ingest.ledger_file import State
from mpeg7gen.ingest.mounts import require_mounted
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage import is_bucket, open_store
from mpeg7gen.storage.folder_shelf import FolderShelf

_CHEAPER_TO_ASK_FOR_EACH = 50


def undescribed(entries: Collection[Entry], order: Order) -> list[str]:
    """In a bucket, only the descriptions are looked for."""
    described = [entry for entry in entries if entry.state in (State.DONE, State.INCOMPLETE)]
    destination = order.destination
    if not is_bucket(destination.location):
        lacking = [entry.name for entry in described if not _is_complete(entry, order.exports)]
        if lacking and len(lacking) == len(described):  # or a whole archive would be described again, on the wrong disk
            require_mounted(Path(destination.location))
        return lacking
    if len(described) <= _CHEAPER_TO_ASK_FOR_EACH:
        return [entry.name for entry in described if not destination.holds(entry.place)]
    held = {f"{destination.location}/{file.name}" for file in open_store(destination.location).entries(XML_SUFFIX)}
    return [entry.name for entry in described if entry.place not in held and not destination.holds(entry.place)]


def _is_complete(entry: Entry, exports: Collection[str]) -> bool:
    if not os.path.lexists(entry.place):
        return False
    master_name = clean_text(entry.name.rpartition("/")[2])
    return not exports or set(exports) <= set(present_exports(FolderShelf(Path(entry.place)), master_name))
