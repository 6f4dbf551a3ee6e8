"""File system events. They only say "look now": network mounts send none, and queues overflow."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.ingest.file_kinds import is_hidden_or_temporary, is_plainly_not_media
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.lookout import Lookout
from mpeg7gen.ingest.result import Reporter
from mpeg7gen.ingest.source import Arrival
from mpeg7gen.model.assets import ASSETS_SUFFIX

_LONGEST_STALL_SECONDS = 600  # the event of its closing may have been lost

# Writes are left out: a copy makes thousands, and a file that is known to be arriving gets its next look anyway.
_NEWS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,  # it may have held captions
    events.FileOpenedEvent,
    events.FileClosedEvent,
    events.FileClosedNoWriteEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,  # it names the root, so all is scanned
]


class _Bell(events.FileSystemEventHandler):
    def __init__(self, source: FolderSource, lookout: Lookout) -> None:
        self._source, self._lookout = source, lookout
        self._openings: dict[str, int] = {}  # of each new file, until its maker closes it

    def is_being_written(self, arrival: Arrival) -> bool:
        """A copy that has stalled looks finished, but if it is made on this machine, its file is still open."""
        has_lain = time.time() - arrival.touched_ns / 1e9
        return self._openings.get(arrival.location, 0) > 0 and has_lain < _LONGEST_STALL_SECONDS

    def on_opened(self, event: events.FileSystemEvent) -> None:
        if (path := os.fsdecode(event.src_path)) in self._openings:
            self._openings[path] += 1

    def on_closed_no_write(self, event: events.FileSystemEvent) -> None:
        # A file that was moved in has no maker, only readers.
        if self._openings.get(path := os.fsdecode(event.src_path), 0) > 1:
            self._openings[path] -= 1
        else:
            self._openings.pop(path, None)

    def on_events_lost(self, event: events.EventsLostEvent) -> None:
        self._openings.clear()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.FileOpenedEvent | events.FileClosedNoWriteEvent):
            return
        self._openings.pop(os.fsdecode(event.src_path), None)
        for path in (Path(os.fsdecode(each)) for each in (event.src_path, event.dest_path) if each):
            if not self._may_matter(path):
                continue
            if event.is_directory:
                self._lookout.look_everywhere()
                continue
            if isinstance(event, events.FileCreatedEvent) and not is_plainly_not_media(path.name):
                self._openings[str(path)] = 0
            self._lookout.look_at([str(path.relative_to(self._source.root))])

    def _may_matter(self, path: Path) -> bool:
        """Our own output does not. What is wrongly left out here is found by the next scan."""
        root, output = self._source.root, self._source.output
        if not path.is_relative_to(root) or (output and root in output.parents and path.is_relative_to(output)):
            return False
        parts = path.relative_to(root).parts
        return not any(is_hidden_or_temporary(part) or part.endswith((XML_SUFFIX, ASSETS_SUFFIX)) for part in parts)


@contextmanager
def listening(source: FolderSource, lookout: Lookout, reporter: Reporter) -> Iterator[Callable[[Arrival], bool]]:
    """Gives a function that tells whether a file's maker still has it open."""
    observer, bell = Observer(), _Bell(source, lookout)
    try:
        observer.schedule(bell, source.location, recursive=True, event_filter=_NEWS)
        observer.start()
    except OSError as error:
        reporter.note(f"{source.root}: sends no events ({error.strerror}); new files are found by the regular scans")
    try:
        yield bell.is_being_written
    finally:
        observer.stop()
