"""The watcher's loop. Other threads look, run and call; all that they learn is dealt with here, one thing at a time."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Protocol

from mpeg7gen.ingest.audit import in_doubt
from mpeg7gen.ingest.clerk import Clerk
from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.ledger import Entry, Ledger
from mpeg7gen.ingest.ledger_file import FAILURES, State
from mpeg7gen.ingest.lookout import Lookout, Pace, Sight
from mpeg7gen.ingest.outcomes import Rules
from mpeg7gen.ingest.result import Reporter, Result, Verdict
from mpeg7gen.ingest.runner import Runner
from mpeg7gen.ingest.source import Source
from mpeg7gen.model.errors import FileError, Mpeg7genError

_TICK_SECONDS = 1  # `retry` is heard within this
_FAULTS_THAT_MAKE_AN_OUTAGE = 3  # in a row
_SECONDS_BETWEEN_JOBS_IN_AN_OUTAGE = 2


class Attendant(Protocol):
    """A part that not every watcher has. It is called on the watcher's thread, and must not wait."""

    def start(self, watcher: "Watcher") -> None: ...

    def seen(self, sight: Sight) -> None: ...

    def finished(self, job: Job, result: Result) -> None: ...

    def tick(self) -> bool:
        """Called after the ledger is saved. Returns whether `--once` must still wait for it."""

    def close(self) -> None: ...


