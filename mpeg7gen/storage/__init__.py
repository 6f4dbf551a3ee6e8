"""Files in a folder or a bucket, for the layers that must not care which."""

import os
from pathlib import Path

from mpeg7gen.storage.addresses import Address, is_bucket
from mpeg7gen.storage.folder import FolderStore
from mpeg7gen.storage.store import Entry, Store

__all__ = ["Entry", "Store", "is_bucket", "open_store"]


def open_store(location: str) -> Store:
    """A folder, or `s3://bucket/prefix`. Nothing is read yet."""
    if is_bucket(location):
        from mpeg7gen.storage.bucket_store import BucketStore  # loads boto3

        return BucketStore(Address.of_folder(location))
    return FolderStore(Path(os.path.realpath(location)))
