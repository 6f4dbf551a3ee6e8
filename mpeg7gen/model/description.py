"""A description: all that is known about one master."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias, TypeVar

from mpeg7gen.model.annotations import Annotation
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.broadcast import Break, CategorisedShot, Story
from mpeg7gen.model.cues import Cue
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.model.media import Master, Media
from mpeg7gen.model.motion import ShotMotion
from mpeg7gen.model.regions import Face, MovingObject, ScreenText
from mpeg7gen.model.scenes import Event, Scene, Structure
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import Soundtrack, Utterance
from mpeg7gen.model.summary import Summary
from mpeg7gen.model.time import Span
from mpeg7gen.model.version import FOREIGN_FORMAT, FORMAT_VERSION, TOOL_VERSION

# Every description gives a status for each of these. Each is a field of `Description`.
ANALYSIS_NAMES = (
    "shots", "keyframes", "cues", "motion", "faces", "objects", "text", "audio", "speech",
    "scenes", "events", "commercials", "stories", "genres", "summary",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class NotAnalysed:
    reason: str


@dataclass(frozen=True, slots=True)
class Failed:
    reason: str


Result = TypeVar("Result")
Outcome: TypeAlias = tuple[Result, ...] | NotAnalysed | Failed  # an empty tuple: analysed, and none found

SWITCHED_OFF = NotAnalysed("switched off in the settings")


def found(outcome: Outcome[Result]) -> tuple[Result, ...]:
    """The results, for callers to whom it does not matter why there are none."""
    return outcome if isinstance(outcome, tuple) else ()


@dataclass(frozen=True, slots=True, order=True)
class ModelUse:
    analysis: str
    name: str
    version: str


@dataclass(frozen=True, slots=True, order=True)
class Omission:
    """Something that an analysis met but could not make out, and so left out."""

    analysis: str
    span: Span
    reason: str


@dataclass(frozen=True, slots=True)
class Provenance:
    """With `Master`, all that is needed to tell whether a description is current."""

    created: datetime  # in UTC, whole seconds
    settings_fingerprint: str
    models: tuple[ModelUse, ...] = ()  # sorted
    captions_sha256: str | None = None  # of the caption files beside the master
    tool_version: str = TOOL_VERSION
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True, slots=True)
class Description:
    """The results of each analysis are in order of their start."""

    master: Master
    media: Media
    provenance: Provenance
    identifier: str | None = None  # the archive's own
    title: str | None = None
    shots: Outcome[Shot] = SWITCHED_OFF
    keyframes: Outcome[Keyframe] = SWITCHED_OFF
    cues: Outcome[Cue] = SWITCHED_OFF
    motion: Outcome[ShotMotion] = SWITCHED_OFF
    faces: Outcome[Face] = SWITCHED_OFF
    objects: Outcome[MovingObject] = SWITCHED_OFF
    text: Outcome[ScreenText] = SWITCHED_OFF
    audio: Outcome[Soundtrack] = SWITCHED_OFF  # one at most
    speech: Outcome[Utterance] = SWITCHED_OFF
    scenes: Outcome[Scene] = SWITCHED_OFF
    events: Outcome[Event] = SWITCHED_OFF
    commercials: Outcome[Break] = SWITCHED_OFF
    stories: Outcome[Story] = SWITCHED_OFF
    genres: Outcome[Genre] = SWITCHED_OFF  # best first
    summary: Outcome[Summary] = SWITCHED_OFF  # one at most
    structure: Structure | None = None  # comes with `events`
    omissions: tuple[Omission, ...] = ()  # sorted
    shot_categories: tuple[CategorisedShot, ...] = ()  # come with `stories`
    reviewed: frozenset[str] = frozenset()  # the analyses whose results a person has corrected
    annotations: tuple[Annotation, ...] = ()  # only in another system's description

    @property
    def is_foreign(self) -> bool:
        """Another system wrote it, so it has no tracks, checksum or creation time."""
        return self.provenance.format_version == FOREIGN_FORMAT

    @property
    def outcomes(self) -> dict[str, Outcome[object]]:
        return {name: getattr(self, name) for name in ANALYSIS_NAMES}

    @property
    def assets(self) -> tuple[Asset, ...]:
        images = (keyframe.image for keyframe in found(self.keyframes))
        return (*images, *(asset for summary in found(self.summary) for asset in summary.assets))
