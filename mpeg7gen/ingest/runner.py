"""Where a watcher has its jobs run."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.result import Result


class Runner(Protocol):
    def start(self, room_made: Callable[[], None]) -> Future[None]:
        """The future ends when jobs can be submitted. `room_made` is called when `capacity` has grown."""

    @property
    def capacity(self) -> int:
        """How many jobs it wants to have in hand."""

    def submit(self, job: Job) -> Future[Result]: ...

    def close(self) -> None: ...
