"""Writes a trained model where the user says, and loses nothing that lay there."""

import os
from pathlib import Path

from mpeg7gen.learning.copies import keep_copy
from mpeg7gen.media.suffixes import MEDIA_SUFFIXES
from mpeg7gen.model.errors import FileError, SettingsError
from mpeg7gen.storage.whole_files import write_at_once
from mpeg7gen.weights.fitted import Arrays, unpacked


def check_place(path: Path) -> None:
    """Before the hours that training may take."""
    if path.is_dir():
        raise SettingsError(f"{path}: is a folder, but -o takes the name of the model's file")
    if path.suffix.lower() in MEDIA_SUFFIXES or (path.exists() and _arrays_at(path) is None):
        raise FileError(path, "is not written, as it may be a master or another file of yours; choose another name")
    folder = next(each for each in path.resolve().parents if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise FileError(path, "cannot be written: its folder is read-only, or is a file")


def save(path: Path, model: bytes) -> tuple[list[Path], list[str]]:
    """A model that can be put in words gets STEM.rules.txt beside it. Returns the files written, and notes."""
    check_place(path)
    written, notes = [path], []
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if rules := _rules_of(unpacked(model)):
            written.append(text := path.with_name(f"{path.stem}.rules.txt"))
            if text.exists() and text.read_bytes() not in (rules, _rules_of(_arrays_at(path) or {})):
                notes.append(f"{text}: has been edited; that version is kept as {keep_copy(text).name}")
            write_at_once(text, rules)
        write_at_once(path.resolve(), model)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error
    return written, notes


def _rules_of(arrays: Arrays) -> bytes | None:
    return ("\n".join(arrays["rules"].ravel().tolist()).rstrip("\n") + "\n").encode() if "rules" in arrays else None


def _arrays_at(path: Path) -> Arrays | None:
    """None unless it is a model, or empty."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if (start := file.read(2)) != b"PK":
            return None if start else {}
        try:
            arrays = unpacked(start + file.read())
        except ValueError:
            return None
    return arrays if "format_version" in arrays else None
