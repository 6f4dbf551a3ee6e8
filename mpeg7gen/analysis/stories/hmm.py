"""The hidden Markov model. Its states tell news from interludes, and the first moment of each from the rest."""

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.moments import Moments
from mpeg7gen.analysis.stories.programme import Column
from mpeg7gen.analysis.stories.sights import TOGETHER, within
from mpeg7gen.analysis.stories.words import INTERLUDES, OPENINGS, State
from mpeg7gen.weights.fitted import Arrays

Table = NDArray[np.float64]  # a row for each moment, and a column for each State

# The network hears the same sentences from several moments, so what it says of the kind is counted only in part.
KIND_WEIGHT = 0.3
_MID_SENTENCE, _LEAST_MID_SENTENCE = 1.0, -4.0  # log-odds for each second from a sentence's start, and their floor
_EARLY = 0.4  # log-odds a second
_UNEXPLAINED_INTERLUDE = -0.3  # log-odds a second, where no words say what is going on
_UNDER_A_HEADLINE = -0.2
_STOCK_OPENING = 2.5  # log-odds
_CERTAIN = 12
# The words were learnt from rolling news, with its long interviews. An edited bulletin has a story every minute or so.
PACE_WITH_PICTURES = 2
_PACE_ROUNDS, _USUAL_PACE_WEIGHT = 1, 4  # the usual pace counts as that many boundaries


def state_chances(moments: Moments, model: Arrays) -> Table:
    """Bulletins differ in pace, so the chance of a boundary is estimated again from each."""
    emissions = _word_odds(moments, model)
    emissions[:, OPENINGS] += (moments.cue_table @ model["cue_weights"])[:, None]
    aside = moments.is_aside
    emissions[aside] = -_CERTAIN
    emissions[np.flatnonzero(aside)[:, None], INTERLUDES] = 0
    transitions = model["transitions"]
    # Where a break or a logo is seen to begin, a story may run right up to it. Words alone do not place it so exactly.
    if moments.has_pictures:
        sudden = np.log(transitions[State.NEWS, State.INTERLUDE_OPENS])
        emissions[1:][~aside[:-1] & aside[1:], State.INTERLUDE_OPENS] -= sudden
    usual = pace = PACE_WITH_PICTURES if moments.has_pictures else 1
    expected = (
        model["state_shares"][State.NEXT_STORY] * moments.seconds[~aside].sum() / float(model["sentence_seconds"])
    )
    for _ in range(_PACE_ROUNDS + 1):
        paced = emissions + np.log(pace) * (np.arange(len(State)) == State.NEXT_STORY)
        chances = forward_backward(np.exp(paced - paced.max(axis=1, keepdims=True)), transitions)
        pace = (chances[:, State.NEXT_STORY].sum() + _USUAL_PACE_WEIGHT) / (expected + _USUAL_PACE_WEIGHT / usual)
    return chances


def forward_backward(likelihoods: Table, transitions: NDArray[np.floating]) -> Table:
    """A recording may start in the middle of anything, but its start is no boundary."""
    forward, backward = likelihoods.copy(), np.ones_like(likelihoods)
    forward[0, OPENINGS], transitions = 0, transitions.astype(float)
    forward[0] /= forward[0].sum()
    for at in range(1, len(forward)):
        forward[at] *= forward[at - 1] @ transitions
        forward[at] /= forward[at].sum()
    for at in range(len(backward) - 2, -1, -1):
        backward[at] = transitions @ (likelihoods[at + 1] * backward[at + 1])
        backward[at] /= backward[at].sum()
    chances = forward * backward
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def interlude_odds(moments: Moments, model: Arrays) -> Column:
    """The log-odds that what follows each moment is no news."""
    is_unexplained = np.isinf(moments.distances) & (moments.has_pictures or not len(moments.reading.talk.texts))
    odds = np.where(is_unexplained, _UNEXPLAINED_INTERLUDE * np.minimum(moments.seconds, 10), 0)
    headlines = moments.sights.evidence["headlines"]
    odds += _UNDER_A_HEADLINE * np.minimum(moments.seconds, 10) * within(moments.times + TOGETHER, headlines)
    if len(moments.reading.talk.texts):
        ratios = np.log(moments.reading.states / model["state_shares"])
        odds += moments.leads * KIND_WEIGHT * (ratios[:, State.INTERLUDE] - ratios[:, State.NEWS])[moments.sentences]
    return odds


def _word_odds(moments: Moments, model: Arrays) -> Table:
    odds = np.zeros((len(moments.times), len(State)))
    kind = interlude_odds(moments, model)
    odds[:, State.INTERLUDE] = np.minimum(kind, 0)
    odds[:, State.NEWS] = np.minimum(-kind, 0)
    heard = np.isfinite(moments.distances)
    odds[~heard, State.INTERLUDE_OPENS] = _LEAST_MID_SENTENCE
    if heard.any():
        states, shares, sentences = moments.reading.states, model["state_shares"], moments.sentences[heard]
        goes_on = [State.NEWS, State.INTERLUDE]
        opens = np.log(states[:, OPENINGS] / shares[OPENINGS])
        opens -= np.log(states[:, goes_on].sum(axis=1, keepdims=True) / shares[goes_on].sum())
        opens += _STOCK_OPENING * moments.reading.talk.stock_openings[:, None]
        opens[0] = 0  # there is nothing to compare the first sentence with
        late = np.maximum(0, moments.distances[heard] - TOGETHER)
        # Several cuts in one silence share what the words say.
        sharers = np.maximum(1, np.bincount(sentences, late == 0))[sentences]
        # In a long one, a story is likelier to begin shortly before its first word.
        early = np.clip(moments.reading.talk.starts[sentences] - moments.lag - moments.times[heard] - 3, 0, 10)
        allowance = (_MID_SENTENCE * late + _EARLY * early + np.log(sharers))[:, None]
        odds[np.flatnonzero(heard)[:, None], OPENINGS] = np.maximum(opens[sentences] - allowance, _LEAST_MID_SENTENCE)
    return odds
