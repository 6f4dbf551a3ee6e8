import numpy as np

from mpeg7gen.analysis.scenes import find_scenes, joins_of
from mpeg7gen.analysis.scenes.partition import Odds
from mpeg7gen.analysis.scenes.signs import ambience_odds, sound_class_odds, transition_odds
from mpeg7gen.analysis.scenes.topics import topic_odds
from mpeg7gen.features.appearance import AppearanceExtractor
from mpeg7gen.model.description import found
from mpeg7gen.model.scenes import Scene
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model, prepare_likeness
from mpeg7gen.pipeline.listening import sound_of
from mpeg7gen.pipeline.meaning import prepare_meaning, understand
from mpeg7gen.pipeline.steps.commercials import breaks_to_leave_out


def prepare(settings: Settings) -> None:
    prepare_likeness(settings)
    prepare_meaning(settings)


def analyse(job: Job) -> Steps[Scene]:
    job.scan_with(AppearanceExtractor)
    yield Stage.SCAN
    job.shared(understand)
    likeness = job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    job.models.add(likeness_model("scenes"))
    signs = np.sum(list(signs_at_joins(job).values()), axis=0)
    cues = found(job.outcomes.get("cues", ()))
    return find_scenes(job.shots, likeness.shots, signs, cues, breaks=breaks_to_leave_out(job))


def signs_at_joins(job: Job) -> dict[str, Odds]:
    """After the close look: the log-odds from each kind of evidence that the job has."""
    embed = job.shared(understand).embedder_for("scenes")
    joins = joins_of(job.shots, job.shared(compare_shots).shots.pictured)
    signs = {
        "transitions": transition_odds(joins, job.scan_with(AppearanceExtractor).result.black, job.reader.frame_edges),
        "words": topic_odds([join.end for join in joins], found(job.outcomes.get("speech", ())), embed),
    }
    if heard := sound_of(job):
        signs["sound"] = sound_class_odds(joins, heard.segments) + ambience_odds(joins, heard.samples)
    return signs
