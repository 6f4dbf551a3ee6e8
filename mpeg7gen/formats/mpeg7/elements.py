"""Adding and finding elements. All text goes in through `add`, and each fault found on the way out has a line."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias, TypeVar

from lxml import etree

from mpeg7gen.model.text import clean_text

NAMESPACE = "urn:mpeg:mpeg7:schema:2004"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
XSI_TYPE = f"{{{XSI}}}type"
XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
M = f"{{{NAMESPACE}}}"  # goes before a tag

Element: TypeAlias = etree._Element
Value = TypeVar("Value")


class Fault(Exception):
    """What is wrong with a document, before the file's name is added."""

    def __init__(self, where: Element | int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = where if where is None or isinstance(where, int) else where.sourceline
        self.cause = cause


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Attributes that are None are left out."""
    return add_in(parent, M + tag, text, attributes)


def add_in(parent: Element, qualified_tag: str, text: object, attributes: Mapping[str, object]) -> Element:
    element = etree.SubElement(parent, qualified_tag)
    if text is not None:
        element.text = clean_text(str(text))
    for name, value in attributes.items():
        if value is not None:
            element.set(name, clean_text(str(value)))
    return element


def add_typed(parent: Element, tag: str, xsi_type: str) -> Element:
    return etree.SubElement(parent, M + tag, {XSI_TYPE: xsi_type})


def name_of(element: Element) -> str:
    return etree.QName(element).localname


def children(parent: Element, tag: str) -> Iterator[Element]:
    return parent.iterchildren(M + tag)


def optional(parent: Element, tag: str) -> Element | None:
    return next(parent.iterchildren(M + tag), None)


def child(parent: Element, *path: str) -> Element:
    for tag in path:
        step = next(parent.iterchildren(M + tag), None)
        if step is None:
            raise Fault(parent, f"{name_of(parent)} has no {tag}")
        parent = step
    return parent


def typed_child(parent: Element, tag: str, xsi_type: str) -> Element:
    for candidate in children(parent, tag):
        if candidate.get(XSI_TYPE, "").rpartition(":")[2].strip() == xsi_type:
            return candidate
    raise Fault(parent, f"{name_of(parent)} has no {tag} of type {xsi_type}")


def text_of(element: Element, attribute: str | None = None) -> str:
    """The element's text or that of its attribute, exactly as it stands."""
    if attribute is None:
        return element.text or ""
    text = element.get(attribute)
    if text is None:
        raise Fault(element, f"{name_of(element)} has no attribute {attribute}")
    return text


def value_of(element: Element, convert: Callable[[str], Value], attribute: str | None = None) -> Value:
    """`convert` gets the text without the white space around it, and raises ValueError to refuse it."""
    text = text_of(element, attribute).strip()
    try:
        return convert(text)
    except (ValueError, ArithmeticError) as error:
        place = f"{name_of(element)}/@{attribute}" if attribute else name_of(element)
        raise Fault(element, f"{place} cannot be {text[:200]!r}: {error}") from error


def whole_number(text: str) -> int:
    digits = text.removeprefix("+")
    if not digits.isdecimal():
        raise ValueError("expected a whole number, 0 or more")
    return int(digits)
