"""Which shots look alike, found once for all the analyses that ask."""

from fractions import Fraction
from functools import cached_property

from mpeg7gen.analysis.clusters import ShotLikeness, compare
from mpeg7gen.features.picture_embedding import PictureEmbedder
from mpeg7gen.features.shot_looks import Vectors, gather_looks, look_of
from mpeg7gen.media.frame import Frame
from mpeg7gen.model.description import ModelUse
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.job import Job
from mpeg7gen.pipeline.steps.keyframes import keyframe_indices
from mpeg7gen.weights.pretrained import obtain
from mpeg7gen.weights.resnet import RESNET

PICTURE_SIDE = 640


def prepare_likeness(settings: Settings) -> None:
    """For the `prepare` of each analysis that compares shots."""
    obtain(RESNET, settings.models_folder)


def likeness_model(analysis: str) -> ModelUse:
    """For `job.models`."""
    return ModelUse(analysis, RESNET.repository, RESNET.version)


def compare_shots(job: Job) -> "Likeness":
    """For `job.shared`, after the scan."""
    return Likeness(job)


class Likeness:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._embedder = PictureEmbedder(job.settings.models_folder)
        self._seen = job.look_at(job.shared(keyframe_indices), _Keyframes(job, self._embedder))

    @cached_property
    def shots(self) -> ShotLikeness:
        """After the close look."""
        seen = self._seen.result
        return compare(self._job.shots, list(seen), gather_looks(list(seen.values())), black=self._embedder.black)


class _Keyframes:
    def __init__(self, job: Job, embedder: PictureEmbedder) -> None:
        self._edges, self._embedder = job.reader.frame_edges, embedder
        self._looks: dict[Fraction, Vectors] = {}

    def add(self, frame: Frame) -> None:
        self._looks[self._edges[frame.index]] = look_of(frame.picture(PICTURE_SIDE), self._embedder)

    def result(self) -> dict[Fraction, Vectors]:
        return self._looks
