"""`status` and `retry`, which need only the ledger."""

import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.options import LEDGER_OPTIONS
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.ingest_status import IngestStatus

_TROUBLES_SHOWN = 50


@click.command(params=[*LEDGER_OPTIONS])
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every failure.")
@click.pass_obj
def status(console: Console, /, output: Path | str, state: Path, as_json: bool) -> None:
    """Show what is waiting, done and failed, and why."""
    from mpeg7gen.ingest.status import read_status

    if (found := read_status(state, str(output), troubles=None if as_json else _TROUBLES_SHOWN)) is None:
        raise _no_ledger(output, state)
    for line in [json.dumps(asdict(found), default=datetime.isoformat)] if as_json else _lines(found):
        console.result(line)


@click.command(params=[*LEDGER_OPTIONS])
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.pass_obj
def retry(console: Console, /, output: Path | str, state: Path, names: tuple[str, ...]) -> None:
    """Have failed files tried again.

    NAME picks one, as `status` shows it or by its path. It may also be a master whose description was deleted.

    Prints their names. A running watcher takes them up at once; otherwise the next one does.
    """
    from mpeg7gen.ingest.status import ask_to_retry

    if (asked := ask_to_retry(state, str(output), names)) is None:
        raise _no_ledger(output, state)
    for name in asked.names:
        console.result(name)
    for name in asked.unmatched:
        console.problem(f"{name}: is not among the files that have failed or lost their description")
    if not (asked.names or names):
        console.note("no file has failed")


def _no_ledger(output: Path | str, state: Path) -> FileError:
    return FileError(output, f"has no ledger in {state}; run `watch` first, or give the watcher's --state")


def _lines(found: IngestStatus) -> list[str]:
    rows = {
        "watchers": found.watchers,
        "last scan": _local(found.last_scan) if found.last_scan else "none yet",
        "waiting": found.waiting,
        "running": found.running,
        "done": found.done,
        "passed over": found.passed_over,
        "failed": found.failed,
    } | ({"undelivered": found.undelivered} if found.undelivered else {})
    lines = [f"{name:13}{value}" for name, value in rows.items()]
    for trouble in found.troubles:
        fate = "set aside" if trouble.set_aside else "to be tried again"
        lines += [
            "",
            f"{trouble.name}: {fate} (attempt {trouble.attempts}, {_local(trouble.time)})",
            f"  {trouble.reason}",
        ]
    if more := found.failed - len(found.troubles):
        lines += ["", f"and {more} more, which --json lists"]
    return lines


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S %Z}"
