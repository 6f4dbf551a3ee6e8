"""Pretrained models: downloaded from their makers at a pinned revision, converted once, and kept in a folder."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from logging import ERROR
from pathlib import Path
from typing import Any, TypeAlias

from mpeg7gen.model.errors import UnusableModel

FOLDER_VARIABLE = "MPEG7GEN_MODELS"
FORMAT_VERSION = 1

_CONTENTS = "contents.json"
_WORTH_A_BAR = 5_000_000  # bytes

DownloadProgress: TypeAlias = Callable[[str, float | None], None]  # a repository and the share done; None at the end
_listeners: list[DownloadProgress] = []


@dataclass(frozen=True, slots=True)
class Pretrained:
    repository: str  # on Hugging Face
    revision: str
    files: tuple[str, ...]
    convert: Callable[[Path, Path], None]  # from the folder of those files into an empty folder
    conversion: int = 1  # raised when `convert` changes what it writes

    @property
    def version(self) -> str:
        return self.revision[:12]

    @property
    def folder_name(self) -> str:
        return f"{self.repository.replace('/', '--')}-{self.version}-{self.conversion}"


def default_models_folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mpeg7gen" / "models"


@contextmanager
def reporting_downloads(listener: DownloadProgress) -> Iterator[None]:
    """Hear of the downloads on any thread. With no listener, Hugging Face's client shows its own bar."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def obtain(model: Pretrained, models_folder: Path | None) -> Path:
    """The folder of the converted model. Where that exists, nothing is written and no network is used."""
    return kept(model.folder_name, models_folder, partial(_download, model))


def is_fetched(model: Pretrained, models_folder: Path | None) -> bool:
    return ((models_folder or default_models_folder()) / model.folder_name).is_dir()


def kept(name: str, models_folder: Path | None, fill: Callable[[Path], None]) -> Path:
    """The checked folder of this name. If there is none, `fill` is given an empty one, which appears all at once."""
    place = (models_folder or default_models_folder()) / name
    try:
        if not place.is_dir():
            _install(place, fill)
    except Exception as error:
        if not os.path.isdir(place):  # noqa: PTH112 (another process may have been quicker; Path.is_dir may raise)
            reason = error.reason if isinstance(error, UnusableModel) else f"it cannot be stored ({_cause(error)})"
            raise UnusableModel(place, f"the model is missing, and {reason}") from error
    _check(place)
    return place


def sha256_of(file: Path) -> str:
    status = file.stat()
    return _sha256(file, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@cache
def _sha256(file: Path, _state: tuple[int, ...]) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _install(place: Path, fill: Callable[[Path], None]) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place.parent, prefix=".download-") as scratch:
        folder = Path(scratch, "converted")
        folder.mkdir()
        fill(folder)
        files = {str(file.relative_to(folder)): sha256_of(file) for file in folder.rglob("*") if file.is_file()}
        (folder / _CONTENTS).write_text(json.dumps({"format_version": FORMAT_VERSION, "sha256": files}))
        folder.rename(place)


def _check(place: Path) -> None:
    """A network with damaged weights still loads, and gives nonsense."""
    name = _CONTENTS
    try:
        contents = json.loads((place / name).read_bytes())
        if contents["format_version"] > FORMAT_VERSION:
            raise UnusableModel(place, f"the model has format {contents['format_version']}; it needs a newer mpeg7gen")
        for name, sha256 in contents["sha256"].items():
            if sha256_of(place / name) != sha256:
                raise ValueError("it has changed")
    except PermissionError as error:
        raise UnusableModel(place / name, f"the model cannot be read: {error.strerror}") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        advice = "delete this folder, then run `mpeg7gen models fetch`"
        raise UnusableModel(place, f"the model is damaged ({name}: {_cause(error)}); {advice}") from error


def _download(model: Pretrained, converted: Path) -> None:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    original = converted.with_name("original")
    try:
        with _progress_of(model.repository) as bar:
            # With no network this fails at once, where a download would go on trying for half a minute.
            address = hf_hub_url(model.repository, model.files[0], revision=model.revision)
            get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
            for file in model.files:
                hf_hub_download(model.repository, file, revision=model.revision, local_dir=original, tqdm_class=bar)
    except Exception as error:  # its errors share no base class
        advice = "run `mpeg7gen models fetch --models DIR` where there is a network, and bring that folder here"
        raise UnusableModel(converted, f"{model.repository} cannot be fetched ({_cause(error)}); {advice}") from error
    model.convert(original, converted)


@contextmanager
def _progress_of(repository: str) -> Iterator[Any]:
    """The class of progress bar for Hugging Face's client, which says nothing itself while there is a listener."""
    if not _listeners:
        yield None
        return
    from huggingface_hub import logging
    from tqdm import tqdm

    listener = _listeners[-1]
    report = partial(listener, repository)

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            if listener not in _listeners:  # the command was stopped, and waits for this thread
                raise CancelledError
            self.n += n or 0
            if self.total and self.total > _WORTH_A_BAR:
                report(self.n / self.total)

    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)
    report(0)
    try:
        yield Relay
    finally:
        report(None)
        logging.set_verbosity(verbosity)


def _cause(error: BaseException) -> str:
    """The first fault of a chain, such as "Connection refused", says most."""
    while error.__cause__:
        error = error.__cause__
    return getattr(error, "strerror", None) or str(error).strip().partition("\n")[0] or type(error).__name__
