"""What is heard: classes of sound, loudness and the transcript."""

from dataclasses import dataclass
from enum import StrEnum

from mpeg7gen.model.time import Span


class SoundKind(StrEnum):
    SPEECH = "speech"
    MUSIC = "music"
    SPEECH_OVER_MUSIC = "speech-over-music"
    QUIET_MUSIC = "quiet-music"
    SILENCE = "silence"
    OTHER = "other"


SPOKEN = frozenset({SoundKind.SPEECH, SoundKind.SPEECH_OVER_MUSIC})
MUSICAL = frozenset({SoundKind.MUSIC, SoundKind.QUIET_MUSIC, SoundKind.SPEECH_OVER_MUSIC})


@dataclass(frozen=True, slots=True)
class SoundSegment:
    span: Span
    kind: SoundKind
    confidence: float


@dataclass(frozen=True, slots=True)
class Loudness:
    """By EBU R 128, in tenths."""

    integrated: float  # LUFS
    range: float  # LU
    true_peak: float  # dBTP


@dataclass(frozen=True, slots=True)
class Soundtrack:
    """The programme's sound."""

    tracks: tuple[int, ...]  # the audio tracks that carry it, counted from 1
    segments: tuple[SoundSegment, ...]  # at least one; in order, not overlapping
    loudness: Loudness | None  # None when too quiet or too short to measure


class TranscriptSource(StrEnum):
    SIDECAR = "sidecar"
    SUBTITLES = "subtitles"  # a stream of the master
    CLOSED_CAPTIONS = "closed-captions"  # CEA-608
    RECOGNITION = "recognition"


@dataclass(frozen=True, slots=True)
class Utterance:
    span: Span
    words: str
    language: str | None  # a BCP 47 tag such as "en"
    source: TranscriptSource
    confidence: float
