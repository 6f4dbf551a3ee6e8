"""The ways in which reading a source or writing to a destination goes wrong."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from mpeg7gen.model.errors import FileError
from mpeg7gen.storage.faults import Unreachable as Unreachable


class InTheWay(FileError):
    """A file that may not be overwritten lies where the result belongs."""


class Unwritable(FileError):
    """The destination is full, read-only or away. The master is not to blame."""


@contextmanager
def naming_the_file(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unwritable(path, f"cannot be written: {error.strerror or error}") from error
