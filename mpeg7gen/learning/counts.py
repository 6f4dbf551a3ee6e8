"""What precision, recall and F1 are worked out from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from mpeg7gen.analysis.coverage import Coverage
from mpeg7gen.model.time import Span


@dataclass(frozen=True, slots=True)
class Counts:
    """Of things or of seconds. Those of several files add up."""

    true: float = 0
    found: float = 0
    matched: float = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.true + other.true, self.found + other.found, self.matched + other.matched)

    @property
    def precision(self) -> float | None:
        return share(self.matched, self.found)

    @property
    def recall(self) -> float | None:
        return share(self.matched, self.true)

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.true + self.found) if self.true + self.found else 1.0


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def total(counts: Iterable[Counts]) -> Counts:
    return sum(counts, Counts())


def shared_seconds(found: Sequence[Span], true: Sequence[Span]) -> Counts:
    """Spans may come in any order, and overlap."""
    edges = sorted({Fraction(0), *(edge for span in (*found, *true) for edge in (span.start, span.end))})
    starts, ends = [[float(piece[side]) for piece in pairwise(edges)] for side in (0, 1)]
    ours, theirs = (Coverage(spans).seconds(starts, ends) for spans in (found, true))
    return Counts(float(theirs.sum()), float(ours.sum()), float(ours.clip(max=theirs).sum()))
