"""What reading from a folder and from a bucket have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, Protocol


@dataclass(frozen=True, slots=True)
class Entry:
    name: str  # relative to the store, with / between its parts
    size: int
    change_marker: str
    modified: float  # seconds since 1970


class Store(Protocol):
    """Every fault is a `FileError`. A name that leads outside the store is missing, however it gets there."""

    @property
    def location(self) -> str:
        """An absolute path or `s3://bucket/prefix`."""

    def entries(self, suffix: str, owner_suffix: str = "") -> Iterator[Entry]:
        """The files whose names end so. Raises if any part cannot be listed: a short list would mean deletions.

        `NAME.assets` is not entered if NAME lies beside it with `owner_suffix`, or by default with `suffix`.
        """

    def entry(self, name: str) -> Entry | None: ...

    def read(self, name: str) -> bytes: ...

    def open(self, name: str) -> BinaryIO:
        """Seekable, and never holds the whole file in memory."""

    def name_of(self, uri: str) -> str | None:
        """The name that a description's `file:` or `s3:` locator has here; None if it lies elsewhere."""
