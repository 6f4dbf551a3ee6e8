"""What a text means, as 384 numbers that lie close together for similar texts in any of some fifty languages."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from mpeg7gen.features.directions import unit
from mpeg7gen.weights.minilm import GRAPH_FILE, MAX_TOKENS, MINILM, Vocabulary, load_vocabulary
from mpeg7gen.weights.onnx_session import open_session
from mpeg7gen.weights.pretrained import obtain

EMBEDDING_SIZE = 384


class TextEmbedder:
    """Making the first one loads the model, so make it only when there are enough words to matter."""

    def __init__(self, models_folder: Path | None) -> None:
        folder = obtain(MINILM, models_folder)
        self._vocabulary, self._session = load_vocabulary(folder), open_session(folder / GRAPH_FILE)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text, whatever the others are. A long text is read in equal parts, which are pooled."""
        embeddings = np.zeros((len(texts), EMBEDDING_SIZE), np.float32)
        for embedding, text in zip(embeddings, texts, strict=True):
            # Broadcast captions are often all in capitals, which the network would read letter by letter.
            tokens = self._vocabulary.tokens(text.lower() if text.isupper() else text)
            for part in np.array_split(np.array(tokens, int), max(1, -(-len(tokens) // (MAX_TOKENS - 2)))):
                embedding[:] += _sum_of(self._session, self._vocabulary, tuple(part.tolist()))
        return unit(embeddings)


@lru_cache(maxsize=1024)
def _sum_of(session: InferenceSession, vocabulary: Vocabulary, tokens: tuple[int, ...]) -> NDArray[np.float32]:
    """Kept, since every clip with speech asks for the same example sentences."""
    return np.asarray(session.run(None, {"tokens": vocabulary.vectors(list(tokens))})[0])
