"""The face network: a small convolutional detector in YuNet's layout, run by ONNX Runtime."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mpeg7gen import weights
from mpeg7gen.media.planes import Pixels
from mpeg7gen.weights.onnx_session import open_session

Floats = NDArray[np.float32]

# Built from faces.npz ahead of time, since importing the library that builds it takes 0.4 s.
SHIPPED_GRAPH = Path(weights.__file__).with_name("faces.onnx")

STAGES = (1, 4, 2, 2, 2)  # units at 1/2, 1/4, ... 1/32 of the picture's size
STRIDES = (8, 16, 32)  # the stages that report faces; a picture's sides are multiples of the last

# What the network says of each cell.
FIT, FACE, CENTRE, SIZE, POINTS = 0, 1, slice(2, 4), slice(4, 6), slice(6, 16)
OUTPUTS = 16


class Network:
    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph, tiny=True)

    def __call__(self, pictures: Pixels) -> Floats:
        """From BGR (pictures, height, width, 3) to (pictures, cells, OUTPUTS)."""
        levels = self._session.run(None, {"pictures": pictures})
        return np.concatenate([level.reshape(len(level), OUTPUTS, -1) for level in levels], axis=2).transpose(0, 2, 1)


def shipped_network() -> Network:
    return Network(SHIPPED_GRAPH)


@lru_cache(16)
def cells_of(height: int, width: int) -> Floats:
    """Each cell's left edge, top edge and stride, in the order of the network's output."""
    cells = [(x, y, stride) for stride in STRIDES for y in range(0, height, stride) for x in range(0, width, stride)]
    return np.array(cells, np.float32)


def scores_of(outputs: Floats) -> Floats:
    """The geometric mean of two probabilities: that a cell holds a face, and that its box fits."""
    face, fit = (1 + np.tanh(outputs[..., logit] / 2) for logit in (FACE, FIT))  # twice the logistic function
    return np.asarray(np.sqrt(face * fit) / 2, np.float32)


def boxes_of(outputs: Floats, cells: Floats) -> Floats:
    """Left, top, right and bottom in pixels."""
    corner, stride = cells[..., :2], cells[..., 2:]
    centre, half = corner + outputs[..., CENTRE] * stride, np.exp(outputs[..., SIZE]) * stride / 2
    return np.concatenate([centre - half, centre + half], axis=-1)


def points_of(outputs: Floats, cells: Floats) -> Floats:
    """Shape (..., 5, 2): the eyes, the nose and the corners of the mouth, each pair from the picture's left."""
    offsets = outputs[..., POINTS].reshape(*outputs.shape[:-1], 5, 2)
    return cells[..., None, :2] + offsets * cells[..., None, 2:]
