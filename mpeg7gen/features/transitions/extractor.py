"""Runs the shot network over the scan, keeping only its verdict on each frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.transitions import changes, inputs, network
from mpeg7gen.features.transitions.changes import Floats
from mpeg7gen.features.transitions.thumbnails import Thumbnails
from mpeg7gen.features.windows import Windows
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels

_CONTEXT = inputs.REACH + network.REACH
_BLANK_CONTRAST = 3.0  # grey levels


@dataclass(frozen=True, slots=True)
class TransitionEvidence:
    """One value for each frame."""

    cut: NDArray[np.float16]  # the probability that a cut comes just before it
    gradual: NDArray[np.float16]  # the probability that it lies in a gradual transition
    kinds: NDArray[np.float16]  # (3, frames): if so, of a dissolve, a fade and a wipe
    blank: NDArray[np.bool_]  # one flat colour


class TransitionExtractor:
    def __init__(self, judge: network.Network) -> None:
        self._judge = judge
        self._frames = Windows(self._measure, batch=384, before=changes.LAGS[-1])
        self._thumbnails = Thumbnails(self._frames.add)
        self._measures = Windows(self._weigh, batch=1024, before=_CONTEXT, after=_CONTEXT)
        self._verdicts: list[NDArray[np.float16]] = []

    def add(self, frame: Frame) -> None:
        self._thumbnails.add(frame)

    def result(self) -> TransitionEvidence:
        self._thumbnails.finish()
        self._frames.finish()
        self._measures.finish()
        verdicts = np.concatenate(self._verdicts, axis=1)
        return TransitionEvidence(verdicts[0], verdicts[1], verdicts[2:5], verdicts[5] < _BLANK_CONTRAST)

    def _measure(self, frames: list[tuple[Pixels, float]]) -> None:
        thumbnails, seconds = zip(*frames, strict=True)
        measures = changes.measure_changes(np.array(thumbnails))
        steps = np.diff(seconds)[-measures.shape[1] :].astype(np.float32)
        if steps[0] == 0:  # the file's first frame has none before it
            steps[0] = steps[:2].max()
        for column in np.vstack([measures, steps]).T.copy():
            self._measures.add(column)

    def _weigh(self, columns: list[Floats]) -> None:
        rows = np.array(columns).T.copy()
        verdicts = self._judge(inputs.network_inputs(rows[:-1], rows[-1]))
        self._verdicts.append(np.vstack([verdicts, rows[changes.CONTRAST, _CONTEXT:-_CONTEXT]]).astype(np.float16))
