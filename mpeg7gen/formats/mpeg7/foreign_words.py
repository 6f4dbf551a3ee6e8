"""The transcript, annotations and genres in another system's MPEG-7."""

import re
from collections.abc import Collection, Iterable, Iterator

from mpeg7gen.formats.mpeg7.elements import XML_LANGUAGE, Element, M, children, name_of
from mpeg7gen.model.annotations import Annotation
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.languages import language_tag
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.time import Span

# Types of TextAnnotation that hold technical facts or are read as something else, and say nothing of a moment.
_NO_ANNOTATIONS = frozenset({"frameRate", "genre", "pixelAspect", "rotation", "startTimecode", "transition"})
_NO_SUBJECTS = frozenset({"shotCategory"})


def words_in(
    contents: Iterable[Element], spans: dict[Element, Span], whole: Span, *, already_read: Collection[Element]
) -> tuple[list[Utterance], list[Annotation]]:
    speech, annotations = [], []
    for content in contents:
        for element in content.iter(M + "TextAnnotation", M + "Text", M + "Creation"):
            if element in already_read or element.get("type") in _NO_ANNOTATIONS:
                continue
            segment = next((each for each in element.iterancestors() if each in spans), content)
            span = whole if segment is content else spans[segment]
            text, keywords = _said(element, is_programme=segment is content)
            confidence = confidence_in(element.get("confidence"))
            is_speech = name_of(segment) == "AudioSegment" and element.get("type", "transcript") == "transcript"
            if text and span.duration and is_speech:
                language = language_tag(element.get(XML_LANGUAGE))
                speech.append(Utterance(span, text, language, TranscriptSource.SIDECAR, confidence))
            elif text or keywords:
                annotations.append(Annotation(span, text, keywords, confidence))
    return speech, annotations


def genres_of(content: Element) -> tuple[Genre, ...]:
    notes = content.iterfind(f"{M}TextAnnotation[@type='genre']")
    confidences = {text_in(note): confidence_in(note.get("confidence")) for note in notes}
    genres = content.iterfind(f"{M}CreationInformation/{M}Classification/{M}Genre")
    names = texts_in(genre.find(M + "Name") for genre in genres)
    return tuple(Genre(name, confidences.get(name, 1.0)) for name in dict.fromkeys(names))


def _said(element: Element, *, is_programme: bool) -> tuple[str, tuple[str, ...]]:
    if name_of(element) == "Text" or element.get("type") in _NO_SUBJECTS:
        return text_in(element), ()
    titles = () if is_programme else children(element, "Title")
    terms = element.iterfind(f".//{M}StructuredAnnotation//{M}Name")
    sentences = texts_in((*titles, *element.iter(M + "FreeTextAnnotation")))
    return " ".join(sentences), tuple(dict.fromkeys(texts_in((*element.iter(M + "Keyword"), *terms))))


def texts_in(elements: Iterable[Element | None]) -> Iterator[str]:
    return filter(None, map(text_in, elements))


def text_in(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def confidence_in(text: str | None) -> float:
    """Where none is given, the other system had no doubt to report."""
    return round(float(text), 2) if text and re.fullmatch(r"\s*(0?\.[0-9]+|0)\s*", text) else 1.0
