"""Which names a store shows."""

import hashlib
import os

from mpeg7gen.model.assets import ASSETS_SUFFIX

# Bins, snapshots and thumbnail stores that file systems and storage servers keep among the users' files.
SYSTEM_NAMES = frozenset((
    "#recycle", "#snapshot", "$recycle.bin", "@eadir", "@recycle", "__macosx", "lost+found",
    "system volume information", ".recycle", ".snapshot", ".snapshots", ".trash", ".trashes", ".zfs",
))  # fmt: skip


def is_inside(name: str) -> bool:
    return "\0" not in name and all(step not in ("", ".", "..") for step in name.split("/"))


def is_clutter(step: str) -> bool:
    return step.startswith(("._", ".Trash-")) or step.lower() in SYSTEM_NAMES  # macOS puts ._NAME beside each file


def hidden_stem(name: str) -> str:
    """For working files that belong to a file whose own name may be as long as any can be."""
    return f".{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"


def owner_of(folder: str, suffix: str) -> str | None:
    """The file whose assets this folder holds, if there is such a file."""
    return folder.removesuffix(ASSETS_SUFFIX) + suffix if folder.endswith(ASSETS_SUFFIX) else None
