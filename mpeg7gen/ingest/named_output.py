"""Writing to a file that the user names, where a slip of the hand must not cost a master or a description."""

from pathlib import Path

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.faults import InTheWay, writing
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.model.description import Description
from mpeg7gen.storage.whole_files import write_at_once


def _refuse_to_overwrite_media(path: Path) -> None:
    if not path.is_file():
        return
    with path.open("rb") as file:
        is_binary = b"\0" in file.read(1 << 16)  # media under any name has such bytes, and nothing that we write
    if is_binary or is_named_as_media(path.name):
        raise InTheWay(path, "is not overwritten, as it may be a master; choose another name")


def save_description(description: Description, xml: Path) -> None:
    with writing(xml):
        _refuse_to_overwrite_media(xml)
    mpeg7.write(description, xml)


def save_export(content: bytes, path: Path, *, xml: Path) -> None:
    with writing(path):
        if path.is_dir():
            raise InTheWay(path, "is a folder, but this makes one file; give that file's name")
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a device or a pipe cannot be replaced
            return
        if path.exists() and (path.samefile(xml) or path.resolve().name.lower().endswith(XML_SUFFIX)):
            raise InTheWay(path, "is not overwritten, as it is a description; choose another name")
        _refuse_to_overwrite_media(path)
        write_at_once(path.resolve(), content)
