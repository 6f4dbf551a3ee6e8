"""Keeps commercial breaks out of the results that describe the programme itself."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from mpeg7gen.analysis.revision.timeline import Timeline
from mpeg7gen.model.broadcast import Break
from mpeg7gen.model.cues import Cue, CueKind
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.labels import without
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.summary import Summary

WITHOUT_BREAKS = "scenes", "events", "summary"

_LEAST_PROGRAMME = 3  # seconds


def leave_a_programme(breaks: Iterable[Break], cues: Iterable[Cue], shots: Sequence[Shot]) -> bool:
    holes: Timeline[Break | Cue] = Timeline([*breaks, *(cue for cue in cues if cue.kind is not CueKind.TONE)])
    parts = (part for shot in shots for part in without(shot.span, (each.span for each in holes.meeting(shot.span))))
    return sum(part.duration for part in parts) >= _LEAST_PROGRAMME


def without_reviewed_breaks(description: Description) -> Description:
    """What nobody has reviewed gives way to a person's breaks. Scenes may then end inside a shot."""
    marked = found(description.commercials) if "commercials" in description.reviewed else ()
    if not marked or not leave_a_programme(marked, found(description.cues), found(description.shots)):
        return description
    breaks = Timeline(marked)
    results: dict[str, Iterable[Any]] = {
        "scenes": (
            replace(scene, span=part)
            for scene in found(description.scenes)
            for part in without(scene.span, (each.span for each in breaks.meeting(scene.span)))
        ),
        "events": (event for event in found(description.events) if not breaks.covering(event.span)),
        "summary": (kept for each in found(description.summary) if (kept := _summary(each, breaks)).highlights),
    }
    names = (name for name in WITHOUT_BREAKS if found(description.outcomes[name]) and name not in description.reviewed)
    changes: dict[str, Any] = {name: tuple(results[name]) for name in names}
    return replace(description, **changes)


def _summary(summary: Summary, breaks: Timeline[Break]) -> Summary:
    highlights = tuple(each for each in summary.highlights if not breaks.covering(each.span))
    kept = Timeline(highlights)
    posters = (summary.poster, *(each.keyframe for each in highlights))
    return replace(
        summary,
        highlights=highlights,
        shorter=tuple(each for each in summary.shorter if kept.covering(each.span)),
        poster=next((time for time in posters if time is not None and not breaks.at(time)), None),
        video=summary.video if highlights == summary.highlights else None,
    )
