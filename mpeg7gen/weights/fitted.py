"""The project's own fitted models: plain arrays, which run no code when loaded."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import SHIPPED, Settings

FORMAT_VERSION = 1

Arrays: TypeAlias = dict[str, NDArray[Any]]  # numbers or text


@dataclass(frozen=True, slots=True)
class FittedModel:
    name: str
    version: str  # the start of the file's SHA-256
    arrays: Arrays  # the numbers are float32


def chosen_model(kind: str, settings: Settings) -> FittedModel:
    choice = settings.model_for(kind)
    return shipped_model(kind) if choice == SHIPPED else load_model(Path(choice), kind)


@cache
def shipped_model(kind: str) -> FittedModel:
    return load_model(Path(__file__).with_name(f"{kind}.npz"), kind)


def load_model(path: Path, kind: str) -> FittedModel:
    try:
        content = path.read_bytes()
        arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
        found_version, found_kind = int(arrays.pop("format_version")), str(arrays.pop("kind"))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise UnusableModel(path, f"the model cannot be read ({error})") from error
    if found_version > FORMAT_VERSION:
        raise UnusableModel(path, f"the model has format {found_version}, which needs a newer mpeg7gen")
    if found_kind != kind:
        raise UnusableModel(path, f"this is a model for {found_kind}, not for {kind}")
    loaded = {name: array if array.dtype.kind == "U" else array.astype(np.float32) for name, array in arrays.items()}
    return FittedModel(f"mpeg7gen/{path.stem}", hashlib.sha256(content).hexdigest()[:12], loaded)


def save_model(path: Path, kind: str, arrays: Arrays) -> None:
    np.savez(path, allow_pickle=False, format_version=FORMAT_VERSION, kind=kind, **arrays)
