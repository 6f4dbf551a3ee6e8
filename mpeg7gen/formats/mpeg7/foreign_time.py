"""The many ways in which MPEG-7 spells a time, as other systems really write them."""

import re
from fractions import Fraction

from mpeg7gen.formats.mpeg7.elements import Element, Fault, M, optional, text_of, value_of, whole_number
from mpeg7gen.formats.mpeg7.segments import SEGMENT_TAGS
from mpeg7gen.model.time import MILLISECOND, Span, snap

ASSUMED_RATE = 25
CONTENT_TAGS = (M + "AudioVisual", M + "Video", M + "Audio")
_REGION_TAGS = (M + "MovingRegion", M + "VideoText")
# Tapes start at or just before a whole hour. An earlier start is taken for that of a part of the file.
_EARLIEST_TIMECODE = 55 * 60
_CLOCK = re.compile(r"[\d-]*T(\d{1,9})(?::(\d\d?)(?::(\d\d?)(?::(\d{1,18}))?)?)?(?:F(\d{1,18}))?(?:[+-]\d\d:\d\d)?")
_DURATION = re.compile(
    r"P(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?(?:(\d{1,18})N)?)?(?:(\d+)F)?"
)


class TimeReader:
    """Reads the times of one document, to the millisecond."""

    def __init__(self) -> None:
        self.assumed_rate = False

    def spans(self, content: Element) -> tuple[dict[Element, Span], Fraction]:
        """Those of a track and of all that is timed in it, from its start. Also that start, if it is a timecode."""
        point = content.find(f"{M}MediaTime/{M}MediaTimePoint")
        start = Fraction(0) if point is None else value_of(point, _seconds)
        origin = start if start >= _EARLIEST_TIMECODE else Fraction(0)
        spans: dict[Element, Span] = {}
        for time in content.iter(M + "MediaTime"):
            if (holder := _holder(time)) is not None:
                span = self._span(time, origin)
                known = spans.get(holder, span)  # a region has a time for each place that it is seen in
                spans[holder] = Span(min(known.start, span.start), max(known.end, span.end))
        return spans, origin

    def _span(self, time: Element, origin: Fraction) -> Span:
        start = self._first(time, ("MediaTimePoint", "MediaRelTimePoint"), "MediaRelIncrTimePoint")
        if start >= origin and optional(time, "MediaTimePoint") is not None:
            start -= origin
        length = self._first(time, ("MediaDuration",), "MediaIncrDuration")
        return Span(snap(start, MILLISECOND), snap(start + length, MILLISECOND))

    def _first(self, time: Element, spelt_out: tuple[str, ...], counted: str) -> Fraction:
        for tag in spelt_out:
            if (element := optional(time, tag)) is not None:
                return value_of(element, _seconds)
        if (element := optional(time, counted)) is not None:
            return value_of(element, whole_number) * self._unit(element)
        return Fraction(0)

    def _unit(self, element: Element) -> Fraction:
        for holder in (element, *element.iterancestors()):
            if "mediaTimeUnit" in holder.attrib:
                # Some tools count frames, and write a rate of 0 when they do not know it.
                if text_of(holder, "mediaTimeUnit").strip() == "PT1N0F":
                    self.assumed_rate = True
                    return Fraction(1, ASSUMED_RATE)
                return value_of(holder, _seconds, "mediaTimeUnit")
        raise Fault(element, "a time is counted in units, but no mediaTimeUnit says how long one is")


def _holder(time: Element) -> Element | None:
    """What it is the time of."""
    parent = time.getparent()
    if parent is not None and parent.tag in (*CONTENT_TAGS, *SEGMENT_TAGS):
        return parent
    nearest = next(time.iterancestors(*SEGMENT_TAGS, *_REGION_TAGS), None)
    return nearest if nearest is not None and nearest.tag in _REGION_TAGS else None


def _seconds(text: str) -> Fraction:
    if match := _CLOCK.fullmatch(text):
        days, (hours, minutes, seconds, parts, per_second) = 0, map(int, match.groups("0"))
    elif match := _DURATION.fullmatch(text):
        days, hours, minutes, seconds, parts, per_second = map(int, match.groups("0"))
    else:
        raise ValueError("expected a time such as T00:01:02:12F25 or PT1M2S12N25F")
    if parts and not per_second:
        raise ValueError("it counts parts of a second, but not how many make one")
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds + Fraction(parts, per_second or 1)
