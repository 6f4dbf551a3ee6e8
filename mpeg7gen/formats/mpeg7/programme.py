"""The programme: the AudioVisual element that holds the master's facts and every result."""

import re
from fractions import Fraction

from mpeg7gen.formats.mpeg7.elements import Element, Fault, add, add_typed, child, value_of
from mpeg7gen.formats.mpeg7.media_information import (
    add_media_information,
    add_video_notes,
    read_audio,
    read_container,
    read_video,
)
from mpeg7gen.formats.mpeg7.metadata import read_warnings
from mpeg7gen.formats.mpeg7.segments import add_note, add_time, add_title, note, optional_annotation, read_span
from mpeg7gen.formats.mpeg7.terms import add_term, structural_unit
from mpeg7gen.model.description import Description
from mpeg7gen.model.media import Media, tick_of

_PROGRAMME = structural_unit("1", "Programme")
_TIME_BASE = "mpeg7:MediaInformation/mpeg7:MediaProfile/mpeg7:MediaInstance/mpeg7:MediaLocator"


def add_programme(root: Element, description: Description) -> Element:
    media = description.media
    content = add_typed(add_typed(root, "Description", "ContentEntityType"), "MultimediaContent", "AudioVisualType")
    programme = add(
        content, "AudioVisual", id="programme", mediaTimeUnit=_time_unit(media.tick), mediaTimeBase=_TIME_BASE
    )
    add_media_information(programme, description.master, media)
    add_term(programme, "StructuralUnit", _PROGRAMME)
    add_title(programme, description.title)
    if media.video:
        add_video_notes(programme, media.video)
    if media.start_timecode is not None:
        add_note(programme, "startTimecode", media.start_timecode)
    add_time(programme, media.whole, media.tick)
    return programme


def programme_of(root: Element) -> Element:
    return child(root, "Description", "MultimediaContent", "AudioVisual")


def read_media(root: Element) -> Media:
    programme = programme_of(root)
    video = read_video(programme)
    tick = tick_of(video)
    if value_of(programme, _read_time_unit, "mediaTimeUnit") != tick:
        raise Fault(programme, f"mediaTimeUnit must be {_time_unit(tick)}, to agree with the frame rate")
    span = read_span(programme, tick)
    if span.start:
        raise Fault(child(programme, "MediaTime"), "the programme must start at tick 0")
    has_timecode = optional_annotation(programme, "startTimecode") is not None
    return Media(
        container=read_container(programme),
        duration=span.end,
        video=video,
        audio=read_audio(programme),
        start_timecode=value_of(note(programme, "startTimecode"), _read_timecode) if has_timecode else None,
        warnings=read_warnings(root, tick),
    )


def _time_unit(tick: Fraction) -> str:
    return f"PT{tick.numerator}N{tick.denominator}F"


def _read_time_unit(text: str) -> Fraction:
    if not (match := re.fullmatch(r"PT([1-9][0-9]*)N([1-9][0-9]*)F", text)):
        raise ValueError("expected a unit such as PT1N25F")
    return Fraction(int(match[1]), int(match[2]))


def _read_timecode(text: str) -> str:
    if not re.fullmatch(r"[0-9]{2}:[0-9]{2}:[0-9]{2}[:;][0-9]{2,}", text):
        raise ValueError("expected a timecode such as 10:00:00:00, or 10:00:00;00 if drop-frame")
    return text
