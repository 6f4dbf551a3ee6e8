"""A IIIF Presentation 3 manifest: one canvas, the parts as ranges, and the transcript as annotations."""

import json
from typing import Any
from urllib.parse import quote

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.facts import origin, seconds
from mpeg7gen.formats.exports.parts import Part, sections
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.time import Span

Json = dict[str, Any]

PLACEHOLDER = "https://media.example.org/"  # IIIF takes web addresses only, and a master seldom has one


def render_iiif(description: Description) -> bytes:
    master = description.master
    url = master.uri if master.uri.startswith(("http://", "https://")) else PLACEHOLDER + quote(master.name, safe="")
    base = url.partition("#")[0].partition("?")[0] + ".iiif"
    manifest: Json = {
        "@context": "http://iiif.io/api/presentation/3/context.json",
        "id": f"{base}.json",
        "type": "Manifest",
        "label": _text(facts.title_of(description)),
        "metadata": _metadata(description),
        "items": [_canvas(description, url, base)],
    }
    if abstract := facts.abstract_of(description):
        manifest["summary"] = _text(abstract)
    if structures := [_range(base, heading, parts) for heading, parts in sections(description).items()]:
        manifest["structures"] = structures
    return json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n"


def _metadata(description: Description) -> list[Json]:
    genres = found(description.genres)
    values = {
        "Identifier": [description.identifier] if description.identifier else [],
        "Genre": [f"{each.term} ({origin(description, 'genres', each.confidence)})" for each in genres],
        "Keywords": facts.keywords_of(description),
        "Origin": [facts.notice(description)],
    }
    return [_entry(label, *texts) for label, texts in values.items() if texts]


def _canvas(description: Description, url: str, base: str) -> Json:
    canvas, extent = f"{base}/canvas", _extent(description)
    body = {"id": url, "type": "Sound" if facts.is_sound_only(description) else "Video", **extent}
    if media_type := facts.media_type(description):
        body["format"] = media_type.lower()
    painting = {"id": f"{base}/media", "type": "Annotation", "motivation": "painting", "body": body, "target": canvas}
    result = {"id": canvas, "type": "Canvas", **extent, "items": [_page(f"{base}/page", [painting])]}
    spoken = [
        {
            "id": f"{base}/transcript/{number}",
            "type": "Annotation",
            "motivation": "supplementing",
            "body": {
                "type": "TextualBody",
                "format": "text/plain",
                "value": each.words,
                "language": each.language or "und",
            },
            "target": _moment(base, each.span),
        }
        for number, each in enumerate(found(description.speech), 1)
    ]
    if spoken:
        label = {"en": [f"Transcript ({origin(description, 'speech')})"]}
        result["annotations"] = [_page(f"{base}/transcript", spoken) | {"label": label}]
    return result


def _extent(description: Description) -> Json:
    extent: Json = {"duration": max(seconds(description.media.duration), 0.001)}  # IIIF has no empty canvas
    if video := description.media.video:
        sides = max(1, round(video.width * video.pixel_aspect)), video.height
        extent["width"], extent["height"] = sides[::-1] if video.rotation % 180 else sides
    return extent


def _range(base: str, heading: str, parts: list[Part]) -> Json:
    items = [
        {
            "id": f"{base}/range/{part.id}",
            "type": "Range",
            "label": _text(part.title),
            "metadata": [_entry("Origin", part.origin)],
            "items": [{"id": _moment(base, part.span), "type": "Canvas"}],
        }
        for part in parts
    ]
    return {"id": f"{base}/range/{quote(heading.lower())}", "type": "Range", "label": {"en": [heading]}, "items": items}


def _page(address: str, annotations: list[Json]) -> Json:
    return {"id": address, "type": "AnnotationPage", "items": annotations}


def _moment(base: str, span: Span) -> str:
    return f"{base}/canvas#t={seconds(span.start)},{seconds(span.end)}"


def _entry(label: str, *texts: str) -> Json:
    return {"label": {"en": [label]}, "value": _text(*texts)}


def _text(*texts: str) -> Json:
    """Viewers take a value that starts with `<` for HTML. An invisible first character prevents that."""
    return {"none": [f"\u2060{text}" if text.lstrip().startswith("<") else text for text in texts]}
