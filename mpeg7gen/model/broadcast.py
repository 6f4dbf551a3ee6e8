"""What a broadcast is divided into: commercial breaks and news stories."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from mpeg7gen.model.genres import Genre
from mpeg7gen.model.time import Span


@dataclass(frozen=True, slots=True)
class Spot:
    span: Span
    confidence: float


@dataclass(frozen=True, slots=True)
class Break:
    span: Span
    confidence: float
    spots: tuple[Spot, ...] = ()  # inside it, in order, not overlapping


class StoryKind(StrEnum):
    NEWS = "news"
    MISCELLANEOUS = "miscellaneous"  # all that lies between two news stories


@dataclass(frozen=True, slots=True)
class Topic:
    uri: str  # of an IPTC Media Topic, or urn:x-mpeg7gen:cs:Topic:… for a term that a person gave
    name: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Story:
    span: Span  # may start or end inside a shot
    kind: StoryKind
    confidence: float
    headline: str | None = None
    keywords: tuple[str, ...] = ()
    keyframe: Fraction | None = None  # the time of the keyframe that stands for it
    topic: Topic | None = None
    genres: tuple[Genre, ...] = ()  # best first


class ShotCategory(StrEnum):
    """The part that a shot plays in a bulletin."""

    COMMERCIAL = "commercial"
    ANCHOR = "anchor"
    TWO_ANCHORS = "two-anchors"
    WEATHER = "weather"
    FINANCE = "finance"
    PROGRAMME_LOGO = "programme-logo"
    LIVE_REPORT = "live-report"
    PEOPLE = "people"
    SPEECH = "speech-or-interview"
    SPORT = "sport"
    TEXT = "text"
    STILL = "still"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class CategorisedShot:
    span: Span  # the shot's
    category: ShotCategory
    confidence: float
