"""`describe`, `watch` and `worker`."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.options import (
    DESCRIBE_OPTIONS,
    WATCH_OPTIONS,
    WORKER_OPTIONS,
    build_naming,
    build_order,
    build_settings,
)
from mpeg7gen.cli.signals import Stopped
from mpeg7gen.cli.value_types import LocalPath, Location
from mpeg7gen.ingest.batch import describe_all
from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.ingest.limits import Limits, TimeLimit
from mpeg7gen.ingest.locations import open_source
from mpeg7gen.model.errors import SettingsError

if TYPE_CHECKING:
    from mpeg7gen.ingest.forecast import Forecast
    from mpeg7gen.ingest.service import Machine, Watch

_SECONDS_BETWEEN_SCANS_WITH_A_QUEUE = 3600
_SHORTEST_LEASE_SECONDS = 1


@click.command(params=[*DESCRIBE_OPTIONS])
@click.argument("videos", metavar="VIDEO...", type=LocalPath(), nargs=-1, required=True)
@click.pass_obj
def describe(console: Console, /, videos: tuple[Path, ...], **options: Any) -> None:
    """Analyse files or folders now.

    Prints the path of each description that it writes.
    """
    describe_all(videos, build_order(options), build_naming(options), console)


@click.command(params=[*WATCH_OPTIONS])
@click.argument("source", type=Location())
@click.pass_obj
def watch(console: Console, /, source: Path | str, **options: Any) -> None:
    """Keep describing what arrives in a folder or s3://bucket/prefix.

    Prints the path of each description that it writes.
    """
    from mpeg7gen.ingest.service import dry_run, run_watcher

    chosen = _build_watch(source, options)
    if isinstance(source, Path):
        with naming_the_file(source):
            os.scandir(source).close()
    if options["dry_run"]:
        for line in _forecast_lines(dry_run(chosen, console)):
            console.result(line)
    elif options["once"]:
        run_watcher(chosen, console, lambda: None)
    else:
        with suppress(Stopped):
            run_watcher(chosen, console, lambda: console.note(f"watching {source}; stop with Ctrl-C"))
        console.failed = False  # a service that stops when told to has not failed, whatever files it refused


@click.command(params=[*WORKER_OPTIONS])
@click.pass_obj
def worker(console: Console, /, **options: Any) -> None:
    """Run the jobs of `watch --broker` on this machine.

    Prints the path of each description that it writes.
    """
    from mpeg7gen.ingest.service import run_worker

    if not options["broker"]:
        raise SettingsError("a worker needs --broker URL, or the variable MPEG7GEN_BROKER")
    with suppress(Stopped):
        run_worker(_build_machine(options), build_settings(options), console)
    console.failed = False


def _build_machine(options: dict[str, Any]) -> "Machine":
    from mpeg7gen.ingest.service import Machine

    limits = Limits(options["memory_limit"], options["time_limit"] or TimeLimit())
    return Machine(options["workers"], limits, options["metrics_port"], options["broker"])


def _build_watch(source: Path | str, options: dict[str, Any]) -> "Watch":
    from mpeg7gen.ingest.lookout import Pace
    from mpeg7gen.ingest.service import Watch
    from mpeg7gen.ingest.webhook import SECRET_VARIABLE

    order, interval = build_order(options), options["scan_interval"]
    if options["queue"]:
        interval = _SECONDS_BETWEEN_SCANS_WITH_A_QUEUE if interval is None else interval or math.inf
    if options["lease"] < _SHORTEST_LEASE_SECONDS:
        raise SettingsError(f"--lease must be at least {_SHORTEST_LEASE_SECONDS} second")
    return Watch(
        source=open_source(str(source), order.destination),
        order=order,
        naming=build_naming(options),
        pace=Pace(interval, options["settle"], options["once"]),
        state=options["state"],
        machine=_build_machine(options),
        lease=options["lease"],
        queue=options["queue"],
        webhook=options["webhook"],
        webhook_secret=os.environ.get(SECRET_VARIABLE),
    )


def _forecast_lines(forecast: "Forecast") -> list[str]:
    rows = {
        "to describe": f"{forecast.to_describe}",
        "their size": f"{forecast.bytes / 1e9:,.1f} GB" if forecast.bytes > 1e9 else f"{forecast.bytes / 1e6:.1f} MB",
    }
    if forecast.media_seconds is not None and forecast.work_seconds is not None:
        basis = "at the speed of earlier jobs" if forecast.measured_here else "a rough guess, as no job has run yet"
        rows["their length"] = _spoken(forecast.media_seconds)
        rows["time needed"] = f"about {_spoken(forecast.work_seconds)} ({basis})" if forecast.to_describe else "none"
    elif forecast.to_describe:
        rows["time needed"] = "not known until some of this bucket's files have been described"
    rows |= {"described": f"{forecast.described}", "passed over": f"{forecast.passed_over}"}
    rows["failed"] = f"{forecast.failed}"
    return [f"{name:14}{value}" for name, value in rows.items()]


def _spoken(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{math.ceil(seconds)} s"
