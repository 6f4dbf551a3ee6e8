"""Scores found scenes against true ones by coverage and overflow (Vendrig and Worring, 2002), weighted by time."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mpeg7gen.learning.shot_scores import TOLERANCE
from mpeg7gen.model.labels import overlap
from mpeg7gen.model.time import Span


@dataclass(frozen=True, slots=True)
class SceneScore:
    coverage: float  # the share of a true scene that its best found scene covers
    overflow: float  # how far the found scenes that touch it run on, as a share of its two neighbours; at most 1

    @property
    def score(self) -> float:
        """The harmonic mean of coverage and 1 - overflow."""
        total = self.coverage + 1 - self.overflow
        return 2 * self.coverage * (1 - self.overflow) / total if total else 0.0


def score_scenes(found: Sequence[Span], true: Sequence[Span]) -> SceneScore:
    """Both are in time order, and do not overlap. Time that lies in no true scene is not counted.

    Labels are rounded, so a found scene must reach further than TOLERANCE into a true one to overflow from it.
    """
    labelled = sum(scene.duration for scene in true)
    if not labelled:
        return SceneScore(0.0 if found else 1.0, 0.0)
    labelled_parts = {scene: sum(overlap(scene, other) for other in _meeting(true, scene)) for scene in found}
    covered = overflowed = Fraction(0)
    for number, scene in enumerate(true):
        inside = {other: overlap(scene, other) for other in _meeting(found, scene)}
        covered += max(inside.values(), default=0)
        beyond = sum(labelled_parts[other] - part for other, part in inside.items() if part > TOLERANCE)
        if room := sum(true[at].duration for at in (number - 1, number + 1) if 0 <= at < len(true)):
            overflowed += scene.duration * Fraction(min(beyond, room), room)
    return SceneScore(float(covered / labelled), float(overflowed / labelled))


def _meeting(spans: Sequence[Span], other: Span) -> Sequence[Span]:
    first = bisect_right(spans, other.start, key=lambda span: span.end)
    return spans[first : bisect_left(spans, other.end, key=lambda span: span.start)]
