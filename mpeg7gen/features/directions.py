"""Vectors that count only by their direction, so that the dot product of two is their likeness."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Scaled to a length of 1 along the last axis. Zeros stay zeros."""
    return np.asarray(vectors / np.maximum(1e-6, np.linalg.norm(vectors, axis=-1, keepdims=True)), np.float32)
