"""Samples the pictures, words and sound of a stretch. Nothing in the result depends on a model or a vocabulary."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.coverage import Column
from mpeg7gen.analysis.genres.programme import Programme, Stretch
from mpeg7gen.analysis.genres.signs import Structure
from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.features.color_names import color_naming, palette_shares
from mpeg7gen.features.sound.block_patterns import EXCERPT_SECONDS, block_patterns, excerpt_spectrum
from mpeg7gen.media.planes import Pixels
from mpeg7gen.media.sound_decoder import Samples
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import Arrays

Floats = NDArray[np.float32]

_NOTHING = np.empty(0, np.float32)
_FEWEST_BYTES = 30  # of speech or of text on screen; less says nothing of a genre
_SCREEN_BYTES, _SCREEN_WEIGHT = 300, 0.5
_AUDIBLE = 1e-3  # of full scale


@dataclass(frozen=True, slots=True)
class Rate:
    """How many samples a stretch gets."""

    seconds_apart: float
    fewest: int
    most: int

    def moments_in(self, stretch: Stretch) -> Column:
        return stretch.moments(min(self.most, max(self.fewest, math.ceil(stretch.seconds / self.seconds_apart))))


@dataclass(frozen=True, slots=True)
class Sampling:
    pictures: Rate  # these take most of the time
    sentences: Rate
    colors: Rate
    excerpts: Rate


OF_PROGRAMME = Sampling(Rate(150, 4, 16), Rate(30, 12, 60), Rate(10, 12, 32), Rate(20, 6, 24))
OF_STORY = Sampling(Rate(240, 1, 2), Rate(5, 12, 24), Rate(30, 3, 6), Rate(30, 2, 6))


@dataclass(frozen=True, slots=True)
class Senses:
    picture_of: Callable[[Keyframe], Pixels]
    embed_keyframes: Callable[[Sequence[Keyframe]], Floats]
    embed_texts: Callable[[Sequence[str]], Floats]
    samples_between: Callable[[float, float], Samples] | None  # None without sound


class Observer:
    def __init__(self, programme: Programme, sentences: Sentences, senses: Senses) -> None:
        self._programme, self._sentences, self._senses = programme, sentences, senses
        self._structure = Structure(programme)
        self._keyframe_times = np.array([float(keyframe.time) for keyframe in programme.keyframes])
        self._sentence_times = (sentences.starts + sentences.ends) / 2
        self._text_times = np.array([float(text.span.start + text.span.end) / 2 for text in programme.text])

    def evidence_of(self, stretch: Stretch, sampling: Sampling) -> Arrays:
        """What the stretch lacks is an empty array."""
        keyframes, weights = _nearest(self._keyframe_times, stretch, sampling.pictures)
        texts, sizes = self._texts(stretch, sampling.sentences)
        return {
            "pictures": self._senses.embed_keyframes([self._programme.keyframes[index] for index in keyframes]),
            "picture_weights": weights,
            "words": self._senses.embed_texts(texts),
            "word_weights": np.array(sizes, np.float32),
            "signs": np.array(self._structure.signs(stretch), np.float32),
            "rhythm": np.array(self._structure.rhythm(stretch) or (), np.float32),
            "colors": self._colors(stretch, sampling.colors),
            "sound": self._sound(stretch, sampling.excerpts),
        }

    def _picture(self, index: int) -> Pixels:
        return self._senses.picture_of(self._programme.keyframes[index])

    def _texts(self, stretch: Stretch, rate: Rate) -> tuple[list[str], list[float]]:
        """Some sentences, and the text that is longest on screen. Each weighs about its bytes."""
        held = np.flatnonzero(stretch.holds(self._sentence_times))
        count = min(len(held), len(rate.moments_in(stretch)))
        texts = [self._sentences.texts[held[(2 * part + 1) * len(held) // (2 * count)]] for part in range(count)]
        sizes = [float(len(text.encode())) for text in texts]
        if sum(sizes) < _FEWEST_BYTES:
            texts, sizes = [], []
        shown: Counter[str] = Counter()
        for index in np.flatnonzero(stretch.holds(self._text_times)).tolist():
            text = self._programme.text[index]
            shown[" ".join(text.words.split())] += math.ceil(text.span.duration)
        written = ". ".join(words for words, _ in shown.most_common()).encode()[:_SCREEN_BYTES]
        if len(written) >= _FEWEST_BYTES:
            return [*texts, written.decode(errors="ignore")], [*sizes, _SCREEN_WEIGHT * len(written)]
        return texts, sizes

    def _colors(self, stretch: Stretch, rate: Rate) -> Floats:
        keyframes, weights = _nearest(self._keyframe_times, stretch, rate)
        if not keyframes:
            return _NOTHING
        return color_naming(weights @ np.array([palette_shares(self._picture(index)) for index in keyframes]))

    def _sound(self, stretch: Stretch, rate: Rate) -> Floats:
        if not (samples_between := self._senses.samples_between):
            return _NOTHING
        excerpts = []
        for moment in rate.moments_in(stretch):
            start, end = stretch.span_at(moment)
            first = max(start, min(moment - EXCERPT_SECONDS / 2, end - EXCERPT_SECONDS))
            samples = samples_between(first, min(end, first + EXCERPT_SECONDS))
            if end - first >= EXCERPT_SECONDS / 4 and np.abs(samples).max(initial=0) > _AUDIBLE:
                excerpts.append(excerpt_spectrum(samples))
        return block_patterns(np.array(excerpts)) if excerpts else _NOTHING


def pictured_if_whole(keyframe_times: Column, whole: Span) -> list[int]:
    """The keyframes that will be embedded if no cue or break is left out of the programme."""
    return _nearest(keyframe_times, Stretch([whole]), OF_PROGRAMME.pictures)[0]


def _nearest(times: Column, stretch: Stretch, rate: Rate) -> tuple[list[int], Floats]:
    """Which of the times in the stretch lie nearest to its moments, and the share of the moments that each has."""
    if not len(held := np.flatnonzero(stretch.holds(times))):
        return [], _NOTHING
    places = np.interp(stretch.elapsed_at(rate.moments_in(stretch)), stretch.elapsed_at(times[held]), range(len(held)))
    chosen, counts = np.unique(held[places.round().astype(int)], return_counts=True)
    return chosen.tolist(), np.asarray(counts / counts.sum(), np.float32)
