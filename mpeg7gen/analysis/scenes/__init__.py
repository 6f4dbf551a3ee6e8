"""Scenes, from picture, sound and words together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.clusters import ShotLikeness, clusters_running_on, seconds_of
from mpeg7gen.analysis.scenes.partition import Odds, Partition, partition
from mpeg7gen.analysis.scenes.parts import Part, parts_of
from mpeg7gen.analysis.scenes.pictures import REACH, picture_bonds
from mpeg7gen.model.cues import Cue
from mpeg7gen.model.scenes import Scene
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.time import Span

# The log-odds of a new scene, times the square of the number of clusters that it would part: one may be a
# presenter or an intertitle, but two that take turns are a conversation.
CAMERA_RETURNS = -3.0
BRIEF_SECONDS, BRIEFNESS = 15, -1.5  # the log-odds of a scene that is e times shorter than this
LONG_BLACK_SECONDS = 10

# A confidence estimates the overlap with the scene that a person would mark: the time in both, over that in either.
# People divide a film in other places too, so even a certain division of the story gets no more than this.
LEAST_CONFIDENCE, MOST_CONFIDENCE = 0.25, 0.6
CUED_CONFIDENCE = 0.8


@dataclass(frozen=True, slots=True)
class Tuning:
    """What was chosen on labelled films."""

    picture: float = 10.0  # log-odds for a unit of bond
    color: float = 0.15  # its weight beside the embedding's 1
    cut: float = -2.0  # the log-odds of a new scene at any join


TUNING = Tuning()


def joins_of(shots: Sequence[Shot], pictured: NDArray[np.bool_]) -> list[Span]:
    """Where a scene can end. Like a transition, a shot that shows nothing belongs to the scene before it."""
    return [Span(one.span.end, other.span.start) for one, other in pairwise(compress(shots, pictured))]


def find_scenes(
    shots: Sequence[Shot],
    likeness: ShotLikeness,
    signs: Odds,
    cues: Sequence[Cue] = (),
    tuning: Tuning = TUNING,
    breaks: Sequence[Span] = (),
) -> tuple[Scene, ...]:
    """`signs` has the log-odds of a new scene at each of `joins_of`. Breaks and blank files have no scene."""
    if not likeness.pictured.any():
        return ()
    starts, ends = seconds_of(shots)
    parts = parts_of(shots, cues, breaks)
    cuts = tuning.cut + CAMERA_RETURNS * clusters_running_on(likeness.clusters) ** 2
    cuts[np.flatnonzero(likeness.pictured)[1:]] += signs
    counted = (
        likeness.pictured | (parts == Part.BREAK) | ((parts == Part.LINE_UP) & (ends - starts >= LONG_BLACK_SECONDS))
    )

    firsts: list[int] = []
    confidences: list[float] = []
    for part, members in groupby(np.flatnonzero(counted), key=parts.__getitem__):
        run = np.array(list(members))
        if part == Part.STORY:
            seconds = ends[run] - starts[run]
            bonds = picture_bonds(likeness.embeddings[run], likeness.colors[run], seconds, color_weight=tuning.color)
            divided = partition(tuning.picture * bonds, cuts[run], _ending_odds(starts[run], ends[run]))
            firsts += run[divided.firsts].tolist()
            confidences += _confidences(divided)
        else:
            firsts.append(run[0])
            confidences.append(CUED_CONFIDENCE)
    edges = [*(shots[first].span.start for first in [0, *firsts[1:]]), shots[-1].span.end]
    scenes = zip(firsts, pairwise(edges), confidences, strict=True)
    return tuple(Scene(Span(*span), confidence) for first, span, confidence in scenes if parts[first] != Part.BREAK)


def _ending_odds(starts: NDArray[np.float64], ends: NDArray[np.float64]) -> Odds:
    firsts = np.maximum(0, np.arange(len(starts))[:, None] - np.arange(REACH + 1))
    odds: Odds = BRIEFNESS * np.maximum(0, np.log(BRIEF_SECONDS / (ends[:, None] - starts[firsts])))
    odds[:, -1] = 0  # the scene may be any older
    return odds


def _confidences(divided: Partition) -> list[float]:
    """Each follows the scene's least certain decision: to start, to end, or to go on at one of its joins."""
    chances = np.append(divided.cut_chances, 1)
    certainties = (
        min(chances[first], chances[stop], 1 - chances[first + 1 : stop].max(initial=0))
        for first, stop in pairwise([*divided.firsts, len(chances) - 1])
    )
    return [round(LEAST_CONFIDENCE + (MOST_CONFIDENCE - LEAST_CONFIDENCE) * float(sure), 2) for sure in certainties]
