"""Steers glibc's allocator, which by itself either asks the system for every large array or never gives memory back."""

import ctypes
import platform

import numpy as np

_LARGE_BLOCK = 24 << 20


def reuse_large_blocks() -> None:
    """Once it has freed a block this large, it reuses smaller ones instead of asking for fresh pages."""
    np.empty(_LARGE_BLOCK, np.uint8)


def give_back_free_memory() -> None:
    """Each thread has a heap of its own, so what one stage's threads have freed is of no use to the next stage's."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
