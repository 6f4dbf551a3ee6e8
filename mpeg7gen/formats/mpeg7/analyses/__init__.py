"""Where each analysis's results stand in the document. A new analysis needs a module, a row here, and the schema."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from mpeg7gen.formats.mpeg7.analyses import (
    audio,
    commercials,
    cues,
    events,
    faces,
    genres,
    keyframes,
    motion,
    objects,
    scenes,
    shots,
    speech,
    stories,
    summary,
    text,
)
from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.model.description import Result


@dataclass(frozen=True, slots=True)
class Section(Generic[Result]):
    write: Callable[[tuple[Result, ...], Writing], None]  # called only when there are results
    read: Callable[[Reading], tuple[Result, ...]]
    count: Callable[[tuple[Result, ...]], int] = len  # what the status calls the count


# Keyed by the field of `Description`, and written in this order: results that nest in others come after them.
SECTIONS: dict[str, Section[Any]] = {
    "shots": Section(shots.write, shots.read),
    "motion": Section(motion.write, motion.read, motion.count),
    "keyframes": Section(keyframes.write, keyframes.read),
    "cues": Section(cues.write, cues.read),
    "faces": Section(faces.write, faces.read),
    "objects": Section(objects.write, objects.read),
    "text": Section(text.write, text.read),
    "audio": Section(audio.write, audio.read, audio.count),
    "speech": Section(speech.write, speech.read),
    "scenes": Section(scenes.write, scenes.read),
    "events": Section(events.write, events.read),
    "commercials": Section(commercials.write, commercials.read),
    "stories": Section(stories.write, stories.read),
    "genres": Section(genres.write, genres.read),
    "summary": Section(summary.write, summary.read, summary.count),
}
