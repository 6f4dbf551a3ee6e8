"""Fits what the model knows of words: the sentences' roles, the language of news, and the network."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from mpeg7gen.analysis.stories.cohesion import shifted
from mpeg7gen.analysis.stories.programme import Flags
from mpeg7gen.analysis.stories.words import OPENINGS, PHRASE_SLOTS, ROLES, Reading, State, Talk
from mpeg7gen.features.text_embedding import EMBEDDING_SIZE
from mpeg7gen.learning.stories.lessons import Lesson
from mpeg7gen.learning.stories.regression import regress
from mpeg7gen.weights.fitted import Arrays

NETWORKS, HIDDEN_UNITS, EPOCHS, DECAY = 5, 24, 25, 0.3
MEANING_SPREAD, PHRASE_SPREAD, NEWS_SPREAD, _BIAS_SPREAD = 1.0, 2.8, 1.0, 3.0
_FOLDS = 4
_EXCERPT_EVERY, _EXCERPT_SIZES = 16, (4, 6, 9, 14)  # sentences
_FULL_SENTENCE = 100  # bytes
_USUAL_FILE = 600  # sentences. In telling news from the rest, those of shorter files count for more.


def blank_model(lessons: Sequence[Lesson]) -> Arrays:
    return {
        "usual_meaning": np.concatenate([lesson.talk.meanings for lesson in lessons]).mean(axis=0),
        "role_weights": np.zeros((EMBEDDING_SIZE + 1, len(ROLES))),
        "phrase_weights": np.zeros((PHRASE_SLOTS + 1, len(ROLES))),
        "phrase_language": np.array(main_language(lessons)),
        "news_weights": np.zeros(EMBEDDING_SIZE + 1),
    }


def main_language(lessons: Sequence[Lesson]) -> str:
    counts: Counter[str] = Counter()
    for lesson in lessons:
        counts[lesson.talk.language] += len(lesson.talk.texts)
    return counts.most_common(1)[0][0]


def fit_roles(lessons: Sequence[Lesson], start: Arrays) -> Arrays:
    """Cue phrases are learnt for one language: the lessons' main one. For another than `start`'s, from nothing."""
    language = main_language(lessons)
    in_language = [lesson for lesson in lessons if lesson.talk.language == language]
    phrase_start = start["phrase_weights"].copy()
    if language != str(start["phrase_language"]):
        phrase_start[:-1], phrase_start[-1] = 0, start["role_weights"][-1]
    phrases = sparse.vstack([_phrase_table(lesson) for lesson in in_language], "csr")
    return start | {
        "role_weights": _fit_each_role(_meaning_table(lessons, start), lessons, start["role_weights"], MEANING_SPREAD),
        "phrase_weights": _fit_each_role(phrases, in_language, phrase_start, PHRASE_SPREAD),
        "phrase_language": np.array(language),
    }


def fit_news(lessons: Sequence[Lesson], start: Arrays) -> NDArray[np.floating]:
    """Tells the sentences of news stories from those of files with no news. The two count alike."""
    truth = np.concatenate([lesson.in_news for lesson in lessons])
    weights = np.concatenate([_news_weights(lesson) for lesson in lessons])
    news, other = weights[truth].sum(), weights[~truth].sum()
    if not news or not other:
        return start["news_weights"]
    weights *= min(news, other) / np.where(truth, news, other)
    spread = np.append(np.full(EMBEDDING_SIZE, NEWS_SPREAD), _BIAS_SPREAD)
    return regress(_meaning_table(lessons, start), truth, start["news_weights"], spread=spread, weights=weights)


def unseen_readings(lessons: Sequence[Lesson], others: Sequence[Lesson], start: Arrays) -> list[Reading]:
    """Each lesson with roles that were fitted without it, as they will be for a new file. Neighbours go together."""
    readings = []
    for fold in np.array_split(np.arange(len(lessons)), min(_FOLDS, len(lessons))):
        rest = [*others, *(lesson for number, lesson in enumerate(lessons) if number not in fold)]
        model = fit_roles(rest, start) if rest else start
        readings += [Reading(lessons[number].talk, model) for number in fold]
    return readings


def fit_networks(lessons: Sequence[Lesson], readings: Sequence[Reading]) -> Arrays:
    """One for languages whose phrases are not known, and one for that whose are. With the HMM's own numbers."""
    states = np.concatenate([lesson.states for lesson in lessons])
    parts = [
        (part, reading.model, lesson.states[rows])
        for lesson, reading in zip(lessons, readings, strict=True)
        for rows, part in _whole_and_excerpts(reading.talk)
    ]
    # A first sentence has nothing before it, and is never asked about.
    truth = np.concatenate([each[1:] for _, _, each in parts])
    layers = [
        _fit_network(np.vstack([Reading(talk, model, use_phrases).inputs[1:] for talk, model, _ in parts]), truth)
        for use_phrases in (False, True)
    ]
    after_news = np.isin(np.arange(len(State)), [State.NEWS, State.NEXT_STORY, State.BACK_TO_NEWS])
    needs_news = np.isin(np.arange(len(State)), [State.NEWS, State.NEXT_STORY, State.INTERLUDE_OPENS])
    counts = (after_news[:, None] == needs_news).astype(float)
    for lesson in lessons:
        np.add.at(counts, (lesson.states[:-1], lesson.states[1:]), 1)
    names = ("hidden_weights", "hidden_biases", "state_weights", "state_biases")
    return {name: np.array(both) for name, *both in zip(names, *layers, strict=True)} | {
        "transitions": counts / counts.sum(axis=1, keepdims=True),
        "state_shares": np.bincount(states, minlength=len(State)) / len(states),
        "sentence_seconds": np.array(sum(lesson.duration for lesson in lessons) / len(states)),
    }


