"""Building the XML of an export."""

from lxml import etree

from mpeg7gen.formats.mpeg7.elements import XSI, Element, add_in

DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"


def new_root(namespace: str, tag: str, schema: str, prefix: str | None = None, **other_namespaces: str) -> Element:
    namespaces = dict([(prefix, namespace), *other_namespaces.items(), ("xsi", XSI)])
    return etree.Element(f"{{{namespace}}}{tag}", {f"{{{XSI}}}schemaLocation": f"{namespace} {schema}"}, namespaces)


def put(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """A child in its parent's namespace, or in Dublin Core's if the tag starts with `dc:`."""
    if tag.startswith("dc:"):
        return add_in(parent, f"{{{DUBLIN_CORE}}}{tag[3:]}", text, attributes)
    return add_in(parent, etree.QName(etree.QName(parent).namespace, tag).text, text, attributes)


def put_if_known(parent: Element, tag: str, text: object, /, **attributes: object) -> None:
    if text:
        put(parent, tag, text, **attributes)


def serialise(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
