"""Scenes."""

from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.segments import add_time, is_a, read_confidence, read_span, require_unit
from mpeg7gen.formats.mpeg7.terms import decomposition_criteria, structural_unit
from mpeg7gen.formats.mpeg7.timelines import add_segment, add_timeline, timeline_segments
from mpeg7gen.model.scenes import Scene

CRITERIA = decomposition_criteria("50")
SCENE = structural_unit("20", "Scene")
STORY = structural_unit("21", "Story")  # the profile gives stories the same criteria


def write(scenes: tuple[Scene, ...], writing: Writing) -> None:
    spans = [scene.span for scene in scenes]
    timeline = add_timeline(writing.programme, writing.whole, spans, "scenes", "scenes", CRITERIA)
    for number, scene in enumerate(scenes, 1):
        segment = add_segment(timeline, "AudioVisualSegment", f"scene-{number}", SCENE, scene.confidence)
        add_time(segment, scene.span, writing.tick)


def read(reading: Reading) -> tuple[Scene, ...]:
    scenes = []
    for segment in timeline_segments([reading.programme], CRITERIA):
        if not is_a(segment, STORY):
            require_unit(segment, SCENE)
            scenes.append(Scene(read_span(segment, reading.tick), read_confidence(segment)))
    return tuple(scenes)
