"""Exciting events: much motion, quick cuts, and sound louder than the film's usual."""

from collections.abc import Iterator

import numpy as np

from mpeg7gen.analysis.coverage import Column
from mpeg7gen.analysis.events.film import Film, cut_at
from mpeg7gen.analysis.events.stretches import Candidate, stretches
from mpeg7gen.model.sound import SPOKEN

# Each sign is 0 at its neutral value, and 1 a unit above it.
NEUTRAL_ACTION, ACTION_UNIT = 0.45, 0.2  # in a calm film, neutral is a unit above its median shot
NEUTRAL_SHOT_SECONDS, PACE_A_HALVING = 2.5, 0.8
LOUDNESS_UNIT = 8  # dB above the film's median
CAMERA_WEIGHT, SPEECH_WEIGHT = 0.4, 0.6
DISSOLVE_WEIGHT = 2  # action is joined by cuts; dissolves say that time passes

LONGEST_SAY = 4  # seconds; a longer shot is no more evidence
PATIENCE = 5
MIN_SHOTS, MIN_SECONDS = 3, 5
MIN_PIECE_SECONDS = 20
MIN_ACTION = 0.25  # below it, quick and loud cuts are still pictures to a beat
NEEDED = 7  # of excitement, summed over seconds
SILENT = -70  # dBFS


def find_exciting(film: Film) -> Iterator[Candidate]:
    if not film.motion:
        return
    action = np.array([motion.action for motion in film.motion])
    say = np.minimum(film.seconds, LONGEST_SAY)
    evidence = _excitement(film, action) * say
    for run in stretches(evidence, film.parts, patience=PATIENCE):
        if len(run) < MIN_SHOTS or film.span_of(run).duration < MIN_SECONDS:
            continue
        if np.average(action[run], weights=say[run]) >= MIN_ACTION:
            odds = float(np.log(evidence[run].sum() / NEEDED))
            yield from (Candidate(piece, odds) for piece in _by_scene(film, run))


def _excitement(film: Film, action: Column) -> Column:
    neutral = min(NEUTRAL_ACTION, float(np.median(action)) + ACTION_UNIT)
    motion = ((action - neutral) / ACTION_UNIT).clip(-2, 2)
    pace = PACE_A_HALVING * np.log2(NEUTRAL_SHOT_SECONDS / film.seconds).clip(-1.5, 1.5)
    camera = CAMERA_WEIGHT * (0.5 - np.array([shot.static for shot in film.features]))
    speech = SPEECH_WEIGHT * film.heard(*SPOKEN).shares(*film.edges)
    loudness = (_loudness(film) / LOUDNESS_UNIT).clip(-1, 1)
    return np.asarray(motion + pace + camera + loudness - speech - DISSOLVE_WEIGHT * film.dissolving)


def _loudness(film: Film) -> Column:
    """Each shot's level over that of the film's median second. 0 in a film without sound."""
    starts, ends = film.edges
    power = 10 ** (np.asarray(film.levels, float) / 10)
    times, energy = np.linspace(0, ends[-1], len(power) + 1), np.concatenate([[0], power.cumsum()])

    def level(start: Column, end: Column) -> Column:
        steps = (end - start) * max(1, len(power)) / ends[-1]
        mean = (np.interp(end, times, energy) - np.interp(start, times, energy)) / steps
        return np.asarray(10 * np.log10(np.maximum(mean, 1e-12)))

    story = np.concatenate([[], *(np.arange(starts[part.start], ends[part.stop - 1]) for part in film.parts)])
    usual = level(story, story + 1)
    sounding = usual[usual > SILENT]
    return level(starts, ends) - np.median(sounding) if len(sounding) else np.zeros(len(starts))


def _by_scene(film: Film, run: range) -> list[range]:
    """An event lies in one scene, but a brief piece beyond a scene's edge stays with it."""
    pieces: list[range] = []
    for piece in cut_at(run, film.scene_starts):
        if pieces and min(film.span_of(pieces[-1]).duration, film.span_of(piece).duration) < MIN_PIECE_SECONDS:
            piece = range(pieces.pop().start, piece.stop)
        pieces.append(piece)
    return pieces
