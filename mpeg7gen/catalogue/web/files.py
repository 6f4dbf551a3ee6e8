"""A programme's keyframes, summary and downloads."""

import os
from io import BytesIO
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, send_file

from mpeg7gen.catalogue.cards import Json, file_name_of
from mpeg7gen.catalogue.privacy import for_download, xml_for_download
from mpeg7gen.catalogue.records import read_description
from mpeg7gen.catalogue.web.sending import send_entry
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.layout import XML_SUFFIX

# Nothing that a browser would run, and no export: those that lie beside the keyframes name the master's path.
_ASSET_TYPES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".mp4": "video/mp4"}
_ASSET_SECONDS = 7 * 86400  # an asset's name holds a hash of its content
_ORIGINAL = "mpeg7"


def files(site: Site) -> Blueprint:
    routes = Blueprint("files", __name__)

    @routes.get("/programmes/<key>/assets/<path:name>")
    def asset(key: str, name: str) -> Response:
        folder = os.fsdecode(site.page(key, "assets")[0])
        media_type = _ASSET_TYPES.get(PurePosixPath(name).suffix.lower())
        if not (folder and media_type and (entry := site.store.entry(f"{folder}/{name}"))):
            abort(404, "This programme has no such picture or video.")
        return send_entry(site.store, entry, media_type, keep_seconds=_ASSET_SECONDS)

    @routes.get("/api/downloads")
    def downloads() -> Json:
        suffixes = {_ORIGINAL: XML_SUFFIX} | {name: export.suffix for name, export in EXPORTS.items()}
        return {"formats": [{"name": name, "suffix": suffix} for name, suffix in suffixes.items()]}

    @routes.get("/programmes/<key>/downloads/<form>")
    def download(key: str, form: str) -> Response:
        if form != _ORIGINAL and form not in EXPORTS:
            abort(404, "There is no such format.")
        name = os.fsdecode(site.page(key, "name")[0])
        content = site.store.read(name)
        description = read_description(name, content)
        if export := EXPORTS.get(form):
            content, suffix, media_type = export.render(for_download(description)), export.suffix, export.media_type
        else:
            content, suffix, media_type = xml_for_download(content, description), XML_SUFFIX, "application/xml"
        file_name = " ".join(file_name_of(name).split()) + suffix
        return send_file(BytesIO(content), media_type, as_attachment=True, download_name=file_name)

    return routes
