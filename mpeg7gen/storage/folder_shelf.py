"""Writing one description's files into a folder."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from mpeg7gen.model.assets import BLOCK_BYTES
from mpeg7gen.storage.faults import Missing, Superseded
from mpeg7gen.storage.folder import entry_of
from mpeg7gen.storage.names import hidden_stem
from mpeg7gen.storage.whole_files import DRAFT_SUFFIX, sync_folder, write_at_once


class FolderShelf:
    def __init__(self, xml: Path) -> None:
        self.xml_name = xml.name
        self._root = xml.parent
        self._draft_prefix = f"{hidden_stem(xml.name)}-"
        self._made: list[Path] = []  # folders
        self._unsynced: set[Path] = set()

    def location(self, name: str) -> str:
        return str(self._root / name)

    def marker(self, name: str) -> str | None:
        try:
            return entry_of(name, (self._root / name).lstat()).change_marker
        except (FileNotFoundError, NotADirectoryError):
            return None

    def present(self, folder: str, names: Collection[str]) -> set[str]:
        return {name for name in names if (self._root / name).exists()}

    def blocks(self, name: str) -> Iterator[bytes]:
        try:
            with (self._root / name).open("rb") as file:
                yield from iter(partial(file.read, BLOCK_BYTES), b"")
        except (FileNotFoundError, NotADirectoryError) as error:
            raise Missing(self._root / name, "there is no such file") from error

    def content(self, name: str) -> Path:
        return self._root.absolute() / name

    def put(self, name: str, blocks: Iterable[bytes]) -> None:
        write_at_once(path := self._with_folders(name), blocks, self._draft_prefix)
        self._unsynced.add(path.parent)

    def jot(self, name: str, content: bytes) -> None:
        descriptor = os.open(self._with_folders(name), os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.truncate()

    def swap(self, name: str, content: bytes, marker: str | None) -> None:
        while self._unsynced:
            sync_folder(self._unsynced.pop())
        # A file system has no test-and-replace, so writers also lock the destination.
        if self.marker(name) != marker:
            raise Superseded(self._root / name, "has just been changed by someone else")
        write_at_once(self._with_folders(name), content, self._draft_prefix)
        sync_folder(self._root)

    def remove(self, name: str) -> None:
        folders = [self._root / folder for folder in PurePosixPath(name).parents[:-1]]
        if not any(path.is_symlink() for path in (self._root / name, *folders)):
            (self._root / name).unlink(missing_ok=True)
            _remove_if_empty([*folders, *self._made])

    def sweep(self, folder: str) -> None:
        below = [Path(path) for path, _, _ in os.walk(self._root / folder, topdown=False)]
        for path in (*below, self._root):
            for draft in path.glob(f"{self._draft_prefix}*{DRAFT_SUFFIX}"):
                draft.unlink(missing_ok=True)
        _remove_if_empty(below)

    def each(self, action: Callable[[str], object], names: Iterable[str]) -> None:
        for name in names:
            action(name)

    def _with_folders(self, name: str) -> Path:
        path = self._root / name
        if not path.parent.is_dir():
            absent = [folder for folder in path.parents if not folder.exists()]
            self._made[:0] = absent
            self._unsynced.update(folder.parent for folder in absent)
            path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
