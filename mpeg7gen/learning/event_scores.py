"""Scores the found events of one class against the true ones."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from mpeg7gen.analysis.coverage import Coverage, edges_of
from mpeg7gen.model.time import Span

FOUND_SHARE, RIGHT_SHARE = 0.5, 0.3
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class EventScore:
    """Counts, so that the scores of several files add up."""

    true: int = 0
    recalled: int = 0
    found: int = 0
    right: int = 0

    def __add__(self, other: "EventScore") -> "EventScore":
        return EventScore(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def recall(self) -> float:
        return self.recalled / self.true if self.true else 1.0

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 1.0


def score_events(found: Sequence[Span], true: Sequence[Span], *, arguable: Sequence[Span] = ()) -> EventScore:
    """A true event is recalled when found ones cover half of it. A found one is right when true ones cover 30% of it.

    An `arguable` event need not be found, but makes a found one right.
    """
    recalled, right = _covered(true, found, FOUND_SHARE), _covered(found, [*true, *arguable], RIGHT_SHARE)
    return EventScore(len(true), recalled, len(found), right)


def _covered(spans: Sequence[Span], by: Sequence[Span], share: float) -> int:
    return int((Coverage(by).shares(*edges_of(spans)) >= share - _ROUNDING).sum())
