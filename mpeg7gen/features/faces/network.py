"""The face network: a small convolutional detector in YuNet's layout, run by ONNX Runtime."""

import tempfile
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper, save

from mpeg7gen.media.planes import Pixels
from mpeg7gen.weights.fitted import shipped_model
from mpeg7gen.weights.onnx_session import open_session

Floats = NDArray[np.float32]

STAGES = (1, 4, 2, 2, 2)  # units at 1/2, 1/4, ... 1/32 of the picture's size
STRIDES = (8, 16, 32)  # the stages that report faces; a picture's sides are multiples of the last

# What the network says of each cell.
FIT, FACE, CENTRE, SIZE, POINTS = 0, 1, slice(2, 4), slice(4, 6), slice(6, 16)
OUTPUTS = 16


class Network:
    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            _write_graph(arrays, path := Path(folder, "faces.onnx"))
            self._session = open_session(path, tiny=True)

    def __call__(self, pictures: Pixels) -> Floats:
        """From BGR (pictures, height, width, 3) to (pictures, cells, OUTPUTS)."""
        levels = self._session.run(None, {"pictures": pictures})
        return np.concatenate([level.reshape(len(level), OUTPUTS, -1) for level in levels], axis=2).transpose(0, 2, 1)


@cache
def shipped_network() -> Network:
    return Network(shipped_model("faces").arrays)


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


def _write_graph(arrays: Mapping[str, Floats], path: Path) -> None:
    nodes: list[NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [output := f"{len(nodes)}"], **attributes))
        return output

    def convolve(state: str, name: str, stride: int = 1, groups: int = 1) -> str:
        padding = [arrays[f"{name}.weight"].shape[-1] // 2] * 4
        return add("Conv", state, f"{name}.weight", f"{name}.bias", pads=padding, strides=[stride] * 2, group=groups)

    def unit(state: str, name: str) -> str:
        return convolve(convolve(state, f"{name}.mix"), f"{name}.spread", groups=len(arrays[f"{name}.spread.bias"]))

    stages = []
    planes = add("Cast", add("Transpose", "pictures", perm=[0, 3, 1, 2]), to=TensorProto.FLOAT)
    state = add("Relu", convolve(planes, "stem", stride=2))
    for stage, units in enumerate(STAGES):
        if stage:
            state = add("MaxPool", state, kernel_shape=[2, 2], strides=[2, 2])
        for number in range(units):
            state = add("Relu", unit(state, f"stages.{stage}.{number}"))
        stages.append(state)
    outputs: list[str] = []
    for level in reversed(range(len(STRIDES))):
        finer = stages.pop()
        if outputs:
            doubled = add(
                "Resize", state, "", "doubling", coordinate_transformation_mode="asymmetric", nearest_mode="floor"
            )
            finer = add("Add", finer, doubled)
        state = add("Relu", unit(finer, f"necks.{level}"))
        outputs.insert(0, unit(state, f"heads.{level}"))

    constants = {**arrays, "doubling": np.array([1, 1, 2, 2], np.float32)}
    graph = helper.make_graph(
        nodes,
        "faces",
        [helper.make_tensor_value_info("pictures", TensorProto.UINT8, ["pictures", "height", "width", 3])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)
