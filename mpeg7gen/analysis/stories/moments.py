"""The moments at which a story could begin: the starts of sentences, changes of picture, and the ends of pauses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.cohesion import shifted
from mpeg7gen.analysis.stories.programme import Column, Flags, Numbers
from mpeg7gen.analysis.stories.sights import TOGETHER, USUAL_WEIGHTS, Sights, nearest, within
from mpeg7gen.analysis.stories.words import OPENINGS, Reading, Talk
from mpeg7gen.model.broadcast import ShotCategory
from mpeg7gen.weights.fitted import Arrays

_LAGS = np.arange(0, 9.0)  # seconds by which live captions may trail the speech
_OUT_OF_EARSHOT = 10  # seconds from any word


@dataclass(frozen=True)
class Moments:
    """One row a moment, in order. The first is the programme's start."""

    times: Column
    duration: float
    lag: float  # seconds by which the transcript trails the picture
    sights: Sights
    reading: Reading
    sentences: Numbers  # the one whose start is nearest
    distances: Column  # to the gap before that sentence; infinite where nothing is said
    leads: Flags  # it is the moment nearest to its sentence's start

    @cached_property
    def cues(self) -> dict[str, Column]:
        return self.sights.cues(self.times)

    @property
    def cue_table(self) -> NDArray[np.float64]:
        return np.column_stack([self.cues[name] for name in USUAL_WEIGHTS])

    @cached_property
    def is_aside(self) -> Flags:
        """What follows is surely no news: a break, or the programme's own logo."""
        is_logo = self.sights.categories(self.times)[1] == ShotCategory.PROGRAMME_LOGO
        return np.asarray(is_logo | within(self.times + 0.05, self.sights.evidence["asides"]))

    @property
    def has_pictures(self) -> bool:
        return len(self.sights.evidence["shots"]) > 1

    @property
    def seconds(self) -> Column:
        return np.diff(self.times, append=self.duration)


def moments_of(evidence: Arrays, reading: Reading) -> Moments:
    sights, talk, duration = Sights(evidence), reading.talk, float(evidence["duration"])
    lag = _caption_lag(sights, reading)
    starts = talk.starts - lag
    times = np.union1d([0], sights.changes)
    times = np.union1d(times, starts[nearest(starts, times)[1] > TOGETHER])
    times = np.union1d(times, sights.pause_ends[nearest(sights.pause_ends, times)[1] > 2 * TOGETHER])
    times = times[(times >= 0) & (times < duration)]
    sentences, distances = _links(times, talk, lag)
    leads = np.zeros(len(times), bool)
    leads[nearest(starts, times)[0]] = True
    return Moments(times, duration, lag, sights, reading, sentences, distances, leads & (distances <= TOGETHER))


def _links(times: Column, talk: Talk, lag: float) -> tuple[Numbers, Column]:
    sentences, distances = nearest(times, talk.starts - lag)
    if len(talk.starts):
        following = np.minimum(np.searchsorted(talk.starts - lag, times), len(talk.starts) - 1)
        hushed, resumed = np.append(0, talk.ends[:-1] - lag)[following], talk.starts[following] - lag
        to_gap = np.maximum(0, np.maximum(hushed - times, times - resumed))
        sentences, distances = np.where(to_gap < distances, following, sentences), np.minimum(to_gap, distances)
        is_far = (np.minimum(times - hushed, resumed - times) > _OUT_OF_EARSHOT) | (times > talk.ends[-1] + TOGETHER)
        distances[is_far] = np.inf
    return sentences, distances


def _caption_lag(sights: Sights, reading: Reading) -> float:
    """The delay at which the likely boundaries in the words meet those in the picture, if that is clearly not none."""
    if len(reading.talk.texts) < 20 or len(sights.changes) < 5:
        return 0
    cues = sights.cues(sights.changes)
    seen = 1 / (1 + np.exp(3 - sum(cues[name] * weight for name, weight in USUAL_WEIGHTS.items())))
    said = reading.states[:, OPENINGS].sum(axis=1)
    agreement = []
    for lag in _LAGS:
        change, distance = nearest(reading.talk.starts - lag, sights.changes)
        agreement.append(said * seen[change] @ np.exp(-0.5 * (distance / TOGETHER) ** 2))
    best = int(np.argmax(agreement))
    return float(_LAGS[best]) if agreement[best] > 1.2 * agreement[0] + 0.3 else 0


def at_moments(moments: Moments, values: Column, by: int = 0) -> Column:
    """A value for each sentence, or for the one `by` later, at the moments that lie at its start. Elsewhere it is 0."""
    if not len(values):
        return np.zeros(len(moments.times))
    return np.where(moments.distances <= 2 * TOGETHER, shifted(values, by)[moments.sentences], 0)
