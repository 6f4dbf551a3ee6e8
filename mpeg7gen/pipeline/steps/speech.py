from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mpeg7gen.analysis.speech.recognition import Ear, chance_of_language
from mpeg7gen.analysis.speech.transcript import Transcript, transcribe
from mpeg7gen.analysis.speech.voice import Stretch, find_voice
from mpeg7gen.features.speech.whisper import Whisper
from mpeg7gen.media.captions.reading import embedded_tracks, sidecar_tracks
from mpeg7gen.media.captions.track import CaptionTrack
from mpeg7gen.media.cores import network_threads, usable_cores
from mpeg7gen.model.description import ModelUse
from mpeg7gen.model.languages import base_language, language_tag
from mpeg7gen.model.settings import MODEL_NAMES, Settings
from mpeg7gen.model.sound import SPOKEN, Utterance
from mpeg7gen.pipeline.job import NO_SOUND, Job, Stage, Steps
from mpeg7gen.pipeline.listening import Heard, listen
from mpeg7gen.weights.whisper import WhisperFiles, find_whisper, load_whisper

_SHORT = 30  # seconds: a clip costs a whole window, which far outlasts its close look


def prepare(settings: Settings) -> None:
    files = _find(settings)
    if settings.model_for("speech") not in MODEL_NAMES["speech"]:
        load_whisper(files, network_threads())  # a user's folder has no checksums to vouch for it


def analyse(job: Job) -> Steps[Utterance]:
    used: set[ModelUse] = set()

    @cache
    def whisper() -> Whisper:
        files = _find(job.settings)
        used.add(ModelUse("speech", files.name, files.version))
        return Whisper(load_whisper(files, network_threads(alone=job.reader.media.duration <= _SHORT)))

    tracks = sidecar_tracks(job.reader.path)
    listening = job.shared(listen)
    if language := job.settings.language:
        listening.speaks_it = lambda samples: chance_of_language(whisper(), samples, language)
    job.reader.collect_embedded_text()
    yield Stage.SCAN
    tracks += embedded_tracks(job.reader.embedded_text)
    hearing = listening.heard()
    transcribing = job.background.submit(lambda: _transcribe(job, tracks, hearing.result(), whisper))
    yield Stage.CLOSE_LOOK
    transcript = transcribing.result()
    if not tracks and hearing.result() is None:
        return NO_SOUND
    job.models |= used
    job.omissions += transcript.omissions
    return tuple(transcript.utterances)


def _transcribe(
    job: Job, tracks: Sequence[CaptionTrack], heard: Heard | None, whisper: Callable[[], Whisper]
) -> Transcript:
    nothing, checkpoint = np.zeros(0, np.float32), job.background.checkpoint

    def has_cores_to_spare() -> bool:
        return job.has_looked and usable_cores() > 1

    if heard is None:
        ear = Ear(whisper, lambda start, end: nothing, find_voice(nothing, nothing, ()), checkpoint, has_cores_to_spare)
    else:
        spans = (segment.span for segment in heard.segments if segment.kind in SPOKEN)
        voice = find_voice(heard.speech, heard.level, (Stretch(float(span.start), float(span.end)) for span in spans))
        ear = Ear(whisper, heard.samples, voice, checkpoint, has_cores_to_spare)
    tagged = language_tag(heard.language if heard else None)
    return transcribe(
        job.reader.media, tracks, ear, language=job.settings.language, tagged=tagged and base_language(tagged)
    )


def _find(settings: Settings) -> WhisperFiles:
    return find_whisper(settings.model_for("speech"), settings.models_folder)
