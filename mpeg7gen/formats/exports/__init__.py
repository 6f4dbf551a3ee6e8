"""The table of formats that a description can be exported to."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from mpeg7gen.model.description import Description


@dataclass(frozen=True, slots=True)
class Export:
    suffix: str
    media_type: str
    renderer: str  # "module:function" in `formats`; loaded on first use, as most commands export nothing

    def render(self, description: Description) -> bytes:
        """Always the same for one description, so that an edit shows."""
        render: Callable[[Description], bytes] = pkgutil.resolve_name(f"mpeg7gen.formats.{self.renderer}")
        return render(description)


EXPORTS: dict[str, Export] = {
    "pbcore": Export(".pbcore.xml", "application/xml", "exports.pbcore:render_pbcore"),
    "ebucore": Export(".ebucore.xml", "application/xml", "exports.ebucore:render_ebucore"),
    "dc": Export(".dc.xml", "application/xml", "exports.dublin_core:render_dublin_core"),
    "opencast": Export(".opencast.xml", "application/xml", "exports.opencast:render_opencast"),
    "avalon": Export(".structure.xml", "application/xml", "exports.avalon:render_avalon"),
    "vtt": Export(".vtt", "text/vtt", "exports.webvtt:render_transcript"),
    "chapters": Export(".chapters.vtt", "text/vtt", "exports.webvtt:render_chapters"),
    "iiif": Export(".iiif.json", "application/ld+json", "exports.iiif:render_iiif"),
    "otio": Export(".otio", "application/json", "exports.edit_lists:render_otio"),
    "edl": Export(".edl", "text/plain", "exports.edit_lists:render_edl"),
    "csv": Export(".labels.csv", "text/csv", "labels:render_labels"),
    "json": Export(".json", "application/json", "exports.plain_json:render_json"),
}
