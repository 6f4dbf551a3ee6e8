"""Writing a file so that nobody ever sees half of it."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

DRAFT_SUFFIX = ".tmp"


def write_at_once(path: Path, content: bytes | Iterable[bytes], draft_prefix: str = ".") -> None:
    """`path` keeps its old content until all of the new is on the disk. Raises OSError."""
    # Not named after `path`, whose name may already be as long as the file system allows.
    temporary = path.parent / f"{draft_prefix}{secrets.token_hex(8)}{DRAFT_SUFFIX}"
    try:
        with temporary.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def sync_folder(folder: Path) -> None:
    """Makes the folder's new names survive a power cut. Windows and some network shares have no way to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
