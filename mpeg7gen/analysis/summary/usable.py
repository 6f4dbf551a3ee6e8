"""Which frames a summary may show."""

from collections.abc import Sequence

import numpy as np

from mpeg7gen.analysis.keyframes import BLANK_CONTRAST
from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.summary.film import Film, Flags
from mpeg7gen.model.cues import CueKind
from mpeg7gen.model.time import Span

SHORTEST_SHOT = 3.0  # seconds; Kopf found that viewers remember nothing of less
BLURRED = 0.35  # of the film's usual detail for its contrast
_BLANK_SHARPNESS = 2.0
_BLINK = 0.2  # seconds


def showable(film: Film, programme: Span) -> Flags:
    """The programme without its breaks, credits, bars, leader, slates and black."""
    black = film.appearance.black.copy()
    for first, stop in runs(black):
        if first and stop < len(black) and film.edges[stop] - film.edges[first] < _BLINK:
            black[first:stop] = False
    cues = film.frames_within(cue.span for cue in film.cues if cue.kind is not CueKind.TONE)
    return film.frames_within([programme]) & ~cues & ~black & ~film.frames_within(film.breaks)


def blank(film: Film) -> Flags:
    return np.asarray((film.appearance.contrast <= BLANK_CONTRAST) & (film.appearance.sharpness <= _BLANK_SHARPNESS))


def useless(film: Film, shown: Flags, sentences: Sequence[Span]) -> Flags:
    """Kopf's irrelevant shots: blank, blurred or too short."""
    look = film.appearance
    detail = look.sharpness / (look.contrast + BLANK_CONTRAST)
    usual = np.median(detail[shown])
    blurred = (
        shot.span
        for shot in film.shots
        if len(values := detail[film.frames(shot.span)]) and np.mean(values < BLURRED * usual) > 0.75
    )
    return blank(film) | film.frames_within(blurred) | (_lone_short_shots(film) & ~film.frames_within(sentences))


def _lone_short_shots(film: Film) -> Flags:
    """A run of short shots is fast cutting, which is remembered as a whole."""
    starts, ends = film.shot_starts, film.shot_ends
    return film.frames_within(
        Span(film.shots[first].span.start, film.shots[stop - 1].span.end)
        for first, stop in runs(ends - starts < SHORTEST_SHOT)
        if ends[stop - 1] - starts[first] < SHORTEST_SHOT
    )
