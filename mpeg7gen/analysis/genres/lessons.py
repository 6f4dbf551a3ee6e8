"""An archive's own genres, learnt from its examples by a linear SVM for each, as in Ionescu et al. (2011)."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.genres.knowledge import Floats, Knowledge, mean_picture
from mpeg7gen.analysis.genres.signs import Rhythm, Signs
from mpeg7gen.features.color_names import COLOR_NAMING_SIZE
from mpeg7gen.features.directions import unit
from mpeg7gen.features.sound.block_patterns import PATTERNS_SIZE
from mpeg7gen.weights.fitted import Arrays

PAPER_BLOCKS = ("sound", "colors", "rhythm")
PREFIX = "learnt_"

_LOWEST_LOG_CHANCE = -6
_STRANGENESS = (
    20  # log-odds lost for each unit of cosine by which the pictures are less alike than a genre's usually are
)
_LENGTH = Signs._fields.index("long")  # examples are often clips, and then their length says nothing of programmes


@dataclass(frozen=True, slots=True)
class Lessons:
    """Empty in a model that gives the genres of our own vocabulary."""

    terms: NDArray[np.str_]
    ours: Floats  # for each term, the number of our genre of that name, or -1
    centre: Floats  # of each descriptor
    planes: Floats  # (terms, descriptors)
    offsets: Floats
    pictures: Floats  # each genre's mean `look_of`, or zeros
    least_likeness: Floats  # to that mean, among the genre's own
    weights: Floats  # of `opinions`

    @classmethod
    def of(cls, model: Arrays) -> Self:
        return cls(**{field.name: model[PREFIX + field.name] for field in fields(cls)})

    def opinions(self, descriptors: Floats, known: Floats) -> Floats:
        """(terms, 4): the margin, its lead over the best other, what our own genre of that name says, and 1."""
        margins = self.planes @ np.nan_to_num(descriptors - self.centre) + self.offsets
        second, first = np.sort(margins)[-2:]
        leads = margins - np.where(margins == first, second, first)
        said = np.maximum(np.log(known[self.ours.astype(int)] + 1e-9), _LOWEST_LOG_CHANCE) - _LOWEST_LOG_CHANCE / 2
        return np.column_stack([margins, leads, said * (self.ours >= 0), np.ones_like(margins)])

    def chances(self, evidence: Arrays, knowledge: Knowledge) -> Floats:
        """Of each genre on its own, since a programme may have several."""
        known, blocks = knowledge.chances(evidence), descriptors_of(evidence, knowledge)
        log_odds = self.opinions(np.concatenate(list(blocks.values())), known) @ self.weights
        if (look := look_of(blocks)).any():  # an SVM puts even what is like none of its examples on one side
            log_odds -= _STRANGENESS * np.maximum(0, self.least_likeness - self.pictures @ look)
        return np.asarray(0.5 + np.tanh(log_odds / 2) / 2)


def look_of(blocks: dict[str, Floats]) -> Floats:
    """The mean picture beside our own genres' chances, as one unit vector. Zeros without pictures."""
    return np.nan_to_num(unit(np.concatenate([blocks["pictures"], blocks["known"]])))


def descriptors_of(evidence: Arrays, knowledge: Knowledge) -> dict[str, Floats]:
    """By block, with NaN for what the master lacks."""

    def given(values: Floats, size: int) -> Floats:
        return values if values.size and values.any() else np.full(size, np.nan, np.float32)

    signs = np.where(np.arange(len(evidence["signs"])) == _LENGTH, 0, evidence["signs"])[: len(knowledge.signs)]
    words = evidence["word_weights"] @ evidence["words"] / max(1, evidence["word_weights"].sum())
    return {
        "pictures": given(mean_picture(evidence), evidence["pictures"].shape[1]),
        "words": given(words, len(words)),
        "known": np.sqrt(knowledge.chances(evidence | {"signs": signs})),
        "signs": signs,
        "sound": given(evidence["sound"], PATTERNS_SIZE),
        "colors": np.sqrt(given(evidence["colors"], COLOR_NAMING_SIZE)),
        "rhythm": np.sqrt(given(evidence["rhythm"], len(Rhythm._fields))),
    }
