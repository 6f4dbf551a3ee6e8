"""Masters in a local or mounted folder."""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from mpeg7gen.formats.layout import XML_SUFFIX, assets_folder_name
from mpeg7gen.ingest.checksums import CHECKSUM_SUFFIXES, assign_checksums
from mpeg7gen.ingest.faults import Unreachable, naming_the_file
from mpeg7gen.ingest.file_kinds import family_of, is_hidden_or_temporary, is_named_as_media, is_plainly_not_media
from mpeg7gen.ingest.mounts import volume_of
from mpeg7gen.ingest.result import Progress
from mpeg7gen.ingest.source import Arrival, CaptionFile, ChecksumFile, Kinship, Listing
from mpeg7gen.media.captions.sidecars import Sidecar, assign_sidecars, sha256_of
from mpeg7gen.model.assets import ASSETS_SUFFIX
from mpeg7gen.model.errors import FileError
from mpeg7gen.pipeline.master import change_marker
from mpeg7gen.storage.folder import path_of


@dataclass(frozen=True, slots=True)
class FolderSource:
    root: Path  # absolute, with links resolved
    output: Path | None = None  # likewise; where it lies below the root, it is not searched

    @property
    def location(self) -> str:
        return str(self.root)

    def scan(self) -> Listing:
        listing = Listing(volume=volume_of(self.root))
        folders = self._list_folder(self.root, listing)
        while folders:
            with _noting_faults(listing):
                folders += self._list_folder(folders.pop(), listing)
        listing.arrivals.sort(key=lambda arrival: arrival.location)
        return listing

    def look_up(self, names: Collection[PurePosixPath]) -> Listing:
        self._require_root()
        listing = Listing()
        families = defaultdict(set)
        for name in names:
            families[self.root / name.parent].add(family_of(name.name))
        for folder, wanted in families.items():
            with _noting_faults(listing):
                with naming_the_file(folder):
                    is_searched = self._is_searched(folder)
                if is_searched:
                    self._list_folder(folder, listing, wanted)
        return listing

    def pick(self, name: str) -> Arrival:
        """The file of this name, whatever the name says about it."""
        arrival = self._look_at(name)
        path = Path(arrival.location)
        candidates = (f"{base}{suffix}" for base in (path, path.parent / path.stem) for suffix in CHECKSUM_SUFFIXES)
        if any(map(os.path.lexists, candidates)):
            with naming_the_file(path.parent):
                names = os.listdir(path.parent)  # noqa: PTH208 (a path for each of many names is slow)
            found = assign_checksums(names, {path.name, *filter(is_named_as_media, names)}).get(path.name, [])
            return replace(arrival, checksums=tuple(self._checksum_files(path.parent, found)))
        return arrival

    def is_unchanged(self, arrival: Arrival) -> bool:
        captions = tuple(_caption_files(file.sidecar for file in arrival.captions))
        checksums = self._checksum_files(Path(arrival.location).parent, [file.name for file in arrival.checksums])
        try:
            return replace(self._look_at(str(arrival.name)), captions=captions, checksums=tuple(checksums)) == arrival
        except FileError:
            self._require_root()
            return False

    def fetch(self, arrival: Arrival, progress: Progress) -> AbstractContextManager[Path]:
        return nullcontext(Path(arrival.location))

    def captions_sha256(self, arrival: Arrival) -> str | None:
        return sha256_of([file.sidecar for file in arrival.captions])

    def read_checksums(self, arrival: Arrival, file: ChecksumFile) -> bytes:
        path = Path(arrival.location).with_name(file.name)
        with naming_the_file(path):
            return path.read_bytes()

    def uri(self, arrival: Arrival) -> str:
        return Path(arrival.location).as_uri()

    def kinship(self, arrival: Arrival, uri: str) -> Kinship:
        if uri == self.uri(arrival):
            return Kinship.SAME
        if not (other := path_of(uri)):
            return Kinship.GONE  # a person has pointed the locator elsewhere
        try:
            same = _identity(other) == _identity(Path(arrival.location))
        except OSError:
            return Kinship.GONE
        return Kinship.SAME if same else Kinship.OTHER

    def _require_root(self) -> None:
        try:
            os.scandir(self.root).close()
        except OSError as error:
            raise Unreachable(self.root, error.strerror or str(error)) from error

    def _look_at(self, name: str) -> Arrival:
        path = self.root / name
        with naming_the_file(path):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "is not a regular file")
        return _arrival(PurePosixPath(name), str(path), status)

    def _is_searched(self, folder: Path) -> bool:
        """Whether a scan would come to this folder."""
        while folder != self.root:
            if is_hidden_or_temporary(folder.name) or folder == self.output or folder.is_symlink():
                return False
            stem = folder.name.removesuffix(ASSETS_SUFFIX)
            if stem != folder.name and os.path.lexists(folder.parent / (stem + XML_SUFFIX)):
                return False
            folder = folder.parent
        return True

    def _list_folder(self, folder: Path, listing: Listing, families: Collection[str] | None = None) -> list[Path]:
        """Add the folder's files to the listing, or only those of some families, and return its subfolders."""
        with naming_the_file(folder), os.scandir(folder) as found:
            wanted = (entry for entry in found if families is None or family_of(entry.name) in families)
            entries = [entry for entry in wanted if not is_hidden_or_temporary(entry.name)]
        names = [entry.name for entry in entries]
        assets_folders = {assets_folder_name(name) for name in names if name.endswith(XML_SUFFIX)}
        inside = PurePosixPath(*folder.parts[len(self.root.parts) :])
        subfolders, masters, others = [], {}, set()
        for entry in entries:
            try:
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in assets_folders and folder / entry.name != self.output:
                        subfolders.append(folder / entry.name)
                elif is_plainly_not_media(entry.name):
                    others.add(entry.name)
                elif entry.is_symlink() and not real_path(folder / entry.name).is_relative_to(self.root):
                    listing.notes.append(f"{entry.path}: not followed, as the link leads outside {self.root}")
                elif entry.is_file():
                    masters[entry.name] = _arrival(inside / entry.name, entry.path, entry.stat())
            except FileNotFoundError:
                continue
            except OSError as error:
                listing.problems.append(FileError(entry.path, error.strerror or str(error)))
        for name, sidecars in assign_sidecars(folder, names, masters).items():
            if name in masters:
                masters[name] = replace(masters[name], captions=tuple(_caption_files(sidecars)))
                others -= {sidecar.path.name for sidecar in sidecars}
        for name, checksums in assign_checksums(others, masters).items():
            masters[name] = replace(masters[name], checksums=tuple(self._checksum_files(folder, checksums)))
            others -= set(checksums)
        listing.arrivals += masters.values()
        listing.passed_over += sum(not name.endswith(XML_SUFFIX) for name in others)
        return subfolders

    def _checksum_files(self, folder: Path, names: Iterable[str]) -> Iterator[ChecksumFile]:
        for name in names:
            with suppress(OSError):  # it has just gone
                status = (folder / name).lstat()
                if stat.S_ISLNK(status.st_mode) and real_path(folder / name).is_relative_to(self.root):
                    status = (folder / name).stat()
                if stat.S_ISREG(status.st_mode):
                    yield ChecksumFile(name, status.st_size, status.st_ctime_ns)


def _arrival(name: PurePosixPath, location: str, status: os.stat_result) -> Arrival:
    return Arrival(name, location, status.st_size, change_marker(status), status.st_ctime_ns)


@contextmanager
def _noting_faults(listing: Listing) -> Iterator[None]:
    """A subfolder that cannot be listed does not hide the others. One that has just gone is no fault."""
    try:
        yield
    except FileError as error:
        if not isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
            listing.problems.append(error)


def _caption_files(sidecars: Iterable[Sidecar]) -> Iterator[CaptionFile]:
    for sidecar in sidecars:
        with suppress(OSError):  # it has just gone
            status = sidecar.path.stat()
            yield CaptionFile(sidecar, status.st_size, status.st_ctime_ns)


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise at a loop of links."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, ...]:
    """Equal for one file behind two mounts, whose device numbers differ. The folder tells hard links apart."""
    real = real_path(path)
    status = real.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, real.parent.stat().st_ino
