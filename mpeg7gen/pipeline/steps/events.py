from mpeg7gen.analysis.events.detection import find_events
from mpeg7gen.analysis.events.film import Film
from mpeg7gen.model.description import found
from mpeg7gen.model.scenes import Event
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model
from mpeg7gen.pipeline.listening import sound_of
from mpeg7gen.pipeline.meaning import understand
from mpeg7gen.pipeline.steps import scenes
from mpeg7gen.pipeline.steps.commercials import breaks_to_leave_out

prepare = scenes.prepare  # the same two models


def analyse(job: Job) -> Steps[Event]:
    yield Stage.SCAN
    job.shared(understand)
    job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    job.models.add(likeness_model("events"))
    events, job.structure = find_events(_film(job), job.shared(understand).embedder_for("events"))
    return events


def _film(job: Job) -> Film:
    results = {name: found(outcome) for name, outcome in job.outcomes.items()}
    likeness, video = job.shared(compare_shots).shots, job.reader.media.video
    heard = sound_of(job)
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
