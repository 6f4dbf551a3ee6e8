"""What Whisper hears in windows of up to 30 s. One encoding of a window gives its languages, words and times."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.speech.mel import HOP, SAMPLE_RATE, log_mel
from mpeg7gen.model.languages import language_tag
from mpeg7gen.weights.whisper import WhisperModel

_ROWS_A_SECOND = SAMPLE_RATE // (2 * HOP)
_BEAMS = 2  # five were no more accurate
_MOST_TOKENS = 224  # that Whisper writes for one window
_LONGEST_CHARACTER = 4  # tokens
_LOOP = re.compile(r"(?s)(.)\1{7}|(.{2,4}?)\2{4}|(.{5,40}?)\3{2}")  # in a text with one character for each token


@dataclass(frozen=True, slots=True)
class Encoding:
    rows: NDArray[np.float32]
    filled: int  # the other rows stand for padding


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # whole characters
    start: float  # seconds
    end: float
    chances: tuple[float, ...]  # one for each token in a word


@dataclass(frozen=True, slots=True)
class Reading:
    tokens: list[Token]  # up to where a loop starts
    no_speech: float  # the chance that nothing is said in the window


class Whisper:
    def __init__(self, model: WhisperModel) -> None:
        import ctranslate2  # loaded only for a master with speech
        from tokenizers.decoders import ByteLevel

        self._tensor = ctranslate2.StorageView.from_array
        self._release_buffers = ctranslate2.clear_cpu_allocator_cache
        self._network, self._marks = model.network, model.marks
        self._text = ByteLevel()
        first, stop = self._marks["<|en|>"], self._marks["<|translate|>"]
        spoken = [mark for mark, number in self._marks.items() if first <= number < stop]
        self._language_marks = spoken if self._network.is_multilingual else ["<|en|>"]
        self.languages = [language_tag(mark[2:-2]) or mark[2:-2] for mark in self._language_marks]

    def encode(self, samples: NDArray[np.float32]) -> Encoding:
        loudest = float(np.abs(samples).max(initial=0))
        spectrogram = log_mel(samples * max(1, 0.25 / max(loudest, 1e-4)), self._network.n_mels)
        rows = np.array(self._network.encode(self._tensor(spectrogram[None]), to_cpu=True))[0]
        return Encoding(rows, min(max(1, len(samples) // (2 * HOP)), len(rows)))

    def language_chances(self, encoding: Encoding) -> NDArray[np.float64]:
        """For each of `languages`."""
        return np.asarray(self._detect(encoding.rows[None])[0])

    def language_chances_over_time(self, encoding: Encoding, seconds: int) -> NDArray[np.float64]:
        """A row for each whole slice of so many seconds. The decoder is shown that slice of the encoding alone."""
        length = seconds * _ROWS_A_SECOND
        count = encoding.filled // length
        return self._detect(encoding.rows[: count * length].reshape(count, length, -1))

    def read(
        self, encodings: Sequence[Encoding], languages: Sequence[str], *, meanwhile: Callable[[], None]
    ) -> list[Reading]:
        """Several windows at once cost far less than each alone, as every step reads all of the decoder's weights.

        Those steps are too small to gain from threads, so `meanwhile` is called to use the other cores.
        """
        self._release_buffers()  # the encoder's, which the decoder has no use for
        prompts = [self._prompt(language) for language in languages]
        promised = self._network.generate(
            self._tensor(np.stack([encoding.rows for encoding in encodings])),
            [[*prompt, self._marks["<|notimestamps|>"]] for prompt in prompts],
            beam_size=_BEAMS,
            max_length=2 * _MOST_TOKENS,
            return_no_speech_prob=True,
            asynchronous=True,
        )
        meanwhile()
        results = [promise.result() for promise in promised]
        self._release_buffers()
        readings = [self._timed(*each) for each in zip(encodings, prompts, results, strict=True)]
        self._release_buffers()  # or these would leave the encoder's no room in the cache
        return readings

    def _detect(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        if len(self.languages) == 1:
            return np.ones((len(rows), 1))
        found = map(dict, self._network.detect_language(self._tensor(rows)))
        return np.array([[chances.get(mark, 0) for mark in self._language_marks] for chances in found])

    def _prompt(self, language: str) -> list[int]:
        marks = ["<|startoftranscript|>"]
        if self._network.is_multilingual:
            marks += [self._language_marks[self.languages.index(language)], "<|transcribe|>"]
        return [self._marks[mark] for mark in marks]

    def _timed(self, encoding: Encoding, prompt: list[int], result: Any) -> Reading:
        written = zip(result.sequences_ids[0], result.sequences[0], strict=True)
        pairs = [(number, piece) for number, piece in written if number < self._marks["<|endoftext|>"]]
        if loop := _LOOP.search("".join(chr(number) for number, _ in pairs)):
            pairs = pairs[: loop.start()]
        if not pairs:
            return Reading([], result.no_speech_prob)
        numbers, pieces = map(list, zip(*pairs, strict=True))
        (aligned,) = self._network.align(self._tensor(encoding.rows[None]), prompt, [numbers], 2 * encoding.filled)
        path = np.array(aligned.alignments)  # pairs of a token and a row; the last token is the end of the text
        starts = (path[np.searchsorted(path[:, 0], range(len(numbers) + 1)), 1] / _ROWS_A_SECOND).tolist()
        tokens = [
            Token(text, starts[first], starts[stop], (math.prod(aligned.text_token_probs[first:stop]),))
            for first, stop, text in self._whole_characters(pieces)
        ]
        return Reading(tokens, result.no_speech_prob)

    def _whole_characters(self, pieces: list[str]) -> Iterator[tuple[int, int, str]]:
        """Outside ASCII, a token may hold only some of a character's bytes."""
        first = 0
        for stop in range(1, len(pieces) + 1):
            text = self._text.decode(pieces[first:stop])
            if not text.endswith("\ufffd") or stop - first > 2 * _LONGEST_CHARACTER:
                yield first, stop, text
                first = stop
