"""Fits the network that tells speech and music from other sound."""

from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction

import numpy as np

from mpeg7gen.analysis.audio import classifier
from mpeg7gen.analysis.audio.classes import classify
from mpeg7gen.analysis.audio.tones import find_tones
from mpeg7gen.features.sound.evidence import SoundEvidence
from mpeg7gen.features.sound.series import Series, moving_max
from mpeg7gen.features.sound.spool import STEP
from mpeg7gen.features.sound.texture import MOMENT_STEPS
from mpeg7gen.learning.trainers import Example, Trainer
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.sound import MUSICAL, SPOKEN
from mpeg7gen.model.time import MILLISECOND, snap
from mpeg7gen.weights.fitted import Arrays

_MOMENT = MOMENT_STEPS * STEP
_LEAST_SECONDS = 10  # with speech, without it, with music and without it
_PAUSE = 10.0  # dB under the speech around it


def fit(examples: Sequence[Example]) -> Arrays:
    textures, targets = [], []
    for example in examples:
        known = _targets(example)
        rows = ~np.isnan(known).all(axis=1)
        textures.append(example.evidence["texture"][rows])
        targets.append(known[rows])
    wanted = np.vstack(targets)
    for column, name in enumerate(("speech", "music")):
        for value, word in ((1, "with"), (0, "without")):
            if (seconds := (wanted[:, column] == value).sum() * _MOMENT) < _LEAST_SECONDS:
                raise TooFewExamples(
                    f"{seconds:.0f} s of sound {word} {name} are labelled; give {_LEAST_SECONDS} s or more"
                )
    return dict(classifier.fit(np.vstack(textures), wanted))


def predict(model: Arrays, evidence: Arrays) -> list[Label]:
    heard = SoundEvidence(**{field.name: evidence[field.name] for field in fields(SoundEvidence)})
    duration = snap(Fraction(float(evidence["seconds"])), MILLISECOND)
    segments = classify(heard, model, find_tones(heard), duration=duration, tick=MILLISECOND)
    return [Label("audio", segment.span, segment.kind, segment.confidence) for segment in segments]


def _targets(example: Example) -> Series:
    """Speech and music for each moment: 1, 0, or NaN where it is unlabelled or may be a pause in the speech."""
    voiced = moving_max(example.evidence["voice"], MOMENT_STEPS)[::MOMENT_STEPS] > 0.5
    level = moving_max(example.evidence["level"], MOMENT_STEPS // 2)[::MOMENT_STEPS]
    targets = np.full((len(example.evidence["texture"]), 2), np.nan, np.float32)
    for label in example.labels:
        moments = slice(round(label.span.start / _MOMENT), round(label.span.end / _MOMENT))
        if len(level[moments]):
            targets[moments] = label.text in SPOKEN, label.text in MUSICAL
            if label.text in SPOKEN:
                is_pause = ~voiced[moments] & (level[moments] < np.quantile(level[moments], 0.8) - _PAUSE)
                targets[moments, 0][is_pause] = np.nan
    return targets


TRAINER = Trainer("audio", fit, predict)
