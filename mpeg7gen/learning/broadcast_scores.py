"""Scores commercial breaks, the boundaries between stories, and the stories' topics."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mpeg7gen.learning.counts import Counts
from mpeg7gen.learning.shot_scores import match_transitions
from mpeg7gen.model.broadcast import StoryKind
from mpeg7gen.model.labels import Label, overlap
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import plain

STORY_TOLERANCE = Fraction(5)  # seconds
_ONE_MOMENT = 1  # second: edges as close as this are one, and one as close to the programme's end is none


def window_errors(found: Sequence[Span], true: Sequence[Span], duration: Fraction) -> tuple[int, int]:
    """For WindowDiff (Pevzner and Hearst, 2002): the windows in which the numbers of edges differ, and all windows.

    A window starts at each second, and is half as long as the true pieces, breaks and programme alike, are on average.
    """
    ours, theirs = (np.array(_inner_edges(spans, duration), float) for spans in (found, true))
    width = max(1, round(duration / (len(theirs) + 1) / 2))
    starts = np.arange(max(1, round(duration) - width))
    inside = [
        edges.searchsorted(starts + width, "right") - edges.searchsorted(starts, "right") for edges in (ours, theirs)
    ]
    return int((inside[0] != inside[1]).sum()), len(starts)


def score_stories(found: Sequence[Label], true: Sequence[Label], duration: Fraction) -> Counts:
    """Boundaries, matched one to one. As at TRECVID, all that lies between two news stories is one other story."""
    ours, theirs = (_story_boundaries(stories, duration) for stories in (found, true))
    return Counts(len(theirs), len(ours), len(match_transitions(ours, theirs, STORY_TOLERANCE)))


def score_topics(found: Sequence[Label], true: Sequence[Label]) -> Counts:
    """A labelled story is given the found topic that covers most of it, if that is half or more."""
    given = right = 0
    for topic in true:
        covered: dict[str, Fraction] = {}
        for other in found:
            covered[plain(other.text)] = covered.get(plain(other.text), 0) + overlap(other.span, topic.span)
        if covered and 2 * max(covered.values()) >= topic.span.duration:
            given += 1
            right += max(covered, key=covered.__getitem__) == plain(topic.text)
    return Counts(len(true), given, right)


def _story_boundaries(stories: Sequence[Label], duration: Fraction) -> list[Span]:
    news = [story.span for story in stories if story.text != StoryKind.MISCELLANEOUS]
    return [Span(edge, edge) for edge in _inner_edges(news, duration)]


def _inner_edges(spans: Sequence[Span], duration: Fraction) -> list[Fraction]:
    kept = [Fraction(0)]
    for edge in sorted(edge for span in spans for edge in (span.start, span.end)):
        if kept[-1] + _ONE_MOMENT < edge < duration - _ONE_MOMENT:
            kept.append(edge)
    return kept[1:]
