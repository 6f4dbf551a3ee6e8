"""Tells an empty folder from one whose file system is not mounted."""

import os
import re
from contextlib import suppress
from pathlib import Path

from mpeg7gen.ingest.faults import Unreachable, naming_the_file

MOUNT_TABLE = Path("/etc/fstab")
MOUNTED_TABLE = Path("/proc/self/mounts")


def volume_of(folder: Path) -> str:
    """Which folder this path leads to. The device's number is no part of it, as that changes with each mounting."""
    with naming_the_file(folder):
        return str(folder.stat().st_ino)


def require_mounted(folder: Path, volume: str | None = None, known_volume: str | None = None) -> None:
    """For a folder in which nothing that we look for was found."""
    if point := missing_mount(folder):
        raise Unreachable(folder, f"looks empty, as nothing is mounted at {point}")
    if known_volume not in (None, volume):
        raise Unreachable(folder, "is empty, and not the folder that was here before; is its file system mounted?")


def missing_mount(folder: Path) -> Path | None:
    """The point, at the folder or above it, where something should be mounted and is not."""
    # Only the system's list shows a folder that is bound to another on the same disk. It also spares us from
    # touching other shares, which may hang.
    mounted = _mount_points(MOUNTED_TABLE)
    for point in map(os.path.realpath, _mount_points(MOUNT_TABLE) - mounted):
        if folder.is_relative_to(point) and point not in mounted and not os.path.ismount(point):
            return Path(point)
    return None


def _mount_points(table: Path) -> set[str]:
    points = set()
    with suppress(OSError):
        for line in os.fsdecode(table.read_bytes()).splitlines():
            fields = line.split()
            if len(fields) > 1 and not fields[0].startswith("#") and fields[1].startswith("/"):
                points.add(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), fields[1]))
    return points
