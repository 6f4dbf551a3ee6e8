"""How many cores this process may really use. Every decoder, network and pool takes its threads from here."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from mpeg7gen.model.errors import SettingsError

THREADS_VARIABLE = "MPEG7GEN_THREADS"

_MOST_NETWORK_THREADS = 4  # more make such small networks no faster


def usable_cores() -> int:
    """The least of the cores that it may run on, its control group's CPU quota, and `THREADS_VARIABLE`."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = min(allowed, quota_in_cores(Path("/")) or allowed)
    wanted = os.environ.get(THREADS_VARIABLE, "").strip() or str(cores)
    if not wanted.isdecimal() or not int(wanted):
        raise SettingsError(f"{THREADS_VARIABLE} must be a whole number from 1 up, not {wanted!r}")
    return min(cores, int(wanted))


def network_threads(*, alone: bool = False) -> int:
    """A network shares the cores with the decoder and the work on the sound, unless it tends to be left `alone`."""
    return min(max(1, usable_cores() // (1 if alone else 2)), _MOST_NETWORK_THREADS)


@cache
def quota_in_cores(root: Path) -> int | None:
    """The tightest quota of the process's control group and those above it, as Docker and systemd set them."""
    quotas = []
    for files in _quota_files(root):
        with suppress(OSError, ValueError):  # no such group, or its quota is "max"
            quota, period = (int(word) for file in files for word in file.read_text().split())
            if quota > 0:
                quotas.append(math.ceil(quota / period))
    return min(quotas, default=None)


def _quota_files(root: Path) -> Iterator[list[Path]]:
    try:
        memberships = (root / "proc/self/cgroup").read_text(errors="surrogateescape").splitlines()
    except OSError:  # not Linux
        return
    mount = root / "sys/fs/cgroup"
    for membership in memberships:
        _, controllers, name = membership.split(":", 2)
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            if not controllers:  # version 2
                yield [mount / group / "cpu.max"]
            elif "cpu" in controllers.split(","):
                yield [mount / "cpu" / group / f"cpu.cfs_{part}_us" for part in ("quota", "period")]
