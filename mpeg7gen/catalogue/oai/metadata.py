"""The formats that a record can be harvested in."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from lxml import etree

from mpeg7gen.catalogue.privacy import for_download
from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.exports import dublin_core, ebucore, pbcore
from mpeg7gen.formats.layout import asset_url
from mpeg7gen.formats.mpeg7.elements import NAMESPACE, XSI, Element, M
from mpeg7gen.formats.mpeg7.parsing import offline_parser
from mpeg7gen.model.description import Description

_MPEG7_SCHEMA = "http://standards.iso.org/ittf/PubliclyAvailableStandards/MPEG-7_schema_files/mpeg7-v2.xsd"
_XML_NAME = "record"


@dataclass(frozen=True, slots=True)
class MetadataFormat:
    namespace: str
    schema: str
    render: Callable[[Description], bytes]
    holds_foreign: bool = True


FORMATS = {
    "oai_dc": MetadataFormat(dublin_core.NAMESPACE, dublin_core.SCHEMA, dublin_core.render_dublin_core),
    # Another system's MPEG-7 is seldom valid, and would spoil the whole reply.
    "mpeg7": MetadataFormat(NAMESPACE, _MPEG7_SCHEMA, lambda each: mpeg7.render(each, _XML_NAME), holds_foreign=False),
    "pbcore": MetadataFormat(pbcore.NAMESPACE, pbcore.SCHEMA, pbcore.render_pbcore),
    "ebucore": MetadataFormat(ebucore.NAMESPACE, ebucore.SCHEMA, ebucore.render_ebucore),
}


def prefixes_for(description: Description) -> list[str]:
    return [prefix for prefix, each in FORMATS.items() if each.holds_foreign or not description.is_foreign]


def metadata_of(description: Description, prefix: str, key: str, page_url: str) -> Element:
    chosen = FORMATS[prefix]
    root = etree.fromstring(chosen.render(for_download(description)), offline_parser())
    root.set(f"{{{XSI}}}schemaLocation", f"{chosen.namespace} {chosen.schema}")
    if prefix == "mpeg7":
        urls = {asset_url(_XML_NAME, each.name): f"{page_url}/assets/{quote(each.name)}" for each in description.assets}
        _fit_into_reply(root, f"r{key}-", urls)
    elif prefix == "oai_dc":
        dublin_core.add_identifier(root, page_url)
    return root


def _fit_into_reply(root: Element, id_prefix: str, asset_urls: dict[str, str]) -> None:
    """Ids must be unique across the records of one reply, and a relative URL would lead nowhere from it."""
    for element in root.xpath("//*[@id]"):
        element.set("id", id_prefix + element.get("id"))
    for relation in root.iter(M + "Relation"):
        relation.set("target", relation.get("target", "").replace("#", f"#{id_prefix}", 1))
    for source in root.iter(M + "SourceID"):
        source.text = (source.text or "").replace("#", f"#{id_prefix}", 1)
    for holder in root.iter(M + "MediaUri", M + "FreeTextAnnotation"):
        holder.text = asset_urls.get(holder.text or "", holder.text)
