"""The one streaming pass over the video: packets to frames on the mended clock, with a record of what was met."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from heapq import heappop, heappush
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import PictureType

from mpeg7gen.media import limits
from mpeg7gen.media.clock import LOOK_AHEAD, Clock, Era, Jump
from mpeg7gen.media.companions import Companions
from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder, threads_for, twin_of
from mpeg7gen.media.dv import SD_WIDTH, DvDecoder, has_block_means
from mpeg7gen.media.frame import Display, Frame, blanking_of, is_high_definition, orientation_of
from mpeg7gen.media.header import Header, VideoHeader
from mpeg7gen.media.packets import UNKNOWN, Packet, PacketLog, read_packets
from mpeg7gen.media.planes import Pixels
from mpeg7gen.media.recall import Skipped, Skipper
from mpeg7gen.media.spare import SpareFinder

_LEAST_SCAN_WIDTH, _LEAST_SPARING_WIDTH = 320, 160
_DECODE_SMALLER = frozenset({"dvvideo", "jpeg2000", "mjpeg", "mpeg1video", "mpeg2video"})
_SKIP_LOOP_FILTER = frozenset({"h264", "hevc"})
_STAMPED_IN_DECODING_ORDER = frozenset({"asf", "avi", "gxf"})
_REORDER_WINDOW = 8
_PREDICTED = PictureType.P, PictureType.B
_USUAL_FRAME_SECONDS = 1 / 25
_MAX_PIXEL_ASPECT = 8

KEY, CORRUPT, HIDDEN, SPARE = 1, 2, 4, 8  # a packet's marks


@dataclass(frozen=True, slots=True)
class Look:
    """The size and shape of the pictures from one frame on."""

    index: int
    width: int
    height: int
    display: Display


@dataclass(slots=True)
class ScanRecord:
    """About 50 bytes a frame. Frames are counted by index, packets by ordinal."""

    packets: PacketLog = field(default_factory=PacketLog)
    marks: bytearray = field(default_factory=bytearray)  # by packet
    times: "array[float]" = field(default_factory=lambda: array("d"))
    tags: "array[int]" = field(default_factory=lambda: array("q"))
    entries: "array[int]" = field(default_factory=lambda: array("q"))  # frames at which decoding can begin
    damaged: "array[int]" = field(default_factory=lambda: array("q"))  # frames that are damaged, or follow damage
    looks: list[Look] = field(default_factory=list)
    jumps: list[Jump] = field(default_factory=list)
    eras: list[Era] = field(default_factory=list)
    last_duration: float = 0.0
    held_until: float | None = None  # where sound runs on, the last picture stays until it ends
    interlaced_frames: int = 0
    bit_depth: int = 8
    needs_every_packet: bool = False  # a palette or the codec's set-up changes along the way


@dataclass(slots=True)
class _Decoded:
    picture: av.VideoFrame
    tag: int
    stamp: float | None
    duration: float
    damaged: bool
    is_entry: bool
    aspect: Fraction | None  # known at entries only
    spare: bool
    recall: Callable[[], av.VideoFrame | None] | None = None  # if it was skipped; `picture` is then a neighbour
    thumbnail: Pixels | None = None  # if the packet itself gave it


def halvings_for(video: VideoHeader, *, sparing: bool) -> int:
    """How many times the codec can halve the picture, at a saving, for the scan."""
    if video.codec not in _DECODE_SMALLER:
        return 0
    least = _LEAST_SPARING_WIDTH if sparing and not has_block_means(video.codec, video.width) else _LEAST_SCAN_WIDTH
    return max(halvings for halvings in range(4) if not halvings or video.width >> halvings >= least)


class VideoScan:
    def __init__(
        self, path: Path, header: Header, video: VideoHeader, companions: Companions, *, halvings: int
    ) -> None:
        self.record = ScanRecord()
        self._companions = companions
        self._path = path
        self._header = header
        self._video = video
        self._halvings = halvings
        self._clock = Clock(may_jump=header.clock_may_jump)
        self._unit = float(video.time_base)
        self._period = float(1 / video.rates[0]) if video.rates else _USUAL_FRAME_SECONDS
        self._stamps_ascend = True
        self._reorders = False
        self._damage_pending = False
        self._skipper: Skipper | None = None

    def frames(self, container: InputContainer, *, sparing: bool) -> Iterator[Frame]:
        record, place = self.record, self._clock.place
        record.jumps, record.eras = self._clock.jumps, self._clock.eras
        size = None
        display = Display()
        for decoded, following in _with_following(self._restamp(self._decode(container, sparing))):
            index = len(record.times)
            seconds = place(decoded, following)
            if decoded.damaged or (seconds is None and self._header.clock_may_jump):
                record.damaged.append(index)
            if seconds is None:
                continue
            limits.check_length(self._path, seconds, index + 1)
            picture = decoded.picture
            if size != (picture.width, picture.height) or decoded.aspect not in (None, display.pixel_aspect):
                size = picture.width, picture.height
                display = self._note_look(index, picture, decoded.aspect or display.pixel_aspect)
            if decoded.is_entry:
                record.entries.append(index)
            record.times.append(seconds)
            record.tags.append(decoded.tag)
            record.last_duration = decoded.duration
            record.interlaced_frames += picture.interlaced_frame or display.interlaced
            self._companions.add_picture(picture, seconds)
            yield Frame(picture, index, seconds, display, decoded.spare, decoded.recall, decoded.thumbnail)
        if self._damage_pending:
            record.damaged.append(len(record.times))
        record.held_until = self._clock.held_until()
        limits.check_length(self._path, record.held_until or 0)

    def _note_look(self, index: int, picture: av.VideoFrame, aspect: Fraction) -> Display:
        record, video, halvings = self.record, self._video, self._halvings
        width, height = picture.width << halvings, picture.height << halvings
        if 0 <= width - video.width < 1 << halvings and 0 <= height - video.height < 1 << halvings:
            width, height = video.width, video.height  # halving rounds up
        limits.check_picture_size(self._path, width, height)
        if record.looks:
            rotation, mirrored = record.looks[0].display.rotation, record.looks[0].display.mirrored
        else:
            rotation, mirrored = orientation_of(picture)
            record.bit_depth = max(component.bits for component in picture.format.components)
        record.needs_every_packet |= picture.format.has_palette
        high_definition = is_high_definition(width, height)
        blanking = blanking_of(video.codec, picture.format.name, width, height)
        display = Display(aspect, rotation, mirrored, high_definition, video.container_interlaced, blanking)
        record.looks.append(Look(index, width, height, display))
        return display

    def _decode(self, container: InputContainer, sparing: bool) -> Iterator[_Decoded]:
        video = self._video
        stream = container.streams[video.index]
        assert isinstance(stream, av.VideoStream)
        options = {"lowres": str(self._halvings)}
        if video.codec in _SKIP_LOOP_FILTER:
            options["skip_loop_filter"] = "all"
        # Its threads share out the slices of one picture, which at that size costs more than it gains.
        is_tiny_mpeg2 = sparing and video.codec == "mpeg2video" and video.width <= SD_WIDTH
        threads = 1 if is_tiny_mpeg2 else threads_for(video.width, video.height)
        open_decoder = partial(Decoder, self._path, threads=threads, options=options)
        spares = SpareFinder(stream.codec_context, unit=self._unit, period=self._period)
        if sparing and spares.possible:
            twin = twin_of(stream.codec_context)
            self._skipper = Skipper(lambda: open_decoder(twin))
        decoder, skipper = open_decoder(stream.codec_context), self._skipper
        dv = DvDecoder(decoder, self._path, sparing=sparing) if has_block_means(video.codec, video.width) else None
        errors, last = 0, None
        for pictures in self._feed(container, dv or decoder, spares):
            if decoder.errors != errors:
                errors = decoder.errors
                self._note_damage()
            for tag, picture in pictures:
                if last is None and self._header.clock_may_jump:
                    self._damage_pending = False  # a recording begins wherever the broadcast happened to be
                decoded = self._describe(tag, picture, decoder, first=last is None)
                if dv and tag in dv.shortcuts:
                    decoded.thumbnail, decoded.recall = dv.shortcuts.pop(tag)
                if skipper and decoded.stamp is not None:
                    skipper.stopped |= decoded.damaged or self.record.needs_every_packet
                    for skipped in skipper.shown_before(decoded.stamp, tag // TAGS_PER_PACKET):
                        yield self._stand_in(skipped, last or picture)
                yield decoded
                last = picture
        if skipper and last:
            yield from (self._stand_in(skipped, last) for skipped in skipper.left_over())

    def _stand_in(self, skipped: Skipped, neighbour: av.VideoFrame) -> _Decoded:
        tag, duration = skipped.ordinal * TAGS_PER_PACKET, max(0, skipped.duration) * self._unit or self._period
        return _Decoded(neighbour, tag, skipped.seconds, duration, False, False, None, True, skipped.recall)

    def _feed(
        self, container: InputContainer, decoder: Decoder | DvDecoder, spares: SpareFinder
    ) -> Iterator[list[tuple[int, av.VideoFrame]]]:
        header, video_index, skipper = self._header, self._video.index, self._skipper
        streams = [container.streams[video_index], *self._companions.streams]
        clock_index = header.sound[0].index if header.sound_may_run_on else None
        if clock_index is not None:
            streams.append(container.streams[clock_index])
        sound_unit = float(streams[-1].time_base or 0)
        for packet in read_packets(self._path, container, streams, self._note_damage):
            if packet.stream_index == video_index:
                ordinal = self._log(packet, spares)
                spare = bool(self.record.marks[ordinal] & SPARE)
                if not (skipper and skipper.skips(packet, ordinal, self._stamp(ordinal) or 0, spare=spare)):
                    yield decoder.decode(packet, ordinal)
                continue
            if packet.stream_index == clock_index and (stamp := packet.pts) is not None:
                self._clock.hear(stamp * sound_unit, (packet.duration or 0) * sound_unit)
            self._companions.add(packet, len(self.record.marks))
        self._companions.finish()
        yield decoder.drain()

    def _note_damage(self) -> None:
        self._damage_pending = True

    def _log(self, packet: Packet, spares: SpareFinder) -> int:
        record, header = self.record, self._header
        stamp = packet.dts if header.container in _STAMPED_IN_DECODING_ORDER else packet.pts
        if not header.has_timestamps:
            stamp = None
        ordinal = len(record.marks)
        if self._stamps_ascend and (stamp is None or (ordinal and stamp < record.packets.stamps[-1])):
            self._stamps_ascend = False
        is_key = packet.is_keyframe
        if is_key and ordinal and packet.has_sidedata("new_extradata"):
            record.needs_every_packet = True
        record.packets.add(packet, stamp)
        spare = spares.is_spare(packet, stamp)
        record.marks.append(KEY * is_key | CORRUPT * packet.is_corrupt | HIDDEN * packet.is_discard | SPARE * spare)
        return ordinal

    def _describe(self, tag: int, picture: av.VideoFrame, decoder: Decoder, *, first: bool) -> _Decoded:
        ordinal, repeat = divmod(tag, TAGS_PER_PACKET)
        marks = self.record.marks[ordinal]
        damaged = self._damage_pending or picture.is_corrupt or bool(marks & CORRUPT)
        self._damage_pending = False
        is_entry = bool(marks & KEY) and picture.key_frame and picture.pict_type not in _PREDICTED and not repeat
        aspect = None
        if is_entry or first:
            self._reorders = decoder.context.has_b_frames
            aspect = self._video.container_aspect or decoder.context.sample_aspect_ratio
            if not aspect or not 1 / _MAX_PIXEL_ASPECT <= float(aspect) <= _MAX_PIXEL_ASPECT:
                aspect = Fraction(1)
        duration = max(0, picture.duration) * self._unit or self._period
        if duration < 0.6 * self._period and picture.interlaced_frame:
            duration *= 2  # the packet held one field of the two
        stamp = None if repeat else self._stamp(ordinal)
        return _Decoded(picture, tag, stamp, duration, damaged, is_entry and not damaged, aspect, bool(marks & SPARE))

    def _stamp(self, ordinal: int) -> float | None:
        stamp = self.record.packets.stamps[ordinal]
        return None if stamp == UNKNOWN else stamp * self._unit

    def _restamp(self, frames: Iterable[_Decoded]) -> Iterator[_Decoded]:
        """Where packets are stamped in decoding order, as in AVI, the nth picture shown takes the nth stamp."""
        held: deque[_Decoded] = deque()
        stamps: list[tuple[int, float]] = []

        def release() -> _Decoded:
            decoded, (_, stamp) = held.popleft(), heappop(stamps)
            if self._stamps_ascend:
                decoded.stamp = None if stamp == UNKNOWN else stamp
            return decoded

        for decoded in frames:
            held.append(decoded)
            heappush(stamps, (decoded.tag, UNKNOWN if decoded.stamp is None else decoded.stamp))
            while len(held) > (_REORDER_WINDOW if self._stamps_ascend and self._reorders else 0):
                yield release()
        while held:
            yield release()


def _with_following(frames: Iterable[_Decoded]) -> Iterator[tuple[_Decoded, Iterable[_Decoded]]]:
    following: deque[_Decoded] = deque()
    for decoded in frames:
        following.append(decoded)
        if len(following) > LOOK_AHEAD:
            yield following.popleft(), following
    while following:
        yield following.popleft(), following
