"""The structure XML of Avalon Media System."""

from lxml import etree

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.parts import sections
from mpeg7gen.formats.exports.xml_tree import put, serialise
from mpeg7gen.model.description import Description
from mpeg7gen.model.text import clean_text


def render_avalon(description: Description) -> bytes:
    """Avalon keeps nothing but labels and times, so each heading says who made its parts."""
    root = etree.Element("Item", label=clean_text(facts.title_of(description)))
    for heading, parts in sections(description).items():
        division = put(root, "Div", label=f"{heading} ({facts.origin(description, parts[0].analysis)})")
        for part in parts:
            put(division, "Span", label=part.title, begin=facts.clock(part.span.start), end=facts.clock(part.span.end))
    if not len(root):  # Avalon refuses an item without parts
        division = put(root, "Div", label=f"Programme ({facts.origin(description)})")
        put(
            division, "Span", label=root.get("label"), begin="00:00:00.000", end=facts.clock(description.media.duration)
        )
    return serialise(root)
