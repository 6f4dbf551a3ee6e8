"""Folders that a living process holds. The system lets go when it dies, however that happens."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class HeldFolder:
    def __init__(self, parent: Path, prefix: str) -> None:
        """Also removes the folders with this prefix that nobody holds any more. Raises OSError."""
        sweep(parent, prefix)
        while True:
            self.path = Path(tempfile.mkdtemp(dir=parent, prefix=prefix))
            with suppress(FileNotFoundError):  # another process swept it away before we held it
                self.descriptor = os.open(self.path, os.O_RDONLY)
                fcntl.flock(self.descriptor, fcntl.LOCK_EX)
                if self.path.exists():
                    return
                os.close(self.descriptor)

    def close(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        os.close(self.descriptor)


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Waits until nobody else is inside this for the same folder. Raises OSError if the folder cannot be opened."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def sweep(parent: Path, prefix: str) -> None:
    for folder in parent.glob(f"{prefix}*"):
        with suppress(OSError):  # it is held, or another user's
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
                if os.fstat(descriptor).st_uid == os.getuid():
                    shutil.rmtree(folder)
            finally:
                os.close(descriptor)


def is_held(folder: Path) -> bool:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        return isinstance(error, PermissionError)  # we may not look, so we take it at its word
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False
