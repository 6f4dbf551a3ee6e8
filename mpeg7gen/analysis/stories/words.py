"""What the transcript says about stories: cue phrases, cohesion, and a small network that weighs them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.cohesion import meaning_cohesion, shifted, word_cohesion
from mpeg7gen.analysis.stories.programme import Column, Numbers, Vectors
from mpeg7gen.analysis.stories.stock_phrases import is_stock_opening
from mpeg7gen.analysis.summary.terms import UNSPACED
from mpeg7gen.features.directions import unit
from mpeg7gen.weights.fitted import Arrays

# The parts that a sentence can play. Each is told by its meaning in any language, and by its phrases in the model's.
ROLES = ("opening", "closing", "advert", "teaser")
PHRASE_SLOTS = 1 << 15

_WORD = regex.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[\w'])+")
_LONG_SILENCE = (4, 30)  # seconds. Shorter gaps tell how the captions were timed, not what was said.


class State(IntEnum):
    """Of the bulletin, from one moment to the next."""

    NEWS = 0
    NEXT_STORY = 1
    BACK_TO_NEWS = 2
    INTERLUDE_OPENS = 3
    INTERLUDE = 4


OPENINGS = [State.NEXT_STORY, State.BACK_TO_NEWS, State.INTERLUDE_OPENS]
INTERLUDES = [State.INTERLUDE_OPENS, State.INTERLUDE]


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("\u2019", "'"))


@dataclass(frozen=True)
class Talk:
    """One row a sentence. It has none where the words were too few to weigh."""

    texts: Sequence[str]
    starts: Column
    ends: Column
    meanings: Vectors
    language: str  # the main one, without its region; empty if not known

    @classmethod
    def of(cls, evidence: Arrays) -> "Talk":
        starts, ends = evidence["sentence_times"].astype(float).T
        meanings = evidence["meanings"].astype(np.float32)
        return cls(evidence["sentences"].tolist(), starts, ends, meanings, str(evidence["language"]))

    @cached_property
    def sizes(self) -> Column:
        return np.array([len(text.encode()) for text in self.texts], float)

    @cached_property
    def stock_openings(self) -> Column:
        return np.array([is_stock_opening(text) for text in self.texts], float)

    @cached_property
    def chains(self) -> dict[str, Column]:
        return word_cohesion(self.texts, self.starts, self.language)

    @cached_property
    def phrases(self) -> tuple[Numbers, Numbers, Column]:
        """A sparse table of words, pairs of words, and first and last words: its rows, columns and values."""
        slots = []
        for words in map(words_in, self.texts):
            edges = ["^" + " ".join(words[:1]), "^" + " ".join(words[:2]), " ".join(words[-1:]) + "$"]
            phrases = (*edges, *words, *map(" ".join, pairwise(words)))
            slots.append(sorted({zlib.crc32(phrase.encode()) % PHRASE_SLOTS for phrase in phrases}))
        counts = np.array([len(each) for each in slots], np.intp)
        rows = np.repeat(np.arange(len(slots)), counts)
        return (
            rows,
            np.array([slot for each in slots for slot in each], np.intp),
            np.power(counts[rows] + 10, -0.5, dtype=float),
        )


@dataclass(frozen=True)
class Reading:
    """The talk as one model reads it."""

    talk: Talk
    model: Arrays
    use_phrases: bool = True

    @cached_property
    def meanings(self) -> Vectors:
        return unit(self.talk.meanings - self.model["usual_meaning"])

    @cached_property
    def cohesion(self) -> dict[str, Column]:
        return meaning_cohesion(self.meanings, self.talk.sizes) | self.talk.chains

    @property
    def knows_phrases(self) -> bool:
        return self.use_phrases and self.talk.language == str(self.model["phrase_language"])

    @cached_property
    def roles(self) -> NDArray[np.float64]:
        """Log-odds, with a column for each of ROLES."""
        by_meaning = self.meanings @ self.model["role_weights"][:-1] + self.model["role_weights"][-1]
        if not self.knows_phrases:
            return np.asarray(by_meaning, float)
        (rows, slots, values), weights = self.talk.phrases, self.model["phrase_weights"]
        by_phrase = np.tile(weights[-1].astype(float), (len(by_meaning), 1))
        np.add.at(by_phrase, rows, weights[slots] * values[:, None])
        return np.asarray((by_meaning + by_phrase) / 2)

    @property
    def news_odds(self) -> Column:
        """The log-odds that each sentence is from the news, and not from another kind of programme."""
        return np.asarray(self.meanings @ self.model["news_weights"][:-1] + self.model["news_weights"][-1], float)

    @property
    def inputs(self) -> Vectors:
        talk, roles = self.talk, self.roles
        silence = np.log(np.clip(talk.starts - shifted(talk.ends, -1), *_LONG_SILENCE) / _LONG_SILENCE[0])
        asks = np.array([text.endswith(("?", "\uff1f", "\u061f")) for text in talk.texts], float)
        near = [shifted(values, by) for values in (roles, np.log(talk.sizes), asks, silence) for by in (-2, -1, 0, 1)]
        around = [
            np.mean([shifted(roles[:, 2:], by) for by in steps], axis=0)
            for reach in (3, 8)
            for steps in (range(reach), range(-reach, 0))
        ]
        return np.column_stack([*self.cohesion.values(), *near, *around]).astype(np.float32)

    @cached_property
    def states(self) -> NDArray[np.float64]:
        """For each sentence, the chance of each State."""
        model, network = self.model, int(self.knows_phrases)
        hidden = np.maximum(0, self.inputs @ model["hidden_weights"][network] + model["hidden_biases"][network])
        scores = hidden @ model["state_weights"][network] + model["state_biases"][network]
        chances = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=float) + 1e-6
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))
