"""A label: one row of the table that people correct, score against and train on."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from mpeg7gen.model.time import Span

# Each kind of row, in the order of an export, and the analysis whose results it holds.
ANALYSIS_OF_KIND = {
    "shot": "shots", "scene": "scenes", "event": "events", "commercial": "commercials", "story": "stories",
    "topic": "stories", "genre": "genres", "audio": "audio", "cue": "cues", "highlight": "summary",
}  # fmt: skip

_NEAR_THE_ENDS = Fraction(1, 2)


@dataclass(frozen=True, slots=True)
class Label:
    kind: str
    span: Span
    text: str = ""
    confidence: float = 1.0  # ranks what was found; the table does not hold it
    headline: str | None = None  # of a news story, where a person typed one in place of "news"


def is_whole(span: Span, duration: Fraction) -> bool:
    """A genre row that is whole gives the programme's genre, and any other a story's."""
    return span.start <= _NEAR_THE_ENDS and span.end >= duration - _NEAR_THE_ENDS


def overlap(one: Span, other: Span) -> Fraction:
    return max(Fraction(0), min(one.end, other.end) - max(one.start, other.start))


def without(whole: Span, holes: Iterable[Span]) -> list[Span]:
    """What is left, in order. The holes may overlap one another."""
    spans, start = [], whole.start
    for hole in (*sorted(holes), Span(whole.end, whole.end)):
        if start < (end := min(hole.start, whole.end)):
            spans.append(Span(start, end))
        start = max(start, hole.end)
    return spans


def mostly_same(one: Span, other: Span) -> bool:
    """Whether they share more than half of the time that either covers."""
    return 3 * overlap(one, other) > one.duration + other.duration
