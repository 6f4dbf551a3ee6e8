"""Runs jobs in a child process, which stays warm between them and can crash without taking the service along."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import IO

from mpeg7gen.ingest import child
from mpeg7gen.ingest.faults import Unwritable, writing
from mpeg7gen.ingest.held_folders import HeldFolder
from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.limits import JobClock, Limits, kills_for_memory, resident_bytes, share_of_memory
from mpeg7gen.ingest.result import Progress, Reporter, Result, Verdict
from mpeg7gen.media.cores import THREADS_VARIABLE, usable_cores
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.settings import Settings

SCRATCH_PREFIX = "mpeg7gen-job-"

_SECONDS_BETWEEN_CHECKS = 0.2
_TRIES_TO_PREPARE = 3
_TOLD_TO_STOP = (128 + signal.SIGTERM, -signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP, -signal.SIGQUIT)


@dataclass(frozen=True, slots=True)
class _Child:
    process: subprocess.Popen[bytes]
    connection: Connection
    scratch: HeldFolder  # its temporary files, which go however it ends


class _Ended(Exception):
    """The child has been stopped, or has died, with no result."""

    def __init__(self, verdict: Verdict, reason: str) -> None:
        self.verdict, self.reason = verdict, reason


class Worker:
    """Used by one thread at a time, but for `stopping`. It is one of `workers` that share the machine."""

    def __init__(self, limits: Limits, workers: int, reporter: Reporter) -> None:
        self.stopping = threading.Event()
        self._memory = limits.memory or share_of_memory(workers)
        self._time = limits.time
        self._threads = max(1, usable_cores() // workers)
        self._reporter = reporter
        self._child: _Child | None = None

    def prepare(self, settings: Settings) -> None:
        """Make sure of the models. The child does that, since it has to load the same libraries anyway."""
        for tries_left in reversed(range(_TRIES_TO_PREPARE)):
            try:
                problems = self._ask(settings, lambda stage, share: None).problems
            except _Ended as end:
                if tries_left and not self.stopping.is_set():
                    continue
                problems = (f"preparing the models {end.reason}",)
            if problems:
                raise Mpeg7genError(*problems)
            return

    def run(self, job: Job, progress: Progress) -> Result:
        """Raises only if no child can start, for which no file is to blame."""
        try:
            return self._ask(job, progress)
        except _Ended as end:
            result = Result(end.verdict, problems=(f"{job.arrival.location}: reading it {end.reason}",))
        except Unwritable as error:
            result = Result(Verdict.UNWRITTEN, problems=(str(error),))
        return replace(result, master=job.arrival.location)

    def close(self) -> int:
        """Stop the child, even in the middle of a job, and return its exit code."""
        if not self._child:
            return 0
        ending, self._child = self._child, None
        ending.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            ending.process.wait(child.SECONDS_TO_TIDY_UP)
        ending.process.kill()
        with suppress(subprocess.TimeoutExpired):  # a read from a dead mount can outlast even that
            ending.process.wait(child.SECONDS_TO_TIDY_UP)
        assert ending.process.stdin
        ending.process.stdin.close()
        ending.connection.close()
        ending.scratch.close()
        return ending.process.returncode or 0

    def _ask(self, task: Job | Settings, progress: Progress) -> Result:
        if self._child and (self._child.process.poll() is not None or not self._child.scratch.path.exists()):
            self.close()
        running = self._child or self._start()
        clock = JobClock(self._time) if isinstance(task, Job) else None  # models may take any time to download
        earlier_kills = kills_for_memory()
        try:
            running.connection.send(task)
            while not isinstance(message := self._hear(running, clock), Result):
                kind, name, number = message
                if kind == "download":
                    self._reporter.download(name, number)
                elif kind == "progress":
                    progress(name, number)
                if clock and kind == "measured":
                    clock.measured(number or 0)
                elif clock:
                    clock.progressed(name, number)
        except (EOFError, OSError) as error:
            exit_code = self._exit_code(running)
            had_memory = earlier_kills is not None and earlier_kills == kills_for_memory()
            if exit_code in _TOLD_TO_STOP or (exit_code == -signal.SIGKILL and had_memory):
                raise _Ended(Verdict.INTERRUPTED, "was interrupted") from error
            raise _Ended(Verdict.BROKE_DOWN, f"ended in a crash ({_cause_of_death(exit_code)})") from error
        if message.verdict is Verdict.BROKE_DOWN:
            self.close()  # the next try gets a fresh process
        return message

    def _hear(self, running: _Child, clock: JobClock | None) -> Result | tuple[str, str, float | None]:
        while True:
            has_news = running.connection.poll(_SECONDS_BETWEEN_CHECKS)
            if has_news and isinstance(message := running.connection.recv(), Result):
                return message
            if self.stopping.is_set():
                end = _Ended(Verdict.INTERRUPTED, "was interrupted")
            elif clock and resident_bytes(running.process.pid) > self._memory:
                end = _Ended(Verdict.BROKE_DOWN, f"took more than {self._memory >> 20:,} MB; see --memory-limit")
            elif clock and clock.has_run_out():
                end = _Ended(Verdict.BROKE_DOWN, f"took more than {clock.allowed:,.0f} s; see --time-limit")
            elif has_news:
                return message  # type: ignore[no-any-return]
            else:
                continue
            self.close()
            raise end

    def _relay(self, output: IO[bytes]) -> None:
        """What libraries print must not break the lines of a JSON log."""
        with output:
            for line in output:
                self._reporter.note(f"a job printed: {line.rstrip().decode(errors='replace')}")

    def _exit_code(self, dying: _Child) -> int:
        with suppress(subprocess.TimeoutExpired):  # so that our own signal does not hide the cause
            dying.process.wait(child.SECONDS_TO_TIDY_UP)
        return self.close()

    def _start(self) -> _Child:
        with writing("the folder for temporary files"):
            scratch = HeldFolder(Path(tempfile.gettempdir()), SCRATCH_PREFIX)
        ours, theirs = Pipe()
        environment = {THREADS_VARIABLE: str(self._threads), "TMPDIR": str(scratch.path)}
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", child.__name__, str(theirs.fileno()), scratch.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | environment,
                pass_fds=(theirs.fileno(), scratch.descriptor),
                process_group=0,  # Ctrl-C does not reach it: it leaves stopping to us
            )
        threading.Thread(target=self._relay, args=(process.stdout,), daemon=True).start()
        self._child = started = _Child(process, ours, scratch)
        try:
            self._hear(started, None)
        except (EOFError, OSError) as error:
            exit_code = self._exit_code(started)
            if exit_code in (*_TOLD_TO_STOP, -signal.SIGKILL):
                raise _Ended(Verdict.INTERRUPTED, "was interrupted") from error
            raise Mpeg7genError(f"the process for jobs could not start ({_cause_of_death(exit_code)})") from error
        return started


def _cause_of_death(exit_code: int) -> str:
    if exit_code == -signal.SIGKILL:
        return "killed, perhaps for lack of memory"
    return (signal.strsignal(-exit_code) if exit_code < 0 else None) or f"exit status {exit_code}"
