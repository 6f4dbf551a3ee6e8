"""The parts that every segment is made of: structural unit, confidence, annotations and time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from mpeg7gen.formats.mpeg7.elements import (
    Element,
    Fault,
    M,
    Value,
    add,
    add_typed,
    child,
    children,
    name_of,
    optional,
    text_of,
    value_of,
    whole_number,
)
from mpeg7gen.formats.mpeg7.terms import Term, add_term, href_of, own_term
from mpeg7gen.model.time import Span, to_ticks

SEGMENT_TAGS = (M + "AudioVisualSegment", M + "VideoSegment", M + "AudioSegment")
_AFTER_ANNOTATIONS = (M + "Relation", M + "MediaTime", M + "SpatioTemporalLocator")


def add_header(parent: Element) -> Element:
    return add_typed(parent, "Header", "DescriptionMetadataType")


def add_confidence(segment: Element, confidence: float) -> None:
    add(add_header(segment), "Confidence", f"{confidence:.2f}")


def read_confidence(segment: Element) -> float:
    return value_of(child(segment, "Header", "Confidence"), zero_to_one)


def zero_to_one(text: str) -> float:
    if not 0 <= (number := float(text)) <= 1:
        raise ValueError("expected a number from 0 to 1")
    return number


def add_title(segment: Element, title: str | None) -> None:
    if title is not None:
        add(add(add(segment, "CreationInformation"), "Creation"), "Title", title)


def read_title(segment: Element) -> str | None:
    """A cataloguer may have added titles of other types, such as that of the series."""
    information = optional(segment, "CreationInformation")
    if information is None:
        return None
    titles = children(child(information, "Creation"), "Title")
    return next((text_of(title) for title in titles if title.get("type", "main") == "main"), None)


def add_note(segment: Element, kind: str, text: object) -> Element:
    added = _add_annotation(segment, kind)
    add(added, "FreeTextAnnotation", text)
    return added


def add_label(segment: Element, kind: str, term: Term, confidence: float | None = None) -> None:
    add_term(add(_add_annotation(segment, kind, confidence), "StructuredAnnotation"), "WhatObject", term)


def _add_annotation(segment: Element, kind: str, confidence: float | None = None) -> Element:
    added = add(segment, "TextAnnotation", type=kind, confidence=None if confidence is None else f"{confidence:.2f}")
    _move_before(added, segment, _AFTER_ANNOTATIONS)
    return added


def optional_annotation(segment: Element, kind: str) -> Element | None:
    return next((each for each in children(segment, "TextAnnotation") if each.get("type") == kind), None)


def annotation(segment: Element, kind: str) -> Element:
    match = optional_annotation(segment, kind)
    if match is None:
        raise Fault(segment, f"{name_of(segment)} has no TextAnnotation of type {kind}")
    return match


def note(segment: Element, kind: str) -> Element:
    return child(annotation(segment, kind), "FreeTextAnnotation")


def label(segment: Element, kind: str) -> Element:
    return child(annotation(segment, kind), "StructuredAnnotation", "WhatObject")


def labels(segment: Element, kind: str) -> Iterator[tuple[Element, float]]:
    """Each term of this kind, with its confidence."""
    for each in children(segment, "TextAnnotation"):
        if each.get("type") == kind:
            yield child(each, "StructuredAnnotation", "WhatObject"), value_of(each, zero_to_one, "confidence")


def label_confidence(segment: Element, kind: str) -> float:
    return value_of(annotation(segment, kind), zero_to_one, "confidence")


def add_relation(segment: Element, kind: str, target_id: str) -> None:
    relation = add(segment, "Relation", type=own_term("Relation", kind).href, target=f"#{target_id}")
    _move_before(relation, segment, _AFTER_ANNOTATIONS[1:])


def read_relations(segment: Element, kind: str, targets: Mapping[str, Value]) -> tuple[Value, ...]:
    href = own_term("Relation", kind).href
    relations = (each for each in children(segment, "Relation") if each.get("type") == href)
    return tuple(value_of(relation, follow(kind, targets), "target") for relation in relations)


def follow(kind: str, targets: Mapping[str, Value]) -> Callable[[str], Value]:
    """Reads a reference such as `#keyframe-3`. `targets` holds, by id, all that it may name."""

    def target_of(reference: str) -> Value:
        if not reference.startswith("#") or reference[1:] not in targets:
            raise ValueError(f"no {kind} has that id")
        return targets[reference[1:]]

    return target_of


def add_keywords(segment: Element, keywords: Sequence[str]) -> None:
    if keywords:
        holder = add(_add_annotation(segment, "keywords"), "KeywordAnnotation")
        for keyword in keywords:
            add(holder, "Keyword", keyword)


def read_keywords(segment: Element) -> tuple[str, ...]:
    added = optional_annotation(segment, "keywords")
    return () if added is None else tuple(map(text_of, children(child(added, "KeywordAnnotation"), "Keyword")))


def _move_before(element: Element, segment: Element, tags: tuple[str, ...]) -> None:
    """The standard fixes the order of a segment's parts, but a later analysis may add to an earlier one's segment."""
    if (first := next(segment.iterchildren(tags), None)) is not None:
        first.addprevious(element)


def add_time(segment: Element, span: Span, tick: Fraction) -> None:
    """Both ends are rounded, not the duration, so that neighbours still meet."""
    start, end = to_ticks(span.start, tick), to_ticks(span.end, tick)
    time = add(segment, "MediaTime")
    add(time, "MediaRelIncrTimePoint", start)
    add(time, "MediaIncrDuration", end - start)


def read_ticks(segment: Element) -> tuple[int, int]:
    """The first tick, and the one after the last."""
    time = child(segment, "MediaTime")
    start = value_of(child(time, "MediaRelIncrTimePoint"), whole_number)
    return start, start + value_of(child(time, "MediaIncrDuration"), _one_or_more)


def _one_or_more(text: str) -> int:
    if not (number := whole_number(text)):
        raise ValueError("a segment lasts at least one tick")
    return number


def read_span(segment: Element, tick: Fraction) -> Span:
    start, end = read_ticks(segment)
    return Span(start * tick, end * tick)


def is_a(segment: Element, unit: Term) -> bool:
    return href_of(child(segment, "StructuralUnit")) == unit.href


def require_unit(segment: Element, unit: Term) -> None:
    if not is_a(segment, unit):
        raise Fault(segment, f"the StructuralUnit here must be {unit.href}")


def decompositions(parent: Element, tag: str, criteria: str) -> Iterator[Element]:
    return (each for each in children(parent, tag) if each.get("criteria", "").strip() == criteria)


def segments_of(decomposition: Element) -> Iterator[Element]:
    return decomposition.iterchildren(SEGMENT_TAGS)
