"""What came of a job, and how users get to hear of it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol, TypeAlias

Progress: TypeAlias = Callable[[str, float | None], None]  # a stage's name, and the share of it that is done


class Verdict(Enum):
    DESCRIBED = auto()
    UPDATED = auto()  # the description was rewritten with no analysis
    UNCHANGED = auto()
    PASSED_OVER = auto()  # not media, and it did not claim to be
    REFUSED = auto()  # for a fault of the file: not worth another try until it changes
    BROKE_DOWN = auto()  # a crash, a limit or a read error: the file's fault only if it keeps happening
    STILL_CHANGING = auto()
    BLOCKED = auto()  # by a file that may not be overwritten
    UNREAD = auto()  # for a fault of the source
    UNWRITTEN = auto()  # for a fault of the destination, or a full disk
    INTERRUPTED = auto()  # its process was told to stop, or its machine went away
    NO_MODEL = auto()  # no file is to blame, and none could be described


@dataclass(frozen=True, slots=True)
class Publication:
    """What a receiver is told of a description."""

    master_uri: str
    master_sha256: str
    change_marker: str
    identifier: str | None
    title: str | None
    created: str  # ISO 8601
    failed: tuple[str, ...]  # the names of analyses


@dataclass(frozen=True, slots=True)
class Result:
    verdict: Verdict
    place: str | None = None
    problems: tuple[str, ...] = ()  # any one makes the command fail
    notes: tuple[str, ...] = ()
    publication: Publication | None = None  # whenever a description that fits the master is at `place`
    master: str | None = None  # its location
    seconds: float | None = None  # that the job took
    media_seconds: float | None = None  # that were analysed
    timings: str | None = None


class Reporter(Protocol):
    """Called from any thread."""

    def start(self, name: str, waiting: int) -> None:
        """A job begins, with this many behind it."""

    def progress(self, stage: str, share: float | None) -> None: ...

    def download(self, model: str, share: float | None) -> None:
        """A share of None ends the download."""

    def finish(self, result: Result) -> None: ...

    def problem(self, message: str) -> None: ...

    def note(self, message: str) -> None: ...
