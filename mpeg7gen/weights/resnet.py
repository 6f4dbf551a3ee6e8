"""ResNet-18, trained on ImageNet by the timm project, as an ONNX graph for any batch and picture size."""

from pathlib import Path

import numpy as np

from mpeg7gen.weights.pretrained import Pretrained

GRAPH_FILE = "resnet18.onnx"

_RGB_MEAN, _RGB_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_BATCH_NORM_EPSILON = 1e-5


def _convert(original: Path, converted: Path) -> None:
    """The graph takes `pictures` (batch, height, width, BGR bytes), and gives `embedding` and `logits`."""
    from onnx import TensorProto
    from safetensors.numpy import load_file

    from mpeg7gen.weights.onnx_graph import Graph

    weights, graph = load_file(original / "model.safetensors"), Graph()
    node = graph.node

    def convolve(source: str, convolution: str, norm: str, stride: int = 1) -> str:
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + _BATCH_NORM_EPSILON)
        kernel = weights[f"{convolution}.weight"] * scale[:, None, None, None]
        bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
        pads = [kernel.shape[-1] // 2] * 4
        return node("Conv", source, kernel, bias, strides=[stride] * 2, pads=pads)

    weights["conv1.weight"] = weights["conv1.weight"][:, ::-1]
    mean, deviation = (255 * np.array([_RGB_MEAN, _RGB_DEVIATION])[:, ::-1, None, None]).astype(np.float32)
    maps = node("Cast", node("Transpose", "pictures", perm=[0, 3, 1, 2]), to=TensorProto.FLOAT)
    maps = node("Div", node("Sub", maps, mean), deviation)
    maps = node("Relu", convolve(maps, "conv1", "bn1", 2))
    maps = node("MaxPool", maps, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{number}" for layer in range(1, 5) for number in range(2)):
        halves = f"{block}.downsample.0.weight" in weights
        shortcut = convolve(maps, f"{block}.downsample.0", f"{block}.downsample.1", 2) if halves else maps
        maps = node("Relu", convolve(maps, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1))
        maps = node("Relu", node("Add", convolve(maps, f"{block}.conv2", f"{block}.bn2"), shortcut))
    node("Flatten", node("GlobalAveragePool", maps), output="embedding")
    node("Gemm", "embedding", weights["fc.weight"], weights["fc.bias"], output="logits", transB=1)

    gives = {"embedding": (np.float32, ("batch", 512)), "logits": (np.float32, ("batch", 1000))}
    graph.save(converted / GRAPH_FILE, {"pictures": (np.uint8, ("batch", "height", "width", 3))}, gives)


RESNET = Pretrained(
    "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf", ("model.safetensors",), _convert
)
