"""The thumbnails that are compared. Where little happens, a spare frame's is a blend of its neighbours'."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels

# Little happens while the two neighbours differ by less than the most, and not much more than those before or after.
_MOST_CHANGE, _NOISE = 12, 2  # mean difference, in levels
_MOST_CHANGE_IN_A_RUN = 4  # several blends in a row make motion look like a dissolve
_RISE = 1.5


@dataclass(slots=True)
class _Step:
    """From one frame that is not spare to the next."""

    before: Pixels
    spare: list[Frame]
    after: Pixels
    seconds: float
    pace: float  # the change for each frame


class Thumbnails:
    """A spare frame's pixels may cost a second decoding. It is blended even if they do not, so that all scans agree."""

    def __init__(self, consume: Callable[[tuple[Pixels, float]], None]) -> None:
        """`consume` gets each frame's thumbnail and time, a few frames late."""
        self._consume = consume
        self._spare: list[Frame] = []
        self._step: _Step | None = None
        self._earlier_pace = 0.0

    def add(self, frame: Frame) -> None:
        if frame.spare and self._step:
            self._spare.append(frame)
            return
        after = frame.thumbnail
        before = self._step.after if self._step else after
        pace = cv2.norm(before, after, cv2.NORM_L1) / after.size / (len(self._spare) + 1)
        self._hand_over(later_pace=pace)
        self._step, self._spare = _Step(before, self._spare, after, frame.seconds, pace), []

    def finish(self) -> None:
        self._hand_over(later_pace=0)
        for frame in self._spare:
            self._consume((frame.thumbnail, frame.seconds))

    def _hand_over(self, *, later_pace: float) -> None:
        if (step := self._step) is None:
            return
        frames = len(step.spare) + 1
        most = _MOST_CHANGE if len(step.spare) == 1 else _MOST_CHANGE_IN_A_RUN
        calm = step.pace * frames < min(most, _RISE * max(self._earlier_pace, later_pace) * frames + _NOISE)
        for number, frame in enumerate(step.spare, 1):
            self._consume((_blend(step, number / frames) if calm else frame.thumbnail, frame.seconds))
        self._consume((step.after, step.seconds))
        self._earlier_pace = step.pace


def _blend(step: _Step, share: float) -> Pixels:
    return np.asarray(cv2.addWeighted(step.before, 1 - share, step.after, share, 0), np.uint8)
