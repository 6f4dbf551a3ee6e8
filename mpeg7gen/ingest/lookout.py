"""Looks at the source, on a thread of its own: all of it now and then, and single files when asked."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.file_kinds import family_of
from mpeg7gen.ingest.mounts import require_mounted
from mpeg7gen.ingest.naming import Names, Naming
from mpeg7gen.ingest.result import Reporter
from mpeg7gen.ingest.source import Arrival, Listing, Source
from mpeg7gen.model.errors import FileError

_USUAL_INTERVAL_SECONDS = 30
_INTERVAL_PER_CPU_SECOND = 300  # holds an idle watcher under 1% of a core, whatever the size of the tree
_MOST_CPU_SECONDS_A_FILE = 1e-4
_SHORTEST_REST_SECONDS = 0.1
_REST_PER_CPU_SECOND = 2  # however many events come, a large tree is not scanned without rest
_SECONDS_AFTER_A_FAULT = 5
_NAMES_WORTH_A_SCAN = 50


@dataclass(frozen=True, slots=True)
class Pace:
    scan_interval: float | None  # None: as the size of the source allows; infinite: the source is never listed
    settle: float
    once: bool


@dataclass(frozen=True, slots=True)
class Sight:
    began: float  # on the monotonic clock
    listing: Listing
    names: list[Names]  # for each of its arrivals
    asked: Collection[str]
    whole: bool  # it shows all of the source, not only what was asked
    failed: bool = False  # it shows nothing at all


class Lookout:
    def __init__(self, source: Source, naming: Naming, pace: Pace, conditions: Conditions, reporter: Reporter) -> None:
        self.volume: str | None = None
        self._source, self._naming, self._pace = source, naming, pace
        self._conditions, self._reporter = conditions, reporter
        self._wishes = threading.Condition()
        self._asked: set[str] = set()
        self._next_scan = 0.0 if self.scans else math.inf
        self._closed = False
        self._size: int | None = None  # at the last scan
        self._notes: set[str] = set()
        self._families: dict[str, dict[str, Arrival]] = {}  # rivals for a manifest's row

    @property
    def scans(self) -> bool:
        return self._pace.scan_interval != math.inf

    def look_at(self, names: Iterable[str]) -> None:
        with self._wishes:
            self._asked.update(names)
            self._wishes.notify()

    def look_everywhere(self) -> None:
        self._scan_within(0)

    def close(self) -> None:
        with self._wishes:
            self._closed = True
            self._wishes.notify()

    def run(self, seen: Callable[[Sight], None]) -> None:
        """Until it is closed. A source that cannot be listed at the start raises `FileError`."""
        while wish := self._next_wish():
            asked, whole = wish
            is_first, spent = self._size is None, time.thread_time()
            sight = self.look(asked, whole=whole)
            seen(sight)
            spent = time.thread_time() - spent
            if is_first:  # most of its time may have gone on what is done once, such as making a bucket's client
                spent = min(spent, _MOST_CPU_SECONDS_A_FILE * (len(sight.listing.arrivals) + sight.listing.passed_over))
            rest = max(_SHORTEST_REST_SECONDS, _REST_PER_CPU_SECOND * spent)
            if sight.failed and not self._pace.once:
                self.look_at(asked)
                self.look_everywhere()
                rest = min(_SECONDS_AFTER_A_FAULT, max(rest, self._pace.scan_interval or math.inf))
            elif sight.whole and not self._pace.once:
                usual = max(_USUAL_INTERVAL_SECONDS, _INTERVAL_PER_CPU_SECOND * spent)
                self._scan_within(usual if self._pace.scan_interval is None else self._pace.scan_interval)
            with self._wishes:
                self._wishes.wait_for(lambda: self._closed, rest)

    def look(self, asked: Collection[str], *, whole: bool) -> Sight:
        began = time.monotonic()
        many = len(asked) > max(_NAMES_WORTH_A_SCAN, (self._size or 0) // 100)
        whole = (self._reload_manifest() or whole or many) and self.scans
        try:
            listing = self._scan() if whole else self._source.look_up([PurePosixPath(name) for name in asked])
        except FileError as error:
            if whole and self._size is None:
                raise
            self._conditions.set("source", [str(error)])
            return Sight(began, Listing(), [], asked, whole, failed=True)
        self._conditions.set("source")
        if whole:
            self._conditions.set("folders", map(str, listing.problems))
        for note in listing.notes:
            if note not in self._notes:
                self._reporter.note(note)
        self._notes = {*listing.notes} if whole else {*listing.notes, *self._notes}
        return Sight(began, listing, self._name(listing.arrivals, asked, whole=whole), asked, whole)

    def _next_wish(self) -> tuple[set[str], bool] | None:
        with self._wishes:
            while not (self._closed or self._asked) and (wait := self._next_scan - time.monotonic()) > 0:
                self._wishes.wait(min(wait, threading.TIMEOUT_MAX))
            asked, self._asked = self._asked, set()
            if whole := time.monotonic() >= self._next_scan:
                self._next_scan = math.inf
            return None if self._closed else (asked, whole)

    def _scan_within(self, seconds: float) -> None:
        with self._wishes:
            if self.scans:
                self._next_scan = min(self._next_scan, time.monotonic() + seconds)
                self._wishes.notify()

    def _scan(self) -> Listing:
        listing = self._source.scan()
        self._size = len(listing.arrivals)
        if listing.volume and not listing.arrivals:
            require_mounted(Path(self._source.location), listing.volume, self.volume)
        self.volume = listing.volume
        return listing

    def _reload_manifest(self) -> bool:
        try:
            changed = self._naming.reload()
        except FileError as error:
            self._conditions.set("manifest", [f"{error}; its earlier rows stay in force"])
            return False
        self._conditions.set("manifest")
        return changed

    def _name(self, arrivals: list[Arrival], asked: Collection[str], *, whole: bool) -> list[Names]:
        if not self._naming.has_manifest:
            return self._naming.assign(arrivals)
        if whole:
            self._families = {}
        for name in asked:
            self._families.get(family_of(name), {}).pop(name, None)
        found: dict[str, dict[str, Arrival]] = defaultdict(dict)
        for arrival in arrivals:
            found[family_of(arrival.name.name)][str(arrival.name)] = arrival
        rivals = []
        for family, members in found.items():
            known = self._families.setdefault(family, {})
            rivals += [arrival for name, arrival in known.items() if name not in members]
            known |= members
        return self._naming.assign([*arrivals, *rivals])[: len(arrivals)]
