"""Clears away what a job that was killed while it published has left in a folder."""

import os
import re
from contextlib import suppress
from pathlib import Path

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.files import blocks_of, sha256_of
from mpeg7gen.formats.layout import assets_folder_name
from mpeg7gen.model.errors import InvalidDescription

_HALF_WRITTEN = re.compile(r"\.[0-9a-f]{16}\.tmp")
_NAMED_AFTER_CONTENT = re.compile(r".*-([0-9a-f]{8,})\.\w+")


def remove_scraps(xml: Path) -> None:
    """Half-written files, and our pictures that the description does not use. Call it with the destination locked."""
    assets = xml.with_name(assets_folder_name(xml.name))
    try:
        used = {assets / asset.name for asset in mpeg7.read(xml).assets} if xml.exists() else set()
        edited = xml.exists() and mpeg7.read_record(xml).edited
    except InvalidDescription:
        used, edited = set(), True
    with suppress(OSError):
        for name in filter(_HALF_WRITTEN.fullmatch, os.listdir(xml.parent)):  # noqa: PTH208 (it may hold very many)
            xml.with_name(name).unlink(missing_ok=True)
    if assets.is_symlink():
        return
    for folder, _, names in os.walk(assets, topdown=False):
        with suppress(OSError):
            for file in (Path(folder, name) for name in names):
                # A description that was moved away to be kept still needs its pictures.
                is_spare = xml.exists() and not edited and file not in used and _is_ours(file)
                if is_spare or _HALF_WRITTEN.fullmatch(file.name):
                    file.unlink()
            Path(folder).rmdir()  # only if it is empty


def _is_ours(file: Path) -> bool:
    match = _NAMED_AFTER_CONTENT.fullmatch(file.name)
    return match is not None and not file.is_symlink() and sha256_of(blocks_of(file)).startswith(match[1])
