"""Files that travel with a description."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

ASSETS_SUFFIX = ".assets"
BLOCK_BYTES = 1 << 20


class Content(Protocol):
    """Bytes that are fetched only when wanted. A `Path` is one."""

    def read_bytes(self) -> bytes: ...


@runtime_checkable
class LargeContent(Content, Protocol):
    """Content that can be had without holding all of it in memory."""

    def blocks(self) -> Iterator[bytes]: ...


@dataclass(frozen=True, slots=True)
class Asset:
    # The path inside the description's assets folder. It holds a hash of the content, so describing
    # again never changes a file that published XML refers to.
    name: str
    content: Content = field(compare=False, repr=False)
