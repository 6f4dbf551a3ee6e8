"""Putting a description and its assets in a folder or bucket, so that whoever sees the XML can trust both."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from mpeg7gen.formats.files import blocks_of, sha256_of
from mpeg7gen.formats.layout import assets_folder_name, split_asset_url
from mpeg7gen.formats.mpeg7.elements import Fault, M, text_of
from mpeg7gen.formats.mpeg7.journal import Journal
from mpeg7gen.formats.mpeg7.parsing import MAX_BYTES, parse
from mpeg7gen.formats.mpeg7.validation import find_faults
from mpeg7gen.formats.mpeg7.writer import render
from mpeg7gen.model.assets import BLOCK_BYTES, Asset
from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import FileError, InvalidDescription
from mpeg7gen.storage.faults import Archived, Missing
from mpeg7gen.storage.folder_shelf import FolderShelf
from mpeg7gen.storage.names import is_inside
from mpeg7gen.storage.shelf import Shelf

_SHORTEST_HASH = 8  # hex digits of an asset's SHA-256 in its name


class AssetDiffers(FileError):
    """A person has retouched a published picture."""


def write(description: Description, xml: Path) -> None:
    """Replaces what is at `xml`. If that fails, the earlier description and its assets stay as they were."""
    shelf = FolderShelf(xml)
    try:
        journal = Journal(shelf)
        try:
            publish(description, journal, shelf.marker(xml.name))
        finally:
            with suppress(OSError):  # the journal stays, for the next writer
                clear_up(journal)
    except OSError as error:
        raise FileError(xml, f"cannot be written: {error.strerror or error}") from error


def publish(
    description: Description, journal: Journal, marker: str | None, before_xml: Callable[[], None] = lambda: None
) -> None:
    """Replaces the XML if it still has that marker. Whatever comes of it, `clear_up` follows."""
    shelf = journal.shelf
    document = _render_valid(description, shelf)
    folder = assets_folder_name(shelf.xml_name)
    assets = {f"{folder}/{asset.name}": asset for asset in description.assets}
    published = _published_assets(shelf) if marker else set()
    present = shelf.present(folder, assets)
    journal.announce(assets=(assets.keys() - present) | (published - assets.keys()))

    def put(name: str) -> None:
        shelf.put(name, _read(assets[name]))

    def check(name: str) -> None:
        if assets[name].content != shelf.content(name) and not _holds(shelf, name, assets[name]):
            if name in published and shelf.marker(name):
                advice = "move it away, then try again"
                raise AssetDiffers(shelf.location(name), f"differs from the new picture of that name; {advice}")
            put(name)

    shelf.each(check, sorted(present))
    shelf.each(put, sorted(assets.keys() - present))
    before_xml()
    shelf.swap(shelf.xml_name, document, marker)
    # A bucket has no lock, so another publisher may have cleared away what no XML referred to yet.
    if lost := assets.keys() - shelf.present(folder, assets):
        shelf.each(put, lost & _published_assets(shelf))


def clear_up(journal: Journal) -> None:
    """Removes the journal's assets that the XML does not use. Others stay: a renamed description may need them."""
    shelf = journal.shelf
    folder = assets_folder_name(shelf.xml_name)
    if journal.assets:
        marker = shelf.marker(shelf.xml_name)
        unused = journal.assets - _published_assets(shelf)
        spare = [name for name in sorted(unused) if name.startswith(f"{folder}/") and is_inside(name)]
        shelf.each(partial(_remove_if_ours, shelf, marker), spare)
    if journal.inherited:
        shelf.sweep(folder)
    journal.close()


def read_document(shelf: Shelf) -> bytes:
    """Stops just past the limit for a description, which the parser then refuses."""
    document = bytearray()
    for block in shelf.blocks(shelf.xml_name):
        document += block
        if len(document) > MAX_BYTES:
            break
    return bytes(document)


def _render_valid(description: Description, shelf: Shelf) -> bytes:
    try:
        document = render(description, shelf.xml_name)
        for fault in find_faults(parse(document), assets_beside=None):
            raise fault
    except (Fault, InvalidDescription) as error:
        cause = error.cause if isinstance(error, Fault) else error.reason
        reason = f"not written, because it would be invalid: {cause}"
        raise InvalidDescription(shelf.location(shelf.xml_name), reason) from error
    return document


def _published_assets(shelf: Shelf) -> set[str]:
    """The files in its own assets folder that the XML now refers to, valid or not."""
    names = set()
    with suppress(Fault, Missing):
        # The contact sheet and the summary video are named in notes.
        for uri in parse(read_document(shelf)).iter(M + "MediaUri", M + "FreeTextAnnotation"):
            with suppress(ValueError):
                folder, name = split_asset_url(text_of(uri).strip())
                if folder == assets_folder_name(shelf.xml_name):
                    names.add(f"{folder}/{name}")
    return names


def _holds(shelf: Shelf, name: str, asset: Asset) -> bool:
    try:
        return sha256_of(shelf.blocks(name)) == sha256_of(_read(asset))
    except Missing:
        return False


def _read(asset: Asset) -> Iterator[bytes]:
    try:
        yield from blocks_of(asset.content)
    except OSError as error:
        raise FileError(error.filename or asset.name, f"cannot be read: {error.strerror or error}") from error


def _remove_if_ours(shelf: Shelf, xml_marker: str | None, name: str) -> None:
    """Our files are named after their content. One that a person added or retouched is not."""
    # One that we may not read or remove does no harm, and must not hold up the description.
    with suppress(Missing, Archived, PermissionError), tempfile.SpooledTemporaryFile(BLOCK_BYTES) as copy:

        def copied() -> Iterator[bytes]:
            for block in shelf.blocks(name):
                copy.write(block)
                yield block

        if sha256_of(copied())[:_SHORTEST_HASH] in name.rpartition("/")[2]:
            shelf.remove(name)
            if shelf.marker(shelf.xml_name) != xml_marker and name in _published_assets(shelf):
                copy.seek(0)  # another publisher has just come to rely on it
                shelf.put(name, iter(partial(copy.read, BLOCK_BYTES), b""))