class Watcher:
    def __init__(
        self,
        source: Source,
        rules: Rules,
        pace: Pace,
        ledger: Ledger,
        lookout: Lookout,
        runner: Runner,
        conditions: Conditions,
        reporter: Reporter,
    ) -> None:
        self.clerk = Clerk(source, rules, pace, ledger)
        self.attendants: list[Attendant] = []
        self.pace, self.ledger, self.lookout, self.runner = pace, ledger, lookout, runner
        self.conditions = conditions
        self._order, self._reporter = rules.order, reporter
        self._inbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._known_at_start: list[Entry] | None = list(ledger.entries.values())
        self._has_looked = self._can_run = False
        self._awaited: set[str] = set()  # names that the lookout was asked about
        self._faults_in_a_row = 0
        self._no_job_before = 0.0

    def post(self, action: Callable[[], object]) -> None:
        """From any thread: has this done on the watcher's."""
        self._inbox.put(action)

    def in_background(self, work: Callable[[], object]) -> None:
        """An error of that work stops the watcher."""

        def run() -> None:
            try:
                work()
            except Exception as error:
                self.post(partial(_raise, error))

        threading.Thread(target=run, daemon=True).start()

    def look_at(self, names: list[str]) -> None:
        if names:
            self._awaited.update(names)
            self.lookout.look_at(names)

    def run(self) -> None:
        """Returns only with `Pace.once`, when nothing is left. A missing model raises at any time."""
        try:
            self._start()
            while self._tick() or not self.pace.once:
                wake = min(self.clerk.agenda.next_look - time.monotonic(), _TICK_SECONDS)
                with suppress(queue.Empty):
                    self._inbox.get(timeout=max(0, wake))()
        finally:
            self.lookout.close()
            self.runner.close()
            for attendant in self.attendants:
                attendant.close()

    def _start(self) -> None:
        self.lookout.volume = self.ledger.volume
        if not self.lookout.scans:
            self._order.destination.prepare()
            self._has_looked = True
            unfinished = (State.WAITING, State.RUNNING, State.RETRYING, State.BLOCKED)
            self.look_at([entry.name for entry in self.ledger.entries.values() if entry.state in unfinished])
            self._known_at_start = None
        self.in_background(partial(self.lookout.run, self._on_lookouts_thread))
        started = self.runner.start(partial(self.post, lambda: None))
        started.add_done_callback(lambda _: self.post(partial(self._runner_started, started)))
        for attendant in self.attendants:
            attendant.start(self)

    def _runner_started(self, started: Future[None]) -> None:
        started.result()
        self._can_run = True

    def _tick(self) -> bool:
        """Returns whether anything is still to be done."""
        self.conditions.pulse()
        self.ledger.save()
        self.look_at(self.clerk.take_requests() + self.clerk.agenda.due_for_a_look())
        while self._has_room() and (job := self.clerk.next_job()):
            self._reporter.start(str(job.arrival.name), len(self.clerk.agenda.tasks))
            self.runner.submit(job).add_done_callback(partial(self._on_runners_thread, job))
        self.ledger.save()
        attendants_busy = [attendant.tick() for attendant in self.attendants]
        in_hand = self.clerk.running or self.clerk.agenda.tasks or self._awaited
        return bool(in_hand or any(attendants_busy) or not (self._has_looked and self._can_run))

    def _has_room(self) -> bool:
        is_resting = time.monotonic() < self._no_job_before
        return self._can_run and not is_resting and len(self.clerk.running) < self.runner.capacity

    def _on_lookouts_thread(self, sight: Sight) -> None:
        """Whatever must be asked of the destination is asked here, where waiting holds up no job."""
        destination, reopened = self._order.destination, []
        if sight.whole and not sight.failed:
            if self._known_at_start is not None:
                reopened, self._known_at_start = in_doubt(self._known_at_start, self._order), None
                destination.prepare()
            with suppress(FileError):
                reopened += [
                    name for name, place in self.clerk.obstacles.copy().items() if not destination.holds(place)
                ]
        self.post(partial(self._seen, sight, reopened))

    def _seen(self, sight: Sight, reopened: list[str]) -> None:
        present = {str(arrival.name) for arrival in sight.listing.arrivals} if reopened else set()
        self.clerk.reopen(name for name in reopened if name in present)
        for attendant in self.attendants:
            attendant.seen(sight)
        if left := [entry for entry in self.clerk.observe(sight) if entry.interrupted]:
            self.in_background(partial(self._tidy_after, left))
        if not sight.failed or self.pace.once:
            self._awaited.difference_update(sight.asked)
        if sight.whole and not self._has_looked:
            self._has_looked = True
            self._recall_failures()

    def _tidy_after(self, entries: list[Entry]) -> None:
        """For masters that have gone before an interrupted job could be taken up again."""
        destination = self._order.destination
        with suppress(FileError), destination.exclusive():
            for entry in entries:
                destination.tidy(next(destination.survey(PurePosixPath(entry.name)))[0])

    def _recall_failures(self) -> None:
        """The ledger is a cache, so `--once` fails with it just as it would without."""
        failures = [entry for entry in self.ledger.entries.values() if entry.state in FAILURES]
        if self.pace.once:
            for entry in failures:
                if entry.state is State.SET_ASIDE:
                    self._reporter.problem(f"{entry.reason} (set aside until it changes, or `mpeg7gen retry`)")
        elif failures:
            self._reporter.note(f"{len(failures)} of the files have failed before; `mpeg7gen status` tells why")

    def _on_runners_thread(self, job: Job, outcome: Future[Result]) -> None:
        self.post(lambda: self._finished(job, outcome.result()))

    def _finished(self, job: Job, result: Result) -> None:
        if result.verdict is Verdict.NO_MODEL:
            raise Mpeg7genError(*result.problems)
        entry = self.clerk.enter(job, result)
        for attendant in self.attendants:
            attendant.finished(job, result)
        if entry.state is State.WAITING:  # no fault: it gets its turn when it has settled
            result = replace(result, problems=())
        elif result.verdict is Verdict.BROKE_DOWN and entry.state is State.SET_ASIDE:
            note = f"{job.arrival.location}: set aside after {entry.strikes} tries"
            result = replace(result, notes=(*result.notes, note))
        self._reporter.finish(result)
        self._watch_for_outage(result)

    def _watch_for_outage(self, result: Result) -> None:
        """When every job fails for no fault of its file, a backlog is not run through at full speed."""
        is_fault = result.verdict in (Verdict.UNREAD, Verdict.UNWRITTEN)
        self._faults_in_a_row = self._faults_in_a_row + 1 if is_fault else 0
        is_outage = self._faults_in_a_row >= _FAULTS_THAT_MAKE_AN_OUTAGE
        self.conditions.set("jobs", result.problems if is_outage else (), report=False)
        if is_outage and not self.pace.once:
            self._no_job_before = time.monotonic() + _SECONDS_BETWEEN_JOBS_IN_AN_OUTAGE


def _raise(error: Exception) -> None:
    raise error
