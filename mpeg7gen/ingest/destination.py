"""Where descriptions go: all that a folder and a bucket have in common."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.formats.mpeg7.journal import Journal
from mpeg7gen.formats.mpeg7.publishing import AssetDiffers, clear_up, publish, read_document
from mpeg7gen.ingest.export_files import present_exports, published_description, take_back_exports, write_exports
from mpeg7gen.ingest.faults import InTheWay, Unwritable, writing
from mpeg7gen.ingest.file_names import fitted_name
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import ChangedMedia, FileError, InvalidDescription
from mpeg7gen.storage.faults import Archived, Missing, Superseded
from mpeg7gen.storage.shelf import Shelf


class Destination(ABC):
    """A place is the full location of one XML file, as users know it.

    A fault that may pass is `Unwritable`. A place that changes under our hands is `ChangedMedia`: begin again.
    """

    __slots__ = ()

    @property
    @abstractmethod
    def location(self) -> str:
        """An absolute path or `s3://bucket/prefix`, from which another machine can open the same destination."""

    @abstractmethod
    def prepare(self) -> None:
        """Raise `Unwritable` now rather than after an analysis."""

    @abstractmethod
    def survey(self, name: PurePosixPath) -> Iterator[tuple[str, bool]]:
        """Without end: where a master of this name is described, then its namesakes, and whether each is taken."""

    @abstractmethod
    def confirmed_ns(self, place: str) -> int:
        """When the description was last known to fit its master."""

    @abstractmethod
    def confirm(self, place: str) -> None: ...

    @abstractmethod
    def exclusive(self) -> AbstractContextManager[None]:
        """Where locks can be had, keeps other processes from taking a place between our choosing and writing it."""

    @abstractmethod
    def _shelf(self, place: str) -> Shelf: ...

    def holds(self, place: str) -> bool:
        with self._at(place) as shelf:
            return shelf.marker(shelf.xml_name) is not None

    def record(self, place: str) -> Record:
        """Raises `InvalidDescription` unless the file is one of ours."""
        with self._at(place) as shelf:
            return mpeg7.read_record(Path(shelf.xml_name), read_document(shelf))

    def read(self, place: str) -> Description:
        with self._at(place) as shelf:
            return _with_assets_on(shelf, mpeg7.read(Path("/", shelf.xml_name), read_document(shelf)))

    def publish(
        self, description: Description, place: str, exports: Sequence[str], replaces: Record | None
    ) -> list[str]:
        """Write the assets and exports, then the XML, if the place still holds `replaces`. Returns notes for users."""
        notes: list[str] = []
        with self._at(place) as shelf:
            marker = shelf.marker(shelf.xml_name)
            if (self.record(place) if marker else None) != replaces:
                raise Superseded(place, "has just been changed by someone else")
            journal = Journal(shelf)

            def add_exports() -> None:
                notes.extend(write_exports(description, journal, exports))

            try:
                publish(description, journal, marker, add_exports)
                if _lacks(shelf, description.master.name, exports):  # a rival has taken back what it also wrote
                    add_exports()
            except BaseException:
                with suppress(OSError, FileError):
                    _recover(journal)
                raise
            clear_up(journal)
        return notes

    def add_missing_exports(self, place: str, master_name: str, exports: Sequence[str]) -> None:
        """Also tidies the place."""
        with self.exclusive(), self._at(place) as shelf:
            journal = Journal(shelf)
            if is_lacking := _lacks(shelf, master_name, exports):
                write_exports(self.read(place), journal, exports)
            if is_lacking or journal.inherited:
                _recover(journal)

    def tidy(self, place: str) -> None:
        """Remove what a killed publisher has left. Call it inside `exclusive`."""
        with self._at(place) as shelf:
            if (journal := Journal(shelf)).inherited:
                _recover(journal)

    @contextmanager
    def _at(self, place: str) -> Iterator[Shelf]:
        with writing(place):
            try:
                yield self._shelf(place)
            except InvalidDescription as error:
                raise type(error)(place, error.reason) from error
            except (ChangedMedia, InTheWay):
                raise
            except (Missing, Superseded) as error:
                raise ChangedMedia(error.path, error.reason) from error
            except (AssetDiffers, Archived) as error:
                raise InTheWay(error.path, error.reason) from error
            except FileError as error:
                raise Unwritable(error.path, error.reason) from error


def folder_names(master: PurePosixPath) -> list[str]:
    """A key's steps can be longer than a folder's name, and a bucket of descriptions may be copied to a folder."""
    return [fitted_name(step, "") for step in master.parent.parts]


def xml_names(master_name: str) -> Iterator[str]:
    yield fitted_name(master_name, XML_SUFFIX)
    for number in itertools.count(2):
        yield fitted_name(master_name, f"~{number}{XML_SUFFIX}")


def _lacks(shelf: Shelf, master_name: str, exports: Sequence[str]) -> bool:
    return bool(exports and set(exports) - set(present_exports(shelf, master_name)))


def _recover(journal: Journal) -> None:
    """Brings the exports and assets back in line with whichever XML is there."""
    if journal.exports:
        if standing := published_description(journal.shelf):
            write_exports(standing, journal, ())
        else:
            take_back_exports(journal)
    clear_up(journal)


def _with_assets_on(shelf: Shelf, description: Description) -> Description:
    """For a description that was read as if its XML lay in `/`."""

    def moved(asset: Asset) -> Asset:
        return replace(asset, content=shelf.content(str(asset.content).removeprefix("/")))

    keyframes, summaries = description.keyframes, description.summary
    if isinstance(keyframes, tuple):
        keyframes = tuple(replace(keyframe, image=moved(keyframe.image)) for keyframe in keyframes)
    if isinstance(summaries, tuple):
        summaries = tuple(
            replace(
                summary,
                contact_sheet=summary.contact_sheet and moved(summary.contact_sheet),
                video=summary.video and moved(summary.video),
            )
            for summary in summaries
        )
    return replace(description, keyframes=keyframes, summary=summaries)
