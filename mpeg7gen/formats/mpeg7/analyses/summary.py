"""The summary: highlights in a description of their own, and the rest as annotations of the programme."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from mpeg7gen.formats.mpeg7.analyses.keyframes import KeyframeIds, keyframe_times
from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.elements import (
    Element,
    Fault,
    M,
    add,
    add_typed,
    child,
    children,
    optional,
    text_of,
    value_of,
)
from mpeg7gen.formats.mpeg7.segments import (
    add_confidence,
    add_keywords,
    add_note,
    add_relation,
    add_time,
    follow,
    note,
    optional_annotation,
    read_confidence,
    read_keywords,
    read_relations,
    read_span,
)
from mpeg7gen.formats.mpeg7.timelines import add_analysis_header
from mpeg7gen.model.summary import Highlight, Summary
from mpeg7gen.model.time import Span

_PROGRAMME_PATH = "/mpeg7:Mpeg7/mpeg7:Description[1]/mpeg7:MultimediaContent/mpeg7:AudioVisual/"
_MASTER_URI = ("MediaInformation", "MediaProfile", "MediaInstance", "MediaLocator", "MediaUri")
_GROUP, _SEGMENT, _CLIP = "SummarySegmentGroup", "SummarySegment", "KeyAudioVisualClip"


def write(summaries: tuple[Summary, ...], writing: Writing) -> None:
    (summary,), programme, keyframes = summaries, writing.programme, KeyframeIds(writing)
    if summary.abstract is not None:
        add_note(programme, "abstract", summary.abstract)
    add_keywords(programme, summary.keywords)
    for kind, asset in (("contactSheet", summary.contact_sheet), ("summaryVideo", summary.video)):
        if asset:
            add_note(programme, kind, writing.url_of(asset))
    if summary.poster is not None:
        add_relation(programme, "poster", keyframes.at(summary.poster))

    hierarchy = _add_hierarchy(programme)
    highlights = _add_highlights(hierarchy, "highlight", summary.highlights, keyframes, writing)
    if summary.shorter:
        _add_highlights(highlights, "short-highlight", summary.shorter, keyframes, writing)
    if times := dict.fromkeys(each.keyframe for each in summary.highlights if each.keyframe is not None):
        group = _add_group(hierarchy, "keyframe")
        for order, time in enumerate(times, 1):
            segment = add(group, _SEGMENT, id=f"summary-keyframe-{order}", order=order)
            add(segment, "SourceID", f"#{keyframes.at(time)}")
            _add_clip(segment, "KeyVideoClip", Span(time, time + writing.tick), writing)


def _add_hierarchy(programme: Element) -> Element:
    summarization = add(
        add_typed(programme.getroottree().getroot(), "Description", "SummaryDescriptionType"),
        "Summarization",
        id="summary",
        mediaTimeUnit=programme.get("mediaTimeUnit"),
        mediaTimeBase=_PROGRAMME_PATH + text_of(programme, "mediaTimeBase"),
    )
    add_analysis_header(summarization, "summary")
    hierarchy = add_typed(summarization, "Summary", "HierarchicalSummaryType")
    hierarchy.set("hierarchy", "dependent")
    add(hierarchy, "SourceID", f"#{programme.get('id')}")
    return hierarchy


def _add_group(parent: Element, name: str) -> Element:
    group = add(parent, _GROUP, id=f"summary-{name}s")
    add(group, "Name", f"{name}s")
    return group


def _add_highlights(
    parent: Element, name: str, highlights: tuple[Highlight, ...], keyframes: KeyframeIds, writing: Writing
) -> Element:
    group = _add_group(parent, name)
    for order, highlight in enumerate(highlights, 1):
        segment = add(group, _SEGMENT, id=f"{name}-{order}", order=order)
        add_confidence(segment, highlight.confidence)
        if highlight.keyframe is not None:
            add(segment, "SourceID", f"#{keyframes.at(highlight.keyframe)}")
        _add_clip(segment, _CLIP, highlight.span, writing)
    return group


def _add_clip(segment: Element, tag: str, span: Span, writing: Writing) -> None:
    clip = add(segment, tag)
    add(clip, "MediaUri", text_of(child(writing.programme, *_MASTER_URI)))
    add_time(clip, span, writing.tick)


def read(reading: Reading) -> tuple[Summary, ...]:
    programme = reading.programme
    summarization = programme.getroottree().find(f"{M}Description/{M}Summarization")
    if summarization is None:
        return ()
    if summarization.get("mediaTimeUnit") != programme.get("mediaTimeUnit"):
        raise Fault(summarization, "the summary's mediaTimeUnit must be the programme's")
    keyframes = keyframe_times(programme, reading.tick)
    for source in summarization.iterfind(f".//{M}{_SEGMENT}/{M}SourceID"):
        value_of(source, follow("keyframe", keyframes))
    group = child(summarization, "Summary", _GROUP)
    highlights = tuple(_read_highlights(group, [read_span(programme, reading.tick)], keyframes, reading.tick))
    summary = Summary(highlights, keywords=read_keywords(programme))
    if (nested := optional(group, _GROUP)) is not None:
        spans = [highlight.span for highlight in highlights]
        summary = replace(summary, shorter=tuple(_read_highlights(nested, spans, keyframes, reading.tick)))
    notes = {
        kind: note(programme, kind)
        for kind in ("abstract", "contactSheet", "summaryVideo")
        if optional_annotation(programme, kind) is not None
    }
    return (
        replace(
            summary,
            poster=next(iter(read_relations(programme, "poster", keyframes)), None),
            abstract=text_of(notes["abstract"]) if "abstract" in notes else None,
            contact_sheet=reading.asset_at(notes["contactSheet"]) if "contactSheet" in notes else None,
            video=reading.asset_at(notes["summaryVideo"]) if "summaryVideo" in notes else None,
        ),
    )


def count(summaries: tuple[Summary, ...]) -> int:
    return sum(len(summary.highlights) for summary in summaries)


def _read_highlights(
    group: Element, within: list[Span], keyframes: Mapping[str, Fraction], tick: Fraction
) -> Iterator[Highlight]:
    earliest = Fraction(0)
    for segment in children(group, _SEGMENT):
        span, source = read_span(child(segment, _CLIP), tick), optional(segment, "SourceID")
        if span.start < earliest:
            raise Fault(segment, "the highlight starts before the one above it ends")
        outer = bisect_right(within, span.start, key=lambda each: each.start) - 1
        if outer < 0 or span.end > within[outer].end:
            raise Fault(segment, "the highlight lies outside the programme, or outside the longer summary")
        earliest = span.end
        keyframe = None if source is None else value_of(source, follow("keyframe", keyframes))
        yield Highlight(span, read_confidence(segment), keyframe)
