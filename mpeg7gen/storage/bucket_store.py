"""A prefix in a bucket as a store."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.bucket_walk import walk
from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.names import is_clutter, is_inside
from mpeg7gen.storage.objects import Stored, head, object_blocks, open_object
from mpeg7gen.storage.store import Entry

LONGEST_KEY = 1024  # bytes


@dataclass(frozen=True, slots=True)
class BucketStore:
    root: Address

    @property
    def location(self) -> str:
        return str(self.root).removesuffix("/")

    def entries(self, suffix: str, owner_suffix: str = "") -> Iterator[Entry]:
        for stored in walk(self.root, owner_suffix or suffix):
            name = stored.key[len(self.root.key) :]
            if name.endswith(suffix) and is_inside(name) and not any(map(is_clutter, name.split("/"))):
                yield _entry(name, stored)

    def entry(self, name: str) -> Entry | None:
        with suppress(Missing):
            if stored := head(self._address(name)):
                return _entry(name, stored)
        return None

    def read(self, name: str) -> bytes:
        return b"".join(object_blocks(self._address(name)))

    def open(self, name: str) -> BinaryIO:
        return open_object(self._address(name))

    def name_of(self, uri: str) -> str | None:
        name = self.root.name_of(address) if (address := Address.of_uri(uri)) else None
        return name if name and is_inside(name) else None

    def _address(self, name: str) -> Address:
        """Some stores resolve `..` in a key as a file system would."""
        address = self.root.child(name)
        with suppress(UnicodeError):
            if is_inside(name) and len(address.key.encode()) <= LONGEST_KEY:
                return address
        raise Missing(str(address), "there is no such object")


def _entry(name: str, stored: Stored) -> Entry:
    return Entry(name, stored.size, stored.etag, stored.modified)
