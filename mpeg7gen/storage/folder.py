"""A local or mounted folder as a store."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote_to_bytes

from mpeg7gen.model.errors import FileError
from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.names import is_clutter, is_inside, owner_of
from mpeg7gen.storage.store import Entry

_FILE_SCHEME = "file://"
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


@contextmanager
def looking_at(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise (Missing if error.errno in _ABSENT else FileError)(path, error.strerror or str(error)) from error


def path_of(uri: str) -> Path | None:
    """From a description's locator; None if that is not a file here."""
    path = os.fsdecode(unquote_to_bytes(uri.removeprefix(_FILE_SCHEME)))
    return Path(path) if uri.startswith(_FILE_SCHEME + "/") and "\0" not in path else None


def entry_of(name: str, status: os.stat_result) -> Entry:
    # Each writing of ours makes a new inode, which shows where the clock is too coarse to.
    return Entry(name, status.st_size, f"{status.st_mtime_ns}-{status.st_size}-{status.st_ino}", status.st_mtime)


@dataclass(frozen=True, slots=True)
class FolderStore:
    root: Path  # absolute, with links resolved

    @property
    def location(self) -> str:
        return str(self.root)

    def entries(self, suffix: str, owner_suffix: str = "") -> Iterator[Entry]:
        prefixes = [""]
        while prefixes:
            prefix = prefixes.pop()
            children = self._children(prefix)
            for name, child in sorted(children.items()):
                with suppress(Missing), looking_at(self.root / prefix):
                    if child.is_dir(follow_symlinks=False):
                        if owner_of(name, owner_suffix or suffix) not in children:
                            prefixes.append(f"{prefix}{name}/")
                    elif name.endswith(suffix) and child.is_file():
                        if not child.is_symlink():
                            yield entry_of(prefix + name, child.stat())
                        elif linked := self.entry(prefix + name):
                            yield linked

    def entry(self, name: str) -> Entry | None:
        try:
            return entry_of(name, self._find(name)[1])
        except Missing:
            return None

    def read(self, name: str) -> bytes:
        with self.open(name) as file, looking_at(self.root / name):
            return file.read()

    def open(self, name: str) -> BinaryIO:
        with looking_at(self.root / name):
            return self._find(name)[0].open("rb")

    def name_of(self, uri: str) -> str | None:
        if not (path := path_of(uri)):
            return None
        real = Path(os.path.realpath(path))
        return real.relative_to(self.root).as_posix() if self.root in real.parents else None

    def _children(self, prefix: str) -> dict[str, os.DirEntry[str]]:
        try:
            with looking_at(self.root / prefix), os.scandir(self.root / prefix) as found:
                return {child.name: child for child in found if not is_clutter(child.name)}
        except Missing:
            if prefix and self.root.is_dir():  # deleted since we saw it
                return {}
            raise

    def _find(self, name: str) -> tuple[Path, os.stat_result]:
        with suppress(UnicodeError), looking_at(self.root / name):
            if is_inside(name) and (real := Path(os.path.realpath(self.root / name))).is_relative_to(self.root):
                status = real.stat()
                if stat.S_ISREG(status.st_mode):
                    return real, status
        raise Missing(f"{self.root}/{name}", "there is no such file")
