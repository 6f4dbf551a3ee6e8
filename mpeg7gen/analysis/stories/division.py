"""From the evidence and a model to the stories' times and kinds."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.stories.hmm import interlude_odds, state_chances
from mpeg7gen.analysis.stories.moments import Moments, moments_of
from mpeg7gen.analysis.stories.news import news_stretches
from mpeg7gen.analysis.stories.programme import Column, Flags
from mpeg7gen.analysis.stories.rules import Rule, boundary_chances
from mpeg7gen.analysis.stories.sights import within
from mpeg7gen.analysis.stories.words import INTERLUDES, OPENINGS, Reading, Talk
from mpeg7gen.model.broadcast import ShotCategory, StoryKind
from mpeg7gen.weights.fitted import Arrays

LIKELY, CONVINCING = 0.4, 0.8  # the chance of a boundary; and of the best, for there to be any
_BLUR = 4.5  # seconds over which the chances of neighbouring moments add up
_SHORTEST_STORY, _SHORTEST_ASIDE = 9, 1.5
_LONGEST_REPORT, _LONGEST_END_CARD = 600, 30  # seconds


class Piece(NamedTuple):
    start: float
    end: float
    kind: StoryKind
    confidence: float
    lag: float = 0  # seconds by which its words come later


def divide(evidence: Arrays, model: Arrays, rules: Sequence[Rule] | None = None) -> list[Piece]:
    """By the rules, or without them by the HMM. The pieces cover the programme, unless it has no news."""
    return divide_as_read(evidence, Reading(Talk.of(evidence), model), rules)


def divide_as_read(evidence: Arrays, reading: Reading, rules: Sequence[Rule] | None = None) -> list[Piece]:
    if not (stretches := news_stretches(evidence, reading)):
        return []
    moments = moments_of(evidence, reading)
    elsewhere = ~within(moments.times, np.array(stretches)[:, :2])
    aside = moments.is_aside | elsewhere
    if rules is None:
        states = state_chances(moments, reading.model)
        chances, interlude = states[:, OPENINGS].sum(axis=1), states[:, INTERLUDES].sum(axis=1)
        boundaries = _peaks(moments.times, chances * ~elsewhere)
    else:
        interlude = 1 / (1 + np.exp(1 - interlude_odds(moments, reading.model) * 2))
        boundaries = _spaced(moments.times, boundary_chances(rules, moments) * ~elsewhere)
    edges = (np.flatnonzero(np.diff(aside)) + 1).tolist()
    boundaries = _away_from(edges, boundaries, moments)
    between = [chance for at, chance in boundaries.items() if not _is_end_card(moments, moments.times[at])]
    if moments.duration < _LONGEST_REPORT and not _is_interrupted(aside) and not _convince(between):
        boundaries, interlude = {}, np.zeros_like(interlude)
    pieces = _pieces(moments, boundaries | dict.fromkeys(edges, 0.9), np.maximum(interlude, aside))
    sureness = max(sureness for _, _, sureness in stretches)
    return [
        piece._replace(confidence=round(piece.confidence * sureness, 2), lag=moments.lag)
        for piece in _tidied(pieces, evidence)
    ]


def _is_interrupted(aside: Flags) -> bool:
    return len(runs(~aside)) > 1


def _convince(chances: list[float]) -> bool:
    """That this is a bulletin, and not one report: by one sure boundary, or by several likely ones."""
    return max(chances, default=0) >= CONVINCING or math.prod(1 - each for each in chances) <= (1 - CONVINCING) / 2


def _peaks(times: Column, chances: Column) -> dict[int, float]:
    """A boundary whose exact moment is in doubt has its chance spread over several."""
    firsts, stops = np.searchsorted(times, times - _BLUR), np.searchsorted(times, times + _BLUR, "right")
    sums, left, peaks = np.append(0, chances.cumsum()), chances.copy(), np.zeros(len(times))
    for at in np.argsort(sums[firsts] - sums[stops] - chances, kind="stable"):
        if left[at] and (mass := left[firsts[at] : stops[at]].sum()) >= LIKELY:
            likeliest = firsts[at] + left[firsts[at] : stops[at]].argmax()
            peaks[likeliest], left[firsts[at] : stops[at]] = min(mass, 0.99), 0
    return _spaced(times, peaks)


def _spaced(times: Column, chances: Column) -> dict[int, float]:
    """The surest of those that are too close for a story to lie between them."""
    chosen, is_free = {}, times > _SHORTEST_ASIDE
    for at in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)].tolist():
        if is_free[at]:
            chosen[at] = float(chances[at])
            is_free[slice(*np.searchsorted(times, times[at] + np.array([-1, 1]) * _SHORTEST_STORY))] = False
    return chosen


def _away_from(edges: Sequence[int], boundaries: dict[int, float], moments: Moments) -> dict[int, float]:
    """The edges of breaks and logos are boundaries in any case, and stand for those found close by."""
    fixed = np.array([0, *moments.times[edges], moments.duration])
    close = np.column_stack([fixed - _BLUR, fixed + _BLUR])
    is_taken = within(moments.times, close)
    return {at: chance for at, chance in boundaries.items() if not is_taken[at]}


def _pieces(moments: Moments, boundaries: dict[int, float], interlude: Column) -> list[Piece]:
    times, seconds, pieces = np.append(moments.times, moments.duration), moments.seconds, []
    for first, stop in pairwise([0, *sorted(boundaries), len(seconds)]):
        is_news = float(np.average(interlude[first:stop], weights=seconds[first:stop])) < 0.5
        is_news = is_news and times[stop] - times[first] >= min(_BLUR, moments.duration / 2)
        is_news = is_news and not (first and stop == len(seconds) and _is_end_card(moments, times[first]))
        kind = StoryKind.NEWS if is_news else StoryKind.MISCELLANEOUS
        confidence = (boundaries.get(first, 1) + boundaries.get(stop, 1)) / 2
        pieces.append(Piece(float(times[first]), float(times[stop]), kind, confidence))
    return pieces


def _is_end_card(moments: Moments, start: float) -> bool:
    """A last picture or two after the words have ended, with no headline and nobody in it."""
    evidence, ends = moments.sights.evidence, moments.reading.talk.ends
    if moments.duration - start > _LONGEST_END_CARD:
        return False
    last = evidence["categories"][evidence["shots"][:, 1] > start + 1]
    is_wordless = (
        len(ends) and ends[-1] - moments.lag < start + 1 and not (evidence["headlines"][:, 1] > start + 2).any()
    )
    return bool(is_wordless) and len(last) <= 2 and set(last.tolist()) <= {ShotCategory.OTHER, ShotCategory.TEXT}


def _tidied(pieces: Sequence[Piece], evidence: Arrays) -> list[Piece]:
    """All that lies between two news stories is one story. A single report keeps its own titles and end card."""
    joined: list[Piece] = []
    for kind, group in groupby(pieces, key=lambda piece: piece.kind):
        run = list(group)
        whole = Piece(run[0].start, run[-1].end, kind, (run[0].confidence + run[-1].confidence) / 2)
        joined += run if kind is StoryKind.NEWS else [whole]
    news = [piece for piece in joined if piece.kind is StoryKind.NEWS]
    duration = joined[-1].end
    if len(news) == 1 and not len(evidence["asides"]) and duration - (news[0].end - news[0].start) < 45:
        joined = [Piece(0, duration, StoryKind.NEWS, 1)]
    return joined if news else []
