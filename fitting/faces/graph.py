"""The face network as an ONNX graph. After a new fit, write the shipped one: python -m fitting.faces.graph"""

import tempfile
from pathlib import Path

import numpy as np
from onnx import TensorProto

from mpeg7gen.features.faces.network import OUTPUTS, SHIPPED_GRAPH, STAGES, STRIDES, Network
from mpeg7gen.weights.fitted import Arrays, shipped_model
from mpeg7gen.weights.onnx_graph import Graph

DOUBLING = np.array([1, 1, 2, 2], np.float32)


def network_of(arrays: Arrays) -> Network:
    with tempfile.TemporaryDirectory() as folder:
        write_graph(arrays, path := Path(folder, "faces.onnx"))
        return Network(path)


def write_graph(arrays: Arrays, path: Path) -> None:
    graph = Graph()
    add = graph.node

    def convolve(state: str, name: str, stride: int = 1, groups: int = 1) -> str:
        weight, bias = arrays[f"{name}.weight"], arrays[f"{name}.bias"]
        padding = [weight.shape[-1] // 2] * 4
        return add("Conv", state, weight, bias, pads=padding, strides=[stride] * 2, group=groups)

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
                "Resize", state, "", DOUBLING, coordinate_transformation_mode="asymmetric", nearest_mode="floor"
            )
            finer = add("Add", finer, doubled)
        state = add("Relu", unit(finer, f"necks.{level}"))
        outputs.insert(0, unit(state, f"heads.{level}"))

    takes = {"pictures": (np.uint8, ["pictures", "height", "width", 3])}
    graph.save(
        path, takes, {name: (np.float32, ["pictures", OUTPUTS, f"{name} down", f"{name} across"]) for name in outputs}
    )


if __name__ == "__main__":
    write_graph(shipped_model("faces").arrays, SHIPPED_GRAPH)
