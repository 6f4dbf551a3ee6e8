"""The many ways in which MPEG-7 spells a time, as other systems really write them."""

import re
from fractions import Fraction

from mpeg7gen.formats.mpeg7.elements import Element, Fault, optional, text_of, value_of, whole_number
from mpeg7gen.model.time import MILLISECOND, Span, snap

ASSUMED_RATE = 25
_CLOCK = re.compile(r"[\d-]*T(\d{1,9})(?::(\d\d?)(?::(\d\d?)(?::(\d{1,18}))?)?)?(?:F(\d{1,18}))?(?:[+-]\d\d:\d\d)?")
_DURATION = re.compile(
    r"P(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?(?:(\d{1,18})N)?)?(?:(\d+)F)?"
)


class Timing:
    """Reads the times of one document, to the millisecond."""

    def __init__(self) -> None:
        self.assumed_rate = False

    def span(self, segment: Element) -> Span | None:
        time = optional(segment, "MediaTime")
        if time is None:
            return None
        start = self._first(time, ("MediaTimePoint", "MediaRelTimePoint"), "MediaRelIncrTimePoint")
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
