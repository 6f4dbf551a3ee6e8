"""Sources and destinations, from where users say that they are."""

import os
from pathlib import Path

from mpeg7gen.ingest.destination import Destination
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.folder_source import FolderSource, real_path
from mpeg7gen.ingest.source import Source
from mpeg7gen.storage.addresses import is_bucket


def open_destination(location: str) -> Destination:
    if is_bucket(location):
        from mpeg7gen.ingest.s3_destination import S3Destination  # loads boto3

        return S3Destination(location)
    return FolderDestination(Path(location))


def open_source(location: str, destination: Destination) -> Source:
    """What the destination holds is no part of it."""
    output = destination.location
    if is_bucket(location):
        from mpeg7gen.ingest.s3_source import S3Source  # loads boto3

        return S3Source(location, output)
    return FolderSource(real_path(Path(location)), None if is_bucket(output) else Path(output))


def in_full(place: str) -> str:
    """The same from any working folder."""
    return place if is_bucket(place) else os.path.abspath(place)  # noqa: PTH100 (links stay as users wrote them)
