from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.events.detection import find_events
from mpeg7gen.analysis.events.film import Film
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.model.description import ModelUse, found
from mpeg7gen.model.scenes import Event
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model
from mpeg7gen.pipeline.listening import listen
from mpeg7gen.pipeline.steps import scenes
from mpeg7gen.pipeline.steps.commercials import breaks_to_leave_out
from mpeg7gen.weights.minilm import MINILM

prepare = scenes.prepare  # the same two models


def analyse(job: Job) -> Steps[Event]:
    yield Stage.SCAN
    job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    job.models.add(likeness_model("events"))

    @cache
    def embedder() -> TextEmbedder:
        job.models.add(ModelUse("events", MINILM.repository, MINILM.version))
        return TextEmbedder(job.settings.models_folder)

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        return embedder().embed(texts)

    events, job.structure = find_events(_film(job), embed)
    return events


def _film(job: Job) -> Film:
    results = {name: found(outcome) for name, outcome in job.outcomes.items()}
    likeness, video = job.shared(compare_shots).shots, job.reader.media.video
    heard = job.shared(listen).heard().result() if results.get("audio") else None
    assert video  # there are shots
    return Film(
        video=video,
        shots=job.shots,
        keyframes=[keyframe.time for keyframe in results["keyframes"]],
        clusters=likeness.clusters,
        embeddings=likeness.embeddings,
        motion=results.get("motion", ()),
        faces=results.get("faces", ()),
        sound=heard.segments if heard else (),
        levels=heard.level if heard else (),
        transcript=results.get("speech", ()),
        cues=results.get("cues", ()),
        scenes=results.get("scenes", ()),
        commercials=breaks_to_leave_out(job),
    )
