"""Work on the sound, done on its own thread while the pictures are looked at."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, TypeVar

from mpeg7gen.pipeline.stopwatch import Stopwatch

Result = TypeVar("Result")


class Background:
    """Tasks run one after another, so a task may ask for the result of an earlier one."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._tasks: list[Future[Any]] = []
        self._closed = threading.Event()
        self._share = 0.0

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        future = self._executor.submit(copy_context().run, self._stopwatch.timed(task))  # the context holds the device
        self._tasks.append(future)
        return future

    def checkpoint(self, share: float) -> None:
        """A long task calls this every few seconds, to say how far it is and to be stopped if the job has been."""
        self._share = share
        if self._closed.is_set():
            raise CancelledError

    def wait(self, report: Callable[[float], None]) -> None:
        while wait(self._tasks, timeout=0.2).not_done:
            report(self._share)

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
