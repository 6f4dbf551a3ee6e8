"""The parts of a sample that differ from the samples around it, once the camera's motion is undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.media.planes import Pixels

MIN_DIFFERENCE = 11  # luma
NOISE_FACTOR = 4.5  # times the median difference
EDGE_ALLOWANCE, MAX_EDGE_ALLOWANCE = 0.1, 0.3  # of the local range of luma: the further a view, the worse it aligns
MIN_AREA = 10  # pixels
MAX_PATCHES = 16
MAX_SHARE = 0.6
RING = 8  # pixels
MAX_NECK, MIN_UPRIGHTNESS = 0.35, 1.2  # of the patch's fullest column; height over width

_SQUARE = np.ones((3, 3), np.uint8)
_SPECK = np.ones((2, 2), np.uint8)
_GAP = np.ones((7, 3), np.uint8)  # a figure falls apart at the waist more often than it has a neighbour above it


@dataclass(frozen=True, slots=True)
class View:
    """Another sample. The point `z` of the present one lies at `factor * z + offset` in it."""

    luma: Pixels
    factor: complex
    offset: complex

    @property
    def distance(self) -> float:
        """Roughly how far the camera has moved the picture, in pixels."""
        return abs(self.offset) + 100 * abs(self.factor - 1)


def foreground(luma: Pixels, views: Sequence[View]) -> tuple[Pixels, Pixels]:
    """A mask of where every view shows something else, and the least of their differences.

    One view alone would also mark where a thing has been.
    """
    allowance = local_range(luma)
    mask, least = np.ones_like(luma), np.full_like(luma, 255)
    for view in views:
        difference = cv2.absdiff(luma, _lit_like(_aligned(view, luma), luma))
        np.minimum(least, difference, out=least)
        sampled = np.sort(difference[2::6, 2::6], axis=None, kind="stable")  # for bytes, far the quickest
        limit = max(MIN_DIFFERENCE, NOISE_FACTOR * int(sampled[len(sampled) * 2 // 5]))
        slope = min(EDGE_ALLOWANCE * (1 + view.distance), MAX_EDGE_ALLOWANCE)
        mask &= difference > cv2.convertScaleAbs(allowance, alpha=slope, beta=limit)
        if view.distance > 1:  # logos and bars stay where they are on the screen
            mask &= cv2.absdiff(luma, view.luma) > MIN_DIFFERENCE // 3
    return mask, least


def local_range(luma: Pixels) -> Pixels:
    return np.asarray(cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, _SQUARE), np.uint8)


def unrest_around(least: Pixels, left: int, top: int, width: int, height: int) -> float:
    """The difference around a box over that inside it. Near 1 in water, smoke and crowds."""
    around = least[max(top - RING, 0) : top + height + RING, max(left - RING, 0) : left + width + RING]
    inside = cv2.norm(least[top : top + height, left : left + width], cv2.NORM_L1)
    return (
        (cv2.norm(around, cv2.NORM_L1) - inside)
        / max(around.size - width * height, 1)
        / (max(inside, 1) / width / height)
    )


def patches(mask: Pixels) -> list[tuple[int, int, int, int]]:
    """The left, top, width and height of the largest connected parts."""
    if not MIN_AREA <= cv2.countNonZero(mask) <= MAX_SHARE * mask.size:
        return []
    # The anchors differ because a square of two has no centre.
    solid = cv2.dilate(cv2.erode(mask, _SPECK, anchor=(0, 0)), _SPECK, anchor=(1, 1))
    outlines, _ = cv2.findContours(
        cv2.morphologyEx(solid, cv2.MORPH_CLOSE, _GAP), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    largest = sorted(outlines, key=cv2.contourArea, reverse=True)[:MAX_PATCHES]
    boxes = (cv2.boundingRect(outline) for outline in largest if cv2.contourArea(outline) >= MIN_AREA)
    return [(left, top, width, height) for left, top, width, height in boxes if min(width, height) >= 3]


def side_by_side(mask: Pixels, left: int, top: int, width: int, height: int) -> list[tuple[int, int, int, int]]:
    """The boxes of the upright figures that a patch falls into where it is thin, or else its own."""
    part = mask[top : top + height, left : left + width]
    heights = part.sum(axis=0)
    thick = np.flatnonzero(heights > MAX_NECK * heights.max())
    cuts = [0, *((thick[1:] + thick[:-1] + 1) // 2)[np.diff(thick) > 1].tolist(), width]
    boxes = []
    for start, stop in pairwise(cuts):
        right, down, wide, tall = cv2.boundingRect(np.ascontiguousarray(part[:, start:stop]))
        if wide < 3 or tall < max(MIN_UPRIGHTNESS * wide, height / 2):
            return [(left, top, width, height)]
        boxes.append((left + start + right, top + down, wide, tall))
    return boxes


def _aligned(view: View, luma: Pixels) -> Pixels:
    """What lies outside the view is taken from the present sample, and so never differs."""
    (a, b), (x, y) = (view.factor.real, view.factor.imag), (view.offset.real, view.offset.imag)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = np.array([[a, -b, x], [b, a, y]])
    aligned = cv2.warpAffine(view.luma, matrix, luma.shape[::-1], luma.copy(), flags, cv2.BORDER_TRANSPARENT)
    return np.asarray(aligned, np.uint8)


def _lit_like(picture: Pixels, luma: Pixels) -> Pixels:
    """Undoes flicker and fades with the gain that most of the picture agrees on."""
    wanted, given = (_above_black(each[2::6, 2::6]) for each in (luma, picture))
    gains = np.sort(wanted / given, axis=None)
    gain = float(gains[len(gains) // 2])
    return np.asarray(cv2.convertScaleAbs(picture, alpha=gain, beta=8 * (1 - gain)), np.uint8)


def _above_black(luma: Pixels) -> NDArray[np.float32]:
    return np.asarray(np.maximum(luma, 16) - np.float32(8), np.float32)
