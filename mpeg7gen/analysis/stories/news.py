"""Which stretches of a recording are news at all. A tape may hold a bulletin between a film and a match."""

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.stories.categories import ANCHORS
from mpeg7gen.analysis.stories.programme import Column
from mpeg7gen.analysis.stories.sights import within
from mpeg7gen.analysis.stories.words import ROLES, Reading, State
from mpeg7gen.weights.fitted import Arrays

# The evidence for news in each second: log-odds from the words, and what these add to them.
NEWS_MARK, HEADLINE, ANCHOR, NEXT_STORY, DOUBT = 2.0, 1.0, 0.7, 0.5, -0.4
_MARK_REACH, _ANCHOR_REACH = 30, 90  # seconds
_LIMITS = (-2.5, 2.5)  # of a sentence's log-odds
_ENOUGH = 28  # for a whole file
_CHANGE_OF_PROGRAMME = 150  # so a news flash in a film is no bulletin, and a light item in a bulletin does not end it
_STEP = 10  # seconds


def news_stretches(evidence: Arrays, reading: Reading) -> list[tuple[float, float, float]]:
    """The start, the end and the confidence of each."""
    signs, duration = news_signs(evidence, reading), float(evidence["duration"])
    steps = np.add.reduceat(signs, np.arange(0, len(signs), _STEP))
    return [
        (first * _STEP, min(stop * _STEP, duration), float(1 - 0.45 * np.exp(-total / 60)))
        for first, stop in runs(_best_path(steps))
        if (total := steps[first:stop].sum()) >= _ENOUGH
    ]


def news_signs(evidence: Arrays, reading: Reading) -> Column:
    """For each second."""
    seconds = np.arange(max(1, round(float(evidence["duration"])))) + 0.5
    anchors = evidence["shots"][np.isin(evidence["categories"], ANCHORS), :2]
    headline, near_anchor = within(seconds, evidence["headlines"]), within(seconds, _widened(anchors, _ANCHOR_REACH))
    signs: Column = np.full(len(seconds), DOUBT) + NEWS_MARK * within(
        seconds, _widened(evidence["news_marks"], _MARK_REACH)
    )
    signs += HEADLINE * headline * (1 + within(seconds, anchors)) + ANCHOR * near_anchor
    if len((talk := reading.talk).texts):
        odds = np.clip(reading.news_odds, *_LIMITS)
        # Adverts interrupt every kind of programme.
        odds[(reading.roles[:, ROLES.index("advert")] > 0) & (odds < 0)] *= 0.3
        # Subject after subject, each with a proper opening, is what sets a bulletin apart from other serious talk.
        openings = talk.starts[1:][reading.states[1:, State.NEXT_STORY] >= 0.5]
        signs += NEXT_STORY * within(seconds, _widened(np.column_stack([openings, openings]), _MARK_REACH))
        # Many programmes have a presenter, which counts for less once we know what is said.
        signs -= ANCHOR / 2 * near_anchor
        said = odds[np.maximum(0, np.searchsorted(talk.starts, seconds, "right") - 1)]
        signs += within(seconds, np.column_stack([talk.starts, talk.ends])) * said
    signs[within(seconds, evidence["asides"])] = 0
    return signs


def _widened(spans: NDArray[np.float64], by: float) -> NDArray[np.float64]:
    return np.asarray(spans + np.array([-by, by]))


def _best_path(steps: Column) -> NDArray[np.bool_]:
    """Viterbi's, with two states: it is enough to follow by how much news leads."""
    leads = np.zeros(len(steps))
    lead = 0.0
    for at, step in enumerate(steps.tolist()):
        leads[at] = lead = step + max(-_CHANGE_OF_PROGRAMME, min(lead, _CHANGE_OF_PROGRAMME))
    is_news = leads > 0
    for at in range(len(steps) - 2, -1, -1):
        if abs(leads[at]) <= _CHANGE_OF_PROGRAMME:
            is_news[at] = is_news[at + 1]
    return is_news
