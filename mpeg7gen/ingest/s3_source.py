"""Masters in a bucket."""

import errno
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.faults import Unreachable
from mpeg7gen.ingest.file_kinds import is_hidden_or_temporary
from mpeg7gen.ingest.file_names import fitted_name
from mpeg7gen.ingest.result import Progress
from mpeg7gen.ingest.s3_listing import listing_of, neighbours, sidecar_names, split_key
from mpeg7gen.ingest.s3_names import key_of_name
from mpeg7gen.ingest.source import Arrival, ChecksumFile, Kinship, Listing
from mpeg7gen.media.captions.sidecars import MAX_BYTES, Sidecar, sha256_of
from mpeg7gen.model.assets import ASSETS_SUFFIX, BLOCK_BYTES
from mpeg7gen.model.errors import ChangedMedia, FileError
from mpeg7gen.storage import faults
from mpeg7gen.storage.addresses import Address, is_bucket
from mpeg7gen.storage.bucket_walk import walk
from mpeg7gen.storage.names import owner_of
from mpeg7gen.storage.objects import Stored, head, list_objects, object_blocks, open_object

_LONGEST_ENDING = 100  # bytes after a master's stem, in its name or a caption file's


@dataclass(frozen=True, slots=True)
class S3Source:
    url: str
    output: str | None = None  # the destination's location; what we write there is never a master

    def __post_init__(self) -> None:
        Address.of_folder(self.url)

    @property
    def root(self) -> Address:
        return Address.of_folder(self.url)

    @property
    def location(self) -> str:
        return str(self.root).removesuffix("/")

    def scan(self) -> Listing:
        root, output = self.root, self._output
        with _asking(self.location):
            if output and root.name_of(output):
                found = list(walk(root, XML_SUFFIX, without=output))
            elif output and output.name_of(root) is not None:
                found = list(walk(root, XML_SUFFIX))
            else:  # with no keyframes to step round, a plain listing takes the fewest requests
                found = [item for item in list_objects(root) if isinstance(item, Stored)]
        keys = {stored.key for stored in found}
        return self._listing(stored for stored in found if keys.isdisjoint(_owners(root, stored.key)))

    def look_up(self, names: Collection[PurePosixPath]) -> Listing:
        root = self.root
        wanted = defaultdict(set)
        for key in filter(self.admits, (root.key + key_of_name(name) for name in names)):
            folder, name = split_key(key)
            wanted[folder].add(name)
        arrivals = []
        for folder, files in wanted.items():
            with _asking(self.location):
                if any(head(Address(root.bucket, owner)) for owner in _owners(root, folder)):
                    continue
                found = self._listing(neighbours(Address(root.bucket, folder), files)).arrivals
            arrivals += [each for each in found if files & {split_key(each.location)[1], *sidecar_names(each)}]
        return Listing(arrivals)

    def admits(self, key: str) -> bool:
        """False for what is hidden, unfinished, outside the source or our own."""
        return self._admits(self.root, self._output, key)

    def is_unchanged(self, arrival: Arrival) -> bool:
        """New captions count, as their event may have started a better job on another machine."""
        address = Address.of(arrival.location)
        folder, name = split_key(address.key)
        with _asking(arrival.location):
            found = neighbours(Address(address.bucket, folder), [name, *sidecar_names(arrival)])
        return any(
            replace(now, checksums=arrival.checksums) == arrival and set(arrival.checksums) <= set(now.checksums)
            for now in self._listing(found).arrivals
        )

    @contextmanager
    def fetch(self, arrival: Arrival, progress: Progress) -> Iterator[Path]:
        address = Address.of(arrival.location)
        listed = Stored(address.key, arrival.size, arrival.change_marker.partition(":")[2], 0)
        with _scratch(arrival) as folder:
            path = folder / _local_name(arrival, split_key(address.key)[1])
            with _copying(arrival), open_object(address, listed) as remote, path.open("xb") as local:
                remote.peek(1)  # an archived object says so, however little room there is
                if (free := shutil.disk_usage(folder).free) < arrival.size:
                    raise OSError(errno.ENOSPC, f"it has {arrival.size:,} bytes, and {free:,} are free")
                while block := remote.read(BLOCK_BYTES):
                    local.write(block)
                    progress("downloading", local.tell() / arrival.size)
            _copy_captions(arrival, folder)
            yield path

    def captions_sha256(self, arrival: Arrival) -> str | None:
        if not arrival.captions:
            return None
        with _scratch(arrival) as folder:
            return sha256_of(_copy_captions(arrival, folder))

    def read_checksums(self, arrival: Arrival, file: ChecksumFile) -> bytes:
        with _copying(arrival):
            return b"".join(object_blocks(_beside(arrival, file.name)))

    def uri(self, arrival: Arrival) -> str:
        return Address.of(arrival.location).uri

    def kinship(self, arrival: Arrival, uri: str) -> Kinship:
        other = Address.of_uri(uri)
        if other == Address.of(arrival.location):
            return Kinship.SAME
        with _asking(arrival.location):
            try:
                return Kinship.OTHER if other and other.key and head(other) else Kinship.GONE
            except faults.Denied:  # as in a bucket that the archive has left
                return Kinship.GONE

    @property
    def _output(self) -> Address | None:
        return Address.of_folder(self.output) if self.output and is_bucket(self.output) else None

    def _listing(self, objects: Iterable[Stored]) -> Listing:
        root, output = self.root, self._output
        return listing_of(root, (stored for stored in objects if self._admits(root, output, stored.key)))

    @staticmethod
    def _admits(root: Address, output: Address | None, key: str) -> bool:
        address = Address(root.bucket, key)
        if not (name := root.name_of(address)) or name.endswith("/"):
            return False
        # Any assets folder counts, as a summary video is there before the XML that shows whose it is.
        if output and output.name_of(address) and (root.name_of(output) or f"{ASSETS_SUFFIX}/" in name):
            return False
        return not any(is_hidden_or_temporary(step) for step in name.split("/") if step not in (".", ".."))


