"""Keeps a description whole after some of its results were replaced by a person's, or by those of another run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from mpeg7gen.analysis.revision.breaks import without_reviewed_breaks
from mpeg7gen.analysis.revision.timeline import Edges, Timeline
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.labels import overlap
from mpeg7gen.model.motion import ShotMotion
from mpeg7gen.model.regions import Face
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.summary import Highlight
from mpeg7gen.model.time import Span

NEAR = Fraction(1, 2)  # seconds within which a time is taken to mean a shot's edge


def cut_at(shots: Sequence[Shot], times: Iterable[Fraction]) -> tuple[Shot, ...]:
    """A scene changes only where the shot does, so one that starts inside a shot shows a cut that was missed."""
    edges, timeline = Edges(shots), Timeline(shots)
    cuts: dict[Shot, list[Fraction]] = {}
    for time in sorted(times):
        if (shot := timeline.at(time)) and abs(edges.nearest(time) - time) > NEAR:
            made = cuts.setdefault(shot, [])
            made += [time] if not made or time - made[-1] > NEAR else []
    return tuple(
        Shot(Span(start, end), shot.confidence, shot.transition if end == shot.span.end else None)
        for shot in shots
        for start, end in pairwise([shot.span.start, *cuts.get(shot, ()), shot.span.end])
    )


def mended(description: Description) -> Description:
    """What hangs on shots is laid on the present ones, and nothing refers to a keyframe that is gone."""
    if shots := found(description.shots):
        description = _on_shots(without_reviewed_breaks(description), shots)
    else:
        description = replace(description, shot_categories=())
    return _without_lost_keyframes(description)


def _on_shots(description: Description, shots: Sequence[Shot]) -> Description:
    timeline, edges = Timeline(shots), Edges(shots)
    results: dict[str, Any] = {
        "keyframes": (each for each in found(description.keyframes) if timeline.at(each.time)),
        "motion": _motion(found(description.motion), shots),
        "faces": sorted(_faces(found(description.faces), timeline), key=lambda face: face.span.start),
        "scenes": edges.moved_to(found(description.scenes)),
        "events": edges.moved_to(found(description.events)),
    }
    changes: dict[str, Any] = {name: tuple(each) for name, each in results.items() if found(description.outcomes[name])}
    if structure := description.structure:
        features = Timeline(structure.shots)
        laid = (replace(each, span=shot.span) for shot in shots if (each := features.covering(shot.span)))
        changes["structure"] = replace(structure, shots=tuple(laid), sequences=edges.moved_to(structure.sequences))
    return replace(description, shot_categories=tuple(_categories(description, shots)), **changes)


def _motion(motions: Sequence[ShotMotion], shots: Sequence[Shot]) -> Iterator[ShotMotion]:
    timeline = Timeline(motions)
    for shot in shots:
        if parts := timeline.meeting(shot.span):
            moves = (move for part in parts for move in part.moves if overlap(move.span, shot.span))
            inside = tuple(replace(move, span=clipped(move.span, shot.span)) for move in moves)
            yield replace(max(parts, key=lambda part: overlap(part.span, shot.span)), span=shot.span, moves=inside)


def _faces(faces: Sequence[Face], shots: Timeline[Shot]) -> Iterator[Face]:
    for face in faces:
        for shot in shots.meeting(face.span):
            seen = (each for each in face.sightings if overlap(each.span, shot.span))
            if inside := tuple(replace(each, span=clipped(each.span, shot.span)) for each in seen):
                yield replace(face, sightings=inside)


def _categories(description: Description, shots: Sequence[Shot]) -> Iterator[CategorisedShot]:
    if not description.shot_categories:
        return
    categories, breaks = Timeline(description.shot_categories), Timeline(found(description.commercials))
    breaks_are_sure = "commercials" in description.reviewed
    for shot in shots:
        if breaks_are_sure and breaks.covering(shot.span):
            yield CategorisedShot(shot.span, ShotCategory.COMMERCIAL, 1.0)
        elif (each := categories.covering(shot.span)) and not (
            breaks_are_sure and each.category is ShotCategory.COMMERCIAL
        ):
            yield replace(each, span=shot.span)


def _without_lost_keyframes(description: Description) -> Description:
    times = {keyframe.time for keyframe in found(description.keyframes)}

    def present(time: Fraction | None) -> Fraction | None:
        return time if time in times else None

    def shown(highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
        return tuple(replace(each, keyframe=present(each.keyframe)) for each in highlights)

    results: dict[str, Any] = {
        "events": (
            replace(event, keyframes=tuple(time for time in event.keyframes if time in times))
            for event in found(description.events)
        ),
        "stories": (replace(story, keyframe=present(story.keyframe)) for story in found(description.stories)),
        "summary": (
            replace(each, highlights=shown(each.highlights), shorter=shown(each.shorter), poster=present(each.poster))
            for each in found(description.summary)
        ),
    }
    changes: dict[str, Any] = {name: tuple(each) for name, each in results.items() if found(description.outcomes[name])}
    return replace(description, **changes)


def clipped(span: Span, to: Span) -> Span:
    return Span(max(span.start, to.start), min(span.end, to.end))
