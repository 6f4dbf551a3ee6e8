"""Steers glibc's allocator, which by itself either asks the system for every large array or never gives memory back."""

import ctypes
import platform
import time

from mpeg7gen.media.cores import usable_cores

_MOST_KEPT_AT_THE_TOP, _LARGEST_FROM_THE_HEAP, _MOST_HEAPS = -1, -3, -8  # mallopt's parameters
_LARGE_BLOCK = 24 << 20
_SECONDS_BETWEEN_TIDYING = 15

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune_allocator() -> None:
    """Large arrays reuse freed memory instead of fresh pages, and what one thread frees is of use to the others."""
    if _glibc:
        _glibc.mallopt(_LARGEST_FROM_THE_HEAP, _LARGE_BLOCK)
        _glibc.mallopt(_MOST_KEPT_AT_THE_TOP, 2 * _LARGE_BLOCK)
        _glibc.mallopt(_MOST_HEAPS, max(1, usable_cores() // 2))


def give_back_free_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)


class Tidying:
    """Over a long stage, freed blocks pile up between those in use. This gives them back now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def if_due(self) -> None:
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_TIDYING:
            give_back_free_memory()
            self._last = time.monotonic()
