"""Where a description's times lie in its master."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

import av
from av.container import InputContainer

from mpeg7gen.media.clock import LOOK_AHEAD, Clock
from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder
from mpeg7gen.media.header import Header, VideoHeader
from mpeg7gen.media.packets import Packet, read_packets

_PACKETS_TO_A_PICTURE = 1000
_USUAL_RATE = 25


@dataclass(frozen=True, slots=True)
class Entry:
    """A keyframe, by which a master whose clock cannot be trusted is entered."""

    time: float
    position: int  # in bytes


@dataclass(frozen=True, slots=True)
class Timing:
    offsets: tuple[tuple[int, float], ...]  # from each byte position on, what turns a timestamp into a time
    entries: tuple[Entry, ...] = ()  # empty where seeking by timestamp works

    def offset_at(self, position: int) -> float:
        return self.offsets[max(0, bisect_right(self.offsets, position, key=lambda pair: pair[0]) - 1)][1]

    def entry_before(self, time: float) -> Entry:
        return self.entries[max(0, bisect_right(self.entries, time, key=lambda entry: entry.time) - 1)]


@dataclass(frozen=True, slots=True)
class _Stamped:
    stamp: float | None
    duration: float
    position: int | None
    is_key: bool
    damaged: bool = False


def period_of(video: VideoHeader) -> float:
    return float(1 / video.rates[0]) if video.rates else 1 / _USUAL_RATE


def stamp_of(packet: Packet) -> float | None:
    """When it is shown, or else when it is decoded, in seconds on the file's clock."""
    stamp = packet.dts if packet.pts is None else packet.pts
    return None if stamp is None else float(stamp * packet.time_base)


def first_stamp(path: Path, container: InputContainer, header: Header) -> float:
    """That of the first picture that can be shown, where a description's time begins; or of the first sound."""
    stream = container.streams[(header.video or header.sound[0]).index]
    if not isinstance(stream, av.VideoStream):
        return float((stream.start_time or 0) * (stream.time_base or 0))
    decoder, stamps = Decoder(path, stream.codec_context, threads=1, options={}), []
    packets = dropwhile(lambda packet: not packet.is_keyframe, read_packets(path, container, [stream]))
    for ordinal, packet in enumerate(islice(packets, _PACKETS_TO_A_PICTURE)):
        stamps.append(stamp_of(packet) or 0.0)
        for tag, _ in decoder.decode(packet, ordinal):
            return stamps[tag // TAGS_PER_PACKET]
    return min(stamps, default=0.0)


def survey(path: Path, container: InputContainer, header: Header, origin: float) -> Timing:
    """Reads every packet and decodes none, closing the clock's jumps as the scan does."""
    clock, entries = Clock(may_jump=header.clock_may_jump), list[Entry]()
    offsets, lead, position = [(0, -origin)], None, 0
    for packet, following in _stamped(path, container, header, clock):
        time, position = clock.place(packet, following), packet.position or position
        if time is None:
            continue
        if lead is None:  # the clock's zero is the first packet's decoding
            lead = clock.offset + origin if packet.stamp is not None else 0.0
        if len(clock.jumps) >= len(offsets):
            offsets.append((position, clock.offset - lead))
        if packet.is_key or not entries:
            entries.append(Entry(time - lead, position))
    return Timing(tuple(offsets), tuple(entries))


def _stamped(
    path: Path, container: InputContainer, header: Header, clock: Clock
) -> Iterator[tuple[_Stamped, deque[_Stamped]]]:
    assert header.video
    period, following = period_of(header.video), deque[_Stamped]()
    streams = [container.streams[index] for index in (header.video.index, *(each.index for each in header.sound[:1]))]
    for packet in read_packets(path, container, streams):
        unit = float(packet.time_base)
        stamp = packet.dts * unit if packet.dts is not None and header.has_timestamps else None
        duration = (packet.duration or 0) * unit
        if packet.stream_index == header.video.index:
            following.append(_Stamped(stamp, duration or period, packet.pos, packet.is_keyframe))
            if len(following) > LOOK_AHEAD:
                yield following.popleft(), following
        elif stamp is not None:
            clock.hear(stamp, duration)
    while following:
        yield following.popleft(), following
