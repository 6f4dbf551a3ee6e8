"""The project's own fitted models: plain arrays, which run no code when loaded."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import SHIPPED, Settings
from mpeg7gen.model.text import clean_text

FORMAT_VERSION = 1
_MAX_BYTES = 1 << 30
_OF_FIXED_SIZE = ("audio", "commercials")  # the others grow with their vocabularies

Arrays: TypeAlias = dict[str, NDArray[Any]]  # numbers or text


@dataclass(frozen=True, slots=True)
class FittedModel:
    name: str
    version: str  # the start of the file's SHA-256
    arrays: Arrays  # the numbers are float32


def chosen_model(kind: str, settings: Settings) -> FittedModel:
    """A user's model must have each array of numbers that ours has."""
    if (choice := settings.model_for(kind)) == SHIPPED:
        return shipped_model(kind)
    model = load_model(Path(choice), kind)
    for name, ours in shipped_model(kind).arrays.items() if is_shipped(kind) else ():
        if ours.dtype.kind != "U" and (name not in model.arrays or model.arrays[name].ndim != ours.ndim):
            raise UnusableModel(choice, f"the model is incomplete: it has no usable {name!r}; train it again")
        if kind in _OF_FIXED_SIZE and model.arrays[name].shape != ours.shape:
            raise UnusableModel(choice, "the model's arrays have the wrong sizes; train it again")
    return model


@cache
def shipped_model(kind: str) -> FittedModel:
    return replace(load_model(_shipped_path(kind), kind), name=f"mpeg7gen/{kind}")


def is_shipped(kind: str) -> bool:
    return _shipped_path(kind).exists()


def load_model(path: Path, kind: str) -> FittedModel:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UnusableModel(path, "is too large to be a model that train made")
        return parse_model(path.read_bytes(), path, kind)
    except OSError as error:
        raise UnusableModel(path, f"the model cannot be read ({error.strerror})") from error


def parse_model(content: bytes, path: Path, kind: str) -> FittedModel:
    try:
        arrays = unpacked(content)
        found_version, found_kind = int(arrays.pop("format_version")), str(arrays.pop("kind"))
    except (ValueError, KeyError, TypeError) as error:
        raise UnusableModel(path, "the model cannot be read: it is damaged, or train did not make it") from error
    if found_version > FORMAT_VERSION:
        raise UnusableModel(path, f"the model has format {found_version}, which needs a newer mpeg7gen")
    if found_kind != kind:
        raise UnusableModel(path, f"this is a model for {found_kind}, not for {kind}")
    for name, array in arrays.items():
        if array.dtype.kind not in "Ubiuf" or (array.dtype.kind == "f" and np.isnan(array).any()):
            raise UnusableModel(path, f"the model is damaged: its {name!r} holds what is not a number")
    loaded = {name: array if array.dtype.kind == "U" else array.astype(np.float32) for name, array in arrays.items()}
    return FittedModel(clean_text(path.name), hashlib.sha256(content).hexdigest()[:12], loaded)


def render_model(kind: str, arrays: Arrays) -> bytes:
    return packed({"format_version": np.array(FORMAT_VERSION), "kind": np.array(kind)} | arrays)


def save_model(path: Path, kind: str, arrays: Arrays) -> None:
    path.write_bytes(render_model(kind, arrays))


def packed(arrays: Arrays) -> bytes:
    """NumPy's NPZ format. The same arrays give the same bytes."""
    np.savez(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()


def unpacked(content: bytes) -> Arrays:
    """Raises ValueError."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError) as error:
        raise ValueError(str(error)) from error


def _shipped_path(kind: str) -> Path:
    return Path(__file__).with_name(f"{kind}.npz")
