"""The bytes of assets and other files."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from mpeg7gen.model.assets import BLOCK_BYTES, Content, LargeContent
from mpeg7gen.storage.whole_files import write_at_once


def blocks_of(content: Content) -> Iterator[bytes]:
    if isinstance(content, Path):
        with content.open("rb") as file:
            yield from iter(partial(file.read, BLOCK_BYTES), b"")
    elif isinstance(content, LargeContent):
        yield from content.blocks()
    else:
        yield content.read_bytes()


def sha256_of(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def keep_copy(path: Path) -> Path:
    """Copies `a.txt` to `a.txt.edited-1`, or the next free number, which no importer takes for the file itself."""
    names = (path.with_name(f"{path.name}.edited-{number}") for number in itertools.count(1))
    write_at_once(copy := next(name for name in names if not name.exists()), blocks_of(path))
    return copy
