"""A hidden file beside the XML, for as long as it is being published: it tells what a killed publisher has left."""

import json
from collections.abc import Iterable
from contextlib import suppress

from mpeg7gen.storage.faults import Missing
from mpeg7gen.storage.names import hidden_stem
from mpeg7gen.storage.shelf import Shelf

_FORMAT_VERSION = 1


class Journal:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.assets: set[str] = set()  # each is to go in the end, unless the XML then refers to it
        self.exports: set[tuple[str, str]] = set()  # name and SHA-256 of each that we wrote, and is thus no edit
        self._name = f"{hidden_stem(shelf.xml_name)}.publishing"
        self.inherited = self.reload()  # from a publisher that was killed, or is still at work

    def reload(self) -> bool:
        try:
            content = b"".join(self.shelf.blocks(self._name))
        except Missing:
            return False
        with suppress(ValueError, LookupError, TypeError):  # cut short, before anything that it announces was done
            entries = json.loads(content)
            self.assets.update(map(str, entries["assets"]))
            self.exports.update((str(name), str(sha256)) for name, sha256 in entries["exports"])
        return True

    def announce(self, *, assets: Iterable[str] = (), exports: Iterable[tuple[str, str]] = ()) -> None:
        self.assets.update(assets)
        self.exports.update(exports)
        entries = {"version": _FORMAT_VERSION, "assets": sorted(self.assets), "exports": sorted(self.exports)}
        self.shelf.jot(self._name, json.dumps(entries).encode())

    def close(self) -> None:
        self.shelf.remove(self._name)
