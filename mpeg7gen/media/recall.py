"""Leaves spare frames out of the decoding, and goes back for one when its pixels are asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import av

from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.spare import LONGEST_DELAY

_LONGEST_GROUP, _LARGEST_GROUP = 600, 32 << 20  # packets and bytes that are kept since the last keyframe
# Going back may decode so many packets: to begin with, for each that is skipped, and for each spare one that is not.
# A skipped packet saves half of what one of those costs, so skipping pauses where it does not pay.
_ADVANCE, _SAVING, _TRICKLE = 100, 0.5, 0.05
_LONGEST_WAIT = 64  # packets, after which a picture that has not come is taken to be lost


@dataclass(slots=True)
class _Group:
    """The packets from a keyframe on, each with whether it is spare."""

    first: int  # ordinal
    packets: list[tuple[Packet, bool]] = field(default_factory=list)
    size: int = 0


@dataclass(frozen=True, slots=True, order=True)
class Skipped:
    seconds: float  # on the file's clock
    ordinal: int
    duration: int
    recall: Callable[[], av.VideoFrame | None]


class Skipper:
    def __init__(self, open_decoder: Callable[[], Decoder]) -> None:
        self.stopped = False  # where a stream is damaged, only decoding tells what is left of it
        self._replay = _Replay(open_decoder)
        self._group: _Group | None = None
        self._waiting: list[Skipped] = []
        self._budget = float(_ADVANCE)

    def skips(self, packet: Packet, ordinal: int, seconds: float, *, spare: bool) -> bool:
        """To be called with every packet in turn."""
        if packet.is_keyframe:
            self._group = _Group(ordinal)
        group = self._group
        if self.stopped or group is None or len(group.packets) >= _LONGEST_GROUP or group.size > _LARGEST_GROUP:
            return False
        group.packets.append((packet, spare))
        group.size += packet.size
        if not spare:
            return False
        if self._replay.decoded > self._budget:
            self._budget += _TRICKLE
            return False
        self._budget += _SAVING
        recall = partial(self._replay.picture, group, ordinal)
        self._waiting.append(Skipped(seconds, ordinal, packet.duration or 0, recall))
        return True

    def shown_before(self, seconds: float, ordinal: int) -> list[Skipped]:
        """The skipped frames whose turn has come, now that this picture is decoded."""
        due, waiting = [], []
        for skipped in self._waiting:
            if 0 < seconds - skipped.seconds < LONGEST_DELAY:
                due.append(skipped)
            elif ordinal - skipped.ordinal < _LONGEST_WAIT:
                waiting.append(skipped)
        self._waiting = waiting
        return sorted(due)

    def left_over(self) -> list[Skipped]:
        """At the end: those before a picture that an edit list hides."""
        return sorted(self._waiting)


class _Replay:
    """A second decoder, which carries on from where it was as long as it is asked for later frames of one group."""

    def __init__(self, open_decoder: Callable[[], Decoder]) -> None:
        self.decoded = 0  # packets
        self._open_decoder = open_decoder
        self._decoder: Decoder | None = None
        self._group: _Group | None = None
        self._next = 0  # ordinal
        self._ready: dict[int, av.VideoFrame] = {}  # by ordinal

    def picture(self, group: _Group, wanted: int) -> av.VideoFrame | None:
        if wanted not in self._ready and group is self._group:
            self._decode(group, wanted)
        if wanted not in self._ready:
            self._group, self._next = group, group.first
            self._decoder = self._decoder or self._open_decoder()
            self._decoder.drain()
            self._decode(group, wanted)
        return self._ready.get(wanted)

    def _decode(self, group: _Group, wanted: int) -> None:
        assert self._decoder
        self._ready = {}
        while wanted not in self._ready and self._group and self._next < wanted + _LONGEST_WAIT:
            if self._next - group.first < len(group.packets):
                packet, spare = group.packets[self._next - group.first]
                needed = self._next >= wanted or not spare
                pictures = self._decoder.decode(packet, self._next) if needed else []
                self.decoded += needed
                self._next += 1
            else:
                pictures, self._group = self._decoder.drain(), None
            by_ordinal = ((tag // TAGS_PER_PACKET, picture) for tag, picture in pictures)
            self._ready.update(pair for pair in by_ordinal if pair[0] >= wanted)
