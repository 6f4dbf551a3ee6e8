"""Finds the descriptions at a path that the user gives."""

import os
from collections.abc import Iterator
from pathlib import Path

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.model.errors import FileError


def slip_in(xml: Path) -> FileError | None:
    """For a file of another kind that is given in place of a description, which the parser would only call bad XML."""
    if xml.is_file() and is_named_as_media(xml.name):
        return FileError(xml, f"is media, not a description; give the {xml.name}{XML_SUFFIX} that `describe` writes")
    if xml.is_file() and xml.suffix.lower() == ".csv":
        return FileError(xml, f"is a table, not a description (*{XML_SUFFIX})")
    return None


def refuse_slip(xml: Path) -> None:
    if slip := slip_in(xml):
        raise slip


def find_descriptions(path: Path) -> Iterator[Path | FileError]:
    """The file itself, or every description below a folder. What cannot be listed is yielded as an error."""
    if not path.is_dir():
        yield slip_in(path) or path
        return
    errors: list[OSError] = []
    found = False
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders.sort()
        for name in sorted(names):
            if name.endswith(XML_SUFFIX) and not name.startswith("._"):  # macOS puts those beside each file
                found = True
                yield Path(folder, name)
    for error in errors:
        yield FileError(error.filename, error.strerror or str(error))
    if not found and not errors:
        yield FileError(path, f"holds no descriptions (*{XML_SUFFIX})")
