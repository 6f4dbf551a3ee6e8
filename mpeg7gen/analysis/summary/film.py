"""All that is known about a film when its summary is chosen."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.appearance import Appearance
from mpeg7gen.model.cues import Cue
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.model.media import Media
from mpeg7gen.model.motion import ShotMotion
from mpeg7gen.model.regions import Box, Face, MovingObject, ScreenText
from mpeg7gen.model.scenes import Event, Scene
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import Utterance
from mpeg7gen.model.time import Span

Values: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Film:
    """Evidence that is lacking is empty."""

    media: Media
    edges: Values  # each frame's start in seconds, then the last frame's end
    appearance: Appearance
    shots: tuple[Shot, ...]
    keyframes: tuple[Keyframe, ...]
    embeddings: NDArray[np.float32]  # a unit vector for each shot
    groups: Indices  # for each shot, Kopf's cluster of similar shots
    voice: NDArray[np.float32]  # its probability, every 32 ms
    level: NDArray[np.float32]  # dB, every 32 ms
    motion: tuple[ShotMotion, ...] = ()
    faces: tuple[Face, ...] = ()
    objects: tuple[MovingObject, ...] = ()
    text: tuple[ScreenText, ...] = ()
    speech: tuple[Utterance, ...] = ()
    cues: tuple[Cue, ...] = ()
    scenes: tuple[Scene, ...] = ()
    events: tuple[Event, ...] = ()
    breaks: tuple[Span, ...] = ()  # in order

    @cached_property
    def middles(self) -> Values:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @cached_property
    def shot_starts(self) -> Values:
        return np.array([float(shot.span.start) for shot in self.shots])

    @cached_property
    def shot_ends(self) -> Values:
        return np.array([float(shot.span.end) for shot in self.shots])

    @cached_property
    def keyframe_times(self) -> Values:
        return np.array([float(keyframe.time) for keyframe in self.keyframes])

    @cached_property
    def keyframe_frames(self) -> Indices:
        return np.searchsorted(self.middles, self.keyframe_times).clip(max=len(self.middles) - 1)

    @cached_property
    def _seconds_spoken(self) -> Values:
        return self.clock(self.frames_within(utterance.span for utterance in self.speech))

    def spoken_before(self, times: Values) -> Values:
        """The seconds of the transcript up to each time."""
        return np.asarray(np.interp(times, self.edges, self._seconds_spoken))

    def clock(self, frames: Flags) -> Values:
        """For each edge, the seconds of these frames that lie before it."""
        return np.append(0, np.cumsum(np.diff(self.edges) * frames))

    def frames(self, span: Span) -> slice:
        return slice(*self.middles.searchsorted((float(span.start), float(span.end))))

    def frames_within(self, spans: Iterable[Span]) -> Flags:
        inside = np.zeros(len(self.middles), bool)
        for span in spans:
            inside[self.frames(span)] = True
        return inside

    def shots_at(self, times: Values) -> Indices:
        """A transition counts as part of the shot before it."""
        return index_at(self.shot_starts, times)

    def seconds_of(self, frames: Flags) -> float:
        return float(np.diff(self.edges)[frames].sum())

    def share_of_picture(self, box: Box) -> float:
        assert self.media.video
        return box.area / (self.media.video.width * self.media.video.height)


def index_at(starts: Values, times: Values) -> Indices:
    """For each time, the last of the sorted `starts` that it has reached."""
    return (np.searchsorted(starts, times + 1e-6) - 1).clip(0)
