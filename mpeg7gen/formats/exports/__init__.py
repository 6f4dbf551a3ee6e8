"""The table of formats that a description can be exported to."""

from collections.abc import Callable
from dataclasses import dataclass

from mpeg7gen.formats.exports.avalon import render_avalon
from mpeg7gen.formats.exports.dublin_core import render_dublin_core
from mpeg7gen.formats.exports.ebucore import render_ebucore
from mpeg7gen.formats.exports.edit_lists import render_edl, render_otio
from mpeg7gen.formats.exports.iiif import render_iiif
from mpeg7gen.formats.exports.opencast import render_opencast
from mpeg7gen.formats.exports.pbcore import render_pbcore
from mpeg7gen.formats.exports.plain_json import render_json
from mpeg7gen.formats.exports.webvtt import render_chapters, render_transcript
from mpeg7gen.formats.labels import render_labels
from mpeg7gen.model.description import Description


@dataclass(frozen=True, slots=True)
class Export:
    suffix: str
    media_type: str
    render: Callable[[Description], bytes]  # always the same for one description, so that an edit shows


EXPORTS: dict[str, Export] = {
    "pbcore": Export(".pbcore.xml", "application/xml", render_pbcore),
    "ebucore": Export(".ebucore.xml", "application/xml", render_ebucore),
    "dc": Export(".dc.xml", "application/xml", render_dublin_core),
    "opencast": Export(".opencast.xml", "application/xml", render_opencast),
    "avalon": Export(".structure.xml", "application/xml", render_avalon),
    "vtt": Export(".vtt", "text/vtt", render_transcript),
    "chapters": Export(".chapters.vtt", "text/vtt", render_chapters),
    "iiif": Export(".iiif.json", "application/ld+json", render_iiif),
    "otio": Export(".otio", "application/json", render_otio),
    "edl": Export(".edl", "text/plain", render_edl),
    "csv": Export(".labels.csv", "text/csv", render_labels),
    "json": Export(".json", "application/json", render_json),
}
