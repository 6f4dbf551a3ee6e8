"""What a picture shows, as 512 numbers that lie close together for similar pictures."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.directions import unit
from mpeg7gen.media.cores import network_threads
from mpeg7gen.media.planes import Pixels
from mpeg7gen.weights.onnx_session import open_session
from mpeg7gen.weights.pretrained import obtain
from mpeg7gen.weights.resnet import GRAPH_FILE, RESNET

EMBEDDING_SIZE, IMAGENET_CLASSES = 512, 1000
WHOLE_PICTURE = (224, 128)  # width and height

_blacks: dict[object, NDArray[np.float32]] = {}  # by session


class PictureEmbedder:
    """Takes BGR pictures of any size, and stretches each to `size`. Time grows with that size's area."""

    def __init__(self, models_folder: Path | None) -> None:
        self._session = open_session(obtain(RESNET, models_folder) / GRAPH_FILE, network_threads())

    @property
    def black(self) -> NDArray[np.float32]:
        """The vector of a black picture, worked out once for all masters."""
        if self._session not in _blacks:
            _blacks[self._session] = self.embed([np.zeros((1, 1, 3), np.uint8)])[0]
        return _blacks[self._session]

    def embed(self, pictures: Sequence[Pixels], size: tuple[int, int] = WHOLE_PICTURE) -> NDArray[np.float32]:
        """One unit vector a picture, so that a dot product is a similarity from 0 to 1."""
        return self.embed_and_classify(pictures, size)[0]

    def embed_and_classify(
        self, pictures: Sequence[Pixels], size: tuple[int, int]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The unit vectors, and each picture's probabilities of ImageNet's classes."""
        embeddings = np.empty((len(pictures), EMBEDDING_SIZE), np.float32)
        logits = np.empty((len(pictures), IMAGENET_CLASSES), np.float32)
        for row, picture in enumerate(pictures):  # on a CPU, batches cost memory and save no time
            shrinks = picture.shape[1] > size[0] and picture.shape[0] > size[1]
            resized = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
            embeddings[row], logits[row] = self._session.run(None, {"pictures": resized[None]})
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return unit(embeddings), odds / odds.sum(axis=1, keepdims=True)
