import numpy as np

from mpeg7gen.analysis.commercials.breaks import find_breaks
from mpeg7gen.analysis.commercials.evidence import gather_evidence
from mpeg7gen.analysis.commercials.recording import Recording, Sound, cuts_of
from mpeg7gen.analysis.revision.breaks import leave_a_programme
from mpeg7gen.features.appearance import AppearanceExtractor
from mpeg7gen.features.overlays.extractor import Glances
from mpeg7gen.features.overlays.graphics import graphics_shown
from mpeg7gen.model.broadcast import Break
from mpeg7gen.model.description import ModelUse, found
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model, prepare_likeness
from mpeg7gen.pipeline.listening import sound_of
from mpeg7gen.pipeline.meaning import prepare_meaning, understand
from mpeg7gen.pipeline.table import can_run
from mpeg7gen.weights.fitted import chosen_model


def prepare(settings: Settings) -> None:
    if can_run("keyframes", settings):
        prepare_likeness(settings)
    prepare_meaning(settings)


def analyse(job: Job) -> Steps[Break]:
    job.scan_with(AppearanceExtractor)
    job.scan_with(Glances)
    job.reader.collect_splice_marks()
    yield Stage.SCAN
    job.shared(understand)
    if can_run("keyframes", job.settings):
        job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    recording = _recording(job)
    meanings = job.shared(understand).embedder_for("commercials")(recording.sentences.texts)
    job.evidence["commercials"] = evidence = gather_evidence(recording, meanings)
    model = chosen_model("commercials", job.settings)
    job.models.add(ModelUse("commercials", model.name, model.version))
    return find_breaks(model.arrays, evidence, job.reader.media.tick)


def breaks_to_leave_out(job: Job) -> tuple[Span, ...]:
    """For the analyses of the programme itself. None, if the master shows nothing else."""
    breaks, cues = found(job.outcomes.get("commercials", ())), found(job.outcomes.get("cues", ()))
    return tuple(each.span for each in breaks) if breaks and leave_a_programme(breaks, cues, job.shots) else ()


def _recording(job: Job) -> Recording:
    reader, glances, outcomes = job.reader, job.scan_with(Glances).result, job.outcomes
    assert reader.media.video  # there are shots
    likeness = sound = None
    if found(outcomes.get("keyframes", ())):
        likeness = job.shared(compare_shots).shots
        job.models.add(likeness_model("commercials"))
    if heard := sound_of(job):
        layouts = reader.channel_counts.get(heard.tracks[0], [])
        sound = Sound(heard.level, heard.speech, heard.segments, heard.samples, layouts)
    texts = outcomes.get("text")
    return Recording(
        frame_edges=np.fromiter(reader.frame_edges, float, len(reader.frame_edges)),
        size=(reader.media.video.width, reader.media.video.height),
        appearance=job.scan_with(AppearanceExtractor).result,
        shots=job.shots,
        glances=np.array(glances.times),
        graphics=graphics_shown(glances, cuts_of(job.shots)),
        shapes=np.array(glances.shapes),
        sentences=job.shared(understand).sentences,
        likeness=likeness,
        texts=texts if isinstance(texts, tuple) else None,
        sound=sound,
        speech=found(outcomes.get("speech", ())),
        cues=found(outcomes.get("cues", ())),
        marks=reader.splice_marks,
    )
