"""From a stream's splice marks to the stretches that they enclose."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.media.scte35 import SpliceMark

_LONGEST = 900  # seconds; a longer stretch has lost its end, or is a regional programme
_SAME_MOMENT = 0.5


def marked_spans(marks: Sequence[SpliceMark], duration: float) -> NDArray[np.float64]:
    """A start and end in each row, inside the recording. They are equal for a mark whose other end is unknown.

    An end mark counts for more than the duration that was announced, since a break may return early.
    """
    spans = []
    for kind in {mark.kind for mark in marks}:
        opened: SpliceMark | None = None
        for mark in [*(each for each in marks if each.kind == kind), None]:
            if opened and mark and mark.starts and mark.seconds - opened.seconds < _SAME_MOMENT:
                opened = opened if opened.duration else mark
                continue
            if opened:
                spans.append((opened.seconds, _end_of(opened, mark)))
            if mark and not mark.starts and not (opened and spans[-1][1] == mark.seconds):
                spans.append((mark.seconds, mark.seconds))
            opened = mark if mark and mark.starts else None
    inside = [(start, end) for start, end in spans if end > 0 and start < duration]
    return np.array(sorted(inside), float).reshape(-1, 2).clip(0, duration)


def _end_of(start: SpliceMark, following: SpliceMark | None) -> float:
    announced = start.duration if start.duration and start.duration <= _LONGEST else 0
    if following and not following.starts:
        seconds = following.seconds - start.seconds
        if seconds <= (announced + 60 if announced else _LONGEST):
            return following.seconds
    return start.seconds + announced
