"""One piece as fragmented MP4 that starts at zero and needs no other."""

import io
from dataclasses import dataclass, field
from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from mpeg7gen.media.encoder_input import encodable, fitted
from mpeg7gen.media.excerpt_sound import RATE
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.sound_decoder import Samples

AAC_FRAME = 1024
# Sound is encoded with this much of its neighbours', which is then dropped, so that pieces join without a click.
SOUND_MARGIN = 4 * AAC_FRAME / RATE
PICTURE_CODEC, SOUND_CODEC = "avc1.42c020", "mp4a.40.2"

_LONGEST_SIDE, _SHORTEST_SIDE = 960, 16
_TICKS = Fraction(RATE)  # a second
_LEAST_STEP = 1 / 31  # seconds; faster pictures are thinned out
_PICTURE_OPTIONS = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "crf": "24",
    "level": "3.2",
    "x264-params": "deblock=1",
}


@dataclass(slots=True)
class PieceEncoder:
    """Takes every picture from before the piece's start on. Each is shown until the next."""

    seconds: float
    has_picture: bool
    has_sound: bool
    _file: io.BytesIO = field(default_factory=io.BytesIO)
    _container: av.container.OutputContainer = field(init=False)
    _video: av.VideoStream | None = None
    _opening: Frame | None = None
    _shown: float | None = None
    _packets: list[Packet] = field(default_factory=list)

    def __enter__(self) -> "PieceEncoder":
        options = {"movflags": "empty_moov+default_base_moof+frag_custom+skip_trailer"}
        self._container = av.open(self._file, "w", format="mp4", container_options=options)
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def add(self, frame: Frame, time: float) -> None:
        """`time` is from the piece's start."""
        if self._shown is None and (time <= 1e-3 or self._opening is None):
            self._opening = frame
        elif time < self.seconds - 1e-3:
            if self._shown is None:
                self._encode(self._opening, 0.0)
                self._encode(frame, time)
            elif time - self._shown >= _LEAST_STEP:
                self._encode(frame, time)

    def finish(self, sound: Samples) -> bytes:
        """`sound` has a margin on either side."""
        if self.has_picture:
            if self._shown is None:
                self._encode(self._opening, 0.0)
            assert self._video
            self._packets += self._video.encode(None)
            ends = [*(packet.pts for packet in self._packets[1:]), round(self.seconds * _TICKS)]
            for packet, end in zip(self._packets, ends, strict=True):
                packet.duration = (end or 0) - (packet.pts or 0)
        if self.has_sound:
            self._encode_sound(sound)
        self._container.mux(sorted(self._packets, key=lambda packet: packet.pts or 0))
        self._container.close()
        return self._file.getvalue()

    def _encode(self, frame: Frame | None, time: float) -> None:
        self._video = self._video or self._add_video(frame)
        width, height = self._video.width, self._video.height
        picture = fitted(frame, width, height) if frame else np.zeros((height, width, 3), np.uint8)
        self._packets += self._video.encode(encodable(picture, round(time * _TICKS), _TICKS))
        self._shown = time

    def _add_video(self, frame: Frame | None) -> av.VideoStream:
        shape = frame.picture(_LONGEST_SIDE).shape[:2] if frame else (360, 640)
        video = self._container.add_stream("libx264", rate=25, options=_PICTURE_OPTIONS)
        context = video.codec_context
        context.height, context.width = (max(_SHORTEST_SIDE, side // 2 * 2) for side in shape)
        context.pix_fmt, context.time_base, context.thread_count = "yuv420p", 1 / _TICKS, 1
        context.colorspace, context.color_range = Colorspace.ITU709, ColorRange.MPEG
        context.color_primaries, context.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        return video

    def _encode_sound(self, sound: Samples) -> None:
        audio = self._container.add_stream("aac", rate=RATE, layout="stereo", options={"aac_coder": "fast"})
        block = av.AudioFrame.from_ndarray(sound, format="fltp", layout="stereo")
        block.sample_rate, block.pts, block.time_base = RATE, 0, 1 / _TICKS
        for packet in (*audio.encode(block), *audio.encode(None)):
            packet.pts = packet.dts = (packet.pts or 0) - round(SOUND_MARGIN * RATE)
            if 0 <= packet.pts < round(self.seconds * RATE):
                self._packets.append(packet)
