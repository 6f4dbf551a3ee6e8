"""Scores the found cues of one class against the true ones."""

from collections.abc import Sequence
from fractions import Fraction

from mpeg7gen.learning.counts import Counts
from mpeg7gen.learning.shot_scores import match_transitions
from mpeg7gen.model.time import Span

EXACT = Fraction(1, 2)  # seconds
_MORE_THAN_TOUCHING = Fraction(-1, 1000)


def score_cues(found: Sequence[Span], true: Sequence[Span]) -> tuple[Counts, int]:
    """Cues match one to one where they overlap. Also counts the matches with both ends within EXACT."""
    pairs = match_transitions(sorted(found), sorted(true), _MORE_THAN_TOUCHING)
    exact = sum(max(abs(ours.start - theirs.start), abs(ours.end - theirs.end)) <= EXACT for ours, theirs in pairs)
    return Counts(len(true), len(found), len(pairs)), exact
