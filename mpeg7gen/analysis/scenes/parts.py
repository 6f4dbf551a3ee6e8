"""Which shots tell the story, and which are line-up, credits or commercials."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.clusters import seconds_of
from mpeg7gen.analysis.coverage import Coverage
from mpeg7gen.model.cues import Cue, CueKind, programme_proper
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.time import Span


class Part(IntEnum):
    STORY = 0
    LINE_UP = 1  # bars, slates, leader, and whatever lies between them and the tape's ends
    CREDITS = 2
    BREAK = 3


_PARTS = {
    CueKind.BARS: Part.LINE_UP,
    CueKind.SLATE: Part.LINE_UP,
    CueKind.LEADER: Part.LINE_UP,
    CueKind.CREDITS: Part.CREDITS,
}


def parts_of(shots: Sequence[Shot], cues: Sequence[Cue], breaks: Sequence[Span] = ()) -> NDArray[np.intp]:
    """A shot belongs to the part that takes most of its time, black aside."""
    starts, ends = seconds_of(shots)
    seconds = np.zeros((len(Part) + 1, len(shots)))
    for cue in cues:
        if cue.kind in _PARTS or cue.kind is CueKind.BLACK:
            start, end = float(cue.span.start), float(cue.span.end)
            met = slice(np.searchsorted(ends, start, side="right"), np.searchsorted(starts, end))
            seconds[_PARTS.get(cue.kind, -1), met] += np.minimum(ends[met], end) - np.maximum(starts[met], start)
    seconds[Part.STORY] = np.maximum(0, ends - starts - seconds.sum(axis=0))
    parts: NDArray[np.intp] = seconds[:-1].argmax(axis=0)
    if proper := programme_proper(cues, shots[-1].span.end):
        parts[(ends <= float(proper.start)) | (starts >= float(proper.end))] = Part.LINE_UP
    parts[Coverage(breaks).shares(starts, ends) > 0.5] = Part.BREAK
    return parts
