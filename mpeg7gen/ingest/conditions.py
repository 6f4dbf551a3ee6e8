"""Faults that last, such as a source that is away. Each is reported when it begins, not for as long as it goes on."""

import threading
import time
from collections.abc import Iterable

from mpeg7gen.ingest.result import Reporter

_LONGEST_SILENCE_SECONDS = 120


class Conditions:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._lock = threading.Lock()
        self._faults: dict[str, list[str]] = {}
        self._pulse = time.monotonic()

    def pulse(self) -> None:
        """The service's loop is still turning."""
        self._pulse = time.monotonic()

    def set(self, topic: str, messages: Iterable[str] = (), *, report: bool = True, note: bool = False) -> None:
        """All that is wrong with this part of the service now. A note does not make the command fail."""
        with self._lock:
            known, self._faults[topic] = set(self._faults.get(topic, ())), list(messages)
            news = [message for message in self._faults[topic] if message not in known]
        for message in news if report else ():
            (self._reporter.note if note else self._reporter.problem)(message)

    def current(self) -> dict[str, list[str]]:
        with self._lock:
            faults = {topic: messages for topic, messages in self._faults.items() if messages}
        if time.monotonic() - self._pulse > _LONGEST_SILENCE_SECONDS:
            faults["service"] = [f"it has done nothing for {_LONGEST_SILENCE_SECONDS} s"]
        return faults
