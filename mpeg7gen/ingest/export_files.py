"""Exports in a description's assets folder, where people correct them."""

import functools
import itertools
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.files import sha256_of
from mpeg7gen.formats.layout import assets_folder_name
from mpeg7gen.formats.mpeg7.journal import Journal
from mpeg7gen.formats.mpeg7.publishing import read_document
from mpeg7gen.ingest.export_receipt import read_receipt, remove_receipt, write_receipt
from mpeg7gen.ingest.file_names import fitted_name
from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import InvalidDescription
from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.names import is_inside
from mpeg7gen.storage.shelf import Shelf


def present_exports(shelf: Shelf, master_name: str) -> list[str]:
    files = _files(shelf, master_name)
    present = shelf.present(assets_folder_name(shelf.xml_name), files.values())
    return [export for export, file in files.items() if file in present]


def write_exports(description: Description, journal: Journal, wanted: Collection[str]) -> list[str]:
    """Write the wanted exports and renew those that are there already. Call it before the XML is replaced.

    Returns a note for each file that a person has corrected.
    """
    shelf = journal.shelf
    files = _files(shelf, description.master.name)
    present = {export: _content(shelf, files[export]) for export in present_exports(shelf, description.master.name)}
    if present:
        journal.reload()  # another publisher may have written them
    published = functools.cache(lambda: published_description(shelf))
    receipt = read_receipt(shelf) if present else {}
    notes, due, digests = [], {}, dict(receipt)
    for export in filter({*wanted, *present}.__contains__, EXPORTS):
        file, render, old = files[export], EXPORTS[export].render, present.get(export)
        content, digest = render(description), sha256_of([old or b""])
        is_ours = old == content or digest == receipt.get(export) or (file, digest) in journal.exports
        if old is not None and not is_ours:
            unedited = render(earlier) if (earlier := published()) else None
            cause = "has been edited" if export in receipt else "has been edited, or is from an earlier release"
            if unedited == content:
                notes.append(f"{shelf.location(file)}: {cause}, and is left as it is")
                continue
            if unedited != old:
                kept = _keep(shelf, PurePosixPath(file), old)
                notes.append(f"{shelf.location(file)}: {cause}; that version is kept as {kept}")
        digests[export] = sha256_of([content])
        if content != old:
            due[file] = content
    if due:
        journal.announce(exports=((file, sha256_of([content])) for file, content in due.items()))
        shelf.each(lambda file: shelf.put(file, [due[file]]), due)
    if digests != receipt:
        write_receipt(shelf, digests)
    return notes


def published_description(shelf: Shelf) -> Description | None:
    """Its assets cannot be read."""
    with suppress(Missing, InvalidDescription):
        return mpeg7.read(Path(shelf.xml_name), read_document(shelf))
    return None


def take_back_exports(journal: Journal) -> None:
    """For a first description that was never published."""
    shelf = journal.shelf
    remove_receipt(shelf)
    for file, sha256 in journal.exports:
        is_among_assets = file.startswith(f"{assets_folder_name(shelf.xml_name)}/") and is_inside(file)
        if is_among_assets and sha256_of([_content(shelf, file) or b""]) == sha256:
            shelf.remove(file)


def _files(shelf: Shelf, master_name: str) -> dict[str, str]:
    folder, stem = assets_folder_name(shelf.xml_name), PurePath(master_name).stem
    return {name: f"{folder}/{fitted_name(stem, export.suffix)}" for name, export in EXPORTS.items()}


def _content(shelf: Shelf, file: str) -> bytes | None:
    with suppress(Missing):
        return b"".join(shelf.blocks(file))
    return None


def _keep(shelf: Shelf, file: PurePosixPath, content: bytes) -> str:
    """Copies an edited export to the first free name, unless an attempt that broke off has done so."""
    copies = (file.with_name(fitted_name(file.stem, f".edited-{number}{file.suffix}")) for number in itertools.count(1))
    copy = next(copy for copy in copies if _content(shelf, str(copy)) in (None, content))
    shelf.put(str(copy), [content])
    return copy.name
