"""What keyframes show, for genres. For a clip, this is much of all the work."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.genres.evidence import pictured_if_whole
from mpeg7gen.features.picture_meaning import embed_pictures, open_network
from mpeg7gen.features.shot_looks import without_bars
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.jpeg import decode_jpeg, encode_jpeg
from mpeg7gen.media.planes import Pixels
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.pipeline.job import Job
from mpeg7gen.pipeline.steps.keyframes import LONGEST_SIDE, keyframe_indices
from mpeg7gen.weights.pretrained import is_fetched
from mpeg7gen.weights.siglip import SIGLIP, WIDTH

_CLIP = 60  # seconds. A longer master tends to have cues or breaks, which change the choice of keyframes.


def picture_of(keyframe: Keyframe) -> Pixels:
    return _picture_in(keyframe.image.content.read_bytes())


class KeyframeMeanings:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._known: dict[Fraction, NDArray[np.float32]] = {}  # by time

    def get_ahead(self) -> None:
        """After the scan of a master with shots: does what it can during the close look."""
        job = self._job
        if job.reader.media.duration > _CLIP or not is_fetched(SIGLIP, job.settings.models_folder):
            job.preload(SIGLIP, open_network)
            return
        indices = job.shared(keyframe_indices)
        times = np.array([float(job.reader.frame_edges[index]) for index in indices])
        job.look_at([indices[row] for row in pictured_if_whole(times, job.reader.media.whole)], self, lane="genres")

    def add(self, frame: Frame) -> None:
        picture = _picture_in(encode_jpeg(frame.picture(LONGEST_SIDE)))  # just as its keyframe will hold it
        self._learn(self._job.reader.frame_edges[frame.index], picture)

    def result(self) -> None:
        """Nothing waits for it: `embed` does whatever is missing, and meets any fault again."""

    def embed(self, keyframes: Sequence[Keyframe]) -> NDArray[np.float32]:
        for keyframe in keyframes:
            if keyframe.time not in self._known:
                self._learn(keyframe.time, picture_of(keyframe))
        return np.array([self._known[keyframe.time] for keyframe in keyframes], np.float32).reshape(-1, WIDTH)

    def _learn(self, time: Fraction, picture: Pixels) -> None:
        self._known[time] = embed_pictures([picture], self._job.settings.models_folder)[0]


def _picture_in(jpeg: bytes) -> Pixels:
    return without_bars(decode_jpeg(jpeg))
