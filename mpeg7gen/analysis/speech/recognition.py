"""Recognises stretches of speech, a few windows at a time."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.speech.legibility import is_legible, is_legible_window, reason_for_leaving_out
from mpeg7gen.analysis.speech.sentences import Sentence, sentences_of, timed_words
from mpeg7gen.analysis.speech.spoken_language import SLICE_SECONDS, LanguageTally, kin_of, language_changes
from mpeg7gen.analysis.speech.voice import Stretch, Voice
from mpeg7gen.analysis.speech.windows import Window, pack
from mpeg7gen.features.speech.whisper import Encoding, Reading, Token, Whisper
from mpeg7gen.model.languages import base_language, language_name

_WINDOWS_AT_ONCE = 3  # more cost memory and save little
_SHORTEST_SKIP = 2.0  # seconds of voice with no word
_SHORTEST_SAMPLE = 2.0  # seconds of voice from which to tell a language
_LIKELY_NO_SPEECH = 0.6
_SHORTEST_TO_HALVE = 8  # seconds
_SAMPLED_AT = (0.2, 0.5, 0.8)
_WHISPERS_NAMES = {"nb": "no", "fil": "tl"}


@dataclass(slots=True)
class Recognised:
    sentences: list[tuple[Sentence, str | None]] = field(default_factory=list)  # each with its language
    left_out: defaultdict[str, list[Stretch]] = field(default_factory=lambda: defaultdict(list))  # by reason


@dataclass(frozen=True, slots=True)
class Ear:
    """The sound of a programme, and the model that listens to it."""

    whisper: Callable[[], Whisper]  # loads it when first called
    samples: Callable[[float, float], NDArray[np.float32]]
    voice: Voice
    checkpoint: Callable[[float], None]  # is told the share that is done
    has_cores_to_spare: Callable[[], bool]

    def encode(self, window: Window) -> Encoding:
        return self.whisper().encode(np.concatenate([self.samples(*piece) for piece in window.pieces]))


def recognise(ear: Ear, stretches: Sequence[Stretch], *, language: str | None, tagged: str | None) -> Recognised:
    """`language` is taken for granted, while the container's `tagged` one only tips the scales."""
    languages = ear.whisper().languages
    if not language:
        return _Recognition(ear, LanguageTally(languages, tagged), None).run(stretches)
    base = base_language(language)
    if (known := _WHISPERS_NAMES.get(base, base)) not in languages:
        unknown = Recognised()
        unknown.left_out[f"the model does not know {language_name(language)}"] += stretches
        return unknown
    result = _Recognition(ear, LanguageTally(languages, tagged), known).run(stretches)
    return replace(result, sentences=[(sentence, language) for sentence, _ in result.sentences])


def spoken_languages(ear: Ear, stretches: Sequence[Stretch]) -> dict[str, float]:
    """The chance of each language, by a few windows from all over. Empty if there is too little speech to tell."""
    if sum(map(ear.voice.seconds_in, stretches)) < _SHORTEST_SAMPLE:
        return {}
    windows = [Window(pieces) for pieces in pack(stretches, ear.voice)]
    chosen = [windows[number] for number in {int(len(windows) * share) for share in _SAMPLED_AT}]
    rows = []
    for window in chosen:
        ear.checkpoint(0)
        rows.append(ear.whisper().language_chances(ear.encode(window)))
    chances = np.average(rows, axis=0, weights=[window.seconds for window in chosen])
    return dict(zip(ear.whisper().languages, chances.tolist(), strict=True))


def chance_of_language(whisper: Whisper, samples: NDArray[np.float32], language: str) -> float:
    """That the speech in one window is in the language, or in one that is mistaken for it."""
    chances = whisper.language_chances(whisper.encode(samples))
    return float(chances[np.isin(whisper.languages, list(kin_of(language)))].sum())


