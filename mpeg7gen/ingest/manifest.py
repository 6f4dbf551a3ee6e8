"""Reads a manifest: a spreadsheet's CSV with the archive's identifier and title for each file."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.storage.tables import InvalidTable, read_table

_COLUMNS = {"file": ("filename", "filepath", "path"), "identifier": ("id",), "title": ()}
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    parts: tuple[str, ...]  # of the file's path
    identifier: str | None  # None: the manifest has no such column
    title: str | None


def path_parts(path: str) -> tuple[str, ...]:
    """In one spelling, as macOS decomposes accents and Windows leans its slashes the other way."""
    return tuple(part for part in re.split(r"[/\\]", unicodedata.normalize("NFC", path)) if part not in ("", "."))


def read_manifest(path: Path) -> list[Row]:
    rows: dict[tuple[str, ...], Row] = {}
    for each in read_table(path, _COLUMNS, required=[["file"], ["identifier", "title"]]).rows:
        if file := each.cells["file"]:
            row = _row(path, each.line, each.cells)
            first = rows.setdefault(row.parts, row)
            if (first.identifier, first.title) != (row.identifier, row.title):
                raise InvalidTable(path, f"lines {first.line} and {row.line} both name {file}, and disagree")
    return list(rows.values())


def _row(path: Path, line: int, values: dict[str, str]) -> Row:
    file, identifier, title = values["file"], values.get("identifier"), values.get("title")
    if identifier and _ROUNDED_NUMBER.fullmatch(identifier):
        advice = "format the column as text and enter it again"
        raise InvalidTable(path, f"line {line}: a spreadsheet has rounded the identifier to {identifier}; {advice}")
    if ".." in path_parts(file):
        file = os.path.normpath(path.resolve().parent / file.replace("\\", "/"))
    return Row(line, path_parts(file), identifier, title)
