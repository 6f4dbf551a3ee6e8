"""Patches of each sample that move apart from the background, and how they move."""

from array import array
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.motion.camera import Layer
from mpeg7gen.features.motion.samples import CELL
from mpeg7gen.features.motion.tracker import CameraTracker, Step
from mpeg7gen.features.motion.vectors import Points, Vectors, follow
from mpeg7gen.features.objects.foreground import View, foreground, patches, side_by_side, unrest_around
from mpeg7gen.features.objects.plate import Plate
from mpeg7gen.features.windows import Windows
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels

REACH = 5  # samples to either side
REACH_SECONDS, REACH_PIXELS = 0.7, 10  # no further view is taken once one is this far away
POINTS_A_PATCH = 9
MIN_AGREEING = 0.33  # of them
MAX_PLAIN_CORNERS = 0.4  # of the cells
MAX_HIDDEN, MAX_HIDDEN_SHIFT, MIN_HIDDEN_SHARE = 6, 5, 0.1  # samples, pixels, and of the corners
BORDER = 2  # pixels

_NO_MOTION = Layer(1, 0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class Patch:
    """Places and shifts are x + iy, in the sample's pixels. Shifts are those up to the next sample."""

    frame: int
    low: complex  # the top left corner
    high: complex
    camera: complex  # the background's shift here
    shift: complex | None  # its own, on the screen; None if its points disagree or are lost
    unrest: float = 0  # of its surroundings, against its own
    company: float = 0  # corners elsewhere in the picture that move as it does
    at_border: bool = False
    on_plain_ground: bool = False  # so the camera is only assumed to be still
    is_newcomer: bool = False  # the empty scene lacks it

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def size(self) -> complex:
        return self.high - self.low


@dataclass(frozen=True, slots=True)
class Patches:
    size: complex  # of a sample
    samples: NDArray[np.int64]  # each one's frame
    rows: NDArray[np.float32]

    def within(self, frames: range) -> list[Patch]:
        first, stop = np.searchsorted(self.rows[:, 0], np.array([frames.start, frames.stop], np.float32))
        found = []
        for row in self.rows[first:stop]:
            low, high, camera, shift = row[1:9].view(np.complex64).tolist()
            unrest, company, *flags = row[9:].tolist()
            own = None if np.isnan(shift) else shift
            found.append(Patch(int(row[0]), low, high, camera, own, unrest, company, *map(bool, flags)))
        return found


class PatchExtractor:
    def __init__(self, tracker: CameraTracker) -> None:
        self._tracker = tracker
        self._windows = Windows(self._measure_each, batch=1, before=REACH - 1, after=REACH)
        self._plate = Plate()
        self._size = 0j
        self._hidden = 0  # samples since the background was last seen
        self._samples, self._rows = array("q"), array("f")

    def add(self, frame: Frame) -> None:
        if step := self._tracker.step_to(frame):
            self._size = complex(*step.later.luma.shape[::-1])
            self._samples.append(frame.index)
            self._hidden = 0 if step.background else self._hidden + 1
            layer = step.background or _plain_ground(step)
            self._windows.add((step, layer or (_what_is_left(step) if self._hidden <= MAX_HIDDEN else None)))

    def result(self) -> Patches:
        self._windows.finish()
        return Patches(self._size, np.array(self._samples), np.array(self._rows, np.float32).reshape(-1, 14))

    def _measure_each(self, steps: list[tuple[Step, Layer | None]]) -> None:
        for first in range(len(steps) - 2 * REACH + 1):  # several at the video's end
            self._measure(steps[first : first + 2 * REACH])

    def _measure(self, window: list[tuple[Step, Layer | None]]) -> None:
        sample, (onward, layer) = window[REACH - 1][0].later, window[REACH]
        before, after = _views(window[REACH - 1 :: -1], backwards=True), _views(window[REACH:], backwards=False)
        figures = self._plate.figures(sample.luma, window[REACH - 1][0].background)
        if layer is None or onward.earlier is not sample or len(before + after) < 2:
            return
        mask, least = foreground(sample.luma, [before[-1] if before else after[(len(after) - 1) // 2], after[-1]])
        mask |= figures
        boxes = []
        for box in patches(mask):
            boxes += side_by_side(mask, *box) if _any_in(figures, *box) else [box]
        if not boxes:
            return
        rows, columns = sample.live_area if onward.background else np.s_[: mask.shape[0], : mask.shape[1]]
        places = np.array([_points(mask, *box) for box in boxes])
        vectors = follow(sample, onward.later, places.ravel(), layer.shift_at(places.ravel()))
        shifts = _common_shifts(vectors.shifts.reshape(places.shape), vectors.matched.reshape(places.shape))
        company = _company(np.array(boxes), shifts, onward.vectors)
        for (left, top, width, height), shift, others in zip(boxes, shifts.tolist(), company, strict=True):
            right, bottom = left + width, top + height
            camera = (layer.factor - 1) * complex(left + right, top + bottom) / 2 + layer.offset
            room = min(left - (columns.start or 0), top - (rows.start or 0), columns.stop - right, rows.stop - bottom)
            motion = camera.real, camera.imag, shift.real, shift.imag
            unrest = unrest_around(least, left, top, width, height)
            flags = room <= BORDER + 3 * abs(camera), layer is _NO_MOTION, _any_in(figures, left, top, width, height)
            self._rows.extend((sample.index, left, top, right, bottom, *motion, unrest, others, *flags))


def _plain_ground(step: Step) -> Layer | None:
    """A plane in a clear sky leaves no background to follow."""
    plain = step.vectors.matched.sum() <= MAX_PLAIN_CORNERS * step.later.luma.size / CELL**2
    return _NO_MOTION if plain and np.median(cv2.absdiff(step.earlier.luma, step.later.luma)[::6, ::6]) <= 2 else None


def _what_is_left(step: Step) -> Layer | None:
    """Something large hides the background for a moment, but a part of the picture stays nearly where it was."""
    layer = step.likeliest
    if layer is None or layer.share < MIN_HIDDEN_SHARE:
        return None
    return layer if np.abs(layer.shift_at(step.vectors.places)).mean() <= MAX_HIDDEN_SHIFT else None


def _views(steps: list[tuple[Step, Layer | None]], *, backwards: bool) -> list[View]:
    """The samples that these steps lead to, as far as the camera can be followed."""
    views: list[View] = []
    factor, offset, seconds, last = 1 + 0j, 0j, 0.0, None
    for step, layer in steps:
        far_enough = seconds > REACH_SECONDS or (len(views) > 1 and views[-1].distance > REACH_PIXELS)
        if layer is None or step is last or step.earlier is step.later or far_enough:
            break
        if backwards:
            factor, offset = factor / layer.factor, (offset - layer.offset) / layer.factor
        else:
            factor, offset = factor * layer.factor, offset * layer.factor + layer.offset
        views.append(View((step.earlier if backwards else step.later).luma, factor, offset))
        seconds, last = seconds + step.later.seconds - step.earlier.seconds, step
    return views


def _any_in(mask: Pixels, left: int, top: int, width: int, height: int) -> bool:
    return bool(mask[top : top + height, left : left + width].any())


def _points(mask: Pixels, left: int, top: int, width: int, height: int) -> Points:
    marked = np.flatnonzero(mask[top : top + height, left : left + width])
    down, right = np.divmod(marked[np.arange(1, 2 * POINTS_A_PATCH, 2) * len(marked) // (2 * POINTS_A_PATCH)], width)
    return np.asarray(left + right + 1j * (top + down), np.complex64)


def _company(boxes: NDArray[np.int64], shifts: Points, vectors: Vectors) -> list[int]:
    left, top, width, height = boxes.T[..., None]
    apart = np.abs(vectors.places.real - left - width / 2) > width / 2 + CELL
    apart |= np.abs(vectors.places.imag - top - height / 2) > height / 2 + CELL
    alike = np.abs(vectors.shifts - shifts[:, None]) < 0.2 + 0.1 * np.abs(shifts[:, None])
    return list((apart & alike & vectors.matched).sum(axis=1).tolist())


def _common_shifts(shifts: Points, matched: NDArray[np.bool_]) -> Points:
    """For each row, the mean of its largest group of like shifts, or NaN."""
    alike = np.abs(shifts[:, None] - shifts[..., None]) < 0.6 + 0.25 * np.abs(shifts[..., None])
    alike &= matched[:, None] & matched[..., None]
    group = alike[np.arange(len(shifts)), alike.sum(axis=2).argmax(axis=1)]
    count = group.sum(axis=1)
    means = (shifts * group).sum(axis=1) / np.maximum(count, 1)
    return np.asarray(np.where(count >= MIN_AGREEING * POINTS_A_PATCH, means, np.nan), np.complex64)
