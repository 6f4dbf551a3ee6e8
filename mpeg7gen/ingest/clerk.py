"""Keeps the agenda and the ledger in step with what is seen in the source and what comes of each job."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from mpeg7gen.ingest.agenda import Agenda, Task, seconds_to_settle
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.ledger import Effort, Entry, Ledger
from mpeg7gen.ingest.ledger_file import State
from mpeg7gen.ingest.lookout import Pace, Sight
from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.outcomes import Rules, rank_of, retry_seconds
from mpeg7gen.ingest.result import Result
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.storage import is_bucket

_SECONDS_WHILE_IN_USE = 1  # by its writer, or by another watcher


class Clerk:
    """Does no waiting, and touches neither source nor destination."""

    def __init__(self, source: Source, rules: Rules, pace: Pace, ledger: Ledger) -> None:
        self.agenda = Agenda()
        self.running: dict[str, Entry] = {}  # as each was before its job
        self.obstacles: dict[str, str] = {}  # the place of what is in the way, by the name of the file that it blocks
        self.is_being_written: Callable[[Arrival], bool] = lambda arrival: False
        self._source, self._rules, self._pace, self._ledger = source, rules, pace, ledger
        self._tried: set[str] = set()  # since we started, and not concluded for good
        self._stirred: set[str] = set()  # while their jobs ran
        self._has_scanned = False
        self._appears_whole = is_bucket(source.location)

    def observe(self, sight: Sight) -> list[Entry]:
        """Returns the entries that are forgotten, because their files have gone."""
        others, now, present = self._ledger.other_watchers(), time.time(), set()
        for arrival, names in zip(sight.listing.arrivals, sight.names, strict=True):
            present.add(name := str(arrival.name))
            if entry := self.running.get(name):
                if (entry.signature, entry.terms) != (self._rules.signature(arrival), self._rules.terms(names)):
                    self._stirred.add(name)
            elif (task := self.agenda.tasks.get(name)) and task.arrival == arrival:
                task.names = names
                self.agenda.confirm(name, sight.began)
            elif self._is_due(name, arrival, names) and (not others or self._is_still_due(name, arrival, names)):
                self._plan(name, arrival, names, now, others, sight.began)
            elif task:
                self.agenda.drop([name])

        covered = {*self._ledger.entries, *self.agenda.tasks} if sight.whole else set(sight.asked)
        absent = covered - present - set(self.running)
        if not sight.failed or self._pace.once:
            self.agenda.drop(absent)
        if sight.whole and not sight.failed:
            self._has_scanned = True
            self._ledger.note_scan(sight.listing.volume, sight.listing.passed_over)
        return [] if sight.failed or sight.listing.problems else self._forget(absent)

    def reopen(self, names: Iterable[str]) -> list[str]:
        """These files get a job when they are next seen, whatever came of the last. Returns those that are known."""
        known = [name for name in names if name in self._ledger.entries and name not in self.running]
        for name in known:
            self._ledger.put(self._ledger.entries[name]._replace(state=State.WAITING, strikes=0))
            self.obstacles.pop(name, None)
        self.agenda.drop(known)
        self._tried.difference_update(known)
        return known

    def take_requests(self) -> list[str]:
        """The names that `retry` has asked for since the last call."""
        asked = [entry for entry in self._ledger.asked() if entry.name not in self.running]
        for entry in asked:
            self._ledger.put(entry)
        return self.reopen(entry.name for entry in asked)

    def next_job(self) -> Job | None:
        while taken := self.agenda.take():
            name, task = taken
            if not self._is_still_due(name, task.arrival, task.names):
                continue
            known = self._ledger.entries.get(name)
            entry = self._rules.waiting(known, task.arrival, task.names, time.time())
            is_elsewhere = known and known.state is State.RUNNING and known.watcher in self._ledger.other_watchers()
            if is_elsewhere or self.is_being_written(task.arrival) or not self._ledger.claim(entry, known):
                self._defer(name, task, _SECONDS_WHILE_IN_USE)
                continue
            self.running[name] = entry
            job = Job(self._rules.order, self._source, task.arrival, task.names, unattended=True)
            return replace(job, again=bool(entry.again), interrupted=bool(entry.interrupted))
        return None

    def enter(self, job: Job, result: Result) -> Entry:
        name = str(job.arrival.name)
        entry = self._rules.after(self.running.pop(name), result)
        self._ledger.put(entry)
        if result.media_seconds and result.seconds:
            self._ledger.add_effort(self._rules.setup, Effort(job.arrival.size, result.media_seconds, result.seconds))
        if entry.state is State.BLOCKED:
            self.obstacles[name] = entry.place
        if entry.state in (State.BLOCKED, State.RETRYING) or job.names.problem:
            self._tried.add(name)
        task = Task(job.arrival, job.names, entry.seen, 0)
        if entry.state is State.WAITING or name in self._stirred:
            self._defer(name, task, 0)
        elif entry.state is State.RETRYING and not self._pace.once:
            self._defer(name, task, retry_seconds(entry.attempts))
        self._stirred.discard(name)
        return entry

    def is_in_hand(self, name: str) -> bool:
        return name in self.running or name in self.agenda.tasks

    def _is_due(self, name: str, arrival: Arrival, names: Names) -> bool:
        entry = self._ledger.entries.get(name)
        if entry and name in self._tried and entry.signature == self._rules.signature(arrival):
            if entry.state is State.BLOCKED or (entry.state is State.RETRYING and self._pace.once):
                return False
        elif names.problem and entry and entry.state is State.DONE:
            return True  # so that each run says what is wrong with the manifest
        return self._rules.is_due(entry, arrival, names)

    def _is_still_due(self, name: str, arrival: Arrival, names: Names) -> bool:
        """Another watcher may have dealt with it."""
        self._ledger.refresh(name)
        return self._is_due(name, arrival, names)

    def _plan(self, name: str, arrival: Arrival, names: Names, now: float, others: set[str], began: float) -> None:
        known = self._ledger.entries.get(name)
        entry = self._rules.waiting(known, arrival, names, now)
        if entry != known and not (known and known.state is State.RUNNING and known.watcher in others):
            self._ledger.put(entry)
        self.obstacles.pop(name, None)
        wait = seconds_to_settle(
            arrival, self._pace.settle, there_at_start=not self._has_scanned, appears_whole=self._appears_whole
        )
        task = Task(arrival, names, rank_of(entry, now), time.monotonic() + wait if wait else 0)
        self.agenda.add(name, task)
        self.agenda.confirm(name, began)

    def _defer(self, name: str, task: Task, seconds: float) -> None:
        self.agenda.add(name, replace(task, not_before=time.monotonic() + seconds, ready=False))

    def _forget(self, absent: Collection[str]) -> list[Entry]:
        """What is done stays done: a mount that has dropped looks like a folder that was emptied."""
        entries = (self._ledger.entries.get(name) for name in absent)
        forgotten = [entry for entry in entries if entry and entry.state is not State.DONE]
        for entry in forgotten:
            self._ledger.forget(entry.name)
            self.obstacles.pop(entry.name, None)
            self._tried.discard(entry.name)
        return forgotten
