"""The worker's side: takes offers from Celery, runs them in its pool, and reports on them."""

import logging
import queue
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from celery.exceptions import Reject
from kombu import Connection

from mpeg7gen.ingest.broker import wire
from mpeg7gen.ingest.broker.exchange import BEATS_IN_A_LEASE, CONNECTION_FAULTS, TASK, Broker
from mpeg7gen.ingest.broker.wire import Offer, Report
from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.faults import Unwritable
from mpeg7gen.ingest.pool import Pool
from mpeg7gen.ingest.result import Reporter, Result, Verdict
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.settings import Settings
from mpeg7gen.storage import is_bucket

_SECONDS_TO_HOLD_AN_OFFER = 0.5  # when busy, before another worker gets its chance
_SECONDS_BETWEEN_CHECKS = 10  # of the connection, when there is nothing to report
_SECONDS_AFTER_A_FAULT = 2
_REST_AFTER_A_FAULT_OF_OURS = 5  # or a worker that fails at once would take most of the jobs


class _LastWords(logging.Handler):
    """Celery only logs what ends it."""

    message = "Celery has stopped"

    def emit(self, record: logging.LogRecord) -> None:
        self.message = record.getMessage()


class RemoteWorker:
    def __init__(self, broker: Broker, pool: Pool, own: Settings, conditions: Conditions, reporter: Reporter) -> None:
        """Of `own`, the folder of the models and the device count. All else is the watcher's choice."""
        self._broker, self._pool, self._own = broker, pool, own
        self._conditions, self._reporter = conditions, reporter
        self._app = broker.application()
        self._name = socket.gethostname()
        self._free = threading.Semaphore(pool.capacity)
        self._lock = threading.RLock()  # of the connection and of `_running`
        self._connection: Connection | None = None
        self._running: dict[str, Offer] = {}
        self._results: queue.SimpleQueue[tuple[Offer, Result] | None] = queue.SimpleQueue()
        self._unsent: list[tuple[Offer, Result]] = []
        self._no_job_before = 0.0
        self._is_stopping = False

    def run(self) -> None:
        """Until a signal's exception ends it."""
        try:
            self._connect()
        except CONNECTION_FAULTS as error:
            raise Mpeg7genError(self._broker.fault(error)) from error

        def describe(text: str) -> None:
            self._take(text)

        logging.getLogger("celery").addHandler(last_words := _LastWords(logging.ERROR))
        self._app.set_default()  # where Celery's thread looks for the task
        self._app.task(name=TASK, shared=False)(describe)
        # Celery's event loop would sit on each acknowledgement for seconds, in which no other offer can come.
        celery = self._app.WorkController(
            pool_cls="solo",
            concurrency=1,
            use_eventloop=False,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        # Celery keeps its own thread, so that the signals stay ours.
        consuming = threading.Thread(target=celery.start, daemon=True)
        consuming.start()
        self._reporter.note(f"taking jobs from {self._broker.name}; stop with Ctrl-C")
        try:
            while consuming.is_alive():
                self._report()
            raise Mpeg7genError(f"{self._broker.name}: the jobs can no longer be received ({last_words.message})")
        finally:
            self._is_stopping = True
            self._pool.close()
            self._gather()
            with suppress(*CONNECTION_FAULTS):  # so that the jobs go to another worker at once
                self._send_results()

    def _take(self, text: str) -> None:
        """Celery acknowledges the offer when this returns, by when the watcher has been told that it is ours."""
        if not isinstance(offer := wire.loads(text), Offer):
            return
        with self._lock:
            if offer.ticket in self._running:  # delivered again after a lost connection
                return
        if self._is_stopping or time.monotonic() < self._no_job_before:
            time.sleep(_SECONDS_TO_HOLD_AN_OFFER)
            raise Reject("resting", requeue=True)
        if not self._free.acquire(timeout=_SECONDS_TO_HOLD_AN_OFFER):
            raise Reject("busy", requeue=True)
        try:
            with self._lock:
                self._send(offer)
                outcome = self._start(offer)
                self._running[offer.ticket] = offer
        except (*CONNECTION_FAULTS, RuntimeError) as error:  # the latter if the pool has just closed
            self._free.release()
            time.sleep(_SECONDS_TO_HOLD_AN_OFFER)
            raise Reject("cannot report", requeue=True) from error
        self._results.put(None)  # its heartbeats may have to come sooner than we meant to wake
        outcome.add_done_callback(partial(self._ended, offer))

    def _start(self, offer: Offer) -> Future[Result]:
        self._reporter.start(str(offer.arrival.name), 0)
        try:
            if not is_bucket(offer.destination) and not Path(offer.destination).is_dir():
                # The watcher has made it. To make it here would leave the description on the wrong machine.
                raise Unwritable(offer.destination, "is not mounted")
            settings = replace(offer.settings, models_folder=self._own.models_folder, device=self._own.device)
            return self._pool.submit(offer.job(settings))
        except (Mpeg7genError, OSError) as error:
            outcome: Future[Result] = Future()
            outcome.set_exception(error)
            return outcome

    def _ended(self, offer: Offer, outcome: Future[Result]) -> None:
        if error := outcome.exception():
            result = Result(Verdict.UNWRITTEN, problems=(str(error),), master=offer.arrival.location)
        else:
            result = outcome.result()
        is_our_fault = result.verdict in (Verdict.NO_MODEL, Verdict.UNREAD, Verdict.UNWRITTEN)
        self._conditions.set("jobs", result.problems if is_our_fault else (), report=False)
        if is_our_fault:
            self._no_job_before = time.monotonic() + _REST_AFTER_A_FAULT_OF_OURS
        self._results.put((offer, result))
        self._reporter.finish(result)

    def _report(self) -> None:
        self._conditions.pulse()
        with self._lock:
            beats = [offer.lease / BEATS_IN_A_LEASE for offer in self._running.values()]
        is_cut_off = self._connection is None
        with suppress(queue.Empty):
            wait = min([*beats, _SECONDS_AFTER_A_FAULT if is_cut_off else _SECONDS_BETWEEN_CHECKS])
            self._results.put(self._results.get(timeout=wait))
        self._gather()
        try:
            with self._lock:
                self._send_results()
                for offer in self._running.values():
                    self._send(offer)
                self._check_connection()
            self._conditions.set("broker")
        except CONNECTION_FAULTS as error:
            self._conditions.set("broker", [self._broker.fault(error)])

    def _gather(self) -> None:
        while not self._results.empty():
            if ended := self._results.get():
                self._unsent.append(ended)

    def _send_results(self) -> None:
        """A job's place is free only when its result has gone out, since its next offer bears the same ticket."""
        with self._lock:
            while self._unsent:
                offer, result = self._unsent[0]
                self._send(offer, result)
                del self._unsent[0], self._running[offer.ticket]
                self._free.release()

    def _send(self, offer: Offer, result: Result | None = None) -> None:
        body = wire.dumps(Report(offer.ticket, self._name, result))
        with self._dropping_a_faulty_connection():
            self._connect().Producer().publish(
                body, routing_key=offer.reply_to, expiration=None if result else offer.lease, retry=False
            )

    def _check_connection(self) -> None:
        with self._dropping_a_faulty_connection():
            self._connect().channel().close()  # type: ignore[attr-defined]

    @contextmanager
    def _dropping_a_faulty_connection(self) -> Iterator[None]:
        try:
            yield
        except CONNECTION_FAULTS:
            if self._connection:
                self._connection.collect()
            self._connection = None
            raise

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self._app.connection_for_write(heartbeat=0).ensure_connection(max_retries=0)
        return self._connection
