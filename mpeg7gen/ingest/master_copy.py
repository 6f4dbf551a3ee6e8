"""A job's access to the bytes of its master, which a source may have to download."""

import hashlib
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from types import TracebackType

from mpeg7gen.ingest.checksums import expected_checksums
from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.ingest.result import Progress
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.model.errors import FileError

_BLOCK = 4 << 20


class MasterCopy:
    """Fetches at most once, and only at need."""

    def __init__(self, source: Source, arrival: Arrival, progress: Progress) -> None:
        self._source, self._arrival, self._progress = source, arrival, progress
        self._loan = ExitStack()
        self._digests: dict[str, str] = {}

    def __enter__(self) -> "MasterCopy":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, FileError) and "path" in vars(self) and error.path == str(self.path):
            error.path = self._arrival.location  # users know nothing of a temporary copy
        self._loan.close()

    @cached_property
    def path(self) -> Path:
        return self._loan.enter_context(self._source.fetch(self._arrival, self._progress))

    def sha256(self) -> str:
        self._hash({"sha256"})
        return self._digests["sha256"]

    def verify(self) -> None:
        """Against the checksum files that came with it."""
        checksums = list(expected_checksums(self._source, self._arrival))
        self._hash({checksum.algorithm for checksum in checksums})
        for checksum in checksums:
            if (digest := self._digests[checksum.algorithm]) != checksum.digest:
                reason = f"its {checksum.algorithm.upper()} is {digest}, but {checksum.file} says {checksum.digest}"
                raise FileError(self._arrival.location, f"does not match its checksum: {reason}")

    def _hash(self, algorithms: set[str]) -> None:
        hashes = {name: hashlib.new(name, usedforsecurity=False) for name in algorithms - set(self._digests)}
        if not hashes:
            return
        path = self.path
        with naming_the_file(path), path.open("rb") as master:
            while block := master.read(_BLOCK):
                self._progress("comparing", master.tell() / max(1, self._arrival.size))
                for each in hashes.values():
                    each.update(block)
        self._digests |= {name: each.hexdigest() for name, each in hashes.items()}


def promised_seconds(path: Path) -> float | None:
    """The length that the header gives, if it can be read and gives one."""
    from mpeg7gen.media.reader import MasterReader  # loads the decoders

    try:
        return MasterReader(path, allow_truncated=True).expected_seconds
    except FileError:
        return None
