"""The place in a folder or bucket where one description is written."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Protocol

from mpeg7gen.model.assets import Content


class Shelf(Protocol):
    """Names are relative to the XML's folder. Faults are `OSError` or `FileError`; an absent file is `Missing`."""

    @property
    def xml_name(self) -> str: ...

    def location(self, name: str) -> str:
        """In full, as users know it."""

    def marker(self, name: str) -> str | None:
        """Changes with the file. None if there is none."""

    def present(self, folder: str, names: Collection[str]) -> set[str]:
        """Those of the names, which all lie below that folder, that exist."""

    def blocks(self, name: str) -> Iterator[bytes]: ...

    def content(self, name: str) -> Content: ...

    def put(self, name: str, blocks: Iterable[bytes]) -> None:
        """Nobody ever sees half of the file."""

    def jot(self, name: str, content: bytes) -> None:
        """Writes in place, so a kill may cut the file short but leaves no other."""

    def swap(self, name: str, content: bytes, marker: str | None) -> None:
        """Like `put`, once all earlier files are safe. Raises `Superseded` unless the file still has that marker."""

    def remove(self, name: str) -> None:
        """Folders that this leaves empty go too. What lies behind a link stays."""

    def sweep(self, folder: str) -> None:
        """Remove what a killed `put` left beside the XML or below that folder."""

    def each(self, action: Callable[[str], object], names: Iterable[str]) -> None:
        """At the same time, where that is quicker."""
