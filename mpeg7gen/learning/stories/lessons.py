"""A labelled file as the fitting sees it: the state of the bulletin at any time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.coverage import edges_of
from mpeg7gen.analysis.stories.programme import Column, Flags, Numbers
from mpeg7gen.analysis.stories.sights import nearest, within
from mpeg7gen.analysis.stories.words import State, Talk
from mpeg7gen.learning.broadcast_scores import STORY_TOLERANCE
from mpeg7gen.learning.trainers import Example
from mpeg7gen.model.broadcast import StoryKind

_ALL_OF_IT = 0.95  # of a file's time


@dataclass(frozen=True)
class Lesson:
    example: Example

    @cached_property
    def talk(self) -> Talk:
        return Talk.of(self.example.evidence)

    @cached_property
    def news(self) -> NDArray[np.float64]:
        return self._spans("story", but=StoryKind.MISCELLANEOUS)

    @cached_property
    def is_complete(self) -> bool:
        """Where story rows leave gaps, the marked boundaries are believed but others may be missing."""
        return bool(np.diff(self._spans("story")).sum() >= _ALL_OF_IT * self.duration)

    @property
    def is_bulletin(self) -> bool:
        return self.is_complete and len(self.news) > 0

    @property
    def duration(self) -> float:
        return float(self.example.evidence["duration"])

    @cached_property
    def boundaries(self) -> Column:
        edges = np.unique(self.news)
        edges = edges[(edges > 1) & (edges < self.duration - float(STORY_TOLERANCE))]
        return edges[np.diff(edges, prepend=0) > 1]

    @cached_property
    def in_news(self) -> Flags:
        """For each sentence, as are the next two."""
        return within((self.talk.starts + self.talk.ends) / 2, self.news) & ~self.in_break

    @cached_property
    def in_break(self) -> Flags:
        return within((self.talk.starts + self.talk.ends) / 2, self._spans("commercial"))

    @cached_property
    def states(self) -> Numbers:
        starts = self.talk.starts
        if not len(starts):
            return np.zeros(0, np.intp)
        # A boundary in a silence belongs to the sentence after it.
        following = np.minimum(np.searchsorted(starts, self.boundaries), len(starts) - 1)
        in_silence = self.boundaries >= np.append(0, self.talk.ends)[following]
        opens = np.zeros(len(starts), bool)
        opens[np.where(in_silence, following, nearest(self.boundaries, starts)[0])] = True
        opens[0] = False
        story = opens.cumsum()
        is_news = (np.bincount(story, self.in_news) >= np.bincount(story) / 2)[story]
        was_news = np.append(True, is_news[:-1])
        cases = [opens & is_news & was_news, opens & is_news, is_news, opens & was_news]
        states = [State.NEXT_STORY, State.BACK_TO_NEWS, State.NEWS, State.INTERLUDE_OPENS]
        return np.select(cases, states, State.INTERLUDE).astype(np.intp)

    def marks(self, times: Column, preference: Column) -> tuple[Flags, Flags]:
        """The moment that stands for each boundary, and all that are right: `preference` is in seconds."""
        is_near = nearest(times, self.boundaries)[1] <= float(STORY_TOLERANCE)
        chosen = np.zeros(len(times), bool)
        for boundary in self.boundaries:
            first, stop = np.searchsorted(times, boundary + np.array([-1, 1]) * float(STORY_TOLERANCE))
            if stop > first:
                chosen[first + (np.abs(times[first:stop] - boundary) - preference[first:stop]).argmin()] = True
        return chosen, is_near

    def _spans(self, kind: str, but: str | None = None) -> NDArray[np.float64]:
        labels = self.example.labels
        return np.column_stack(edges_of(each.span for each in labels if each.kind == kind and each.text != but))
