"""The programme's sound, heard once for all the analyses that use it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.audio.choice import Choice, choose, choose_only
from mpeg7gen.analysis.audio.classes import classify
from mpeg7gen.analysis.audio.loudness import measure_loudness
from mpeg7gen.analysis.audio.tones import find_tones
from mpeg7gen.features.sound.evidence import SoundEvidence, measure
from mpeg7gen.features.sound.mixing import mix
from mpeg7gen.features.sound.probes import probe_channels
from mpeg7gen.features.sound.recording import Recorder
from mpeg7gen.features.sound.spool import RATE, STEP, SampleSpool
from mpeg7gen.media.sound_decoder import SoundBlock
from mpeg7gen.model.description import found
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.sound import Loudness, SoundSegment
from mpeg7gen.model.time import Span, snap
from mpeg7gen.pipeline.job import Job
from mpeg7gen.weights.fitted import chosen_model


@dataclass(frozen=True, slots=True)
class Heard:
    """Times are those of the programme, which the sound fills exactly."""

    tracks: tuple[int, ...]  # counted from 1
    channels: frozenset[tuple[int, str]]  # those of the tracks that carry the programme, by track and name
    language: str | None  # as the container tags it
    seconds: float
    speech: NDArray[np.float32]  # the probability of a voice, for each STEP
    level: NDArray[np.float32]  # dBFS, for each STEP
    segments: tuple[SoundSegment, ...]
    tones: tuple[Span, ...]  # line-up tone
    loudness: Loudness | None
    mixed: SampleSpool = field(repr=False)
    evidence: SoundEvidence = field(repr=False)  # what the classes were decided from

    def samples(self, start: float, end: float) -> NDArray[np.float32]:
        """Mono at RATE and as loud as it was recorded, cut to the programme. Safe on any thread."""
        first, stop = (round(min(max(time, 0), self.seconds) * RATE) for time in (start, end))
        return self.mixed.read(first, max(0, stop - first))


def listen(job: Job) -> "Listening":
    """For `job.shared`, before the scan."""
    return Listening(job)


def sound_of(job: Job) -> Heard | None:
    """After the close look, for an analysis that is helped by `audio`. None if that has not run, or has failed."""
    return job.shared(listen).heard().result() if found(job.outcomes.get("audio", ())) else None


class Listening:
    def __init__(self, job: Job) -> None:
        self._job = job
        # The chance that some speech is in the language of the settings. Set by an analysis that has a model for it.
        self.speaks_it: Callable[[NDArray[np.float32]], float] | None = None
        self._recorder = Recorder()
        self._fault: Exception | None = None  # kept for whoever asks, so that the scan carries on
        self._heard: Future[Heard | None] | None = None
        count, wanted = len(job.reader.sound_tracks), job.settings.audio_track
        self._tracks = [track for track in range(1, count + 1) if wanted in (None, track)]
        if count and not self._tracks:
            self._fault = FileError(job.reader.path.name, f"there is no audio track {wanted}: the master has {count}")
        job.reader.collect_sound(self._tracks, self._begin)
        job.when_read(self.heard)

    def heard(self) -> Future[Heard | None]:
        """After the scan. The result is None for a master without sound."""
        self._heard = self._heard or self._job.background.submit(self._hear)
        return self._heard

    def _begin(self) -> Callable[[SoundBlock], None]:
        self._recorder = Recorder()
        return self._record

    def _record(self, block: SoundBlock) -> None:
        if self._fault is None:
            try:
                self._recorder.add(block)
            except Exception as fault:
                self._fault = fault

    def _hear(self) -> Heard | None:
        if self._fault is not None:
            raise self._fault
        if not self._tracks:
            return None
        media, checkpoint = self._job.reader.media, self._job.background.checkpoint
        count = round(media.duration * RATE)
        if (choice := self._choose()) is None:
            return None
        mixed = mix(choice.mix, count, checkpoint)
        evidence = measure(mixed.read, count, checkpoint)
        tones, model = find_tones(evidence), chosen_model("audio", self._job.settings).arrays

        def time_of(step: int) -> Fraction:
            return min(snap(step * STEP, media.tick), media.duration)

        line_up = (Span(time_of(tone.first), time_of(tone.stop)) for tone in tones if tone.is_line_up)
        return Heard(
            tracks=choice.tracks,
            channels=frozenset((channel.track, channel.name) for channel, _ in choice.mix),
            language=media.audio[choice.tracks[0] - 1].language,
            seconds=float(media.duration),
            speech=evidence.voice,
            level=evidence.level,
            segments=classify(evidence, model, tones, duration=media.duration, tick=media.tick),
            tones=tuple(span for span in line_up if span.duration),
            loudness=measure_loudness(choice.loudness),
            mixed=mixed,
            evidence=evidence,
        )

    def _choose(self) -> Choice | None:
        job, reader = self._job, self._job.reader
        channels = self._recorder.finish(reader.sound_placements, float(reader.media.duration))
        if not channels:
            if any(reader.sound_placements[track] for track in self._tracks):
                raise FileError(reader.path.name, "none of its sound can be decoded")
            return None  # announced, but never sent
        sounding = [channel for channel in channels if channel.spool]
        if len(sounding) < 2:
            return choose_only(sounding, self._tracks[0])
        probes, speaks_it = probe_channels(channels, job.background.checkpoint), self.speaks_it
        listener = (lambda probe: speaks_it(probe.speech_samples())) if speaks_it else None
        return choose(probes, reader.sound_tracks, job.settings.language, listener)
