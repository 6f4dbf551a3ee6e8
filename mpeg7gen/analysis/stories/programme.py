"""What the other analyses found in a programme. Any of it may be missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.clusters import ShotLikeness
from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.features.text.rectangle import Rectangle
from mpeg7gen.model.cues import Cue
from mpeg7gen.model.media import Media
from mpeg7gen.model.motion import ShotMotion
from mpeg7gen.model.regions import Face
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import SoundSegment, Utterance
from mpeg7gen.model.time import Span

Column: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.intp]
Vectors: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class ScreenLine:
    """One stay of a line of text. In a script that cannot be read, its place and time still say much."""

    start: float
    end: float
    box: Rectangle  # in shares of the upright picture
    words: str  # the recogniser's best guess
    is_trusted: bool  # the description gives these words


@dataclass(frozen=True)
class Programme:
    media: Media
    sentences: Sentences
    meanings: Vectors  # of the sentences; no rows where they were too few to weigh
    transcript: Sequence[Utterance] = ()
    shots: Sequence[Shot] = ()
    keyframes: Sequence[Fraction] = ()
    likeness: ShotLikeness | None = None
    motion: Sequence[ShotMotion] = ()
    faces: Sequence[Face] = ()
    lines: Sequence[ScreenLine] = ()  # in order of their start
    sound: Sequence[SoundSegment] = ()
    voice: Sequence[tuple[float, float]] = ()  # the start and end of each stretch with a voice
    cues: Sequence[Cue] = ()
    breaks: Sequence[Span] = ()
