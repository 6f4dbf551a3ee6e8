"""What events are found in."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mpeg7gen.analysis.clusters import Numbers
from mpeg7gen.analysis.coverage import Column, Coverage, edges_of
from mpeg7gen.analysis.events.features import shot_features
from mpeg7gen.analysis.runs import runs
from mpeg7gen.model.cues import Cue, CueKind, programme_proper
from mpeg7gen.model.media import VideoTrack
from mpeg7gen.model.motion import ShotMotion
from mpeg7gen.model.regions import Face
from mpeg7gen.model.scenes import Scene, ShotFeatures
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import SoundKind, SoundSegment, Utterance
from mpeg7gen.model.time import Span

_NO_PART_OF_THE_STORY = {CueKind.BARS, CueKind.SLATE, CueKind.LEADER, CueKind.CREDITS}
_LONGEST_BLACK = 3  # seconds that an event may run across


@dataclass(frozen=True)
class Film:
    """What was not analysed is empty."""

    video: VideoTrack
    shots: Sequence[Shot]
    keyframes: Sequence[Fraction]
    clusters: Numbers  # of each shot
    embeddings: NDArray[np.float32]  # of each shot
    motion: Sequence[ShotMotion] = ()
    faces: Sequence[Face] = ()
    sound: Sequence[SoundSegment] = ()
    levels: ArrayLike = ()  # dBFS, at equal steps from the film's start to its end
    transcript: Sequence[Utterance] = ()
    cues: Sequence[Cue] = ()
    scenes: Sequence[Scene] = ()
    commercials: Sequence[Span] = ()

    @cached_property
    def features(self) -> tuple[ShotFeatures, ...]:
        return shot_features([shot.span for shot in self.shots], self.clusters, self.sound, self.motion)

    @cached_property
    def edges(self) -> tuple[Column, Column]:
        return edges_of(shot.span for shot in self.shots)

    @cached_property
    def seconds(self) -> Column:
        return self.edges[1] - self.edges[0]

    @cached_property
    def dissolving(self) -> Column:
        """For each shot, the share of its two edges that are gradual transitions."""
        gradual = np.array([False, *(shot.transition is not None for shot in self.shots)], float)
        return np.asarray((gradual[:-1] + gradual[1:]) / 2, np.float64)

    @cached_property
    def scene_starts(self) -> Numbers:
        """The first shot of each scene."""
        return self.shots_at(edges_of(scene.span for scene in self.scenes)[0])

    @cached_property
    def parts(self) -> list[range]:
        """The runs of shots that events may lie in."""
        starts, ends = self.edges
        proper = programme_proper(self.cues, self.shots[-1].span.end)
        if proper is None:
            return []
        middles = (starts + ends) / 2
        usable = (float(proper.start) <= middles) & (middles < float(proper.end))
        barred = Coverage(cue.span for cue in self.cues if cue.kind in _NO_PART_OF_THE_STORY)
        usable &= barred.seconds(starts, ends) == 0
        usable &= Coverage(self.commercials).shares(starts, ends) <= 0.5
        black = Coverage(cue.span for cue in self.cues if cue.kind == CueKind.BLACK)
        usable &= (self.seconds <= _LONGEST_BLACK) | (black.shares(starts, ends) < 0.5)
        between = ends[:-1], starts[1:]
        breaks = 1 + np.flatnonzero((barred.seconds(*between) > 0) | (black.seconds(*between) > _LONGEST_BLACK))
        return [part for first, stop in runs(usable) for part in cut_at(range(first, stop), breaks)]

    def shots_at(self, times: Column) -> Numbers:
        """A transition belongs to the shot before it."""
        return np.maximum(np.searchsorted(self.edges[0], times, side="right") - 1, 0)

    def span_of(self, run: range) -> Span:
        return Span(self.shots[run.start].span.start, self.shots[run.stop - 1].span.end)

    def heard(self, *kinds: SoundKind) -> Coverage:
        return Coverage(segment.span for segment in self.sound if segment.kind in kinds)


def cut_at(run: range, firsts: Numbers) -> list[range]:
    """`firsts` are the shots that begin a piece, in order."""
    inside = firsts[np.searchsorted(firsts, run.start, side="right") : np.searchsorted(firsts, run.stop)]
    return [range(first, stop) for first, stop in pairwise([run.start, *inside.tolist(), run.stop])]
