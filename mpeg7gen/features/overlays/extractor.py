"""Once a second: the edges near the top and bottom of the picture, where logos and tickers lie, and its shape."""

import math
from array import array

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels
from mpeg7gen.storage.nameless_file import nameless_file

WIDTH, HEIGHT, BAND = 256, 144, 40
EDGE_SHAPE = 4, 2 * BAND, WIDTH  # rising and falling to the right, then downwards; the top band above the bottom one

_EDGE_BYTES = math.prod(EDGE_SHAPE) // 8
_LEAST_STEP = 12  # luma; a translucent logo adds about twice this
_BAR_LUMA, _LIT_SHARE = 34, 0.2  # a bar may hold a logo or a subtitle
_LEAST_LIT = 0.7  # of what lies between the bars; a dark picture has no shape to tell


class Glances:
    """The edges stay on disk, at 10 kB each."""

    def __init__(self) -> None:
        self.times = array("d")
        self.shapes = array("f")  # the logarithm of width over height, up to a constant; NaN where it is too dark
        self._file = nameless_file(self)

    def add(self, frame: Frame) -> None:
        if self.times and frame.seconds < math.floor(self.times[-1]) + 1:
            return
        luma = frame.planes.shrink(0, WIDTH, HEIGHT)
        bands = np.vstack([luma[:BAND], luma[-BAND:]])
        across, down = (cv2.Sobel(bands, cv2.CV_16S, x, 1 - x, ksize=1) for x in (1, 0))
        down[BAND - 1 : BAND + 1] = 0
        edges = [across > _LEAST_STEP, across < -_LEAST_STEP, down > _LEAST_STEP, down < -_LEAST_STEP]
        self._file.write(np.packbits(edges).data)
        self.times.append(frame.seconds)
        self.shapes.append(_shape(luma) + math.log(frame.display.pixel_aspect))

    def result(self) -> "Glances":
        return self

    def packed_edges(self, first: int, stop: int) -> Pixels:
        """One row of bits a glance."""
        self._file.seek(first * _EDGE_BYTES)
        return np.frombuffer(self._file.read((stop - first) * _EDGE_BYTES), np.uint8).reshape(-1, _EDGE_BYTES)


def _shape(luma: Pixels) -> float:
    lit = luma[:, ::2] > _BAR_LUMA
    rows, columns = _between_bars(lit.mean(axis=1)), _between_bars(lit.mean(axis=0))
    if not (inside := lit[rows, columns]).size or inside.mean() < _LEAST_LIT or inside.size < lit.size / 4:
        return math.nan
    return math.log(inside.shape[1] / lit.shape[1] * lit.shape[0] / inside.shape[0])


def _between_bars(lit_shares: NDArray[np.float64]) -> slice:
    lit = lit_shares > _LIT_SHARE
    bar = min(int(lit.argmax()), int(lit[::-1].argmax()))
    return slice(bar, len(lit) - bar)
