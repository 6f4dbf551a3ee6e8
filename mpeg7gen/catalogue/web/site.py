"""All that the pages are made from."""

import os
import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field

from flask import abort

from mpeg7gen.catalogue.index import Index
from mpeg7gen.catalogue.oai.repository import Repository
from mpeg7gen.catalogue.records import Records
from mpeg7gen.model.ingest_status import IngestStatus
from mpeg7gen.storage import Store

MOST_TROUBLES = 500  # that the status lists


@dataclass(frozen=True, slots=True)
class Site:
    index: Index
    store: Store
    media: Store | None = None
    ingest_status: Callable[[], IngestStatus | None] = lambda: None
    repository: Repository = field(default_factory=Repository)

    @property
    def records(self) -> Records:
        return Records(self.index, self.store)

    def page(self, key: str, columns: str) -> sqlite3.Row:
        """Ends the request if there is no such programme."""
        rows = self.index.rows(f"SELECT {columns} FROM records JOIN pages ON record = id WHERE key = ?", [key])
        if not rows:
            abort(404, "This programme is not in the catalogue.")
        return rows[0]

    def hide_locations(self, message: str) -> str:
        """Knowing the stores' own paths helps where a folder's name would end `without_paths`' search."""
        for store in filter(None, (self.store, self.media)):
            if store.location != os.sep:
                message = re.sub(rf"(?<![\w/]){re.escape(store.location)}/", "", message)
        return message
