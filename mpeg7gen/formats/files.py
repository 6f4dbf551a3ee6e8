"""The bytes of assets and other files."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from mpeg7gen.model.assets import BLOCK_BYTES, Content, LargeContent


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
