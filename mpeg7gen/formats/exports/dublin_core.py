"""Simple Dublin Core, as OAI-PMH wraps it. It has no attributes, so one description says who made the values."""

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.xml_tree import DUBLIN_CORE, new_root, put, put_if_known, serialise
from mpeg7gen.formats.mpeg7.elements import Element
from mpeg7gen.model.description import Description, found

NAMESPACE = "http://www.openarchives.org/OAI/2.0/oai_dc/"
SCHEMA = "http://www.openarchives.org/OAI/2.0/oai_dc.xsd"


def render_dublin_core(description: Description) -> bytes:
    root, genres = new_root(NAMESPACE, "dc", SCHEMA, "oai_dc", dc=DUBLIN_CORE), found(description.genres)
    put(root, "dc:title", facts.title_of(description))
    for subject in dict.fromkeys(
        [*facts.keywords_of(description), *(each.name for each in facts.topics_of(description))]
    ):
        put(root, "dc:subject", subject)
    put_if_known(root, "dc:description", facts.abstract_of(description))
    confidences = "".join(f" Confidence in the genre {genre.term}: {genre.confidence:.2f}." for genre in genres)
    put(root, "dc:description", facts.notice(description) + ("" if "genres" in description.reviewed else confidences))
    for genre in genres:
        put(root, "dc:type", genre.term)
    put(root, "dc:type", "Sound" if facts.is_sound_only(description) else "MovingImage")
    put_if_known(root, "dc:format", facts.media_type(description))
    put(root, "dc:format", facts.clock(description.media.duration))
    for identifier in facts.identifiers(description).values():
        put(root, "dc:identifier", identifier)
    put_if_known(root, "dc:language", facts.language_of(description))
    return serialise(root)


def add_identifier(root: Element, identifier: str) -> None:
    put(root, "dc:identifier", identifier)
