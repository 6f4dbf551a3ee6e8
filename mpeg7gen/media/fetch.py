"""The close look: chosen frames of a scan again, at full quality.

Frames are known by the packet that they came from, never by timestamp, so a clock that jumps cannot mislead.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer

from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder, threads_for
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.header import Header, VideoHeader
from mpeg7gen.media.opening import open_container
from mpeg7gen.media.packets import UNKNOWN, Packet, read_packets
from mpeg7gen.media.scan import ScanRecord
from mpeg7gen.model.errors import UnreadableMedia

WORTH_SEEKING_BYTES = 1 << 20
_SEEK_BY_BYTE = frozenset({"mpeg", "mpegts"})
# HEVC is absent because its higher temporal layers may refer to "non-reference" pictures of the lower ones.
_CAN_SKIP_NON_REFERENCE = frozenset({"h264", "mpeg1video", "mpeg2video"})


@dataclass(frozen=True, slots=True)
class _Way:
    seek: bool
    skip: bool  # leave out the packets that no wanted frame needs
    threaded: bool


# Each is tried where the one before fails to give a frame. The last repeats what the scan did.
_WAYS = (
    _Way(seek=True, skip=True, threaded=True),
    _Way(seek=False, skip=True, threaded=True),
    _Way(seek=False, skip=True, threaded=False),  # an error can cost frame threads the pictures that they hold
    _Way(seek=False, skip=False, threaded=True),
)


class CloseLook:
    def __init__(self, path: Path, header: Header, video: VideoHeader, record: ScanRecord) -> None:
        self._path = path
        self._header = header
        self._video = video
        self._record = record

    def frames(self, indices: Sequence[int]) -> Iterator[Frame]:
        record = self._record
        waiting = deque(int(index) for index in indices)
        if list(waiting) != sorted(waiting) or (waiting and not 0 <= waiting[0] <= waiting[-1] < len(record.tags)):
            raise ValueError("the indices must be sorted, and of frames that the scan yielded")
        for way in _WAYS[-1:] if record.needs_every_packet else _WAYS:
            if not waiting:
                return
            with open_container(self._path) as container:
                for tag, picture in self._decode(container, list(waiting), way):
                    while waiting and record.tags[waiting[0]] == tag and self._is_as_scanned(picture, way):
                        index = waiting.popleft()
                        look = record.looks[bisect_right(record.looks, index, key=lambda look: look.index) - 1]
                        yield Frame(picture, index, record.times[index], look.display)
                    if not waiting:
                        return
        raise UnreadableMedia(self._path, f"frame {waiting[0]} cannot be read again: has the file changed?")

    def _is_as_scanned(self, picture: av.VideoFrame, way: _Way) -> bool:
        """A picture that is corrupt only now lacks something from the packets that were left out."""
        return not (way.skip and picture.is_corrupt and not self._record.damaged)

    def _runs(self, indices: list[int], way: _Way) -> list[tuple[range, set[int]]]:
        """The stretches of packets to decode, each with the tags that are wanted of it."""
        record = self._record
        if not way.skip:
            return [(range(len(record.packets)), set())]
        runs: list[tuple[range, set[int]]] = []
        for index in indices:
            # The entry is chosen in order of showing, so the leading B-frames of an open GOP get the one before.
            entry = bisect_right(record.entries, index) - 1
            start = record.tags[record.entries[entry]] // TAGS_PER_PACKET if entry >= 0 else 0
            tag = record.tags[index]
            alone = entry >= 0 and record.entries[entry] == index and self._video.codec != "h264"
            stop = min(tag // TAGS_PER_PACKET + (1 if alone else 2), len(record.packets))  # a second field may follow
            if runs and start < runs[-1][0].stop + 1:
                packets, tags = runs.pop()
                runs.append((range(packets.start, max(stop, packets.stop)), tags))
            else:
                runs.append((range(start, stop), set()))
            runs[-1][1].add(tag)
        return runs

    def _decode(self, container: InputContainer, indices: list[int], way: _Way) -> Iterator[tuple[int, av.VideoFrame]]:
        """Ends early when this way fails."""
        video = self._video
        stream = container.streams[video.index]
        assert isinstance(stream, av.VideoStream)
        threads = threads_for(video.width, video.height) if way.threaded else 1
        decoder = Decoder(self._path, stream.codec_context, threads=threads, options={})
        if way.skip and len(self._record.entries) == len(self._record.tags):
            decoder.context.thread_type = av.codec.context.ThreadType.SLICE  # one picture at a time is wanted
        skips = way.skip and video.codec in _CAN_SKIP_NON_REFERENCE
        cursor = _Cursor(self._path, container, stream, self._record, by_byte=self._header.container in _SEEK_BY_BYTE)
        runs = self._runs(indices, way)
        if runs[0][0].start and video.codec in ("h264", "mpeg4"):
            runs.insert(0, (range(1), set()))  # the encoder's name there tells the decoder which quirks to expect
        for ordinals, tags in runs:
            wanted = {tag // TAGS_PER_PACKET + field for tag in tags for field in (0, 1)}
            for ordinal in ordinals:
                packet = cursor.go_to(ordinal, may_seek=way.seek)
                if packet is None:
                    return
                if skips:
                    decoder.context.skip_frame = "DEFAULT" if ordinal in wanted else "NONREF"
                for tag, picture in decoder.decode(packet, ordinal):
                    tags.discard(tag)
                    yield tag, picture
            for tag, picture in decoder.drain():
                tags.discard(tag)
                yield tag, picture
            if tags:
                return


class _Cursor:
    """Moves forward through the video packets, checking each against the scan's log."""

    def __init__(
        self, path: Path, container: InputContainer, stream: av.VideoStream, record: ScanRecord, *, by_byte: bool
    ) -> None:
        self._path = path
        self._container = container
        self._stream = stream
        self._log = record.packets
        self._by_byte = by_byte
        self._packets = read_packets(path, container, [stream])
        self._next = 0

    def go_to(self, ordinal: int, *, may_seek: bool) -> "Packet | None":
        if may_seek and ordinal > self._next and self._is_worth_seeking(ordinal):
            packet = self._seek(ordinal)
        else:
            packet = None
            for _ in range(self._next, ordinal + 1):
                packet = next(self._packets, None)
        self._next = ordinal + 1
        return packet if packet is not None and packet.size == self._log.sizes[ordinal] else None

    def _is_worth_seeking(self, ordinal: int) -> bool:
        log = self._log
        recognisable = log.positions[ordinal] not in (UNKNOWN, log.positions[ordinal - 1])
        addressable = self._by_byte or log.stamps[ordinal] != UNKNOWN
        return recognisable and addressable and sum(log.sizes[self._next : ordinal]) >= WORTH_SEEKING_BYTES

    def _seek(self, ordinal: int) -> "Packet | None":
        log = self._log
        try:
            if self._by_byte:  # from a little earlier, so that the parser has found its footing
                earlier = [position for position in log.positions[max(0, ordinal - 8) : ordinal + 1] if position >= 0]
                self._container.seek(earlier[0], unsupported_byte_offset=True)
            else:
                self._container.seek(log.stamps[ordinal], stream=self._stream)
        except av.FFmpegError:
            return None
        self._packets = read_packets(self._path, self._container, [self._stream])
        for packet in self._packets:
            if log.is_at(ordinal, packet):
                return packet
            if (packet.pos or 0) > log.positions[ordinal]:
                break
        return None
