"""Viterbi with explicit durations: the likeliest way to divide a recording into programme, breaks and their spots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.commercials.durations import (
    ERLANGS,
    LONGEST_BREAK,
    LONGEST_SPOT,
    ONLY_THE_LAST,
    SHORTEST_BREAK,
    erlang_densities,
    erlang_survivals,
    spot_density,
)
from mpeg7gen.analysis.coverage import Column, Flags

LONGEST_ALONE = 65  # seconds

_CELL = 2.0  # seconds between joins, which turn a density into a chance
_SHORTEST_SPOT, _SHORTEST_PROGRAMME = 3.0, 8.0
_STARTS_IN_A_BREAK = -2.0
# In place of the log-chance of a spot's length, where that cannot be measured.
_BEGUN_BEFORE, _UNFINISHED, _UNSEEN_SPOT = -2.0, -0.5, -1.5
_ALONE = -3.0, -1.0  # the least and most for the length of a file that is one spot
_BEYOND_THE_LONGEST = -8.0  # for a break to run straight on into another, as on a reel of spots
_LENGTH_STEP = 0.02
_LENGTHS = np.arange(0, LONGEST_SPOT + 0.1, _LENGTH_STEP)
_LENGTH_ODDS = np.where(_LENGTHS < _SHORTEST_SPOT, -np.inf, np.log(_CELL * spot_density(_LENGTHS)))


@dataclass(frozen=True)
class Trellis:
    """One row a join."""

    spans: NDArray[np.float64]
    seen: Flags
    gains: Column  # the log-odds of a break, summed from the start
    joins: Column  # the log-odds that a spot starts or ends here
    mixture: Column  # the shares of the Erlang parts
    break_odds: float  # the uniform duration's constant, with the price of a false break
    knows_spots: bool = True

    @cached_property
    def times(self) -> Column:
        return np.asarray(self.spans.mean(axis=1))

    def spot_lengths(self, firsts: NDArray[np.intp], last: int) -> Column:
        """The log-chance of each spot's length."""
        seconds = self.spans[last, 0] - self.spans[firsts, 1]
        if not self.knows_spots:
            return np.zeros(len(firsts))
        odds = _LENGTH_ODDS.take(np.rint(seconds / _LENGTH_STEP).astype(int), mode="clip")
        odds = np.where(self.seen[firsts] & self.seen[last], odds, _UNSEEN_SPOT)
        is_last = last == len(self.spans) - 1
        if is_last and self.times[-1] <= LONGEST_ALONE:
            # So short a file may well be one spot, cut to its length. It pays nothing for being a break.
            odds = np.where(firsts == 0, odds.clip(*_ALONE) - _STARTS_IN_A_BREAK - self.break_odds, odds)
        cut_off = (firsts == 0) != is_last
        at_least = np.where(firsts == 0, _BEGUN_BEFORE, _UNFINISHED) - np.maximum(seconds - 20, 0) / 12
        return np.where(cut_off, np.maximum(odds, at_least), odds)


def decode(trellis: Trellis) -> list[list[int]]:
    """For each break, the joins at the edges of its spots."""
    times, count = trellis.times, len(trellis.times)
    grid = np.arange(ONLY_THE_LAST + 1.0)
    density = np.log(_CELL * erlang_densities(grid) @ trellis.mixture)
    density[: int(_SHORTEST_PROGRAMME)] = -np.inf
    density[0] = _BEYOND_THE_LONGEST
    survival, decay = np.log(erlang_survivals(grid) @ trellis.mixture), 1 / ERLANGS[-1][1]
    opening = np.log(_CELL * erlang_survivals(grid) @ (trellis.mixture / [mean for _, mean, _ in ERLANGS]))

    def programme(table: Column, seconds: Column) -> Column:
        return np.asarray(table.take(seconds.astype(int), mode="clip") - decay * np.maximum(seconds - ONLY_THE_LAST, 0))

    # The best score with a break that starts or ends at each join, and where the stretch before that began.
    started, ended = np.full((2, count), -np.inf)
    programme_from, break_from = np.full((2, count), -1)
    started[0] = _STARTS_IN_A_BREAK
    from_the_start = programme(opening, times)
    recent, distant = 0, 0  # past ONLY_THE_LAST one earlier break beats the others for good
    chains = _Chains(trellis)
    for join in range(1, count):
        first, inside = chains.extend(join)
        scores = started[first:join] + inside + trellis.break_odds
        scores[times[join] - times[first:join] < SHORTEST_BREAK] = -np.inf
        if len(scores):
            break_from[join], ended[join] = first + scores.argmax(), scores.max()
        while times[join] - times[recent] > ONLY_THE_LAST:
            if ended[recent] + decay * times[recent] > ended[distant] + decay * times[distant]:
                distant = recent
            recent += 1
        earlier = np.append(distant, np.arange(recent, join + 1))
        scores = ended[earlier] + programme(density, times[join] - times[earlier])
        if scores.max() > from_the_start[join]:
            programme_from[join] = earlier[scores.argmax()]
        started[join] = max(scores.max(), from_the_start[join]) + trellis.joins[join]

    finals = ended + programme(survival, times[-1] - times)
    join = int(finals.argmax()) if finals.max() > programme(survival, times[-1:])[0] else -1
    breaks = []
    while join > 0:
        breaks.append(best_spots(trellis, int(break_from[join]), join))
        join = int(programme_from[break_from[join]])
    return breaks[::-1]


class _Chains:
    """For each recent join, the best run of spots that ends there from each join where its break could start."""

    def __init__(self, trellis: Trellis) -> None:
        self._trellis, times = trellis, trellis.times
        self._break_firsts, self._spot_firsts = (
            times.searchsorted(times - most) for most in (LONGEST_BREAK, LONGEST_SPOT)
        )
        # A stretch with no join in it, such as captions that stop, may be longer than any spot.
        self._spot_firsts = np.minimum(self._spot_firsts, np.maximum(np.arange(len(times)) - 1, 0))
        rows, columns = (
            int((np.arange(len(times)) - each).max()) + 1 for each in (self._spot_firsts, self._break_firsts)
        )
        self._rings = np.full((rows, columns), -np.inf)  # by the last join and the first, each modulo the size
        self._rings[0, 0] = 0

    def extend(self, join: int) -> tuple[int, Column]:
        rows, columns = self._rings.shape
        firsts = np.arange(self._spot_firsts[join], join)
        self._rings[:, join % columns] = -np.inf
        best = (self._rings[firsts % rows] + _spot_scores(self._trellis, firsts, join)[:, None]).max(axis=0)
        best[join % columns] = 0
        self._rings[join % rows] = best
        first = int(self._break_firsts[join])
        return first, best[np.arange(first, join) % columns]


def _spot_scores(trellis: Trellis, firsts: NDArray[np.intp], last: int) -> Column:
    return np.asarray(
        trellis.gains[last] - trellis.gains[firsts] + trellis.spot_lengths(firsts, last) + trellis.joins[last]
    )


def best_spots(trellis: Trellis, first: int, last: int) -> list[int]:
    """The joins at their edges, for a break between these two."""
    best, previous = np.zeros(last - first + 1), {}
    for join in range(first + 1, last + 1):
        earliest = min(int(trellis.times.searchsorted(trellis.times[join] - LONGEST_SPOT)), join - 1)
        firsts = np.arange(max(first, earliest), join)
        scores = best[firsts - first] + _spot_scores(trellis, firsts, join)
        best[join - first], previous[join] = scores.max(), int(firsts[scores.argmax()])
    edges = [last]
    while edges[-1] != first:
        edges.append(previous[edges[-1]])
    return edges[::-1]
