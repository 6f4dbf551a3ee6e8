"""Where the large networks run."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import CPU, CUDA

CUDA_PROVIDER = "CUDAExecutionProvider"

_device = ContextVar("device", default=CPU)
current_device = _device.get


@contextmanager
def running_on(device: str) -> Iterator[None]:
    """Networks that are opened inside run on this device. Raises `UnusableModel` if it is not there."""
    if device == CUDA:
        _require_gpu()
    token = _device.set(device)
    try:
        yield
    finally:
        _device.reset(token)


def no_gpu(cause: str) -> UnusableModel:
    return UnusableModel(f"--device {CUDA}", cause)


def _require_gpu() -> None:
    import ctranslate2
    import onnxruntime

    if not ctranslate2.get_cuda_device_count():
        raise no_gpu("no NVIDIA GPU was found; check its driver, or leave the option out")
    if CUDA_PROVIDER not in onnxruntime.get_available_providers():
        raise no_gpu("this ONNX Runtime is built without CUDA; install onnxruntime-gpu in place of onnxruntime")
