"""A video decoder that survives bad packets and says which packet each picture came from."""

from pathlib import Path

import av

from mpeg7gen.media import limits
from mpeg7gen.media.cores import usable_cores
from mpeg7gen.media.packets import Packet

# A picture's tag is its packet's ordinal times this, plus the number of pictures that the packet gave before it.
TAGS_PER_PACKET = 256

_MAX_THREADS = 16
_PIXELS_IN_FLIGHT = 128_000_000  # each frame thread holds pictures of its own


def threads_for(width: int, height: int) -> int:
    """More threads than cores, so that decoding runs ahead while the caller works on earlier frames."""
    cores = usable_cores()
    affordable = max(1, _PIXELS_IN_FLIGHT // max(1, width * height))
    return 1 if cores == 1 else min(2 * cores, _MAX_THREADS, affordable)


def twin_of(context: av.VideoCodecContext) -> av.VideoCodecContext:
    """For a second decoder of the same stream."""
    twin = av.CodecContext.create(context.name, "r")
    assert isinstance(twin, av.VideoCodecContext)
    twin.extradata = context.extradata
    if context.codec.canonical_name == "dvvideo":  # some makers' files are known by these alone
        twin.codec_tag, twin.width, twin.height = context.codec_tag, context.coded_width, context.coded_height
    return twin


class Decoder:
    def __init__(self, path: Path, context: av.VideoCodecContext, *, threads: int, options: dict[str, str]) -> None:
        self.context = context
        self.context.thread_type = av.codec.context.ThreadType.AUTO
        self.context.thread_count = threads
        self.context.options = {"max_pixels": str(limits.MAX_PIXELS), **options}
        self.errors = 0
        self._path = path
        self._tag = 0
        self._previous = -1

    def decode(self, packet: Packet, ordinal: int) -> list[tuple[int, av.VideoFrame]]:
        """The pictures that are now due, in the order of showing, each with its tag."""
        packet.pts = ordinal  # comes back on the picture; real timestamps can be missing or repeated
        return self._run(packet)

    def drain(self) -> list[tuple[int, av.VideoFrame]]:
        """The pictures still held back. Afterwards decoding can begin again at a keyframe."""
        pictures = self._run(None)
        if self.context.is_open:
            self.context.flush_buffers()
        self._previous = -1
        return pictures

    def _run(self, packet: "Packet | None") -> list[tuple[int, av.VideoFrame]]:
        try:
            pictures = self.context.decode(packet)
        except av.FFmpegError:
            limits.check_picture_size(self._path, self.context.width, self.context.height)
            self.errors += 1
            return []
        tagged = []
        for picture in pictures:
            ordinal = picture.pts
            if ordinal is None or ordinal == self._previous:
                self._tag += 1
            else:
                self._tag, self._previous = ordinal * TAGS_PER_PACKET, ordinal
            tagged.append((self._tag, picture))
        return tagged
