"""Running an ONNX network."""

from functools import cache
from pathlib import Path

import onnxruntime

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import CPU, CUDA
from mpeg7gen.weights.device import CUDA_PROVIDER, current_device, no_gpu


def open_session(path: Path, threads: int = 1, *, tiny: bool = False) -> onnxruntime.InferenceSession:
    """Kept for the life of the process, so that a watcher's next job finds it warm.

    A `tiny` network stays on the CPU, where it is done before its input could reach a GPU.
    """
    return _open(path, threads, CPU if tiny else current_device())


@cache
def _open(path: Path, threads: int, device: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Else each network keeps for good what its largest input took, and a plan for each size of input.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Pictures come in many sizes, and the default search would try every kernel on each.
    gpu = [(CUDA_PROVIDER, {"cudnn_conv_algo_search": "HEURISTIC"})] if device == CUDA else []
    try:
        session = onnxruntime.InferenceSession(path, options, providers=[*gpu, "CPUExecutionProvider"])
    except Exception as error:  # its errors share no base class
        raise UnusableModel(path, f"the model cannot be loaded ({error})") from error
    if gpu and CUDA_PROVIDER not in session.get_providers():
        raise no_gpu("ONNX Runtime could not load the CUDA and cuDNN libraries")
    return session
