"""Steers glibc's allocator, which by itself either asks the system for every large array or never gives memory back."""

import ctypes
import platform
import time

import numpy as np

_LARGE_BLOCK = 24 << 20
_SECONDS_BETWEEN_TIDYING = 15


def reuse_large_blocks() -> None:
    """Once it has freed a block this large, it reuses smaller ones instead of asking for fresh pages."""
    np.empty(_LARGE_BLOCK, np.uint8)


def give_back_free_memory() -> None:
    """Each thread has a heap of its own, so what one stage's threads have freed is of no use to the next stage's."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Tidying:
    """Over a long stage, freed blocks pile up between those in use. This gives them back now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def if_due(self) -> None:
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_TIDYING:
            give_back_free_memory()
            self._last = time.monotonic()
