"""Builds the folder that the shipped model for breaks is trained on.

python -m fitting.broadcast.folder CORPUS FOLDER
mpeg7gen train commercials FOLDER -o mpeg7gen/weights/commercials.npz --folds 0

Its first level keeps sources apart: `a` and `b` share no footage, and each set of captions stands alone.
"""

import argparse
import shutil
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import webvtt

from fitting.broadcast.recordings import BREAK, HALVES, adverts_of, recordings
from fitting.broadcast.splice import Channel, Piece, length_of, render
from mpeg7gen.formats.labels import render_rows
from mpeg7gen.formats.labels_reader import read_labels
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span

BLANK = Channel(64, 36, Fraction(1), has_sound=False)
_LONGEST_PAUSE = 2  # seconds. The tapes' breaks without captions are unmarked, so they are taken out.

_BROADCASTS = {"a": "broadcast/documentary_fr.mp4", "b": "broadcast/sports_channel.mp4"}
# Whole files without a break, on the side of the spliced recordings that use them. Trailers could be either.
_WITHOUT_BREAKS = {
    "a": "films/[ae]* news/[ab]* news/chinese* news/us* historic/* genres/[cfghk]*/* genres/talkshow/*",
    "b": "films/[bt]* news/cctv* news/[dms]* genres/[lms]*/* genres/travel*/*",
}

Cue = tuple[float, float, str, bool]  # start, end, words, and whether it lies in a break


def build(corpus: Path, folder: Path) -> None:
    for half in HALVES:
        for name, pieces, channel in recordings(corpus, half):
            _render(pieces, folder / half / "spliced" / f"{name}.mp4", channel)
        broadcast = corpus / _BROADCASTS[half]
        shutil.copyfile(broadcast.with_suffix(".labels.csv"), _link(broadcast, folder / half / "broadcast"))
        for advert in adverts_of(corpus, half):
            whole = Label("commercial", Span(Fraction(0), Fraction(length_of(advert))))
            _link(advert, folder / half / "advert").write_bytes(render_rows([whole]))
        for pattern in _WITHOUT_BREAKS[half].split():
            for video in (file for file in corpus.glob(pattern) if file.suffix in (".mp4", ".webm")):
                _link(video, folder / half / "none").write_text("kind,start,end,label\ncommercial,,,none\n")
    for captions in sorted((corpus / "captions").glob("*.vtt")):
        source = "tapes" if captions.name.startswith("tape") else captions.stem.split("_")[2]
        pieces = _said(_cues(captions)) if source == "tapes" else _as_timed(captions)
        _render(pieces, folder / source / "captions" / f"{captions.stem}.mp4", BLANK)
        if source != "tapes":
            labels = captions.with_suffix(".labels.csv")
            shutil.copyfile(labels, folder / source / "captions" / labels.name)
    _render(_said(_invented()), folder / "invented" / "captions" / "lines.mp4", BLANK)


def _render(pieces: list[Piece], target: Path, channel: Channel) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.with_suffix(".labels.csv").exists():
        render(pieces, target, channel)


def _link(video: Path, folder: Path) -> Path:
    """Returns where its labels belong."""
    folder.mkdir(parents=True, exist_ok=True)
    (link := folder / video.name).unlink(missing_ok=True)
    link.symlink_to(video.resolve())
    return link.with_suffix(".labels.csv")


def _cues(captions: Path) -> Iterator[Cue]:
    breaks = [label.span for label in read_labels(captions.with_suffix(".labels.csv")) if label.kind == "commercial"]
    for cue in webvtt.read(captions):
        start, end = (
            sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))
            for time in (cue.start, cue.end)
        )
        yield start, end, cue.raw_text, any(span.start <= (start + end) / 2 < span.end for span in breaks)


def _invented() -> Iterator[Cue]:
    now, is_break = 0.0, False
    for line in Path(__file__).with_name("lines.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("=="):
            is_break = "break" in line
        elif line and not line.startswith("#"):
            for sentence in line.split(" | "):
                yield now, (now := now + len(sentence) / 15), sentence, is_break


def _as_timed(captions: Path) -> list[Piece]:
    cues = tuple(cue[:3] for cue in _cues(captions))
    end = max(label.span.end for label in read_labels(captions.with_suffix(".labels.csv")))
    return [Piece(None, 0, max(float(end), cues[-1][1]) + 0.5, captions=cues)]


def _said(cues: Iterable[Cue]) -> list[Piece]:
    """Blank pictures under these captions, with no long pause."""
    pieces = []
    for is_break, run in groupby(cues, key=lambda cue: cue[3]):
        captions, shift, until = [], None, 0.0
        for start, end, words, _ in run:
            shift = start if shift is None else max(shift, start - until - _LONGEST_PAUSE)
            captions.append((start - shift, until := end - shift, words))
        pieces.append(Piece(None, 0, until + 0.5, BREAK if is_break else (), captions=tuple(captions)))
    return pieces


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    build(**vars(parser.parse_args()))
