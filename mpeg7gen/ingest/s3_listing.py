"""Which of a bucket's objects are masters, and which go with them."""

import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.checksums import assign_checksums
from mpeg7gen.ingest.file_kinds import is_plainly_not_media
from mpeg7gen.ingest.s3_names import name_of_key
from mpeg7gen.ingest.source import Arrival, CaptionFile, ChecksumFile, Listing
from mpeg7gen.media.captions.sidecars import assign_sidecars
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.objects import Stored, first_object, list_objects


def listing_of(root: Address, objects: Iterable[Stored]) -> Listing:
    folders: defaultdict[str, dict[str, Stored]] = defaultdict(dict)
    for stored in objects:
        folder, name = split_key(stored.key)
        folders[folder][name] = stored
    listing = Listing()
    for files in folders.values():
        _add_folder(root, files, listing)
    listing.arrivals.sort(key=lambda arrival: arrival.location)
    return listing


def neighbours(folder: Address, names: Collection[str]) -> list[Stored]:
    """The objects in a folder whose names begin like these, as those of a master and its sidecars do.

    The folder may hold millions, so only the usual ways of spelling a name are asked for. A scan finds any other.
    """
    stems = {name[0] + name[1:].partition(".")[0] for name in names}
    cases = {case for stem in stems for case in (stem, stem.lower(), stem.upper(), stem.capitalize())}
    starts = cases | {unicodedata.normalize(form, stem) for stem in stems for form in ("NFC", "NFD")}
    items = [item for start in starts for item in list_objects(folder.child(f"{start}."), "/")]
    bare = [item for stem in stems for item in first_object(folder.child(stem)) if item.key == folder.key + stem]
    return [item for item in (*items, *bare) if isinstance(item, Stored)]


def split_key(key: str) -> tuple[str, str]:
    folder, slash, name = key.rpartition("/")
    return folder + slash, name


def touched_ns(stored: Stored) -> int:
    """S3 counts whole seconds, so the ETag fills the last digits: two uploads in one second must differ."""
    return stored.modified * 10**9 + zlib.crc32(stored.etag.encode()) % 10**6


def _add_folder(root: Address, files: dict[str, Stored], listing: Listing) -> None:
    names = list(files)
    masters = [name for name in names if not is_plainly_not_media(name)]
    captions, checksums = assign_sidecars(None, names, masters), assign_checksums(names, masters)
    accounted_for = set(masters)
    for name in masters:
        stored = files[name]
        sidecars = [(sidecar, files[sidecar.path.name]) for sidecar in captions.get(name, ())]
        sums = [(each, files[each]) for each in checksums.get(name, ())]
        arrival = Arrival(
            name_of_key(stored.key[len(root.key) :]),
            str(Address(root.bucket, stored.key)),
            stored.size,
            f"etag:{stored.etag}",
            touched_ns(stored),
            tuple(CaptionFile(sidecar, file.size, touched_ns(file)) for sidecar, file in sidecars),
            tuple(ChecksumFile(each, file.size, touched_ns(file)) for each, file in sums),
        )
        listing.arrivals.append(arrival)
        accounted_for.update(sidecar_names(arrival))
    listing.passed_over += sum(name not in accounted_for and not name.endswith(XML_SUFFIX) for name in names)


def sidecar_names(arrival: Arrival) -> list[str]:
    return [*(file.sidecar.path.name for file in arrival.captions), *(file.name for file in arrival.checksums)]
