"""The descriptions that the index knows, with the time at which it saw each appear, change or go."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.catalogue.index import Index
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.model.description import Description
from mpeg7gen.storage.store import Store


@dataclass(frozen=True, slots=True)
class Record:
    key: str  # hexadecimal, and the same for as long as the name is
    name: str  # relative to the destination; bytes that are not UTF-8 are surrogates, as in any path
    folder: str  # empty at the top
    datestamp: int  # seconds since 1970
    deleted: bool


@dataclass(frozen=True, slots=True)
class Selection:
    since: int | None = None  # both inclusive
    until: int | None = None
    folder: str = ""  # with all folders inside it


def read_description(name: str, content: bytes) -> Description:
    """Its assets' paths are their names in the destination, after a slash."""
    return read_any(Path("/", name), content)


class Records:
    def __init__(self, index: Index, store: Store) -> None:
        self._index, self._store = index, store

    def find(self, key: str) -> Record | None:
        rows = self._index.rows("SELECT * FROM records WHERE key = ? AND datestamp IS NOT NULL", [key])
        return _record(rows[0]) if rows else None

    def page(self, selection: Selection, *, after: str = "", limit: int) -> list[Record]:
        """In order of key, which no change alters, so paging neither skips nor repeats a record."""
        condition, parameters = _condition(selection)
        sql = f"SELECT * FROM records WHERE {condition} AND key > ? ORDER BY key LIMIT ?"
        return [_record(row) for row in self._index.rows(sql, [*parameters, after, limit])]

    def count(self, selection: Selection) -> int:
        condition, parameters = _condition(selection)
        return int(self._index.value(f"SELECT count(*) FROM records WHERE {condition}", parameters))

    def folders(self) -> list[str]:
        """Sorted. Those of deleted records and those that only hold other folders count too."""
        held = self._index.column("SELECT DISTINCT folder FROM records WHERE datestamp IS NOT NULL")
        return sorted({outer for folder in held for outer in folders_down_to(os.fsdecode(folder))})

    def earliest_datestamp(self) -> int:
        sql = "SELECT min(made, coalesce((SELECT min(datestamp) FROM records), made)) FROM progress"
        return int(self._index.value(sql))

    def content(self, record: Record) -> bytes:
        """As the file is now. Raises `FileError`, whose text holds a storage path."""
        return self._store.read(record.name)

    def description(self, record: Record) -> Description:
        return read_description(record.name, self.content(record))


def folders_down_to(folder: str) -> list[str]:
    """`a` and `a/b` for `a/b`."""
    steps = folder.split("/") if folder else []
    return ["/".join(steps[:count]) for count in range(1, len(steps) + 1)]


def _condition(selection: Selection) -> tuple[str, list[object]]:
    parts = ["datestamp IS NOT NULL"]
    parameters: list[object] = []
    for test, bound in (("datestamp >= ?", selection.since), ("datestamp <= ?", selection.until)):
        if bound is not None:
            parts.append(test)
            parameters.append(bound)
    if folder := os.fsencode(selection.folder):
        parts.append("name > ? AND name < ?")
        parameters += [folder + b"/", folder + b"0"]  # 0 follows /
    return " AND ".join(parts), parameters


def _record(row: sqlite3.Row) -> Record:
    name, folder = os.fsdecode(row["name"]), os.fsdecode(row["folder"])
    return Record(row["key"], name, folder, row["datestamp"], bool(row["deleted"]))
