"""Writing a network as an ONNX graph. Import it only to convert a model: the library is slow to load."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators

Tensors = Mapping[str, tuple[type, Sequence[int | str]]]  # by name, the NumPy type and the shape


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, operation: str, *inputs: str | NDArray[Any], output: str | None = None, **attributes: Any) -> str:
        """An input is the name of a value, or a constant. Returns the name of the output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = output or f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operation, names, [output], **attributes))
        return output

    def save(self, path: Path, takes: Tensors, gives: Tensors) -> None:
        graph = helper.make_graph(self._nodes, path.stem, _declared(takes), _declared(gives), self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=8), path)

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)


def _declared(tensors: Tensors) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), list(shape))
        for name, (kind, shape) in tensors.items()
    ]
