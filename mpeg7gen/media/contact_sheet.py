"""Pictures of a programme on one page, each with its time."""

import math
from collections.abc import Iterable
from fractions import Fraction

import cv2
import numpy as np

from mpeg7gen.media.jpeg import decode_jpeg, encode_jpeg
from mpeg7gen.media.planes import Pixels

_LONGEST_SIDE, _NARROWEST = 320, 110  # of a cell, in pixels
_GAP, _CAPTION = 8, 24
_PAPER, _INK = 24, (235, 235, 235)
_MOST_COLUMNS = 6


def contact_sheet(pictures: Iterable[tuple[Fraction, bytes]]) -> bytes:
    """A JPEG, from at least one JPEG with its time."""
    small = [(time, _shrunk(jpeg)) for time, jpeg in pictures]
    height = max(picture.shape[0] for _, picture in small)
    width = max(_NARROWEST, *(picture.shape[1] for _, picture in small))
    columns = min(math.ceil(math.sqrt(len(small))), _MOST_COLUMNS)
    across, down = width + _GAP, height + _CAPTION + _GAP
    sheet = np.full((math.ceil(len(small) / columns) * down + _GAP, columns * across + _GAP, 3), _PAPER, np.uint8)
    for number, (time, picture) in enumerate(small):
        top, left = _GAP + number // columns * down, _GAP + number % columns * across
        centre_on(sheet[top : top + height, left : left + width], picture)
        corner = left + 2, top + height + _CAPTION - 6
        cv2.putText(sheet, _clock(time), corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, _INK, 1, cv2.LINE_AA)
    return encode_jpeg(sheet)


def centre_on(canvas: Pixels, picture: Pixels) -> None:
    (height, width), (room_down, room_across) = picture.shape[:2], canvas.shape[:2]
    top, left = (room_down - height) // 2, (room_across - width) // 2
    canvas[top : top + height, left : left + width] = picture


def _shrunk(jpeg: bytes) -> Pixels:
    picture = decode_jpeg(jpeg)
    scale = _LONGEST_SIDE / max(picture.shape[:2])
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, (width, height), interpolation=method), np.uint8)


def _clock(time: Fraction) -> str:
    seconds, tenths = divmod(int(time * 10), 10)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{tenths}"
