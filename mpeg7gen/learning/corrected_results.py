"""A person's rows as results. A row that is the same stretch as an earlier result inherits that one's detail.

Each function takes a description and the rows of one kind, on its ticks and in order. A fault is a ValueError.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from mpeg7gen.analysis.revision import clipped, cut_at
from mpeg7gen.analysis.revision.timeline import Edges, Timeline
from mpeg7gen.formats.labels import seconds
from mpeg7gen.learning.terms import genre_term, topic_named
from mpeg7gen.model.broadcast import Break, Story, StoryKind
from mpeg7gen.model.cues import Cue, CueKind
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.labels import Label, is_whole, overlap
from mpeg7gen.model.scenes import Event, EventKind, Scene
from mpeg7gen.model.shots import Shot, Transition, TransitionKind
from mpeg7gen.model.sound import SoundKind, SoundSegment, Soundtrack
from mpeg7gen.model.summary import Highlight, Summary
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import plain

SURE = 1.0
_UNLABELLED_END = 2  # seconds before the first shot or after the last, which they take in


def shots(description: Description, rows: Sequence[Label]) -> Description:
    whole, spans = description.media.whole, [row.span for row in rows]
    if description.media.video is None:
        raise ValueError("it has shot rows, but the master has no video")
    if not spans or spans[0].start > _UNLABELLED_END or whole.end - spans[-1].end > _UNLABELLED_END:
        raise ValueError(f"the shots must run from 0 to the programme's end at {seconds(whole.end)}")
    spans[0] = Span(whole.start, spans[0].end)
    spans[-1] = Span(spans[-1].start, whole.end)
    earlier = Timeline(shot.transition for shot in found(description.shots) if shot.transition)

    def transition(gap: Span) -> Transition | None:
        kind = next((each.kind for each in earlier.meeting(gap)), TransitionKind.OTHER)
        return Transition(gap, kind, SURE) if gap.duration else None

    followed = (Shot(span, SURE, transition(Span(span.end, after.start))) for span, after in pairwise(spans))
    return replace(description, shots=(*followed, Shot(spans[-1], SURE)))


def scenes(description: Description, rows: Sequence[Label]) -> Description:
    _require_shots(description, rows)
    if rows and "shots" not in description.reviewed:
        edges = [time for row in rows for time in (row.span.start, row.span.end)]
        description = replace(description, shots=cut_at(found(description.shots), edges))
    return replace(description, scenes=Edges(found(description.shots)).moved_to(Scene(row.span, SURE) for row in rows))


def events(description: Description, rows: Sequence[Label]) -> Description:
    _require_shots(description, rows)
    earlier, edges = Timeline(found(description.events)), Edges(found(description.shots))
    timeline, results = Timeline(found(description.shots)), []
    for row in rows:
        if not (moved := edges.moved_to([row])):  # it is shorter than its shot
            moved = tuple(replace(row, span=shot.span) for shot in timeline.meeting(row.span)[:1])
        for each in moved:
            times = likest.keyframes if (likest := earlier.likest(each.span)) else ()
            inside = tuple(time for time in times if each.span.start <= time < each.span.end)
            results.append(Event(each.span, EventKind(each.text), SURE, inside))
    return replace(description, events=tuple(sorted(dict.fromkeys(results), key=lambda event: event.span.start)))


def commercials(description: Description, rows: Sequence[Label]) -> Description:
    spots = Timeline(spot for each in found(description.commercials) for spot in each.spots)

    def with_spots(span: Span) -> Break:
        inside = (spot for spot in spots.meeting(span) if 2 * overlap(spot.span, span) >= spot.span.duration)
        return Break(span, SURE, tuple(replace(spot, span=clipped(spot.span, span)) for spot in inside))

    return replace(description, commercials=tuple(with_spots(row.span) for row in rows))


def stories(description: Description, rows: Sequence[Label]) -> Description:
    earlier, results = Timeline(found(description.stories)), []
    for row in rows:
        story = Story(row.span, StoryKind(row.text), SURE)
        if (likest := earlier.likest(row.span)) and likest.kind == story.kind:
            story = replace(likest, span=row.span, confidence=SURE)
        keyframe = _keyframe_in(row.span, story.keyframe, description) if story.kind is StoryKind.NEWS else None
        results.append(replace(story, headline=row.headline or story.headline, keyframe=keyframe))
    return replace(description, stories=tuple(results))


def topics(description: Description, rows: Sequence[Label]) -> Description:
    known = {plain(story.topic.name): story.topic for story in found(description.stories) if story.topic}
    results = []
    for story, own in _by_story(description, rows):
        if len({plain(row.text) for row in own}) > 1:
            both = f"{own[0].text!r} and {own[-1].text!r}"
            raise ValueError(f"the story at {seconds(story.span.start)} has the topics {both}; keep one of those rows")
        topic = replace(known.get(plain(own[0].text)) or topic_named(own[0].text), confidence=SURE) if own else None
        results.append(replace(story, topic=topic))
    return replace(description, stories=tuple(results))


def story_genres(description: Description, rows: Sequence[Label]) -> Description:
    duration = description.media.duration
    results = (
        story if is_whole(story.span, duration) else replace(story, genres=_genres(own, story.genres))
        for story, own in _by_story(description, rows)
    )
    return replace(description, stories=tuple(results))


def genres(description: Description, rows: Sequence[Label]) -> Description:
    return replace(description, genres=_genres(rows, found(description.genres)))


def audio(description: Description, rows: Sequence[Label]) -> Description:
    if not description.media.audio:
        raise ValueError("it has audio rows, but the master has no sound")
    if not rows:
        raise ValueError("sound always has a class; label it as silence or other")
    segments = tuple(SoundSegment(row.span, SoundKind(row.text), SURE) for row in rows)
    earlier = next(iter(found(description.audio)), Soundtrack((1,), (), None))
    return replace(description, audio=(replace(earlier, segments=segments),))


def cues(description: Description, rows: Sequence[Label]) -> Description:
    return replace(description, cues=tuple(Cue(row.span, CueKind(row.text), SURE) for row in rows))


def highlights(description: Description, rows: Sequence[Label]) -> Description:
    summary = next(iter(found(description.summary)), Summary(()))
    earlier, results = Timeline(summary.highlights), []
    for row in rows:
        likest = earlier.likest(row.span)
        results.append(
            Highlight(row.span, SURE, _keyframe_in(row.span, likest.keyframe if likest else None, description))
        )
    chosen = Timeline(results)
    shorter = (
        replace(each, span=clipped(each.span, outer.span))
        for each in summary.shorter
        if (outer := chosen.covering(each.span))
    )
    is_same_cut = [each.span for each in results] == [each.span for each in summary.highlights]
    summary = replace(
        summary, highlights=tuple(results), shorter=tuple(shorter), video=summary.video if is_same_cut else None
    )
    return replace(description, summary=(summary,) if results else ())


def _require_shots(description: Description, rows: Sequence[Label]) -> None:
    if rows and not found(description.shots):
        raise ValueError(f"a {rows[0].kind} is made of shots, but the description has none; add shot rows")


def _keyframe_in(span: Span, earlier: Fraction | None, description: Description) -> Fraction | None:
    """The earlier one if it still lies inside, or else the one nearest the middle."""
    if earlier is not None and span.start <= earlier < span.end:
        return earlier
    keyframes = found(description.keyframes)
    first, stop = (bisect_left(keyframes, edge, key=lambda each: each.time) for edge in (span.start, span.end))
    inside = (each.time for each in keyframes[first:stop])
    return min(inside, key=lambda time: abs(2 * time - span.start - span.end), default=None)


def _by_story(description: Description, rows: Sequence[Label]) -> Iterator[tuple[Story, list[Label]]]:
    """A row belongs to the story that holds most of it, so it need not be moved when its story's ends are."""
    timeline = Timeline(found(description.stories))
    own: dict[Span, list[Label]] = {}
    for row in rows:
        if not (story := timeline.covering(row.span)):
            raise ValueError(f"the {row.kind} {row.text!r} at {seconds(row.span.start)} lies in no one story")
        own.setdefault(story.span, []).append(row)
    return ((story, own.get(story.span, [])) for story in found(description.stories))


def _genres(rows: Iterable[Label], earlier: Iterable[Genre]) -> tuple[Genre, ...]:
    known = {plain(genre.term): genre.term for genre in earlier}
    return tuple(dict.fromkeys(Genre(known.setdefault(plain(row.text), genre_term(row.text)), SURE) for row in rows))
