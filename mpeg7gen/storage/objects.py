"""The few things that we ask of a bucket."""

import io
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mpeg7gen.model.assets import BLOCK_BYTES
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.aws import asking_about, s3
from mpeg7gen.storage.faults import Missing, Superseded, Unreachable

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
    from botocore.response import StreamingBody

_BUFFER_BYTES = 1 << 16
_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Stored:
    key: str
    size: int
    etag: str  # without its quotation marks; no checksum, only a sign of change
    modified: int  # seconds since 1970


def list_objects(start: Address, delimiter: str = "") -> Iterator[Stored | str]:
    """The objects whose keys begin so, and as text the prefixes that the delimiter rolls up."""
    request: dict[str, Any] = {"Delimiter": delimiter} if delimiter else {}
    with asking_about(start):
        for page in s3().get_paginator("list_objects_v2").paginate(Bucket=start.bucket, Prefix=start.key, **request):
            if page.get("IsTruncated") and not page.get("NextContinuationToken"):
                raise Unreachable(str(start), "the server broke off the listing")
            yield from (rolled_up["Prefix"] for rolled_up in page.get("CommonPrefixes", ()))
            for item in page.get("Contents", ()):
                if not item["Key"].endswith("/"):  # a folder's marker
                    yield _stored(item["Key"], item["Size"], item)


def first_object(start: Address) -> list[Stored]:
    """At most one. Unlike `head`, it needs no permission to read the object."""
    with asking_about(start):
        page = s3().list_objects_v2(Bucket=start.bucket, Prefix=start.key, MaxKeys=1)
    return [_stored(item["Key"], item["Size"], item) for item in page.get("Contents", ())]


def head(address: Address) -> Stored | None:
    try:
        with asking_about(address):
            answer = s3().head_object(Bucket=address.bucket, Key=address.key)
    except Missing:
        return None
    return _stored(address.key, answer["ContentLength"], answer)


def _stored(key: str, size: int, facts: Any) -> Stored:
    etag, modified = facts.get("ETag", "").strip('"'), facts["LastModified"].timestamp()
    return Stored(key, size, etag, int(modified))  # HEAD has whole seconds


def open_object(address: Address, stored: Stored | None = None) -> io.BufferedReader:
    """Reads one state of the object, `stored` or else today's. Once that is replaced, reading raises `Superseded`."""
    if (stored := stored or head(address)) is None:
        raise Missing(str(address), "there is no such object")
    return io.BufferedReader(_Download(address, stored), _BUFFER_BYTES)


def object_blocks(address: Address) -> Iterator[bytes]:
    with asking_about(address), closing(s3().get_object(Bucket=address.bucket, Key=address.key)["Body"]) as body:
        yield from body.iter_chunks(BLOCK_BYTES)


class _Download(io.RawIOBase):
    """One request serves all reads until the next seek. A broken connection is taken up where it broke."""

    def __init__(self, address: Address, stored: Stored) -> None:
        self._address = address
        self._stored = stored
        self._position = 0
        self._body: StreamingBody | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._stored.size)[whence]
        if position < 0:
            raise ValueError(f"negative position {position}")
        if position != self._position:
            self._hang_up()
            self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        if self._position >= self._stored.size or not view:
            return 0
        block = self._read(len(view), _ATTEMPTS)
        view[: len(block)] = block
        self._position += len(block)
        return len(block)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _read(self, count: int, attempts: int) -> bytes:
        self._body = self._body or self._request()
        try:
            with asking_about(self._address):
                if block := self._body.read(count):
                    return block
            raise Unreachable(str(self._address), "the server sent less than the whole object")
        except Unreachable:
            self._hang_up()
            if attempts == 1:
                raise
            return self._read(count, attempts - 1)

    def _request(self) -> "StreamingBody":
        address, etag = self._address, self._stored.etag
        rest: dict[str, Any] = {"Range": f"bytes={self._position}-"} if self._position else {}
        with asking_about(address):
            answer = s3().get_object(Bucket=address.bucket, Key=address.key, IfMatch=f'"{etag}"', **rest)
        if answer["ETag"].strip('"') != etag:  # not every store heeds the condition
            answer["Body"].close()
            raise Superseded(str(address), "has just been changed by someone else")
        return answer["Body"]

    def _hang_up(self) -> None:
        if self._body:
            self._body.close()
        self._body = None
