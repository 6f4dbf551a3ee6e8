"""Masters in a local or mounted folder."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote_to_bytes

from mpeg7gen.formats.layout import XML_SUFFIX, assets_folder_name
from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.ingest.file_kinds import is_hidden_or_temporary, is_plainly_not_media
from mpeg7gen.ingest.result import Progress
from mpeg7gen.ingest.source import Arrival, CaptionFile, Kinship, Listing
from mpeg7gen.media.captions.sidecars import Sidecar, assign_sidecars, sha256_of
from mpeg7gen.model.errors import FileError
from mpeg7gen.pipeline.master import change_marker

_FILE_SCHEME = "file://"


@dataclass(frozen=True, slots=True)
class FolderSource:
    root: Path  # absolute, with links resolved
    output: Path | None = None  # likewise; where it lies below the root, it is not searched

    def scan(self) -> Listing:
        listing = Listing()
        folders = self._list_folder(self.root, listing)
        while folders:
            try:
                folders += self._list_folder(folders.pop(), listing)
            except FileError as error:
                if not isinstance(error.__cause__, FileNotFoundError):
                    listing.problems.append(error)
        listing.arrivals.sort(key=lambda arrival: arrival.location)
        return listing

    def pick(self, name: str) -> Arrival:
        """The file of this name, whatever the name says about it."""
        path = self.root / name
        with naming_the_file(path):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "is not a regular file")
        return self._arrival(path, status)

    def is_unchanged(self, arrival: Arrival) -> bool:
        captions = tuple(_caption_files(file.sidecar for file in arrival.captions))
        try:
            return replace(self.pick(str(arrival.name)), captions=captions) == arrival
        except FileError:
            return False

    def fetch(self, arrival: Arrival, progress: Progress) -> AbstractContextManager[Path]:
        return nullcontext(Path(arrival.location))

    def captions_sha256(self, arrival: Arrival) -> str | None:
        return sha256_of([file.sidecar for file in arrival.captions])

    def uri(self, arrival: Arrival) -> str:
        return Path(arrival.location).as_uri()

    def kinship(self, arrival: Arrival, uri: str) -> Kinship:
        if uri == self.uri(arrival):
            return Kinship.SAME
        if not uri.startswith(_FILE_SCHEME):
            return Kinship.GONE  # a person has pointed the locator elsewhere
        try:
            same = _identity(_path_of(uri)) == _identity(Path(arrival.location))
        except (OSError, ValueError):
            return Kinship.GONE
        return Kinship.SAME if same else Kinship.OTHER

    def _arrival(self, path: Path, status: os.stat_result) -> Arrival:
        name = PurePosixPath(*path.parts[len(self.root.parts) :])
        return Arrival(name, str(path), status.st_size, change_marker(status), status.st_ctime_ns)

    def _list_folder(self, folder: Path, listing: Listing) -> list[Path]:
        """Add the folder's files to the listing, and return its subfolders."""
        with naming_the_file(folder), os.scandir(folder) as found:
            entries = [entry for entry in found if not is_hidden_or_temporary(entry.name)]
        assets_folders = {assets_folder_name(entry.name) for entry in entries if entry.name.endswith(XML_SUFFIX)}
        subfolders, masters = [], {}
        for entry in entries:
            path = folder / entry.name
            try:
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in assets_folders and path != self.output:
                        subfolders.append(path)
                elif is_plainly_not_media(entry.name):
                    continue
                elif entry.is_symlink() and not real_path(path).is_relative_to(self.root):
                    listing.notes.append(f"{path}: not followed, as the link leads outside {self.root}")
                elif entry.is_file():
                    masters[entry.name] = self._arrival(path, entry.stat())
            except FileNotFoundError:
                continue
            except OSError as error:
                listing.problems.append(FileError(path, error.strerror or str(error)))
        for name, sidecars in assign_sidecars(folder, [entry.name for entry in entries], masters).items():
            if name in masters:
                masters[name] = replace(masters[name], captions=tuple(_caption_files(sidecars)))
        listing.arrivals += masters.values()
        return subfolders


def _caption_files(sidecars: Iterable[Sidecar]) -> Iterator[CaptionFile]:
    for sidecar in sidecars:
        with suppress(OSError):  # it has just gone
            status = sidecar.path.stat()
            yield CaptionFile(sidecar, status.st_size, status.st_ctime_ns)


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise at a loop of links."""
    return Path(os.path.realpath(path))


def _path_of(file_uri: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(file_uri.removeprefix(_FILE_SCHEME))))


def _identity(path: Path) -> tuple[int, ...]:
    """Equal for one file behind two mounts, whose device numbers differ. The folder tells hard links apart."""
    real = real_path(path)
    status = real.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, real.parent.stat().st_ino
