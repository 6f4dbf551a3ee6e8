"""File system events. They only say "look now": network mounts send none, and queues overflow."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from mpeg7gen.formats.layout import ASSETS_SUFFIX, XML_SUFFIX
from mpeg7gen.ingest.file_kinds import is_hidden_or_temporary
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.lookout import Lookout
from mpeg7gen.ingest.result import Reporter

# Writes are left out: a copy makes thousands, and a file that is known to be arriving gets its next look anyway.
_NEWS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,  # it may have held captions
    events.FileClosedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
]


class _Bell(events.FileSystemEventHandler):
    def __init__(self, source: FolderSource, lookout: Lookout) -> None:
        self._source, self._lookout = source, lookout

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (Path(os.fsdecode(each)) for each in (event.src_path, event.dest_path) if each):
            if not self._may_matter(path):
                continue
            if event.is_directory:
                self._lookout.look_everywhere()
            else:
                self._lookout.look_at([str(path.relative_to(self._source.root))])

    def _may_matter(self, path: Path) -> bool:
        """Our own output does not. What is wrongly left out here is found by the next scan."""
        root, output = self._source.root, self._source.output
        if not path.is_relative_to(root) or (output and root in output.parents and path.is_relative_to(output)):
            return False
        parts = path.relative_to(root).parts
        return not any(is_hidden_or_temporary(part) or part.endswith((XML_SUFFIX, ASSETS_SUFFIX)) for part in parts)


@contextmanager
def listening(source: FolderSource, lookout: Lookout, reporter: Reporter) -> Iterator[None]:
    observer = Observer()
    try:
        observer.schedule(_Bell(source, lookout), source.location, recursive=True, event_filter=_NEWS)
        observer.start()
    except OSError as error:
        reporter.note(f"{source.root}: sends no events ({error.strerror}); new files are found by the regular scans")
    try:
        yield
    finally:
        observer.stop()
