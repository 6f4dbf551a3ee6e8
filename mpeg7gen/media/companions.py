"""The sound, text and splice marks that are read in the same pass as the pictures, when an analysis asks for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer
from av.sidedata.sidedata import SideDataContainer, Type
from av.stream import Stream

from mpeg7gen.media.embedded import CLOSED_CAPTIONS, EmbeddedText, TextPacket
from mpeg7gen.media.header import Header, disposition_of, language_of
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.scte35 import SpliceLog, splice_streams
from mpeg7gen.media.sound_decoder import SoundBlock, TrackDecoder

_IS_608_FIELD = 0b100, 0b101  # a triplet's valid bit and its type
_PARITY = 0x80


@dataclass(slots=True)
class Wishes:
    tracks: Sequence[int] = ()  # counted from 1
    begin_sound: Callable[[], Callable[[SoundBlock], None]] | None = None  # gives the receiver for one pass
    text: bool = False
    splices: bool = False


class Companions:
    """For one pass over an open container."""

    def __init__(self, path: Path, container: InputContainer, header: Header, wishes: Wishes) -> None:
        receive = wishes.begin_sound() if wishes.begin_sound else None
        self.streams: list[Stream] = []
        self.tracks: dict[int, TrackDecoder] = {}
        self._decoders: dict[int, TrackDecoder] = {}  # by stream
        self._channels: dict[int, list[tuple[int, int]]] = {}  # by stream: the ordinal and count at each change
        self._texts: dict[int, tuple[EmbeddedText, list[int]]] = {}  # by stream, on the file's clock, with ordinals
        self._captions = EmbeddedText(CLOSED_CAPTIONS) if wishes.text else None
        # Without pictures, the first track tells how long the programme is.
        for track in sorted({*wishes.tracks, *([] if header.video else [1])}):
            stream = container.streams[header.sound[track - 1].index]
            assert isinstance(stream, av.AudioStream)
            decoder = TrackDecoder(path, stream, track, receive if track in wishes.tracks else None)
            self.tracks[track] = self._decoders[stream.index] = decoder
            self.streams.append(stream)
        for subtitles in container.streams.subtitles if wishes.text else ():
            if (context := subtitles.codec_context) and context.codec.text_sub:
                tags = language_of(subtitles), disposition_of(subtitles), context.extradata or b""
                self._texts[subtitles.index] = EmbeddedText(context.codec.canonical_name, *tags), []
                self.streams.append(subtitles)
        self.splices = SpliceLog()
        if wishes.splices and header.video:
            self.streams += splice_streams(container, header.video.index)

    def add(self, packet: Packet, ordinal: int = 0) -> None:
        """`ordinal` counts the video packets that came before."""
        if decoder := self._decoders.get(packet.stream_index):
            decoder.decode(packet, ordinal)
            changes, count = (
                self._channels.setdefault(packet.stream_index, []),
                cast(av.AudioStream, packet.stream).channels,
            )
            if not changes or changes[-1][1] != count:
                changes.append((ordinal, count))
        elif packet.stream_index in self._texts and packet.pts is not None:
            text, ordinals = self._texts[packet.stream_index]
            unit = float(packet.time_base or 0)
            text.packets.append(TextPacket(packet.pts * unit, (packet.duration or 0) * unit or None, bytes(packet)))
            ordinals.append(ordinal)
        elif packet.stream.type == "data":
            self.splices.add(bytes(packet), ordinal)

    def add_picture(self, picture: av.VideoFrame, seconds: float) -> None:
        # The frame's own `side_data` would tie it in a cycle, and so keep its pixels until the next collection.
        if self._captions and (found := SideDataContainer(picture).get(Type.A53_CC)) is not None:  # type: ignore[call-arg]
            content = bytes(found)
            triplets = (content[start : start + 3] for start in range(0, len(content) - 2, 3))
            kept = (three for three in triplets if three[0] & 7 in _IS_608_FIELD and (three[1] | three[2]) & ~_PARITY)
            if content := b"".join(kept):
                self._captions.packets.append(TextPacket(seconds, None, content))

    def finish(self) -> None:
        for decoder in self.tracks.values():
            decoder.finish()

    def channel_counts(self, time_of: Callable[[int], float]) -> dict[int, list[tuple[float, int]]]:
        """For each track, when its number of channels changes, and to what. `time_of` takes an ordinal."""
        tracks = {decoder: track for track, decoder in self.tracks.items()}
        return {
            tracks[self._decoders[stream]]: [(time_of(ordinal), count) for ordinal, count in changes]
            for stream, changes in self._channels.items()
        }

    def embedded_text(self, mend: Callable[[float, int], float]) -> list[EmbeddedText]:
        """`mend` gives the programme's time for a stamp and its ordinal."""
        texts = []
        for text, ordinals in self._texts.values():
            beside = zip(text.packets, ordinals, strict=True)
            mended = (packet._replace(start=mend(packet.start, ordinal)) for packet, ordinal in beside)
            texts.append(replace(text, packets=sorted(mended, key=lambda packet: packet.start)))
        return [*texts, self._captions] if self._captions and self._captions.packets else texts
