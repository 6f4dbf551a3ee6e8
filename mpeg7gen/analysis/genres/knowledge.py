"""How well evidence fits descriptions of each genre. Pretrained networks do the judging, so no examples are needed."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.directions import unit
from mpeg7gen.weights.fitted import Arrays

Floats = NDArray[np.float32]

UNNAMED = ""  # the term of a genre that competes but is never given. The first genre is this: none at all.

_PICTURE_SHARPNESS, _WORD_SHARPNESS = 100, 15  # from a cosine to log-odds
_HALF_HEARD = 300  # bytes of text that count half as much as any amount can
# Some descriptions suit every frame of video. Taking all of that away would also take what is true of most of it.
_USUAL_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Part of every genres model. An `..._of` holds the number of the genre that each row of its array describes."""

    terms: NDArray[np.str_]
    factual: Floats  # 1 for a genre whose programmes have a subject
    subject: Floats  # 1 for a genre that can be such a subject
    signs: Floats  # (signs, genres) log-odds
    handicaps: Floats  # log-odds against our genres beside an archive's own
    shows: Floats  # descriptions of pictures, in the space of pictures
    shows_in_words: Floats  # the same descriptions, in the space of words
    shows_of: Floats
    says: Floats
    says_of: Floats
    names: NDArray[np.str_]  # each genre's term, its other names, and the line about it
    names_in_words: Floats
    names_of: Floats
    usual_picture: Floats
    usual_words: Floats
    weights: Floats  # of pictures, words and signs

    @classmethod
    def of(cls, model: Arrays) -> Self:
        return cls(**{field.name: model[field.name] for field in fields(cls)})

    def opinions(self, evidence: Arrays) -> Floats:
        """(3, genres): the log-odds from pictures, words and signs, each 0 where there are none."""
        opinions = np.zeros((3, len(self.terms)), np.float32)
        if len(evidence["pictures"]):
            likeness = (evidence["pictures"] - _USUAL_SHARE * self.usual_picture) @ self.shows.T
            opinions[0] = evidence["picture_weights"] @ np.log(
                self._chances(_PICTURE_SHARPNESS * likeness, self.shows_of)
            )
        if len(evidence["words"]):
            # Chances are averaged here, not their logarithms: most sentences of any programme could be in any other.
            words, says = (unit(vectors - self.usual_words) for vectors in (evidence["words"], self.says))
            chances = self._chances(_WORD_SHARPNESS * words @ says.T, self.says_of)
            amount = evidence["word_weights"].sum()
            opinions[1] = np.log(evidence["word_weights"] @ chances / amount) * amount / (amount + _HALF_HEARD)
        opinions[2] = evidence["signs"][: len(self.signs)] @ self.signs
        return opinions

    def chances(self, evidence: Arrays) -> Floats:
        """That each genre is the main one."""
        return softmax(self.weights @ self.opinions(evidence) + self.handicaps)

    def _chances(self, log_odds: Floats, owners: Floats) -> Floats:
        """From (samples, descriptions) to (samples, genres). A genre gains only a little by having many."""
        owns = owners[:, None] == np.arange(len(self.terms))
        odds = softmax(log_odds) @ owns / np.sqrt(np.maximum(1, owns.sum(axis=0))) + 1e-12
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def mean_picture(evidence: Arrays) -> Floats:
    """Zeros without pictures."""
    return unit(evidence["picture_weights"] @ evidence["pictures"])
