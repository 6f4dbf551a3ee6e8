"""Google's SigLIP, which puts pictures and English descriptions into one space, as two 8-bit ONNX graphs."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.weights.pretrained import Pretrained

PICTURE_GRAPH, TEXT_GRAPH = "pictures.onnx", "texts.onnx"
PIECES_FILE = "spiece.model"
GRID, PATCH, WIDTH = 14, 16, 768  # patches across and down, pixels across a patch, and values in a vector
TEXT_TOKENS, END_TOKEN = 64, 1  # every text is padded to this length with this token

_WEIGHTS_FILE = "model.safetensors"
_LAYERS, _HEADS, _EPSILON = 12, 12, 1e-6
_BLOCK = 128  # values that share a scale

Floats = NDArray[np.float32]


class _Tower:
    """Builds the graph of one of the two transformers, for one picture or text at a time."""

    def __init__(self, weights: Path, prefix: str) -> None:
        from mpeg7gen.weights.onnx_graph import RUNTIME, Graph

        self._weights, self._prefix, self._graph = weights, prefix, Graph()
        self.node, self._runtime_node = self._graph.node, partial(self._graph.node, domain=RUNTIME)

    def read(self, name: str) -> Floats:
        from safetensors import safe_open

        with safe_open(self._weights, "numpy") as tensors:  # anew, so that pages read so far are let go
            return np.asarray(tensors.get_tensor(f"{self._prefix}.{name}"))

    def product(self, rows: str, weight: Floats, bias: Floats) -> str:
        """A few of this network's activations are huge. With one scale for all, they would drown the others."""
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-9) / 127
        steps = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"K": weight.shape[1], "N": weight.shape[0], "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self._runtime_node("MatMulNBits", rows, steps, scales, "", "", bias, **shape)

    def layer(self, rows: str, name: str) -> str:
        return self.product(rows, self.read(f"{name}.weight"), self.read(f"{name}.bias"))

    def normalised(self, rows: str, name: str) -> str:
        weight, bias = self.read(f"{name}.weight"), self.read(f"{name}.bias")
        return self.node("LayerNormalization", rows, weight, bias, epsilon=_EPSILON)

    def attended(self, query: str | Floats, key: str, value: str) -> str:
        return self._runtime_node("MultiHeadAttention", query, key, value, num_heads=_HEADS)

    def fed_forward(self, rows: str, norm: str, name: str) -> str:
        widened = self.layer(self.normalised(rows, norm), f"{name}.fc1")
        narrowed = self.layer(self._runtime_node("FastGelu", widened), f"{name}.fc2")
        return self.node("Add", rows, narrowed)

    def encoded(self, rows: str) -> str:
        for name in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            plain = self.normalised(rows, f"{name}.layer_norm1")
            mixed = self.attended(*(self.layer(plain, f"{name}.self_attn.{part}_proj") for part in "qkv"))
            rows = self.node("Add", rows, self.layer(mixed, f"{name}.self_attn.out_proj"))
            rows = self.fed_forward(rows, f"{name}.layer_norm2", f"{name}.mlp")
        return rows

    def save(self, path: Path, takes: str, kind: type, shape: list[int], gives: str) -> None:
        self._graph.save(path, {takes: (kind, shape)}, {gives: (np.float32, [1, 1, WIDTH])})


def _write_picture_graph(tower: _Tower, path: Path) -> None:
    """Takes `patches`, row by row. Each holds its pixels row by row, as RGB from -1 to 1."""
    places = tower.read("embeddings.position_embedding.weight")
    kernel = tower.read("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    rows = tower.node("MatMul", "patches", kernel)
    rows = tower.node("Add", rows, places + tower.read("embeddings.patch_embedding.bias"))
    rows = tower.normalised(tower.encoded(rows), "post_layernorm")
    weights, biases = (np.split(tower.read(f"head.attention.in_proj_{part}"), 3) for part in ("weight", "bias"))
    query = tower.read("head.probe") @ weights[0].T + biases[0]
    pooled = tower.attended(query, *(tower.product(rows, weights[part], biases[part]) for part in (1, 2)))
    pooled = tower.fed_forward(tower.layer(pooled, "head.attention.out_proj"), "head.layernorm", "head.mlp")
    tower.save(path, "patches", np.float32, [1, GRID**2, 3 * PATCH**2], pooled)


def _write_text_graph(tower: _Tower, path: Path) -> None:
    table = tower.read("embeddings.token_embedding.weight").astype(np.float16)
    places = tower.read("embeddings.position_embedding.weight")
    rows = tower.node("Add", tower.node("CastLike", tower.node("Gather", table, "tokens"), places[0]), places)
    last = tower.node("Gather", tower.encoded(rows), np.array([TEXT_TOKENS - 1]), axis=1)
    tower.save(
        path, "tokens", np.int64, [1, TEXT_TOKENS], tower.layer(tower.normalised(last, "final_layer_norm"), "head")
    )


def _convert(original: Path, converted: Path) -> None:
    shutil.copyfile(original / PIECES_FILE, converted / PIECES_FILE)
    _write_picture_graph(_Tower(original / _WEIGHTS_FILE, "vision_model"), converted / PICTURE_GRAPH)
    _write_text_graph(_Tower(original / _WEIGHTS_FILE, "text_model"), converted / TEXT_GRAPH)


SIGLIP = Pretrained(
    "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", (PIECES_FILE, _WEIGHTS_FILE), _convert
)
