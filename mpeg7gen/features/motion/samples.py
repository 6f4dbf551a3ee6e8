"""The small, upright, grey pictures that motion is measured on."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels

MIN_INTERVAL = 0.15  # seconds between samples
AREA = 224 * 128
CELL = 16  # both sides are whole numbers of cells
MAX_ASPECT = 3.0

DETAIL_RADIUS = 8
DETAIL_LEVEL = 18  # the mean deviation that detail is scaled to
MAX_GAIN = 6
WINDOW = 8  # pixels around a point, by which it is followed
MAX_BAR_RANGE = 6  # luma


@dataclass(frozen=True)
class Sample:
    index: int  # of the frame
    seconds: float
    luma: Pixels
    gain: float  # what brings the detail to its standard strength
    detail: Pixels  # luma less its local mean, at a standard strength, around 128: flicker and fades leave it alone

    @cached_property
    def contrast(self) -> Pixels:
        """Of the detail in the window around each pixel."""
        return np.asarray(
            cv2.blur(cv2.absdiff(self.detail, np.full_like(self.detail, 128)), (WINDOW, WINDOW)), np.uint8
        )

    @cached_property
    def live_area(self) -> tuple[slice, slice]:
        """The rows and columns inside letterbox and pillarbox bars, or inside any other plain border."""
        slices = []
        for lines in (np.ascontiguousarray(self.luma[:, ::4].T), self.luma[::4]):  # reducing down columns is quickest
            lit = np.flatnonzero(lines.max(axis=0) - lines.min(axis=0) > MAX_BAR_RANGE)
            slices.append(slice(int(lit[0]), int(lit[-1]) + 1) if len(lit) else slice(0, 0))
        return slices[0], slices[1]


class Sampler:
    def __init__(self) -> None:
        self._size: tuple[int, int] | None = None
        self._due = -math.inf

    def take(self, frame: Frame) -> Sample | None:
        if frame.seconds < self._due:
            return None
        self._due = frame.seconds + MIN_INTERVAL
        luma = self._upright_luma(frame)
        detail = cv2.subtract(luma, cv2.blur(luma, (2 * DETAIL_RADIUS + 1,) * 2), dtype=cv2.CV_16S)
        gain = DETAIL_LEVEL / max(cv2.norm(detail, cv2.NORM_L1) / detail.size, DETAIL_LEVEL / MAX_GAIN)
        scaled = cv2.addWeighted(detail, gain, detail, 0, 128, dtype=cv2.CV_8U)
        return Sample(frame.index, frame.seconds, luma, gain, np.asarray(scaled, np.uint8))

    def _upright_luma(self, frame: Frame) -> Pixels:
        if self._size is None:
            height, width = frame.picture(256).shape[:2]
            aspect = min(max(width / height, 1 / MAX_ASPECT), MAX_ASPECT)
            self._size = CELL * round((AREA * aspect) ** 0.5 / CELL), CELL * round((AREA / aspect) ** 0.5 / CELL)
        turns = frame.display.rotation // 90
        upright = np.rot90(frame.planes.shrink(0, *(self._size[::-1] if turns % 2 else self._size)), turns)
        return np.ascontiguousarray(upright[:, ::-1] if frame.display.mirrored else upright)
