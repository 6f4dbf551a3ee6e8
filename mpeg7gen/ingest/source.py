"""Where masters come from."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path, PurePosixPath
from typing import Protocol

from mpeg7gen.ingest.result import Progress
from mpeg7gen.media.captions.sidecars import Sidecar
from mpeg7gen.model.errors import FileError


@dataclass(frozen=True, slots=True)
class CaptionFile:
    sidecar: Sidecar
    size: int
    touched_ns: int


@dataclass(frozen=True, slots=True)
class ChecksumFile:
    name: str  # in the master's folder
    size: int
    touched_ns: int


@dataclass(frozen=True, slots=True)
class Arrival:
    """One file as a source lists it. Two listings of it are equal only if nothing happened to it between them."""

    name: PurePosixPath  # relative to the source
    location: str  # in full, as users know it
    size: int
    change_marker: str
    touched_ns: int  # when the source last saw anything happen to the file; a copy cannot preserve this
    captions: tuple[CaptionFile, ...] = ()  # those that a scan found beside it
    checksums: tuple[ChecksumFile, ...] = ()  # likewise


@dataclass(slots=True)
class Listing:
    arrivals: list[Arrival] = field(default_factory=list)
    problems: list[FileError] = field(default_factory=list)  # parts that could not be listed
    notes: list[str] = field(default_factory=list)  # parts left out on purpose that users might miss
    passed_over: int = 0  # files whose names say that they are not media, other than sidecars and our own output
    volume: str | None = None  # differs when the same path leads to another folder, as after a mount has dropped


class Kinship(Enum):
    """What a description's locator points at, seen from an arrival."""

    SAME = auto()
    OTHER = auto()
    GONE = auto()


class Source(Protocol):
    """Sent to other processes, so it can be pickled.

    Any method raises `Unreachable` for a fault that may pass, and `ChangedMedia` if the file is no longer as listed.
    Every other `FileError` is the file's own, and lasts.
    """

    @property
    def location(self) -> str:
        """An absolute path or `s3://bucket/prefix`, from which another machine can open the same source."""

    def scan(self) -> Listing:
        """List the files that may be media. A source that cannot be reached raises `FileError`: it is not empty."""

    def look_up(self, names: Collection[PurePosixPath]) -> Listing:
        """As `scan` would list them: at least the masters that have these names, or a sidecar with one of them."""

    def is_unchanged(self, arrival: Arrival) -> bool: ...

    def fetch(self, arrival: Arrival, progress: Progress) -> AbstractContextManager[Path]:
        """A local path with the master's own file name, and its caption files beside it."""

    def captions_sha256(self, arrival: Arrival) -> str | None: ...

    def read_checksums(self, arrival: Arrival, file: ChecksumFile) -> bytes: ...

    def uri(self, arrival: Arrival) -> str: ...

    def kinship(self, arrival: Arrival, uri: str) -> Kinship: ...
