"""All that a programme's page shows. It is made once, when the description is indexed."""

from collections.abc import Iterator
from fractions import Fraction

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.pictures import Pictures, seconds
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.formats.exports.facts import abstract_of
from mpeg7gen.model.description import Description, Failed, NotAnalysed, found
from mpeg7gen.model.languages import language_name
from mpeg7gen.model.media import Media
from mpeg7gen.model.time import Span

# Start, end, kind, confidence, and then any words. Lists, since a long programme has tens of thousands.
Segment = list[object]


def programme_of(description: Description, card: Json, pictures: Pictures) -> Json:
    summary = next(iter(found(description.summary)), None)
    speech, video = found(description.speech), description.media.video
    return card | {
        "genres": [{"term": genre.term, "confidence": genre.confidence} for genre in found(description.genres)],
        "abstract": abstract_of(description),
        "keywords": summary.keywords if summary else (),
        "contactSheet": summary.contact_sheet.name if summary and summary.contact_sheet else None,
        "summaryVideo": summary.video.name if summary and summary.video else None,
        "frameRate": float(video.frame_rate) if video and video.frame_rate else None,
        "startTimecode": description.media.start_timecode,
        "keyframes": list(zip(pictures.times, pictures.names, strict=True)),
        "tracks": _tracks(description),
        "stories": [
            {
                "start": seconds(story.span.start),
                "end": seconds(story.span.end),
                "kind": story.kind,
                "confidence": story.confidence,
                "headline": story.headline,
                "keywords": story.keywords,
                "topic": story.topic.name if story.topic else None,
                "picture": pictures.at(story.span.start if story.keyframe is None else story.keyframe),
            }
            for story in found(description.stories)
        ],
        "speech": [_segment(each.span, each.language, each.confidence, each.words) for each in speech],
        "text": [_segment(each.span, None, each.confidence, each.words) for each in found(description.text)],
        "annotations": [
            _segment(each.span, None, each.confidence, " · ".join(filter(None, (each.text, *each.keywords))))
            for each in description.annotations
        ],
        "facts": [[name, value] for name, value in _facts(description) if value],
        "analyses": _analyses(description),
        "warnings": [
            *(_remark(warning.span, warning.message) for warning in description.media.warnings),
            *(_remark(omission.span, f"{omission.analysis}: {omission.reason}") for omission in description.omissions),
        ],
    }


def _segment(span: Span, kind: str | None, confidence: float, *words: str) -> Segment:
    return [seconds(span.start), seconds(span.end), kind, confidence, *words]


def _remark(span: Span | None, message: str) -> Json:
    return {"start": seconds(span.start) if span else None, "message": without_paths(message)}


def _tracks(description: Description) -> dict[str, list[Segment]]:
    categories = {shot.span.start: shot.category.value for shot in description.shot_categories}
    shots, breaks = found(description.shots), found(description.commercials)
    return {
        "shots": [_segment(shot.span, categories.get(shot.span.start), shot.confidence) for shot in shots],
        "transitions": [_segment(to.span, to.kind, to.confidence) for shot in shots if (to := shot.transition)],
        "scenes": [_segment(scene.span, None, scene.confidence) for scene in found(description.scenes)],
        "events": [_segment(event.span, event.kind, event.confidence) for event in found(description.events)],
        "breaks": [_segment(each.span, "break", each.confidence) for each in breaks],
        "spots": [_segment(spot.span, "spot", spot.confidence) for each in breaks for spot in each.spots],
        "sound": [
            _segment(each.span, each.kind, each.confidence)
            for soundtrack in found(description.audio)
            for each in soundtrack.segments
        ],
        "cues": [_segment(cue.span, cue.kind, cue.confidence) for cue in found(description.cues)],
        "highlights": [
            _segment(each.span, "highlight", each.confidence)
            for summary in found(description.summary)
            for each in summary.highlights
        ],
    }


def _analyses(description: Description) -> Json:
    analyses: Json = {}
    for name, outcome in description.outcomes.items():
        if isinstance(outcome, Failed | NotAnalysed):
            state = "failed" if isinstance(outcome, Failed) else "not analysed"
            analyses[name] = {"state": state, "reason": without_paths(outcome.reason)}
        else:
            analyses[name] = {"state": "corrected" if name in description.reviewed else "done", "count": len(outcome)}
    return analyses


def _facts(description: Description) -> Iterator[tuple[str, str | None]]:
    master, media, speech = description.master, description.media, found(description.speech)
    yield "Identifier", description.identifier
    yield "Master", master.name
    yield "Size", f"{master.size:,} bytes" if master.size else None
    yield "SHA-256", master.sha256
    yield "Container", media.container
    yield "Picture", _picture(media)
    for number, track in enumerate(media.audio, 1):
        channels = "mono" if track.channels == 1 else f"{track.channels} channels"
        parts = [track.codec, channels, f"{track.sample_rate / 1000:g} kHz", track.language]
        yield f"Sound {number}", ", ".join(filter(None, parts))
    for soundtrack in found(description.audio):
        if level := soundtrack.loudness:
            yield "Loudness", f"{level.integrated} LUFS, range {level.range} LU, peak {level.true_peak} dBTP"
    yield "Start timecode", media.start_timecode
    yield "Language", ", ".join(sorted({language_name(each.language) for each in speech if each.language}))
    yield "Transcript from", ", ".join(sorted({each.source.value.replace("-", " ") for each in speech}))
    made = description.provenance
    ours = f"{made.created:%Y-%m-%d %H:%M} UTC by mpeg7gen {made.tool_version}"
    yield "Described", "By another system" if description.is_foreign else ours


def _picture(media: Media) -> str | None:
    if not (video := media.video):
        return None
    rate = f"{round(float(video.frame_rate), 3):g} frames a second" if video.frame_rate else "variable frame rate"
    parts = [video.codec, f"{video.width} \u00d7 {video.height}", rate, f"{video.bit_depth} bits"]
    if video.interlaced:
        parts.append("interlaced")
    if video.pixel_aspect != Fraction(1):
        parts.append(f"pixels of {video.pixel_aspect.numerator}:{video.pixel_aspect.denominator}")
    return ", ".join(parts)
