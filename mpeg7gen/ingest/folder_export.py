"""Exporting every description in a folder, other systems' included."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from mpeg7gen.formats.exports import Export
from mpeg7gen.formats.exports.own_files import export_stem, without_exports
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.formats.mpeg7.reader import OtherXml
from mpeg7gen.ingest.faults import InTheWay, writing
from mpeg7gen.ingest.file_names import fitted_name
from mpeg7gen.ingest.named_output import save_export
from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage import open_store

_OUR_MARKS = (b"by mpeg7gen", b"reviewed by a person")  # every export of a folder has one


def read_folder(folder: Path, report: Callable[[str], None]) -> Iterator[tuple[PurePosixPath, Description]]:
    """Each with its name in the folder. One that cannot be read is reported, and the rest still come."""
    names = without_exports([entry.name for entry in open_store(str(folder)).entries(".xml", XML_SUFFIX)])
    met = False
    for name in sorted(map(PurePosixPath, names)):
        try:
            description = read_any(folder / name)
        except FileError as error:
            if isinstance(error, OtherXml) and not name.name.endswith(XML_SUFFIX):
                continue
            report(str(error))
        else:
            yield name, description
        met = True
    if not met:
        raise FileError(folder, "holds no descriptions")


def named_rows(folder: Path, report: Callable[[str], None]) -> Iterator[tuple[str, Description]]:
    return ((clean_text(str(name)), description) for name, description in read_folder(folder, report))


def export_each(folder: Path, export: Export, target: Path, report: Callable[[str], None]) -> Iterator[Path]:
    """Writes a file for each description, in the same subfolder of `target`, and yields its path."""
    for name, description in read_folder(folder, report):
        path = target / name.parent / fitted_name(export_stem(name.name), export.suffix)
        try:
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                _refuse_to_overwrite_others(path)
            save_export(export.render(description), path, xml=folder / name)
        except InTheWay as error:
            report(str(error))
        else:
            yield path


def _refuse_to_overwrite_others(path: Path) -> None:
    """The user did not choose this name, and `a.mp4.vtt` may be their own captions."""
    if path.is_file() and not any(map(path.read_bytes().lower().__contains__, _OUR_MARKS)):
        raise InTheWay(path, "is not overwritten, as mpeg7gen did not write it; choose another folder")
