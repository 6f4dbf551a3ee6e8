"""The transcript as timed sentences, however it was cut into captions or utterances."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.summary.wording import Transcript, split_sentences
from mpeg7gen.model.sound import Utterance

# In bytes of UTF-8, since many scripts have no spaces. Text without full stops is joined and cut to lie between them.
_FRAGMENT, _LONGEST = 60, 320
_PAUSE = 0.5  # seconds, which end a fragment


@dataclass(frozen=True, slots=True)
class Sentences:
    """One item a sentence, in order of their start. Times are seconds."""

    texts: list[str]
    starts: NDArray[np.float64]
    ends: NDArray[np.float64]

    @property
    def sizes(self) -> NDArray[np.float64]:
        """In bytes: about six a word in most languages."""
        return np.array([len(text.encode()) for text in self.texts], float)


def sentences_of(utterances: Sequence[Utterance]) -> Sentences:
    transcript = Transcript(utterances)
    timed: list[tuple[str, float, float]] = []
    for passage in transcript.passages:
        for text, start, end in _parts(passage.words, float(passage.span.start), float(passage.span.end)):
            if timed and not transcript.has_stops and _runs_on(timed[-1], start):
                timed[-1] = f"{timed[-1][0]} {text}", timed[-1][1], end
            else:
                timed.append((text, start, end))
    starts, ends = np.array([each[1:] for each in timed], float).reshape(-1, 2).T
    starts = np.maximum.accumulate(starts)
    return Sentences([each[0] for each in timed], starts, np.maximum(starts, ends))


def _runs_on(last: tuple[str, float, float], start: float) -> bool:
    return len(last[0].encode()) < _FRAGMENT and start - last[2] < _PAUSE


def _parts(words: str, start: float, end: float) -> Iterator[tuple[str, float, float]]:
    """A passage's time is shared out by the letter."""
    texts = [piece for sentence in split_sentences(words) for piece in _pieces(sentence)]
    edges = np.cumsum([0, *map(len, texts)])
    for text, (first, last) in zip(texts, pairwise(start + (end - start) * edges / max(1, edges[-1])), strict=True):
        if text:
            yield text, first, last


def _pieces(sentence: str) -> list[str]:
    words = sentence.split()
    count = math.ceil(len(sentence.encode()) / _LONGEST)
    return [" ".join(words[len(words) * part // count : len(words) * (part + 1) // count]) for part in range(count)]
