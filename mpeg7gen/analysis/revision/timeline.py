"""Looking results up by their time, without going through all of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from mpeg7gen.model.labels import mostly_same, overlap
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.time import Span


class Timed(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def span(self) -> Span: ...


Result = TypeVar("Result", bound=Timed)


class Timeline(Generic[Result]):
    def __init__(self, results: Iterable[Result]) -> None:
        self._results = sorted(results, key=lambda result: result.span.start)
        self._starts = [result.span.start for result in self._results]
        self._reach = list(accumulate((result.span.end for result in self._results), max))

    def meeting(self, span: Span) -> list[Result]:
        near = self._results[bisect_right(self._reach, span.start) : bisect_left(self._starts, span.end)]
        return [result for result in near if result.span.end > span.start]

    def at(self, time: Fraction) -> Result | None:
        near = self._results[bisect_right(self._reach, time) : bisect_right(self._starts, time)]
        return next((result for result in near if result.span.end > time), None)

    def covering(self, span: Span) -> Result | None:
        """The one that covers most of the span, if that is half or more."""
        best = max(self.meeting(span), key=lambda result: overlap(result.span, span), default=None)
        return best if best and 2 * overlap(best.span, span) >= span.duration else None

    def likest(self, span: Span) -> Result | None:
        """The one that is the same stretch, though its ends may have been moved."""
        alike = (result for result in self.meeting(span) if mostly_same(result.span, span))
        return min(alike, key=lambda result: result.span.duration - 2 * overlap(result.span, span), default=None)


class Edges:
    """Where shots and transitions meet, which is where scenes and events start and end."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        self._times = sorted({time for shot in shots for time in (shot.span.start, shot.span.end)})

    def nearest(self, time: Fraction) -> Fraction:
        after = bisect_left(self._times, time)
        return min(self._times[max(0, after - 1) : after + 1], key=lambda edge: abs(edge - time))

    def moved_to(self, results: Iterable[Result]) -> tuple[Result, ...]:
        """Without those whose two ends fall on one edge."""
        spans = ((each, Span(self.nearest(each.span.start), self.nearest(each.span.end))) for each in results)
        return tuple(replace(each, span=span) for each, span in spans if span.duration)
