"""Running whole processes, making long inputs and printing tables."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.formats.labels_reader import read_labels
from mpeg7gen.model.time import Span

MPEG7GEN = (sys.executable, "-m", "mpeg7gen")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mpeg7gen" / "benchmarks"
# All contestants keep their bytecode, as installed programs do, even if this shell forbids it.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float


def measure(*command) -> Cost:
    """Wall time and peak resident memory of a process, from its start to its end."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(process.args)} failed:\n{output.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def describe(video: Path, work: Path, *options) -> Cost:
    """Into a new folder, so that no earlier result is reused."""
    return measure(*MPEG7GEN, "describe", video, "-o", tempfile.mkdtemp(dir=work), *options)


def watch(inbox: Path, work: Path, *options) -> Cost:
    """Once, into a new folder."""
    output, state = tempfile.mkdtemp(dir=work), tempfile.mkdtemp(dir=work)
    return measure(*MPEG7GEN, "watch", inbox, "-o", output, "--state", state, "--once", "--settle", 0, *options)


def medians(runs: int, *contestants) -> list[Cost]:
    """The contestants take turns, so that a busy moment hits them alike."""
    rounds = [[contestant() for contestant in contestants] for _ in range(runs)]
    return [sorted(costs)[runs // 2] for costs in zip(*rounds, strict=True)]


def ffmpeg(*arguments) -> None:
    measure("ffmpeg", "-nostdin", "-y", "-v", "error", *arguments)


def labelled_spans(labels: Path, kind: str) -> list[Span]:
    return [label.span for label in read_labels(labels) if label.kind == kind]


def print_table(title: str, header: list[str], rows: list[list]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
