"""Puts a watcher or a worker together from what the user has chosen. A part that is not chosen is not loaded."""

import importlib.util
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.forecast import Forecast, forecast
from mpeg7gen.ingest.job import Order
from mpeg7gen.ingest.ledger import Ledger, peek
from mpeg7gen.ingest.ledger_file import ledger_path
from mpeg7gen.ingest.limits import Limits
from mpeg7gen.ingest.lookout import Lookout, Pace
from mpeg7gen.ingest.naming import Naming
from mpeg7gen.ingest.outcomes import Rules
from mpeg7gen.ingest.pool import Pool
from mpeg7gen.ingest.result import Reporter, Result
from mpeg7gen.ingest.runner import Runner
from mpeg7gen.ingest.source import Source
from mpeg7gen.ingest.staleness import setup_of
from mpeg7gen.ingest.status import read_status
from mpeg7gen.ingest.watcher import Attendant, Watcher
from mpeg7gen.media.cores import usable_cores
from mpeg7gen.model.errors import Mpeg7genError, SettingsError
from mpeg7gen.model.ingest_status import IngestStatus
from mpeg7gen.model.settings import Settings


@dataclass(frozen=True, slots=True)
class Machine:
    """How jobs are run here, for a watcher and a worker alike."""

    workers: int
    limits: Limits
    metrics_port: int | None
    broker: str | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Watch:
    source: Source
    order: Order
    naming: Naming
    pace: Pace
    state: Path
    machine: Machine
    lease: float
    queue: str | None
    webhook: str | None = field(repr=False)
    webhook_secret: str | None = field(repr=False)

    @property
    def rules(self) -> Rules:
        limits = self.machine.limits
        chosen = "" if limits == Limits() else f" {limits.memory} {limits.time.seconds} {limits.time.times_length}"
        return Rules(self.order, setup_of(self.order.settings), chosen, self.order.reads_captions)

    @property
    def ledger_path(self) -> Path:
        return ledger_path(self.state, self.order.destination.location)


def run_watcher(watch: Watch, reporter: Reporter, ready: Callable[[], None]) -> None:
    source, destination, machine = watch.source, watch.order.destination, watch.machine
    with ExitStack() as stack:
        conditions, rules = Conditions(reporter), watch.rules
        attendants = _attendants(watch, reporter)
        status = partial(read_status, watch.state, destination.location, troubles=0)
        reporter = _monitored(machine, conditions, status, reporter, stack)
        runner: Runner
        if machine.broker:
            _require_celery()
            from mpeg7gen.ingest.broker.dispatcher import Dispatcher
            from mpeg7gen.ingest.broker.exchange import Broker

            runner = Dispatcher(
                Broker.at(machine.broker), source.location, destination.location, watch.lease, conditions
            )
        else:
            runner = Pool(machine.workers, machine.limits, reporter, watch.order.settings)
        ledger = stack.enter_context(closing(Ledger(watch.ledger_path, source.location, conditions, reporter)))
        lookout = Lookout(source, watch.naming, watch.pace, conditions, reporter)
        watcher = Watcher(source, rules, watch.pace, ledger, lookout, runner, conditions, reporter)
        if isinstance(source, FolderSource) and not watch.pace.once:
            from mpeg7gen.ingest.events import listening

            watcher.clerk.is_being_written = stack.enter_context(listening(source, lookout, reporter))
        watcher.attendants += attendants
        ready()
        watcher.run()


def dry_run(watch: Watch, reporter: Reporter) -> Forecast:
    rules = watch.rules
    entries, effort = peek(watch.ledger_path, watch.source.location, rules.setup)
    lookout = Lookout(watch.source, watch.naming, Pace(None, 0, once=True), Conditions(reporter), reporter)
    sight = lookout.look((), whole=True)
    if sight.failed:
        raise Mpeg7genError("nothing can be counted")
    return forecast(sight, watch.source, rules, entries, effort, watch.machine.workers, usable_cores())


def run_worker(machine: Machine, own: Settings, reporter: Reporter) -> None:
    _require_celery()
    from mpeg7gen.ingest.broker.exchange import Broker
    from mpeg7gen.ingest.broker.remote_worker import RemoteWorker

    broker, conditions = Broker.at(machine.broker or ""), Conditions(reporter)
    with ExitStack() as stack:
        reporter = _monitored(machine, conditions, lambda: None, reporter, stack)
        RemoteWorker(broker, Pool(machine.workers, machine.limits, reporter), own, conditions, reporter).run()


def _require_celery() -> None:
    if not importlib.util.find_spec("celery"):
        raise SettingsError("--broker needs Celery; install it with: pip install 'mpeg7gen[broker]'")


def _attendants(watch: Watch, reporter: Reporter) -> list[Attendant]:
    attendants: list[Attendant] = []
    if watch.webhook:
        from mpeg7gen.ingest.webhook import Receiver, Webhook

        attendants.append(Webhook(Receiver.at(watch.webhook, watch.webhook_secret)))
    if watch.queue:
        from mpeg7gen.ingest.queue import EventQueue
        from mpeg7gen.ingest.s3_source import S3Source
        from mpeg7gen.ingest.tidings import Tidings

        if not isinstance(watch.source, S3Source):
            raise SettingsError("--queue takes the events of a bucket, so SOURCE must be s3://bucket/prefix")
        attendants.append(Tidings(EventQueue(watch.queue, watch.source, reporter.note)))
    return attendants


def _monitored(
    machine: Machine,
    conditions: Conditions,
    status: Callable[[], IngestStatus | None],
    reporter: Reporter,
    stack: ExitStack,
) -> Reporter:
    if machine.metrics_port is None:
        return reporter
    from mpeg7gen.ingest.monitor import Monitor, serving

    monitor = Monitor(conditions, status)
    url = stack.enter_context(serving(monitor, machine.metrics_port))
    reporter.note(f"health is at {url}/health, and metrics at {url}/metrics")
    return _Counting(reporter, monitor.count)


class _Counting:
    def __init__(self, reporter: Reporter, count: Callable[[Result], None]) -> None:
        self.start, self.progress, self.download = reporter.start, reporter.progress, reporter.download
        self.problem, self.note = reporter.problem, reporter.note
        self._reporter, self._count = reporter, count

    def finish(self, result: Result) -> None:
        self._count(result)
        self._reporter.finish(result)
