"""The sound of some excerpts of a master, one after another, in stereo at full quality."""

import tempfile
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

import av
import numpy as np
from av.container import InputContainer

from mpeg7gen.media.downmix import stereo_gains
from mpeg7gen.media.opening import open_container
from mpeg7gen.media.packets import read_packets
from mpeg7gen.media.placement import Placement
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.media.sound_decoder import Samples, SoundBlock, TrackDecoder
from mpeg7gen.media.sound_filter import SoundFilter
from mpeg7gen.model.time import Span

RATE = 48_000

ChannelName = tuple[int, str]  # its track, counted from 1, and its name there

_EXACT_AFTER_SEEKING = frozenset({"matroska", "mov", "mp4", "mxf", "webm"})
_RUN_UP = 1.0  # seconds in which a decoder and a resampler settle


class _Move(NamedTuple):
    """Samples of a track, and where they go among the excerpts."""

    first: int
    stop: int
    target: int


class ExcerptSound:
    """Kept on disk until `files` is closed. `channels` narrows the `tracks` down to some of their channels."""

    def __init__(
        self,
        reader: MasterReader,
        spans: Sequence[Span],
        files: ExitStack,
        tracks: Sequence[int],
        channels: Collection[ChannelName],
    ) -> None:
        self._reader, self._files, self._wanted = reader, files, channels
        self._moves = {track: sorted(_moves(spans, reader.sound_placements[track])) for track in tracks}
        self._channels: dict[ChannelName, _Channel] = {}
        if not (self._can_seek() and self._read_by_seeking()):
            with open_container(reader.path) as container:
                self._decode(container, {track: moves[-1].stop / RATE for track, moves in self._moves.items() if moves})
        for channel in self._channels.values():
            channel.finish()
        names = sorted(self._channels, key=lambda name: name[0])
        gains = stereo_gains([name for _, name in names])
        loudest = (np.array([self._channels[name].peak for name in names]) @ gains).max(initial=1)
        self._mix = [(self._channels[name], gain / loudest) for name, gain in zip(names, gains, strict=True)]

    def read(self, first: int, count: int) -> Samples:
        """Shape (2, count)."""
        stereo = np.zeros((2, count), np.float32)
        for channel, gains in self._mix:
            stereo += gains[:, None] * channel.read(first, count)
        return stereo

    def _can_seek(self) -> bool:
        """Only where one unbroken clock says which sample a packet holds."""
        placements = [self._reader.sound_placements[track] for track in self._moves]
        unbroken = all(len(each) == 1 and each[0].position < _RUN_UP for each in placements)
        return unbroken and self._reader.media.container in _EXACT_AFTER_SEEKING

    def _read_by_seeking(self) -> bool:
        for track, moves in self._moves.items():
            with open_container(self._reader.path) as container:
                if (origin := self._decode(container, {track: 0.0}).get(track)) is None:
                    return False
                for move in moves:
                    start = move.first / RATE
                    try:
                        container.seek(max(0, round((origin + start - _RUN_UP) * av.time_base)))
                    except av.FFmpegError:
                        return False
                    began = self._decode(container, {track: move.stop / RATE}, origin).get(track)
                    if began is None or began - origin > start + 0.1:
                        return False
        return True

    def _decode(
        self, container: InputContainer, ends: dict[int, float], origin: float | None = None
    ) -> dict[int, float]:
        """Until each track is past its end. `origin` is a track's first timestamp, if this is not its start.

        Returns the timestamps at which the tracks began.
        """
        reader, decoders = self._reader, dict[int, TrackDecoder]()
        streams = {track: container.streams[reader.sound_tracks[track - 1].index] for track in ends}
        tracks = {stream.index: track for track, stream in streams.items()}

        def skipped(track: int) -> float:
            return 0.0 if origin is None else decoders[track].stretches[0].stamp - origin

        def receive(track: int, block: SoundBlock) -> None:
            if decoders[track].stretches:
                self._add(replace(block, position=block.position + skipped(track)))

        for track, stream in streams.items():
            assert isinstance(stream, av.AudioStream)
            decoders[track] = TrackDecoder(reader.path, stream, track, partial(receive, track))
        waiting = set(ends)
        for packet in read_packets(reader.path, container, list(streams.values())) if ends else ():
            decoder = decoders[track := tracks[packet.stream_index]]
            decoder.decode(packet)
            last = decoder.stretches[-1] if decoder.stretches else None
            if last and skipped(track) + last.position + last.seconds > ends[track] + _RUN_UP / 4:
                waiting.discard(track)
                if not waiting:
                    break
        for track, decoder in decoders.items():
            decoder.finish()
            streams[track].codec_context.flush_buffers()
        return {track: decoder.stretches[0].stamp for track, decoder in decoders.items() if decoder.stretches}

    def _add(self, block: SoundBlock) -> None:
        moves, seconds = self._moves[block.track], block.samples.shape[1] / block.rate
        if not any(_overlapping(moves, (block.position - 0.1) * RATE, (block.position + seconds + 0.1) * RATE)):
            return
        for name, samples in zip(block.channels, block.samples, strict=True):
            key = block.track, name
            if key not in self._channels and key in self._wanted:
                file = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                self._channels[key] = _Channel(file, moves)
            if key in self._channels:
                self._channels[key].add(block.position, block.rate, samples)


class _Channel:
    def __init__(self, file: IO[bytes], moves: Sequence[_Move]) -> None:
        self.peak = 0.0
        self._file, self._moves = file, moves
        self._resampler: SoundFilter | None = None
        self._due, self._rate, self._next = 0.0, 0, 0

    def add(self, position: float, rate: int, samples: Samples) -> None:
        if self._resampler is None or rate != self._rate or abs(position - self._due) > 1e-4:
            self.finish()
            self._resampler = SoundFilter(rate, [("aresample", str(RATE))])
            self._rate, self._next = rate, round(position * RATE)
        self._due = position + len(samples) / rate
        self._write(self._resampler.run(samples))

    def finish(self) -> None:
        if self._resampler:
            self._write(self._resampler.run(None))

    def read(self, first: int, count: int) -> Samples:
        samples = np.zeros(count, np.float32)
        self._file.seek(first * samples.itemsize)
        stored = np.frombuffer(self._file.read(samples.nbytes), np.float32)
        samples[: len(stored)] = stored
        return samples

    def _write(self, samples: Samples) -> None:
        first, stop = self._next, self._next + len(samples)
        for move in _overlapping(self._moves, first, stop):
            low = max(first, move.first)
            part = samples[low - first : min(stop, move.stop) - first]
            self._file.seek((move.target + low - move.first) * samples.itemsize)
            self._file.write(part.tobytes())
            self.peak = max(self.peak, float(np.abs(part).max(initial=0)))
        self._next = stop


def _moves(spans: Sequence[Span], placements: Sequence[Placement]) -> Iterator[_Move]:
    elapsed = 0.0
    for span in spans:
        start, end = float(span.start), float(span.end)
        for placement in placements[bisect_right(placements, start, key=lambda placement: placement.end) :]:
            if placement.start >= end:
                break
            low, high = max(start, placement.start), min(end, placement.end)
            first = round((placement.position + low - placement.start) * RATE)
            yield _Move(first, first + round((high - low) * RATE), round((elapsed + low - start) * RATE))
        elapsed += end - start


def _overlapping(moves: Sequence[_Move], first: float, stop: float) -> Iterator[_Move]:
    for index in range(bisect_right(moves, first, key=lambda move: move.stop), len(moves)):
        if moves[index].first >= stop:
            return
        yield moves[index]
