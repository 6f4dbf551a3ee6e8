"""A file to a tree, without loading anything that the document asks for."""

import re
from pathlib import Path

from lxml import etree

from mpeg7gen.formats.mpeg7.elements import NAMESPACE, Element, Fault, M, name_of

MAX_BYTES = 512 * 2**20  # some 150,000 shots with their keyframes


def offline_parser(*, keep_comments: bool = False) -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )


class NotMpeg7(Fault):
    pass


def parse_file(xml: Path, *, keep_comments: bool = False) -> Element:
    return parse(read_document(xml), keep_comments=keep_comments)


def read_document(xml: Path) -> bytes:
    try:
        _check_size(xml.stat().st_size)
        return xml.read_bytes()
    except OSError as error:
        raise Fault(None, error.strerror or str(error)) from error


def parse(document: bytes, *, keep_comments: bool = False, any_edition: bool = False) -> Element:
    """With `any_edition`, the elements of another edition of the standard are moved into our namespace."""
    _check_size(len(document))
    if not document:
        raise Fault(1, "the file is empty")
    try:
        root = etree.fromstring(document, offline_parser(keep_comments=keep_comments))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise Fault(error.lineno, f"not well-formed XML: {cause}") from error
    if root.getroottree().docinfo.doctype:
        line = document.count(b"\n", 0, max(document.find(b"<!DOCTYPE"), 0)) + 1
        raise Fault(line, "a description may not have a DOCTYPE")
    if any_edition and (name := etree.QName(root)).localname == "Mpeg7" and root.tag != M + "Mpeg7":
        for element in list(root.iter(f"{{{name.namespace or ''}}}*")):
            element.tag = M + name_of(element)
    if root.tag != M + "Mpeg7":
        raise NotMpeg7(root, f"the root element must be Mpeg7 in the namespace {NAMESPACE}, not {root.tag!s}")
    return root


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Fault(None, f"larger than the limit of {MAX_BYTES // 2**20} MiB for a description")
