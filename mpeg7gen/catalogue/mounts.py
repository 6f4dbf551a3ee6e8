"""Tells a description that was deleted from one whose mount has dropped."""

import os
from collections.abc import Collection
from pathlib import Path

from mpeg7gen.catalogue.index import Index
from mpeg7gen.storage import is_bucket


def out_of_reach(index: Index, location: str, *, listed: Collection[str], known: Collection[str]) -> set[str]:
    """The `known` names that are not `listed`, but may well come back. Also notes today's mount points."""
    if is_bucket(location):  # one that answers tells the truth
        return set()
    root = Path(location)
    missing = {name for name in known if name not in listed}
    if missing and not listed and _is_empty(root):
        return missing
    mounts = dict.fromkeys(filter(os.path.ismount, _folders_above(root, listed)), False)
    remembered = {Path(os.fsdecode(path)): bool(dropped) for path, dropped in index.rows("SELECT * FROM mounts")}
    if vanished := _folders_above(root, missing) & remembered.keys():
        survivors = _folders_above(root, [name for name in known if name in listed])
        for path in vanished:
            # If its files are there without the mount, or its folder has been taken away, somebody meant that.
            if path.is_dir() and not os.path.ismount(path) and (remembered[path] or path not in survivors):
                mounts[path] = True
    if mounts != remembered:
        with index.transaction(writing=True) as tables:
            tables.execute("DELETE FROM mounts")
            tables.executemany("INSERT INTO mounts VALUES (?, ?)", [(bytes(path), mounts[path]) for path in mounts])
    return {name for name in missing if any(map(mounts.get, (root / name).parents))}


def _folders_above(root: Path, names: Collection[str]) -> set[Path]:
    folders = {root / folder for folder in {name.rpartition("/")[0] for name in names}}
    return folders | {outer for folder in folders for outer in folder.parents}


def _is_empty(folder: Path) -> bool:
    try:
        return all(path.name.startswith(".") for path in folder.iterdir())
    except OSError:
        return True
