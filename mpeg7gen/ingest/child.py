"""The process in which a `Worker` runs jobs. Its arguments are its connection's descriptor and its scratch folder."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from mpeg7gen.ingest.job import Job, run_job
from mpeg7gen.ingest.result import Result, Verdict
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.models import prepare_models
from mpeg7gen.weights.pretrained import reporting_downloads

SECONDS_TO_TIDY_UP = 3

_SECONDS_BETWEEN_REPORTS = 0.1


class _Parent:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()  # a download may be reported by another thread
        self._stage = ""
        self._reported = 0.0

    def send(self, message: object) -> None:
        try:
            with self._lock:
                self._connection.send(message)
        except ConnectionError:
            sys.exit()

    def progress(self, stage: str, share: float | None) -> None:
        if stage != self._stage or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._stage, self._reported = stage, time.monotonic()
            self.send(("progress", stage, share))


def _serve(connection: Connection) -> None:
    parent = _Parent(connection)
    parent.send("ready")
    with reporting_downloads(lambda model, share: parent.send(("download", model, share))):
        while True:
            try:
                task = connection.recv()
            except (EOFError, ConnectionError):
                return
            if isinstance(task, Job):
                parent.send(run_job(task, parent.progress, lambda seconds: parent.send(("measured", "", seconds))))
            else:
                parent.send(_prepare(task))


def _prepare(settings: Settings) -> Result:
    try:
        prepare_models(settings)
    except Mpeg7genError as error:
        return Result(Verdict.NO_MODEL, problems=(str(error),))
    return Result(Verdict.UNCHANGED)


def _follow_parent() -> None:
    """A watcher that is killed outright must not leave a job running. Our standard input ends when it does."""
    os.read(sys.stdin.fileno(), 1)
    signal.alarm(SECONDS_TO_TIDY_UP)  # ends even a decoder that hangs
    os.kill(os.getpid(), signal.SIGTERM)


def main(descriptor: str, scratch: str) -> None:
    # SystemExit unwinds a job, which removes half-written files, and no analysis mistakes it for its own failure.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    tempfile.tempdir = scratch
    with suppress(OSError):  # when memory runs out, Linux should take the job and not the service
        Path("/proc/self/oom_score_adj").write_text("500")
    try:
        threading.Thread(target=_follow_parent, daemon=True).start()
        _serve(Connection(int(descriptor)))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
