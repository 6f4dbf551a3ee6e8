"""The sound of one piece, in stereo."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np

from mpeg7gen.media.downmix import stereo_gains
from mpeg7gen.media.excerpt_sound import RATE
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.sound_decoder import Samples, SoundBlock, TrackDecoder
from mpeg7gen.media.sound_filter import SoundFilter

_RUN_UP = 0.3  # seconds in which a decoder and a resampler settle


class PieceSound:
    """From `start` to `end`, in the description's seconds."""

    def __init__(self, path: Path, streams: Sequence[av.AudioStream], start: float, end: float) -> None:
        self._start, self._end = start, end
        self._blocks: list[SoundBlock] = []
        self._decoders = {each.index: TrackDecoder(path, each, each.index, self._blocks.append) for each in streams}
        self.waiting = set(self._decoders)  # the streams that have not reached the end

    def add(self, packet: Packet, offset: float) -> None:
        if packet.stream_index not in self.waiting:
            return
        decoder = self._decoders[packet.stream_index]
        if packet.pts is not None:
            packet.pts += round(offset / packet.time_base)
            if (packet.pts + (packet.duration or 0)) * packet.time_base < self._start - _RUN_UP:
                return
        decoder.decode(packet)
        for last in decoder.stretches[-1:]:
            if last.stamp + last.seconds > self._end + _RUN_UP / 4:
                self.waiting.discard(packet.stream_index)

    def mixed(self) -> Samples:
        """Shape (2, samples). Silence where the master has no sound."""
        for decoder in self._decoders.values():
            decoder.finish()
        parts = defaultdict[tuple[int, str], list[tuple[SoundBlock, Samples]]](list)
        for block in sorted(self._blocks, key=lambda block: block.track):
            for name, samples in zip(block.channels, block.samples, strict=True):
                parts[block.track, name].append((block, samples))
        stereo = np.zeros((2, round((self._end - self._start) * RATE)), np.float32)
        if not parts:
            return stereo
        gains = stereo_gains([name for _, name in parts])
        gains /= np.sqrt(max(1, np.square(gains).sum(axis=0).max()))  # many channels are as loud as one
        for ((track, _), blocks), sides in zip(parts.items(), gains, strict=True):
            channel = _joined(blocks)
            for stretch in self._decoders[track].stretches:
                target, first = round((stretch.stamp - self._start) * RATE), round(stretch.position * RATE)
                samples = channel[first : first + round(stretch.seconds * RATE)]
                samples = samples[max(0, -target) : max(0, stereo.shape[1] - target)]
                stereo[:, max(0, target) : max(0, target) + len(samples)] += sides[:, None] * samples
        return stereo.clip(-1, 1)


def _joined(blocks: list[tuple[SoundBlock, Samples]]) -> Samples:
    """One channel at our rate, with each block at its position in the track."""
    runs: list[tuple[float, int, list[Samples]]] = []
    due = -1.0
    for block, samples in blocks:
        if not runs or runs[-1][1] != block.rate or abs(block.position - due) > 1e-4:
            runs.append((block.position, block.rate, []))
        runs[-1][2].append(samples)
        due = block.position + len(samples) / block.rate
    channel = np.zeros(round(due * RATE) + RATE, np.float32)
    for position, rate, pieces in runs:
        samples = np.concatenate(pieces)
        if rate != RATE:
            resampler = SoundFilter(rate, [("aresample", str(RATE))])
            samples = np.concatenate([resampler.run(samples), resampler.run(None)])
        channel[round(position * RATE) :][: len(samples)] = samples
    return channel
