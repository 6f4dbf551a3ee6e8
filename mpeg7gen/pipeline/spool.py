"""Keeps assets on disk until they are written, so that memory does not grow with their number."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mpeg7gen.model.assets import BLOCK_BYTES, Asset
from mpeg7gen.storage.nameless_file import nameless_file


class Spool:
    """One nameless temporary file, which goes when its last asset does."""

    def __init__(self) -> None:
        self._file = nameless_file(self)
        self._lock = threading.Lock()

    def add(self, stem: str, suffix: str, content: bytes) -> Asset:
        return self._add(stem, suffix, [content])

    def add_file(self, stem: str, path: Path) -> Asset:
        with path.open("rb") as file:
            return self._add(stem, path.suffix, iter(partial(file.read, BLOCK_BYTES), b""))

    def _add(self, stem: str, suffix: str, blocks: Iterable[bytes]) -> Asset:
        digest = hashlib.sha256()
        with self._lock:
            start = self._file.seek(0, 2)
            for block in blocks:
                self._file.write(block)
                digest.update(block)
            size = self._file.tell() - start
        return Asset(f"{stem}-{digest.hexdigest()[:12]}{suffix}", _Spooled(self, start, size))

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


@dataclass(frozen=True, slots=True)
class _InMemory:
    content: bytes

    def read_bytes(self) -> bytes:
        return self.content


@dataclass(frozen=True)
class _Spooled:
    spool: Spool
    start: int
    size: int

    def read_bytes(self) -> bytes:
        return self.spool.read(self.start, self.size)

    def blocks(self) -> Iterator[bytes]:
        for offset in range(0, self.size, BLOCK_BYTES):
            yield self.spool.read(self.start + offset, min(BLOCK_BYTES, self.size - offset))

    def __reduce__(self) -> tuple[type[_InMemory], tuple[bytes]]:
        """A description that is copied or sent to another process takes its pictures along."""
        return _InMemory, (self.read_bytes(),)
