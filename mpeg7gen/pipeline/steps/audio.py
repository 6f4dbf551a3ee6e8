from dataclasses import fields

import numpy as np

from mpeg7gen.features.sound import voice
from mpeg7gen.model.description import ModelUse
from mpeg7gen.model.sound import Soundtrack
from mpeg7gen.pipeline.job import NO_SOUND, Job, Stage, Steps
from mpeg7gen.pipeline.listening import listen
from mpeg7gen.weights.fitted import chosen_model


def analyse(job: Job) -> Steps[Soundtrack]:
    listening = job.shared(listen)
    yield Stage.SCAN
    hearing = listening.heard()
    yield Stage.CLOSE_LOOK
    if (heard := hearing.result()) is None:
        return NO_SOUND
    measured = {field.name: getattr(heard.evidence, field.name) for field in fields(heard.evidence)}
    job.evidence["audio"] = measured | {"seconds": np.array(heard.seconds)}
    model = chosen_model("audio", job.settings)
    job.models.add(ModelUse("audio", model.name, model.version))
    job.models.add(ModelUse("audio", voice.MODEL_NAME, voice.MODEL_VERSION))
    return (Soundtrack(heard.tracks, heard.segments, heard.loudness),)
