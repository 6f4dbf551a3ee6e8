"""From evidence and a fitted model to breaks and their spots."""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from mpeg7gen.analysis.commercials.decoding import LONGEST_ALONE, Trellis, best_spots, decode
from mpeg7gen.analysis.commercials.durations import LONGEST_SPOT
from mpeg7gen.analysis.commercials.odds import RELATIVE_SIGNS, closing_odds, join_odds, second_odds, word_signs
from mpeg7gen.analysis.coverage import Column, Coverage
from mpeg7gen.model.broadcast import Break, Spot
from mpeg7gen.model.time import Span, snap
from mpeg7gen.weights.fitted import Arrays

_MARKED_SECOND, _MARKED_JOIN = 2.0, 8.0  # log-odds that no other sign can outweigh
_SECONDS_A_FULL_VOTE = 4  # where no join can help: without pictures, and in a file as short as one spot
_SUREST, _MARKED_CONFIDENCE = 0.97, 0.99
_LEAST_SPOT_CONFIDENCE = 0.3
_CLOSES = 1  # log-odds of a closing card, or of a last picture that is held
_EVEN_ODDS = 3  # of a break that is as likely as not


def find_breaks(model: Arrays, evidence: Arrays, tick: Fraction) -> tuple[Break, ...]:
    marked = Coverage(Span(Fraction(start), Fraction(end)) for start, end in evidence["marked"].tolist())
    trellis = trellis_of(model, evidence, marked)
    runs: list[list[int]] = []
    for edges in decode(trellis):
        if runs and trellis.times[edges[0]] - trellis.times[runs[-1][-1]] < 1:
            runs[-1] += edges[1:]
        else:
            runs.append(edges)
    # Joins alone make no break: films too have passages between two fades to black.
    likely = [edges for edges in runs if trellis.gains[edges[-1]] > trellis.gains[edges[0]]]
    if likely and trellis.knows_spots and not len(evidence["marked"]):
        reel = trellis_of(model, {name: each for name, each in evidence.items() if name not in RELATIVE_SIGNS}, marked)
        if _leave_no_programme(likely, trellis, reel, closing_odds(model, evidence)):
            trellis, likely = reel, [best_spots(reel, 0, len(reel.times) - 1)]
    return tuple(_break(trellis, edges, marked, tick) for edges in likely)


def _leave_no_programme(breaks: list[list[int]], trellis: Trellis, reel: Trellis, closings: Column) -> bool:
    """Whether what lies beside the breaks is only more spots, or the rest of one trailer."""
    edges = np.array([0, *(join for each in breaks for join in (each[0], each[-1])), len(reel.times) - 1])
    seconds, gains = (np.diff(each[edges])[::2] for each in (reel.times, reel.gains))
    if not 0 < seconds.max() <= LONGEST_SPOT:
        return False
    are_spots = ((gains > 0) & (closings[edges[1::2]] > _CLOSES))[seconds > 0].all()
    is_doubtful = all(_odds(trellis, each) < _EVEN_ODDS for each in breaks)
    return bool(are_spots or (is_doubtful and 2 * seconds.sum() < reel.times[-1]))


def trellis_of(model: Arrays, evidence: Arrays, marked: Coverage) -> Trellis:
    evidence = evidence | word_signs(model["word_probe"], evidence)
    spans, odds = evidence["joins"], second_odds(model, evidence)
    # Titles and highlights look as a break does for as long as they last, so the joins must have a say in its edges.
    # Only the words of an advert raise that ceiling.
    most = model["most_odds"] + np.nan_to_num(evidence["words"]).clip(0, 2)
    held_back = evidence["pictured"] & (spans[-1, 1] > LONGEST_ALONE)
    odds = np.where(held_back, np.minimum(odds, most) / model["seconds_a_vote"], odds / _SECONDS_A_FULL_VOTE)
    times, seconds = spans.mean(axis=1), np.arange(len(odds) + 1)
    odds = np.maximum(odds, 0, where=marked.seconds(seconds[:-1], seconds[1:]) > 0.5, out=odds)
    gains = np.interp(times, seconds, np.append(0, odds.cumsum())) + _MARKED_SECOND * marked.seconds(0, times)
    joins = join_odds(model, evidence)
    for mark in evidence["marked"].ravel():
        joins[np.maximum(spans[:, 0] - mark, mark - spans[:, 1]).argmin()] = _MARKED_JOIN
    joins[[0, -1]] = 0, closing_odds(model, evidence)[-1]
    mixture, break_odds = model["programme_mixture"].astype(float), float(model["break_odds"])
    return Trellis(spans, evidence["joins_seen"], gains, joins, mixture, break_odds, bool(model["join_weights"].any()))


def _break(trellis: Trellis, edges: list[int], marked: Coverage, tick: Fraction) -> Break:
    def span(start: float, end: float) -> Span:
        return Span(snap(float(start), tick), snap(float(end), tick))

    spans, first, last = trellis.spans, edges[0], edges[-1]
    chance = _chance((_odds(trellis, edges) - _EVEN_ODDS) / 5)
    is_marked = marked.shares(spans[first, 0], spans[last, 1]) > 0.9
    confidence = _MARKED_CONFIDENCE if is_marked else min(max(chance, 0.5), _SUREST)
    spots = []
    for (one, other), length in zip(pairwise(edges), _lengths(trellis, edges), strict=True):
        inner = [trellis.joins[join] for join in (one, other) if join not in (first, last)]
        sure = confidence * _chance((min(inner, default=3.0) + length + 3) / 1.5)
        if trellis.seen[one] and trellis.seen[other] and sure >= _LEAST_SPOT_CONFIDENCE:
            spots.append(Spot(span(spans[one, 1], spans[other, 0]), round(sure, 2)))
    return Break(span(spans[first, 0], spans[last, 1]), round(confidence, 2), tuple(spots))


def _odds(trellis: Trellis, edges: list[int]) -> float:
    gain = trellis.gains[edges[-1]] - trellis.gains[edges[0]]
    return float(gain + trellis.joins[edges].sum() + sum(_lengths(trellis, edges)))


def _lengths(trellis: Trellis, edges: list[int]) -> list[float]:
    return [float(trellis.spot_lengths(np.array([one]), other)[0]) for one, other in pairwise(edges)]


def _chance(odds: float) -> float:
    return float(1 + np.tanh(odds / 2)) / 2
