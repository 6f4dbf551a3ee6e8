"""Scenes to fit on: speech, music and noises that come and go over one another, worn as recordings are."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np

from fitting.audio import synthetic
from fitting.audio.clips import Clip, evidence_of
from mpeg7gen.features.sound.series import decibels, moving_max, moving_mean
from mpeg7gen.features.sound.spool import RATE, STEP_SAMPLES
from mpeg7gen.features.sound.texture import MOMENT_STEPS
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span

MIXES = 2000
MOMENT = MOMENT_STEPS * STEP_SAMPLES
MOMENTS = 40
COUNT = MOMENTS * MOMENT

_SURELY_HEARD, _SURELY_MASKED = -22, -34  # dB of music against all else
_CLASSES = {(0, 0): "other", (1, 0): "speech", (0, 1): "music", (1, 1): "speech-over-music"}


@dataclass(frozen=True)
class Scene:
    name: str
    samples: np.ndarray
    labels: tuple[Label, ...]  # none where a listener could say either
    clips: frozenset[Clip]


def make_scenes(clips: list[Clip], count: int = MIXES) -> Iterator[Scene]:
    """Each clip as it is, then `count` mixes."""
    voiced = {clip: moving_max(evidence_of(clip.samples).voice, 8) > 0.5 for clip in clips if clip.kind == "speech"}
    for clip in clips:
        whole = Span(Fraction(0), Fraction(len(clip.samples), RATE))
        yield Scene(f"{clip.kind}-{clip.name}", clip.samples, (Label("audio", whole, clip.kind),), frozenset({clip}))
    for seed in range(count):
        yield _Mixer(clips, voiced, seed).scene(f"mix-{seed:04}")


def _labels(spoken, musical) -> Iterator[Label]:
    first = 0
    for heard, moments in groupby(zip(spoken.tolist(), musical.tolist(), strict=True), _CLASSES.get):
        stop = first + len(list(moments))
        if heard:
            yield Label("audio", Span(Fraction(first * MOMENT, RATE), Fraction(stop * MOMENT, RATE)), heard)
        first = stop


class _Mixer:
    def __init__(self, clips, voiced, seed):
        self._clips, self._voiced, self._used = clips, voiced, set()
        self._random = np.random.default_rng(seed)

    def scene(self, name: str) -> Scene:
        random, silence = self._random, np.zeros(COUNT, np.float32)
        has_speech, has_music = random.random() < 0.55, random.random() < 0.5
        speech, voiced = self._speech() if has_speech else (silence, np.zeros(MOMENTS, bool))
        speaking, playing = self._remarks() & has_speech, self._presence() & has_music
        speech = speech * _gate(speaking)
        music = self._music() * _gate(playing) * self._gain(-22, 3) if has_music else silence
        front = 1 if has_speech or not has_music else music.std()
        noise = sum(
            self._noise() * _gate(self._presence()) * front * self._gain(-28, 2)
            for _ in range(random.choice([0, 1, 1, 2]) if has_speech or has_music else random.integers(1, 4))
        )
        for wear in (synthetic.hiss, synthetic.hum, synthetic.crackle):
            if random.random() < (0.5 if wear is synthetic.hiss else 0.15):
                noise = noise + _levelled(wear(random, COUNT)) * front * self._gain(-50, -18)
        noise = noise + silence
        mixed = speech + music + noise
        if random.random() < 0.25:
            band = random.uniform(80, 350), random.uniform(2800, 6000)
            mixed = synthetic.coloured(random, mixed, band=band)
        mixed = _levelled(mixed) * self._gain(-36, -14)
        if random.random() < 0.15:
            mixed = np.tanh(mixed / mixed.std() / 2) * mixed.std() * 2
        speech_level, music_level, noise_level = map(_level, (speech, music, noise))
        clear = speech_level > np.maximum(music_level, noise_level) - 4
        audible = music_level - np.maximum(speech_level, noise_level + 14)
        spoken = np.where(speaking, np.where(voiced & clear, 1, np.nan), 0)
        musical = np.select([~playing | (audible < _SURELY_MASKED), audible > _SURELY_HEARD], [0, 1], np.nan)
        samples = (np.rint(mixed * 16384) / 16384).astype(np.float32)
        return Scene(name, samples, tuple(_labels(spoken, musical)), frozenset(self._used))

    def _gain(self, least, most):
        return np.float32(10 ** (self._random.uniform(least, most) / 20))

    def _presence(self):
        flags = np.ones(MOMENTS, bool)
        if self._random.random() < 0.5:
            first, length = self._random.integers(MOMENTS - 4), self._random.integers(6, MOMENTS * 2 // 3)
            flags[first : first + length] = False
            flags ^= self._random.random() < 0.4
        return flags

    def _remarks(self):
        """In a film, speech is often a few words."""
        if self._random.random() < 0.8:
            return self._presence()
        flags = np.zeros(MOMENTS, bool)
        for first in self._random.integers(MOMENTS, size=3):
            flags[first : first + self._random.integers(3, 8)] = True
        return flags

    def _take(self, kind, speeds):
        """Some of a clip at another speed, and where each sample came from."""
        choices = [clip for clip in self._clips if clip.kind == kind]
        clip = choices[self._random.integers(len(choices))]
        self._used.add(clip)
        places = np.arange(COUNT) * np.exp(self._random.uniform(*np.log(speeds)))
        places = (places + self._random.uniform(0, max(0, len(clip.samples) - places[-1]) or RATE)) % len(clip.samples)
        whole = places.astype(int)
        share = (places - whole).astype(np.float32)
        return clip, clip.samples[whole - 1] * (1 - share) + clip.samples[whole] * share, whole

    def _placed(self, samples):
        room = self._random.uniform(0.2, 1.5) if self._random.random() < 0.3 else 0
        return _levelled(synthetic.coloured(self._random, samples, tilt=self._random.normal(0.3, 1.2), room=room))

    def _speech(self):
        clip, samples, places = self._take("speech", (0.8, 1.35))
        return self._placed(samples), self._voiced[clip][places[MOMENT // 2 :: MOMENT] // STEP_SAMPLES]

    def _music(self):
        if self._random.random() < 0.17:
            song = self._placed(synthetic.singing(self._random, self._take("speech", (0.95, 1.25))[1]))
            return _levelled(song + self._playing() * self._gain(-25, 0))
        return self._playing()

    def _playing(self):
        if self._random.random() < 0.3:
            return self._placed(synthetic.tune(self._random, COUNT))
        return self._placed(self._take("music", (0.65, 1.5))[1])

    def _noise(self):
        random, chance = self._random, self._random.random()
        if chance < 0.5:
            return self._placed(self._take("other", (0.55, 1.4))[1])
        if chance < 0.57:  # a crowd's murmur
            voices = _levelled(self._take("speech", (0.8, 1.3))[1])
            speeds = random.uniform(0.8, 1.4, random.integers(10, 25))
            places = (np.arange(COUNT) * speed + random.integers(COUNT) for speed in speeds)
            return self._placed(sum(voices[place.astype(int) % COUNT] for place in places))
        return self._placed(synthetic.NOISES[random.integers(len(synthetic.NOISES))](random, COUNT))


def _levelled(samples):
    """So that its louder moments are about 1."""
    power = np.square(samples, dtype=np.float32).reshape(MOMENTS, -1).mean(axis=1)
    return samples.astype(np.float32) / np.float32(np.sqrt(np.quantile(power, 0.8) + 0.05 * power.max()) + 1e-9)


def _gate(flags):
    return moving_mean(np.repeat(flags.astype(np.float32), MOMENT // 64), 4).repeat(64)


def _level(samples):
    return decibels(moving_mean(np.square(samples).reshape(MOMENTS, -1).mean(axis=1), 2))
