"""Reads an archive's own genres: a table with a term and a line of description in each row."""

from pathlib import Path

from mpeg7gen.model.genres import Definition
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage.tables import InvalidTable, plain, read_table

MAX_TERMS, MAX_LETTERS = 2000, 2000

_COLUMNS = {"term": ("genre", "name", "label"), "description": ("definition", "about", "scope note")}


def read_vocabulary(path: Path) -> tuple[Definition, ...]:
    rows = read_table(path, _COLUMNS, [["term"], ["description"]]).rows
    if not rows:
        raise InvalidTable(path, "has no terms below its header")
    if len(rows) > MAX_TERMS:
        raise InvalidTable(path, f"has {len(rows)} terms; the limit is {MAX_TERMS}")
    definitions: dict[str, Definition] = {}
    for row in rows:
        term, description = (clean_text(" ".join(row.cells[column].split())) for column in _COLUMNS)
        if not plain(term):
            raise InvalidTable(path, f"line {row.line} has no term")
        if len(term + description) > MAX_LETTERS:
            raise InvalidTable(path, f"line {row.line} has more than {MAX_LETTERS} letters; a sentence or two is best")
        if definitions.setdefault(plain(term), Definition(term, description)).description != description:
            raise InvalidTable(path, f"line {row.line} describes {term!r} again; give each term one row")
    return tuple(definitions.values())
