"""The multilingual MiniLM of Sentence Transformers: an 8-bit ONNX graph, with its table of tokens kept apart."""

import json
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.weights.pretrained import Pretrained

GRAPH_FILE = "minilm.onnx"
MAX_TOKENS = 128  # the longest text that it was trained on

_PIECES_FILE, _TABLE_FILE, _WEIGHTS_FILE = "sentencepiece.bpe.model", "tokens.npy", "model.safetensors"
_START, _END, _UNKNOWN = 0, 2, 3
_ROWS_AT_ONCE = 10_000
_LARGEST_WEIGHT = 63  # without VNNI, an x86 processor adds pairs of products in 16 bits, which 127 would overflow

Floats = NDArray[np.float32]


class Vocabulary:
    """The table of 250,000 tokens is four fifths of the model. It is mapped, so only the rows in use take memory."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        try:
            self._pieces = SentencePieceProcessor(model_proto=(folder / _PIECES_FILE).read_bytes())
            self._table = np.load(folder / _TABLE_FILE, mmap_mode="r")
        except (OSError, RuntimeError, ValueError) as error:
            raise UnusableModel(folder, f"the model cannot be loaded ({error})") from error

    def tokens(self, text: str) -> list[int]:
        """The network counts one special token more than SentencePiece does, whose unknown piece is 0."""
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]

    def vectors(self, tokens: list[int]) -> Floats:
        """The graph's input: a row for each token, between those for the start and the end of a text."""
        rows = self._table[[_START, *tokens, _END]]
        return np.asarray(rows["steps"] * rows["scale"][:, None], np.float32)


@cache
def load_vocabulary(folder: Path) -> Vocabulary:
    """Kept for the life of the process, so that the next master finds it warm."""
    return Vocabulary(folder)


def _convert(original: Path, converted: Path) -> None:
    from safetensors import safe_open

    def read(name: str, rows: slice = slice(None)) -> Floats:
        with safe_open(original / _WEIGHTS_FILE, "numpy") as tensors:  # anew, so that pages read so far are let go
            return np.asarray(tensors.get_slice(name)[rows])

    config = json.loads((original / "config.json").read_bytes())
    count, width = config["vocab_size"], config["hidden_size"]
    table = np.empty(count, [("steps", np.int8, width), ("scale", np.float32)])
    for first in range(0, count, _ROWS_AT_ONCE):
        rows = slice(first, min(first + _ROWS_AT_ONCE, count))
        table["steps"][rows], table["scale"][rows] = _quantise(read("embeddings.word_embeddings.weight", rows), 127)
    np.save(converted / _TABLE_FILE, table)
    shutil.copyfile(original / _PIECES_FILE, converted / _PIECES_FILE)
    _write_graph(read, config, converted / GRAPH_FILE)


def _quantise(rows: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-9) / largest
    return np.round(rows / scale[:, None]).astype(np.int8), scale


def _write_graph(read: Callable[[str], Floats], config: dict[str, int], path: Path) -> None:
    """BERT for one text: from `tokens` (tokens, width) to the sum of the last layer's rows."""
    from mpeg7gen.weights.onnx_graph import RUNTIME, Graph

    width, heads, graph = config["hidden_size"], config["num_attention_heads"], Graph()
    node = graph.node

    def linear(source: str, *names: str) -> str:
        weight, bias = (np.concatenate([read(f"{name}.{part}") for name in names]) for part in ("weight", "bias"))
        steps, scale = _quantise(weight, _LARGEST_WEIGHT)
        inputs = steps.T, scale, np.zeros(len(scale), np.int8), bias
        return node("DynamicQuantizeMatMul", source, *inputs, domain=RUNTIME)

    def normalise(source: str, addend: str, name: str) -> str:
        parameters = (read(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return node("LayerNormalization", node("Add", source, addend), *parameters, epsilon=config["layer_norm_eps"])

    def attend(source: str, name: str) -> str:
        fused = linear(source, *(f"{name}.{part}" for part in ("query", "key", "value")))
        split = node("Reshape", fused, np.array([-1, 3, heads, width // heads]))
        query, key, value = (
            node("Transpose", node("Gather", split, np.array(part), axis=1), perm=order)
            for part, order in enumerate(([1, 0, 2], [1, 2, 0], [1, 0, 2]))
        )
        scores = node("Mul", node("MatMul", query, key), np.array((width // heads) ** -0.5, np.float32))
        mixed = node("Transpose", node("MatMul", node("Softmax", scores), value), perm=[1, 0, 2])
        return node("Reshape", mixed, np.array([-1, width]))

    places = read("embeddings.position_embeddings.weight") + read("embeddings.token_type_embeddings.weight")[0]
    used = node("Slice", places[:MAX_TOKENS], np.array([0]), node("Shape", "tokens", end=1))
    rows = normalise("tokens", used, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        attended = linear(attend(rows, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
        rows = normalise(rows, attended, f"{layer}.attention.output")
        widened = node("Gelu", linear(rows, f"{layer}.intermediate.dense"), domain=RUNTIME)
        rows = normalise(rows, linear(widened, f"{layer}.output.dense"), f"{layer}.output")
    total = node("ReduceSum", rows, np.array([0]), keepdims=0)
    graph.save(path, {"tokens": (np.float32, ["tokens", width])}, {total: (np.float32, [width])})


MINILM = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", _PIECES_FILE, _WEIGHTS_FILE),
    _convert,
)
