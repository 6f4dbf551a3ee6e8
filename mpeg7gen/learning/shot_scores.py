"""Scores found shots against true ones, by the transitions between them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from fractions import Fraction
from itertools import pairwise

from mpeg7gen.model.time import Span

TOLERANCE = Fraction(9, 100)  # seconds


@dataclass(frozen=True, slots=True)
class ShotScore:
    """Counts, so that the scores of several files add up."""

    true: int = 0
    found: int = 0
    matched: int = 0
    gradual: int = 0
    gradual_matched: int = 0
    cuts_matched: int = 0
    cuts_exact: int = 0

    def __add__(self, other: "ShotScore") -> "ShotScore":
        return ShotScore(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.true + self.found) if self.true + self.found else 1.0


def score_shots(found: Sequence[Span], true: Sequence[Span], *, frame: Fraction) -> ShotScore:
    """Both are shots in time order. `frame` is a frame's length, which decides whether a cut is exact."""
    found_transitions, true_transitions = transitions_between(found), transitions_between(true)
    pairs = match_transitions(found_transitions, true_transitions)
    cut_pairs = [(ours, theirs) for ours, theirs in pairs if theirs.duration < frame / 2]
    return ShotScore(
        true=len(true_transitions),
        found=len(found_transitions),
        matched=len(pairs),
        gradual=sum(transition.duration >= frame / 2 for transition in true_transitions),
        gradual_matched=len(pairs) - len(cut_pairs),
        cuts_matched=len(cut_pairs),
        cuts_exact=sum(max(abs(a.start - b.start), abs(a.end - b.end)) < frame / 2 for a, b in cut_pairs),
    )


def transitions_between(shots: Sequence[Span]) -> list[Span]:
    return [Span(before.end, after.start) for before, after in pairwise(shots)]


def match_transitions(
    found: Sequence[Span], true: Sequence[Span], tolerance: Fraction = TOLERANCE
) -> list[tuple[Span, Span]]:
    """One to one. Both lists are in time order, so taking the earliest partner gives the most pairs."""
    pairs = []
    position = 0
    for transition in true:
        while position < len(found) and found[position].end < transition.start - tolerance:
            position += 1
        if position < len(found) and found[position].start <= transition.end + tolerance:
            pairs.append((found[position], transition))
            position += 1
    return pairs
