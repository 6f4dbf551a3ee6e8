"""Descriptions in a local or mounted folder."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.ingest.destination import Destination, folder_names, xml_names
from mpeg7gen.ingest.faults import Unwritable, writing
from mpeg7gen.ingest.held_folders import taking_turns
from mpeg7gen.ingest.mounts import missing_mount
from mpeg7gen.model.errors import InvalidDescription
from mpeg7gen.storage.folder_shelf import FolderShelf


@dataclass(frozen=True)
class FolderDestination(Destination):
    root: Path

    @property
    def location(self) -> str:
        return os.path.realpath(self.root)

    def prepare(self) -> None:
        with writing(self.root):
            if (point := missing_mount(Path(self.location))) and point.is_dir() and not any(point.iterdir()):
                raise Unwritable(self.root, f"cannot be written, as nothing is mounted at {point}")
            self.root.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=self.root, prefix=".", buffering=0) as trial:
                trial.write(b"\0")

    def survey(self, name: PurePosixPath) -> Iterator[tuple[str, bool]]:
        folder = self.root.joinpath(*folder_names(name))
        for xml_name in xml_names(name.name):
            yield str(folder / xml_name), os.path.lexists(folder / xml_name)

    def record(self, place: str) -> Record:
        with writing(place):
            if os.path.lexists(place) and not Path(place).is_file():
                raise InvalidDescription(place, "is not a regular file")
        return super().record(place)

    def confirmed_ns(self, place: str) -> int:
        with writing(place):
            return Path(place).stat().st_ctime_ns

    def confirm(self, place: str) -> None:
        # Setting the same mode renews the status time alone, so importers that go by modification time see no news.
        xml = Path(place)
        with suppress(OSError):  # the only cost is another hash after a restart
            xml.chmod(stat.S_IMODE(xml.stat().st_mode))

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with ExitStack() as stack:
            with writing(self.root):
                stack.enter_context(taking_turns(self.root))
            yield

    def _shelf(self, place: str) -> FolderShelf:
        return FolderShelf(Path(place))
