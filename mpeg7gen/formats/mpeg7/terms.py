"""Controlled terms: EBU's for the profile's structure, and our own for the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, unquote

from mpeg7gen.formats.mpeg7.elements import Element, Value, add, value_of
from mpeg7gen.model.text import clean_text

_EBU = "http://www.ebu.ch/metadata/cs/mpeg/avdp/"


@dataclass(frozen=True, slots=True)
class Term:
    href: str
    name: str


def structural_unit(number: str, name: str) -> Term:
    return Term(f"{_EBU}StructuralUnitCS#{number}", name)


def decomposition_criteria(number: str) -> str:
    return f"{_EBU}DecompositionCS#{number}"


def own_criteria(name: str) -> str:
    return own_prefix("Decomposition") + name


def own_prefix(scheme: str) -> str:
    return f"urn:x-mpeg7gen:cs:{scheme}:"


def own_term(scheme: str, name: str) -> Term:
    return Term(own_prefix(scheme) + quote(clean_text(name), safe=""), name)


def add_term(parent: Element, tag: str, term: Term) -> Element:
    added = add(parent, tag, href=term.href)
    add(added, "Name", term.name)
    return added


def href_of(element: Element) -> str:
    return element.get("href", "").strip()


def read_own_term(element: Element, scheme: str, convert: Callable[[str], Value]) -> Value:
    """The `href` counts; the `Name` inside is only for people."""
    prefix = own_prefix(scheme)

    def from_href(href: str) -> Value:
        if not href.startswith(prefix):
            raise ValueError(f"expected a term that starts with {prefix}")
        return convert(unquote(href.removeprefix(prefix)))

    return value_of(element, from_href, "href")
