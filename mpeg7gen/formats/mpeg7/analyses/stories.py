"""News stories."""

from collections.abc import Mapping
from fractions import Fraction

from mpeg7gen.formats.mpeg7.analyses.genres import add_genres, read_genres
from mpeg7gen.formats.mpeg7.analyses.keyframes import KeyframeIds, keyframe_times
from mpeg7gen.formats.mpeg7.analyses.scenes import CRITERIA, STORY
from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.elements import Element, child, text_of
from mpeg7gen.formats.mpeg7.segments import (
    add_keywords,
    add_label,
    add_relation,
    add_time,
    add_title,
    is_a,
    label,
    labels,
    read_confidence,
    read_keywords,
    read_relations,
    read_span,
    read_title,
)
from mpeg7gen.formats.mpeg7.terms import Term, href_of, own_term, read_own_term
from mpeg7gen.formats.mpeg7.timelines import add_segment, add_timeline, timeline_segments
from mpeg7gen.model.broadcast import Story, StoryKind, Topic


def write(stories: tuple[Story, ...], writing: Writing) -> None:
    spans, keyframes = [story.span for story in stories], KeyframeIds(writing)
    timeline = add_timeline(writing.programme, writing.whole, spans, "stories", "stories", CRITERIA)
    for number, story in enumerate(stories, 1):
        segment = add_segment(timeline, "AudioVisualSegment", f"story-{number}", STORY, story.confidence)
        add_title(segment, story.headline)
        add_keywords(segment, story.keywords)
        if topic := story.topic:
            add_label(segment, "topic", Term(topic.uri, topic.name), topic.confidence)
        add_label(segment, "storyType", own_term("StoryType", story.kind))
        add_genres(segment, story.genres)
        if story.keyframe is not None:
            add_relation(segment, "keyframe", keyframes.at(story.keyframe))
        add_time(segment, story.span, writing.tick)


def read(reading: Reading) -> tuple[Story, ...]:
    keyframes = keyframe_times(reading.programme, reading.tick)
    segments = timeline_segments([reading.programme], CRITERIA)
    return tuple(_read_story(segment, reading, keyframes) for segment in segments if is_a(segment, STORY))


def _read_story(segment: Element, reading: Reading, keyframes: Mapping[str, Fraction]) -> Story:
    topics = (Topic(href_of(term), text_of(child(term, "Name")), sure) for term, sure in labels(segment, "topic"))
    return Story(
        span=read_span(segment, reading.tick),
        kind=read_own_term(label(segment, "storyType"), "StoryType", StoryKind),
        confidence=read_confidence(segment),
        headline=read_title(segment),
        keywords=read_keywords(segment),
        keyframe=next(iter(read_relations(segment, "keyframe", keyframes)), None),
        topic=next(topics, None),
        genres=read_genres(segment),
    )
