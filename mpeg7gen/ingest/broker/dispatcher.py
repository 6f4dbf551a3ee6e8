"""The watcher's side: offers jobs, and listens for the workers' reports."""

import hashlib
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from amqp.exceptions import AccessRefused
from kombu import Connection, Exchange, Message, Queue

from mpeg7gen.ingest.broker import wire
from mpeg7gen.ingest.broker.exchange import BEATS_IN_A_LEASE, JOBS, TASK, Broker
from mpeg7gen.ingest.broker.wire import Offer, Report
from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.result import Result, Verdict
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.version import TOOL_VERSION

_POLL_SECONDS = 0.1
_CONNECTION_HEARTBEAT_SECONDS = 30
_SECONDS_AFTER_A_FAULT = 2
_UNUSED_QUEUE_SECONDS = 30 * 24 * 3600
_FEWEST_OFFERS = 2  # that wait in the queue. The rest stay with the watcher, where a new arrival can pass them.
_RUNNING_JOBS_PER_OFFER = 4


@dataclass(slots=True)
class _Ticket:
    offer: Offer
    outcome: Future[Result] = field(default_factory=Future)
    deadline: float = 0  # for the next word from its worker, or else for offering it
    worker: str | None = None
    offers: int = 0


class Dispatcher:
    """A `Runner`. One thread has the connection; time in which that is down counts against no worker."""

    def __init__(self, broker: Broker, source: str, destination: str, lease: float, conditions: Conditions) -> None:
        self._broker, self._lease, self._conditions = broker, lease, conditions
        self._app = broker.application()
        name = f"mpeg7gen.reports.{hashlib.sha256(os.fsencode(f'{source} {destination}')).hexdigest()[:16]}"
        self._reports = Queue(name, Exchange(""), name, expires=_UNUSED_QUEUE_SECONDS)
        self._lock = threading.Lock()
        self._tickets: dict[str, _Ticket] = {}
        self._unclaimed: dict[str, tuple[Report, float]] = {}  # on jobs from before a restart, and when it came
        self._listening_since: float | None = None
        self._given_up: set[str] = set()  # jobs that we know nobody runs
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_connected, daemon=True)
        self._started: Future[None] = Future()

    def start(self, room_made: Callable[[], None]) -> Future[None]:
        self._room_made = room_made
        self._thread.start()
        return self._started

    @property
    def capacity(self) -> int:
        if self._listening_since is None:
            return 0
        with self._lock:
            taken = sum(
                bool(ticket.worker or (ticket.deadline and not ticket.offers)) for ticket in self._tickets.values()
            )
        return taken + _FEWEST_OFFERS + taken // _RUNNING_JOBS_PER_OFFER

    def submit(self, job: Job) -> Future[Result]:
        ticket = _Ticket(Offer.of(job, self._reports.name, self._lease))
        key, now = ticket.offer.ticket, time.monotonic()
        with self._lock:
            report, heard = self._unclaimed.pop(key, (None, 0))
            may_be_running = job.interrupted and key not in self._given_up
            self._given_up.discard(key)
            if report and report.result and job.interrupted:
                self._end(key, ticket, _as_seen_from_here(report))
                return ticket.outcome
            if report and not report.result and now < heard + self._lease:
                ticket.worker, ticket.deadline = report.worker, heard + self._lease
            elif may_be_running and now < (deadline := (self._listening_since or now) + self._offer_seconds):
                ticket.deadline = deadline  # it may be running, or on offer still: listen before offering it again
            self._tickets[key] = ticket
        return ticket.outcome

    def close(self) -> None:
        """Jobs go on without us, and the next start hears what came of them."""
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join(_SECONDS_AFTER_A_FAULT)

    @property
    def _offer_seconds(self) -> float:
        """An offer expires after a lease. If it was taken at the last moment, we hear so within a beat."""
        return self._lease * (1 + 1 / BEATS_IN_A_LEASE)

    def _keep_connected(self) -> None:
        while not self._closed.is_set():
            connection = self._app.connection_for_write(heartbeat=_CONNECTION_HEARTBEAT_SECONDS)
            try:
                connection.ensure_connection(max_retries=0)
                self._serve(connection)
                connection.release()
            except Exception as error:  # whatever it is, this thread must not end unheard
                self._listening_since = None
                connection.collect()
                fault = self._broker.fault(error)
                if isinstance(error, AccessRefused) and "exclusive" in str(error):
                    fault = f"{self._broker.name}: another watcher hands out these jobs; this one stands by"
                elif not self._started.done():
                    self._started.set_exception(Mpeg7genError(fault))
                    return
                self._conditions.set("broker", [fault])
                self._closed.wait(_SECONDS_AFTER_A_FAULT)

    def _serve(self, connection: Connection) -> None:
        channel: Any = connection.channel()
        JOBS(channel).queue_declare()
        self._reports(channel).queue_declare()
        channel.basic_consume(
            self._reports.name, exclusive=True, callback=lambda raw: self._hear(channel.message_to_python(raw))
        )
        with suppress(TimeoutError):  # what workers said while we were away
            while True:
                connection.drain_events(timeout=_POLL_SECONDS)
        with self._lock:
            for ticket in self._tickets.values():
                ticket.deadline = ticket.deadline and time.monotonic() + self._offer_seconds
        self._listening_since = time.monotonic()
        self._conditions.set("broker")
        if not self._started.done():
            self._started.set_result(None)
        self._room_made()
        while not self._closed.is_set():
            try:
                connection.drain_events(timeout=_POLL_SECONDS)
                is_up_to_date = False
            except TimeoutError:
                is_up_to_date = True
            connection.heartbeat_check()
            self._follow_up(connection, may_give_up=is_up_to_date)

    def _follow_up(self, connection: Connection, *, may_give_up: bool) -> None:
        now = time.monotonic()
        with self._lock:
            overdue = [(key, ticket) for key, ticket in self._tickets.items() if ticket.deadline <= now]
            is_anyone_working = any(ticket.worker for ticket in self._tickets.values())
        for key, ticket in overdue:
            if ticket.deadline and not may_give_up:
                continue
            if ticket.worker:
                location = ticket.offer.arrival.location
                problem = f"{location}: the worker on {ticket.worker} has fallen silent; the job goes to another"
                self._conclude(key, Result(Verdict.INTERRUPTED, problems=(problem,), master=location))
                continue
            if ticket.offers and not is_anyone_working:
                message = f"{self._broker.name}: no worker of release {TOOL_VERSION} takes the jobs"
                self._conditions.set("workers", [message], note=True)
            ticket.offers, ticket.deadline = ticket.offers + 1, now + self._offer_seconds
            # The broker expires it by its own clock. Celery's `expires` would go by the worker's as well.
            self._app.send_task(
                TASK, [wire.dumps(ticket.offer)], connection=connection, retry=False, expiration=self._lease
            )

    def _hear(self, message: Message) -> None:
        with suppress(ValueError):
            if isinstance(report := wire.loads(message.body or ""), Report):
                self._conditions.set("workers")
                with self._lock:
                    if ticket := self._tickets.get(report.ticket):
                        ticket.worker, ticket.deadline = report.worker, time.monotonic() + self._lease
                    else:
                        self._unclaimed[report.ticket] = report, time.monotonic()
                if ticket and report.result:
                    self._conclude(report.ticket, _as_seen_from_here(report))
                self._room_made()
        message.ack()

    def _conclude(self, key: str, result: Result) -> None:
        with self._lock:
            self._end(key, self._tickets.pop(key), result)

    def _end(self, key: str, ticket: _Ticket, result: Result) -> None:
        if not result.publication:
            self._given_up.add(key)
        ticket.outcome.set_result(result)


def _as_seen_from_here(report: Report) -> Result:
    """One worker's lack of a model or a mount stops no other, so the job is tried again."""
    result = report.result
    assert result
    if result.publication or result.verdict in (Verdict.REFUSED, Verdict.BLOCKED):
        return result
    verdict = Verdict.UNREAD if result.verdict is Verdict.NO_MODEL else result.verdict
    return replace(result, verdict=verdict, problems=tuple(f"{each} (on {report.worker})" for each in result.problems))
