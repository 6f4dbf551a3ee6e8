"""An MPEG-7 document back to a description. What a cataloguer has added, and the model cannot hold, is passed over."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import etree

from mpeg7gen.formats.mpeg7.analyses import shot_categories, structure
from mpeg7gen.formats.mpeg7.context import Reading
from mpeg7gen.formats.mpeg7.digest import is_edited
from mpeg7gen.formats.mpeg7.elements import Element, Fault
from mpeg7gen.formats.mpeg7.media_information import read_master
from mpeg7gen.formats.mpeg7.metadata import (
    metadata_of,
    read_change_marker,
    read_format_version,
    read_identifier,
    read_omissions,
    read_provenance,
    tool_of,
)
from mpeg7gen.formats.mpeg7.parsing import NotMpeg7, parse, parse_file
from mpeg7gen.formats.mpeg7.programme import programme_of, read_media
from mpeg7gen.formats.mpeg7.rules import time_faults
from mpeg7gen.formats.mpeg7.segments import read_title
from mpeg7gen.formats.mpeg7.statuses import read_failed, read_outcomes, read_reviewed
from mpeg7gen.model.description import Description, Provenance
from mpeg7gen.model.errors import InvalidDescription
from mpeg7gen.model.media import Master
from mpeg7gen.model.version import FORMAT_VERSION


class NewerFormat(InvalidDescription):
    """A description from a later release. It is not damaged, so it should not be replaced."""


class OtherXml(InvalidDescription):
    """Well-formed XML that is not MPEG-7 at all."""


class _NewerFormatFault(Fault):
    pass


@dataclass(frozen=True, slots=True)
class Record:
    """All that tells whether a published description is current, and whether it is safe to replace."""

    master: Master
    provenance: Provenance
    identifier: str | None
    title: str | None
    failed: tuple[str, ...]  # the names of the analyses that failed
    edited: bool


def read(xml: Path, content: bytes | None = None) -> Description:
    """The assets are not opened, so a description can be read without them. With `content`, nor is the XML."""
    with naming_the_file(xml):
        return read_root(parse_file(xml) if content is None else parse(content), xml)


def read_root(root: Element, xml: Path) -> Description:
    check_format_version(root)
    for fault in time_faults(programme_of(root)):
        raise fault
    description, _ = read_tree(root, xml.absolute().parent)
    return description


def read_record(xml: Path, content: bytes | None = None) -> Record:
    """The results are not looked at, so an edit that spoils them still shows as an edit."""
    with naming_the_file(xml):
        root = parse_file(xml, keep_comments=True) if content is None else parse(content, keep_comments=True)
        check_format_version(root)
        edited = is_edited(root)
        if edited:  # a comment may stand in the middle of a text
            etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
        programme = programme_of(root)
        return Record(
            master=read_master(programme, read_change_marker(root)),
            provenance=read_provenance(root),
            identifier=read_identifier(root),
            title=read_title(programme),
            failed=read_failed(metadata_of(root)),
            edited=edited,
        )


def read_tree(root: Element, folder: Path) -> tuple[Description, list[tuple[Element, Path]]]:
    """The description, and each asset's file with the element that names it."""
    programme, media = programme_of(root), read_media(root)
    reading = Reading(programme, media.tick, folder)
    outcomes: dict[str, Any] = read_outcomes(metadata_of(root), reading)
    description = Description(
        master=read_master(programme, read_change_marker(root)),
        media=media,
        provenance=read_provenance(root),
        identifier=read_identifier(root),
        title=read_title(programme),
        structure=structure.read(reading),
        omissions=read_omissions(root, media.tick),
        shot_categories=shot_categories.read(reading),
        reviewed=read_reviewed(metadata_of(root)),
        **outcomes,
    )
    return description, reading.asset_files


def check_format_version(root: Element) -> None:
    if (version := read_format_version(root)) > FORMAT_VERSION:
        raise _NewerFormatFault(
            tool_of(root),
            f"the format version is {version}, but this mpeg7gen knows only up to {FORMAT_VERSION}; upgrade mpeg7gen",
        )


@contextmanager
def naming_the_file(xml: Path) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        error = {_NewerFormatFault: NewerFormat, NotMpeg7: OtherXml}.get(type(fault), InvalidDescription)
        raise error(xml, f"line {fault.line}: {fault.cause}" if fault.line else fault.cause) from fault
