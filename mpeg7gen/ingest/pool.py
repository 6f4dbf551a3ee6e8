"""Runs several jobs at once on this machine."""

import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from mpeg7gen.ingest.held_folders import sweep
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.limits import Limits
from mpeg7gen.ingest.result import Reporter, Result
from mpeg7gen.ingest.worker import SCRATCH_PREFIX, Worker
from mpeg7gen.model.settings import Settings


class Pool:
    """A `Runner`. The worker that was used last is used first, so no child starts until it is needed."""

    def __init__(self, size: int, limits: Limits, reporter: Reporter, settings: Settings | None = None) -> None:
        self.capacity = size
        self._settings = settings
        self._workers = [Worker(limits, size, reporter) for _ in range(size)]
        self._idle = list(self._workers)
        self._threads = ThreadPoolExecutor(size)
        self._progress = reporter.progress if size == 1 else lambda stage, share: None  # there is but one bar

    def start(self, room_made: Callable[[], None]) -> Future[None]:
        assert self._settings
        return self._threads.submit(self._idle[-1].prepare, self._settings)

    def submit(self, job: Job) -> Future[Result]:
        return self._threads.submit(self._run, job)

    def close(self) -> None:
        for worker in self._workers:
            worker.stopping.set()
        self._threads.shutdown()
        with ThreadPoolExecutor(self.capacity) as threads:
            list(threads.map(Worker.close, self._workers))
        with suppress(OSError):  # a killed watcher's child may still have held its folder when we began
            sweep(Path(tempfile.gettempdir()), SCRATCH_PREFIX)

    def _run(self, job: Job) -> Result:
        worker = self._idle.pop()
        try:
            return worker.run(job, self._progress)
        finally:
            self._idle.append(worker)
