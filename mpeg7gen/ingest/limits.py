"""How much memory and time one job may take."""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.model.errors import SettingsError

MEMORY_COUNTERS = Path("/proc/vmstat")

_NUMBER = r"(\d+(?:\.\d+)?)"
_MEMORY_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SHARE_OF_MEMORY = 0.8
_LARGEST_SHARE = 0.9  # we must stop a job before the system does, which in a container may end the watcher too
_LEAST_DEFAULT_MEMORY = 3 << 30  # a long master's full analysis needs half of this


@dataclass(frozen=True, slots=True)
class TimeLimit:
    seconds: float = 600
    times_length: float = 20


@dataclass(frozen=True, slots=True)
class Limits:
    memory: int | None = None  # bytes; None: a share of the machine's
    time: TimeLimit = TimeLimit()


def time_limit(spelling: str) -> TimeLimit:
    """From a text such as "600+20x", "20x" or "3600"."""
    text = spelling.replace(" ", "").lower()
    if match := re.fullmatch(rf"(?:{_NUMBER}s?\+)?{_NUMBER}x", text):
        limit = TimeLimit(float(match[1] or TimeLimit().seconds), float(match[2]))
    elif match := re.fullmatch(rf"{_NUMBER}s?", text):
        limit = TimeLimit(float(match[1]), 0)
    if not match or not limit.seconds:
        raise SettingsError(f"{spelling!r} is not seconds, times the master's length, or both, as in 600+20x")
    return limit


def memory_size(spelling: str) -> int:
    match = re.fullmatch(rf"{_NUMBER}([mgt])(?:i?b)?", spelling.replace(" ", "").lower())
    if not match or not float(match[1]):
        raise SettingsError(f"{spelling!r} is not an amount of memory, such as 4G or 1500M")
    return int(float(match[1]) * (1 << {"m": 20, "g": 30, "t": 40}[match[2]]))


def share_of_memory(workers: int) -> int:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for file in _MEMORY_FILES:
        with suppress(OSError, ValueError):  # no control group, or its limit is "max"
            memory = min(memory, int(Path(file).read_text()))
    return int(min(max(_LEAST_DEFAULT_MEMORY, memory * _SHARE_OF_MEMORY / workers), memory * _LARGEST_SHARE))


def kills_for_memory() -> int | None:
    """How many processes Linux has ended for lack of memory, in any control group. None where we are not told."""
    with suppress(OSError):
        if match := re.search(r"^oom_kill (\d+)$", MEMORY_COUNTERS.read_text(), re.MULTILINE):
            return int(match[1])
    return None


def resident_bytes(process: int) -> int:
    """Without mapped files, which the system can take back. 0 where the system does not tell."""
    try:
        _, resident, shared, *_ = Path(f"/proc/{process}/statm").read_text().split()
    except (OSError, ValueError):
        return 0
    return (int(resident) - int(shared)) * os.sysconf("SC_PAGE_SIZE")


class JobClock:
    """Downloading and hashing only have to keep moving. The analysis gets time in step with the master's length."""

    def __init__(self, limit: TimeLimit) -> None:
        self._limit = limit
        self._since = time.monotonic()
        self._length: float | None = None

    def measured(self, seconds: float) -> None:
        self._since, self._length = time.monotonic(), seconds

    def progressed(self, stage: str, share: float | None) -> None:
        if self._length is None:
            self._since = time.monotonic()
        elif stage == "scanning" and share in (None, 1):
            # The header gave no length, or too short a one. Decoding outruns playing, so the master is at least this.
            self._length = max(self._length, time.monotonic() - self._since)

    @property
    def allowed(self) -> float:
        return self._limit.seconds + self._limit.times_length * (self._length or 0)

    def has_run_out(self) -> bool:
        return time.monotonic() - self._since > self.allowed
