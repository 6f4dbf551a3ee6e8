"""Lays the corpus's caption files beside blank videos, which is how `describe` and `train` read them."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from mpeg7gen.formats.labels import render_rows
from mpeg7gen.formats.labels_reader import read_labels
from mpeg7gen.media.captions.files import read_captions
from mpeg7gen.media.captions.track import Caption
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span

FITTING_DAYS, SCORING_DAY = ("2008-08-08", "2008-08-11"), "2008-08-13"

# Parts of the tapes, in seconds. What they hold is model-labelled, from reading a sample of the captions.
TAPE_NEWS = {
    "tape_cnn_2006": [(0, 29400)],
    "tape_kabc_2006": [(9000, 10700), (10900, 12500)],
    "tape_knbc_2006": [(0, 3000), (14800, 17000), (26400, 29300)],
}
TAPE_OTHER = {
    "tape_kabc_2006": [(18400, 21600), (21750, 25000)],  # two talk shows
    "tape_knbc_2006": [(4900, 9000)],  # ice hockey
}
_LONGEST_MARKED_STORY = 240  # seconds: a longer one has probably lost a mark

_SECONDS_A_FRAME = 5


def hours(corpus: Path, days: Iterable[str]) -> list[Path]:
    return [path for day in days for path in sorted((corpus / "captions").glob(f"cnn_newsroom_{day}_*.vtt"))]


def labels_beside(captions: Path) -> list[Label]:
    return read_labels(captions.with_suffix(".labels.csv"))


def lay_out_hour(captions: Path, folder: Path) -> Path:
    labels = labels_beside(captions)
    return blank(read_captions(captions), labels, max(label.span.end for label in labels), folder / captions.stem)


def lay_out_tapes(corpus: Path, folder: Path) -> None:
    for parts, is_news in ((TAPE_NEWS, True), (TAPE_OTHER, False)):
        for name, spans in parts.items():
            path = corpus / "captions" / f"{name}.vtt"
            captions, labels = read_captions(path), labels_beside(path)
            for start, end in spans:
                inside = [
                    replace(label, span=Span(label.span.start - start, label.span.end - start))
                    for label in labels
                    if start <= label.span.start and label.span.end <= end
                    if label.kind != "story" or (is_news and label.span.duration <= _LONGEST_MARKED_STORY)
                ]
                whole = [] if is_news else [no_news(end - start)]
                said = [Caption(a - start, b - start, text) for a, b, text in captions if start <= a and b <= end]
                blank(said, inside + whole, end - start, folder / f"{name}_{start:05}")


def no_news(seconds: Fraction | float) -> Label:
    return Label("story", Span(Fraction(0), Fraction(seconds)), "miscellaneous")


def blank(captions: Iterable[Caption], labels: Iterable[Label], seconds: Fraction | float, stem: Path) -> Path:
    video = stem.with_name(f"{stem.name}.mp4")
    with av.open(str(video), "w") as container:
        stream = container.add_stream("mpeg4", rate=1000)
        stream.width, stream.height = 64, 48
        frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
        # At a constant rate, the captions' times would be rounded to these few frames.
        last = round(seconds * 1000)
        for frame.pts in (
            *(at + at * at % 997 for at in range(0, last - 2000, _SECONDS_A_FRAME * 1000)),
            last - 40,
            last,
        ):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    cues = (f"{_clock(start)} --> {_clock(end)}\n{text}\n" for start, end, text in captions)
    video.with_suffix(".vtt").write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")
    video.with_suffix(".labels.csv").write_bytes(render_rows(labels))
    return video


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{math.floor(seconds % 60 * 1000) / 1000:06.3f}"
