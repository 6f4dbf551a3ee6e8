"""Which of the 17 broad IPTC Media Topics a stretch of talk is about."""

import numpy as np

from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.analysis.stories.programme import Column, Vectors
from mpeg7gen.features.directions import unit
from mpeg7gen.model.broadcast import Topic
from mpeg7gen.weights.fitted import Arrays

SURE, _SUREST = 0.6, 0.9
_FEWEST_BYTES, _FULL_SENTENCE = 90, 120
_LEAD_SENTENCES = 4  # a story names its subject at once, and its later sentences count for less


def gist(meanings: Vectors, sizes: Column) -> Vectors:
    weights = np.minimum(sizes, _FULL_SENTENCE) * (1 + 2 * (np.arange(len(sizes)) < _LEAD_SENTENCES))
    return unit(weights @ meanings)


def said_between(starts: Column, ends: Column, start: float, end: float) -> slice:
    """The sentences whose middle lies there."""
    first, stop = np.searchsorted(starts, [start, end]).tolist()
    first -= first > 0 and starts[first - 1] + ends[first - 1] >= 2 * start
    stop -= stop > first and starts[stop - 1] + ends[stop - 1] >= 2 * end
    return slice(first, stop)


class Topics:
    def __init__(self, sentences: Sentences, meanings: Vectors, model: Arrays) -> None:
        self._sentences, self._meanings, self._sizes, self._model = sentences, meanings, sentences.sizes, model

    def between(self, start: float, end: float) -> Topic | None:
        """Only when it is sure."""
        said = said_between(self._sentences.starts, self._sentences.ends, start, end)
        if not len(self._meanings) or self._sizes[said].sum() < _FEWEST_BYTES:
            return None
        scores = gist(self._meanings[said], self._sizes[said]) @ self._model["weights"] + self._model["biases"]
        chances = np.exp(scores - scores.max())
        best = int(scores.argmax())
        confidence = round(min(_SUREST, float(chances[best] / chances.sum())), 2)
        uri, name = (str(self._model[column][best]) for column in ("uris", "names"))
        return Topic(uri, name, confidence) if confidence >= SURE else None

    def name_around(self, start: float, end: float) -> str:
        """For a shot, which is often shorter than a sentence."""
        topic = self.between(min(start, end - 12), max(end, start + 12))
        return topic.name if topic else ""
