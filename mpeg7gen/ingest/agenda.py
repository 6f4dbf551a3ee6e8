"""The files that need a job: those that wait to settle or for another try, and those that are ready, latest first."""

import heapq
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.source import Arrival

# Even a file that looks long since still gets a second look, as a server's clock may be behind ours.
_SECOND_LOOK_SECONDS = 0.25


@dataclass(slots=True)
class Task:
    arrival: Arrival
    names: Names
    rank: float  # the highest goes first
    not_before: float  # a look that begins after this monotonic time, and shows the file as it was, makes it ready
    ready: bool = False


class Agenda:
    def __init__(self) -> None:
        self.tasks: dict[str, Task] = {}
        # Both heaps keep what has been dropped or replaced, until it comes to the top.
        self._looks: list[tuple[float, str]] = []
        self._ready: list[tuple[float, str]] = []

    def add(self, name: str, task: Task) -> None:
        self.tasks[name] = task
        heapq.heappush(self._looks, (task.not_before, name))

    def confirm(self, name: str, began: float) -> None:
        """A look that began then has found the file as it was."""
        task = self.tasks[name]
        if began >= task.not_before and not task.ready:
            task.ready = True
            heapq.heappush(self._ready, (-task.rank, name))

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            self.tasks.pop(name, None)

    def take(self) -> tuple[str, Task] | None:
        while self._ready:
            _, name = heapq.heappop(self._ready)
            if name in self.tasks and self.tasks[name].ready:
                return name, self.tasks.pop(name)
        return None

    def due_for_a_look(self) -> list[str]:
        now, names = time.monotonic(), []
        while self._looks and self._looks[0][0] <= now:
            when, name = heapq.heappop(self._looks)
            if (task := self.tasks.get(name)) and not task.ready and task.not_before == when:
                names.append(name)
        return names

    @property
    def next_look(self) -> float:
        return self._looks[0][0] if self._looks else math.inf


def seconds_to_settle(arrival: Arrival, settle: float, *, there_at_start: bool, appears_whole: bool) -> float:
    """Only for what was there before we looked, or in a bucket, do we take the source's word on how long it lay."""
    if not (there_at_start or appears_whole):
        return settle
    touched_ns = max([arrival.touched_ns, *(file.touched_ns for file in arrival.captions)])
    touched_ns = max([touched_ns, *(file.touched_ns for file in arrival.checksums)])
    still_for = max(0.0, time.time() - touched_ns / 1e9)
    return max(settle - still_for, 0 if appears_whole else min(settle, _SECOND_LOOK_SECONDS))
