"""Motion vectors between two samples: the best corner of each cell, followed by the Lucas-Kanade method.

Places and vectors are complex numbers, x + iy in pixels, with y downwards.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.motion.samples import CELL, WINDOW, Sample

Points = NDArray[np.complex64]

LEVELS = 3
MIN_CORNER = 4e-5
MAX_MISMATCH = 0.6  # of the window's own contrast; unrelated windows reach about 1
EDGE = 2  # half-size pixels that are left out along the picture's edges and bars

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


@dataclass(frozen=True, slots=True)
class Vectors:
    places: Points
    shifts: Points
    matched: NDArray[np.bool_]  # the two windows look alike


def corners(sample: Sample) -> Points:
    """One a cell, so that each part of the picture has the same say however much detail it has."""
    strength = cv2.cornerMinEigenVal(cv2.resize(sample.luma, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 3)
    rows, columns = sample.live_area
    strength[: rows.start // 2 + EDGE] = strength[max(rows.stop // 2 - EDGE, 0) :] = 0
    strength[:, : columns.start // 2 + EDGE] = strength[:, max(columns.stop // 2 - EDGE, 0) :] = 0
    side = CELL // 2
    across = strength.shape[1] // side
    cells = strength.reshape(-1, side, across, side).swapaxes(1, 2).reshape(-1, side * side)
    usable = np.flatnonzero(cells.max(axis=1) > MIN_CORNER / sample.gain**2)
    (row, column), (down, right) = np.divmod(usable, across), np.divmod(cells.argmax(axis=1)[usable], side)
    return np.asarray(2 * (column * side + right) + 2j * (row * side + down), np.complex64)


def follow(earlier: Sample, later: Sample, places: Points, guess: Points | complex = 0) -> Vectors:
    """Finds vectors within about 24 pixels of `guess`."""
    if not len(places):
        return Vectors(places, places, np.zeros(0, bool))
    ends, found, mismatch = cv2.calcOpticalFlowPyrLK(
        earlier.detail,
        later.detail,
        as_pairs(places),
        as_pairs(places + guess),
        winSize=(WINDOW, WINDOW),
        maxLevel=LEVELS,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    allowed = MAX_MISMATCH * earlier.contrast[places.imag.astype(int), places.real.astype(int)]
    matched = np.where(found[:, 0], mismatch[:, 0], np.float32(np.inf)) < allowed  # a lost point's is undefined
    return Vectors(places, ends.view(np.complex64)[:, 0] - places, matched)


def overall_shift(earlier: Sample, later: Sample) -> complex:
    """A rough shift of up to half the picture, by phase correlation."""
    small = [
        cv2.resize(sample.detail, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).astype(np.float32) - 128
        for sample in (earlier, later)
    ]
    return 4 * complex(*cv2.phaseCorrelate(small[0], small[1])[0])


def as_pairs(points: NDArray[np.complexfloating]) -> NDArray[np.float32]:
    return points.astype(np.complex64).view(np.float32).reshape(-1, 2)
