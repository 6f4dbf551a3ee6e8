"""A description as the bytes of an MPEG-7 document."""

from lxml import etree

from mpeg7gen.formats.mpeg7.analyses import SECTIONS, shot_categories, structure
from mpeg7gen.formats.mpeg7.context import Writing
from mpeg7gen.formats.mpeg7.digest import seal
from mpeg7gen.formats.mpeg7.elements import NAMESPACE, XSI, Element, Fault, M, add
from mpeg7gen.formats.mpeg7.metadata import add_metadata
from mpeg7gen.formats.mpeg7.programme import add_programme
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.errors import InvalidDescription

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def render(description: Description, xml_name: str) -> bytes:
    """`xml_name` is the name that the file will have, from which the assets' URLs follow. `write` also validates."""
    if description.is_foreign:
        raise InvalidDescription(
            xml_name, "another system's description lacks the facts that ours need; export it instead"
        )
    try:
        root = _build(description, xml_name)
    except Fault as fault:
        raise InvalidDescription(xml_name, fault.cause) from fault
    seal(root)
    return _DECLARATION + etree.tostring(root, encoding="UTF-8", xml_declaration=False, pretty_print=True)


def _build(description: Description, xml_name: str) -> Element:
    # The default namespace comes first, or every tag would get the prefix, which only mediaTimeBase needs.
    root = etree.Element(M + "Mpeg7", nsmap={None: NAMESPACE, "mpeg7": NAMESPACE, "xsi": XSI})
    add(root, "DescriptionProfile", profileAndLevelIndication="urn:mpeg:mpeg7:profiles:2011:AVDP")
    add_metadata(root, description)
    media = description.media
    writing = Writing(add_programme(root, description), media.whole, media.tick, xml_name)
    for name, section in SECTIONS.items():
        if results := found(description.outcomes[name]):
            section.write(results, writing)
        if name == "shots":
            shot_categories.write(description.shot_categories, writing)
    if description.structure:
        structure.write(description.structure, writing)
    return root
