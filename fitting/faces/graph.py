"""The face network as an ONNX graph. After a new fit, write the shipped one: python -m fitting.faces.graph"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper, save

from mpeg7gen.features.faces.network import SHIPPED_GRAPH, STAGES, STRIDES, Network
from mpeg7gen.weights.fitted import Arrays, shipped_model


def network_of(arrays: Arrays) -> Network:
    with tempfile.TemporaryDirectory() as folder:
        write_graph(arrays, path := Path(folder, "faces.onnx"))
        return Network(path)


def write_graph(arrays: Arrays, path: Path) -> None:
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


if __name__ == "__main__":
    write_graph(shipped_model("faces").arrays, SHIPPED_GRAPH)
