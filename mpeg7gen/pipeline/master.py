"""The identity of a master: where it is, and the hash of what it held while it was read."""

import hashlib
import os
from pathlib import Path

from mpeg7gen.model.errors import ChangedMedia, UnreadableMedia
from mpeg7gen.model.media import Master
from mpeg7gen.model.text import clean_text

_BLOCK, _LONGEST_STRIDE = 1 << 20, 64 << 20


def change_marker(stat: os.stat_result) -> str:
    return f"mtime-ns:{stat.st_mtime_ns}"


class MasterDigest:
    """Hashes in step with the scan, so that the two share one reading of the disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._before = self._stat()
        self._sha256 = hashlib.sha256()
        self._position = 0

    def advance(self, share: float) -> None:
        """Goes only a short way at a time, so that whoever waits for it can stop."""
        wanted = min(round(self._before.st_size * share), self._position + _LONGEST_STRIDE)
        if wanted - self._position >= _BLOCK:
            self._hash_up_to(wanted)

    def _hash_up_to(self, wanted: int) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._position)
                while self._position < wanted and (block := file.read(_BLOCK)):
                    self._sha256.update(block)
                    self._position += len(block)
        except OSError as error:
            raise UnreadableMedia(self._path, f"cannot be read: {error.strerror}") from error

    def check_unchanged(self) -> None:
        before, after = self._before, self._stat()
        if (before.st_size, before.st_mtime_ns, before.st_ino) != (after.st_size, after.st_mtime_ns, after.st_ino):
            raise ChangedMedia(self._path, "the file changed while it was being analysed")

    def finish(self) -> Master:
        self._hash_up_to(self._before.st_size)
        self.check_unchanged()
        before = self._before
        uri = Path(os.path.abspath(self._path)).as_uri()  # noqa: PTH100 (resolve() would replace the name of a link)
        return Master(uri, clean_text(self._path.name), before.st_size, self._sha256.hexdigest(), change_marker(before))

    def _stat(self) -> os.stat_result:
        try:
            return self._path.stat()
        except OSError as error:
            raise UnreadableMedia(self._path, f"cannot be read: {error.strerror}") from error
