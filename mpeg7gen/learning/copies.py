"""Keeps a file that a person has edited before it is written anew."""

import itertools
from pathlib import Path

from mpeg7gen.storage.whole_files import write_at_once


def keep_copy(path: Path) -> Path:
    """Copies `a.txt` to `a.txt.edited-1`, or the next free number, which no importer takes for the file itself."""
    names = (path.with_name(f"{path.name}.edited-{number}") for number in itertools.count(1))
    write_at_once(copy := next(name for name in names if not name.exists()), path.read_bytes())
    return copy
