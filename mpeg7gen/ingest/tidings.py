"""Feeds a watcher from a bucket's event queue, and holds each message until its files are dealt with."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from mpeg7gen.ingest.file_kinds import family_of
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.ledger_file import State
from mpeg7gen.ingest.lookout import Sight
from mpeg7gen.ingest.queue import EventQueue, Message
from mpeg7gen.ingest.result import Result
from mpeg7gen.ingest.watcher import Watcher
from mpeg7gen.model.errors import FileError

_MOST_IN_ONE_RECEIVE = 10
_MOST_HELD = 100  # also when their files only wait for another try
_SECONDS_AFTER_A_FAULT = 5
_SECONDS_TO_FINISH_DELETING = 3


@dataclass(slots=True)
class _Held:
    message: Message
    received: float
    masters: set[str] | None = None  # None until its names have been looked up


class Tidings:
    """An `Attendant`. It takes no more than it has workers for, so that machines share a queue evenly."""

    def __init__(self, events: EventQueue) -> None:
        self._events = events
        self._held: list[_Held] = []
        self._dealt_with: SimpleQueue[Message | None] = SimpleQueue()
        self._deleter = threading.Thread(target=self._delete, daemon=True)
        self._is_receiving = self._is_drained = self._has_answered = False
        self._next_receive = 0.0

    def start(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._deleter.start()

    def seen(self, sight: Sight) -> None:
        if sight.failed and not self._watcher.pace.once:
            return
        for held in list(self._held):
            names = {str(name) for name in held.message.names}
            if held.masters is not None or sight.began < held.received or not names <= set(sight.asked):
                continue
            if sight.failed:
                self._held.remove(held)  # it goes back to the queue when we close
                continue
            families = {_household(name) for name in names}
            found = (str(arrival.name) for arrival in sight.listing.arrivals)
            held.masters = {name for name in found if _household(name) in families}
            # Nothing in a listing shows that an archived object has been restored. A refusal is quick to repeat.
            entries = filter(None, map(self._watcher.ledger.entries.get, names & held.masters))
            self._watcher.clerk.reopen([e.name for e in entries if e.state is State.SET_ASIDE and not e.strikes])

    def finished(self, job: Job, result: Result) -> None:
        pass

    def tick(self) -> bool:
        watcher, busy = self._watcher, 0
        for held in list(self._held):
            entries = filter(None, map(watcher.ledger.entries.get, held.masters or ()))
            open_states = {e.state for e in entries if watcher.clerk.is_in_hand(e.name) or e.state is State.RETRYING}
            if held.masters is not None and not open_states:
                self._held.remove(held)
                self._dealt_with.put(held.message)
            elif open_states != {State.RETRYING}:
                busy += 1
        room = min(watcher.runner.capacity - busy, _MOST_HELD - len(self._held), _MOST_IN_ONE_RECEIVE)
        is_over = watcher.pace.once and (self._is_drained or len(self._held) >= _MOST_HELD)
        if room > 0 and not (self._is_receiving or is_over) and time.monotonic() >= self._next_receive:
            self._is_receiving = True
            watcher.in_background(partial(self._receive, room))
        return not is_over or bool(busy)

    def close(self) -> None:
        self._dealt_with.put(None)
        if self._deleter.is_alive():
            self._deleter.join(_SECONDS_TO_FINISH_DELETING)
        self._events.close()

    def _receive(self, most: int) -> None:
        try:
            self._watcher.post(partial(self._received, self._events.receive(most)))
        except FileError as error:
            if not self._has_answered:  # a wrong address should stop us at the start
                raise
            self._watcher.post(partial(self._received, [], str(error)))
        self._has_answered = True

    def _received(self, messages: Sequence[Message], fault: str | None = None) -> None:
        self._is_receiving, self._is_drained = False, not messages
        self._watcher.conditions.set("queue", [fault] if fault else [])
        self._next_receive = time.monotonic() + (_SECONDS_AFTER_A_FAULT if fault else 0)
        for message in messages:
            self._held.append(_Held(message, time.monotonic(), None if message.names else set()))
            self._watcher.look_at([str(name) for name in message.names])

    def _delete(self) -> None:
        for message in iter(self._dealt_with.get, None):
            self._events.done(message)


def _household(name: str) -> tuple[str, str]:
    return name.rpartition("/")[0], family_of(name)
