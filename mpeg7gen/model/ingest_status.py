"""How far the watcher of one destination has come."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class FileTrouble:
    name: str  # relative to the source
    reason: str
    attempts: int
    time: datetime  # of the last attempt, in UTC
    set_aside: bool  # not tried again until it changes or someone asks


@dataclass(frozen=True, slots=True)
class IngestStatus:
    waiting: int
    running: int
    done: int
    passed_over: int  # not media
    failed: int
    troubles: tuple[FileTrouble, ...] = ()  # latest first
    last_scan: datetime | None = None
    watchers: int = 0  # that are running now
    undelivered: int = 0  # webhook calls that no receiver has accepted yet
