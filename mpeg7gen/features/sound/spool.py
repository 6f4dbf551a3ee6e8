"""Sound as the analyses hear it, kept on disk so that memory does not grow with its length."""

import threading

import numpy as np

from mpeg7gen.media.sound_decoder import Samples
from mpeg7gen.storage.nameless_file import nameless_file

RATE = 16_000
STEP_SAMPLES = 512
STEP = STEP_SAMPLES / RATE  # seconds for each value of voice, level and spectrum

_FULL_SCALE = 16_384  # leaves 6 dB for a mix that adds up to more


class SampleSpool:
    """One channel in a nameless temporary file. What was never written is silence, and takes no room."""

    def __init__(self) -> None:
        self._file = nameless_file(self)
        self._lock = threading.Lock()

    def write(self, first: int, samples: Samples) -> None:
        stored = np.rint(samples * _FULL_SCALE).clip(-32767, 32767).astype(np.int16)
        with self._lock:
            self._file.seek(2 * first)
            self._file.write(stored.data)

    def read(self, first: int, count: int) -> Samples:
        """`first` may lie before the start."""
        stored = np.zeros(count, np.int16)
        with self._lock:
            self._file.seek(2 * max(first, 0))
            self._file.readinto(stored[max(-first, 0) :].data)
        return stored * np.float32(1 / _FULL_SCALE)
