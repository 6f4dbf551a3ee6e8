"""What the other analyses say about a stretch: the paper's rhythm and action, and signs of its structure."""

from typing import NamedTuple

import numpy as np

from mpeg7gen.analysis.coverage import Column, Coverage
from mpeg7gen.analysis.genres.programme import Programme, Stretch
from mpeg7gen.model.broadcast import ShotCategory, StoryKind
from mpeg7gen.model.cues import CueKind
from mpeg7gen.model.regions import Framing
from mpeg7gen.model.scenes import EventKind
from mpeg7gen.model.shots import TransitionKind
from mpeg7gen.model.sound import SPOKEN, SoundKind

_WINDOW = 5  # seconds, as in the paper
_HIGH_ACTION = 3  # changes of shot in a window
_CAPTION_BAND = 0.65  # of the height; names and headlines lie below it


class Rhythm(NamedTuple):
    changes: float  # of shot, in a window
    high_action: float  # the share of windows with many changes
    low_action: float  # and with none
    gradual: float  # the share of the time in fades, dissolves and wipes


class Signs(NamedTuple):
    """Each is from 0 to 1, and 0 where it is unknown. Stored models count on this order: add new ones at the end."""

    always: float = 1
    only_breaks: float = 0
    long: float = 0  # too long for an advert or a trailer. Shortness is no sign: any genre comes in clips.
    unedited: float = 0
    fast_cutting: float = 0
    fades: float = 0
    plain_speech: float = 0
    music_bed: float = 0
    only_music: float = 0
    music_alone: float = 0  # only music, and no picture that it could accompany
    news_stories: float = 0
    anchors: float = 0
    captions: float = 0
    faces: float = 0
    dialogue: float = 0
    credits: float = 0


class Structure:
    def __init__(self, programme: Programme) -> None:
        def sound(*kinds: SoundKind) -> Coverage:
            return Coverage(segment.span for segment in programme.sound if segment.kind in kinds)

        shots, video = programme.shots, programme.media.video
        transitions = [shot.transition for shot in shots if shot.transition]
        anchors = (ShotCategory.ANCHOR, ShotCategory.TWO_ANCHORS)
        band = _CAPTION_BAND * video.height if video else 0
        self._has_shots, self._has_video = bool(shots), bool(video)
        self._has_credits = any(cue.kind is CueKind.CREDITS for cue in programme.cues)
        self._changes = np.array([float(shot.span.start) for shot in shots[1:]])
        self._gradual = Coverage(each.span for each in transitions)
        self._fades = Coverage(each.span for each in transitions if each.kind is TransitionKind.FADE)
        self._breaks = Coverage(each.span for each in programme.commercials)
        self._speech, self._plain_speech = sound(*SPOKEN), sound(SoundKind.SPEECH)
        self._music, self._any_music = sound(SoundKind.MUSIC), sound(SoundKind.MUSIC, SoundKind.SPEECH_OVER_MUSIC)
        self._news = Coverage(story.span for story in programme.stories if story.kind is StoryKind.NEWS)
        self._anchors = Coverage(shot.span for shot in programme.shot_categories if shot.category in anchors)
        self._captions = Coverage(text.span for text in programme.text if text.sightings[0].box.top > band)
        self._faces = Coverage(face.span for face in programme.faces if face.framing is not Framing.LONG)
        self._dialogue = Coverage(event.span for event in programme.events if event.kind is EventKind.DIALOGUE)

    def rhythm(self, stretch: Stretch) -> Rhythm | None:
        if not self._has_shots:
            return None
        elapsed = stretch.elapsed_at(self._changes_in(stretch))
        count = max(1, round(stretch.seconds / _WINDOW))
        changes = np.histogram(elapsed, count, (0, stretch.seconds))[0] * _WINDOW * count / stretch.seconds
        high, low = float(np.mean(changes.round() >= _HIGH_ACTION)), float(np.mean(changes == 0))
        return Rhythm(float(changes.mean()), high, low, stretch.share_of(self._gradual))

    def signs(self, stretch: Stretch) -> Signs:
        share, rhythm = stretch.share_of, self.rhythm(stretch)
        only_breaks = _ramp(share(self._breaks), 0.4, 0.8)
        only_music = _ramp(share(self._music) - 2 * share(self._speech), 0.3, 0.8)
        return Signs(
            only_breaks=only_breaks,
            long=_ramp(stretch.seconds, 150, 300) * (1 - only_breaks),
            unedited=_ramp(rhythm.low_action, 0.5, 1) if rhythm else 0,
            fast_cutting=_ramp(rhythm.changes, 1.2, 2.8) if rhythm else 0,
            fades=_ramp(share(self._fades), 0.01, 0.06),
            plain_speech=_ramp(share(self._plain_speech), 0.3, 0.8),
            music_bed=_ramp(share(self._any_music), 0.3, 0.8),
            only_music=only_music,
            music_alone=0 if self._has_video else only_music,
            news_stories=_ramp(share(self._news), 0.1, 0.6),
            anchors=_ramp(share(self._anchors), 0, 0.1),
            captions=_ramp(share(self._captions), 0.2, 0.7),
            faces=_ramp(share(self._faces), 0.3, 0.8),
            dialogue=_ramp(share(self._dialogue), 0.05, 0.3),
            credits=self._has_credits,
        )

    def _changes_in(self, stretch: Stretch) -> Column:
        first, stop = np.searchsorted(self._changes, [stretch.starts[0], stretch.ends[-1]], side="right")
        near = self._changes[first:stop]
        return near[stretch.holds(near)]


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))
