"""Reading the part of a master that one piece shows."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

from mpeg7gen.media import limits
from mpeg7gen.media.excerpt_sound import RATE
from mpeg7gen.media.header import read_header
from mpeg7gen.media.opening import self_contained_demuxers, unreadable
from mpeg7gen.media.packets import Packet, read_packets
from mpeg7gen.media.preview.encoding import AAC_FRAME, PICTURE_CODEC, SOUND_CODEC, SOUND_MARGIN, PieceEncoder
from mpeg7gen.media.preview.pictures import PiecePictures
from mpeg7gen.media.preview.sound import PieceSound
from mpeg7gen.media.preview.timing import Timing, first_stamp, stamp_of, survey
from mpeg7gen.model.errors import UnreadableMedia

# Seconds. Some containers seek to a packet and not to a keyframe, so each is tried until a keyframe comes in time.
_RUN_UPS = (0.3, 1.5, 6.0, 30.0)
_BEFORE_THE_START = 1.0  # seconds; the first picture is decoded before it is shown
_INTERLEAVING = 10.0  # seconds by which one stream may be stored ahead of another
_PATIENCE = 30.0  # seconds of work for one piece


class Preview:
    """Holds no open file between calls, so any number of threads may ask for pieces."""

    piece_seconds = 96 * AAC_FRAME / RATE  # whole frames of sound, so that pieces join exactly

    def __init__(
        self, path: Path, open_file: Callable[[], BinaryIO], *, sound_tracks: Sequence[int], clock_jumps: bool
    ) -> None:
        """`path` only names the master in errors. Tracks are counted from 1."""
        self._path, self._open_file = path, open_file
        with self._opened() as container:
            self._header = header = read_header(path, container)
        with self._opened() as container:
            origin = first_stamp(path, container, header)
        self._timing = Timing(((0, -origin),))
        if header.video and (clock_jumps or not header.has_timestamps):
            with self._opened() as container:
                self._timing = survey(path, container, header, origin)
        self._sound = [each.index for number, each in enumerate(header.sound, 1) if number in sound_tracks]
        codecs = [PICTURE_CODEC] * bool(header.video) + [SOUND_CODEC] * bool(self._sound)
        self.media_type = f'{"video" if header.video else "audio"}/mp4; codecs="{", ".join(codecs)}"'

    def piece(self, number: int, duration: float) -> bytes:
        """The last one ends with the programme's `duration`."""
        start, deadline = number * self.piece_seconds, time.monotonic() + _PATIENCE
        end, video = min(start + self.piece_seconds, duration), self._header.video
        with (
            self._opened() as container,
            PieceEncoder(end - start, has_picture=bool(video), has_sound=bool(self._sound)) as encoder,
        ):
            streams = [stream for stream in container.streams.audio if stream.index in self._sound]
            sound = PieceSound(self._path, streams, start - SOUND_MARGIN, end + SOUND_MARGIN)
            packets, entered = self._enter(container, start)
            pictures = PiecePictures(self._path, container, video, encoder, start, entered) if video else None
            position = 0
            for packet in packets:
                if time.monotonic() > deadline:
                    raise UnreadableMedia(self._path, "it cannot be decoded quickly enough to be played")
                offset = self._timing.offset_at(position := packet.pos or position)
                stamp = stamp_of(packet) if self._header.has_timestamps or not video else None
                if pictures and packet.stream_index not in self._sound:
                    pictures.add(packet, None if stamp is None else stamp + offset)
                else:
                    sound.add(packet, offset)
                is_complete = not sound.waiting and (not pictures or pictures.is_complete)
                if is_complete or (stamp is not None and stamp + offset > end + _INTERLEAVING):
                    break
            if pictures:
                pictures.finish()
            return encoder.finish(sound.mixed())

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        options = {"protocol_whitelist": "none", "format_whitelist": ",".join(self_contained_demuxers())}
        try:
            with (
                self._open_file() as file,
                av.open(
                    file,
                    "r",
                    container_options=options,
                    options={"max_pixels": str(limits.MAX_PIXELS)},
                    metadata_errors="replace",
                ) as container,
            ):
                container.flags &= ~av.container.Flags.gen_pts.value  # type: ignore[operator]
                yield container
        except (av.FFmpegError, OSError) as error:
            raise unreadable(self._path, error) from error

    def _enter(self, container: InputContainer, start: float) -> tuple[Iterator[Packet], float]:
        """The packets from a keyframe before `start`, and that keyframe's time as far as it is known."""
        leading = container.streams[(self._header.video or self._header.sound[0]).index]
        streams = [container.streams[index] for index in {leading.index, *self._sound}]
        if start < self.piece_seconds:
            return read_packets(self._path, container, streams), 0.0
        if self._timing.entries:
            entry = self._timing.entry_before(start - _RUN_UPS[0])
            container.seek(entry.position, unsupported_byte_offset=True)
            return read_packets(self._path, container, streams), entry.time
        offset, unit = self._timing.offset_at(0), leading.time_base or Fraction(1, av.time_base)
        for run_up in _RUN_UPS:
            container.seek(round((max(-_BEFORE_THE_START, start - run_up) - offset) / unit), stream=leading)
            packets, held = read_packets(self._path, container, streams), []
            for packet in packets:
                stamp = stamp_of(packet) if packet.stream_index == leading.index else None
                is_late = stamp is not None and stamp + offset > start
                if is_late and run_up < min(start, _RUN_UPS[-1]):
                    break
                if packet.stream_index != leading.index:
                    held.append(packet)
                elif packet.is_keyframe or is_late:
                    return chain(held, [packet], packets), start
        return iter(held), start
