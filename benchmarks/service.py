"""What the watcher costs beyond the analyses. Needs `weed`, RabbitMQ and `taskset`."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.common import MPEG7GEN, Cost, measure, medians, print_table
from mpeg7gen.cli.console import Console
from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.ledger import Ledger
from mpeg7gen.ingest.ledger_file import ledger_path
from mpeg7gen.ingest.outcomes import signature_of
from tests.broker import RabbitMQ
from tests.servers import Seaweed
from tests.videos import write_shots

_FEW = ("--only", "shots,keyframes")
_FILES_IN_A_FOLDER = 100
_CLIP = "news/us_anchor.mp4"


def restart(corpus: Path, work: Path, runs: int, files: int = 100_000) -> None:
    watch = _known_tree(_new_folder(work), files)
    (cost,) = medians(runs, lambda: measure(*watch, "--once"))
    row = [f"{files:,}", f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}", f"{cost.megabytes:.0f}"]
    print_table("Restart: `watch --once` with nothing to do", ["Known files", "Seconds", "CPU seconds", "MB"], [row])


def overhead(corpus: Path, work: Path, runs: int, files: int = 100) -> None:
    folder = _new_folder(work)
    (inbox := folder / "in").mkdir()
    with Seaweed(folder / "seaweed") as server:
        bucket = server.new_bucket()
        for number in range(files):
            write_shots(inbox / f"{number}.mp4", [15, 15], seed=number)
            bucket.put(f"in/{number}.mp4", inbox / f"{number}.mp4")
        plain, in_folders, in_buckets = medians(
            runs,
            lambda: measure(*MPEG7GEN, "describe", inbox, "-o", _new_folder(work), *_FEW),
            lambda: _watch_once(inbox, _new_folder(work), work, *_FEW),
            lambda: _watch_once(
                bucket.url("in"), bucket.url(_new_folder(work).name), work, *_FEW, **server.environment
            ),
        )
    costs = {"`describe`": plain, "`watch`, folders": in_folders, "`watch`, SeaweedFS on loopback": in_buckets}
    rows = [
        [name, f"{cost.seconds / files:.3f}", f"{(cost.seconds - plain.seconds) / files:.3f}"]
        for name, cost in costs.items()
    ]
    print_table(f"{files} tiny files, start included", ["Command", "Seconds a file", "More than `describe`"], rows)


def throughput(corpus: Path, work: Path, runs: int, files: int = 36, options: tuple[str, ...] = ()) -> None:
    folder = _new_folder(work)
    for name, count in (("warm-up", 4), ("in", files)):
        (folder / name).mkdir()
        for number in range(count):
            shutil.copyfile(corpus / _CLIP, folder / name / f"{number}.mp4")

    def with_workers(count: int) -> Cost:
        with ExitStack() as workers:
            for core in sorted(os.sched_getaffinity(0))[:count]:
                workers.enter_context(_running("taskset", "-c", core, *MPEG7GEN, "worker", "--broker", node.url))
            costs = [
                _watch_once(folder / name, _new_folder(work), work, "--broker", node.url, *options)
                for name in ("warm-up", "in")
            ]
        return costs[-1]

    with RabbitMQ(folder / "rabbitmq") as node:
        one, two = medians(runs, lambda: with_workers(1), lambda: with_workers(2))
    rows = [[1, f"{one.seconds:.1f}", "1.00"], [2, f"{two.seconds:.1f}", f"{one.seconds / two.seconds:.2f}"]]
    print_table(f"{files} copies of {_CLIP} through RabbitMQ", ["Workers, a core each", "Seconds", "Throughput"], rows)


def idle(corpus: Path, work: Path, runs: int, files: int = 10_000, seconds: float = 300) -> None:
    with _running(*_known_tree(_new_folder(work), files)) as watcher:
        time.sleep(seconds / 10)  # for its start
        before = _cpu_seconds(watcher.pid)
        time.sleep(seconds)
        share = (_cpu_seconds(watcher.pid) - before) / seconds
    row = [f"{files:,}", f"{seconds:.0f}", f"{share:.2%}"]
    print_table("An idle watcher and its children", ["Known files", "Seconds watched", "Share of a core"], [row])


def _new_folder(work: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=work)).resolve()


def _watch_once(source: object, output: object, work: Path, *options: str, **variables: str) -> Cost:
    watch = (*MPEG7GEN, "watch", source, "-o", output, "--once", "--settle", 0, "--state", _new_folder(work), *options)
    unset = [f"--unset={name}" for name in os.environ if name.startswith("AWS_")]
    return measure("env", *unset, *(f"{name}={value}" for name, value in variables.items()), *watch)


def _known_tree(folder: Path, files: int) -> tuple[object, ...]:
    """The command to watch a tree in which one master is really described, and the ledger says the same of the rest.

    Those and their descriptions are empty files, so a watcher that opened one would fail.
    """
    inbox, output, state = folder / "in", folder / "out", folder / "state"
    inbox.mkdir()
    write_shots(inbox / "real.mp4", [15, 15])
    watch = (*MPEG7GEN, "watch", inbox, "-o", output, "--state", state, *_FEW)
    measure(*watch, "--once", "--settle", 0)
    for number in range(1, files):
        name = f"{number // _FILES_IN_A_FOLDER}/{number}.mp4"
        for path in (inbox / name, output / f"{name}.mpeg7.xml"):
            path.parent.mkdir(exist_ok=True)
            path.touch()
    console = Console()
    with closing(Ledger(ledger_path(state, str(output)), str(inbox), Conditions(console), console)) as ledger:
        real = ledger.entries["real.mp4"]
        for arrival in FolderSource(inbox).scan().arrivals:
            place = f"{output / arrival.name}.mpeg7.xml"
            entry = real._replace(name=str(arrival.name), signature=signature_of(arrival), place=place)
            ledger.put(entry._replace(tried=time.time()))
        ledger.save()
    return watch


@contextmanager
def _running(*command: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
            if process.poll() is not None:
                raise SystemExit(f"{' '.join(process.args)} ended by itself")
        finally:
            process.terminate()


def _cpu_seconds(process: int) -> float:
    """With its children, living and ended."""
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:15]
    children = [
        child for file in Path(f"/proc/{process}/task").glob("*/children") for child in file.read_text().split()
    ]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(_cpu_seconds(int(child)) for child in children)
