"""For editing systems: a timeline with a clip for each shot and a marker for each larger part, in source timecode."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.parts import Part, parts_of, shot_parts
from mpeg7gen.model.description import Description
from mpeg7gen.model.time import Span, to_ticks

_SMPTE_RATES = (
    *map(Fraction, (24, 25, 30, 48, 50, 60)),
    *(Fraction(1000 * rate, 1001) for rate in (24, 30, 48, 60)),
)
_DROP_FRAME_RATES = (Fraction(30000, 1001), Fraction(60000, 1001))
_RATE_WHEN_UNKNOWN = Fraction(25)
_MARKER_COLOURS = {"story": "BLUE", "scene": "GREEN", "commercial break": "RED", "event": "YELLOW"}


@dataclass(frozen=True, slots=True)
class _Timecode:
    rate: Fraction
    drops_frames: bool
    first_frame: int

    def frames(self, span: Span) -> tuple[int, int]:
        """The first, and how many."""
        start, end = (to_ticks(time, 1 / self.rate) for time in (span.start, span.end))
        return self.first_frame + start, end - start


def render_otio(description: Description) -> bytes:
    from opentimelineio.adapters import otio_json

    timecode = _timecode_of(description)
    return str(otio_json.write_to_string(_timeline(description, timecode, float(timecode.rate)))).encode() + b"\n"


def render_edl(description: Description) -> bytes:
    from otio_cmx3600_adapter import cmx_3600

    timecode = _timecode_of(description)
    # The adapter drops frames wherever the rate allows it. At the whole rate it counts the same frames without.
    rate = float(timecode.rate if timecode.drops_frames else round(timecode.rate))
    timeline = _timeline(description, timecode, rate)
    timeline.tracks[0].kind = "Video"  # the adapter writes no other
    title, _, events = cmx_3600.write_to_string(timeline, rate=rate).partition("\n")
    return f"{title}\nFCM: {'' if timecode.drops_frames else 'NON-'}DROP FRAME\n{events}".encode()


def _timecode_of(description: Description) -> _Timecode:
    media = description.media
    real_rate = (media.video and media.video.frame_rate) or _RATE_WHEN_UNKNOWN
    rate, label = min(_SMPTE_RATES, key=lambda each: abs(each - real_rate)), media.start_timecode or "0:0:0:0"
    drops_frames, whole_rate = ";" in label and rate in _DROP_FRAME_RATES, round(rate)
    hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
    minutes += 60 * hours
    dropped = whole_rate // 15 * (minutes - minutes // 10) if drops_frames else 0
    frames = min(frames * whole_rate // max(1, round(real_rate)), whole_rate - 1)
    return _Timecode(rate, drops_frames, max(0, (60 * minutes + seconds) * whole_rate + frames - dropped))


def _timeline(description: Description, timecode: _Timecode, rate: float) -> Any:
    from opentimelineio import opentime, schema

    def time_range(span: Span) -> Any:
        return opentime.TimeRange(*(opentime.RationalTime(frames, rate) for frames in timecode.frames(span)))

    whole, name = description.media.whole, facts.one_line(description.master.name)
    pieces = [part for part in shot_parts(description) if timecode.frames(part.span)[1]]
    clips = [
        schema.Clip(
            name=part.title,
            media_reference=schema.ExternalReference(description.master.uri, time_range(whole)),
            source_range=time_range(part.span),
            metadata={
                "mpeg7gen": {"origin": part.origin},
                "cmx_3600": {"reel": _reel(name), "comments": [part.origin]},
            },
        )
        for part in pieces or [Part("", "", "", name, whole, None, facts.origin(description))]
    ]
    starts = [part.span.start for part in pieces]
    for part in parts_of(description):
        if part.kind != "shot":
            colour, made = (
                _MARKER_COLOURS.get(part.kind, "WHITE"),
                {"mpeg7gen": {"kind": part.kind, "origin": part.origin}},
            )
            marker = schema.Marker(part.title, time_range(part.span), colour, made)
            clips[max(0, bisect_right(starts, part.span.start) - 1)].markers.append(marker)
    track = schema.Track(name, clips, kind="Audio" if facts.is_sound_only(description) else "Video")
    made = {"mpeg7gen": {"origin": facts.notice(description)}}
    return schema.Timeline(facts.title_of(description), [track], time_range(whole).start_time, made)


def _reel(name: str) -> str:
    """An EDL's columns are split at spaces, and some reel names stand for black or bars."""
    reel = re.sub("[^A-Z0-9]", "", name.rsplit(".", 1)[0].upper())[:8]
    return "AX" if reel in ("", "BL", "BLACK", "BARS") else reel
