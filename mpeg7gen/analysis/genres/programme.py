"""What genres are judged from, and which stretches of a master count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mpeg7gen.analysis.coverage import Column, Coverage, Flags, edges_of
from mpeg7gen.model.broadcast import Break, CategorisedShot, Story
from mpeg7gen.model.cues import Cue, CueKind, programme_proper
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.model.labels import without
from mpeg7gen.model.media import Media
from mpeg7gen.model.regions import Face, ScreenText
from mpeg7gen.model.scenes import Event
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import SoundSegment, Utterance
from mpeg7gen.model.time import Span

_LONGEST_CARD = 15  # seconds. Briefer credits or black may be an advert's or trailer's own.
_SPOKEN_OVER = 0.25  # of black, which is then a sound programme on videotape
_LEFT_OVER_SECONDS, _LEFT_OVER_SHARE = 30, 0.05  # beside the breaks, less than either is no programme


@dataclass(frozen=True, slots=True)
class Programme:
    """What was not analysed is empty."""

    media: Media
    shots: Sequence[Shot] = ()
    keyframes: Sequence[Keyframe] = ()
    faces: Sequence[Face] = ()
    text: Sequence[ScreenText] = ()
    sound: Sequence[SoundSegment] = ()
    speech: Sequence[Utterance] = ()
    cues: Sequence[Cue] = ()
    commercials: Sequence[Break] = ()
    events: Sequence[Event] = ()
    stories: Sequence[Story] = ()
    shot_categories: Sequence[CategorisedShot] = ()


class Stretch:
    """Spans that are judged together, in order and not overlapping. Times are seconds."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.starts, self.ends = edges_of(spans)
        self._elapsed = np.concatenate([[0], np.cumsum(self.ends - self.starts)])
        self.seconds = float(self._elapsed[-1])

    def moments(self, count: int) -> Column:
        """The middles of `count` equal parts."""
        elapsed = (np.arange(count) + 0.5) * self.seconds / count
        spans = np.searchsorted(self._elapsed, elapsed, side="right") - 1
        return np.asarray(self.starts[spans] + elapsed - self._elapsed[spans])

    def holds(self, times: Column) -> Flags:
        spans = np.searchsorted(self.starts, times, side="right") - 1
        return np.asarray((spans >= 0) & (times < self.ends[spans]))

    def elapsed_at(self, times: Column) -> Column:
        """How much of the stretch lies before each of these times, which it holds."""
        spans = np.searchsorted(self.starts, times, side="right") - 1
        return np.asarray(self._elapsed[spans] + times - self.starts[spans])

    def span_at(self, time: float) -> tuple[float, float]:
        span = np.searchsorted(self.starts, time, side="right") - 1
        return float(self.starts[span]), float(self.ends[span])

    def share_of(self, coverage: Coverage) -> float:
        return float(coverage.seconds(self.starts, self.ends).sum()) / self.seconds


def content_of(programme: Programme) -> Stretch | None:
    """All but cues and breaks. Where there is little but breaks, they are the content."""
    spoken = Coverage(each.span for each in programme.speech).shares(*edges_of(cue.span for cue in programme.cues))
    cues = [
        cue
        for cue, share in zip(programme.cues, spoken, strict=True)
        if cue.kind is not CueKind.BLACK or share < _SPOKEN_OVER
    ]
    if not (proper := programme_proper(cues, programme.media.duration)):
        return None
    brief = {CueKind.BLACK, CueKind.CREDITS, CueKind.TONE}
    holes = [cue.span for cue in cues if cue.kind not in brief or cue.span.duration > _LONGEST_CARD]
    shown = Stretch(without(proper, holes))
    content = Stretch(without(proper, [*holes, *(each.span for each in programme.commercials)]))
    if content.seconds < max(min(_LEFT_OVER_SECONDS, shown.seconds / 2), _LEFT_OVER_SHARE * shown.seconds):
        content = shown
    return content if content.seconds else None