def _whole_and_excerpts(talk: Talk) -> Iterator[tuple[slice, Talk]]:
    """Excerpts teach how little can be told in a short file, where a sentence has few neighbours."""
    yield slice(None), talk
    for first, size in zip(range(0, len(talk.texts) - _EXCERPT_EVERY, _EXCERPT_EVERY), cycle(_EXCERPT_SIZES)):
        rows = slice(first, first + size)
        yield rows, Talk(talk.texts[rows], talk.starts[rows], talk.ends[rows], talk.meanings[rows], talk.language)


def _fit_network(inputs: NDArray[np.float32], states: NDArray[np.intp]) -> list[NDArray[np.float64]]:
    """Several small networks, side by side as one, which takes the inputs as they come."""
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
        networks = [
            MLPClassifier(
                (HIDDEN_UNITS,), alpha=DECAY, max_iter=EPOCHS, learning_rate_init=0.003, random_state=seed
            ).fit((inputs - mean) / scale, states)
            for seed in range(NETWORKS)
        ]
    hidden = np.hstack([network.coefs_[0] for network in networks]) / scale[:, None]
    return [
        hidden,
        np.concatenate([network.intercepts_[0] for network in networks]) - mean @ hidden,
        np.vstack([network.coefs_[1] for network in networks]) / NETWORKS,
        np.mean([network.intercepts_[1] for network in networks], axis=0),
    ]


def _fit_each_role(
    table: NDArray[np.float64] | sparse.csr_array, lessons: Sequence[Lesson], start: NDArray[np.floating], spread: float
) -> NDArray[np.float64]:
    spreads = np.append(np.full(len(start) - 1, spread), _BIAS_SPREAD)
    targets = np.concatenate([_role_targets(lesson) for lesson in lessons], axis=2)
    return np.column_stack(
        [
            regress(table[is_known], truth[is_known], weights, spread=spreads)
            for (truth, is_known), weights in zip(targets, start.T, strict=True)
        ]
    )


def _role_targets(lesson: Lesson) -> list[tuple[Flags, Flags]]:
    """For each of ROLES: the sentences that have it, and those of which that is known."""
    opens, in_news, in_break = np.isin(lesson.states, OPENINGS), lesson.in_news, lesson.in_break
    marks_breaks = np.full(len(opens), in_break.any())
    return [
        (opens, in_news),
        (shifted(opens, 1), in_news),
        (in_break, in_news | in_break | (marks_breaks & lesson.is_bulletin)),
        (~in_news, ~in_break & lesson.is_bulletin),
    ]


def _news_weights(lesson: Lesson) -> NDArray[np.float64]:
    sizes, has_none = lesson.talk.sizes, lesson.is_complete and not len(lesson.news)
    counts = (lesson.in_news | has_none) * np.minimum(1, sizes / _FULL_SENTENCE)
    return np.asarray(counts * (_USUAL_FILE / max(len(sizes), 10)) ** 0.6)


def _meaning_table(lessons: Sequence[Lesson], model: Arrays) -> NDArray[np.float64]:
    meanings = np.vstack([Reading(lesson.talk, model).meanings for lesson in lessons])
    return np.column_stack([meanings, np.ones(len(meanings))])


def _phrase_table(lesson: Lesson) -> sparse.csr_array:
    (rows, slots, values), count = lesson.talk.phrases, len(lesson.talk.texts)
    return sparse.hstack([sparse.csr_array((values, (rows, slots)), (count, PHRASE_SLOTS)), np.ones((count, 1))], "csr")