class _Recognition:
    def __init__(self, ear: Ear, tally: LanguageTally, language: str | None) -> None:
        self._ear, self._whisper, self._tally, self._language = ear, ear.whisper(), tally, language
        self._waiting: deque[Window] = deque()
        self._ahead: dict[Window, Encoding] = {}  # of those that wait
        self._skipped: dict[str, list[Stretch]] = {}
        self._understood = {"en"}  # the languages in which a second try is worth its cost
        self._result = Recognised()

    def run(self, stretches: Sequence[Stretch]) -> Recognised:
        voice = self._ear.voice
        self._waiting.extend(Window(pieces, self._language) for pieces in pack(stretches, voice))
        total = len(self._waiting)
        while self._waiting:
            self._read(list(self._next_windows(total)))
            if not self._waiting:
                for language, skipped in self._skipped.items():
                    self._waiting.extend(
                        Window(pieces, language, is_retry=True) for pieces in pack(sorted(skipped), voice)
                    )
                self._skipped.clear()
        return self._result

    def _next_windows(self, total: int) -> Iterator[tuple[Window, Encoding, NDArray[np.float64]]]:
        taken = 0
        while self._waiting and taken < _WINDOWS_AT_ONCE:
            self._ear.checkpoint(max(0, 1 - len(self._waiting) / total))
            window = self._waiting.popleft()
            encoding = self._ahead.pop(window, None) or self._ear.encode(window)
            if not (window.language or window.is_part) and (parts := self._by_language(window, encoding)):
                self._waiting.extendleft(reversed(parts))
                continue
            chances = self._whisper.language_chances(encoding)
            self._tally.add(chances, window.seconds)
            taken += 1
            yield window, encoding, chances

    def _encode_ahead(self) -> None:
        for window in islice(self._waiting, _WINDOWS_AT_ONCE):
            if window not in self._ahead and self._ear.has_cores_to_spare():
                self._ahead[window] = self._ear.encode(window)

    def _by_language(self, window: Window, encoding: Encoding) -> list[Window]:
        """Told one language, Whisper translates or drops another. So a window that holds several is cut up."""
        whisper = self._whisper
        if window.seconds < 3 * SLICE_SECONDS:
            return []
        changes = language_changes(whisper.language_chances_over_time(encoding, SLICE_SECONDS), whisper.languages)
        cuts = sorted(window.pause_near(change * SLICE_SECONDS, self._ear.voice) for change in changes)
        parts = [window.between(start, end) for start, end in pairwise([0, *cuts, math.inf])]
        return [Window(pieces, is_part=True) for pieces in parts if pieces] if cuts else []

    def _read(self, batch: list[tuple[Window, Encoding, NDArray[np.float64]]]) -> None:
        if not batch:
            return
        chosen = [(window.language, True) if window.language else self._tally.choose(odds) for window, _, odds in batch]
        encodings, languages = [encoding for _, encoding, _ in batch], [language for language, _ in chosen]
        readings = self._whisper.read(encodings, languages, meanwhile=self._encode_ahead)
        for (window, _, _), reading, (language, is_sure) in zip(batch, readings, chosen, strict=True):
            self._judge(window, reading, language, is_sure)

    def _judge(self, window: Window, reading: Reading, language: str, is_sure: bool) -> None:
        words = timed_words(reading.tokens, window)
        sentences = [sentence for sentence in sentences_of(words) if any(map(str.isalnum, sentence.words))]
        label = language if is_sure else None
        left_out = self._result.left_out[reason_for_leaving_out(None if self._language else label)]
        if not words and label in self._understood and not window.is_retry and window.seconds >= _SHORTEST_TO_HALVE:
            self._retry_in_halves(window, language)
            return
        if not is_legible_window(sentences, language, doubted=not is_sure or reading.no_speech > _LIKELY_NO_SPEECH):
            left_out += window.pieces
            return
        self._understood.add(language)
        for sentence in sentences:
            if is_legible(sentence, language):
                self._result.sentences.append((sentence, label))
            else:
                left_out.append(sentence.stretch)
        skipped = self._without_words(window, words)
        (left_out if window.is_retry or not is_sure else self._skipped.setdefault(language, [])).extend(skipped)

    def _retry_in_halves(self, window: Window, language: str) -> None:
        """A chant or a jingle at the start of a window can set off a loop, which must not cost the speech after it."""
        cut = window.pause_near(window.seconds / 2, self._ear.voice)
        halves = window.between(0, cut), window.between(cut, math.inf)
        self._waiting.extend(Window(pieces, language, is_retry=True) for pieces in halves if pieces)

    def _without_words(self, window: Window, words: Sequence[Token]) -> Iterator[Stretch]:
        """Whisper may leap over a sentence, stop early or start a loop. What it missed gets a second try."""
        for start, end in zip(
            [0, *(word.end for word in words)], [*(word.start for word in words), math.inf], strict=True
        ):
            pieces = window.between(start, end)
            if sum(map(self._ear.voice.seconds_in, pieces)) >= _SHORTEST_SKIP:
                yield from pieces
