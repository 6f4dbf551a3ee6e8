"""For editing systems: a timeline with a clip for each shot and a marker for each larger part, in source timecode."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.parts import Part, parts_of, shot_parts
from mpeg7gen.formats.labels_times import Timecode
from mpeg7gen.model.description import Description
from mpeg7gen.model.time import Span, to_ticks

_SMPTE_RATES = (
    *map(Fraction, (24, 25, 30, 48, 50, 60)),
    *(Fraction(1000 * rate, 1001) for rate in (24, 30, 48, 60)),
)
_DROP_FRAME_RATES = (Fraction(30000, 1001), Fraction(60000, 1001))
_RATE_WHEN_UNKNOWN = Fraction(25)
_EVENTS_AT_A_TIME = 50
_EVENT = re.compile(r"^\d+(  \w+ +)V", re.MULTILINE)
_MARKER_COLOURS = {"story": "BLUE", "scene": "GREEN", "commercial break": "RED", "event": "YELLOW"}


@dataclass(frozen=True, slots=True)
class _FrameCounter:
    rate: Fraction
    drops_frames: bool
    first_frame: int

    def frames(self, span: Span) -> tuple[int, int]:
        """The first, and how many."""
        start, end = (to_ticks(time, 1 / self.rate) for time in (span.start, span.end))
        return self.first_frame + start, end - start


def render_otio(description: Description) -> bytes:
    from opentimelineio import opentime, schema
    from opentimelineio.adapters import otio_json

    timecode = _timecode_of(description)
    rate, kind = float(timecode.rate), "Audio" if facts.is_sound_only(description) else "Video"
    track = schema.Track(facts.one_line(description.master.name), _items(description, timecode, rate), kind=kind)
    start, made = opentime.RationalTime(timecode.first_frame, rate), {"mpeg7gen": {"origin": facts.notice(description)}}
    timeline = schema.Timeline(facts.title_of(description), [track], start, made)
    return str(otio_json.write_to_string(timeline)).encode() + b"\n"


def render_edl(description: Description) -> bytes:
    timecode, numbers = _timecode_of(description), count(1)
    # The adapter drops frames wherever the rate allows it. At the whole rate it counts the same frames without.
    rate = float(timecode.rate if timecode.drops_frames else round(timecode.rate))
    items, name = _items(description, timecode, rate), facts.one_line(description.master.name)
    for clip in (item for item in items if item.schema_name() == "Clip"):
        comment = f"{clip.name}: {clip.metadata['mpeg7gen']['origin']}"
        clip.metadata["cmx_3600"] = {"reel": _reel(name), "comments": [comment]}
        clip.name = name  # by which editing systems find the master
    channel = "A" if facts.is_sound_only(description) else "V"  # the adapter writes only V
    events = _EVENT.sub(lambda line: f"{next(numbers):03}{line[1]}{channel}", "".join(_events(items, rate)))
    mode = "DROP FRAME" if timecode.drops_frames else "NON-DROP FRAME"
    return f"TITLE: {facts.title_of(description)}\nFCM: {mode}\n\n{events}".encode()


def _events(items: list[Any], rate: float) -> Iterator[str]:
    """A few at a time, since the adapter adds up all earlier clips for each."""
    from opentimelineio import opentime, schema
    from otio_cmx3600_adapter import cmx_3600

    elapsed = opentime.RationalTime(0, rate)
    for first in range(0, len(items), _EVENTS_AT_A_TIME):
        track = schema.Track(children=[schema.Gap(duration=elapsed), *items[first : first + _EVENTS_AT_A_TIME]])
        elapsed = track.duration()
        yield cmx_3600.write_to_string(schema.Timeline(tracks=[track]), rate=rate)


def _timecode_of(description: Description) -> _FrameCounter:
    media = description.media
    real_rate = (media.video and media.video.frame_rate) or _RATE_WHEN_UNKNOWN
    rate, label = min(_SMPTE_RATES, key=lambda each: abs(each - real_rate)), media.start_timecode or "0:0:0:0"
    if abs(rate - real_rate) > Fraction(1, 2):  # at 23.976, the timecode of a film of 16 would lag behind the clock
        rate = Fraction(round(rate))
    drops_frames, whole_rate = ";" in label and rate in _DROP_FRAME_RATES, round(rate)
    hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
    frames = min(frames * whole_rate // max(1, round(real_rate)), whole_rate - 1)
    start = Timecode(3600 * hours + 60 * minutes + seconds, frames, drops_frames)
    return _FrameCounter(rate, drops_frames, max(0, start.frame_number(rate, drops_frames)))


def _items(description: Description, timecode: _FrameCounter, rate: float) -> list[Any]:
    """The clips, and a gap wherever the description has no shot, so that each stays at its time."""
    from opentimelineio import opentime, schema

    def time_range(span: Span) -> Any:
        return opentime.TimeRange(*(opentime.RationalTime(frames, rate) for frames in timecode.frames(span)))

    whole = description.media.whole
    pieces = [part for part in shot_parts(description) if timecode.frames(part.span)[1]]
    pieces = pieces or [Part("", "", "", "Whole programme", whole, None, facts.origin(description))]
    items, clips, reached = [], [], whole.start
    for part in pieces:
        if (skipped := time_range(Span(reached, part.span.start)).duration).value:
            items.append(schema.Gap(duration=skipped))
        master = schema.ExternalReference(description.master.uri, time_range(whole))
        clips.append(schema.Clip(part.title, master, time_range(part.span), {"mpeg7gen": {"origin": part.origin}}))
        items.append(clips[-1])
        reached = part.span.end
    starts = [timecode.frames(part.span)[0] for part in pieces]
    for part in parts_of(description):
        if part.kind != "shot":
            made = {"mpeg7gen": {"kind": part.kind, "origin": part.origin}}
            marker = schema.Marker(part.title, time_range(part.span), _MARKER_COLOURS.get(part.kind, "WHITE"), made)
            clips[max(0, bisect_right(starts, timecode.frames(part.span)[0]) - 1)].markers.append(marker)
    return items


def _reel(name: str) -> str:
    """An EDL's columns are split at spaces, and some reel names stand for black or bars."""
    reel = re.sub("[^A-Z0-9]", "", name.rsplit(".", 1)[0].upper())[:8]
    return "AX" if reel in ("", "BL", "BLACK", "BARS") else reel
