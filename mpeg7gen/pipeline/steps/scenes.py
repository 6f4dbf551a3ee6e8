from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.scenes import find_scenes, joins_of
from mpeg7gen.analysis.scenes.partition import Odds
from mpeg7gen.analysis.scenes.signs import ambience_odds, sound_class_odds, transition_odds
from mpeg7gen.analysis.scenes.topics import topic_odds
from mpeg7gen.features.appearance import AppearanceExtractor
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.model.description import ModelUse, found
from mpeg7gen.model.scenes import Scene
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model, prepare_likeness
from mpeg7gen.pipeline.listening import listen
from mpeg7gen.pipeline.steps.commercials import breaks_to_leave_out
from mpeg7gen.weights.minilm import MINILM
from mpeg7gen.weights.pretrained import obtain


def prepare(settings: Settings) -> None:
    prepare_likeness(settings)
    if "speech" not in settings.skip:
        obtain(MINILM, settings.models_folder)


def analyse(job: Job) -> Steps[Scene]:
    job.scan_with(AppearanceExtractor)
    yield Stage.SCAN
    likeness = job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    job.models.add(likeness_model("scenes"))
    signs = np.sum(list(signs_at_joins(job).values()), axis=0)
    cues = found(job.outcomes.get("cues", ()))
    return find_scenes(job.shots, likeness.shots, signs, cues, breaks=breaks_to_leave_out(job))


def signs_at_joins(job: Job) -> dict[str, Odds]:
    """After the close look: the log-odds from each kind of evidence that the job has."""

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        job.models.add(ModelUse("scenes", MINILM.repository, MINILM.version))
        return TextEmbedder(job.settings.models_folder).embed(texts)

    joins = joins_of(job.shots, job.shared(compare_shots).shots.pictured)
    signs = {
        "transitions": transition_odds(joins, job.scan_with(AppearanceExtractor).result.black, job.reader.frame_edges),
        "words": topic_odds([join.end for join in joins], found(job.outcomes.get("speech", ())), embed),
    }
    if found(job.outcomes.get("audio", ())) and (heard := job.shared(listen).heard().result()):
        signs["sound"] = sound_class_odds(joins, heard.segments) + ambience_odds(joins, heard.samples)
    return signs
