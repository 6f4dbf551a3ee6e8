"""The pictures of one piece."""

from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder, threads_for
from mpeg7gen.media.frame import Display, Frame, blanking_of, is_high_definition, one_field, orientation_of
from mpeg7gen.media.header import VideoHeader
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.preview.encoding import PieceEncoder
from mpeg7gen.media.preview.timing import period_of


class PiecePictures:
    """Decodes from a keyframe, and hands each picture to the encoder with its time."""

    def __init__(
        self,
        path: Path,
        container: InputContainer,
        video: VideoHeader,
        encoder: PieceEncoder,
        start: float,
        entered: float,
    ) -> None:
        stream = container.streams[video.index]
        assert isinstance(stream, av.VideoStream)
        self._decoder = Decoder(path, stream.codec_context, threads=threads_for(video.width, video.height), options={})
        self._video, self._encoder, self._start = video, encoder, start
        self._times: list[tuple[float | None, bool]] = []  # of each packet, and whether that is when it is shown
        self._period = period_of(video)
        self._due, self._has_begun = entered, False
        self.is_complete = False

    def add(self, packet: Packet, time: float | None) -> None:
        if self.is_complete or not (self._times or packet.is_keyframe):
            return
        self._times.append((time, packet.pts is not None))
        self._show(self._decoder.decode(packet, len(self._times) - 1))

    def finish(self) -> None:
        if not self.is_complete:
            self._show(self._decoder.drain())

    def _show(self, pictures: list[tuple[int, av.VideoFrame]]) -> None:
        for tag, picture in pictures:
            ordinal, repeat = divmod(tag, TAGS_PER_PACKET)
            time, is_exact = self._times[ordinal]
            if time is None or repeat or (self._has_begun and not is_exact and self._decoder.context.has_b_frames):
                time = self._due
            self._due, self._has_begun = time + self._period, True
            self._encoder.add(self._frame(picture, ordinal, time), time - self._start)
            self.is_complete |= time - self._start >= self._encoder.seconds

    def _frame(self, picture: av.VideoFrame, index: int, time: float) -> Frame:
        video, width, height = self._video, picture.width, picture.height
        aspect = video.container_aspect or self._decoder.context.sample_aspect_ratio or Fraction(1)
        blanking = blanking_of(video.codec, picture.format.name, width, height)
        is_large = is_high_definition(width, height)
        orientation, is_interlaced = orientation_of(picture), video.container_interlaced or picture.interlaced_frame
        if is_interlaced and not is_large:  # a keyframe's careful deinterlacing would barely keep up with the clock
            picture, is_interlaced = one_field(picture, fill_in=False).reformat(width, height, threads=1), False
        return Frame(picture, index, time, Display(aspect, *orientation, is_large, is_interlaced, blanking))
