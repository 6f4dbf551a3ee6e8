"""Writing one description's files into a bucket."""

import errno
import io
import mimetypes
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from mpeg7gen.model.assets import BLOCK_BYTES
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.aws import PARALLEL_REQUESTS, asking_about, code_of, s3
from mpeg7gen.storage.faults import Missing, Superseded, Unreachable
from mpeg7gen.storage.objects import Stored, head, list_objects, object_blocks


@dataclass(frozen=True, slots=True)
class _Remote:
    address: Address

    def blocks(self) -> Iterator[bytes]:
        try:
            yield from object_blocks(self.address)
        except Missing as error:  # as from any other content
            raise FileNotFoundError(errno.ENOENT, error.reason, error.path) from error

    def read_bytes(self) -> bytes:
        return b"".join(self.blocks())


class BucketShelf:
    def __init__(self, xml: Address) -> None:
        self.xml_name = xml.key.rpartition("/")[2]
        self._root = Address(xml.bucket, xml.key.removesuffix(self.xml_name))

    def location(self, name: str) -> str:
        return str(self._root.child(name))

    def marker(self, name: str) -> str | None:
        return stored.etag if (stored := head(self._root.child(name))) else None

    def present(self, folder: str, names: Collection[str]) -> set[str]:
        listed = list_objects(self._root.child(f"{folder}/")) if names else ()
        return {item.key[len(self._root.key) :] for item in listed if isinstance(item, Stored)}.intersection(names)

    def blocks(self, name: str) -> Iterator[bytes]:
        return object_blocks(self._root.child(name))

    def content(self, name: str) -> _Remote:
        return _Remote(self._root.child(name))

    def put(self, name: str, blocks: Iterable[bytes]) -> None:
        # One request, however large: a killed multipart upload would leave parts that are unseen and paid for.
        with tempfile.SpooledTemporaryFile(BLOCK_BYTES) as body:
            for block in blocks:
                body.write(block)
            body.seek(0)
            self._upload(name, body)

    def jot(self, name: str, content: bytes) -> None:
        self._upload(name, io.BytesIO(content))

    def swap(self, name: str, content: bytes, marker: str | None) -> None:
        condition = {"IfNoneMatch": "*"} if marker is None else {"IfMatch": f'"{marker}"'}
        superseded = Superseded(self.location(name), "has just been changed by someone else")
        if self.marker(name) != marker:  # all that we can do for a store that ignores or rejects conditions
            raise superseded
        try:
            self._upload_if(name, content, condition)
        except Missing as error:
            raise superseded from error

    def try_writing(self, name: str) -> None:
        """The condition cannot hold, so this tests our permission and yet makes no object, version or event."""
        with suppress(Missing, Superseded):
            self._upload_if(name, b"", {"IfMatch": f'"{"0" * 32}"'})
            self.remove(name)

    def remove(self, name: str) -> None:
        with asking_about(address := self._root.child(name)):
            s3().delete_object(Bucket=address.bucket, Key=address.key)

    def sweep(self, folder: str) -> None:
        """An upload that breaks off leaves nothing."""

    def each(self, action: Callable[[str], object], names: Iterable[str]) -> None:
        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            list(pool.map(action, names))

    def _upload_if(self, name: str, content: bytes, condition: dict[str, str]) -> None:
        try:
            self._upload(name, io.BytesIO(content), **condition)
        except Unreachable as error:
            if code_of(error.__cause__) != "NotImplemented":
                raise
            self.jot(name, content)

    def _upload(self, name: str, body: IO[bytes], **condition: Any) -> None:
        media_type = mimetypes.types_map.get(f".{name.rpartition('.')[2]}", "application/octet-stream")
        with asking_about(address := self._root.child(name)):
            s3().put_object(Bucket=address.bucket, Key=address.key, Body=body, ContentType=media_type, **condition)
