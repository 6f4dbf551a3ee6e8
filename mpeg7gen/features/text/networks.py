"""Running PP-OCR's two networks: one finds lines of text, the other reads a line."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from mpeg7gen.features.text.rectangle import Rectangle
from mpeg7gen.media.cores import network_threads
from mpeg7gen.media.planes import Pixels
from mpeg7gen.weights.ocr import DETECTOR, RECOGNISER, network_file
from mpeg7gen.weights.onnx_session import open_session

DETECTOR_STEP = 32  # its input's sides are multiples of this
LINE_HEIGHT, WIDEST_LINE = 48, 1600  # of the recogniser's input
TEXT_PIXEL, TEXT_LINE = 0.3, 0.6  # least probability of a pixel, and least mean over a line
NARROW_SPACE = 0.1  # least probability: the recogniser is slow to believe the spaces of condensed type
UNSHRINK = 1.5  # the detector marks each line's core, shrunk by about this times its area over its perimeter


@dataclass(frozen=True, slots=True)
class Reading:
    words: str
    certainties: tuple[float, ...]  # of each character but spaces
    height: int  # of what was read, in pixels
    unread: float  # the longest stretch of writing that gave no character, in line heights


def find_lines(picture: Pixels, part: Rectangle, scale: float) -> list[Rectangle]:
    """The roughly level lines of text in a part of a BGR picture, which the network sees enlarged by `scale`."""
    size = [max(1, round(side * scale / DETECTOR_STEP)) * DETECTOR_STEP for side in (part.width, part.height)]
    probability = _run(DETECTOR, picture[part.pixels], *size)[0]
    outlines, _ = cv2.findContours((probability > TEXT_PIXEL).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    lines = []
    for outline in outlines:
        left, top, width, height = cv2.boundingRect(outline)
        core = Rectangle(left, top, left + width, top + height)
        marked = probability[core.pixels][probability[core.pixels] > TEXT_PIXEL]
        if height >= 3 and width >= height and marked.size >= core.area / 2 and marked.mean() >= TEXT_LINE:
            margin = UNSHRINK * marked.size / (2 * (width + height))
            line = core.grown(margin, margin).scaled(part.width / size[0], part.height / size[1])
            lines.append(line.moved(part.left, part.top).within(picture.shape[1], picture.shape[0]))
    return lines


def read_line(crop: Pixels, *, stretch: float = 1.0) -> Reading:
    """`crop` is a BGR picture of one line."""
    aspect = crop.shape[1] / crop.shape[0]
    width = min(max(round(aspect * stretch * LINE_HEIGHT / 8), 4) * 8, WIDEST_LINE)
    probabilities = _run(RECOGNISER, crop, width, LINE_HEIGHT)
    best, alphabet = probabilities.argmax(axis=1), _alphabet()
    best[(best == 0) & (probabilities[:, -1] > NARROW_SPACE)] = len(alphabet) - 1
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(probabilities[np.arange(len(best)), best], starts)
    characters = [alphabet[code] for code in best[starts]]
    inked = [number for number, character in enumerate(characters) if character.strip()]
    words = " ".join("".join(characters).split())
    return Reading(
        words, tuple(peaks[inked].tolist()), len(crop), _longest_unread(crop, (starts[inked] + 0.5) / len(best))
    )


def _longest_unread(crop: Pixels, places: NDArray[np.float64]) -> float:
    """`places` are those of the characters, in shares of the width. A gap without ink is only a wide space."""
    height, width = crop.shape[:2]
    ink = np.abs(np.diff(crop[height // 5 : height - height // 5].mean(axis=2), axis=1)).mean(axis=0)
    longest = 0.0
    for left, right in pairwise([0, *(places * width), width]):
        between = ink[round(left + 0.4 * height) : max(0, round(right - 0.4 * height))]
        if between.size and between.mean() > 0.6 * ink.mean():
            longest = max(longest, float(right - left) / height)
    return longest


@cache
def _alphabet() -> list[str]:
    """The recogniser's classes: first the blank that parts characters, and last the space."""
    listed = _session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


def _run(network: str, picture: Pixels, width: int, height: int) -> NDArray[np.float32]:
    shrinks = picture.shape[0] > 1.5 * height
    fitted = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    batch = fitted.transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1
    return np.asarray(_session(network).run(None, {"x": batch})[0][0])


def _session(network: str) -> InferenceSession:
    # Credits keep the recogniser busy long after the other lanes are done.
    return open_session(_network_file(network), network_threads(alone=network == RECOGNISER))


_network_file = cache(network_file)  # finding it anew would take longer than a probe
