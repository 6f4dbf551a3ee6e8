"""Descriptions in a bucket."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.destination import Destination, folder_names, xml_names
from mpeg7gen.ingest.file_names import fitted_name
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.bucket_shelf import BucketShelf
from mpeg7gen.storage.bucket_store import LONGEST_KEY
from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.objects import Stored, head, list_objects

_UNFIT = re.compile("[\x00-\x1f\x7f\udc80-\udcff]")  # control characters, and a file name's bytes that are not UTF-8
_ROOM_FOR_NAMES = 2 * 256  # for the assets folder and a file in it
_TRIAL = ".mpeg7gen-trial"


@dataclass(frozen=True)
class S3Destination(Destination):
    url: str

    def __post_init__(self) -> None:
        Address.of_folder(self.url)

    @property
    def location(self) -> str:
        return str(self._root).removesuffix("/")

    def prepare(self) -> None:
        with self._at(trial := str(self._root.child(_TRIAL))):
            self._shelf(trial).try_writing(_TRIAL)

    def survey(self, name: PurePosixPath) -> Iterator[tuple[str, bool]]:
        fit = _UNFIT.sub(lambda unfit: quote(os.fsencode(unfit[0])), str(name))
        path, master_name = "/".join(folder_names(PurePosixPath(fit))), PurePosixPath(fit).name
        room = max(0, LONGEST_KEY - _ROOM_FOR_NAMES - len(self._root.key.encode()) - 1)
        if len(path.encode()) > room:
            path = path.encode()[:room].decode(errors="ignore").rstrip("./")
        folder = self._root.child(f"{path}/" if path else "")
        longest_ending = f"~{10**9}{XML_SUFFIX}"
        start = folder.child(fitted_name(master_name, longest_ending).removesuffix(longest_ending))
        with self._at(str(start)):
            taken = {item.key for item in list_objects(start, "/") if isinstance(item, Stored)}
        for xml in map(folder.child, xml_names(master_name)):
            yield str(xml), xml.key in taken

    def confirmed_ns(self, place: str) -> int:
        with self._at(place):
            if stored := head(Address.of(place)):
                return stored.modified * 10**9
            raise Missing(place, "has just been deleted")

    def confirm(self, place: str) -> None:
        """An object cannot be touched without importers taking it for news. The ledger remembers instead."""

    def exclusive(self) -> AbstractContextManager[None]:
        return nullcontext()  # the XML is written on condition instead

    @property
    def _root(self) -> Address:
        return Address.of_folder(self.url)

    def _shelf(self, place: str) -> BucketShelf:
        return BucketShelf(Address.of(place))
