"""A hidden file among the exports, with the SHA-256 of each as we last wrote it.

Rendering the published description again cannot always tell our own export from an edit: another release may have
written it, or the description may be gone.
"""

import json
from collections.abc import Mapping
from contextlib import suppress

from mpeg7gen.formats.layout import assets_folder_name
from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.shelf import Shelf

RECEIPT_NAME = ".exports-written"

_FORMAT_VERSION = 1


def read_receipt(shelf: Shelf) -> dict[str, str]:
    """By the format's name. One that cannot be understood vouches for nothing, which costs at most a needless copy."""
    with suppress(Missing, ValueError, LookupError, TypeError):
        receipt = json.loads(b"".join(shelf.blocks(_name(shelf))))
        if receipt["version"] == _FORMAT_VERSION:
            return dict(receipt["sha256"])
    return {}


def write_receipt(shelf: Shelf, digests: Mapping[str, str]) -> None:
    shelf.put(_name(shelf), [json.dumps({"version": _FORMAT_VERSION, "sha256": digests}, sort_keys=True).encode()])


def remove_receipt(shelf: Shelf) -> None:
    shelf.remove(_name(shelf))


def _name(shelf: Shelf) -> str:
    return f"{assets_folder_name(shelf.xml_name)}/{RECEIPT_NAME}"
