"""A file of a store as a response, whole or in part."""

import hashlib
import os
from collections.abc import Iterator

from flask import Response, request
from werkzeug.exceptions import RequestedRangeNotSatisfiable

from mpeg7gen.storage import Entry, Store

# A player asks for all the rest of a file and then reads it at the pace of the film, which would hold a thread.
_LONGEST_PART = 8 << 20
_BLOCK = 1 << 18


def send_entry(store: Store, entry: Entry, media_type: str, *, keep_seconds: int = 0) -> Response:
    version = hashlib.sha256(os.fsencode(f"{entry.name} {entry.change_marker}")).hexdigest()[:24]
    response = Response(mimetype=media_type, headers={"Accept-Ranges": "bytes"})
    response.set_etag(version)
    response.cache_control.private, response.cache_control.max_age = True, keep_seconds
    if request.if_none_match.contains(version):
        response.status_code = 304
        return response
    start, stop, wanted = 0, entry.size, request.range
    if wanted and len(wanted.ranges) == 1 and ("If-Range" not in request.headers or request.if_range.etag == version):
        first, beyond = wanted.ranges[0]
        start = max(0, entry.size + first) if first < 0 else first
        stop = min(beyond or entry.size, entry.size, start + _LONGEST_PART)
        if start >= stop:
            raise RequestedRangeNotSatisfiable(entry.size)
        response.status_code = 206
        response.headers["Content-Range"] = f"bytes {start}-{stop - 1}/{entry.size}"
    file = store.open(entry.name)
    response.call_on_close(file.close)

    def blocks() -> Iterator[bytes]:
        file.seek(start)
        for position in range(start, stop, _BLOCK):
            yield file.read(min(_BLOCK, stop - position))

    response.response, response.content_length = blocks(), stop - start
    return response
