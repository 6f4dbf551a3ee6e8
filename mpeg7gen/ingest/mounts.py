"""Tells an empty folder from one whose file system is not mounted."""

import os
import re
from contextlib import suppress
from pathlib import Path

from mpeg7gen.ingest.faults import Unreachable, naming_the_file

MOUNT_TABLE = Path("/etc/fstab")


def volume_of(folder: Path) -> str:
    """Which folder this path leads to. The device's number is no part of it, as that changes with each mounting."""
    with naming_the_file(folder):
        return str(folder.stat().st_ino)


def require_mounted(folder: Path, volume: str | None = None, known_volume: str | None = None) -> None:
    """For a folder in which nothing that we look for was found."""
    for point in _mount_points():
        if folder.is_relative_to(point) and not os.path.ismount(point):
            raise Unreachable(folder, f"looks empty, as nothing is mounted at {point}")
    if known_volume not in (None, volume):
        raise Unreachable(folder, "is empty, and not the folder that was here before; is its file system mounted?")


def _mount_points() -> list[str]:
    points = []
    with suppress(OSError):
        for line in os.fsdecode(MOUNT_TABLE.read_bytes()).splitlines():
            fields = line.split()
            if len(fields) > 1 and not fields[0].startswith("#"):
                points.append(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), fields[1]))
    return [os.path.realpath(point) for point in points if point.startswith("/")]
