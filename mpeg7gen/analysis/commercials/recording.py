"""What breaks are found in."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mpeg7gen.analysis.clusters import ShotLikeness
from mpeg7gen.analysis.coverage import Column, Coverage, Flags, edges_of
from mpeg7gen.analysis.keyframes import BLANK_CONTRAST
from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.features.appearance import Appearance
from mpeg7gen.media.scte35 import SpliceMark
from mpeg7gen.media.sound_decoder import Samples
from mpeg7gen.model.cues import Cue
from mpeg7gen.model.regions import ScreenText
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import SoundSegment, Utterance
from mpeg7gen.model.time import Span

LONGEST_PARTING = 5  # seconds of black between two spots

_SHORTEST_PICTURELESS = 20  # seconds


@dataclass(frozen=True, slots=True)
class Sound:
    level: NDArray[np.float32]  # dBFS, for each STEP
    voice: NDArray[np.float32]  # its probability, for each STEP
    segments: Sequence[SoundSegment]
    samples: Callable[[float, float], Samples]
    channel_counts: Sequence[tuple[float, int]] = ()  # from when there are how many


@dataclass(frozen=True)
class Recording:
    """What was not analysed is None or empty."""

    frame_edges: Column
    size: tuple[int, int]  # width and height, as the boxes of text count them
    appearance: Appearance
    shots: Sequence[Shot]
    glances: Column  # times, about a second apart
    graphics: NDArray[np.float32]  # for each glance
    shapes: NDArray[np.float32]  # for each glance
    sentences: Sentences
    likeness: ShotLikeness | None = None
    texts: Sequence[ScreenText] | None = None
    sound: Sound | None = None
    speech: Sequence[Utterance] = ()
    cues: Sequence[Cue] = ()
    marks: Sequence[SpliceMark] = ()

    @property
    def duration(self) -> float:
        return float(self.frame_edges[-1])

    @cached_property
    def seconds(self) -> Column:
        """The middle of each second. Most signs have one value for each."""
        return np.asarray(np.minimum(np.arange(math.ceil(self.duration)) + 0.5, self.duration))

    @cached_property
    def shot_edges(self) -> tuple[Column, Column]:
        return edges_of(shot.span for shot in self.shots)

    @cached_property
    def cuts(self) -> Column:
        return cuts_of(self.shots)

    @cached_property
    def partings(self) -> NDArray[np.float64]:
        """The start and end of each short run of black frames."""
        spans = self._spans_of(self.appearance.black)
        return spans[spans[:, 1] - spans[:, 0] <= LONGEST_PARTING]

    @cached_property
    def pictured(self) -> Flags:
        """For each second. False where the picture is blank for long, as beside captions that have no video."""
        pictured = np.ones(len(self.seconds), bool)
        for start, end in self._spans_of(self.appearance.black | (self.appearance.contrast <= BLANK_CONTRAST)):
            if end - start >= _SHORTEST_PICTURELESS:
                pictured[int(start) : math.ceil(end)] = False
        return pictured

    def shots_at(self, times: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted(self.cuts, np.asarray(times, float))

    def each_second(self, times: Column, values: NDArray[np.floating]) -> Column:
        """The value that holds at each second, of values that hold from their times on."""
        return np.asarray(values[np.maximum(np.searchsorted(times, self.seconds, side="right") - 1, 0)], float)

    def covered(self, spans: Iterable[Span]) -> Column:
        """The share of each second that they cover."""
        return Coverage(spans).shares(self.seconds - 0.5, self.seconds + 0.5)

    def _spans_of(self, frames: Flags) -> NDArray[np.float64]:
        return self.frame_edges[np.array(runs(frames), np.intp).reshape(-1, 2)]


def cuts_of(shots: Sequence[Shot]) -> Column:
    """Each change of shot; a gradual one by its middle."""
    starts, ends = edges_of(shot.span for shot in shots)
    return (ends[:-1] + starts[1:]) / 2


def around(values: Column, seconds: int) -> Column:
    """The mean of the known values in a window about each second; NaN where there is none."""
    middles = np.arange(len(values))
    return mean_between(values, middles - seconds // 2, middles + seconds // 2 + 1)


def mean_between(values: Column, firsts: NDArray[np.intp], stops: NDArray[np.intp]) -> Column:
    known = ~np.isnan(values)
    sums, counts = (np.append(0, np.cumsum(each)) for each in (np.where(known, values, 0), known))
    sums, counts = (each.take(stops, mode="clip") - each.take(firsts, mode="clip") for each in (sums, counts))
    return np.asarray(np.where(counts > 0, sums / np.maximum(counts, 1), np.nan))
