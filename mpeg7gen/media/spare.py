"""Spare frames: nothing refers to them and they add little, so a scan need not decode them."""

from collections import deque
from collections.abc import Iterator

import av

from mpeg7gen.media.packets import Packet

LONGEST_DELAY = 0.5  # seconds by which a spare frame may precede one that is decoded before it

_PROGRESSIVE_ORDERS = 0, 1  # FFmpeg's field orders: unknown, progressive
_NEWS = 1.5  # times the usual size: such a packet brings something that its neighbours do not show
_MEMORY = 128  # packets, over which the usual size is averaged
_RECENT = 16  # packets, among which a later frame is sought; all must have had stamps before any is spare
_HEAD_BYTES = 2048  # the first slice begins within these
_START_CODE = b"\0\0\1"
# The units that may come before a slice and set nothing up: a delimiter and supplementary information.
_H264_ASIDES, _HEVC_ASIDES = (6, 9), (35, 39)
_H264_UNREFERENCED_SLICE = 1  # the whole header: its priority is zero
_HEVC_UNREFERENCED_SLICES = 0, 2, 4


class SpareFinder:
    """Judges by the packets alone, so that every scan of a master finds the same frames spare."""

    def __init__(self, context: av.VideoCodecContext, *, unit: float, period: float) -> None:
        self._unit, self._period = unit, period
        self._recent: deque[int] = deque(maxlen=_RECENT)  # stamps
        self._key_stamp: int | None = None
        self._usual_size = 0.0
        self._hevc_layers = 0
        codec, setup = context.codec.canonical_name, context.extradata or b""
        self._sized = setup[:1] == b"\1"  # each unit follows its length, as in MP4, and not a start code
        if codec == "hevc" and self._sized and len(setup) > 21 and setup[21] & 3 == 3:
            self._hevc_layers = setup[21] >> 3 & 7
        is_h264 = codec == "h264" and (not self._sized or setup[4:5] in (b"\xff", b"\3"))  # lengths of four bytes
        self.possible = bool(is_h264 or self._hevc_layers) and context.field_order in _PROGRESSIVE_ORDERS

    def is_spare(self, packet: Packet, stamp: int | None) -> bool:
        """To be called with every packet in turn."""
        self.possible &= stamp is not None  # only stamps tell where a skipped frame belongs
        if not self.possible or stamp is None:
            return False
        self._recent.append(stamp)
        if packet.is_keyframe:
            self._key_stamp = stamp
        # A frame that is shown before its keyframe needs the group before.
        if self._key_stamp is None or stamp <= self._key_stamp or len(self._recent) < _RECENT:
            return False
        if not 0 < (max(self._recent) - stamp) * self._unit < LONGEST_DELAY or not self._is_unreferenced(packet):
            return False
        size, usual = packet.size, self._usual_size
        self._usual_size += (size - usual) / _MEMORY if usual else size
        one_field = 0 < (packet.duration or 0) * self._unit < 0.6 * self._period
        return size < _NEWS * usual and not (one_field or packet.is_corrupt or packet.is_discard)

    def _is_unreferenced(self, packet: Packet) -> bool:
        for first, second in self._unit_headers(bytes(memoryview(packet)[:_HEAD_BYTES])):
            if not self._hevc_layers:
                if first not in _H264_ASIDES:
                    return first == _H264_UNREFERENCED_SLICE
            elif first >> 1 not in _HEVC_ASIDES:  # a higher temporal layer could still refer to it
                return first >> 1 in _HEVC_UNREFERENCED_SLICES and second == self._hevc_layers
        return False

    def _unit_headers(self, head: bytes) -> Iterator[bytes]:
        if not self._sized:
            yield from (unit[:2] for unit in head.split(_START_CODE)[1:] if len(unit) > 1)
            return
        start = 4
        while start + 1 < len(head):
            yield head[start : start + 2]
            start += 4 + int.from_bytes(head[start - 4 : start])
