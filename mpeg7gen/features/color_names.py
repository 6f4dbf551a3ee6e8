"""The colour-naming descriptors of Ionescu et al. (2011), on the 216 colours of the web palette."""

import colorsys
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.media.planes import Pixels

Floats = NDArray[np.float32]

_LEVELS, _HUES = 6, 12  # red, orange, yellow, spring green, green, teal, cyan, azure, blue, violet, magenta, pink
PALETTE_SIZE = _LEVELS**3
COLOR_NAMING_SIZE = PALETTE_SIZE + _HUES + 3 + 6 + 4

_SMALL = (64, 36)
_IN_USE, _HUE_IN_USE = 0.01, 0.04  # shares of the picture


def _names() -> Floats:
    """Whether each colour has each name: the hues, black, grey and white, then the six properties."""
    rows = []
    for blue, green, red in product(np.linspace(0, 1, _LEVELS), repeat=3):
        turn, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
        hue = round(turn * _HUES) % _HUES if saturation else -1
        neutrals = [lightness == 0, hue < 0 and 0 < lightness < 1, lightness == 1]
        light_dark_hard_weak = [lightness > 0.65, lightness < 0.35, saturation > 0.8, 0 < saturation < 0.4]
        warm_cold = [hue in (10, 11, 0, 1, 2, 3), 4 <= hue <= 9]
        rows.append([*(hue == each for each in range(_HUES)), *neutrals, *light_dark_hard_weak, *warm_cold])
    return np.array(rows, np.float32)


_NAMES = _names()


def palette_shares(picture: Pixels) -> Floats:
    """The share of the BGR picture that is nearest to each colour."""
    levels = np.round(cv2.resize(picture, _SMALL, interpolation=cv2.INTER_NEAREST) * ((_LEVELS - 1) / 255))
    colors = levels.reshape(-1, 3).astype(int) @ [_LEVELS**2, _LEVELS, 1]
    return np.asarray(np.bincount(colors, minlength=PALETTE_SIZE) / len(colors), np.float32)


def color_naming(shares: Floats) -> Floats:
    """From a whole film's shares: those, the names' shares, variation, diversity, adjacency and complementarity."""
    named = shares @ _NAMES
    hues = named[:_HUES] > _HUE_IN_USE
    adjacent, opposite = hues & (np.roll(hues, 1) | np.roll(hues, -1)), hues & np.roll(hues, _HUES // 2)
    variety = [
        (shares > _IN_USE).mean(),
        hues.mean(),
        *(each.sum() / max(1, hues.sum()) for each in (adjacent, opposite)),
    ]
    return np.concatenate([shares, named, variety], dtype=np.float32)
