"""The shots, transcript and annotations in MPEG-7 that another system wrote, whether or not it is valid."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote, unquote

from mpeg7gen.formats.mpeg7.elements import XML_LANGUAGE, Element, Fault, M, children, name_of, optional
from mpeg7gen.formats.mpeg7.foreign_time import ASSUMED_RATE, Timing
from mpeg7gen.formats.mpeg7.parsing import parse, read_document
from mpeg7gen.formats.mpeg7.reader import naming_the_file, read_root
from mpeg7gen.formats.mpeg7.segments import SEGMENT_TAGS, read_title
from mpeg7gen.formats.mpeg7.terms import own_term
from mpeg7gen.model.annotations import Annotation
from mpeg7gen.model.description import ANALYSIS_NAMES, Description, NotAnalysed, Provenance
from mpeg7gen.model.media import Master, Media, MediaWarning, WarningKind
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.model.version import FOREIGN_FORMAT

_CONTENT_TAGS = (M + "AudioVisual", M + "Video", M + "Audio")
_ABSENT = NotAnalysed("not in the other system's description")
_OUR_MARK = f"{M}DescriptionMetadata/{M}Instrument/{M}Tool[@href='{own_term('Tool', 'mpeg7gen').href}']/../{M}Setting"
_SHOT_UNIT = re.compile(r"StructuralUnitCS#10$|\bshot$", re.IGNORECASE)


def read_any(xml: Path, content: bytes | None = None) -> Description:
    """One of ours is read strictly and whole, and any other for what it has in common with ours."""
    with naming_the_file(xml):
        root = parse(read_document(xml) if content is None else content, any_edition=True)
        if any(setting.get("name") == "formatVersion" for setting in root.iterfind(_OUR_MARK)):
            return read_root(root, xml)
        return _read_foreign(root, clean_text(xml.name))


def _read_foreign(root: Element, xml_name: str) -> Description:
    # Each is a track of one recording. The one that is divided most finely, pictures first, speaks for the programme.
    contents = sorted(
        (each for each in root.iterfind(f".//{M}MultimediaContent/*") if each.tag in _CONTENT_TAGS),
        key=lambda each: (each.tag == M + "Audio", -len(list(each.iter(SEGMENT_TAGS)))),
    )
    if not contents:
        raise Fault(root, "it describes no video or sound")
    timing = Timing()
    spans = {
        each: span for part in contents for each in (part, *part.iter(SEGMENT_TAGS)) if (span := timing.span(each))
    }
    whole = Span(Fraction(0), max((span.end for span in spans.values()), default=Fraction(0)))
    speech, annotations = _words(contents, spans, whole)
    assumed = f"the description does not give its frame rate, so its times assume {ASSUMED_RATE} frames a second"
    warnings = (MediaWarning(WarningKind.DAMAGE, assumed),) if timing.assumed_rate else ()
    description = Description(
        master=_master(contents[0], xml_name),
        media=Media("", whole.end, None, warnings=warnings),
        provenance=Provenance(datetime.fromtimestamp(0, UTC), "", tool_version="", format_version=FOREIGN_FORMAT),
        identifier=_text(root.find(f"{M}DescriptionMetadata/{M}PrivateIdentifier")) or None,
        title=_tidy(read_title(contents[0]) or "") or None,
        annotations=tuple(sorted(annotations, key=lambda each: each.span)),
    )
    return replace(
        replace(description, **dict.fromkeys(ANALYSIS_NAMES, _ABSENT)),  # type: ignore[arg-type]
        shots=_shots(contents[0], spans) or _ABSENT,
        speech=tuple(sorted(speech, key=lambda each: each.span)) or _ABSENT,
    )


def _master(content: Element, xml_name: str) -> Master:
    paths = (f"{M}MediaInformation//{M}MediaUri", f"{M}MediaLocator/{M}MediaUri")
    locator = next(filter(None, (_text(content.find(path)) for path in paths)), "")
    name = clean_text(unquote(re.split(r"[/\\:]", locator)[-1])) or Path(xml_name).stem
    size = _text(content.find(f"{M}MediaInformation//{M}FileSize"))
    uri = quote(unquote(locator.replace("\\", "/")), safe="/:")
    return Master(uri, name, int(size) if re.fullmatch("[0-9]{1,18}", size) else 0, sha256="", change_marker="")


def _shots(content: Element, spans: dict[Element, Span]) -> tuple[Shot, ...]:
    """From the first decomposition that says it holds shots, or else the first that does not say what it holds."""
    if content.tag == M + "Audio":
        return ()
    lists = [(each, list(each.iterchildren(SEGMENT_TAGS))) for each in content.iter(M + "TemporalDecomposition")]
    candidates = (
        *([segment for segment in segments if _is_shot(segment)] for _, segments in lists),
        *(segments for each, segments in lists if "shot" in each.get("criteria", "").lower()),
        *(segments for each, segments in lists if each.get("criteria", "temporal") == "temporal"),
    )
    timed = ([each for each in segments if each in spans and each.tag != M + "AudioSegment"] for segments in candidates)
    shots = (
        Shot(spans[each], _confidence(each.findtext(f"{M}Header/{M}Confidence")))
        for each in next(filter(None, timed), [])
    )
    return tuple(sorted((shot for shot in shots if shot.span.duration), key=lambda shot: shot.span))


def _is_shot(segment: Element) -> bool:
    unit = optional(segment, "StructuralUnit")
    return unit is not None and any(map(_SHOT_UNIT.search, (unit.get("href", ""), _text(unit))))


def _words(
    contents: Iterable[Element], spans: dict[Element, Span], whole: Span
) -> tuple[list[Utterance], list[Annotation]]:
    speech, annotations = [], []
    for content in contents:
        for element in content.iter(M + "TextAnnotation", M + "Text", M + "Creation"):
            segment = next((each for each in element.iterancestors() if each in spans), content)
            span = whole if segment is content else spans[segment]
            text, keywords = _said(element, is_programme=segment is content)
            confidence = _confidence(element.get("confidence"))
            if (
                text
                and span.duration
                and name_of(segment) == "AudioSegment"
                and element.get("type", "transcript") == "transcript"
            ):
                speech.append(Utterance(span, text, element.get(XML_LANGUAGE), TranscriptSource.SIDECAR, confidence))
            elif text or keywords:
                annotations.append(Annotation(span, text, keywords, confidence))
    return speech, annotations


def _said(element: Element, *, is_programme: bool) -> tuple[str, tuple[str, ...]]:
    if name_of(element) == "Text":
        return _text(element), ()
    titles = () if is_programme else children(element, "Title")
    terms = element.iterfind(f".//{M}StructuredAnnotation//{M}Name")
    sentences = _texts((*titles, *element.iter(M + "FreeTextAnnotation")))
    return " ".join(sentences), tuple(dict.fromkeys(_texts((*element.iter(M + "Keyword"), *terms))))


def _texts(elements: Iterable[Element]) -> Iterator[str]:
    return filter(None, map(_text, elements))


def _text(element: Element | None) -> str:
    return "" if element is None else _tidy("".join(element.itertext()))


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _confidence(text: str | None) -> float:
    """Where none is given, the other system had no doubt to report."""
    return round(float(text), 2) if text and re.fullmatch(r"\s*(0?\.[0-9]+|0)\s*", text) else 1.0
