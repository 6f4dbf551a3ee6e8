"""Opencast's dialect of MPEG-7: shots with the text on screen, and the transcript."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from lxml import etree

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.parts import shot_parts
from mpeg7gen.formats.exports.xml_tree import put, serialise
from mpeg7gen.formats.mpeg7.elements import XML_LANGUAGE, XSI, XSI_TYPE, Element
from mpeg7gen.formats.mpeg7.timelines import gap_and_overlap
from mpeg7gen.model.annotations import Annotation
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.time import MILLISECOND, Span, snap

NAMESPACE = "urn:mpeg:mpeg7:schema:2001"


def render_opencast(description: Description) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}Mpeg7", nsmap={None: NAMESPACE, "xsi": XSI})
    # Opencast takes any FreeTextAnnotation for a segment's words, so the origin goes into a comment.
    root.append(etree.Comment(f" {re.sub('-+', '-', facts.whole_origin(description))} "))
    entity = put(root, "Description", **{XSI_TYPE: "ContentEntityType"})
    has_pictures = not facts.is_sound_only(description)
    if has_pictures:
        _put_shots(_put_track(entity, "Video", "track-1", description), description)
    speech = found(description.speech)
    if speech or not has_pictures:
        track = _put_track(entity, "Audio", "captions", description)
        segments = _put_segments(track, "AudioSegment", "speech", [each.span for each in speech], description)
        for segment, utterance in zip(segments, speech, strict=True):
            _put_annotation(
                segment, Annotation(utterance.span, utterance.words, (), utterance.confidence), utterance.language
            )
    return serialise(root)


def _put_track(entity: Element, tag: str, name: str, description: Description) -> Element:
    track = put(put(entity, "MultimediaContent", **{XSI_TYPE: f"{tag}Type"}), tag, id=name)
    put(put(track, "MediaLocator"), "MediaUri", description.master.uri)
    _put_time(track, description.media.whole)
    return track


def _put_shots(track: Element, description: Description) -> None:
    spans = [part.span for part in shot_parts(description)]
    texts = (Annotation(each.span, facts.one_line(each.words), (), each.confidence) for each in found(description.text))
    starts, by_shot = [span.start for span in spans], defaultdict[int, dict[object, Annotation]](dict)
    for each in (*texts, *description.annotations):
        for index in range(max(0, bisect_right(starts, each.span.start) - 1), bisect_left(starts, each.span.end)):
            by_shot[index].setdefault((each.text, each.keywords), each)
    for index, segment in enumerate(_put_segments(track, "VideoSegment", "segment", spans, description)):
        for annotation in by_shot[index].values():
            _put_annotation(segment, annotation, None)


def _put_segments(
    track: Element, tag: str, name: str, spans: Sequence[Span], description: Description
) -> list[Element]:
    if not spans:
        return []
    gap, overlap = (str(flag).lower() for flag in gap_and_overlap(description.media.whole, spans))
    decomposition = put(track, "TemporalDecomposition", criteria="temporal", gap=gap, overlap=overlap)
    segments = [put(decomposition, tag, id=f"{name}-{number}") for number in range(1, len(spans) + 1)]
    for segment, span in zip(segments, spans, strict=True):
        _put_time(segment, span)
    return segments


def _put_annotation(segment: Element, annotation: Annotation, language: str | None) -> None:
    time = segment[-1]
    added = put(
        segment,
        "TextAnnotation",
        confidence=f"{annotation.confidence:.2f}",
        relevance="1.0",
        **{XML_LANGUAGE: language},
    )
    time.addprevious(added)
    if annotation.text or not annotation.keywords:
        put(added, "FreeTextAnnotation", annotation.text)
    if annotation.keywords:
        holder = put(added, "KeywordAnnotation")
        for keyword in annotation.keywords:
            put(holder, "Keyword", keyword)


def _put_time(parent: Element, span: Span) -> None:
    time, length = put(parent, "MediaTime"), snap(span.end, MILLISECOND) - snap(span.start, MILLISECOND)
    put(time, "MediaTimePoint", _time_point(span.start))
    put(time, "MediaDuration", "PT{}H{}M{}S{}N1000F".format(*facts.clock_parts(length)))


def _time_point(time: Fraction) -> str:
    """The standard has two digits for the hours, so whole days go into the date once those run out."""
    hours, minutes, seconds, milliseconds = facts.clock_parts(time)
    start = f"T{hours:02}" if hours < 100 else f"0000-00-{hours // 24:02}T{hours % 24:02}"
    return f"{start}:{minutes:02}:{seconds:02}:{milliseconds}F1000"
