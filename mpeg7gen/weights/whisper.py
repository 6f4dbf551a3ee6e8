"""Finding and loading Whisper."""

import json
import os
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.text import clean_text
from mpeg7gen.weights.device import current_device
from mpeg7gen.weights.pretrained import Pretrained, kept, obtain, sha256_of

_SIDE_BY_SIDE = 2  # calls, which share the weights: one that encodes and one that decodes
_WEIGHTS = "model.bin"
_ORIGINAL_WEIGHTS = "model.safetensors"
_ORIGINAL_FILES = ("config.json", "generation_config.json", "tokenizer.json", _ORIGINAL_WEIGHTS)
_REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}


@dataclass(frozen=True, slots=True)
class WhisperFiles:
    name: str
    version: str
    folder: Path  # in CTranslate2's format


@dataclass(frozen=True, slots=True)
class WhisperModel:
    network: Any
    marks: dict[str, int]  # the number of each token that is not text, such as "<|en|>"


def find_whisper(choice: str, models_folder: Path | None) -> WhisperFiles:
    """`choice` is the name of a size, or a folder in the format of CTranslate2 or of Hugging Face."""
    if choice in _REVISIONS:
        model = Pretrained(f"openai/whisper-{choice}", _REVISIONS[choice], _ORIGINAL_FILES, _convert)
        return WhisperFiles(model.repository, model.version, obtain(model, models_folder))
    folder, name = Path(choice), clean_text(Path(choice).name)
    try:
        if (folder / _WEIGHTS).exists():
            return WhisperFiles(name, sha256_of(folder / _WEIGHTS)[:12], folder)
        if not all((folder / file).exists() for file in _ORIGINAL_FILES):
            reason = f"holds no Whisper model: that needs {_WEIGHTS}, or else {', '.join(_ORIGINAL_FILES)}"
            raise UnusableModel(folder, reason)
        version = sha256_of(folder / _ORIGINAL_WEIGHTS)[:12]
    except OSError as error:
        raise UnusableModel(folder, f"the model cannot be read: {error.strerror}") from error
    return WhisperFiles(name, version, kept(f"whisper-{version}-1", models_folder, partial(_convert, folder)))


def load_whisper(files: WhisperFiles, threads: int) -> WhisperModel:
    """Kept for the life of the process, so that the next master finds it warm."""
    return _load(files, threads, current_device())


@lru_cache(maxsize=1)
def _load(files: WhisperFiles, threads: int, device: str) -> WhisperModel:
    # Without this cache, the encoder spends a third of its time on getting the same memory from the system again.
    os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "160")
    # By default a thread spins 300,000 times for the others, which on a busy machine makes the work ten times dearer.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    from ctranslate2.models import Whisper

    try:
        network = Whisper(
            str(files.folder), device=device, compute_type="int8", intra_threads=threads, inter_threads=_SIDE_BY_SIDE
        )
        if (listed := files.folder / "vocabulary.json").exists():
            tokens = json.loads(listed.read_bytes())
        else:
            tokens = listed.with_suffix(".txt").read_text(encoding="utf-8").split("\n")
    except Exception as error:  # its errors share no base class
        raise UnusableModel(files.folder, f"the model cannot be loaded ({error})") from error
    return WhisperModel(network, {token: number for number, token in enumerate(tokens) if token.startswith("<|")})


def _convert(original: Path, converted: Path) -> None:
    from mpeg7gen.weights.whisper_conversion import convert

    try:
        convert(original, converted)
    except OSError:
        raise
    except Exception as error:
        raise UnusableModel(original, f"{original} cannot be converted ({type(error).__name__}: {error})") from error
