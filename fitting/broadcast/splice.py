"""Renders pieces of video as one recording, with one encoding, size and frame rate. Callers choose the pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import av
import cv2
import numpy as np

from mpeg7gen.formats.labels import render_rows
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span

SAMPLE_RATE = 32_000


@dataclass(frozen=True)
class Row:
    """A row of the labels. It runs over consecutive pieces that carry it, so neighbours differ in `number`."""

    kind: str
    text: str = ""
    number: int = 0


@dataclass(frozen=True)
class Piece:
    source: Path | None  # None is black and silent
    start: float
    end: float
    rows: tuple[Row, ...] = ()
    logo: bool = False
    level: float | None = None  # dBFS of the louder stretches; None leaves the sound as it is
    boxed: bool = False  # a picture of another shape gets black bars; otherwise it is cropped to fill the frame
    zoom: float = 1.0  # above 1, crops away the source's own logo and borders
    mirrored: bool = False
    captions: tuple[tuple[float, float, str], ...] = ()  # start and end from the piece's start, and the words


@dataclass(frozen=True)
class Channel:
    width: int = 320
    height: int = 180
    rate: Fraction = Fraction(25)
    logo_text: str = "TV7"
    logo_place: tuple[float, float] = (0.82, 0.13)  # its lower left corner, in shares of the picture
    logo_opacity: float = 0.8
    has_sound: bool = True


def black(seconds: float, rows: tuple[Row, ...] = ()) -> Piece:
    return Piece(None, 0, seconds, rows)


def length_of(source: Path) -> float:
    with av.open(str(source)) as container:
        video = container.streams.video[0]
        return float(video.duration * video.time_base) if video.duration else container.duration / av.time_base


def spans_of(pieces: Sequence[Piece], channel: Channel) -> list[Span]:
    """Where each piece lies in the recording."""
    edges = [0, *accumulate(max(1, round((piece.end - piece.start) * channel.rate)) for piece in pieces)]
    return [Span(edges[index] / channel.rate, edges[index + 1] / channel.rate) for index in range(len(pieces))]


def labels_of(pieces: Sequence[Piece], channel: Channel) -> list[Label]:
    runs: dict[Row, list[Span]] = {}
    for piece, span in zip(pieces, spans_of(pieces, channel), strict=True):
        for row in piece.rows:
            spans = runs.setdefault(row, [])
            spans.append(Span(spans.pop().start, span.end) if spans and spans[-1].end == span.start else span)
    labels = (Label(row.kind, span, row.text) for row, spans in runs.items() for span in spans)
    return sorted(labels, key=lambda label: (label.kind, label.span))


def render(pieces: Sequence[Piece], target: Path, channel: Channel) -> None:
    """Writes the video, STEM.labels.csv and, if any piece has captions, STEM.vtt."""
    spans, logo = spans_of(pieces, channel), _logo(channel)
    with av.open(str(target), "w") as container:
        options = {"preset": "superfast", "crf": "24", "threads": "1"}
        video = container.add_stream("libx264", rate=channel.rate, options=options)
        video.width, video.height, video.pix_fmt = channel.width, channel.height, "yuv420p"
        sound = container.add_stream("mp2", SAMPLE_RATE, layout="mono", bit_rate=96_000) if channel.has_sound else None
        for piece, span in zip(pieces, spans, strict=True):
            first, stop = round(span.start * channel.rate), round(span.end * channel.rate)
            origin = round(span.start * SAMPLE_RATE)
            samples = _samples(piece, round(span.end * SAMPLE_RATE) - origin) if sound else None
            for number, picture in zip(range(first, stop), _pictures(piece, channel), strict=False):
                frame = av.VideoFrame.from_ndarray(_stamped(picture, logo) if piece.logo else picture, format="bgr24")
                frame.pts = number
                container.mux(video.encode(frame))
                if sound:
                    start, end = (round(edge / channel.rate * SAMPLE_RATE) for edge in (number, number + 1))
                    block = av.AudioFrame.from_ndarray(samples[None, start - origin : end - origin], "s16", "mono")
                    block.sample_rate, block.pts = SAMPLE_RATE, start
                    container.mux(sound.encode(block))
        container.mux(video.encode(None) + (sound.encode(None) if sound else []))
    target.with_suffix(".labels.csv").write_bytes(render_rows(labels_of(pieces, channel)))
    cues = [
        f"{_clock(span.start + start)} --> {_clock(min(span.start + end, span.end))}\n{words}\n"
        for piece, span in zip(pieces, spans, strict=True)
        for start, end, words in piece.captions
        if start < span.duration
    ]
    if cues:
        target.with_suffix(".vtt").write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")


def _pictures(piece: Piece, channel: Channel) -> Iterator[np.ndarray]:
    """Without end: the last picture is held."""
    picture = np.zeros((channel.height, channel.width, 3), np.uint8)
    if piece.source:
        with av.open(str(piece.source)) as container:
            stream = container.streams.video[0]
            origin = float((stream.start_time or 0) * stream.time_base) + piece.start
            container.seek(round(origin / stream.time_base), stream=stream)
            period, shown = 1 / float(stream.average_rate), 0
            for frame in container.decode(stream):
                until = (frame.time + period - origin) * channel.rate - 0.5
                if shown < until:
                    picture = _fitted(frame, float(stream.sample_aspect_ratio or 1), piece, channel)
                while shown < until:
                    shown += 1
                    yield picture
    while True:
        yield picture


def _fitted(frame: av.VideoFrame, pixel_aspect: float, piece: Piece, channel: Channel) -> np.ndarray:
    fit = (min if piece.boxed else max)(channel.width / (frame.width * pixel_aspect), channel.height / frame.height)
    width, height = (2 * round(side * fit * piece.zoom / 2) for side in (frame.width * pixel_aspect, frame.height))
    scaled = frame.to_ndarray(width=width, height=height, format="bgr24", threads=1)
    across, down = (channel.width - width) // 2, (channel.height - height) // 2
    scaled = scaled[max(-down, 0) :, max(-across, 0) :][: channel.height, : channel.width]
    picture = cv2.copyMakeBorder(scaled, *[max(down, 0)] * 2, *[max(across, 0)] * 2, cv2.BORDER_CONSTANT)
    return cv2.flip(picture, 1) if piece.mirrored else picture


def _logo(channel: Channel) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """The pixels that it covers, and its opacity in each."""
    mask = np.zeros((channel.height, channel.width), np.uint8)
    corner = round(channel.logo_place[0] * channel.width), round(channel.logo_place[1] * channel.height)
    size = channel.height / 400
    cv2.putText(mask, channel.logo_text, corner, cv2.FONT_HERSHEY_DUPLEX, size, 255, round(2 * size + 0.5), cv2.LINE_AA)
    return mask.nonzero(), mask[mask > 0, None] / 255 * channel.logo_opacity


def _stamped(picture: np.ndarray, logo: tuple[tuple[np.ndarray, ...], np.ndarray]) -> np.ndarray:
    (pixels, opacity), picture = logo, picture.copy()
    picture[pixels] = picture[pixels] * (1 - opacity) + 255 * opacity
    return picture


def _samples(piece: Piece, count: int) -> np.ndarray:
    samples = np.zeros(count, np.float32)
    if piece.source:
        with av.open(str(piece.source)) as container:
            if container.streams.audio:
                container.seek(round(max(piece.start - 1, 0) * av.time_base))
                resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
                position = None
                for block in (each for frame in container.decode(audio=0) for each in resampler.resample(frame)):
                    position = round((block.time - piece.start) * SAMPLE_RATE) if position is None else position
                    if position >= count:
                        break
                    part = block.to_ndarray()[0, max(-position, 0) : count - position]
                    samples[max(position, 0) :][: len(part)] = part
                    position += block.samples
    if piece.level is not None and count >= SAMPLE_RATE and samples.any():
        powers = np.square(samples[: count // 8000 * 8000]).reshape(-1, 8000).mean(axis=1)
        samples *= 10 ** (piece.level / 20) / np.sqrt(powers[powers >= powers.mean() / 10].mean())
    return (samples.clip(-1, 1) * 32767).astype(np.int16)


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
