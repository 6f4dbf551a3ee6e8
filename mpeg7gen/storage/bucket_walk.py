"""Lists a bucket without the keyframes, of which there are hundreds for each description."""

from collections.abc import Iterator

from mpeg7gen.model.assets import ASSETS_SUFFIX
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.aws import asking_about, is_amazons, s3
from mpeg7gen.storage.names import owner_of
from mpeg7gen.storage.objects import Stored, list_objects

_DIRECTORY_BUCKET = "--x-s3"


def walk(root: Address, suffix: str, without: Address | None = None) -> Iterator[Stored]:
    """Every object below the root, but those in `NAME.assets/` beside a NAME with this suffix.

    Those below `without` are left out where that saves requests.
    """
    with asking_about(root):
        # Any delimiter saves a request for each folder, but only Amazon's ordinary buckets promise to take one.
        takes_any = is_amazons(s3()) and not root.bucket.endswith(_DIRECTORY_BUCKET)
    delimiter = f"{ASSETS_SUFFIX}/" if takes_any else "/"
    prefixes = [root.key]
    while prefixes:
        keys, rolled_up = set(), []
        for item in list_objects(Address(root.bucket, prefixes.pop()), delimiter):
            if isinstance(item, str):
                rolled_up.append(item)
            else:
                keys.add(item.key)
                yield item
        for prefix in dict.fromkeys(rolled_up):
            is_unwanted = without is not None and without.name_of(Address(root.bucket, prefix)) is not None
            if not is_unwanted and owner_of(prefix[:-1], suffix) not in keys:
                prefixes.append(prefix)
