"""Excerpts of a master as one MP4 that browsers play."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from numpy.typing import NDArray

from mpeg7gen.media.encoder_input import encodable, fitted
from mpeg7gen.media.excerpt_sound import RATE, ExcerptSound
from mpeg7gen.media.planes import Pixels
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.model.media import VideoTrack
from mpeg7gen.model.time import Span

MAX_WIDTH, MAX_HEIGHT = 1280, 720
FADE_SECONDS = 0.15

_SMALLEST_SIDE = 16
_SLOWEST_RATE, _FASTEST_RATE, _RATE_FOR_VARIABLE = 12, 60, 30
_PICTURE_OPTIONS = {"preset": "veryfast", "crf": "21", "profile": "high", "level": "4.0"}
_SOUND_BITS_A_SECOND = 192_000
_SOUND_BLOCK = 4800
_ENCODER_THREADS = 4  # fixed, because the bytes depend on it, and the file's name on them


class _Timeline:
    """Times in the rendered video."""

    def __init__(self, spans: Sequence[Span], master_duration: Fraction) -> None:
        self._spans = spans
        self._starts = list(accumulate((span.duration for span in spans), initial=Fraction(0)))
        self.duration = self._starts[-1]
        self._seconds = np.array(self._starts, float)
        self._is_cut = np.array([spans[0].start > 0, *[True] * (len(spans) - 1), spans[-1].end < master_duration])

    def in_master(self, time: Fraction) -> Fraction:
        number = min(bisect_right(self._starts, time), len(self._spans)) - 1
        span = self._spans[number]
        return min(span.start + time - self._starts[number], span.end - Fraction(1, 10**6))

    def gains(self, times: NDArray[np.float64], *, at_the_ends: bool) -> NDArray[np.float64]:
        """1, falling to 0 at each cut."""
        is_cut = self._is_cut if at_the_ends else np.r_[False, self._is_cut[1:-1], False]
        after = np.searchsorted(self._seconds, times, side="right").clip(1, len(self._spans))
        start, end = self._seconds[after - 1], self._seconds[after]
        nearest = np.minimum(
            np.where(is_cut[after - 1], times - start, np.inf), np.where(is_cut[after], end - times, np.inf)
        )
        return np.asarray(np.sin(np.pi / 2 * (nearest / np.minimum(FADE_SECONDS, (end - start) / 4)).clip(0, 1)))


def render_excerpts(reader: MasterReader, spans: Sequence[Span], sound: ExcerptSound | None, target: Path) -> None:
    """H.264 and AAC, with the index in front. The spans are in order, and `reader` has finished its scan."""
    source = reader.media.video
    assert source is not None
    timeline, rate, size = _Timeline(spans, reader.media.duration), _frame_rate(source), _size(source)
    options = {"movflags": "+faststart", "fflags": "+bitexact"}
    with av.open(str(target), "w", format="mp4", container_options=options) as container:
        video = container.add_stream("libx264", rate=rate, options=_PICTURE_OPTIONS)
        context = video.codec_context
        context.width, context.height = size
        context.pix_fmt, context.sample_aspect_ratio = "yuv420p", Fraction(1)
        context.colorspace, context.color_range = Colorspace.ITU709, ColorRange.MPEG
        context.color_primaries, context.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        context.gop_size, context.thread_count = math.ceil(2 * rate), _ENCODER_THREADS
        context.thread_type = av.codec.context.ThreadType.FRAME
        audio = (
            container.add_stream("aac", rate=RATE, layout="stereo", bit_rate=_SOUND_BITS_A_SECOND) if sound else None
        )
        blocks = _sound_blocks(sound, timeline) if sound else iter(())
        heard_until = 0.0
        for number, picture in enumerate(_pictures(reader, timeline, rate, size)):
            container.mux(video.encode(encodable(picture, number, rate)))
            while audio and heard_until <= number / rate and (block := next(blocks, None)):
                container.mux(audio.encode(block))
                heard_until += block.samples / RATE
        container.mux(video.encode(None))
        if audio:
            for rest in (*blocks, None):
                container.mux(audio.encode(rest))


def _frame_rate(video: VideoTrack) -> Fraction:
    """The master's own, or a whole multiple or part of it, so that motion stays even."""
    rate = video.frame_rate or Fraction(_RATE_FOR_VARIABLE)
    return rate * math.ceil(_SLOWEST_RATE / rate) / math.ceil(rate / _FASTEST_RATE)


def _size(video: VideoTrack) -> tuple[int, int]:
    width, height = float(video.width * video.pixel_aspect), float(video.height)
    if video.rotation % 180:
        width, height = height, width
    # A field of high definition fills half the height, and making up the other would take most of the time.
    largest = 0.5 if video.interlaced and video.height > MAX_HEIGHT else 1.0
    scale = min(max(largest, _SMALLEST_SIDE / min(width, height)), MAX_WIDTH / width, MAX_HEIGHT / height)
    return max(2, round(width * scale) // 2 * 2), max(2, round(height * scale) // 2 * 2)


def _pictures(reader: MasterReader, timeline: _Timeline, rate: Fraction, size: tuple[int, int]) -> Iterator[Pixels]:
    count, edges = max(1, round(timeline.duration * rate)), reader.frame_edges
    middles = ((number + Fraction(1, 2)) / rate for number in range(count))
    indices = [min(max(bisect_right(edges, timeline.in_master(time)), 1), len(edges) - 1) - 1 for time in middles]
    gains = timeline.gains((np.arange(count) + 0.5) / float(rate), at_the_ends=False)  # players show the first frame
    number = 0
    with closing(reader.fetch(sorted(set(indices)))) as frames:
        for frame in frames:
            picture = fitted(frame, *size)
            while number < count and indices[number] == frame.index:
                gain = float(gains[number])
                yield picture if gain == 1 else np.asarray(cv2.convertScaleAbs(picture, alpha=gain), np.uint8)
                number += 1


def _sound_blocks(sound: ExcerptSound, timeline: _Timeline) -> Iterator[av.AudioFrame]:
    total = round(timeline.duration * RATE)
    for first in range(0, total, _SOUND_BLOCK):
        count = min(_SOUND_BLOCK, total - first)
        gains = timeline.gains((first + np.arange(count)) / RATE, at_the_ends=True)
        samples = (sound.read(first, count) * gains).astype(np.float32)
        block = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
        block.sample_rate, block.pts, block.time_base = RATE, first, Fraction(1, RATE)
        yield block
