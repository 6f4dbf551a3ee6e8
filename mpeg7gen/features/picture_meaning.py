"""What a picture shows, as 768 numbers that lie close to those of an English description of it."""

import string
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from mpeg7gen.features.directions import unit
from mpeg7gen.media.cores import network_threads
from mpeg7gen.media.planes import Pixels
from mpeg7gen.weights import siglip
from mpeg7gen.weights.onnx_session import open_session
from mpeg7gen.weights.pretrained import obtain
from mpeg7gen.weights.siglip import GRID, PATCH, SIGLIP, WIDTH

_WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)


def embed_pictures(pictures: Sequence[Pixels], models_folder: Path | None) -> NDArray[np.float32]:
    """A unit vector for each BGR picture, which is stretched to the network's size."""
    inputs = []
    for picture in pictures:
        rgb = cv2.resize(picture, (GRID * PATCH, GRID * PATCH), interpolation=cv2.INTER_AREA)[..., ::-1]
        patches = rgb.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(1, GRID**2, -1)
        inputs.append({"patches": patches.astype(np.float32) / 127.5 - 1})
    return _run(siglip.PICTURE_GRAPH, inputs, models_folder)


def embed_descriptions(texts: Sequence[str], models_folder: Path | None) -> NDArray[np.float32]:
    """A unit vector for each text. The network was trained on lower case without punctuation."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_proto=(obtain(SIGLIP, models_folder) / siglip.PIECES_FILE).read_bytes())
    padded = np.full((len(texts), 1, siglip.TEXT_TOKENS), siglip.END_TOKEN, np.int64)
    for row, text in zip(padded, texts, strict=True):
        tokens = pieces.encode(text.lower().translate(_WITHOUT_PUNCTUATION))[: siglip.TEXT_TOKENS - 1]
        row[0, : len(tokens)] = tokens
    return _run(siglip.TEXT_GRAPH, [{"tokens": row} for row in padded], models_folder)


def open_network(models_folder: Path | None, graph: str = siglip.PICTURE_GRAPH) -> InferenceSession:
    return open_session(obtain(SIGLIP, models_folder) / graph, network_threads(alone=True))


def _run(graph: str, inputs: Sequence[object], models_folder: Path | None) -> NDArray[np.float32]:
    """The model is loaded only if there is something to do."""
    if not inputs:
        return np.empty((0, WIDTH), np.float32)
    session = open_network(models_folder, graph)
    return unit(np.array([session.run(None, each)[0].ravel() for each in inputs]))
