"""One description as rows of the index."""

import gzip
import json
import os
import sqlite3
from dataclasses import dataclass

from mpeg7gen.catalogue.cards import card_of, facets_of, file_name_of
from mpeg7gen.catalogue.moments import Moment, id_of, ids_of, moments_of
from mpeg7gen.catalogue.pictures import Pictures, assets_folder
from mpeg7gen.catalogue.playback import playback_of
from mpeg7gen.catalogue.programme import programme_of
from mpeg7gen.catalogue.sequences import MACHINES, MeasuredSequence, sequences_of
from mpeg7gen.catalogue.words import composed, units_of
from mpeg7gen.model.description import Description

_DIGITS_IN_ORDER = 12  # so that part 2 comes before part 10


@dataclass(frozen=True, slots=True)
class Rows:
    programme: tuple[str, float]
    page: tuple[str, bytes, str, bytes]
    facets: set[tuple[str, str]]
    moments: list[Moment]
    sequences: list[MeasuredSequence]


def rows_of(name: str, description: Description) -> Rows:
    pictures = Pictures(description)
    card = card_of(name, description, pictures)
    forms = (form for form, *_ in units_of(composed(card["title"])))
    order = " ".join(form.zfill(_DIGITS_IN_ORDER) if form.isdigit() else form for form in forms)
    page = json.dumps(programme_of(description, card, pictures), separators=(",", ":")).encode()
    names = [card["title"], file_name_of(name), *filter(None, [description.identifier])]
    return Rows(
        programme=(order, card["duration"]),
        page=(
            json.dumps(card),
            os.fsencode(assets_folder(description)),
            playback_of(name, description).to_json(),
            gzip.compress(page, 5, mtime=0),
        ),
        facets=facets_of(name, description),
        moments=moments_of(description, pictures, names=names, poster=card["poster"]),
        sequences=list(sequences_of(description, pictures)),
    )


def add_rows(tables: sqlite3.Connection, rows_by_record: dict[int, Rows]) -> None:
    moments = []
    for record, rows in rows_by_record.items():
        tables.execute("INSERT INTO programmes VALUES (?, ?, ?)", (record, *rows.programme))
        tables.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", (record, *rows.page))
        tables.executemany("INSERT INTO facets VALUES (?, ?, ?)", [(*facet, record) for facet in rows.facets])
        tables.executemany(
            f"INSERT OR IGNORE INTO sequences VALUES ({', '.join('?' * (len(MeasuredSequence._fields) + 1))})",
            [(machine, record, *measures) for machine, *measures in rows.sequences],
        )
        moments += [(id_of(record, each.kind, each.number), *each[2:]) for each in rows.moments]
    moments.sort()  # FTS5 starts a new segment whenever the ids step back
    tables.executemany("INSERT INTO moments VALUES (?, ?, ?, ?, ?, ?)", moments)
    for parity, table in enumerate(("words", "seams")):
        tokens = [(moment[0], moment[-1]) for moment in moments if moment[0] % 2 == parity]
        tables.executemany(f"INSERT INTO {table} (rowid, tokens) VALUES (?, ?)", tokens)


def remove_rows(tables: sqlite3.Connection, record: int) -> None:
    if not tables.execute("DELETE FROM programmes WHERE record = ?", [record]).rowcount:
        return
    for table in ("pages", "facets"):
        tables.execute(f"DELETE FROM {table} WHERE record = ?", [record])
    tables.executemany("DELETE FROM sequences WHERE machine = ? AND record = ?", [(each, record) for each in MACHINES])
    for ids in ids_of(record):
        for parity, table in enumerate(("words", "seams")):
            tables.execute(
                f"INSERT INTO {table} ({table}, rowid, tokens) "
                "SELECT 'delete', id, tokens FROM moments WHERE id >= ? AND id < ? AND id % 2 = ?",
                (ids.start, ids.stop, parity),
            )
        tables.execute("DELETE FROM moments WHERE id >= ? AND id < ?", (ids.start, ids.stop))