def _owners(root: Address, key: str) -> list[str]:
    """The descriptions among whose assets the key would lie."""
    if ASSETS_SUFFIX not in key:
        return []
    folders = (key[:end] for end in range(len(root.key), len(key)) if key[end] == "/")
    return [owner for folder in folders if (owner := owner_of(folder, XML_SUFFIX))]


def _beside(arrival: Arrival, name: str) -> Address:
    return Address.of(split_key(arrival.location)[0] + name)


def _local_name(arrival: Arrival, name: str) -> str:
    """The same name if a file can have it. Otherwise master and captions lose the same letters, and still match."""
    names = [split_key(arrival.location)[1], *(file.sidecar.path.name for file in arrival.captions)]
    if any(fitted_name(each, "") != each for each in names):
        stem = PurePosixPath(names[0]).stem
        name = fitted_name(stem, "x" * _LONGEST_ENDING)[:-_LONGEST_ENDING] + name[len(stem) :]
    return {".": "_", "..": "__"}.get(name, fitted_name(name.replace("\0", "_"), ""))


def _copy_captions(arrival: Arrival, folder: Path) -> list[Sidecar]:
    copies = []
    for file in arrival.captions:
        path = folder / _local_name(arrival, file.sidecar.path.name)
        with _copying(arrival), open_object(_beside(arrival, file.sidecar.path.name)) as remote:
            path.write_bytes(remote.read(min(file.size, MAX_BYTES) + 1))  # enough to be refused as too large
        copies.append(replace(file.sidecar, path=path))
    return copies


@contextmanager
def _scratch(arrival: Arrival) -> Iterator[Path]:
    with _copying(arrival):
        scratch = tempfile.TemporaryDirectory(prefix="mpeg7gen-", ignore_cleanup_errors=True)
    with scratch as folder:
        yield Path(os.path.realpath(folder))


@contextmanager
def _asking(about: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise Unreachable(about, error.reason) from error


@contextmanager
def _copying(arrival: Arrival) -> Iterator[None]:
    try:
        yield
    except (faults.Missing, faults.Superseded) as error:
        raise ChangedMedia(error.path, "has been replaced or deleted since it was listed") from error
    except faults.Unreachable as error:
        raise Unreachable(error.path, error.reason) from error
    except OSError as error:
        reason = f"cannot be copied to {tempfile.gettempdir()}: {error.strerror or error}"
        raise Unreachable(arrival.location, reason) from error
