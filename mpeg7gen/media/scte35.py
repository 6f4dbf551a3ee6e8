"""The SCTE 35 messages of a transport stream that say where advertising starts and ends."""

from collections.abc import Iterator
from typing import NamedTuple

from av.container import InputContainer
from av.stream import Stream

from mpeg7gen.media.placement import PictureClock

_TABLE_ID = 0xFC
_SPLICE_INSERT, _TIME_SIGNAL = 0x05, 0x06
_SEGMENTATION_TAG, _IDENTIFIER = 0x02, int.from_bytes(b"CUEI")
_TICKS, _WRAP = 90_000, 2**33
_WRAPS_UNDONE = range(-1, 4)  # the demuxer undoes the wrap for pictures, but never sees the times inside a message
_LONGEST_NOTICE = 600  # seconds; a time further from its message is on a clock that the file no longer has

# Segmentation types that start something; the next number ends it. Overlays share the screen with the programme.
_SPOT_TYPES = frozenset({0x30, 0x32, 0x3C, 0x3E})  # advertisements and promos
_BREAK_TYPES = frozenset({0x22, 0x34, 0x36, 0x44, 0x46})  # break, placement opportunities and advertising blocks


class SpliceMark(NamedTuple):
    seconds: float  # from the first video frame; may lie outside the programme
    starts: bool  # or else it ends
    kind: int  # the segmentation type of the start, or 0 for a splice_insert; an end closes a start of its kind
    duration: float | None = None


class _Event(NamedTuple):
    name: tuple[int, int]  # the command, and the event's number
    ticks: int | None = None  # None: at once
    mark: SpliceMark | None = None  # with no time yet; None calls the event off


def splice_streams(container: InputContainer, video_index: int) -> list[Stream]:
    """The data streams of the video's own channel. A multiplex lists each channel's streams after its video."""
    if container.format.name != "mpegts":
        return []
    videos = [stream.index for stream in container.streams.video]
    return [
        stream
        for stream in container.streams.data
        if max((index for index in videos if index < stream.index), default=videos[0]) == video_index
    ]


class SpliceLog:
    def __init__(self) -> None:
        self._events: list[tuple[_Event, int]] = []

    def add(self, section: bytes, ordinal: int) -> None:
        """`ordinal` counts the video packets that came before. What is damaged, or no such message, is ignored."""
        try:
            self._events += [(event, ordinal) for event in _events_of(section)]
        except EOFError:
            return

    def marks(self, clock: PictureClock) -> list[SpliceMark]:
        """In order of time, without repeats and without those that were moved or called off before they were due."""
        announced: dict[tuple[int, int], list[SpliceMark]] = {}
        for event, ordinal in self._events:
            now = clock.picture_time(ordinal)
            marks = announced.setdefault(event.name, [])
            new = event.mark
            if new and event.ticks is not None:
                times = (clock.mend((event.ticks + wraps * _WRAP) / _TICKS, ordinal) for wraps in _WRAPS_UNDONE)
                due = min(times, key=lambda time: abs(time - now))
                new = new._replace(seconds=due if abs(due - now) <= _LONGEST_NOTICE else now)
            elif new:
                new = new._replace(seconds=now)
            while marks and marks[-1].seconds > now and (new is None or marks[-1][1:3] == new[1:3]):
                marks.pop()
            if new:
                marks.append(new)
        return sorted({mark for marks in announced.values() for mark in marks}, key=lambda mark: mark[:3])


class _Bits:
    def __init__(self, content: bytes) -> None:
        self._value, self.left = int.from_bytes(content), 8 * len(content)

    def take(self, count: int) -> int:
        if count > self.left:
            raise EOFError
        self.left -= count
        return self._value >> self.left & (1 << count) - 1

    def part(self, size: int) -> "_Bits":
        return _Bits(self.take(8 * size).to_bytes(size))


def section_crc(content: bytes) -> int:
    """MPEG-2's CRC-32, which is zero over a whole sound section."""
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte << 24
        for _ in range(8):
            crc = (crc << 1) ^ 0x104C11DB7 if crc >> 31 else crc << 1
    return crc


def _events_of(section: bytes) -> Iterator[_Event]:
    if len(section) < 14 or section[0] != _TABLE_ID or section[13] not in (_SPLICE_INSERT, _TIME_SIGNAL):
        return
    section = section[: 3 + (int.from_bytes(section[1:3]) & 0xFFF)]
    bits = _Bits(section[3:-4])
    version, encrypted, _, adjustment, _, command = (bits.take(count) for count in (8, 1, 6, 33, 32, 8))
    if version or encrypted or section_crc(section):
        return
    if command == _SPLICE_INSERT:
        yield _splice_insert(bits, adjustment)
        return
    ticks = _splice_time(bits, adjustment)
    descriptors = bits.part(bits.take(16))
    while descriptors.left:
        tag, descriptor = descriptors.take(8), descriptors.part(descriptors.take(8))
        if tag == _SEGMENTATION_TAG and descriptor.take(32) == _IDENTIFIER:
            yield from _segmentation(descriptor, ticks)


def _splice_time(bits: _Bits, adjustment: int) -> int | None:
    if bits.take(1):
        return (bits.take(39) + adjustment) % _WRAP  # which also drops the six reserved bits
    bits.take(7)
    return None


def _splice_insert(bits: _Bits, adjustment: int) -> _Event:
    name = _SPLICE_INSERT, bits.take(32)
    if bits.take(8) >> 7:
        return _Event(name)
    leaves, whole_programme, has_duration, at_once, _ = (bits.take(count) for count in (1, 1, 1, 1, 4))
    times = []
    for _ in range(1 if whole_programme else bits.take(8)):
        bits.take(0 if whole_programme else 8)  # the component's tag
        times.append(None if at_once else _splice_time(bits, adjustment))
    duration = bits.take(40) % _WRAP / _TICKS if has_duration else None
    return _Event(name, times[0] if times else None, SpliceMark(0, bool(leaves), 0, duration or None))


def _segmentation(bits: _Bits, ticks: int | None) -> Iterator[_Event]:
    name = _TIME_SIGNAL, bits.take(32)
    if bits.take(8) >> 7:
        yield _Event(name)
        return
    whole_programme, has_duration, _ = (bits.take(count) for count in (1, 1, 6))
    if not whole_programme:
        bits.take(48 * bits.take(8))
    duration = bits.take(40) / _TICKS if has_duration else None
    bits.take(8)  # the type of the content's identifier, which follows
    bits.part(bits.take(8))
    kind, ends = divmod(bits.take(8), 2)
    if 2 * kind in _SPOT_TYPES | _BREAK_TYPES:
        yield _Event(name, ticks, SpliceMark(0, not ends, 2 * kind, duration or None))
