"""A programme's master: as it is where a browser can play that, and else converted piece by piece."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.playback import Playback
from mpeg7gen.catalogue.web.sending import send_entry
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.media.cores import usable_cores
from mpeg7gen.storage import Entry, Store

if TYPE_CHECKING:
    from mpeg7gen.media.preview import Preview

MOST_WAITING = 8  # requests for pieces; the server has more threads than this, so pages never wait for one
_KEPT_PIECES, _KEPT_MASTERS = 96, 32


class _Converter:
    def __init__(self, media: Store) -> None:
        self._media = media
        self._waiting = threading.Semaphore(MOST_WAITING)
        self._working = threading.Semaphore(max(1, usable_cores() // 2))
        self._preview = lru_cache(_KEPT_MASTERS)(self._open)
        self._piece = lru_cache(_KEPT_PIECES)(lambda preview, number, duration: preview.piece(number, duration))

    def preview(self, master: Entry, playback: Playback) -> "Preview":
        with self._turn():
            return self._preview(master, tuple(playback.sound_tracks), playback.clock_jumps)

    def piece(self, preview: "Preview", number: int, duration: float) -> bytes:
        with self._turn():
            return bytes(self._piece(preview, number, duration))

    def _open(self, master: Entry, sound_tracks: tuple[int, ...], clock_jumps: bool) -> "Preview":
        from mpeg7gen.media.preview import Preview  # loads PyAV and OpenCV

        path, open_file = Path(self._media.location, master.name), partial(self._media.open, master.name)
        return Preview(path, open_file, sound_tracks=sound_tracks, clock_jumps=clock_jumps)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._waiting.acquire(blocking=False):
            abort(503, "Too many people are watching converted masters just now.", retry_after=1)
        try:
            with self._working:
                yield
        finally:
            self._waiting.release()


def _count(playback: Playback, preview: "Preview") -> int:
    """A last piece too short for a frame of sound is left out."""
    return max(1, math.ceil((playback.duration - 0.03) / preview.piece_seconds))


def player(site: Site) -> Blueprint:
    routes = Blueprint("player", __name__)
    converter = _Converter(site.media) if site.media else None

    def playback_of(key: str) -> Playback:
        return Playback.from_json(site.page(key, "playback")[0])

    def master_of(playback: Playback) -> Entry:
        if not (site.media and (master := playback.master_in(site.media))):
            abort(404, "The master is not in the media source, or has changed since it was described.")
        return master

    def preview_of(playback: Playback) -> "tuple[_Converter, Preview]":
        master = master_of(playback)
        assert converter
        return converter, converter.preview(master, playback)

    @routes.get("/api/programmes/<key>/playback")
    def ways_to_play(key: str) -> Json:
        playback = playback_of(key)
        if not site.media:
            return {"way": "keyframes"}
        master_of(playback)
        return {"way": "as it is" if playback.browser_type else "converted"}

    @routes.get("/programmes/<key>/master")
    def master(key: str) -> Response:
        playback = playback_of(key)
        entry = master_of(playback)
        if not (site.media and playback.browser_type):
            abort(404, "Browsers cannot play this master as it is.")
        return send_entry(site.media, entry, playback.browser_type)

    @routes.get("/api/programmes/<key>/pieces")
    def pieces(key: str) -> Json:
        _, preview = preview_of(playback := playback_of(key))
        return {"type": preview.media_type, "seconds": preview.piece_seconds, "count": _count(playback, preview)}

    @routes.get("/programmes/<key>/pieces/<int:number>")
    def piece(key: str, number: int) -> Response:
        playback = playback_of(key)
        converter, preview = preview_of(playback)
        if number >= _count(playback, preview):
            abort(404, "The programme ends before that.")
        return Response(converter.piece(preview, number, playback.duration), mimetype="video/mp4")

    return routes
