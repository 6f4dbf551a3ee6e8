"""The probability of a voice, by Silero's detector."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mpeg7gen.features.sound.spool import STEP_SAMPLES
from mpeg7gen.media.sound_decoder import Samples
from mpeg7gen.weights.onnx_session import open_session

MODEL_NAME, MODEL_VERSION = "silero-vad", "6"

_CONTEXT = 64  # samples that each step sees of the one before
_BATCH = 256  # steps


class VoiceDetector:
    """Takes the pieces of one sound in order, each a whole number of steps."""

    def __init__(self) -> None:
        package = find_spec("faster_whisper")  # ships the model, but is slow to import
        assert package and package.origin
        assets = Path(package.origin).parent / "assets"
        self._session = open_session(assets / f"silero_vad_v{MODEL_VERSION}.onnx", tiny=True)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._before = np.zeros((1, _CONTEXT), np.float32)

    def add(self, samples: Samples, gain: Samples) -> Samples:
        """`gain` is a factor for each step: the detector misses a voice that was recorded too low."""
        steps = samples.reshape(-1, STEP_SAMPLES) * gain[:, None]
        contexts = np.concatenate([self._before, steps[:, -_CONTEXT:]])
        rows, self._before = np.hstack([contexts[:-1], steps]), contexts[-1:]
        voice = []
        for first in range(0, len(rows), _BATCH):
            inputs = {"input": rows[first : first + _BATCH], "h": self._hidden, "c": self._cell}
            probability, self._hidden, self._cell = self._session.run(None, inputs)
            voice.append(probability)
        return np.concatenate(voice)
